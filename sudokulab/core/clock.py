"""The deadline of the current solve, for code that has no `Run` to ask, such as an encoder."""

from collections.abc import Iterable, Iterator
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
