"""Hold a user's backend to the time limit, even if it never looks at the clock.

A timer signal interrupts it in this process, so that it keeps its variables and its printed output.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from sudokulab.core.clock import OutOfTimeError, timer_restored

_GRACE = 0.1  # seconds in which a backend that does watch the clock can stop by itself


def has_timer_signal() -> bool:
    """Only the main thread gets signals, and Windows has no timer signal."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise OutOfTimeError if the block takes longer than this, and interrupt it if possible."""

    class Interruption(BaseException):
        """A backend's `except Exception` must not catch this, and neither must an inner alarm."""

    def ring(*_: object) -> None:
        if is_running:
            raise Interruption

    started, is_running = perf_counter(), True
    if (
        not has_timer_signal()
        or seconds > 1e8
        or 0 < signal.getitimer(signal.ITIMER_REAL)[0] < seconds
    ):
        yield
    else:
        with timer_restored():
            signal.signal(signal.SIGALRM, ring)
            try:
                signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE, _GRACE)
                yield
            except Interruption:
                raise OutOfTimeError from None
            finally:
                is_running = False
    if perf_counter() - started > seconds:
        raise OutOfTimeError
