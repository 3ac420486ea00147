"""Run one backend on one puzzle at a time, and hold it to the limits.

A backend that watches the clock runs in this process. Any other runs in a worker process, which
is killed at the limit. A comparison always uses workers, to measure and limit memory too.
"""

from __future__ import annotations

from dataclasses import replace
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any

from sudokulab.backends import Backend
from sudokulab.backends.adapters.adapter import Problem
from sudokulab.core.board import Grid
from sudokulab.core.clock import Deadline, OutOfTimeError
from sudokulab.core.errors import RefusedError, describe
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result, Stop, Times
from sudokulab.solving.checked_search import (
    GRACE,
    UNTIMED_TEST,
    Search,
    clash_message,
    needs_worker,
    puzzle_of,
    timeout_message,
)
from sudokulab.solving.limits import Limits
from sudokulab.solving.results import with_caveat

if TYPE_CHECKING:
    from sudokulab.solving.workers.worker import Worker

_BLOAT = 100 << 20  # bytes that a long-lived worker may grow by


class Supervisor:
    """A backend with its limits. With `isolate`, every puzzle goes to the worker."""

    def __init__(self, backend: Backend, limits: Limits, isolate: bool = False) -> None:
        self.backend, self.limits, self.isolate = backend, limits, isolate
        forced = backend.forced_settings(limits.solutions)
        self.spec = (backend.as_recipe(**forced).build() if forced else backend).spec
        self._search = Search(backend, self.spec, isolate)
        self._worker: Worker | None = None
        self._least_memory = 0
        self._closed = False

    def __call__(self, problem: Problem | Invalid, limits: Limits | None = None) -> Result:
        """The result, whatever happens. Only Ctrl-C gets out."""
        if isinstance(problem, Invalid):
            message, source = problem.message, problem.source
            return Result(None, self.spec, "invalid", (), message, source, unreadable=problem)
        return with_caveat(self._result(problem, limits or self.limits))

    def _result(self, problem: Problem, limits: Limits) -> Result:
        puzzle, started = puzzle_of(problem), perf_counter()
        try:
            with Deadline(started + (limits.seconds or inf) + GRACE):
                if clash := clash_message(puzzle):
                    return Result(puzzle, self.spec, "exhausted", (), clash, puzzle.source)
            if limits.seconds and not self.isolate:  # A comparison times the backend alone.
                limits = replace(limits, spent=limits.spent + perf_counter() - started)
            if not self._needs_worker(problem, limits):
                return self._search.run(problem, limits)
            self.backend.software_versions(self.backend.settings)  # It refuses if any is missing.
        except RefusedError as error:
            return replace(self.failure(puzzle, error), stop="refused")
        except OutOfTimeError:
            return self._timeout(puzzle, [], limits, started)
        return self._in_worker(problem, limits)

    def _needs_worker(self, problem: Problem, limits: Limits) -> bool:
        if not getattr(problem, "can_be_pickled", True):
            return False
        return self.isolate or needs_worker(self.backend, puzzle_of(problem), limits)

    def _timeout(self, puzzle: Puzzle, found: list[Grid], limits: Limits, started: float) -> Result:
        message, times = (
            timeout_message(len(found), limits.seconds),
            Times(wall=perf_counter() - started),
        )
        return Result(puzzle, self.spec, "timeout", tuple(found), message, puzzle.source, times)

    def failure(self, puzzle: Puzzle | Invalid, error: Exception) -> Result:
        """The result for a puzzle that was lost with its process."""
        if isinstance(puzzle, Invalid):
            return self(puzzle)
        return Result(puzzle, self.spec, "crash", message=describe(error), source=puzzle.source)

    def close(self) -> None:
        """Release the solver and the worker."""
        self.backend.close()
        self._closed = True
        if self._worker:
            self._worker.close()

    def _in_worker(self, problem: Problem, limits: Limits) -> Result:
        from sudokulab.solving.workers import worker as workers

        worker = self._worker = self._worker or workers.Worker(self._search)
        if self._closed:  # Another thread closed the supervisor, on Ctrl-C or at the end of a race.
            worker.close()
        puzzle, started, found = puzzle_of(problem), perf_counter(), list[Grid]()
        try:
            worker.start()
            if self._search.has_lowerings_to_test(puzzle):
                worker.call((puzzle, None), timeout=2 * UNTIMED_TEST, memory=limits.memory)
            started = perf_counter()
            timeout = limits.left and limits.left + GRACE
            result: Result = worker.call((problem, limits), found.append, timeout, limits.memory)
        except workers.WorkerTimeoutError:
            return self._timeout(puzzle, found, limits, started)
        except workers.WorkerError as error:
            stop: Stop = "memory" if isinstance(error, workers.WorkerMemoryError) else "crash"
            times = Times(wall=perf_counter() - started)
            return replace(self.failure(puzzle, error), stop=stop, times=times)
        solutions = () if result.status == "error" else tuple(found)
        result = replace(result, puzzle=puzzle, solutions=solutions)
        return self._held_to(limits, result, worker) if self.isolate else result

    def _held_to(self, limits: Limits, result: Result, worker: Worker) -> Result:
        """Limits are polled, so a run can pass one unnoticed. Judge it by its own measurements."""
        used = result.memory or 0
        self._least_memory = min(self._least_memory or used, used)
        too_large = bool(limits.memory and used > limits.memory)
        if too_large or used > min(self._least_memory + _BLOAT, 4 * _BLOAT):
            worker.stop()  # What its heap keeps would count against the next run.
        if result.stop == "rejected":
            return result
        if too_large:
            message = "The run passed the memory limit."
            return replace(result, stop="memory", solutions=(), message=message)
        if result.finished and limits.seconds and result.times.wall > limits.seconds:
            solutions = result.solutions[: limits.solutions - 1]
            message = "The answer came after the time limit."
            return replace(result, stop="timeout", solutions=solutions, message=message)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Supervisor, (self.backend, self.limits, self.isolate)
