"""Solve and check a batch of classic 9x9 puzzles as arrays, with no Python object for each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from threading import Event
from time import perf_counter, thread_time
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends import Backend, BatchRun
from sudokulab.core.array_checker import are_repeats, are_solutions
from sudokulab.core.checker import check
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.mask_arrays import Grids, masks_of, masks_of_givens
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result, Stop, Times, status_of
from sudokulab.formats.reading import Block
from sudokulab.solving.checked_search import (
    clash_message,
    incomplete_message,
    rejection_message,
    stop_for,
    time_keeper,
    timeout_message,
)
from sudokulab.solving.limits import Limits
from sudokulab.solving.results import Results, with_caveat

_STOPS: tuple[Stop, ...] = get_args(Stop)
_EXHAUSTED, _LIMIT, _TIMEOUT, _REJECTED = map(
    _STOPS.index, ["exhausted", "limit", "timeout", "rejected"]
)
_STATUSES = np.array([status_of(stop, count) for stop in _STOPS for count in range(3)], object)

_SMALLEST = 32  # puzzles in a batch: as many as the widest vector has lanes
_LARGEST = 4096  # puzzles in a batch, which then fits the processor's L2 cache
_MOST_SOLUTIONS = 400_000  # that a batch may have to keep


@dataclass
class Batch(Results):
    """Some puzzles and, after `solve`, what became of them.

    `grids` holds every solution found, ordered by puzzle. `stops` indexes the values of `Stop`.
    """

    givens: Grids
    backend: Backend
    limits: Limits
    puzzles: Block | Sequence[Puzzle] = ()
    failure: str = ""

    def solve(self, cancelled: Event) -> "Batch":
        """Search, and check every solution."""
        wall, cpu, size = perf_counter(), thread_time(), len(self.givens)
        self.run = BatchRun(self.limits.solutions, self.limits.seconds, np.zeros(size, np.bool_))
        try:
            owners = self._keep(self._search(cancelled))
            solving = perf_counter() - wall
            self.stops = np.where(self.run.timed_out, _TIMEOUT, _EXHAUSTED)
            if not (self.backend.complete and self.run.complete):
                self.stops[:] = _TIMEOUT
            self.stops[self.counts >= self._limit] = _LIMIT
            self.stops[self._wrongly_answered(owners)] = _REJECTED
        except Exception as error:
            self._keep([])
            (stop, self.failure), solving = stop_for(error), perf_counter() - wall
            self.stops, self.run.counters = np.full(size, _STOPS.index(stop)), {}
        spent = solving, perf_counter() - wall, thread_time() - cpu
        self.times = Times(0, 0, *(seconds / size for seconds in spent))
        return self

    @cached_property
    def statuses(self) -> NDArray[np.object_]:
        """Each puzzle's status."""
        return _STATUSES[self._codes]

    def first_solutions(self) -> Grids:
        """For each puzzle, its first solution or zeros."""
        answered = self._answered
        if len(self.grids) == len(answered) and answered.all():
            return self.grids
        first = np.zeros_like(self.givens)
        first[answered] = self.grids[self.starts[answered]]
        return first

    def __iter__(self) -> Iterator[Result]:
        return map(self._result, range(len(self.givens)))

    def tally(self) -> Counter[str]:
        tally: Counter[str] = Counter()
        for status, count in zip(_STATUSES, np.bincount(self._codes).tolist(), strict=False):
            tally[status] += count
        return +tally

    def remarkable(self) -> Iterator[Result]:
        chosen = ~self._answered | (self.stops == _TIMEOUT)
        if any(puzzle.caveat for puzzle in self._objects or [self.puzzles[0]]):
            chosen |= self.counts > 1
        return map(self._result, np.flatnonzero(chosen).tolist())

    def lines(self) -> str:
        if any(puzzle.alphabet for puzzle in self._objects):
            return super().lines()
        characters = np.full((len(self.givens), 82), ord("\n"), np.uint8)
        np.add(self.first_solutions(), ord("0"), out=characters[:, :81])
        text = str(characters.data, "ascii")
        if self._answered.all():
            return text
        rows = zip(text.splitlines(), self._answered.tolist(), self.statuses.tolist(), strict=True)
        return "".join(f"{line if answered else status}\n" for line, answered, status in rows)

    @property
    def _limit(self) -> int:
        return min(self.limits.solutions, 1 << 62)

    @property
    def _objects(self) -> Sequence[Puzzle]:
        """The puzzles, unless they came as bare givens."""
        return () if isinstance(self.puzzles, Block) else self.puzzles

    @cached_property
    def _codes(self) -> NDArray[np.int64]:
        return np.asarray(3 * self.stops + np.minimum(self.counts, 2))

    @cached_property
    def _answered(self) -> NDArray[np.bool_]:
        return np.asarray((self.counts > 0) & (self.stops != _REJECTED))

    def _search(self, cancelled: Event) -> list[tuple[NDArray[np.int64], Grids]]:
        masks = masks_of(self._objects) if self._objects else masks_of_givens(self.givens)
        found, run, size = [], self.run, len(masks)
        try:
            with time_keeper(self.backend, size * (run.timeout or inf)):
                for owners, grids in self.backend.batch_solutions(masks, run):
                    if len(owners) and np.asarray(owners).dtype.kind not in "iu":
                        raise TypeError("a batch method yields the indices of puzzles, as integers")
                    found.append((np.array(owners, np.int64), _as_grids(grids)))
                    if cancelled.is_set():
                        raise OutOfTimeError
        except OutOfTimeError:
            run.timed_out = np.ones(size)
        run.timed_out = np.asarray(run.timed_out, np.bool_)
        if any(np.shape(array) != (size,) for array in [run.timed_out, *run.counters.values()]):
            raise ValueError("timed_out and each counter need an item for each puzzle")
        return found

    def _keep(self, found: list[tuple[NDArray[np.int64], Grids]]) -> NDArray[np.int64]:
        """Order the solutions by puzzle, and return the puzzle of each."""
        owners = np.concatenate([np.zeros(0, np.int64), *(owners for owners, _ in found)])
        grids = np.concatenate([self.givens[:0], *(grids for _, grids in found)])
        self.counts = np.bincount(owners, minlength=len(self.givens))
        if len(owners) != len(grids) or len(self.counts) > len(self.givens):
            raise ValueError("each grid needs the index of a puzzle of the batch")
        # NumPy sorts small integers by radix, and `take` is faster than an index.
        order = np.argsort(owners.astype(np.min_scalar_type(len(self.givens))), kind="stable")
        self.grids, self.starts = grids.take(order, axis=0), np.cumsum(self.counts) - self.counts
        self.counts = np.minimum(self.counts, self._limit)
        return owners[order]

    def _wrongly_answered(self, owners: NDArray[np.int64]) -> list[int]:
        givens = self.givens.take(owners, axis=0)
        wrong = ~are_solutions(givens, self.grids) | are_repeats(owners, self.grids)
        marked = (index for index, puzzle in enumerate(self._objects) if puzzle.candidates)
        return [*owners[wrong], *filter(self._fault, marked)]

    def _solutions(self, index: int) -> tuple[tuple[int, ...], ...]:
        start = self.starts[index]
        return tuple(map(tuple, self.grids[start : start + self.counts[index]].tolist()))

    def _fault(self, index: int) -> str | None:
        faults = (check(self.puzzles[index], grid) for grid in self._solutions(index))
        return next(filter(None, faults), None)

    def _result(self, index: int) -> Result:
        """What a search of this puzzle alone would give, but with the batch's mean times."""
        puzzle, stop = self.puzzles[index], _STOPS[self.stops[index]]
        solutions, message = self._solutions(index), self.failure
        if stop == "rejected" and not message:
            fault = self._fault(index) or "it was given before"
            solutions, message = (), rejection_message(fault)
        elif stop == "timeout" and not self.run.timed_out[index]:
            message = incomplete_message(len(solutions))
        elif stop == "timeout":
            message = timeout_message(len(solutions), self.limits.seconds)
        elif stop == "exhausted" and not solutions:
            message = clash_message(puzzle)
        counters = {name: int(counts[index]) for name, counts in self.run.counters.items()}
        facts = puzzle.source, self.times, counters
        return with_caveat(Result(puzzle, self._spec, stop, solutions, message, *facts))

    @cached_property
    def _spec(self) -> str:
        return self.backend.spec


def _as_grids(grids: Any) -> Grids:
    """A copy as bytes, in which a number that is no digit stays one that the checker rejects."""
    numbers = np.asarray(grids)
    fitting = numbers if numbers.dtype == np.uint8 else np.clip(numbers, 0, 10)
    return np.asarray(fitting.astype(np.uint8).reshape(-1, 81))


def spans(count: int, limits: Limits, jobs: int) -> Iterator[slice]:
    """How to cut this many puzzles into batches of about one size."""
    largest = max(min(_LARGEST, _MOST_SOLUTIONS // limits.solutions), _SMALLEST)
    pieces = max(-(-count // largest), min(jobs, count // _SMALLEST), 1)
    size = max(-(-count // pieces), 1)
    return (slice(start, start + size) for start in range(0, count, size))


def batches_of(
    puzzles: Block | list[Puzzle], backend: Backend, limits: Limits, jobs: int
) -> Iterator[Batch]:
    """The puzzles as batches, not yet solved."""
    for span in spans(len(puzzles), limits, jobs):
        part = puzzles.part(span) if isinstance(puzzles, Block) else puzzles[span]
        if isinstance(part, Block):
            digits = part.digits
        else:
            digits = b"".join(bytes(puzzle.givens) for puzzle in part)
        yield Batch(np.frombuffer(digits, np.uint8).reshape(-1, 81), backend, limits, part)
