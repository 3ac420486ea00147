"""The Backend interface: a generator of solutions that watches the clock.

A backend only finds solutions. Counting them, checking them and deriving a status are the caller's
job, so no backend can call a puzzle unique, or pass a timeout off as unsolvable.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from pathlib import Path
from time import perf_counter
from types import FunctionType, NoneType
from typing import Any, ClassVar, NamedTuple, Self

from sudokulab.backends.spec import Option, QuietOption, format_spec
from sudokulab.core.board import Grid
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import RefusedError, UsageError, unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.events import Event

Solutions = Generator[Grid, None, None]
Tallies = Generator[tuple[int, Grid], None, None]  # a number of new solutions, and one of them
Solve = Callable[[Grid], Any]  # a user's function from the givens to a grid, or to None
BatchSolutions = Iterator[tuple[Any, Any]]  # arrays: the indices of puzzles, and a grid for each

LONGEST_STEP = 0.5  # seconds that a search in this process may go without a look at the clock

# An attribute of one of these types is copied with its backend. Any other may be a solver's state.
_CARRIED = (NoneType, bool, int, float, str, FunctionType, partial)


class Run:
    """One puzzle's limits, and what the backend measures while it works on it."""

    def __init__(self, limit: int = 2, timeout: float | None = None) -> None:
        self.limit = limit
        self.counters: Mapping[str, int | None] = {}
        self.size: dict[str, int] = {}
        self.complete = True  # A search that has skipped a branch sets this to False.
        self.remark = ""  # what to add to the message if an incomplete search gives up
        self.overhead = 0.0  # seconds around a solver of the user's, which a comparison leaves out
        self.idle_cpu = 0.0  # CPU seconds that went into watching a program, and do not count
        self.phase_seconds = {"encode": 0.0, "load": 0.0, "solve": 0.0, "other": 0.0}
        self._phase = "other"
        self._since = perf_counter()
        self.longest_step = LONGEST_STEP
        self.deadline = float("inf") if timeout is None else self._since + timeout

    def begin(self, phase: str) -> None:
        """Count the time from now on as `encode`, `load`, `solve` or `other`."""
        now = perf_counter()
        self.phase_seconds[self._phase] += now - self._since
        self._phase, self._since = phase, now

    @property
    def seconds_left(self) -> float:
        """Never negative, and infinite without a timeout."""
        return max(self.deadline - perf_counter(), 0.0)

    def check_time(self) -> None:
        """Raise OutOfTimeError once the time is up."""
        if perf_counter() > self.deadline:
            raise OutOfTimeError


@dataclass
class BatchRun:
    """The limits of each puzzle of a batch, and what the backend reports about each.

    `timed_out` and the values of `counters` are NumPy arrays, with an item for each puzzle.
    """

    limit: int
    timeout: float | None
    timed_out: Any
    counters: Mapping[str, Any] = field(default_factory=dict)
    complete: bool = True  # A search that has skipped a branch of any puzzle sets this to False.


class Recipe(NamedTuple):
    """A backend's class, its arguments, and the plain attributes that were set on it afterwards."""

    kind: "type[Backend]"
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    attributes: dict[str, Any]

    def build(self) -> "Backend":
        """A backend that has solved nothing yet."""
        backend = self.kind(*self.args, **self.kwargs)
        vars(backend).update(self.attributes)
        return backend


class Backend(ABC):
    """A way to solve puzzles. A subclass has a `name`, a docstring and `solutions`.

    A backend that can miss solutions, as a local search does, sets `complete` to False. The end of
    its search then proves nothing, so its result is never `unique` or `unsolvable`.
    """

    name: ClassVar[str]
    complete: ClassVar[bool] = True
    options: ClassVar[Mapping[str, Option]] = {}
    when_compared: ClassVar[Mapping[str, Any]] = {}  # other defaults, for a fair comparison

    made_with: tuple[tuple[Any, ...], dict[str, Any]]  # positional and keyword arguments
    is_automatic: ClassVar[bool] = False  # Whether `solve` may choose other backends in its place.

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        """Keep the arguments, since a subclass may take some that are not among its `options`."""
        backend = super().__new__(cls)
        backend.made_with = args, kwargs
        return backend

    def __init__(self, **settings: Any) -> None:
        """Check the settings against `options`, and fill in the defaults."""
        self.settings = {key: option.default for key, option in self.options.items()}
        for key, value in settings.items():
            option = self.options.get(key) or self.other_option(key)
            try:
                self.settings[key] = option.parse(value)
            except UsageError:
                raise
            except (TypeError, ValueError) as error:
                raise UsageError(f"{self.name}: {key} cannot be {value!r}: {error}.") from None

    @abstractmethod
    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        """Yield each solution once. A complete backend ends only when there are no more.

        The caller checks each grid, and closes the generator when it has enough. Call
        `run.check_time()` often, and raise RefusedError for a rule that you cannot express.
        """

    def tallies(self, puzzle: Puzzle, run: Run) -> Tallies:
        """The search of `solutions`, for a count. A compiled solver need not give every grid."""
        with closing(self.solutions(puzzle, run)) as solutions:
            yield from ((1, grid) for grid in solutions)

    def batch_solutions(self, masks: Any, run: BatchRun) -> BatchSolutions:
        """Optional: solve many classic 9x9 puzzles at once. `solve` then uses it for those.

        `masks` is a NumPy array with 81 candidate masks for each puzzle, digit d being bit d - 1.
        Yield often, each time the indices of some puzzles and a solution of each. Give every
        solution up to `run.limit`, or else set the puzzle's `run.timed_out`: one that has neither
        counts as exhausted. With several jobs this runs in several threads at once.
        """
        raise RefusedError(f"{self.name} takes no batches.")

    def events(self, puzzle: Puzzle, run: Run) -> Iterator[Event]:
        """The same search as `solutions`, step by step."""
        raise RefusedError(f"{self.name} keeps no trace. backtracking and dlx do.")

    def other_option(self, key: str) -> Option:
        """The option for a key that `options` does not list. By default there is none."""
        advice = "" if self.options else f"{self.name} takes none."
        raise unknown(f"{self.name} option", key, self.options, advice)

    def prepare(self) -> None:  # noqa: B027
        """Import and compile, before any clock starts."""

    def close(self) -> None:  # noqa: B027
        """Release whatever is kept between puzzles."""

    @property
    def interruptible(self) -> bool:
        """Whether `solutions` keeps time by itself. If not, it runs in a process of its own."""
        return True

    @property
    def offers_batches(self) -> bool:
        """False if a subclass has since redefined `solutions`, or if it needs a worker."""
        methods = {"solutions", "batch_solutions"}
        latest = next(kind for kind in type(self).__mro__ if methods & vars(kind).keys())
        return "batch_solutions" in vars(latest) and self.interruptible

    @property
    def largest_side_in_process(self) -> int:
        """On a larger board one step can take seconds, so the search runs in a worker."""
        return 25

    def needs_worker(self, puzzle: Puzzle) -> bool:
        """Whether only a kill can hold it to a time limit on this puzzle."""
        largest = self.largest_side_in_process if puzzle.board.has_only_units else 9
        return puzzle.board.side > largest or not self.interruptible

    def provenance(self) -> tuple[str, str]:
        """For a comparison's report: what it is written in, and which parameters were tuned."""
        return "not stated", "not stated"

    def compared_settings(self) -> dict[str, Any]:
        """The settings of `when_compared`, except those that the user has chosen."""
        told = self.made_with[1]
        return {key: value for key, value in self.when_compared.items() if key not in told}

    def forced_settings(self, limit: int) -> dict[str, Any]:
        """The settings that a search for `limit` solutions runs with, whatever was asked for."""
        return {}

    @classmethod
    def software_versions(cls, settings: Mapping[str, Any]) -> dict[str, str]:
        """The versions of the optional software that it needs. RefusedError names any missing."""
        return {}

    def outside_files(self) -> list[Path]:
        """The files outside Python that its answers depend on."""
        return []

    def as_recipe(self, **settings: Any) -> Recipe:
        """All that makes this backend, with these settings changed. Its SPEC may say less."""
        kind, (args, kwargs) = type(self), self.made_with
        positional = list(signature(kind.__init__).parameters)[1 : len(args) + 1] if args else []
        kwargs = {key: v for key, v in (kwargs | self.settings).items() if key not in positional}
        assigned = {
            key: value
            for key, value in vars(self).items()
            if not key.startswith("_") and isinstance(value, _CARRIED)
        }
        initial = vars(kind(*args, **kwargs)) if assigned else {}
        changed = {key: value for key, value in assigned.items() if initial.get(key, self) != value}
        return Recipe(kind, args, kwargs | settings, changed)

    @property
    def spec(self) -> str:
        """The SPEC of this backend, with the defaults filled in."""
        return format_spec(self.name, self.shown_settings())

    def shown_settings(self) -> dict[str, str]:
        """The settings that its SPEC has, as text."""
        shown = {}
        for key, value in self.settings.items():
            option = self.options.get(key) or self.other_option(key)
            if not (isinstance(option, QuietOption) and value == option.default):
                shown[key] = option.show(value)
        return shown

    def __repr__(self) -> str:
        return f"<Backend {self.spec}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A backend travels to a worker as its recipe, since no solver pickles."""
        return Recipe.build, (self.as_recipe(),)


BackendLike = str | Backend | Solve  # a SPEC, a backend, or a function
