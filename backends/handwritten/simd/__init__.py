"""The simd backend: it solves many classic 9x9 puzzles at once, one in each lane of a vector.

docs/algorithms.md explains the method. The kernel is imported late, because it loads Numba.
"""

from collections.abc import Generator
from contextlib import closing
from typing import Any

from sudokulab.backends.interface import Backend, BatchRun, BatchSolutions, Run, Solutions, Tallies
from sudokulab.core.board import require_units_only
from sudokulab.core.errors import RefusedError
from sudokulab.core.puzzle import Puzzle

_SHARED_ABOVE = 10_000  # With a higher limit on its solutions, a puzzle gets all the lanes.


class Simd(Backend):
    """Classic 9x9 only: one puzzle in each lane of a vector, for large batches."""

    name = "simd"

    def provenance(self) -> tuple[str, str]:
        return "Python, compiled by Numba", "its choice of guess, by sudokulab on hard 9x9"

    def prepare(self) -> None:
        from sudokulab.backends.handwritten.jit import HAVE_NUMBA

        if not HAVE_NUMBA:
            raise RefusedError("simd needs Numba, which cannot be imported here.")
        from sudokulab.backends.handwritten.simd import lanes

        lanes.prepare()

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        with closing(self._slices(puzzle, run, run.limit > _SHARED_ABOVE)) as slices:
            for grids in slices:
                yield from map(tuple, grids.tolist())

    def tallies(self, puzzle: Puzzle, run: Run) -> Tallies:
        with closing(self._slices(puzzle, run, is_shared=True)) as slices:
            yield from ((len(grids), tuple(grids[0].tolist())) for grids in slices if len(grids))

    def batch_solutions(self, masks: Any, run: BatchRun) -> BatchSolutions:
        from sudokulab.backends.handwritten.simd import lanes

        search = lanes.Search(masks, run.limit, run.timeout)
        yield from search.slices()
        run.timed_out, run.counters = search.timed_out, search.counters()

    def _slices(self, puzzle: Puzzle, run: Run, is_shared: bool) -> Generator[Any, None, None]:
        """One puzzle's solutions, as an array for each slice of search."""
        from sudokulab.backends.handwritten.simd import lanes
        from sudokulab.core.mask_arrays import masks_of

        if not puzzle.board.is_classic_9x9:
            require_units_only(puzzle.board, self.name)
            raise RefusedError(f"simd takes only the classic 9x9 board, not this {puzzle.board}.")
        search = lanes.Search(masks_of([puzzle]), run.limit, is_shared=is_shared)
        try:
            for _, grids in search.slices():
                yield grids
                run.check_time()
        finally:
            run.counters = {name: int(count) for name, (count,) in search.counters().items()}
