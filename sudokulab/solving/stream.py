"""Solve a stream of puzzles in order: one by one, or in batches where the backend offers that."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice
from threading import Event
from typing import Protocol, TypeVar

from sudokulab.backends import Backend
from sudokulab.core.errors import require_positive
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result
from sudokulab.formats.draft import Block, Entry, singly
from sudokulab.solving.limits import Limits
from sudokulab.solving.results import Results, Single
from sudokulab.solving.supervisor import Supervisor

Answer = TypeVar("Answer", covariant=True)
Items = Iterable[Entry | Block]
Stream = Generator[Results, None, None]

_LARGEST_LIMIT = 10_000  # A batch is checked at its end, which would overrun a timeout beyond this.
_GATHERED = 4096  # single puzzles that are put into batches at a time


def as_asked(items: Items, backend: Backend, limits: Limits, jobs: int, read_ahead: bool) -> Stream:
    """The plain policy: every puzzle goes to this backend."""
    if not _offers_batches(backend):
        return one_by_one(items, Supervisor(backend, limits), jobs)
    return in_batches(items, backend, Supervisor(backend, limits), limits, jobs, read_ahead)


def one_by_one(items: Items, task: "Task[Result]", jobs: int) -> Stream:
    """Each puzzle on its own."""
    with closing(apply(task, singly(items), jobs)) as results:
        yield from map(Single, results)


def in_batches(
    items: Items,
    backend: Backend,
    other: "Task[Result]",
    limits: Limits,
    jobs: int,
    read_ahead: bool,
) -> Stream:
    """Classic 9x9 puzzles go to `backend` in batches, and any other puzzle to `other`.

    Without `read_ahead`, the puzzles that have arrived are answered before more are read.
    """
    if limits.solutions > _LARGEST_LIMIT or not _is_ready(backend):
        yield from one_by_one(items, other, jobs)
        return
    from sudokulab.solving.batch import Batch, batches_of
    from sudokulab.solving.scheduler import in_order

    def parts() -> Iterator[Results]:
        for is_loose, group in groupby(items, is_classic):
            if is_loose:
                while gathered := list(islice(group, _GATHERED if read_ahead else 1)):
                    yield from batches_of(gathered, backend, limits, jobs)  # type: ignore[arg-type]
            for item in group:
                if isinstance(item, Block):
                    yield from batches_of(item, backend, limits, jobs)
                else:
                    yield Single(other(item))

    def finish(part: Results) -> Results:
        return part.solve(cancelled) if isinstance(part, Batch) else part

    cancelled = Event()
    with closing(backend), closing(other):
        yield from in_order(finish, parts(), jobs if read_ahead else 1, cancelled.set)


def is_classic(item: Entry | Block) -> bool:
    """Whether it is a single puzzle that can join a batch."""
    return isinstance(item, Puzzle) and item.board.is_classic_9x9


def _offers_batches(backend: Backend) -> bool:
    """Not if a subclass has since redefined `solutions`, or if it needs a worker to keep time."""
    methods = ("solutions", "batch_solutions")
    latest = next(kind for kind in type(backend).__mro__ if any(it in vars(kind) for it in methods))
    return "batch_solutions" in vars(latest) and backend.interruptible


def _is_ready(backend: Backend) -> bool:
    try:
        backend.prepare()
    except Exception:  # Solving one by one reports the cause, where it still matters.
        return False
    return True


class Task(Protocol[Answer]):
    """Work to be done on each entry of a batch."""

    def __call__(self, puzzle: Puzzle | Invalid) -> Answer:
        """The answer for one entry."""

    def failure(self, puzzle: Puzzle | Invalid, error: Exception) -> Answer:
        """The answer for an entry that was lost with its process."""

    def close(self) -> None:
        """Release solvers and workers."""


def apply(
    task: Task[Answer], puzzles: Iterable[Puzzle | Invalid], jobs: int
) -> Generator[Answer, None, None]:
    """The task's answers in order, from this process or from `jobs` workers."""
    require_positive("jobs", jobs)

    def answers() -> Generator[Answer, None, None]:
        with closing(task):
            if jobs == 1:
                yield from map(task, puzzles)
            else:
                from sudokulab.solving.pool import map_in_workers

                yield from map_in_workers(task, puzzles, jobs, task.failure)

    return answers()
