"""Solve and check one chunk of puzzles, and several chunks on several threads."""

import threading
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter, thread_time
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends.handwritten.simd import lanes
from sudokulab.backends.handwritten.simd.vector import LANES
from sudokulab.core.array_checker import are_repeats, are_solutions
from sudokulab.core.checker import check
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result, Stop, Times
from sudokulab.formats.draft import Block
from sudokulab.solving.checked_search import (
    Limits,
    clash_message,
    rejection_message,
    timeout_message,
)

STATUSES = ("unsolvable", "unique", "multiple", "timeout", "solved", "multiple", "error")

_LARGEST = 4096  # puzzles in a chunk, which then fits the processor's second cache
_MOST_SOLUTIONS = 400_000  # that a chunk may have to keep

T = TypeVar("T")


@dataclass
class Chunk:
    """Some classic 9x9 puzzles and, after `solve`, what became of them.

    `grids` holds every solution found, ordered by the puzzles that own them.
    """

    givens: lanes.Grids
    limits: Limits
    puzzles: Block | Sequence[Puzzle] = ()

    def solve(self, cancelled: threading.Event) -> "Chunk":
        """Search, and check every solution."""
        wall, cpu = perf_counter(), thread_time()
        listed = () if isinstance(self.puzzles, Block) else self.puzzles
        masks = lanes.masks_of(listed) if listed else lanes.masks_of_givens(self.givens)
        self.search = lanes.Search(masks, self.limits.solutions, self.limits.seconds)
        slices = []
        for found in self.search.slices():
            slices.append(found)
            if cancelled.is_set():
                return self
        solving = perf_counter() - wall
        owners = np.concatenate([owners for owners, _ in slices])
        order = np.argsort(owners, kind="stable")
        owners, self.grids = owners[order], np.concatenate([grids for _, grids in slices])[order]
        self.counts = np.bincount(owners, minlength=len(masks))
        self.starts = np.cumsum(self.counts) - self.counts
        self.rejected = np.zeros(len(masks), np.bool_)
        self.rejected[owners[~are_solutions(self.givens[owners], self.grids)]] = True
        self.rejected[owners[are_repeats(owners, self.grids)]] = True
        for index, puzzle in enumerate(listed):
            if puzzle.candidates:
                self.rejected[index] |= any(check(puzzle, it) for it in self._solutions(index))
        spent = solving, perf_counter() - wall, thread_time() - cpu
        self.times = Times(0, 0, *(seconds / len(masks) for seconds in spent))
        return self

    def __len__(self) -> int:
        return len(self.givens)

    @cached_property
    def codes(self) -> NDArray[np.int64]:
        """Each puzzle's status, as an index into STATUSES."""
        cut_short = (self.counts >= min(self.limits.solutions, 1 << 62)) | self.search.timed_out
        return np.where(self.rejected, 6, np.minimum(self.counts, 2) + 3 * cut_short)

    @cached_property
    def answered(self) -> NDArray[np.bool_]:
        """Which puzzles have a solution to show."""
        answered: NDArray[np.bool_] = (self.counts > 0) & ~self.rejected
        return answered

    def first_solutions(self) -> lanes.Grids:
        """For each puzzle, its first solution or zeros."""
        if len(self.grids) == len(self) and self.answered.all():
            return self.grids
        first = np.zeros_like(self.givens)
        first[self.answered] = self.grids[self.starts[self.answered]]
        return first

    def tally(self) -> Counter[str]:
        """How many puzzles have each status."""
        tally: Counter[str] = Counter()
        for status, count in zip(STATUSES, np.bincount(self.codes).tolist(), strict=False):
            tally[status] += count
        return tally

    def remarkable(self) -> Iterator[Result]:
        """The results that have more to say than a solution."""
        return map(self.result, np.flatnonzero(~self.answered | self.search.timed_out).tolist())

    def lines(self) -> str:
        """For each puzzle a line with its first solution, or else its status."""
        characters = np.full((len(self), 82), ord("\n"), np.uint8)
        np.add(self.first_solutions(), ord("0"), out=characters[:, :81])
        text = characters.tobytes().decode()
        if self.answered.all():
            return text
        rows = zip(text.splitlines(), self.answered.tolist(), self.codes.tolist(), strict=True)
        return "".join(f"{line if answered else STATUSES[code]}\n" for line, answered, code in rows)

    @property
    def is_plain(self) -> bool:
        """Whether every puzzle writes its digits as 1 to 9."""
        return isinstance(self.puzzles, Block) or not any(it.alphabet for it in self.puzzles)

    def result(self, index: int) -> Result:
        """One puzzle's result, as any other backend would give it. Times are the chunk's mean."""
        puzzle, solutions = self.puzzles[index], self._solutions(index)
        stop: Stop = "limit" if len(solutions) >= self.limits.solutions else "exhausted"
        message = ""
        if self.rejected[index]:
            faults = filter(None, (check(puzzle, it) for it in solutions))
            message = rejection_message(next(faults, "it was given before"))
            stop, solutions = "rejected", ()
        elif not solutions and (clash := clash_message(puzzle)):
            message = clash
        elif self.search.timed_out[index]:
            stop, message = "timeout", timeout_message(len(solutions), self.limits.seconds)
        counters = self.search.counters(index)
        return Result(puzzle, "simd", stop, solutions, message, puzzle.source, self.times, counters)

    def __iter__(self) -> Iterator[Result]:
        return map(self.result, range(len(self)))

    def _solutions(self, index: int) -> tuple[tuple[int, ...], ...]:
        start = self.starts[index]
        return tuple(map(tuple, self.grids[start : start + self.counts[index]].tolist()))


def spans(count: int, limits: Limits, jobs: int) -> Iterator[slice]:
    """How to cut this many puzzles into chunks of about one size."""
    largest = max(min(_LARGEST, _MOST_SOLUTIONS // limits.solutions), LANES)
    pieces = max(-(-count // largest), min(jobs, count // LANES), 1)
    size = max(-(-count // pieces), 1)
    return (slice(start, start + size) for start in range(0, count, size))


def chunks_of(puzzles: Block | list[Puzzle], limits: Limits, jobs: int) -> Iterator[Chunk]:
    """The puzzles as chunks, not yet solved."""
    for span in spans(len(puzzles), limits, jobs):
        part = puzzles.part(span) if isinstance(puzzles, Block) else puzzles[span]
        digits = (
            part.digits if isinstance(part, Block) else b"".join(bytes(it.givens) for it in part)
        )
        yield Chunk(np.frombuffer(digits, np.uint8).reshape(-1, 81), limits, part)


def solved(items: Iterable[Chunk | T], jobs: int) -> Generator[Chunk | T, None, None]:
    """The same items in the same order, with each chunk solved."""
    lanes.prepare()
    cancelled = threading.Event()
    if jobs == 1:
        yield from (it.solve(cancelled) if isinstance(it, Chunk) else it for it in items)
        return
    pending: deque[Future[Chunk] | Chunk | T] = deque()

    def oldest() -> Chunk | T:
        item = pending.popleft()
        return item.result() if isinstance(item, Future) else item

    with ThreadPoolExecutor(jobs) as threads:
        try:
            for item in items:
                pending.append(
                    threads.submit(item.solve, cancelled) if isinstance(item, Chunk) else item
                )
                if len(pending) > 3 * jobs:
                    yield oldest()
            while pending:
                yield oldest()
        finally:
            cancelled.set()
