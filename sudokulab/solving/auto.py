"""The default policy: use the backend that is quickest for this input, start-up included.

One classic 9x9 goes to backtracking, which has nothing to load. A thousand or more go to simd.
Everything else goes to the general backend, pysat: a small variant by way of `relay.py`, and a
giant grid in a race with beliefs.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from sudokulab.backends import Backend, create
from sudokulab.formats.draft import Block, Entry, singly
from sudokulab.solving.limits import Limits
from sudokulab.solving.relay import Relay
from sudokulab.solving.results import Single
from sudokulab.solving.stream import Items, Stream, in_batches, is_classic, one_by_one
from sudokulab.solving.supervisor import Supervisor

# Loading Numba and the kernel takes as long as PySAT needs for 2,000 easy or 250 hard puzzles.
_REPAYS_SIMD = 1000
_QUICK_TRY = 0.05  # seconds; about what it takes to load PySAT and a board


def auto(items: Items, general: Backend, limits: Limits, jobs: int, read_ahead: bool) -> Stream:
    """A pipe's length is unknown, so start with pysat and switch after 1,000 classic puzzles."""
    items = iter(items)
    ahead = _look_ahead(items) if read_ahead else []
    classic, items = sum(map(_classic_count, ahead)), chain(ahead, items)
    if len(ahead) == classic == 1 and (limits.seconds or 1) >= 10 * _QUICK_TRY:
        quick = Supervisor(create("backtracking"), replace(limits, seconds=_QUICK_TRY))
        if (result := quick(next(singly(ahead)))).finished:
            yield Single(result)
            return
    if classic < _REPAYS_SIMD:
        tipping: list[Entry | Block] = []
        yield from one_by_one(_until_many(items, tipping), Relay(general, limits), jobs)
        if not tipping:
            return
        items = chain(tipping, items)
    yield from in_batches(items, create("simd"), Relay(general, limits), limits, jobs, read_ahead)


def _look_ahead(items: Iterator[Entry | Block]) -> list[Entry | Block]:
    tipping: list[Entry | Block] = []
    return [*islice(_until_many(items, tipping), 2 * _REPAYS_SIMD), *tipping]


def _until_many(items: Items, tipping: list[Entry | Block]) -> Items:
    """The items before the one that makes simd worth its start-up. That one goes to `tipping`."""
    classic = 0
    for item in items:
        if (classic := classic + _classic_count(item)) >= _REPAYS_SIMD:
            tipping.append(item)
            return
        yield item


def _classic_count(item: Entry | Block) -> int:
    return len(item) if isinstance(item, Block) else is_classic(item)
