"""Sudoku as exact cover, solved by Knuth's Algorithm X (Dancing Links, 2000).

`encodings/exact_cover.py` builds the matrix, and `links.py` searches it. `links.py` is imported
late, so that listing the backends does not load Numba.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.backends.spec import QuietOption, boolean
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import exact_cover
from sudokulab.events import Backtrack, Cover, Event, Guess, Place, Solved

if TYPE_CHECKING:
    from sudokulab.backends.handwritten.links import Search


class Dlx(Backend):
    """Exact cover, by Knuth's Algorithm X on dancing links."""

    name = "dlx"
    options: ClassVar = {
        "compiled": QuietOption(True, boolean, "false runs the same code as plain Python")
    }

    def provenance(self) -> tuple[str, str]:
        from sudokulab.backends.handwritten.jit import HAVE_NUMBA

        is_compiled = self.settings["compiled"] and HAVE_NUMBA
        return "Python, compiled by Numba" if is_compiled else "Python", "nothing"

    def prepare(self) -> None:
        from sudokulab.backends.handwritten.links import kernel

        kernel(self.settings["compiled"])

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        problem, search = self._start(puzzle, run)
        try:
            yield from map(problem.decode, search.solutions(run.check_time))
        finally:
            run.counters = search.counters()

    def events(self, puzzle: Puzzle, run: Run) -> Iterator[Event]:
        from sudokulab.backends.handwritten.links import COLUMN, DEAD_END, SIZE, SOLVED

        problem, search = self._start(puzzle, run)
        for outcome in search.outcomes(steps=1):
            # A covered column keeps the size that it had when it was chosen.
            chosen_columns = search.links[search.nodes(), COLUMN]
            depth = int((search.links[chosen_columns, SIZE] > 1).sum())
            if outcome == SOLVED:
                yield Solved(problem.decode(search.rows()))
            elif outcome == DEAD_END:
                yield Backtrack(depth)
            else:
                yield from _tried(problem, search, depth)

    def _start(self, puzzle: Puzzle, run: Run) -> tuple[exact_cover.ExactCover, Search]:
        from sudokulab.backends.handwritten.links import Search

        run.begin("encode")
        problem = exact_cover.encode(puzzle)
        run.begin("load")
        search = Search(problem.rows, problem.primary, problem.secondary, self.settings["compiled"])
        run.size = {"variables": len(problem.rows), "constraints": len(search.columns)}
        run.begin("solve")
        run.check_time()
        return problem, search


def _tried(problem: exact_cover.ExactCover, search: Search, depth: int) -> Iterator[Event]:
    """The events of trying a row: cover its column if that is new, place, and cover the rest."""
    from sudokulab.backends.handwritten.links import COLUMN, DOWN, RIGHT, ROW, SIZE

    def covering(node: int) -> Cover:
        head = links[node, COLUMN]
        return Cover(problem.column_name(columns[head - 1]), int(links[head, SIZE]))

    links, columns, row = search.links, problem.primary + problem.secondary, search.nodes()[-1]
    chosen = covering(row)
    if links[links[row, COLUMN], DOWN] == row:
        yield chosen
    cell, digit = problem.choices[links[row, ROW]]
    if chosen.rows > 1:
        yield Guess(cell, digit, depth)
    else:
        yield Place(cell, digit, f"only row of {chosen.column}")
    node = row
    while (node := links[node, RIGHT]) != row:
        yield covering(node)
