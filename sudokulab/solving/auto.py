"""Send each part of a batch to the solver that is quickest for it, start-up included."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from sudokulab.backends import Backend, create
from sudokulab.backends.adapters.pysat import Auto
from sudokulab.backends.handwritten import simd
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.formats.draft import Block, Entry, singly
from sudokulab.solving.checked_search import Limits, require_positive
from sudokulab.solving.supervisor import Runner, apply

if TYPE_CHECKING:
    from sudokulab.solving.batch import Chunk

    Items = Iterator[Entry | Block]
    Outcomes = Generator[Result | Chunk, None, None]

# Loading Numba and the kernel takes as long as PySAT needs for 2,000 easy or 250 hard puzzles.
_REPAYS_SIMD = 1000
_LARGEST_LIMIT = 10_000  # Beyond it, checking takes long enough to need its own look at the clock.
_GATHERED = 4096  # single puzzles that are made into chunks at a time
_QUICK_TRY = 0.05  # seconds; about what it takes to load PySAT and a board


def route(
    items: Iterable[Entry | Block],
    backend: Backend,
    limits: Limits,
    jobs: int,
    read_ahead: bool = True,
) -> Outcomes:
    """The results in order. Without `read_ahead`, what has come is answered before more is read."""
    require_positive("jobs", jobs)
    if isinstance(backend, Auto):
        return _auto(iter(items), backend, limits, jobs, read_ahead)
    if type(backend) is simd.Simd:
        return _large(iter(items), Runner(backend, limits), jobs, read_ahead)
    return apply(Runner(backend, limits), singly(items), jobs)


def _auto(items: Items, backend: Backend, limits: Limits, jobs: int, read_ahead: bool) -> Outcomes:
    """A stream that cannot be seen to be large turns to simd once it has proved to be."""
    seen = _look_ahead(items) if read_ahead else []
    classic, items = sum(map(_classic_count, seen)), chain(seen, items)
    if len(seen) == classic == 1 and (result := _quick_try(seen, limits)):
        yield result
        return
    if classic < _REPAYS_SIMD:
        tipping: list[Entry | Block] = []
        yield from apply(Runner(backend, limits), singly(_until_large(items, tipping)), jobs)
        if not tipping:
            return
        items = chain(tipping, items)
    yield from _large(items, Runner(backend, limits), jobs, read_ahead)


def _large(items: Items, runner: Runner, jobs: int, read_ahead: bool) -> Outcomes:
    """Classic 9x9 puzzles go to the kernel in chunks, and anything else to the runner."""
    if runner.limits.solutions > _LARGEST_LIMIT or not simd.is_available():
        yield from apply(runner, singly(items), jobs)
        return
    from sudokulab.solving.batch import solved

    with closing(runner):
        chunks = _in_chunks(items, runner, jobs, read_ahead)
        yield from solved(chunks, jobs if read_ahead else 1)


def _look_ahead(items: Items) -> list[Entry | Block]:
    tipping: list[Entry | Block] = []
    return [*islice(_until_large(items, tipping), 2 * _REPAYS_SIMD), *tipping]


def _until_large(items: Items, tipping: list[Entry | Block]) -> Items:
    """The items before the one that makes simd worth its start-up. That one goes to `tipping`."""
    classic = 0
    for item in items:
        if (classic := classic + _classic_count(item)) >= _REPAYS_SIMD:
            tipping.append(item)
            return
        yield item


def _quick_try(seen: list[Entry | Block], limits: Limits) -> Result | None:
    """Backtracking needs no start-up, and solves most single puzzles before PySAT is loaded."""
    if limits.seconds is not None and limits.seconds < 10 * _QUICK_TRY:
        return None
    result = Runner(create("backtracking"), replace(limits, seconds=_QUICK_TRY))(next(singly(seen)))
    return result if result.finished else None


def _in_chunks(
    items: Items, runner: Runner, jobs: int, read_ahead: bool
) -> Iterator[Result | Chunk]:
    from sudokulab.solving.batch import chunks_of

    for is_classic, group in groupby(items, _is_classic):
        if is_classic:
            while gathered := list(islice(group, _GATHERED if read_ahead else 1)):
                yield from chunks_of(gathered, runner.limits, jobs)  # type: ignore[arg-type]
        for item in group:
            yield from (
                chunks_of(item, runner.limits, jobs) if isinstance(item, Block) else [runner(item)]
            )


def _is_classic(item: Entry | Block) -> bool:
    return isinstance(item, Puzzle) and simd.takes(item.board) and not item.prose


def _classic_count(item: Entry | Block) -> int:
    return len(item) if isinstance(item, Block) else _is_classic(item)
