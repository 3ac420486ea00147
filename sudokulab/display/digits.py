"""Draw a cell's digit, candidates and mark as SVG, relative to the cell's top left corner."""

from collections.abc import Sequence
from math import ceil, sqrt

from sudokulab.core.picture import Mark
from sudokulab.core.puzzle import Puzzle
from sudokulab.display.labels import ROOM
from sudokulab.display.shapes import CELL, Area, text, text_width

_GAP = 0.4  # between two candidates, as a share of the font size
_WHOLE_CELL = Area(1.5, 1.5, CELL - 1.5, CELL - 1.5)
_STYLES = {
    "given": 'font-weight="bold"',
    "answer": 'fill="#0b62b0"',
    "candidate": 'fill="#444"',
}
_MARKS = {  # The marks are a frame and a disc, so that they differ without colour too.
    "conflict": f'<rect x="1" y="1" width="{CELL - 2}" height="{CELL - 2}" fill="#e4002b" '
    'fill-opacity=".22" stroke="#c00024" stroke-width="1.5"/>',
    "open": f'<circle cx="{CELL / 2:g}" cy="{CELL / 2:g}" r="{CELL / 2 - 2:g}" fill="#ffb000" '
    'fill-opacity=".45"/>',
}


class Pen:
    """Writes a puzzle's digits in its own alphabet, clear of the band if the rules use that."""

    def __init__(self, puzzle: Puzzle, uses_band: bool) -> None:
        self._symbols = list(map(puzzle.symbol, puzzle.board.digits))
        self._widest = max(text_width(symbol, 1) for symbol in self._symbols)
        self._room = room = ROOM if uses_band else _WHOLE_CELL
        self._width, self._height = room.right - room.left, room.bottom - room.top

    def digit(self, digit: int, is_given: bool, mark: Mark | None = None) -> str:
        """Givens are bold and black, and answers blue. A digit of 0 leaves only the mark."""
        drawn_mark = _MARKS.get(mark or "", "")
        if not digit:
            return drawn_mark
        size = min(22, self._height - 2, self._width / (1.1 * self._widest + 0.3))
        style = _STYLES["given" if is_given else "answer"]
        return drawn_mark + text((CELL / 2, CELL / 2), self._symbols[digit - 1], size, style)

    def candidates(self, digits: Sequence[int]) -> str:
        """Draw candidates small and grey.

        Up to 9x9 each digit has a fixed place. On larger boards they are packed, to stay legible.
        """
        (rows, columns), size = self._slots(len(digits)), self.candidate_size(len(digits))
        texts = []
        for index, digit in enumerate(digits):
            row, column = divmod(digit - 1 if len(self._symbols) <= 9 else index, columns)
            x = self._room.left + (column + 0.5) * self._width / columns
            y = self._room.top + (row + 0.5) * self._height / rows
            texts.append(text((x, y), self._symbols[digit - 1], size, _STYLES["candidate"]))
        return "".join(texts)

    def candidate_size(self, count: int) -> float:
        """The font size in a cell with so many candidates."""
        rows, columns = self._slots(count)
        return min(self._height / rows, self._width / columns / (self._widest + _GAP))

    def _slots(self, count: int) -> tuple[int, int]:
        """The rows and columns of a cell's candidates. Wide symbols get fewer columns."""
        side = len(self._symbols)
        places = side if side <= 9 else max(count, 6)
        columns = ceil(sqrt(places / (self._widest + _GAP)))
        return ceil(places / columns), columns


def in_cell(puzzle: Puzzle, cell: int, content: str) -> str:
    """The content, moved to its cell."""
    row, column = (number - 1 for number in puzzle.board.position(cell))
    return f'<g class="cell" transform="translate({column * CELL} {row * CELL})">{content}</g>'
