"""Collect text that has one given on each line, such as `1 6 8` or `168 0`, into puzzles."""

import re
from collections.abc import Iterator

from sudokulab.formats.coordinates import Given, are_givens, from_coordinates, order_in
from sudokulab.formats.draft import Entry, Reading
from sudokulab.formats.statements import Statements
from sudokulab.formats.text.rows import Row

DIMACS_COMMENT = re.compile(r"c\b|p cnf")
_TRIPLE = re.compile(" ".join([r"([1-9]?[0-9])(?:\.0)?"] * 3))
_CLAUSE = re.compile(r"([1-9][0-9]{0,3}) 0")


class Givens:
    """The givens of one puzzle so far. A paragraph that repeats a cell begins the next puzzle."""

    def __init__(self, header: str = "") -> None:
        self.rows: list[Row] = []
        self.damaged_start = 0  # A list that starts on this line lost its first given.
        self._cells: set[object] = set()
        self._order = order_in(header) or [0, 1, 2]

    def continued_by(self, paragraph: list[Row]) -> bool:
        """Whether a paragraph gives only cells that have no given yet."""
        return self._cells.isdisjoint(self._cells_of(paragraph))

    def add(self, paragraph: list[Row]) -> None:
        """Add the givens of a paragraph."""
        self.rows += [row for row in paragraph if not _is_ignored(row)]
        self._cells.update(self._cells_of(paragraph))

    def take(self, stated: Statements, reading: Reading) -> Iterator[Entry]:
        """Yield the puzzle and start afresh. In nested text, under ten triples count as prose."""
        rows, self.rows, self._cells = self.rows, [], set()
        givens = list(map(self._given, rows))
        if len(givens) < (10 if reading.depth else 1) or rows[0].line.number == self.damaged_start:
            return
        size = max(map(len, givens))
        faults = [row for row, given in zip(rows, givens, strict=True) if len(given) < size]
        if faults or len(givens) < 3:
            line = (faults or rows)[0].line.number
            yield reading.invalid(line, "This is not one of a list of givens, nor a row of a grid.")
        else:
            yield from_coordinates(givens, rows[0].line.number, stated, reading)

    def _given(self, row: Row) -> Given:
        numbers = _numbers(row)
        return [numbers[at] for at in self._order] if len(numbers) == 3 else numbers

    def _cells_of(self, rows: list[Row]) -> list[object]:
        """A key for each given's cell. A clause loses its digit, unless it is in base 17."""
        givens = filter(None, map(self._given, rows))
        return [
            tuple(given[:2]) if len(given) == 3 or given[0] > 999 else given[0] // 10
            for given in givens
        ]


def lists_givens(paragraph: list[Row]) -> bool:
    """Whether nearly every row is a triple or a unit clause."""
    rows = [row for row in paragraph if not _is_ignored(row)]
    if not any(map(_numbers, rows[:2])):
        return False
    givens = [numbers for numbers in map(_numbers, rows) if numbers]
    return len(givens) > 0.75 * len(rows) and are_givens(givens) and not _are_a_grid(rows, givens)


def _are_a_grid(rows: list[Row], givens: list[list[int]]) -> bool:
    """Whether the triples are grid rows, with empty blanks or with cells in pairs: `12 30 50`."""
    if any(row.delimited and "" in row.cells for row in rows):
        return max(map(max, givens)) <= len(rows[0].cells)
    ends = {tuple(number.end() for number in re.finditer("[0-9]+", row.line.text)) for row in rows}
    has_spaces = len(ends) > 1 and any("  " in row.line.text.strip() for row in rows)
    are_pairs = all(re.fullmatch(r"\s*\d\d \d\d \d\d\s*", row.line.text) for row in rows)
    return has_spaces or (are_pairs and len({given[0] for given in givens}) > 1)


def _numbers(row: Row) -> list[int]:
    """The row's triple, or the number of its unit clause, or [] if it is neither."""
    text = " ".join(re.findall(r'[^\s,;()"]+', row.line.text))
    if found := _TRIPLE.fullmatch(text) or _CLAUSE.fullmatch(text):
        return list(map(int, found.groups()))
    return []


def _is_ignored(row: Row) -> bool:
    """Whether the row is a comment, bare delimiters, or the zeros that may end the list."""
    return bool(DIMACS_COMMENT.match(row.line.text) or re.fullmatch(r",,|;;|0 0 0", row.line.text))
