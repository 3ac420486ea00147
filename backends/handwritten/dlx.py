"""Sudoku as exact cover, solved by Knuth's Algorithm X (Dancing Links, 2000).

`encodings/exact_cover.py` builds the matrix, and `links.py` searches it.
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
        from sudokulab.backends.handwritten.links import NODES, SOLVED

        problem, search = _start(puzzle, run, self.settings["compiled"])
        try:
            for outcome in search.outcomes():
                if outcome == SOLVED:
                    yield problem.decode(search.rows())
                run.check_time()
        finally:
            counts = search.state[NODES:].tolist()
            run.counters = dict(zip(["nodes", "guesses", "backtracks"], counts, strict=True))

    def events(self, puzzle: Puzzle, run: Run) -> Iterator[Event]:
        from sudokulab.backends.handwritten.links import COLUMN, DEAD_END, SIZE, SOLVED

        problem, search = _start(puzzle, run, self.settings["compiled"])
        for outcome in search.outcomes(steps=1):
            # A covered column keeps the size that it had when it was chosen.
            depth = int((search.links[search.links[search.nodes(), COLUMN], SIZE] > 1).sum())
            if outcome == SOLVED:
                yield Solved(problem.decode(search.rows()))
            elif outcome == DEAD_END:
                yield Backtrack(depth)
            else:
                yield from _tried(problem, search, depth)


def _start(puzzle: Puzzle, run: Run, is_compiled: bool) -> tuple[exact_cover.ExactCover, Search]:
    from sudokulab.backends.handwritten.links import Search

    run.begin("encode")
    problem = exact_cover.encode(puzzle)
    run.begin("load")
    search = Search(problem.rows, problem.primary, problem.secondary, is_compiled)
    run.size = {"variables": len(problem.rows), "constraints": len(search.columns)}
    run.begin("solve")
    run.check_time()
    return problem, search


def _tried(problem: exact_cover.ExactCover, search: Search, depth: int) -> Iterator[Event]:
    """The events of the latest row: its column if that was just chosen, itself, and the others."""
    from sudokulab.backends.handwritten.links import COLUMN, DOWN, RIGHT, ROW, SIZE

    def covering(node: int) -> Cover:
        head = links[node, COLUMN]
        return Cover(problem.column_name(columns[head - 1]), int(links[head, SIZE]))

    links, columns, row = search.links, problem.primary + problem.secondary, search.nodes()[-1]
    chosen = covering(row)
    if links[links[row, COLUMN], DOWN] == row:
        yield chosen
    cell, digit = problem.choices[links[row, ROW]]
    yield (
        Guess(cell, digit, depth)
        if chosen.rows > 1
        else Place(cell, digit, f"only row of {chosen.column}")
    )
    node = row
    while (node := links[node, RIGHT]) != row:
        yield covering(node)
