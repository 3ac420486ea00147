"""Run the simd kernel from Python: allocate its arrays, and check time limits between slices."""

from collections.abc import Iterator
from functools import cache
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends.handwritten.jit import announcing
from sudokulab.backends.handwritten.simd import search
from sudokulab.backends.handwritten.simd.branching import CHOICE_ROWS
from sudokulab.backends.handwritten.simd.propagation import CELL_ROWS
from sudokulab.backends.handwritten.simd.vector import LANES
from sudokulab.backends.handwritten.vectors import aligned
from sudokulab.core.mask_arrays import Grids, Masks

Indices = NDArray[np.int64]

_SWEEPS = 4000  # in a slice: a few milliseconds
_ROOM = 4096  # A slice also ends once it has found this many solutions.


class Search:
    """The search of a batch of puzzles, each given as 81 masks of candidates.

    If it `is_shared`, idle lanes help busy ones. The order of the solutions then depends on the
    number of lanes, and each lane may find one solution beyond the limit.
    """

    def __init__(
        self, masks: Masks, limit: int, timeout: float | None = None, is_shared: bool = False
    ) -> None:
        self.tally = np.zeros((len(masks), 4), np.int64)
        self.timed_out = np.zeros(len(masks), np.bool_)
        self._masks = np.ascontiguousarray(masks, np.uint16)  # The kernel reads no other layout.
        self._limit, self._timeout, self._is_shared = min(limit, 1 << 62), timeout, is_shared
        self._lanes, self._state = np.zeros((LANES, 3), np.int64), np.zeros(3, np.int64)

    def slices(self) -> Iterator[tuple[Indices, Grids]]:
        """For each slice of search, the solutions found and the index of each one's puzzle."""
        room, state = _ROOM + LANES, self._state
        cells, choices = (aligned(rows, LANES, np.uint16) for rows in (CELL_ROWS, CHOICE_ROWS))
        stacks = np.empty(((search.DEEPEST + 1) * LANES, 96), np.uint16)
        since: dict[int, float] = {}
        while state[search.ACTIVE] or state[search.WAITING] < len(self._masks):
            grids, owners = np.empty((room, 81), np.uint8), np.empty(room, np.int64)
            search.advance(
                self._masks,
                self._limit,
                self._is_shared,
                self.tally,
                grids,
                owners,
                cells,
                choices,
                stacks,
                self._lanes,
                state,
                _SWEEPS,
            )
            yield owners[: state[search.FOUND]], grids[: state[search.FOUND]]
            if self._timeout:
                since = self._expire(since, self._timeout)

    def counters(self) -> dict[str, Indices]:
        """Each counter, for every puzzle."""
        guesses, backtracks = self.tally[:, search.GUESSES], self.tally[:, search.BACKTRACKS]
        return {"nodes": guesses + 1, "guesses": guesses, "backtracks": backtracks}

    def _expire(self, since: dict[int, float], timeout: float) -> dict[int, float]:
        """Stop each puzzle that is out of time. Returns when each running puzzle was first seen."""
        now, running = perf_counter(), {}
        for lane, owner in enumerate(self._lanes[:, search.OWNER].tolist()):
            if self._state[search.ACTIVE] >> lane & 1:
                running[owner] = since.get(owner, now)
                if now - running[owner] > timeout:
                    self.timed_out[owner] = True
                    self._state[search.ACTIVE] ^= 1 << lane
        return running


@cache
def prepare() -> None:
    """Compile the kernel, or read it from disk."""
    with announcing("simd"):
        next(Search(np.zeros((1, 81), np.uint16), 1).slices())
