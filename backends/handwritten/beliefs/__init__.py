"""The beliefs backend: beam search guided by belief propagation, for large half-filled grids.

docs/algorithms.md explains the method. The search is imported late, because it loads Numba.
"""

from typing import ClassVar

from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.backends.spec import SEED
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError
from sudokulab.core.puzzle import Puzzle


class Beliefs(Backend):
    """Beam search that belief propagation guides, for large half-filled grids."""

    name = "beliefs"
    options: ClassVar = {"seed": SEED}

    def provenance(self) -> tuple[str, str]:
        return "Python, compiled by Numba", "its three constants, by sudokulab on half-filled 36x36"

    def prepare(self) -> None:
        from sudokulab.backends.handwritten.jit import HAVE_NUMBA, announcing

        if not HAVE_NUMBA:
            raise RefusedError("beliefs needs Numba, which cannot be imported here.")
        with announcing("beliefs"):
            next(self.solutions(Puzzle(Board.classic(4)), Run()))

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        from sudokulab.backends.handwritten.beliefs.beam import search

        return search(puzzle, self.settings["seed"] or 0, run)
