"""Many classic 9x9 puzzles at once, one in each lane of a vector. docs/simd.md explains it."""

from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.core.board import Board, require_units_only
from sudokulab.core.errors import RefusedError
from sudokulab.core.puzzle import Puzzle


class Simd(Backend):
    """Classic 9x9 only: one puzzle in each lane of a vector, for large batches."""

    name = "simd"

    def prepare(self) -> None:
        if not is_available():
            raise RefusedError("simd needs Numba, which cannot be imported here.")
        from sudokulab.backends.handwritten.simd import lanes

        lanes.prepare()

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        from sudokulab.backends.handwritten.simd import lanes

        if not takes(puzzle.board):
            require_units_only(puzzle.board, self.name)
            raise RefusedError(f"simd takes only the classic 9x9 board, not this {puzzle.board}.")
        search = lanes.Search(lanes.masks_of([puzzle]), run.limit)
        try:
            for _, grids in search.slices():
                yield from map(tuple, grids.tolist())
                run.check_time()
        finally:
            run.counters = search.counters(0)


def takes(board: Board) -> bool:
    """Whether the kernel can solve puzzles on this board."""
    return board.box == (3, 3) and board.is_classic


def is_available() -> bool:
    """Whether Numba is installed and can be imported."""
    from sudokulab.backends.handwritten.jit import HAVE_NUMBA

    return HAVE_NUMBA
