"""The deadline of the current solve, for code that has no `Run` to ask, such as an encoder."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class OutOfTimeError(Exception):
    """Raised by a backend that stops before its search is exhausted."""


def check_time(grace: float = 0.0) -> None:
    """Raise OutOfTimeError `grace` seconds after the deadline. Outside a run there is none."""
    if perf_counter() - grace > _deadline.get():
        raise OutOfTimeError


def in_time(items: Iterable[T], grace: float = 0.0) -> Iterator[T]:
    """Yield the items, and check the deadline before each."""
    for item in items:
        check_time(grace)
        yield item


class Deadline:
    """A context that sets the deadline, as a value of `perf_counter`."""

    def __init__(self, moment: float) -> None:
        self._moment = moment

    def __enter__(self) -> None:
        self._token = _deadline.set(self._moment)

    def __exit__(self, *_: object) -> None:
        _deadline.reset(self._token)


@contextmanager
def timer_restored() -> Iterator[None]:
    """Let a block use SIGALRM, and then put back the caller's handler and the rest of its timer."""
    delay, interval = signal.getitimer(signal.ITIMER_REAL)
    handler, due = signal.getsignal(signal.SIGALRM), perf_counter() + delay
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)  # The block's alarm could end this process.
        with suppress(ValueError):  # Only the main thread may set a handler.
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if delay:  # An overdue timer fires at once.
            signal.setitimer(signal.ITIMER_REAL, max(due - perf_counter(), 1e-3), interval)
