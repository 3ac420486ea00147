"""Spread a stream of items over several workers, and keep its order.

Quick items travel in growing chunks, since a round trip to a worker costs more than an easy puzzle.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from queue import SimpleQueue
from time import perf_counter
from typing import Any, Generic, TypeVar

from sudokulab.solving.scheduler import in_order
from sudokulab.solving.workers.worker import Worker, WorkerError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_CHUNK_SECONDS = 0.05
_LARGEST_CHUNK = 256


@dataclass
class _Mapper(Generic[Item, Answer]):
    function: Callable[[Item], Answer]

    def prepare(self) -> None:
        pass

    def serve(self, request: list[Item], report: Callable[[Any], None]) -> list[Answer]:
        return [self.function(item) for item in request]


def map_in_workers(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    jobs: int,
    on_loss: Callable[[Item, WorkerError], Answer],
) -> Generator[Answer, None, None]:
    """Like `map`, reading only a little ahead. `on_loss` answers an item that kills a worker."""
    workers = [Worker(_Mapper(function)) for _ in range(jobs)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)
    size = 1

    def work(chunk: list[Item]) -> list[Answer]:
        nonlocal size
        worker, started = idle.get(), perf_counter()
        try:
            return _answers(worker, chunk, on_loss)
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


def _answers(
    worker: Worker, chunk: list[Item], on_loss: Callable[[Item, WorkerError], Answer]
) -> list[Answer]:
    try:
        answers: list[Answer] = worker.call(chunk)
    except WorkerError as error:
        if len(chunk) == 1:
            return [on_loss(chunk[0], error)]
        return [answer for item in chunk for answer in _answers(worker, [item], on_loss)]
    return answers
