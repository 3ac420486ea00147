"""A plain function as a backend, and what it shares with a program: givens in, one answer out."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter
from traceback import extract_tb
from typing import Any

from sudokulab.backends.interface import Backend, Run, Solutions, Solve
from sudokulab.core.board import Grid
from sudokulab.core.checker import check
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import (
    InputError,
    RefusedError,
    SudokulabError,
    UsageError,
    describe,
)
from sudokulab.core.puzzle import Puzzle


class OneAnswer(Backend):
    """A solver that is told only the givens, and answers with one grid or with none."""

    complete = False

    @abstractmethod
    def answer(self, puzzle: Puzzle, run: Run) -> Grid | None:
        """The solver's grid, right or wrong, or None. It leaves `run` in the phase `other`."""

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        """A grid that breaks only what the solver was not told is no wrong answer."""
        started = perf_counter()
        grid = self.answer(puzzle, run)
        run.overhead = perf_counter() - started - run.phase_seconds["solve"]
        if grid is None:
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

    def prepare(self) -> None:
        """Every command imports this module, so the reader of answers is loaded only here."""
        import sudokulab.answers.grids  # noqa: F401

    def answer(self, puzzle: Puzzle, run: Run) -> Grid | None:
        from sudokulab.answers.grids import grid_of
        from sudokulab.formats.source import natural_key

        try:
            returned = self._solve(puzzle.givens)
            if isinstance(returned, Iterator | bytes | bytearray):
                returned = list(islice(returned, len(puzzle.givens) + 1))
        except (OutOfTimeError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            place = extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            raise SudokulabError(f"{describe(error)} ({where})") from None
        run.begin("other")
        if returned is None or returned is False or (isinstance(returned, list) and not returned):
            return None
        if isinstance(returned, dict):  # Its keys are such as (row, column) or "A1".
            returned = [returned[cell] for cell in sorted(returned, key=natural_key)]
        try:
            return grid_of(returned, puzzle)
        except InputError as error:
            forms = "Return the grid alone, flat or in rows, or None."
            raise SudokulabError(f"{self.name} returned no grid. {error} {forms}") from None

    def provenance(self) -> tuple[str, str]:
        return "a function, timed with whatever its first call imports or compiles", "not stated"


def common_limit(backends: Iterable[Backend], limit: int) -> int:
    """The usual limit of 2 is lowered to 1 if a backend gives one answer, so all do equal work."""
    gives_one = any(isinstance(backend, OneAnswer) for backend in backends)
    return 1 if gives_one and limit == 2 else limit
