"""A plain function as a backend, and what it shares with a program: givens in, one answer out."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from sudokulab.answers.grids import grid_of
from sudokulab.backends.interface import Backend, Run, Solutions, Solve
from sudokulab.core.board import Grid
from sudokulab.core.checker import check
from sudokulab.core.errors import (
    InputError,
    RefusedError,
    SudokulabError,
    UsageError,
    WrongAnswerError,
)
from sudokulab.core.puzzle import Puzzle


class OneAnswer(Backend):
    """A solver that is told only the givens, and answers with one grid or with none."""

    complete = False

    @abstractmethod
    def answer(self, puzzle: Puzzle, run: Run) -> Grid | None:
        """The solver's grid, right or wrong, or None if it gives up."""

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        """A grid that breaks only what the solver was not told is no wrong answer."""
        if (grid := self.answer(puzzle, run)) is None:
            return
        if puzzle.candidates or not puzzle.board.is_classic:
            told = Puzzle(replace(puzzle.board, rules=puzzle.board.plain.rules), puzzle.givens)
            if (fault := check(puzzle, grid)) and not check(told, grid):
                raise RefusedError(f"{self.name} is told only the givens, and {fault}.")
        yield grid


class Function(OneAnswer):
    """A function from the givens, as a flat tuple with 0 for a blank, to a grid or None."""

    def __init__(self, solve: Solve, **settings: Any) -> None:
        if isinstance(solve, type):
            raise UsageError(f"{solve.__name__} is a class. Pass an instance of it, or a function.")
        self._solve = solve
        named = solve.func if isinstance(solve, partial) else solve
        self.name = getattr(named, "__name__", type(named).__name__).strip("<>")  # type: ignore[misc]
        super().__init__(**settings)

    def answer(self, puzzle: Puzzle, run: Run) -> Grid | None:
        try:
            returned = self._solve(puzzle.givens)
        except SystemExit as ended:
            raise SudokulabError(f"{self.name} called exit({ended.code!r}).") from None
        run.begin("other")
        if returned is None or returned is False:
            return None
        try:
            return grid_of(returned, puzzle)
        except InputError as error:
            raise WrongAnswerError(str(error)) from None

    def provenance(self) -> tuple[str, str]:
        return "a function called from Python", "not stated"


def common_limit(backends: Iterable[Backend], limit: int) -> int:
    """The number of solutions that all of these can be asked for, so that all do the same work."""
    single = next((backend for backend in backends if isinstance(backend, OneAnswer)), None)
    if single and limit > 2:
        raise UsageError(f"{single.name} gives one solution, so it cannot meet a limit of {limit}.")
    return min(limit, 1) if single else limit
