"""A table whose header names a column of puzzles and one of solutions."""

import re
from dataclasses import dataclass

from sudokulab.formats.text.lines import Line, fields

_PUZZLE = re.compile(
    r"\W*(?:puzzle|quiz(?:ze)?|question|given|clue|sudoku|unsolved)s?\W*", re.IGNORECASE
)
SOLUTION = re.compile(r"\W*(?:solution|answer|solved|state)s?\W*", re.IGNORECASE)
# A title after which the content decides whether a grid is the answer to the puzzle above.
ANSWER = re.compile(rf"{SOLUTION.pattern}|\W*(?:output|result|target|label)s?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Under such a header only one column is read, so a solution never stands in for its puzzle."""

    delimiter: str
    count: int
    puzzle: int

    @staticmethod
    def of_header(text: str) -> "Columns | None":
        """The columns, if this line is such a header."""
        for delimiter in ",;\t":
            names = fields(text, delimiter)
            puzzles = [index for index, name in enumerate(names) if _PUZZLE.fullmatch(name)]
            if puzzles and any(map(SOLUTION.fullmatch, names)):
                return Columns(delimiter, len(names), puzzles[0])
        return None

    def record(self, number: int, text: str) -> Line | None:
        """The line as a record of this table, or None if it is something else."""
        values = fields(text, self.delimiter)
        if len(values) != self.count or text.startswith("#") or not "".join(values).strip():
            return None
        cells, _, comment = values.pop(self.puzzle).partition("#")
        if _PUZZLE.fullmatch(cells):
            return None
        return Line(number, "record", cells.strip(" '"), "#".join([*values, comment]))
