"""The Python side of the compiled search: it owns the arrays, and runs the search in slices."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from sudokulab.backends.handwritten.cp import clauses, order, search
from sudokulab.backends.handwritten.cp.packing import Packed
from sudokulab.backends.handwritten.cp.state import ENTRY, LAYOUT
from sudokulab.backends.handwritten.jit import announcing, compiled_with_folder
from sudokulab.backends.handwritten.vectors import aligned
from sudokulab.core.board import Board, Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.model import lower

_search = compiled_with_folder(search.search)

_ONE_FOR_EACH_VARIABLE = ("domains", "latest", "cited", "paired", "recent", "evaluated")
_NEVER = 1 << 62
_COUNTERS = ("nodes", "conflicts", "propagations", "restarts")


@cache
def prepare() -> None:
    """Compile the search, or read it from disk."""
    with announcing("cp"):
        Solver(Packed(lower(Puzzle(Board.classic(1)))), True, True, None, 1).advance(1, 1)


class Solver:
    """One search. It keeps up to `kept` of the grids of each slice."""

    def __init__(
        self, packed: Packed, is_weighted: bool, is_learning: bool, seed: int | None, kept: int
    ) -> None:
        cells, variables, constraints = len(packed.peers), len(packed.domains), len(packed.starts)
        cell_words, constraint_words = -(-cells // 64), constraints // 64 + 1
        values = sum(map(int.bit_count, packed.domains))
        self.is_exhausted = not all(packed.domains)
        weights = np.full(64 * variables, order.FIRST_WEIGHT)
        if seed is not None:  # A seed changes each weight by up to 1%, so it only breaks ties.
            weights *= 1 + np.random.default_rng(seed).random(weights.size) / 100
        first_rows = [0, *accumulate(map(int.bit_length, packed.domains))]
        self._arrays: dict[str, Any] = {
            "data": np.frombuffer(packed.data, np.int64),
            "starts": np.array(packed.starts, np.int64),
            "peers": _words(packed.peers, cell_words),
            "root_domains": _words(packed.domains, 1),
            "weights": weights,
            "first_rows": np.array(first_rows, np.int64),
            "clauses": np.empty(clauses.CAPACITY * (clauses.LITERALS + 2 * variables), np.int64),
            "grids": np.empty((kept, cells), np.int64),
        }
        zeroed = {  # The rows of clauses come first, where they are aligned.
            "allowing": first_rows[-1] * clauses.ROW,
            "truths": 2 * variables * clauses.ROW,
            "clause_starts": clauses.CAPACITY,
            "watchers": variables * constraint_words,
            "pending": constraint_words,
            "trail": ENTRY * (values + variables),
            "citations": 2 * (values + 1),
            "scratch": variables + max(64, clauses.ROW),
            "marks": packed.most_states,
            "level_starts": variables + 2,
        } | dict.fromkeys(_ONE_FOR_EACH_VARIABLE, variables)
        self._zeros = aligned(1, sum(zeroed.values()), np.int64)  # One allocation is quicker.
        places = accumulate([8 * size for size in zeroed.values()], initial=self._zeros.ctypes.data)
        fields: dict[str, Any] = dict(zip(zeroed, places, strict=False))
        fields |= {name: array.ctypes.data for name, array in self._arrays.items()} | {
            "cell_count": cells,
            "model_count": len(packed.model.fixed),
            "variable_count": variables,
            "cell_words": cell_words,
            "constraint_words": constraint_words,
            "stamp": 1,
            "widest": max(map(int.bit_length, packed.domains)),
            "constraint_count": constraints,
            "unit_count": packed.unit_count,
            "essential_count": packed.essential_count,
            "increment": 1.0,
            "next_restart": search.RESTART_UNIT if is_weighted or is_learning else _NEVER,
            "next_split": search.FIRST_SPLIT if is_learning else _NEVER,
            "is_weighted": is_weighted,
            "is_learning": is_learning,
            "grid_capacity": kept,
        }
        self._state = np.array([tuple(fields.get(name, 0) for name in LAYOUT.fields or ())], LAYOUT)

    def advance(self, work: int, wanted: int) -> tuple[int, list[Grid]]:
        """Search for `work` propagations or `wanted` solutions. Return the count and grids."""
        self.is_exhausted = _search(self._state.ctypes.data, work, wanted)
        found = int(self._state["found"][0])
        return found, list(map(tuple, self._arrays["grids"][:found].tolist()))

    def counters(self) -> dict[str, int]:
        """The work done so far."""
        return {name: int(self._state[name][0]) for name in _COUNTERS}


def _words(masks: Sequence[int], words: int) -> Any:
    """Masks of Python's, each as this many int64."""
    joined = bytearray().join([mask.to_bytes(8 * words, "little") for mask in masks])
    return np.frombuffer(joined, "<i8")
