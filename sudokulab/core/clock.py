"""The deadline of the current run, for code that is not handed the run, such as an encoder."""

from contextvars import ContextVar
from time import perf_counter

deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class OutOfTimeError(Exception):
    """Raised by a backend that stops before its search is exhausted."""


def check_time() -> None:
    """Raise OutOfTimeError once the current run's time is up. Outside a run it never is."""
    if perf_counter() > deadline.get():
        raise OutOfTimeError
