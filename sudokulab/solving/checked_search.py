"""One backend's search of one puzzle: timed, cut off at the limits, and checked.

Every solution passes the checker here before it counts.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass, replace
from math import inf
from time import perf_counter
from typing import cast

from sudokulab.backends import Adapter, Backend, OutOfTimeError, Run
from sudokulab.backends.adapters.adapter import Problem
from sudokulab.backends.adapters.function import Function
from sudokulab.backends.interface import LONGEST_STEP
from sudokulab.core.board import Board, Grid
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
from sudokulab.encodings.model import lower
from sudokulab.solving.alarm import alarm, has_timer_signal
from sudokulab.solving.limits import Limits
from sudokulab.solving.workers import usage

GRACE = 0.3  # seconds that a worker gets to stop by itself, and so report its counters
UNTIMED_TEST = 10.0  # seconds that testing lowerings may take before the time limit applies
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

    def has_lowerings_to_test(self, puzzle: Puzzle) -> bool:
        """Whether the backend would use a lowering of the user's."""
        if puzzle.board.is_classic or not isinstance(self.backend, Adapter):
            return False
        return bool(users_lowerings(puzzle.board.rules))

    def test_lowerings(self, puzzle: Puzzle) -> None:
        """Like compiling, this is done once and is not timed. The run itself reports any fault."""
        with suppress(Exception), Deadline(perf_counter() + UNTIMED_TEST):
            lower(puzzle, implied=False)

    def serve(
        self, request: tuple[Problem, Limits | None], report: Callable[[Grid], None]
    ) -> Result | None:
        """Run in a worker. The result omits the puzzle and the solutions, which the parent has.

        A request without limits only has the puzzle's lowerings tested.
        """
        problem, limits = request
        if limits is None:
            self.test_lowerings(puzzle_of(problem))
            return None
        # The board's caches are filled first, so that the timed run does not pay for them.
        find_clash(puzzle := puzzle_of(problem))
        _ = puzzle.board.units_of
        usage.reset_peak_memory()
        result = self.run(problem, limits, report)
        return replace(result, puzzle=None, solutions=(), memory=usage.peak_memory())

    def run(
        self, problem: Problem, limits: Limits, report: Callable[[Grid], None] | None = None
    ) -> Result:
        """Whatever the backend does, short of killing the process, becomes a result."""
        puzzle, found = puzzle_of(problem), dict[Grid, None]()
        run, wall, cpu = Run(), perf_counter(), usage.cpu_seconds()
        try:
            if not self.prepared:
                self.prepare()
            if not report and self.has_lowerings_to_test(puzzle):
                self.test_lowerings(puzzle)
            run = Run(limits.solutions, limits.left)
            run.longest_step = self._longest_step(limits, is_in_worker=bool(report))
            wall, cpu = perf_counter(), usage.cpu_seconds()
            with Deadline(run.deadline), time_keeper(self.backend, run.seconds_left):
                stop, message = self._collect(problem, run, found, report), ""
            if stop == "exhausted" and not (self.backend.complete and run.complete):
                stop, message = "timeout", incomplete_message(len(found)) + run.remark
        except OutOfTimeError:
            if len(found) == limits.solutions:  # The last one came after the time limit.
                found.popitem()
            seconds = None if run.seconds_left > _SLACK else limits.seconds
            stop, message = "timeout", timeout_message(len(found), seconds)
        except Exception as error:
            stop, message = stop_for(error, puzzle)
            found.clear()
            self.backend.close()  # What it keeps between puzzles may be broken.
        run.begin("other")
        phases = run.phase_seconds
        wall, cpu = perf_counter() - wall, usage.cpu_seconds() - cpu - run.idle_cpu
        wall -= run.overhead if self.is_compared else 0
        times = Times(phases["encode"], phases["load"], phases["solve"], wall, cpu)
        measures = times, run.counters, run.size
        return Result(puzzle, self.spec, stop, tuple(found), message, puzzle.source, *measures)

    def _longest_step(self, limits: Limits, is_in_worker: bool) -> float:
        """A worker can be killed, so its search pauses only to report its counters in time.

        A comparison does without those pauses, so that the search is just what it would be alone.
        """
        if not is_in_worker:
            return min(LONGEST_STEP, limits.seconds or inf)
        return inf if self.is_compared else (limits.seconds or inf) / 2

    def _collect(
        self,
        problem: Problem,
        run: Run,
        found: dict[Grid, None],
        report: Callable[[Grid], None] | None,
    ) -> Stop:
        puzzle = puzzle_of(problem)
        run.begin("solve")
        # Only an Adapter is ever given anything but a puzzle.
        with closing(self.backend.solutions(cast(Puzzle, problem), run)) as solutions:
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


def puzzle_of(problem: Problem) -> Puzzle:
    """The puzzle that an answer is checked against."""
    return problem if isinstance(problem, Puzzle) else problem.puzzle


def is_built_in(backend: Backend) -> bool:
    """Whether all the code that it runs in this process is sudokulab's own."""
    return type(backend).__module__.startswith("sudokulab.") and not isinstance(backend, Function)


def needs_worker(backend: Backend, puzzle: Puzzle, limits: Limits) -> bool:
    """Whether only a kill can stop this backend, since neither the clock nor an alarm would."""
    lacks_alarm = limits.seconds and not (is_built_in(backend) or has_timer_signal())
    return bool(lacks_alarm or backend.needs_worker(puzzle))


def time_keeper(backend: Backend, seconds: float) -> AbstractContextManager[None]:
    """Our backends watch the clock. Any other may not, so it gets an alarm."""
    return nullcontext() if is_built_in(backend) else alarm(seconds)


def stop_for(error: Exception, puzzle: Puzzle | None = None) -> tuple[Stop, str]:
    """The stop and the message for what a backend raised."""
    if isinstance(error, WrongLoweringError):
        return "rejected", str(error)
    if isinstance(error, WrongAnswerError | InputError):  # InputError: `decode` found no grid.
        is_suspect = puzzle and users_lowerings(puzzle.board.rules)
        hint = " Does your lowering allow more than the rule's `holds`?" if is_suspect else ""
        return "rejected", rejection_message(str(error)) + hint
    if isinstance(error, MemoryError):
        return "memory", "The backend ran out of memory."
    return "refused" if isinstance(error, RefusedError) else "crash", describe(error)


def clash_message(puzzle: Puzzle) -> str:
    """What plainly rules out a solution, or nothing."""
    if not (clash := find_clash(puzzle)):
        return ""
    side, text = puzzle.board.side, f"No solution: {clash}."
    if not puzzle.board.is_classic or find_clash(
        replace(puzzle, board=Board.classic(side, (1, side)))
    ):
        return text
    return f'{text} Only boxes clash. If it is a Latin square, give --box none or box="none".'


def rejection_message(fault: str) -> str:
    """The message for an answer that the checker did not pass."""
    return f"The backend's answer failed the checker: {fault.removesuffix('.')}."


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
