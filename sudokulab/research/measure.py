"""How large each scheme is, and how much unit propagation can do with it."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.checker import check
from sudokulab.core.errors import InputError, WrongAnswerError
from sudokulab.core.progress import counted
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo as amos
from sudokulab.encodings import cnf
from sudokulab.encodings.schemes import Scheme, registry
from sudokulab.formats.read import PuzzleLike, entries, parse
from sudokulab.research.propagation import Propagator

_BOARDS_LOADED = 16  # at a time. In a file of killers each puzzle has a board of its own.


@dataclass
class Measurement:
    """One scheme on one board. Sizes are those of the empty board: a given adds a unit clause.

    A puzzle counts as solved if every cell gets its digit, and as `refuted` if unit propagation
    reaches a conflict.
    """

    scheme: str
    amo: str
    board: Board
    variables: int
    clauses: int
    distinct_clauses: int
    clauses_by_length: dict[int, int] = field(repr=False)
    puzzles: int = 0
    solved: int = 0
    refuted: int = 0
    solved_with_failed_literals: int | None = None

    @property
    def share(self) -> float:
        """The share of the puzzles that unit propagation alone solves."""
        return self.solved / self.puzzles


def measure(
    puzzles: Iterable[PuzzleLike],
    schemes: Sequence[str | Scheme] | str | None = None,
    *,
    amo: Sequence[str | amos.Encoding] | str | amos.Encoding = "pairwise",
    failed_literals: bool = False,
) -> list[Measurement]:
    """A measurement for each board, at-most-one encoding and scheme: by default, every scheme."""
    chosen = [
        (registry._resolve(scheme), amos.registry._resolve(encoding))
        for encoding in _listed(amo)
        for scheme in _listed(schemes or list(registry))
    ]
    measurements: dict[tuple[Board, int], Measurement] = {}
    loaded: OrderedDict[Board, list[_Gauge]] = OrderedDict()
    try:
        for puzzle in counted("Measuring", (parse(it) for it in entries(puzzles)), puzzles):
            if (board := puzzle.board) not in loaded:
                if len(loaded) == _BOARDS_LOADED:
                    _close(loaded.popitem(last=False)[1])
                loaded[board] = []
                for number, (scheme, encoding) in enumerate(chosen):
                    formula = cnf.encode(Puzzle(board), scheme, encoding)
                    sizes = _sizes(formula, failed_literals)
                    counts = measurements.setdefault((sizes.board, number), sizes)
                    loaded[board].append(_Gauge(formula, counts))
            loaded.move_to_end(board)
            for gauge in loaded[board]:
                gauge.add(puzzle)
        return list(measurements.values())
    finally:
        for gauges in loaded.values():
            _close(gauges)


def _listed(choice: Any) -> list[Any]:
    return [choice] if isinstance(choice, str) or callable(choice) else list(choice)


def _close(gauges: Iterable["_Gauge"]) -> None:
    for gauge in gauges:
        gauge.propagate.close()


def _sizes(formula: cnf.Cnf, failed_literals: bool) -> Measurement:
    clauses = formula.clauses
    return Measurement(
        formula.scheme,
        formula.amo,
        replace(formula.puzzle.board),  # A copy, without the tables that encoding has cached.
        formula.variable_count,
        len(clauses),
        len(set(map(frozenset, clauses))),
        dict(sorted(Counter(map(len, clauses)).items())),
        solved_with_failed_literals=0 if failed_literals else None,
    )


class _Gauge:
    """A formula in a solver, and the measurement that it adds to."""

    def __init__(self, formula: cnf.Cnf, measurement: Measurement) -> None:
        self.x, self.measurement = formula.x, measurement
        self.propagate = Propagator(formula.clauses, formula.variable_count)
        self.cell_variables = set(range(1, len(self.x) + 1))

    def add(self, puzzle: Puzzle) -> None:
        facts, counts = cnf._facts(puzzle, self.x), self.measurement
        known = self.propagate(facts)
        solved = self._solves(known, puzzle)
        counts.puzzles += 1
        counts.solved += solved
        counts.refuted += known is None
        if counts.solved_with_failed_literals is not None:
            solved = solved or self._solves(self.propagate.with_failed_literals(facts), puzzle)
            counts.solved_with_failed_literals += solved

    def _solves(self, known: set[int] | None, puzzle: Puzzle) -> bool:
        true = self.cell_variables & (known or set())
        if len(true) < len(puzzle.givens):
            return False
        try:
            fault = check(puzzle, self.x.decode(true))
        except InputError:  # Two digits in a cell, which a weak scheme may not see as a conflict.
            return False
        if fault:
            where = f"{puzzle.source}: " if puzzle.source else ""
            raise WrongAnswerError(
                f"{where}{self.measurement.scheme} propagates to a wrong grid: {fault}."
            )
        return True
