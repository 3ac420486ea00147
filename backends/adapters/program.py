"""The adapter to any program that reads a puzzle as a line and prints a solution.

The program is started for each puzzle, with the line waiting in its standard input. Its start-up
lasts until it takes that line, and its solving from then until its last output.
"""

import os
import select
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter, thread_time
from typing import IO, Any, ClassVar

from sudokulab.answers.grids import grid_of
from sudokulab.backends.adapters import commands
from sudokulab.backends.adapters.function import OneAnswer
from sudokulab.backends.interface import Run
from sudokulab.backends.spec import Option, one_of
from sudokulab.core.board import Grid
from sudokulab.core.errors import (
    InputError,
    RefusedError,
    SudokulabError,
    UsageError,
    describe_exit,
)
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.source import MAX_TEXT
from sudokulab.formats.write import as_line

_STARTING_POLL = 5e-5  # seconds between two looks at whether the program has taken its input
_SOLVING_POLL = 0.02  # seconds between two looks at the clock after that


class Program(OneAnswer):
    """Any program that reads a puzzle as a line and prints a solution."""

    name = "program"
    options: ClassVar = {
        "command": Option("", commands.checked, "the program and its arguments"),
        "blank": one_of("sign for a blank", ".", [".", "0"], quiet=True),
    }
    interruptible = False  # The worker ends the program even if this process is killed.

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if not commands.split(self.settings["command"]):
            raise UsageError('program needs a command, as in "program:command=qqwing --solve".')

    @classmethod
    def software_versions(cls, settings: Mapping[str, Any]) -> dict[str, str]:
        if os.name != "posix":
            raise RefusedError("program needs the pipes of Linux or macOS.")
        for program in commands.split(settings["command"])[:1]:
            if not shutil.which(program):
                raise RefusedError(f"The program '{program}' was not found, or cannot be run.")
        return {}

    def provenance(self) -> tuple[str, str]:
        return "an outside program", "nothing but what the command says"

    def outside_files(self) -> list[Path]:
        return commands.files_named(self.settings["command"])

    def answer(self, puzzle: Puzzle, run: Run) -> Grid | None:
        run.begin("other")
        written = puzzle if puzzle.board.side > 9 else replace(puzzle, alphabet=None)
        if self.settings["blank"] in (written.alphabet or ()):
            raise RefusedError("0 is a digit of this puzzle, so it cannot stand for a blank.")
        line = as_line(written, puzzle.givens).replace(".", self.settings["blank"])
        printed = _ask(commands.split(self.settings["command"]), f"{line}\n".encode(), run)
        try:
            grid = grid_of(printed, written, skips_damage=True)
        except InputError:
            grid = None
        if grid and (grid != puzzle.givens or all(grid)):
            return grid
        run.remark = commands.last_words("printed", printed) or " It printed nothing."
        return None


def _ask(words: list[str], line: bytes, run: Run) -> str:
    """What the program prints for this input. It and all that it has started are then ended."""
    reading, writing = os.pipe()  # The reading end stays open here too, to see what is left in it.
    with open(reading, "rb", buffering=0) as unread, open(writing, "wb", buffering=0) as feed:
        started, cpu, pipe = perf_counter(), thread_time(), subprocess.PIPE
        with subprocess.Popen(
            words, stdin=unread, stdout=pipe, stderr=pipe, process_group=0
        ) as process:
            try:
                printed, complaints = _Exchange(process, line, feed, unread, started).finish(run)
            finally:
                run.idle_cpu = thread_time() - cpu
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        said = commands.last_words("said", complaints.strip() or printed)
        raise SudokulabError(f"{words[0]} {describe_exit(process.returncode)}.{said}")
    return printed


class _Exchange:
    """Feeds a running program, collects its two outputs, and notes when it reads and prints."""

    def __init__(
        self,
        process: subprocess.Popen[bytes],
        line: bytes,
        feed: IO[bytes],
        unread: IO[bytes],
        started: float,
    ) -> None:
        self._process, self._line, self._feed, self._unread = process, line, feed, unread
        self._outputs = {
            pipe.fileno(): bytearray() for pipe in (process.stdout, process.stderr) if pipe
        }
        self._open = list(self._outputs)
        self._started = started
        self._ready = self._answered = perf_counter()
        self._is_starting, self._written = True, 0
        os.set_blocking(feed.fileno(), False)

    def finish(self, run: Run) -> tuple[str, str]:
        """Wait for the end, and return the standard output and the standard error."""
        has_ended = False
        while True:
            run.check_time()
            self._note_start_up()
            self._write()
            wait = 0 if has_ended else _STARTING_POLL if self._is_starting else _SOLVING_POLL
            if not self._read(wait if self._open else _STARTING_POLL) and has_ended:
                break
            has_ended = self._process.poll() is not None
        printed, complaints = (text.decode(errors="replace") for text in self._outputs.values())
        ready = self._started if self._is_starting else self._ready  # It may never have read.
        run.phase_seconds["load"] = ready - self._started
        run.phase_seconds["solve"] = (self._answered if printed else perf_counter()) - ready
        return printed, complaints

    def _note_start_up(self) -> None:
        """Start-up ends at the last moment when the input is seen to be untouched."""
        import fcntl
        import termios

        if self._is_starting:
            now, waiting = perf_counter(), fcntl.ioctl(self._unread, termios.FIONREAD, bytes(4))
            self._is_starting = int.from_bytes(waiting, sys.byteorder) == self._written
            self._ready = now if self._is_starting else self._ready

    def _write(self) -> None:
        """Write what fits of the line, and end the input after the last of it."""
        if not self._feed.closed:
            self._written += self._feed.write(self._line[self._written :]) or 0
            if self._written == len(self._line):
                self._feed.close()

    def _read(self, wait: float) -> bool:
        """Take what the program has printed, and say whether there was anything."""
        readable = select.select(self._open, [], [], wait)[0]
        for pipe in readable:
            if not (data := os.read(pipe, 1 << 16)):
                self._open.remove(pipe)
            elif pipe == next(iter(self._outputs)):
                self._answered = perf_counter()
            self._outputs[pipe] += data
            if len(self._outputs[pipe]) > MAX_TEXT:
                raise SudokulabError("The program printed more than the limit of 16 MB.")
        return bool(readable)
