"""Draw puzzles and their solutions as SVG."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from sudokulab.core.checker import clashing_cells
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import printable
from sudokulab.display.board import Drawing
from sudokulab.display.digits import Pen, in_cell
from sudokulab.display.shapes import CELL, INK, PAPER, escape

_MARGIN, _CAPTION, _LEGEND = 8, 24, 17
_BAND_ZOOM, _MOST_ZOOM = 1.5, 2
_LEGIBLE = 8  # the font size, in pixels, to which candidates are enlarged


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
            top = self._add_board(puzzle, picture, top)
        self._height = top + _MARGIN

    def _add_board(self, puzzle: Puzzle, picture: Picture, top: int) -> int:
        """Draw the board and its legend from `top` down, and return where they end."""
        drawing = Drawing(puzzle.board)
        pen, candidates = Pen(puzzle, drawing.uses_band), _candidates(puzzle, picture)
        cells = _cells(puzzle, picture, pen, candidates)
        shapes = "".join([*drawing.below, *cells, *drawing.above, *drawing.outside])
        zoom = _BAND_ZOOM if drawing.uses_band else 1
        if most := max(map(len, candidates)):
            zoom = max(zoom, min(round(_LEGIBLE / pen.candidate_size(most), 1), _MOST_ZOOM))
        rim = round(CELL * zoom) if drawing.outside else 0
        place = f'transform="translate({_MARGIN + rim} {top + rim}) scale({zoom})"'
        self._parts.append(f'<g {place} text-anchor="middle">{shapes}</g>')
        height, width = (round(count * CELL * zoom) + 2 * rim for count in puzzle.board.extent)
        self._width, bottom = max(self._width, width), top + height
        legend = printable(" ".join(drawing.legend()))
        for words in wrap(legend, max(width // 7, 20), break_on_hyphens=False):
            self._write(words, bottom := bottom + _LEGEND, 12)
        return bottom

    def _write(self, words: str, baseline: int, size: int) -> None:
        text = escape(words)
        self._parts.append(f'<text x="{_MARGIN}" y="{baseline}" font-size="{size}">{text}</text>')

    def __str__(self) -> str:
        width, height = self._width + 2 * _MARGIN, self._height
        size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        style = f'font-family="sans-serif" fill="{INK}"'
        start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
        paper = f'<rect width="100%" height="100%" fill="{PAPER}"/>'
        return "\n".join([start, paper, *self._parts, "</svg>"])


def _candidates(puzzle: Puzzle, picture: Picture) -> list[Sequence[int]]:
    """The candidates to draw in each cell. A cell that shows a digit has none."""

    def of_cell(cell: int) -> Sequence[int]:
        if _digit(puzzle, picture, cell):
            return []
        if picture.candidates:
            return picture.candidates[cell]
        return list(puzzle.allowed(cell)) if puzzle.candidates else []

    return list(map(of_cell, puzzle.board.cells))


def _digit(puzzle: Puzzle, picture: Picture, cell: int) -> int:
    return puzzle.givens[cell] or (picture.answers[cell] if picture.answers else 0)


def _cells(
    puzzle: Puzzle, picture: Picture, pen: Pen, candidates: list[Sequence[int]]
) -> Iterator[str]:
    clashing = clashing_cells(puzzle)
    for cell, given in enumerate(puzzle.givens):
        mark = "conflict" if cell in clashing else picture.marks.get(cell)
        digit = pen.digit(_digit(puzzle, picture, cell), bool(given), mark)
        yield in_cell(puzzle, cell, digit + pen.candidates(candidates[cell]))
