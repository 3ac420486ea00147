"""Draw a cell's digit, candidates and mark as SVG, relative to the cell's top left corner."""

from collections.abc import Sequence
from math import isqrt

from sudokulab.core.picture import Mark
from sudokulab.core.puzzle import Puzzle
from sudokulab.display.shapes import CELL, escape

_STYLES = {
    "given": 'font-weight="bold"',
    "answer": 'fill="#0b62b0"',
    "candidate": 'fill="#5f5f5f"',
}
_MARKS = {  # The marks are a frame and a disc, so that they differ without colour too.
    "conflict": f'<rect x="2" y="2" width="{CELL - 4}" height="{CELL - 4}" fill="#e4002b" '
    'fill-opacity=".22" stroke="#c00024" stroke-width="2"/>',
    "open": f'<circle cx="{CELL / 2:g}" cy="{CELL / 2:g}" r="{CELL / 2 - 2:g}" fill="#ffb000" '
    'fill-opacity=".45"/>',
}


class Pen:
    """Writes a puzzle's digits in its own alphabet."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._symbols = list(map(puzzle.symbol, puzzle.board.digits))
        self._size = {1: 22, 2: 19}.get(max(map(len, self._symbols)), 14)

    def digit(self, digit: int, is_given: bool, mark: Mark | None = None) -> str:
        """Givens are bold and black, and answers blue. A digit of 0 leaves only the mark."""
        style = "given" if is_given else "answer"
        text = self._text(digit, 0.5, 0.5, self._size, style) if digit else ""
        return _MARKS.get(mark or "", "") + text

    def candidates(self, digits: Sequence[int]) -> str:
        """Draw candidates small and grey.

        Up to 9x9 each digit has a fixed place. On larger boards they are packed, to stay legible.
        """
        side = len(self._symbols)
        slots = isqrt(side - 1) + 1 if side <= 9 else max(isqrt(max(len(digits), 1) - 1) + 1, 3)
        texts = []
        for index, digit in enumerate(digits):
            slot = divmod(digit - 1 if side <= 9 else index, slots)
            down, across = ((place + 0.6) / (slots + 0.2) for place in slot)
            texts.append(self._text(digit, across, down, 1.3 * self._size / slots, "candidate"))
        return "".join(texts)

    def _text(self, digit: int, x: float, y: float, size: float, style: str) -> str:
        place = f'x="{x * CELL:.3g}" y="{y * CELL + 0.36 * size:.3g}" font-size="{size:.3g}"'
        return f"<text {place} {_STYLES[style]}>{escape(self._symbols[digit - 1])}</text>"


def in_cell(puzzle: Puzzle, cell: int, content: str) -> str:
    """The content, moved to its cell."""
    row, column = (number - 1 for number in puzzle.board.position(cell))
    return f'<g class="cell" transform="translate({column * CELL} {row * CELL})">{content}</g>'
