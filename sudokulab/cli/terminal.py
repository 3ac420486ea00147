"""Messages, progress and exit codes. Data goes to standard output, all else to standard error."""

from __future__ import annotations

import errno
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from typing import NoReturn

import typer

from sudokulab.core.progress import Meter, watched
from sudokulab.core.wording import printable as printable


class Exit(IntEnum):
    """The exit codes. Where several apply, the highest wins."""

    OK = 0
    UNSOLVED = 1
    BAD_INPUT = 2
    WRONG = 3
    INTERRUPTED = 130


def leave(code: int) -> NoReturn:
    """End the command."""
    raise typer.Exit(int(code))


class _ClosedOutput(io.TextIOBase):
    def write(self, text: str) -> int:
        raise OSError(errno.EBADF, "It is closed", "<stdout>")


def stand_in_for_closed_streams() -> None:
    """Replace a closed standard output or error.

    Python sets such a stream to None, and `print` then drops data or mixes messages into it.
    """
    if sys.stdout is None:
        sys.stdout = _ClosedOutput()
    if sys.stderr is None:
        sys.stderr = io.StringIO()


def say(message: str, source: str = "") -> None:
    """One line on standard error."""
    print(printable(f"{source}: {message}" if source else message), file=sys.stderr)


def in_colour() -> bool:
    """Whether standard output takes styles."""
    return bool(os.environ.get("FORCE_COLOR")) or (
        sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    )


def paint(text: str, given: bool) -> str:
    """Givens in bold, and answers in a colour."""
    if given:
        return typer.style(text, bold=True)
    return text if os.environ.get("NO_COLOR") else typer.style(text, fg="cyan")


def tally(counts: Counter[str]) -> str:
    """The counts in words, as in `1,463 unique, 2 invalid`."""
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common() if count)


def print_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 99
) -> None:
    """A table of plain text, with numbers to the right after the first `text_columns`."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        padding=(0, 1, 0, 0),
    )
    for index, name in enumerate(header):
        is_text = index < text_columns
        table.add_column(
            Text(printable(name)),
            justify="left" if is_text else "right",
            overflow="fold",
            no_wrap=not is_text,
        )
    console = Console(width=None if sys.stdout.isatty() else 140)
    for row in rows:
        first, *others = map(printable, row)
        if len(first) > console.width - 58:  # A long SPEC is broken between its options.
            first = re.sub(r"([:,])(?=\w+=)", "\\1\n  ", first)
        table.add_row(*map(Text, [first, *others]))
    with console.capture() as captured:
        console.print(Text(printable(title), "bold"), soft_wrap=True)
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines() if line.strip()))


def progress(description: str, total: int | None = None) -> AbstractContextManager[Meter]:
    """On a terminal, show a bar once the work turns out to be long."""
    return watched(Meter(description, total), _bar if sys.stderr.isatty() else None)


@contextmanager
def _bar(meter: Meter) -> Iterator[Callable[[], None]]:
    from rich import progress as widgets
    from rich.console import Console

    with widgets.Progress(
        widgets.TextColumn("{task.description}"),
        widgets.BarColumn(),
        widgets.MofNCompleteColumn(),
        widgets.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(meter.description, total=meter.total)
        yield lambda: bar.update(task, completed=meter.done, total=meter.total, refresh=True)
