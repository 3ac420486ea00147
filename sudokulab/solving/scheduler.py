"""Run a function on a stream of items with several threads, and keep the stream's order.

The threads do little in Python: each waits for a worker process, or for a kernel that releases
the GIL.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_order(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    jobs: int,
    cancel: Callable[[], None],
    ahead: int = 4,
) -> Generator[Answer, None, None]:
    """Like `map`, reading `ahead` items for each job beyond the oldest that is unfinished.

    `cancel` is called when the generator ends, and must make any running call return soon.
    """
    threads = ThreadPoolExecutor(jobs)
    pending: deque[Future[Answer]] = deque()
    try:
        if jobs == 1:
            yield from map(function, items)
            return
        for item in items:
            pending.append(threads.submit(function, item))
            while len(pending) > ahead * jobs or (pending and pending[0].done()):
                yield next(as_completed([pending.popleft()])).result()
        while pending:
            yield next(as_completed([pending.popleft()])).result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        cancel()
        threads.shutdown()


def as_completed(futures: Iterable[Future[Answer]]) -> Iterator[Future[Answer]]:
    """Like the standard function, but it wakes ten times a second.

    Ctrl-C does not end a wait without a time limit on Windows, nor anywhere once Z3 has run.
    """
    waiting = set(futures)
    while waiting:
        done, waiting = wait(waiting, 0.1, FIRST_COMPLETED)
        yield from done
