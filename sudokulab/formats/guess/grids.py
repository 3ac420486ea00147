"""Find the puzzles in a group of rows: one to a row, stacked grids, or one wrapped grid."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import isqrt, sqrt
from statistics import mode

from sudokulab.core.board import MAX_SIDE, Box
from sudokulab.core.errors import InputError
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import BARS, Token, has_boxes
from sudokulab.formats.draft import Draft, not_square
from sudokulab.formats.guess import table
from sudokulab.formats.guess.rows import Row, symbols_in, width_of
from sudokulab.formats.guess.spaced import cells_by_column
from sudokulab.formats.reading import Entry, Reading

_MARKED = re.compile(r"[uU+]([1-9])|<([1-9])>")
_MARKS = re.compile(r"[*#]?([1-9]{2,9})[*#]?")


def puzzles_in(rows: list[Row], reading: Reading) -> Iterable[Entry]:
    """An entry for each puzzle of the group. No row is skipped without a message."""
    if spaced := cells_by_column(rows, reading):
        lines = [row.line.number for row in rows]
        return [Draft(spaced[0], reading, lines, _drawn_box(rows, spaced[1])).finish()]
    if _is_one_wrapped_grid(rows):
        return [Draft([cell for row in rows for cell in row.cells], reading).finish()]
    if are_whole_puzzles(rows, reading):
        return (_grid([row], reading) for row in rows)
    if len(rows) == width_of(rows) and reading.has_no_boxes(len(rows)) and rows[0].cells[0]:
        return [_grid(rows, reading)]  # Its first row and column may well look like labels.
    try:
        if all(row.delimited for row in rows):
            rows = table.without_padding(table.without_labels(rows), reading)
    except InputError as error:
        return [reading.invalid(error)]
    return (_grid(piece, reading) for piece in _stacked(table.without_labels(rows)))


def are_whole_puzzles(rows: Sequence[Row], reading: Reading) -> bool:
    """Whether each row is a puzzle, as with 16 lines of 4x4, and not a row of one 16x16."""
    side = round(sqrt(width := width_of(rows)))
    if width > MAX_SIDE or (width > alphabets.LONGEST_ROW and rows[0].line.kind == "record"):
        return len(rows) != width
    chosen = reading.box[0] * reading.box[1] if reading.box else len(reading.alphabet or ())
    if chosen and chosen in (width, side):
        return chosen == side
    if not reading.allows_side(side) or (side * side != width and len(rows) >= width):
        return False
    small = large = 0  # the rows that can only be a puzzle, and those that can only be a row
    for row in rows:
        given = [symbol for symbol in symbols_in([row]) if symbol.strip("0X")]
        fits, repeats = alphabets.fits(given, side), len(set(given)) < len(given)
        small += fits and repeats
        large += not fits and not repeats
    if small or large or len(rows) % width or side * side != width:
        return small > large or (small == large and side * side == width)
    if not any(symbol.strip("0") for symbol in symbols_in(rows)) or any(row.group for row in rows):
        return False
    reading.notice(f"Each line is read as a {side}x{side}, and not as a row. --box settles it.")
    return True


def is_wrapped(rows: Sequence[Row]) -> bool:
    """Whether many numbers are too large for a grid that is only as wide as these lines."""
    symbols, width = symbols_in(rows), max(len(row.cells) for row in rows)
    numbers = [int(symbol) for symbol in symbols if re.fullmatch("[1-9][0-9]{0,2}", symbol)]
    may_be_marks = width <= 9 and len(numbers) == len(symbols)
    return not may_be_marks and sum(n > width for n in numbers) > 0.1 * len(numbers) + 3


def _is_one_wrapped_grid(rows: list[Row]) -> bool:
    """Whether the cells make one square, in lines of a regular length other than its side."""
    widths = [len(row.cells) for row in rows]
    side, ends = isqrt(sum(widths)), list(accumulate(widths))
    if side * side != sum(widths) or not has_boxes(side) or len(rows) in (1, side):
        return False
    if len(set(widths)) > 1 and side in ends and widths == widths[: ends.index(side) + 1] * side:
        return True  # Each row is wrapped in the same way.
    is_a_puzzle = isqrt(widths[0]) ** 2 == widths[0] and has_boxes(isqrt(widths[0]))
    is_regular = len(set(widths[:-1])) == 1
    return is_regular and (is_wrapped(rows) if widths[0] < side else not is_a_puzzle)


def _stacked(rows: list[Row]) -> list[list[Row]]:
    """Split stacked grids: by counting rows, or at borders if the count does not come out even."""
    side = width_of(rows)
    edges = range(0, len(rows) + 1, side) if side > 3 and len(rows) % side == 0 else _edges(rows)
    pieces = [rows[start:end] for start, end in pairwise(edges)]
    return pieces if any(len(piece) == side > 3 for piece in pieces) else [rows]


def _grid(rows: list[Row], reading: Reading) -> Entry:
    side, stated = width_of(rows), reading.stated
    for row in rows:
        stated = stated.after_remark(row.line.remark)
    reading = replace(reading, line=rows[0].line.number, stated=stated)
    if len(rows) == 1:
        return Draft(rows[0].cells, reading).finish()
    if len(rows) != side:
        return reading.invalid(not_square(len(rows), side))
    for row in rows:
        if len(row.cells) != side:
            text = f"This row has {len(row.cells)} cells, but the others have {side}."
            return reading.invalid(text, row.line.number)
    if table.may_be_header(rows):
        reading.notice("This is read as row 1, though it looks like a header.")
    box = _drawn_box(rows, mode(row.group for row in rows))
    bars = {tuple(bar.start() for bar in re.finditer(f"[{BARS}]", row.line.text)) for row in rows}
    if not box and len(bars) > 2 and side <= 9:  # as in a jigsaw
        unread = (*stated.unread, "the borders drawn in the grid")
        reading = reading.stating(replace(stated, unread=unread))
    tokens = [cell for row in rows for cell in row.cells]
    lines = [row.line.number for row in rows]
    return Draft(tokens if side > 9 else _with_pencil_marks(tokens), reading, lines, box).finish()


def _with_pencil_marks(tokens: list[Token]) -> Sequence[Token]:
    """In a small grid without blanks, `2479` is four candidates, and `<3>` or `u3` a digit."""
    texts = [_MARKED.sub(r"\1\2", str(token)) for token in tokens]
    if not all(alphabets.symbol(text).strip("0X") for text in texts):
        return texts
    return [tuple(marks[1]) if (marks := _MARKS.fullmatch(text)) else text for text in texts]


def _drawn_box(rows: Sequence[Row], group: int | None) -> Box | None:
    """The boxes that bars between the columns, or else borders between the rows, show."""
    side, heights = len(rows), {end - start for start, end in pairwise(_edges(rows))}
    height = heights.pop() if len(heights) == 1 else 1
    if group and side % group == 0 and group < side and height in (1, side, side // group):
        return side // group, group
    return (height, side // height) if 1 < height < side and not group else None


def _edges(rows: Sequence[Row]) -> list[int]:
    """Where each band starts, and the end."""
    return [0, *(index for index, row in enumerate(rows) if index and row.after), len(rows)]
