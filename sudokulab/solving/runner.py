"""Carry out a plan: run its backends in turn or side by side, until one answers the question."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from time import perf_counter

from sudokulab.backends import Backend, create
from sudokulab.backends.plan import Step
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result
from sudokulab.solving.checked_search import timeout_message
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor

Planned = tuple[Puzzle | Invalid, Sequence[Step]]
Outcomes = Generator[tuple[Step, Result], None, None]


class Runner:
    """Keeps a supervisor for each backend that it has used. `spec` names the user's `backend`."""

    def __init__(self, spec: str, backend: Backend, limits: Limits) -> None:
        self.spec, self.backend, self.limits = spec, backend, limits
        self.supervisors: dict[str, Supervisor] = {}

    def __call__(self, planned: Planned) -> Result:
        """The first result that answers the question, or else the one that came nearest."""
        puzzle, steps = planned
        if len(steps) == 1:  # An easy 9x9 is so quick that the general way would add to its time.
            return self.supervisor(steps[0].spec)(puzzle, self._limits(steps[0], 0.0))
        is_race = any(step.beside is not None for step in steps)
        unfinished = []
        with closing((self._side_by_side if is_race else self._in_turn)(puzzle, steps)) as outcomes:
            for step, result in outcomes:
                if result.finished or result.stop in ("rejected", "invalid"):
                    return result
                unfinished.append((step, result))
        return self._nearest(unfinished)

    def supervisor(self, spec: str) -> Supervisor:
        """The supervisor of a step's backend."""
        if spec not in self.supervisors:
            backend = self.backend if spec == self.spec else create(spec)
            self.supervisors[spec] = Supervisor(backend, self.limits)
        return self.supervisors[spec]

    def failure(self, planned: Planned, error: Exception) -> Result:
        """The result for a puzzle that was lost with its process."""
        return self.supervisor(self.spec).failure(planned[0], error)

    def close(self) -> None:
        """Release the solvers and the workers."""
        for supervisor in self.supervisors.values():
            supervisor.close()

    def _limits(self, step: Step, spent: float) -> Limits:
        if step.budget:
            return replace(self.limits, seconds=step.budget)
        return replace(self.limits, spent=spent) if spent else self.limits

    def _in_turn(self, puzzle: Puzzle | Invalid, steps: Sequence[Step]) -> Outcomes:
        spent, found = 0.0, 0
        for step in steps:
            if found or not step.needs_solutions:
                result = self.supervisor(step.spec)(puzzle, self._limits(step, spent))
                yield step, result
                spent, found = spent + result.times.wall, result.count

    def _side_by_side(self, puzzle: Puzzle | Invalid, steps: Sequence[Step]) -> Outcomes:
        """A thread waits for each step's worker. Those still running at the end are killed."""
        from concurrent.futures import Future, ThreadPoolExecutor, wait

        from sudokulab.solving.scheduler import as_completed

        running: dict[Future[Result], Step] = {}
        started = perf_counter()
        with ThreadPoolExecutor(len(steps)) as threads:
            try:
                for step in steps:
                    for future in wait(running, step.beside).done:
                        yield running.pop(future), future.result()
                    solve = partial(self.supervisor(step.spec), puzzle)
                    running[threads.submit(solve, self._limits(step, perf_counter() - started))] = (
                        step
                    )
                for future in as_completed(running):
                    yield running.pop(future), future.result()
            finally:
                for step in running.values():
                    self.supervisors.pop(step.spec).close()

    def _nearest(self, unfinished: list[tuple[Step, Result]]) -> Result:
        """The result with most solutions. If the user's backend failed, the message says why."""
        own = next(result for step, result in reversed(unfinished) if step.spec == self.spec)
        others = [result for step, result in unfinished if result.count or not step.budget]
        best = max([own, *others], key=lambda result: (result.count, result.status != "error"))
        if best is own:
            return own
        if own.status == "error":
            cause = f"No complete search was made: {own.message}"
            return replace(best, message=f"{best.message} {cause}")
        return replace(best, message=timeout_message(best.count, self.limits.seconds))
