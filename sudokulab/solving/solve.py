"""Solve one puzzle, or a stream of them."""

from collections.abc import Generator, Iterable
from contextlib import closing

from sudokulab import backends
from sudokulab.backends import Backend
from sudokulab.core.progress import counted
from sudokulab.core.result import Result
from sudokulab.formats.read import PuzzleLike, entries, parse
from sudokulab.solving.auto import route
from sudokulab.solving.checked_search import Limits


def solve(
    puzzle: PuzzleLike,
    backend: str | Backend = "auto",
    *,
    limit: int = 2,
    timeout: float | None = None,
) -> Result:
    """Look for up to `limit` solutions, for at most `timeout` seconds.

    The default of two is what it takes to tell whether a solution is unique.
    """
    (result,) = solve_many([parse(puzzle)], backend, limit=limit, timeout=timeout)
    return result


def solve_many(
    puzzles: Iterable[PuzzleLike],
    backend: str | Backend = "auto",
    *,
    limit: int = 2,
    timeout: float | None = None,
    jobs: int = 1,
) -> Generator[Result, None, None]:
    """A result for each puzzle, in order. An unreadable one is `invalid`.

    It is lazy, but `auto`, `simd` and `jobs` read up to a few thousand puzzles ahead.
    """
    outcomes = route(entries(puzzles), backends.create(backend), Limits(limit, timeout), jobs)
    return counted("Solving", _one_by_one(outcomes), puzzles)


def _one_by_one(
    outcomes: Generator[Result | Iterable[Result], None, None],
) -> Generator[Result, None, None]:
    with closing(outcomes):
        for outcome in outcomes:
            yield from [outcome] if isinstance(outcome, Result) else outcome
