"""Count a puzzle's solutions without keeping them.

A backend reports tallies, each a number of new solutions and one of them. That one is checked.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

from sudokulab.backends import Backend, OutOfTimeError, Run, create
from sudokulab.backends.interface import BackendLike
from sudokulab.backends.plan import counters_for
from sudokulab.core.arguments import typed
from sudokulab.core.checker import check
from sudokulab.core.clock import Deadline
from sudokulab.core.errors import WrongAnswerError
from sudokulab.core.progress import Meter, progress
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import FINISHED, Stop
from sudokulab.core.rule import users_lowerings
from sudokulab.core.wording import plural
from sudokulab.formats.read import PuzzleLike, parse
from sudokulab.solving.checked_search import (
    GRACE,
    clash_message,
    incomplete_message,
    is_built_in,
    needs_worker,
    stop_for,
    time_keeper,
)
from sudokulab.solving.limits import Limits

NO_LIMIT = 1 << 60
_REMEMBERED = 100_000  # checked grids, by their hash, among which a repeat is noticed


@dataclass(frozen=True)
class Count:
    """How many solutions were found, and why the search stopped, as in a `Result`."""

    count: int
    stop: Stop
    backend: str
    message: str = ""
    seconds: float = 0.0

    @property
    def exhausted(self) -> bool:
        """Whether `count` is exact. If not, it is a lower bound."""
        return self.stop == "exhausted"

    def __str__(self) -> str:
        if self.stop not in (*FINISHED, "timeout"):
            return "invalid" if self.stop == "invalid" else "error"
        return f"{'' if self.exhausted else 'at least '}{plural(self.count, 'solution')}"

    def __repr__(self) -> str:
        return f"<Count {self}{': ' + self.message if self.message else ''} ({self.backend})>"


@typed
def count(
    puzzle: PuzzleLike,
    backend: BackendLike = "auto",
    *,
    limit: int | None = None,
    timeout: float | None = None,
) -> Count:
    """The number of solutions, or a lower bound if `limit` or `timeout` cuts the search short."""
    limits = Limits(NO_LIMIT if limit is None else limit, timeout)
    with progress("Counting") as meter:
        return count_with(create(backend), parse(puzzle), limits, meter)


def count_with(backend: Backend, entry: Puzzle | Invalid, limits: Limits, meter: Meter) -> Count:
    """The count, whatever happens. `auto` passes the puzzle on for as long as it is refused."""
    if isinstance(entry, Invalid):
        return Count(0, "invalid", backend.spec, entry.message)
    if clash := clash_message(entry):
        return Count(0, "exhausted", backend.spec, clash)
    has_options = bool(backend.made_with[1])
    for spec in counters_for(entry.board) if backend.is_automatic and not has_options else []:
        if (result := _supervised(create(spec), entry, limits, meter)).stop != "refused":
            return result
    return _supervised(backend, entry, limits, meter)


def _supervised(backend: Backend, puzzle: Puzzle, limits: Limits, meter: Meter) -> Count:
    """Count here, or in a worker if only a kill can stop this backend."""
    backend = create(backend, **backend.forced_settings(limits.solutions))
    counter, meter.done = _Counter(backend), 0

    def show(total: int) -> None:
        meter.done = total

    try:
        if not needs_worker(backend, puzzle, limits):
            with closing(backend):
                counter.prepare()
                return counter.serve((puzzle, limits), show)
        from sudokulab.solving.workers.worker import Worker, WorkerTimeoutError

        backend.software_versions(backend.settings)  # It refuses if any is missing.
        with closing(Worker(counter)) as worker:
            try:
                timeout = limits.seconds and limits.seconds + GRACE
                result: Count = worker.call((puzzle, limits), show, timeout)
            except WorkerTimeoutError:
                return counter.timeout(meter.done, limits)
            return result
    except Exception as error:
        stop, message = stop_for(error, puzzle)
        return Count(0, stop, backend.spec, message)


@dataclass
class _Counter:
    """Adds up a backend's tallies. It is also what a worker process runs."""

    backend: Backend

    def prepare(self) -> None:
        self.backend.prepare()

    def serve(self, request: tuple[Puzzle, Limits], report: Callable[[int], None]) -> Count:
        (puzzle, limits), backend = request, self.backend
        run, started = Run(limits.solutions, limits.seconds), perf_counter()
        total, seen = 0, set[int]()
        # With any code of the user's in the search, every grid is checked.
        is_trusted = is_built_in(backend) and not users_lowerings(puzzle.board.rules)
        tallies_of = backend.tallies if is_trusted else partial(Backend.tallies, backend)
        try:
            with (
                Deadline(run.deadline),
                time_keeper(backend, run.seconds_left),
                closing(tallies_of(puzzle, run)) as tallies,
            ):
                for number, answer in tallies:
                    key = hash(grid := tuple(answer))
                    if fault := "it was given before" if key in seen else check(puzzle, grid):
                        raise WrongAnswerError(f"{fault}.")
                    if len(seen) < _REMEMBERED:
                        seen.add(key)
                    report(total := min(total + number, run.limit))
                    if total == run.limit:
                        break
            result = Count(total, "limit" if total == run.limit else "exhausted", backend.spec)
            if result.exhausted and not (backend.complete and run.complete):
                result = Count(total, "timeout", backend.spec, incomplete_message(total))
        except OutOfTimeError:
            result = self.timeout(total, limits)
        except Exception as error:
            stop, message = stop_for(error, puzzle)
            result = Count(0, stop, backend.spec, message)
        return replace(result, seconds=perf_counter() - started)

    def timeout(self, total: int, limits: Limits) -> Count:
        when = f"in {limits.seconds:g} s" if limits.seconds else "before the solver's own limit"
        message = f"The count was not finished {when}."
        return Count(total, "timeout", self.backend.spec, message, limits.seconds or 0.0)
