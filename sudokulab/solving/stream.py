"""Solve a stream of puzzles in order: one by one, or in batches where the backend offers that."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from math import inf
from threading import Event

from sudokulab.backends import Backend
from sudokulab.backends.adapters.function import common_limit
from sudokulab.backends.plan import MOST_BATCH_SOLUTIONS, SIMD_PAYS_FROM, Job, Step, plan
from sudokulab.backends.spec import format_spec
from sudokulab.core.board import Board
from sudokulab.core.errors import require_positive
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats.reading import Block, Entry, singly
from sudokulab.solving.limits import Limits
from sudokulab.solving.results import Results, Single
from sudokulab.solving.runner import Planned, Runner
from sudokulab.solving.tasks import apply

Item = Entry | Block
OnPlan = Callable[[Puzzle, Sequence[Step]], None]

_GATHERED = 4096  # single puzzles that are put into batches at a time


def solve_stream(
    items: Iterable[Item],
    backend: Backend,
    limits: Limits,
    jobs: int,
    read_ahead: bool = True,
    on_plan: OnPlan = lambda puzzle, steps: None,
) -> Generator[Results, None, None]:
    """The results in order. Without `read_ahead`, no answer waits for later input."""
    require_positive("jobs", jobs)
    limits = replace(limits, solutions=common_limit([backend], limits.solutions))
    return _Stream(backend, limits, jobs, read_ahead, on_plan).results(iter(items))


class _Stream:
    """Puzzles go one by one until a plan starts with a backend that takes batches."""

    variant_boards = 0  # This spans all streams, so that a loop over `solve` comes to load cp too.

    def __init__(
        self, backend: Backend, limits: Limits, jobs: int, read_ahead: bool, on_plan: OnPlan
    ) -> None:
        spec = backend.spec
        if backend.is_automatic:
            chosen = {key: backend.settings[key] for key in backend.made_with[1]}
            shown = {key: backend.options[key].show(value) for key, value in chosen.items()}
            spec = format_spec(backend.name, shown)
        self._runner, self._limits = Runner(spec, backend, limits), limits
        self._jobs, self._read_ahead, self._on_plan = jobs, read_ahead, on_plan
        self._waiting, self._is_alone = 0, False
        self._batcher: Backend | None = None
        self._last_board: Board | None = None

    def results(self, items: Iterator[Item]) -> Generator[Results, None, None]:
        ahead: list[Item] = []
        if self._read_ahead and self._runner.backend.is_automatic:
            for item in islice(items, 2 * SIMD_PAYS_FROM):
                ahead.append(item)
                self._waiting += _classic_count(item)
                if self._waiting >= SIMD_PAYS_FROM:
                    break
            self._is_alone = len(ahead) == self._waiting == 1
        items, first_batch = chain(ahead, items), list[Item]()
        singles = self._until_batches(items, first_batch)
        with closing(apply(self._runner, singles, self._jobs)) as results:
            yield from map(Single, results)
            if self._batcher:
                yield from self._in_batches(chain(first_batch, items), self._batcher)

    def _until_batches(self, items: Iterator[Item], first_batch: list[Item]) -> Iterator[Planned]:
        """The puzzles before the first batch. The item that starts it goes into the list."""
        seen, declined = 0, set[Step]()
        for item in items:
            seen += (classics := _classic_count(item))
            self._waiting = max(self._waiting, seen)
            entries = singly([item])
            entry, steps = self._planned(next(entries))
            if classics and steps[0] not in declined:
                if batcher := self._batcher_for(steps[0]):
                    self._batcher = batcher
                    first_batch.append(item)
                    return
                declined.add(steps[0])
            yield from ((entry, steps) for entry in chain([entry], entries))

    def _planned(self, entry: Entry) -> Planned:
        runner, limits, steps = self._runner, self._limits, [Step(self._runner.spec)]
        if isinstance(entry, Invalid):
            return entry, steps
        if runner.backend.is_automatic:
            known = self._waiting, self._is_alone, frozenset(runner.supervisors)
            chosen = runner.spec, runner.backend.settings["seed"]
            is_repeat, self._last_board = entry.board == self._last_board, entry.board
            _Stream.variant_boards += not (is_repeat or entry.board.is_classic)
            job = Job(entry, limits.solutions, limits.seconds or inf, *known, *chosen)
            steps = plan(job._replace(boards=self.variant_boards, is_repeat=is_repeat))
        self._on_plan(entry, steps)
        return entry, steps

    def _batcher_for(self, step: Step) -> Backend | None:
        """The step's backend, if it can solve batches here."""
        backend = self._runner.supervisor(step.spec).backend
        if backend.offers_batches and self._limits.solutions <= MOST_BATCH_SOLUTIONS:
            with suppress(Exception):  # Solving one by one reports the cause.
                backend.prepare()
                return backend
        return None

    def _in_batches(self, items: Iterable[Item], backend: Backend) -> Iterator[Results]:
        """Classic 9x9 puzzles go to `backend` in batches, and any other to the runner."""
        from sudokulab.solving.batch import Batch, batches_of
        from sudokulab.solving.scheduler import in_order

        def parts() -> Iterator[Results]:
            size = _GATHERED if self._read_ahead else 1
            for is_loose, group in groupby(items, _is_classic_puzzle):
                while is_loose and (gathered := list(islice(group, size))):
                    yield from batches_of(gathered, backend, self._limits, self._jobs)  # type: ignore[arg-type]
                for item in group:
                    if isinstance(item, Block):
                        yield from batches_of(item, backend, self._limits, self._jobs)
                    else:
                        yield Single(self._runner(self._planned(item)))

        def finish(part: Results) -> Results:
            return part.solve(cancelled) if isinstance(part, Batch) else part

        cancelled = Event()
        with closing(self._runner):
            yield from in_order(
                finish, parts(), self._jobs if self._read_ahead else 1, cancelled.set
            )


def _is_classic_puzzle(item: Item) -> bool:
    return isinstance(item, Puzzle) and item.board.is_classic_9x9


def _classic_count(item: Item) -> int:
    return len(item) if isinstance(item, Block) else _is_classic_puzzle(item)
