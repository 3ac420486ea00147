"""Map a task over a stream, in this process or in worker processes, and keep its order.

Quick items travel in growing chunks, since a round trip to a worker costs more than an easy puzzle.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from queue import SimpleQueue
from time import perf_counter
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item", contravariant=True)
Answer = TypeVar("Answer", covariant=True)

_CHUNK_SECONDS = 0.05
_LARGEST_CHUNK = 256


class Task(Protocol[Item, Answer]):
    """Work to be done on each item of a stream."""

    def __call__(self, item: Item, /) -> Answer:
        """The answer for one item."""

    def failure(self, item: Item, error: Exception, /) -> Answer:
        """The answer for an item that was lost with its process."""

    def close(self) -> None:
        """Release solvers and workers."""


def apply(
    task: Task[Item, Answer], items: Iterable[Item], jobs: int
) -> Generator[Answer, None, None]:
    """The task's answers in order, from this process or from `jobs` workers."""
    with closing(task):
        yield from (
            map(task, items) if jobs == 1 else map_in_workers(task, items, jobs, task.failure)
        )


@dataclass
class _Mapper:
    function: Callable[[Any], Any]

    def prepare(self) -> None:
        pass

    def serve(self, request: list[Any], report: Callable[[Any], None]) -> list[Any]:
        return [self.function(item) for item in request]


def map_in_workers(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    jobs: int,
    on_loss: Callable[[Item, Exception], Answer],
) -> Generator[Answer, None, None]:
    """Like `map`, reading only a little ahead. `on_loss` answers an item that kills a worker."""
    from sudokulab.solving.scheduler import in_order
    from sudokulab.solving.workers.worker import Worker, WorkerError

    def answers(worker: Worker, chunk: list[Item]) -> list[Answer]:
        try:
            return list(worker.call(chunk))
        except WorkerError as error:
            if len(chunk) == 1:
                return [on_loss(chunk[0], error)]
            return [answer for item in chunk for answer in answers(worker, [item])]

    workers = [Worker(_Mapper(function)) for _ in range(jobs)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)
    size = 1

    def work(chunk: list[Item]) -> list[Answer]:
        nonlocal size
        worker, started = idle.get(), perf_counter()
        try:
            return answers(worker, chunk)
        finally:
            quick = perf_counter() - started < _CHUNK_SECONDS
            size = min(len(chunk) * 2, _LARGEST_CHUNK) if quick else max(len(chunk) // 2, 1)
            idle.put(worker)

    def close_workers() -> None:
        for worker in workers:
            worker.close()

    stream = iter(items)
    chunks = iter(lambda: list(islice(stream, size)), [])
    with closing(in_order(work, chunks, jobs, close_workers)) as answered:
        yield from chain.from_iterable(answered)
