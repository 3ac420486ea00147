"""Draw a board's cells as text, in a frame of box-drawing characters."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, product
from operator import attrgetter

from sudokulab.core.board import Board

Paint = Callable[[int, str], str]  # from a cell and its padded text to what is printed

# The index adds up the boxes around a crossing: top left 8, top right 4, bottom left 2, right 1.
_CROSSINGS = " ┌┐┬└├┼┼┘┼┤┼┴┼┼┼"


def framed(board: Board, texts: Sequence[str], paint: Paint = lambda _, text: text) -> str:
    """The board with one text in each cell. A jigsaw has only its outer frame.

    Extra cells follow below the frame, each with its position.
    """
    size = max(map(len, texts))
    cells = (paint(cell, text.rjust(size)) for cell, text in enumerate(texts))
    rows = groupby(board.extra_cells, attrgetter("row"))
    extra = ("  ".join(f"{position}={{}}" for position in row) for _, row in rows)
    return "\n".join([_frame(board.plain, board.has_usual_boxes, size), *extra]).format(*cells)


@lru_cache(maxsize=8)
def _frame(board: Board, has_boxes: bool, size: int) -> str:
    """The frame as a format string. Boxes are left out if grids overlap by parts of boxes."""
    height, width = board.box
    if not has_boxes or any((r - 1) % height or (c - 1) % width for r, c in board.grids):
        height, width = board.extent
    bands, stacks = board.extent[0] // height, board.extent[1] // width
    boxes = {((row - 1) // height, (column - 1) // width) for row, column in board.positions}

    def border(band: int) -> str:
        text = ""
        for stack in range(stacks + 1):
            around = [box in boxes for box in product((band - 1, band), (stack - 1, stack))]
            text += _CROSSINGS[8 * around[0] + 4 * around[1] + 2 * around[2] + around[3]]
            text += ("─" if around[1] or around[3] else " ") * ((size + 1) * width + 1)
        return text

    def line(row: int) -> str:
        text, band = "", (row - 1) // height
        for stack in range(stacks + 1):
            columns = range(stack * width + 1, (stack + 1) * width + 1)
            text += "│ " if boxes & {(band, stack - 1), (band, stack)} else "  "
            text += "".join(
                "{} " if board.has_cell(row, column) else " " * (size + 1) for column in columns
            )
        return text

    lines = [border(0)]
    for band in range(1, bands + 1):
        lines += [*map(line, range((band - 1) * height + 1, band * height + 1)), border(band)]
    return "\n".join(text.rstrip() for text in lines)
