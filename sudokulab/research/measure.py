"""Measure how large each encoding is, and how many puzzles propagation solves with no search."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.progress import counted
from sudokulab.encodings import amo as amos
from sudokulab.encodings import cnf
from sudokulab.encodings import variables as codes
from sudokulab.encodings.propagation.network import LEVELS
from sudokulab.encodings.schemes import Scheme, extended, registry
from sudokulab.formats.read import PuzzleLike, entries, parse
from sudokulab.research.measurement import Consistency, Measurement, Measurer, UnitPropagation

# The most boards that are loaded at a time. In a file of killers each puzzle has its own board.
_BOARDS_LOADED = 16


@typed
def measure(
    puzzles: Iterable[PuzzleLike],
    schemes: Sequence[str | Scheme] | str | Scheme | None = None,
    *,
    amo: Sequence[str | amos.Encoding] | str | amos.Encoding = "pairwise",
    failed_literals: bool = False,
    variables: Sequence[str | codes.Encoding] | str | codes.Encoding | None = None,
    reduce: Sequence[bool | str] | bool | str = False,
    consistency: Sequence[str] | str | None = None,
    shaving: bool = False,
) -> list[Measurement]:
    """A measurement for each board and each combination of the options: by default, every scheme.

    With `consistency` or `shaving` it measures constraint propagation, and encodings only if some
    option asks for them. `shaving` alone means every level.
    """
    levels = list(dict.fromkeys(_listed(consistency or (LEVELS if shaving else ()))))
    if unknown_levels := [level for level in levels if level not in LEVELS]:
        raise unknown("consistency", unknown_levels[0], LEVELS)
    is_asked = schemes or variables or reduce or failed_literals or amo != "pairwise"
    encodings = _encodings(schemes, amo, variables or "direct") if is_asked or not levels else []

    def measurers_for(board: Board) -> list[Measurer]:
        ways = product(encodings, dict.fromkeys(_listed(reduce)))
        return [
            *(
                UnitPropagation(
                    partial(cnf.encode, **options, reduce=how), bool(how), failed_literals
                )
                for options, how in ways
            ),
            *(Consistency(level, shaving, board) for level in levels),
        ]

    measurers: dict[Board, list[Measurer]] = {}
    loaded: OrderedDict[Board, list[Measurer]] = OrderedDict()
    try:
        for puzzle in counted("Measuring", (parse(entry) for entry in entries(puzzles)), puzzles):
            if (board := puzzle.board) not in loaded:
                if len(loaded) == _BOARDS_LOADED:
                    _close(loaded.popitem(last=False)[1])
                loaded[board] = measurers.setdefault(replace(board), measurers_for(board))
            loaded.move_to_end(board)
            for measurer in loaded[board]:
                measurer.add(puzzle)
        return [measurer.measurement for listed in measurers.values() for measurer in listed]
    finally:
        for listed in loaded.values():
            _close(listed)


def _encodings(schemes: Any, amo: Any, variables: Any) -> list[dict[str, Any]]:
    """The arguments of `cnf.encode` for each encoding to measure.

    If direct variables are asked for among others, the scheme and at-most-one vary only for them.
    """
    kinds = [codes.registry.resolve(choice) for choice in _listed(variables)]
    ways: list[tuple[Any, Any, Any]] = []
    for kind in kinds:
        if kind is codes.direct or codes.direct not in kinds:
            chosen = _listed(schemes or (registry if kind is codes.direct else extended))
            ways += [(scheme, encoding, kind) for encoding in _listed(amo) for scheme in chosen]
        else:
            ways.append((extended, amos.pairwise, kind))
    resolved = [cnf.resolved(*way) for way in ways]
    if any(encoding is amos.native for _, encoding, _ in resolved):
        raise UsageError("amo=native has no clauses to measure. It propagates as pairwise does.")
    return [dict(zip(("scheme", "amo", "variables"), way, strict=True)) for way in resolved]


def _listed(choice: Any) -> list[Any]:
    return (
        list(choice) if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
    )


def _close(measurers: Iterable[Measurer]) -> None:
    for measurer in measurers:
        measurer.close()
