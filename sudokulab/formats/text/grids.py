"""Find the puzzles in the rows of a paragraph: one to a row, stacked grids, or one wrapped grid."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import isqrt, sqrt

from sudokulab.core.board import MAX_SIDE, Box
from sudokulab.core.errors import InputError
from sudokulab.formats import alphabets
from sudokulab.formats.draft import Draft, Entry, Reading, Token, has_boxes, not_square
from sudokulab.formats.statements import Statements
from sudokulab.formats.text import table
from sudokulab.formats.text.lines import BARS, LONGEST_ROW, undecorated
from sudokulab.formats.text.rows import Row, usual
from sudokulab.formats.text.spaced import cells_by_column

_MARKED = re.compile(r"[uU+]([1-9])|<([1-9])>")
_MARKS = re.compile(r"[*#]?([1-9]{2,9})[*#]?")


def width_of(rows: Sequence[Row]) -> int:
    """The number of cells in most rows."""
    return usual(len(row.cells) for row in reversed(rows))


def are_whole_puzzles(rows: Sequence[Row], reading: Reading) -> bool:
    """Whether each row is a puzzle, as with 16 lines of 4x4, and not a row of one 16x16."""
    width = width_of(rows)
    side = round(sqrt(width))
    if width > LONGEST_ROW and rows[0].line.kind == "record":
        return True
    if width > MAX_SIDE:
        return len(rows) != width
    if reading.box or reading.alphabet:
        chosen = reading.box[0] * reading.box[1] if reading.box else len(reading.alphabet or ())
        if chosen in (width, side):
            return chosen == side
    if not reading.allows_side(side) or (side * side != width and len(rows) >= width):
        return False
    small = large = 0
    for row in rows:
        given = [symbol for symbol in _symbols([row]) if symbol.strip("0X")]
        fits, repeats = alphabets.fits(given, side), len(set(given)) < len(given)
        small += fits and repeats
        large += not fits and not repeats
    if side * side != width:
        return small > large and abs(side * side - width) <= side
    if small or large or len(rows) % width:
        return small >= large or len(rows) == 1
    if not any(symbol.strip("0") for symbol in _symbols(rows)) or any(row.group for row in rows):
        return False
    text = f"Each line is read as a {side}x{side}, not as a row of a {width}x{width}."
    reading.notice(rows[0].line.number, f"{text} --box settles it.")
    return True


def is_wrapped(rows: Sequence[Row]) -> bool:
    """Whether many numbers are too large for a grid that is only as wide as these lines."""
    numbers = [
        int(symbol)
        for symbol in _symbols(rows)
        if symbol.isascii() and symbol.isdigit() and len(symbol) < 4 and symbol != "0"
    ]
    width = max(len(row.cells) for row in rows)
    has_blanks = len(numbers) < sum(len(row.cells) for row in rows)
    return (width > 9 or has_blanks) and sum(n > width for n in numbers) > 0.1 * len(numbers) + 3


def puzzles_in(rows: list[Row], stated: Statements, reading: Reading) -> Iterator[Entry]:
    """An entry for each puzzle of the paragraph. No row is skipped without a message."""
    if spaced := _spaced(rows, stated, reading):
        yield spaced.finish(reading)
    elif wrapped := _wrapped(rows, stated, reading):
        yield wrapped.finish(reading)
    elif are_whole_puzzles(rows, reading):
        for row in rows:
            for_row = stated.after_remark(row.line.remark)
            yield Draft(row.cells, [row.line.number], for_row).finish(reading)
    else:
        yield from _grids(rows, stated, reading)


def _grids(rows: list[Row], stated: Statements, reading: Reading) -> Iterator[Entry]:
    if all(row.delimited for row in rows):
        try:
            rows = _unpadded(table.without_labels(rows), reading)
        except InputError as error:
            yield reading.invalid(rows[0].line.number, str(error))
            return
    for piece in _pieces(table.without_labels(rows)):
        if table.may_be_header(piece):
            reading.notice(
                piece[0].line.number, "This is read as row 1, though it looks like a header."
            )
        yield _grid(piece, stated, reading)


def _unpadded(rows: list[Row], reading: Reading) -> list[Row]:
    grid = table.without_padding(rows)
    is_trimmed = (len(grid), width_of(grid)) != (len(rows), width_of(rows))
    if is_trimmed and any("" in row.cells for row in grid):
        text = "Empty rows or columns around the grid are taken for padding, not for blanks."
        reading.notice(rows[0].line.number, text)
    return grid


def _pieces(rows: list[Row]) -> list[list[Row]]:
    """Split stacked grids: by counting rows, or at borders if the count does not come out even."""
    side = width_of(rows)
    if side > 3 and len(rows) % side == 0:
        return [rows[start : start + side] for start in range(0, len(rows), side)]
    pieces = [rows[start:end] for start, end in pairwise(_band_edges(rows))]
    return pieces if any(len(piece) == side > 3 for piece in pieces) else [rows]


def _grid(rows: list[Row], stated: Statements, reading: Reading) -> Entry:
    side, first = width_of(rows), rows[0].line.number
    if len(rows) == 1:
        return Draft(rows[0].cells, [first], stated).finish(reading)
    if side > MAX_SIDE:
        return reading.invalid(first, f"A side of {side} is above the limit of {MAX_SIDE}.")
    if len(rows) != side:
        return reading.invalid(first, not_square(len(rows), side))
    for row in rows:
        if len(row.cells) != side:
            text = f"This row has {len(row.cells)} cells, but the others have {side}."
            return reading.invalid(row.line.number, text)
        stated = stated.after_remark(row.line.remark)
    tokens = _with_pencil_marks([cell for row in rows for cell in row.cells], side)
    box = _drawn_box(rows, usual(row.group for row in rows))
    if not box and _has_uneven_bars(rows):
        stated = replace(stated, unread=(*stated.unread, "the borders drawn in the grid"))
    return Draft(tokens, [row.line.number for row in rows], stated, box).finish(reading)


def _has_uneven_bars(rows: list[Row]) -> bool:
    """Whether the bars stand at different places from row to row, as in a jigsaw or a killer."""
    parts = [re.split(f"[{BARS}]", row.line.text.strip().strip(BARS))[:-1] for row in rows]
    are_spaced = all(row.cells == undecorated(row.line.text).split() for row in rows)
    sizes = {tuple(len(part.split() if are_spaced else part) for part in row) for row in parts}
    return len(sizes) > 2


def _with_pencil_marks(tokens: list[Token], side: int) -> list[Token]:
    """In a small grid without blanks, `2479` is four candidates, and `<3>` or `u3` a digit."""
    if side > 9:
        return tokens
    texts = [_MARKED.sub(r"\1\2", token) if isinstance(token, str) else "" for token in tokens]
    if not all(alphabets.symbol(text).strip("0X") for text in texts):
        return list(texts)
    return [tuple(marks[1]) if (marks := _MARKS.fullmatch(text)) else text for text in texts]


def _drawn_box(rows: Sequence[Row], group: int | None) -> Box | None:
    """The boxes that bars between the columns, or else borders between the rows, show."""
    side = len(rows)
    heights = {end - start for start, end in pairwise(_band_edges(rows))}
    height = heights.pop() if len(heights) == 1 else 1
    if group and side % group == 0 and group < side and height in (1, side, side // group):
        return side // group, group
    return (height, side // height) if 1 < height < side and not group else None


def _band_edges(rows: Sequence[Row]) -> list[int]:
    return [0, *(index for index, row in enumerate(rows) if index and row.after_border), len(rows)]


def _spaced(rows: list[Row], stated: Statements, reading: Reading) -> Draft | None:
    """The draft of a grid whose blanks are spaces, or None if the rows are not such a grid."""
    lines = [row.line.number for row in rows]
    if len(rows) == 1 and re.fullmatch(r"[1-9 ]{81}", text := rows[0].line.text) and "  " in text:
        return Draft(list(text.replace(" ", ".")), lines, stated)
    if not has_boxes(len(rows)) or sum(len(row.cells) >= len(rows) for row in rows) > len(rows) / 2:
        return None
    written = Counter("".join(row.line.text for row in rows).upper())
    zeros_allowed = len(rows) if len(rows) > 9 else 0  # A large grid may have 0 as a digit.
    if written["X"] > len(rows) or _symbols(rows).count("0") > zeros_allowed:
        return None  # The blanks are X or 0, not spaces.
    found = cells_by_column(
        [row.line.text for row in rows], lambda text: reading.notice(lines[0], text)
    )
    if not found or all(all(row) for row in found[0]):
        return None
    cells = [cell for row in found[0] for cell in row]
    digits = [alphabets.symbol(str(cell)) for cell in cells]
    if len(rows) >= 8 and any(digits) and alphabets.fits(digits, len(rows) // 2):
        return None  # The rows are smaller grids, one above the other.
    return Draft(cells, lines, stated, _drawn_box(rows, found[1]))


def _wrapped(rows: list[Row], stated: Statements, reading: Reading) -> Draft | None:
    """Rejoin a grid whose rows were wrapped. Irregular line lengths mean a misplaced cell."""
    widths = [len(row.cells) for row in rows]
    side = isqrt(sum(widths))
    if len(rows) < 2 or side * side != sum(widths) or not has_boxes(side) or set(widths) == {side}:
        return None
    ends = list(accumulate(widths))
    one_row = widths[: ends.index(side) + 1] if side in ends else []
    by_row = widths == one_row * side
    if not (by_row or len(set(widths[:-1])) == 1) or len(rows) == side:
        return None
    if max(widths) < side and not is_wrapped(rows) and (len(set(widths)) == 1 or not by_row):
        return None
    if max(widths) > side and has_boxes(isqrt(widths[0])) and isqrt(widths[0]) ** 2 == widths[0]:
        return None  # Four lines of 81 are four puzzles.
    return Draft([cell for row in rows for cell in row.cells], [rows[0].line.number], stated)


def _symbols(rows: Sequence[Row]) -> list[str]:
    return [alphabets.symbol(cell) for row in rows for cell in row.cells if isinstance(cell, str)]
