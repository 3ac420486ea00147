"""The cp backend: a compiled constraint solver that works on the model itself, and so on any rule.

docs/algorithms.md explains the method. The solver is imported late, because it loads Numba.
"""

from collections.abc import Generator, Mapping
from contextlib import closing
from time import perf_counter
from typing import TYPE_CHECKING, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Run, Solutions, Tallies
from sudokulab.backends.spec import SEED, Option, boolean, one_of
from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import RefusedError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.model import Model

if TYPE_CHECKING:
    from sudokulab.backends.handwritten.cp.packing import Packed

_SLICE = 0.01  # seconds between two looks at the clock
_FIRST_WORK = 250  # propagations in the first slice
_MOST_KEPT = 256  # grids in one slice


class Cp(Adapter):
    """Any rule, up to 64 digits: compiled propagation, dom/wdeg, restarts and clause learning."""

    name = "cp"
    options: ClassVar[Mapping[str, Option]] = {
        "order": one_of("variable order", "domwdeg", ["domwdeg", "mrv"]),
        "learn": Option(True, boolean, "learn a clause from each conflict"),
        "seed": SEED,
    }

    def provenance(self) -> tuple[str, str]:
        return "Python, compiled by Numba", "its weights and restarts, by sudokulab on variants"

    def prepare(self) -> None:
        from sudokulab.backends.handwritten import jit

        if not jit.can_compile():
            raise RefusedError("cp needs Numba, which cannot be imported or is switched off here.")
        from sudokulab.backends.handwritten.cp import solver

        solver.prepare()

    def automatic_reduce(self, board: Board) -> bool | str:
        return False  # The solver's own propagation does the same, and is compiled.

    def encode(self, model: Model) -> "Packed":
        from sudokulab.backends.handwritten.cp.packing import Packed

        return Packed(model)

    def grids(self, formula: "Packed", run: Run) -> Solutions:
        with closing(self._slices(formula, run, keeps_all=True)) as slices:
            for _, grids in slices:
                yield from grids

    def tallies(self, puzzle: Puzzle, run: Run) -> Tallies:
        with closing(self._slices(self.formula_of(puzzle, run), run, keeps_all=False)) as slices:
            yield from ((count, grids[0]) for count, grids in slices if count)

    def _slices(
        self, packed: "Packed", run: Run, keeps_all: bool
    ) -> Generator[tuple[int, list[Grid]], None, None]:
        """The number of solutions in each slice of search, and all of their grids or just one.

        A pause changes nothing in the search, so the counters do not depend on the clock.
        """
        from sudokulab.backends.handwritten.cp.solver import Solver

        run.size = {"variables": len(packed.domains), "constraints": len(packed.starts)}
        is_weighted, kept = self.settings["order"] == "domwdeg", _MOST_KEPT if keeps_all else 1
        solver = Solver(packed, is_weighted, self.settings["learn"], self.settings["seed"], kept)
        work, total = _FIRST_WORK, 0
        try:
            while not solver.is_exhausted:
                run.check_time()
                wanted = min(max(run.limit - total, 1), kept if keeps_all else work + 1)
                started = perf_counter()
                count, grids = solver.advance(work, wanted)
                if perf_counter() - started > _SLICE:
                    work = work // 2 + 1
                elif count < wanted:  # The slice used all its work.
                    work *= 2
                total += count
                yield count, grids
        finally:
            run.counters = solver.counters()
