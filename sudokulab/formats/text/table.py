"""Find the grid in a table that also has labels, or empty rows and columns around it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError
from sudokulab.formats import alphabets
from sudokulab.formats.draft import COMMON_SIDES, Token, has_boxes
from sudokulab.formats.text.rows import Row, usual


def without_labels(rows: list[Row]) -> list[Row]:
    """Drop a header that numbers the columns, and a first column that numbers the rows.

    A real row can read 1 to 9 too, so labels are dropped only if the rest is then a square.
    """
    if len(rows) < 4:
        return rows
    body = rows[1:]
    header = [cell for cell in rows[0].cells if cell != ""]
    has_header = _are_consecutive(header[-len(body) :]) and len(header) - len(body) in (0, 1)
    if has_header and _has_index(body):
        return _without_index(body)
    if has_header and usual(len(row.cells) for row in body) == len(body):
        return body
    return _without_index(rows) if _has_index(rows) else rows


def may_be_header(grid: list[Row]) -> bool:
    """Whether the first row numbers the columns, and clashes with a digit below it."""
    top = grid[0].cells
    return _are_consecutive(top) and any(
        label == cell != "0"
        for row in grid[1:]
        for label, cell in zip(top, row.cells, strict=False)
    )


def without_padding(rows: list[Row]) -> list[Row]:
    """Drop the empty fields around a grid, if it is certain which of them are padding."""
    width = usual(len(row.cells) for row in rows)
    filled = [
        (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell != ""
    ]
    if not filled or (len(rows) == width and width in COMMON_SIDES):
        return rows
    spacers = rows[width :: width + 1] if (len(rows) + 1) % (width + 1) == 0 else []
    if spacers and not any(any(row.cells) for row in spacers):
        return [row for index, row in enumerate(rows, 1) if index % (width + 1)]  # stacked grids
    (top, bottom), (left, right) = (
        (min(axis), max(axis) + 1) for axis in zip(*filled, strict=True)
    )
    side = _side(rows, bottom - top, right - left, width)
    if not (across := _span(left, right, width, side)):
        if len(rows) == width:  # The table would pass for a larger grid with empty edges.
            text = f"It is not clear where the {side}x{side} lies among these empty cells."
            raise InputError(f"{text} Write 0 for a blank.")
        across, side = slice(None), width
    if side < width:  # A line of another length is left as it is, to be reported.
        rows = [
            replace(row, cells=row.cells[across]) if width - 1 <= len(row.cells) <= width else row
            for row in rows
        ]
    if bottom - top > side:
        return _without_spacers(rows, side)
    return rows[_span(top, bottom, len(rows), side) or slice(None)]


def _side(rows: list[Row], high: int, wide: int, width: int) -> int:
    """The side of a grid whose digits span this much of a table. Its edges may be blank."""
    side = wide if high > width else max(high, wide)  # Several grids may be stacked.
    if not (has_boxes(side) and high == wide):
        side = next((size for size in (9, 16, width) if side <= size <= min(width, side + 2)), side)
    symbols = (
        alphabets.symbol(cell) for row in rows for cell in row.cells if isinstance(cell, str)
    )
    fits = side < min(width, MAX_SIDE) and has_boxes(side) and alphabets.fits(symbols, side)
    return side if fits else width


def _span(first: int, end: int, total: int, side: int) -> slice | None:
    """The slice of length `side` that covers `first` to `end`, or None unless there is just one."""
    starts = range(max(end - side, 0), min(first, total - side) + 1)
    return slice(starts[0], starts[0] + side) if len(starts) == 1 else None


def _without_spacers(rows: list[Row], side: int) -> list[Row]:
    """Drop the empty rows as separators, if whole grids are left without them."""
    kept, gap = [], False
    for row in rows:
        if any(row.cells):
            kept.append(replace(row, after_border=row.after_border or gap))
        gap = not any(row.cells)
    return kept if len(kept) % side == 0 else rows


def _has_index(rows: list[Row]) -> bool:
    wide = usual(len(row.cells) for row in rows) == len(rows) + 1
    return wide and _are_consecutive([row.cells[0] if row.cells else "" for row in rows])


def _without_index(rows: list[Row]) -> list[Row]:
    return [replace(row, cells=row.cells[1:]) for row in rows]


def _are_consecutive(labels: Sequence[Token]) -> bool:
    """Whether labels run 0, 1, 2 or 1, 2, 3 or A, B, C, perhaps after a prefix, as in r1, r2."""
    names = [re.sub(r"^[^\W\d]+ ?(?=\d)|[:.)]$", "", str(label)).upper() for label in labels]
    size = len(names)
    series = [
        alphabets.numbers(size),
        alphabets.numbers(size, 0),
        *(alphabets.characters(size, first) for first in "A10"),
    ]
    return size > 3 and tuple(map(alphabets.symbol, names)) in [*series, tuple("ABCDEFGHJ")]
