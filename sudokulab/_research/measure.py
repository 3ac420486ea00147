"""How large each scheme is, and how much unit propagation can do with it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sudokulab._board import Board
from sudokulab._checker import check
from sudokulab._errors import InputError, WrongAnswerError
from sudokulab._formats import PuzzleLike, entries, parse
from sudokulab._progress import counted
from sudokulab._puzzle import Puzzle
from sudokulab._research.propagation import Propagator
from sudokulab.encodings import amo as amos
from sudokulab.encodings import cnf
from sudokulab.encodings.schemes import Scheme, registry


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
    amo: str | amos.Encoding = "pairwise",
    failed_literals: bool = False,
) -> list[Measurement]:
    """A measurement for each board among the puzzles and each scheme: by default, every one."""
    named = [schemes] if isinstance(schemes, str) else schemes or registry
    chosen = [registry._resolve(scheme) for scheme in named]
    amo = amos.registry._resolve(amo)
    gauges: dict[Board, list[_Gauge]] = {}
    try:
        for puzzle in counted("Measuring", (parse(it) for it in entries(puzzles)), puzzles):
            if puzzle.board not in gauges:
                empty = Puzzle(puzzle.board)
                gauges[puzzle.board] = [
                    _Gauge(cnf.encode(empty, it, amo), failed_literals) for it in chosen
                ]
            for gauge in gauges[puzzle.board]:
                gauge.add(puzzle)
        return [gauge.measurement for listed in gauges.values() for gauge in listed]
    finally:
        for listed in gauges.values():
            for gauge in listed:
                gauge.propagate.close()


class _Gauge:
    def __init__(self, formula: cnf.Cnf, failed_literals: bool) -> None:
        clauses = formula.clauses
        self.x, self.propagate = formula.x, Propagator(clauses, formula.variable_count)
        self.cell_variables = set(range(1, len(self.x) + 1))
        self.measurement = Measurement(
            formula.scheme,
            formula.amo,
            formula.puzzle.board,
            formula.variable_count,
            len(clauses),
            len(set(map(frozenset, clauses))),
            dict(sorted(Counter(map(len, clauses)).items())),
            solved_with_failed_literals=0 if failed_literals else None,
        )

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
