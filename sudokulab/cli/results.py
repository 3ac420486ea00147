"""Print the results of solving, one at a time, in the chosen --format."""

import json
import sys
from typing import Any

from sudokulab.cli.table import CsvTable
from sudokulab.cli.terminal import in_colour, paint
from sudokulab.core.board import Board, Grid
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.wording import escape_formula, printable
from sudokulab.display.svg import Sheet
from sudokulab.formats import write
from sudokulab.formats.stored import JSON_VERSION
from sudokulab.solving.results import Results

_GRIDS_SHOWN = 2


class Printer:
    """Prints results to standard output in one format."""

    def __init__(self, form: str) -> None:
        self._form = form
        self._started = False
        self._sheet, self._table = Sheet(), CsvTable()

    def __call__(self, results: Results) -> None:
        """Print some results."""
        if self._form == "line":
            sys.stdout.write(results.lines())
            return
        for result in results:
            getattr(self, f"_{self._form}")(result)
            self._started = True

    def close(self) -> None:
        """End the output. A picture is written only now, since its size comes first."""
        if self._started and self._form == "svg":
            print(self._sheet)

    def _grid(self, result: Result) -> None:
        if self._started:
            print()
        print(printable(f"# {result.source}: {result}" if result.source else f"# {result}"))
        if puzzle := result.puzzle:
            for grid in result.solutions[:_GRIDS_SHOWN]:
                print(_drawn(puzzle, grid))
        if result.count > _GRIDS_SHOWN:
            print(f"# and {result.count - _GRIDS_SHOWN:,} more, which --format json lists")

    def _json(self, result: Result) -> None:
        print(json.dumps(as_record(result)))

    def _svg(self, result: Result) -> None:
        for grid in result.solutions[:_GRIDS_SHOWN] or [None]:
            self._sheet.add(Picture(result.puzzle, grid, f"{result.source}: {result}"))

    def _csv(self, result: Result) -> None:
        puzzle, grid = result.puzzle, result.solution
        own = {
            "puzzle": write.write(puzzle, "line") if puzzle else "",
            "solution": write.as_line(puzzle, grid) if puzzle and grid else "",
            "status": result.status,
            "count": result.count,
            "source": escape_formula(printable(result.source)),
            "message": escape_formula(printable(result.message)),
        }
        self._table.add(own, result.meta, result.source)


def _drawn(puzzle: Puzzle, grid: Grid) -> str:
    """The grid with its boxes, and on a terminal with the givens set apart."""
    if not in_colour():
        shown = write.filled(puzzle, grid)
        board = puzzle.board
        is_plain = board == (
            Board.multigrid(board.layout_name) if board.layout_name else board.plain
        )
        return write.write(shown) if is_plain else write.draw(shown)
    return write.draw(puzzle, grid, lambda cell, text: paint(text, bool(puzzle.givens[cell])))


def as_record(result: Result) -> dict[str, Any]:
    """A result as JSON data."""
    return {
        "version": JSON_VERSION,
        "status": result.status,
        "count": result.count,
        "stop": result.stop,
        **(result.puzzle.as_record() if result.puzzle else {"givens": None}),
        "solution": result.solution,
        "other_solutions": result.solutions[1:],
        "backend": result.backend,
        "source": result.source,
        **({"message": result.message} if result.message else {}),
        **({"meta": result.meta} if result.meta else {}),
        "times": {name: round(seconds, 7) for name, seconds in result.times._asdict().items()},
        "counters": result.counters,
        "size": result.size,
    }
