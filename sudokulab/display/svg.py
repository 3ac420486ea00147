"""Draw puzzles and their solutions as SVG."""

from collections.abc import Iterator
from textwrap import wrap

from sudokulab.core.checker import clashing_cells
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import printable
from sudokulab.display.board import board_shapes, has_outside_clues, legend
from sudokulab.display.digits import Pen, in_cell
from sudokulab.display.shapes import CELL, INK, escape

_MARGIN, _CAPTION, _LEGEND = 8, 24, 17


def draw(picture: Picture) -> str:
    """One picture, as a whole document."""
    sheet = Sheet()
    sheet.add(picture)
    return str(sheet)


class Sheet:
    """Pictures one below the other. They lie on white, so they are legible on any theme."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._width = self._height = 0

    def add(self, picture: Picture) -> None:
        """Draw a picture below the earlier ones."""
        top, caption = self._height + _MARGIN, printable(picture.caption)
        if caption:
            self._write(caption, top + 14, 13)
            self._width, top = max(self._width, 8 * len(caption)), top + _CAPTION
        if puzzle := picture.puzzle:
            rim = CELL if has_outside_clues(puzzle.board) else 0
            shapes = "".join([*board_shapes(puzzle.board), *_cells(puzzle, picture)])
            place = f'transform="translate({_MARGIN + rim} {top + rim})"'
            self._parts.append(f'<g {place} text-anchor="middle">{shapes}</g>')
            height, width = (cells * CELL + 2 * rim for cells in puzzle.board.extent)
            self._width, top = max(self._width, width), top + height
            for text in wrap(
                printable(" ".join(legend(puzzle.board))),
                max(width // 7, 20),
                break_on_hyphens=False,
            ):
                self._write(text, top := top + _LEGEND, 12)
        self._height = top + _MARGIN

    def _write(self, words: str, baseline: int, size: int) -> None:
        text = escape(words)
        self._parts.append(f'<text x="{_MARGIN}" y="{baseline}" font-size="{size}">{text}</text>')

    def __str__(self) -> str:
        width, height = self._width + 2 * _MARGIN, self._height
        size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        style = f'font-family="sans-serif" fill="{INK}"'
        start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
        paper = '<rect width="100%" height="100%" fill="#fff"/>'
        return "\n".join([start, paper, *self._parts, "</svg>"])


def _cells(puzzle: Puzzle, picture: Picture) -> Iterator[str]:
    pen, clashing = Pen(puzzle), clashing_cells(puzzle)
    for cell, given in enumerate(puzzle.givens):
        digit = given or (picture.answers[cell] if picture.answers else 0)
        mark = "conflict" if cell in clashing else picture.marks.get(cell)
        content = pen.digit(digit, bool(given), mark)
        if not digit and picture.candidates:
            content += pen.candidates(picture.candidates[cell])
        elif not digit and puzzle.candidates:
            content += pen.candidates(list(puzzle.allowed(cell)))
        yield in_cell(puzzle, cell, content)
