"""Ask several backends the same question, and see whether their answers can all be true.

The checker catches an encoding that is too loose. Only an independent solver can catch one that is
too tight, since that shows as a false "unsolvable" or "unique".
"""

import shlex
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Literal

from sudokulab import backends as catalogue
from sudokulab.backends.adapters.function import common_limit
from sudokulab.backends.interface import BackendLike
from sudokulab.backends.registry import listed_backends
from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError, require_positive
from sudokulab.core.progress import counted
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result, Status
from sudokulab.core.shown import Shown
from sudokulab.formats.read import PuzzleLike, entries, parse
from sudokulab.formats.write import write
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor
from sudokulab.solving.tasks import apply

DEFAULT_BACKENDS = ("pysat", "cpsat", "reference")
DEFAULT_TIMEOUT = 10.0
_SHRINK_SECONDS = 10.0

Specs = Sequence[BackendLike] | BackendLike
Verdict = Literal["agree", "disagree", "unconfirmed", "invalid"]


@dataclass(frozen=True, repr=False)
class CrossCheck(Shown):
    """Each backend's result for one puzzle, and what they amount to. True if they agree.

    After a disagreement, `shrunk` is a puzzle with fewer givens that still shows one, and
    `command` repeats it.
    """

    results: tuple[Result, ...]
    verdict: Verdict
    message: str = ""
    shrunk: Puzzle | None = None
    command: str = ""

    @property
    def status(self) -> Status | None:
        """The status that all backends agree on, or None."""
        return self.results[0].status if self.verdict == "agree" else None

    def __bool__(self) -> bool:
        return self.verdict == "agree"

    def __repr__(self) -> str:
        return f"<CrossCheck {self.verdict}: {self.message or self.results[0]}>"


@typed
def crosscheck(
    puzzle: PuzzleLike,
    backends: Specs = DEFAULT_BACKENDS,
    *,
    limit: int = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> CrossCheck:
    """Solve with each backend, and compare status, count and solutions."""
    (checked,) = crosscheck_many([parse(puzzle)], backends, limit=limit, timeout=timeout)
    return checked


@typed
def crosscheck_many(
    puzzles: Iterable[PuzzleLike],
    backends: Specs = DEFAULT_BACKENDS,
    *,
    limit: int = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    jobs: int = 1,
) -> Generator[CrossCheck, None, None]:
    """A cross-check for each puzzle, lazily and in order."""
    require_positive("jobs", jobs)
    panel = list(map(catalogue.create, panel_of(backends)))
    limits = Limits(common_limit(panel, limit), timeout)
    supervisors = [Supervisor(backend, limits) for backend in panel]
    return counted("Cross-checking", apply(_Panel(supervisors), entries(puzzles), jobs), puzzles)


def panel_of(backends: Specs) -> list[BackendLike]:
    """The backends of a cross-check. One backend alone is checked against the reference."""
    listed = listed_backends(backends)
    if not listed:
        raise UsageError("A cross-check needs a backend to check.")
    return listed + ["reference"] * (len(listed) == 1)


def faults(results: Sequence[Result]) -> list[str]:
    """For each result of one puzzle, why it must be wrong, or nothing.

    Every solution has passed the checker, so a backend is wrong exactly when the checker
    rejected its answer, or when it claims to have all solutions and lacks one that another found.
    """
    finders = {grid: result.backend for result in reversed(results) for grid in result.solutions}

    def fault(result: Result) -> str:
        if result.stop == "rejected":
            return f"{result.backend}: {result.message}"
        if result.exhausted and len(claimed := set(result.solutions)) < len(finders):
            other = next(finder for grid, finder in finders.items() if grid not in claimed)
            return f"{result.backend} says {result}, but {other} found a solution that it missed."
        return ""

    return list(map(fault, results))


def judge(results: Sequence[Result]) -> tuple[Verdict, str]:
    """Whether these results for one puzzle agree, and if not, why."""
    if results[0].stop == "invalid":
        return "invalid", results[0].message
    if fault := next(filter(None, faults(results)), ""):
        return "disagree", fault
    if silent := [result for result in results if not result.finished]:
        return "unconfirmed", " ".join(f"{result.backend}: {result.message}" for result in silent)
    return "agree", ""


@dataclass
class _Panel:
    """The backends of a cross-check."""

    supervisors: list[Supervisor]
    shrink_seconds_left: float = 3 * _SHRINK_SECONDS  # for a whole batch, which may all disagree

    def __call__(self, puzzle: Puzzle | Invalid) -> CrossCheck:
        results = tuple(run(puzzle) for run in self.supervisors)
        checked = CrossCheck(results, *judge(results))
        if checked.verdict != "disagree" or isinstance(puzzle, Invalid):
            return checked
        started = perf_counter()
        shrunk = self._shrink(puzzle, started + min(self.shrink_seconds_left, _SHRINK_SECONDS))
        self.shrink_seconds_left -= perf_counter() - started
        return replace(checked, shrunk=shrunk, command=self._command(shrunk))

    def failure(self, puzzle: Puzzle | Invalid, error: Exception) -> CrossCheck:
        results = tuple(supervisor.failure(puzzle, error) for supervisor in self.supervisors)
        return CrossCheck(results, *judge(results))

    def close(self) -> None:
        for supervisor in self.supervisors:
            supervisor.close()

    def _shrink(self, puzzle: Puzzle, deadline: float) -> Puzzle:
        """Drop givens and candidates, one at a time, for as long as the disagreement stays."""
        shrinking = True
        while shrinking:
            shrinking = False
            for cell in [None, *puzzle.given_cells]:
                if perf_counter() > deadline:
                    break
                if cell is None:
                    smaller = replace(puzzle, candidates=None)
                else:
                    smaller = puzzle.with_givens({cell: 0})
                if smaller != puzzle and self._disagree_afresh(smaller):
                    puzzle, shrinking = smaller, True
        return puzzle

    def _disagree_afresh(self, puzzle: Puzzle) -> bool:
        """Whether new solvers disagree too, as those of the printed command must."""
        fresh = [Supervisor(catalogue.create(old.backend), old.limits) for old in self.supervisors]
        with closing(_Panel(fresh)):
            return judge([run(puzzle) for run in fresh])[0] == "disagree"

    def _command(self, puzzle: Puzzle) -> str:
        limits = self.supervisors[0].limits
        words = ["sudokulab", "crosscheck", write(puzzle, "line")]
        for supervisor in self.supervisors:
            words += ["-b", supervisor.spec]
        words += ["--limit", str(limits.solutions), "--timeout", f"{limits.seconds or 'inf'}"]
        return shlex.join(words)
