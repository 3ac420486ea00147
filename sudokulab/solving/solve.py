"""Solve one puzzle, or a stream of them."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain

from sudokulab import backends
from sudokulab.backends.interface import BackendLike
from sudokulab.core.arguments import typed
from sudokulab.core.progress import counted
from sudokulab.core.result import Result
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.model import Model
from sudokulab.formats.read import PuzzleLike, entries, parse
from sudokulab.solving.formulas import solve_formula
from sudokulab.solving.limits import Limits
from sudokulab.solving.results import Results
from sudokulab.solving.stream import solve_stream


@typed
def solve(
    puzzle: PuzzleLike | Model | Formula,
    backend: BackendLike = "auto",
    *,
    limit: int = 2,
    timeout: float | None = None,
) -> Result:
    """Look for up to `limit` solutions, for at most `timeout` seconds.

    The default of two is what it takes to tell whether a solution is unique. In place of a puzzle
    it takes a model or an encoder's formula, and counts the grids that this allows, with all that
    the caller has added.
    """
    if isinstance(puzzle, Model | Formula):
        return solve_formula(puzzle, backend, Limits(limit, timeout))
    (result,) = solve_many([parse(puzzle)], backend, limit=limit, timeout=timeout)
    return result


@typed
def solve_many(
    puzzles: Iterable[PuzzleLike],
    backend: BackendLike = "auto",
    *,
    limit: int = 2,
    timeout: float | None = None,
    jobs: int = 1,
) -> Generator[Result, None, None]:
    """A result for each puzzle, in order. An unreadable one is `invalid`.

    The results are lazy, but `auto`, `simd` and `jobs` read up to a few thousand puzzles ahead.
    """
    stream = solve_stream(entries(puzzles), backends.create(backend), Limits(limit, timeout), jobs)
    return counted("Solving", _flattened(stream), puzzles)


def _flattened(stream: Generator[Results, None, None]) -> Generator[Result, None, None]:
    with closing(stream):
        yield from chain.from_iterable(stream)
