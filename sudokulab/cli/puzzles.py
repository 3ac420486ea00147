"""Print puzzles, one at a time, in the chosen --format."""

from sudokulab.cli.table import CsvTable
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.display.svg import Sheet
from sudokulab.formats import write


class PuzzlePrinter:
    """Prints puzzles to standard output. `json` and `csv` keep each one's `meta`."""

    def __init__(self, form: str) -> None:
        self._form = form
        self._started = False
        self._sheet, self._table = Sheet(), CsvTable()

    def __call__(self, puzzle: Puzzle, **facts: object) -> None:
        """Print one puzzle. The `facts` are further keys in `json`, and columns in `csv`."""
        if self._form == "json":
            print(write.as_json(puzzle, **facts, **({"meta": puzzle.meta} if puzzle.meta else {})))
        elif self._form == "csv":
            own = {"puzzle": write.write(puzzle, "line"), **facts}
            self._table.add(own, puzzle.meta, puzzle.source)
        elif self._form == "svg":
            self._sheet.add(Picture(puzzle, caption=puzzle.source))
        else:
            gap = "\n" if self._started and self._form == "grid" else ""
            print(gap + write.write(puzzle, self._form))
        self._started = True

    def close(self) -> None:
        """End the output. A picture is written only now, since its size comes first."""
        if self._started and self._form == "svg":
            print(self._sheet)
