"""Solve many variations of one puzzle under one time limit, by incremental SAT solving or cp."""

from math import inf
from time import perf_counter

from sudokulab.backends import Adapter, Run
from sudokulab.backends.adapters.adapter import Problem
from sudokulab.backends.adapters.pysat import PySat
from sudokulab.backends.interface import Solutions
from sudokulab.backends.plan import Step, plan_for_question
from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.deduction.selectors import Selectors, without_extras
from sudokulab.solving.limits import Limits
from sudokulab.solving.runner import Runner


class UndecidedError(Exception):
    """A question got no answer, so nothing may be concluded from it."""


class Oracle:
    """Answers any number of questions with checked solutions, within one time limit.

    With `may_use_cp`, which of several solutions it gives can depend on the machine's speed.
    """

    def __init__(self, timeout: float | None, may_use_cp: bool = False) -> None:
        self._runner = Runner("pysat", _Incremental(), Limits(seconds=timeout))
        self._may_use_cp, self._started = may_use_cp, perf_counter()
        self._clock, self._timeout = Run(timeout=timeout), timeout

    def ask(self, puzzle: Puzzle, limit: int, seconds: float = inf) -> Result:
        """Solve for at most `seconds`, within the overall time limit.

        The result may be a timeout.
        """
        seconds = min(round(self._clock.seconds_left, 2) + 1e-9, seconds)
        self._runner.limits = Limits(limit, seconds if seconds < inf else None)
        steps = [Step("pysat")]
        if self._may_use_cp:
            spent = perf_counter() - self._started
            steps = plan_for_question(puzzle.board, seconds, spent, self._timeout or inf)
        return self._runner((puzzle, steps))

    def solutions(self, puzzle: Puzzle, limit: int = 1, seconds: float = inf) -> tuple[Grid, ...]:
        """Up to `limit` solutions, and fewer only if there are no more."""
        self.check_time()
        result = self.ask(puzzle, limit, seconds)
        if result.status == "error":
            raise UndecidedError(result.message)
        if not result.finished:
            raise self._out_of_time()
        return result.solutions

    @property
    def share_left(self) -> float:
        """The share of the time limit that is left."""
        return self._clock.seconds_left / self._timeout if self._timeout else 1.0

    def check_time(self) -> None:
        """Raise UndecidedError once the time is up."""
        if not self._clock.seconds_left:
            raise self._out_of_time()

    def close(self) -> None:
        """Release the solvers."""
        self._runner.close()

    def _out_of_time(self) -> UndecidedError:
        when = f"in {self._timeout:g} s" if self._timeout else "in time"
        return UndecidedError(f"The rest was not worked out {when}.")


class _Incremental(PySat):
    """A SAT backend that keeps a board loaded and turns extra rules on by assumptions.

    A large board is not kept loaded: each of its puzzles is reduced and encoded anew.
    """

    _selectors: Selectors | None = None

    def solutions(self, puzzle: Problem, run: Run) -> Solutions:
        assert isinstance(puzzle, Puzzle)
        board = puzzle.board
        if board.side > (16 if board.has_only_units else 9):
            return super().solutions(puzzle, run)
        if not (self.loaded_board and self._selectors and self._selectors.serves(board)):
            self._selectors = None  # The old selectors must not survive a timeout during loading.
            self._selectors = Selectors(self.load_board(without_extras(board), run).formula.x)
        loaded = self.loaded_board
        assert loaded
        run.begin("encode")
        if (selected := self._selectors.select(board, loaded.solver.native.append_formula)) is None:
            return Adapter.solutions(self, puzzle, run)
        givens = loaded.formula.assumptions_for(puzzle) or []
        return loaded.solutions(puzzle, [*selected, *givens], run)
