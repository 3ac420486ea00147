"""Progress bars for long calls. A thread draws them, so the work itself only updates a counter."""

import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sized
from contextlib import AbstractContextManager, closing, contextmanager
from html import escape
from importlib import import_module
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE = 0.7  # seconds before anything is shown
_TICK = 0.15
_one_at_a_time = threading.Lock()  # Calls can nest, but only one of them shows a bar.


class Meter:
    """The progress of one call: how many items are done, and the total if that is known."""

    def __init__(self, description: str, total: int | None) -> None:
        self.description, self.done, self.total = description, 0, total
        self.started = monotonic()
        self.idle_since: float | None = None  # set while a generator waits for its consumer

    def set(self, done: int, total: int) -> None:
        """Set the number of items done and the total."""
        self.done, self.total = done, total

    def is_busy(self) -> bool:
        """False once a generator has waited a while for its consumer, which hides its bar."""
        since = self.idle_since
        return since is None or monotonic() - since < _PATIENCE / 2


# A context manager that shows a meter, gives a function that redraws it, and removes it on exit.
Display = Callable[[Meter], AbstractContextManager[Callable[[], None]]]


@contextmanager
def watched(meter: Meter, display: Display | None) -> Iterator[Meter]:
    """Display the meter until the block ends. A block that ends quickly shows nothing."""
    if display is None:
        yield meter
        return
    finished = threading.Event()
    thread = threading.Thread(target=_watch, args=(meter, display, finished), daemon=True)
    thread.start()
    try:
        yield meter
    finally:
        finished.set()
        # The garbage collector may close a generator in any thread, the drawing one included.
        if thread is not threading.current_thread():
            thread.join()


def progress(description: str, total: int | None = None) -> AbstractContextManager[Meter]:
    """A meter for a library call. Its bar is shown only in a notebook."""
    return watched(Meter(description, total), _in_cell if _is_in_a_notebook() else None)


def counted(
    description: str, items: Generator[Item, None, None], like: object
) -> Generator[Item, None, None]:
    """Yield the items, and show progress. The total is the length of `like`, if that has one."""
    total = len(like) if isinstance(like, Sized) else None
    with closing(items), progress(description, total) as meter:
        for item in items:
            meter.done, meter.idle_since = meter.done + 1, monotonic()
            yield item
            meter.idle_since = None


def _watch(meter: Meter, display: Display, finished: threading.Event) -> None:
    while not finished.wait(_PATIENCE):
        if meter.is_busy() and _one_at_a_time.acquire(blocking=False):
            try:
                with display(meter) as redraw:
                    while not finished.wait(_TICK) and meter.is_busy():
                        redraw()
            finally:
                _one_at_a_time.release()


def _is_in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _in_cell(meter: Meter) -> Iterator[Callable[[], None]]:
    def bundle() -> dict[str, str]:
        is_batch = (meter.total or meter.done) > 1
        total = f" of {meter.total:,}" if meter.total else ""
        count = f"{meter.done:,}{total}, " if is_batch else ""
        text = f"{meter.description}: {count}{monotonic() - meter.started:.0f} s"
        share = f' value="{meter.done}" max="{meter.total}"' if is_batch and meter.total else ""
        return {"text/plain": text, "text/html": f"<progress{share}></progress> {escape(text)}"}

    handle = import_module("IPython.display").display(bundle(), raw=True, display_id=True)
    try:
        yield lambda: handle.update(bundle(), raw=True)
    finally:
        handle.update({"text/plain": "", "text/html": ""}, raw=True)
