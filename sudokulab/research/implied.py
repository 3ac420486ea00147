"""Decide whether some units of a board follow from its other rules."""

from dataclasses import dataclass

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import SudokulabError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.solving.solve import solve_many


@dataclass(frozen=True)
class Implication:
    """True if the units are implied.

    Otherwise `counterexample` is a grid that keeps the other rules and breaks one of the units.
    """

    counterexample: Grid | None

    def __bool__(self) -> bool:
        return self.counterexample is None


@typed
def implied(board: Board, *units: str, timeout: float | None = 60.0) -> Implication:
    """Whether every grid that keeps the board's other rules keeps these units too.

    A unit is broken exactly if it lacks some digit, so that is what is looked for. Raises
    SudokulabError if a question is not settled in `timeout` seconds.
    """
    rest = board.without(*units)
    if not_units := set(units) - {str(rule) for rule in board.rules if board.is_unit(rule)}:
        raise UsageError(f"{min(not_units)} is a rule, but not a unit.")
    kept = set(map(frozenset, rest.units))
    every = frozenset(board.digits)
    questions = (
        Puzzle(rest, None, [every - {digit} if cell in unit else every for cell in board.cells])
        for unit in board.units
        if frozenset(unit) not in kept
        for digit in ([1] if rest.treats_digits_alike else board.digits)
    )
    for result in solve_many(questions, "pysat", limit=1, timeout=timeout):
        if not result.finished:
            raise SudokulabError(f"Whether the units are implied was not settled. {result.message}")
        if result.solution:
            return Implication(result.solution)
    return Implication(None)
