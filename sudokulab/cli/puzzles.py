"""Print generated puzzles, one at a time, in the chosen --format."""

import csv
import sys

from sudokulab.core.picture import Picture
from sudokulab.display.svg import Sheet
from sudokulab.formats import write
from sudokulab.generator.attempts import Made
from sudokulab.generator.request import Request


class PuzzlePrinter:
    """Prints puzzles to standard output. `json` and `csv` have a solution too."""

    def __init__(self, form: str, request: Request) -> None:
        self._form, self._request = form, request
        self._started = False
        self._sheet = Sheet()

    def __call__(self, made: Made) -> None:
        """Print one puzzle."""
        puzzle, solution = made.puzzle, None if self._request.unsolvable else made.grid
        if self._form == "json":
            facts = {"solution": solution, "minimal": made.is_minimal, "source": puzzle.source}
            print(write.as_json(puzzle, **facts))
        elif self._form == "csv":
            table = csv.writer(sys.stdout, lineterminator="\n")
            if not self._started:
                table.writerow(["puzzle", "solution", "source"])
            answer = write.as_line(puzzle, solution) if solution else ""
            table.writerow([write.write(puzzle, "line"), answer, puzzle.source])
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
