"""One backend's search of one puzzle: timed, cut off at the limits, and checked.

Every solution passes the checker here before it counts.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass, replace
from math import inf
from time import perf_counter

from sudokulab.backends import Backend, OutOfTimeError, Run
from sudokulab.core.board import Grid
from sudokulab.core.checker import check, find_clash
from sudokulab.core.clock import Deadline
from sudokulab.core.errors import (
    InputError,
    RefusedError,
    WrongAnswerError,
    WrongLoweringError,
    describe,
)
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result, Stop, Times
from sudokulab.core.rule import users_lowerings
from sudokulab.core.wording import plural
from sudokulab.solving.alarm import alarm
from sudokulab.solving.limits import Limits
from sudokulab.solving.workers import usage

_REJECTION = "The backend's answer failed the checker"
_SLACK = 0.05  # seconds by which a solver may stop early and still mean our limit


@dataclass
class Search:
    """Runs a backend in this process. It is also what a worker process runs."""

    backend: Backend
    spec: str
    is_compared: bool = False
    prepared: bool = False

    def prepare(self) -> None:
        """Import and compile."""
        self.backend.prepare()
        self.prepared = True

    def serve(self, request: tuple[Puzzle, Limits], report: Callable[[Grid], None]) -> Result:
        """Run in a worker. The result omits the puzzle and the solutions, which the parent has."""
        puzzle, limits = request
        # Fill the board's caches first, so that the timed run does not pay for them.
        find_clash(puzzle)
        _ = puzzle.board.units_of
        if self.is_compared and users_lowerings(puzzle.board.rules):
            from sudokulab.encodings.model import lower

            with suppress(Exception):  # The lowerings are tested once. The run reports a fault.
                lower(puzzle)
        usage.reset_peak_memory()
        result = self.run(puzzle, limits, report)
        return replace(result, puzzle=None, solutions=(), memory=usage.peak_memory())

    def run(
        self, puzzle: Puzzle, limits: Limits, report: Callable[[Grid], None] | None = None
    ) -> Result:
        """Whatever the backend does, short of killing the process, becomes a result."""
        found: dict[Grid, None] = {}
        run, wall, cpu = Run(), perf_counter(), usage.cpu_seconds()
        try:
            if not self.prepared:
                self.prepare()
            run = Run(limits.solutions, limits.left)
            if report:
                run._longest_step = self._longest_step(limits)
            elif limits.seconds:
                run._longest_step = min(run._longest_step, limits.seconds)
            wall, cpu = perf_counter(), usage.cpu_seconds()
            with Deadline(run._deadline), time_keeper(self.backend, run.seconds_left):
                stop, message = self._collect(puzzle, run, found, report), ""
            if stop == "exhausted" and not (self.backend.complete and run.complete):
                stop, message = "timeout", incomplete_message(len(found))
        except OutOfTimeError:
            if len(found) == limits.solutions:  # The last one came after the time limit.
                found.popitem()
            stop, message = (
                "timeout",
                timeout_message(len(found), None if run.seconds_left > _SLACK else limits.seconds),
            )
        except Exception as error:
            stop, message = stop_for(error)
            if message.startswith(_REJECTION) and users_lowerings(puzzle.board.rules):
                message += " Does your lowering allow more than the rule's `holds`?"
            found.clear()
            self.backend.close()  # What it keeps between puzzles may be broken.
        run.begin("other")
        phases = run._seconds
        wall, cpu = perf_counter() - wall, usage.cpu_seconds() - cpu
        times = Times(phases["encode"], phases["load"], phases["solve"], wall, cpu)
        measures = times, run.counters, run.size
        return Result(puzzle, self.spec, stop, tuple(found), message, puzzle.source, *measures)

    def _longest_step(self, limits: Limits) -> float:
        """A worker can be killed, so it stops by itself only to report its counters.

        A comparison does without them, so that the search is just what it would be alone.
        """
        return inf if self.is_compared else (limits.seconds or inf) / 2

    def _collect(
        self,
        puzzle: Puzzle,
        run: Run,
        found: dict[Grid, None],
        report: Callable[[Grid], None] | None,
    ) -> Stop:
        run.begin("solve")
        with closing(self.backend.solutions(puzzle, run)) as solutions:
            for answer in solutions:
                run.begin("other")
                grid = tuple(answer)
                if fault := "it was given before" if grid in found else check(puzzle, grid):
                    raise WrongAnswerError(f"{fault}.")
                found[grid] = None
                if report:
                    report(grid)
                if len(found) == run.limit:
                    return "limit"
                run.begin("solve")
        return "exhausted"


def time_keeper(backend: Backend, seconds: float) -> AbstractContextManager[None]:
    """Our backends watch the clock. Any other may not, so it gets an alarm."""
    return nullcontext() if backend._is_built_in else alarm(seconds)


def stop_for(error: Exception) -> tuple[Stop, str]:
    """The stop and the message for what a backend raised."""
    if isinstance(error, WrongLoweringError):
        return "rejected", str(error)
    if isinstance(error, WrongAnswerError | InputError):  # InputError: `decode` found no grid.
        return "rejected", rejection_message(str(error))
    if isinstance(error, MemoryError):
        return "memory", "The backend ran out of memory."
    return "refused" if isinstance(error, RefusedError) else "crash", describe(error)


def clash_message(puzzle: Puzzle) -> str:
    """What plainly rules out a solution, or nothing."""
    clash = find_clash(puzzle)
    return f"No solution: {clash}." if clash else ""


def rejection_message(fault: str) -> str:
    """For an answer that the checker did not pass."""
    return f"{_REJECTION}: {fault.removesuffix('.')}."


def incomplete_message(count: int) -> str:
    """What is known when a search that can miss solutions ends with `count` of them."""
    found = plural(count, "solution") if count else "no solution"
    return f"The search found {found} and gave up. It is incomplete, so it may have missed some."


def timeout_message(count: int, seconds: float | None) -> str:
    """What is known when the time runs out after `count` solutions."""
    when = f"in {seconds:g} s" if seconds else "before the solver's own limit"
    if count == 0:
        return f"No answer {when}."
    if count == 1:
        return f"One solution found, but whether it is the only one was not settled {when}."
    return f"The count was not finished {when}, so there may be more."
