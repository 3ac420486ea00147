"""Find the grid in a table that also has labels, or empty rows and columns around it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sudokulab.core.errors import InputError
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import Token, has_boxes
from sudokulab.formats.draft import COMMON_SIDES
from sudokulab.formats.guess.rows import Row, symbols_in, width_of
from sudokulab.formats.reading import Reading


def without_labels(rows: list[Row]) -> list[Row]:
    """Drop a header that numbers the columns, and a first column that numbers the rows.

    A real row can read 1 to 9 too, so labels are dropped only if the rest is then a square.
    """
    header, body = [cell for cell in rows[0].cells if cell != ""], rows[1:]
    has_header = len(header) - len(body) in (0, 1) and _are_consecutive(header[-len(body) :])
    for kept in [body, rows] if has_header else [rows]:
        labels = [row.cells[0] if row.cells else "" for row in kept]
        if width_of(kept) == len(kept) + 1 and _are_consecutive(labels):
            return [replace(row, cells=row.cells[1:]) for row in kept]
        if width_of(kept) == len(kept):
            return kept
    return rows


def may_be_header(grid: list[Row]) -> bool:
    """Whether the first row numbers the columns, and clashes with a digit below it."""
    pairs = (pair for row in grid[1:] for pair in zip(grid[0].cells, row.cells, strict=True))
    return _are_consecutive(grid[0].cells) and any(label == cell != "0" for label, cell in pairs)


def without_padding(rows: list[Row], reading: Reading) -> list[Row]:
    """Drop the empty fields around a grid, if it is certain which of them are padding."""
    width = width_of(rows)
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    if not filled or (len(rows) == width and width in COMMON_SIDES):
        return rows
    spacers = rows[width :: width + 1] if (len(rows) + 1) % (width + 1) == 0 else []
    if spacers and not any(any(row.cells) for row in spacers):
        return [row for index, row in enumerate(rows, 1) if index % (width + 1)]  # stacked grids
    down, across = (range(min(axis), max(axis) + 1) for axis in zip(*filled, strict=True))
    side = _side(rows, len(down), len(across), width)
    if not (columns := _span(across, width, side)):
        if len(rows) == width:  # The table would pass for a larger grid with empty edges.
            text = f"It is not clear where the {side}x{side} lies among these empty cells."
            raise InputError(f"{text} Write 0 for a blank.")
        columns, side = slice(None), width
    grid = [replace(row) for row in rows]
    for row in grid:
        if 0 <= width - len(row.cells) <= 1:  # A row of another length stays, to be reported.
            row.cells = row.cells[columns]
    if len(down) <= side:
        grid = grid[_span(down, len(grid), side) or slice(None)]
    elif len(kept := [row for row in grid if any(row.cells)]) % side == 0:
        grid = kept
    if (len(grid), side) != (len(rows), width) and any("" in row.cells for row in grid):
        reading.notice("Empty rows or columns around the grid are taken for padding, not blanks.")
    return grid


def _side(rows: list[Row], high: int, wide: int, width: int) -> int:
    """The side of a grid whose digits span this much of a table. Its edges may be blank."""
    side = wide if high > width else max(high, wide)  # Several grids may be stacked.
    if not (has_boxes(side) and high == wide):
        side = next((size for size in (9, 16, width) if side <= size <= min(width, side + 2)), side)
    fits = side < width and has_boxes(side) and alphabets.fits(symbols_in(rows), side)
    return side if fits else width


def _span(used: range, total: int, side: int) -> slice | None:
    """The slice of length `side` that covers what is used, or None unless there is just one."""
    starts = range(max(used.stop - side, 0), min(used.start, total - side) + 1)
    return slice(starts[0], starts[0] + side) if len(starts) == 1 else None


def _are_consecutive(labels: Sequence[Token]) -> bool:
    """Whether labels run 0, 1, 2 or 1, 2, 3 or A, B, C, perhaps after a prefix, as in r1, r2."""
    names = [re.sub(r"^[^\W\d]+ ?(?=\d)|[:.)]$", "", str(label)) for label in labels]
    series = [*alphabets.usual_alphabets(len(names)), alphabets.characters(len(names), "A")]
    return len(names) > 3 and tuple(alphabets.symbols_of(names)) in [*series, tuple("ABCDEFGHJ")]
