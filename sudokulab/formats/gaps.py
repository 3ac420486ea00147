"""Read a multigrid from rows that have spaces or empty fields where the board has no cell."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, islice, product

from sudokulab.core.board import MAX_SIDE, Board
from sudokulab.core.rule import Position
from sudokulab.formats.alphabets import BARS, symbol
from sudokulab.formats.draft import Draft
from sudokulab.formats.multigrids import (
    GAP,
    Cells,
    grids_in,
    known_boards,
    row_lengths,
    stated_boards,
)
from sudokulab.formats.reading import Entry, Reading

Rows = list[list[str]]
Written = Sequence[str | list[str]]  # each row as text, or as its fields

_CELL = re.compile(r"[\w.*?-]")
_STRAY = re.compile(rf"""[^0-9._*?xX\s,;"{BARS}-]""")  # Up to two may be typos.
_NUMBER = re.compile(r"(?<![^\s,;|])[1-9][0-9](?![^\s,;|])")  # a two-digit number


def multigrid_in(written: Written, lines: Sequence[int], reading: Reading) -> Entry | None:
    """The entry if the rows are a multigrid that is no full square, or else None."""
    texts = [row if isinstance(row, str) else ",".join(row) for row in written]
    is_square = {len(_CELL.findall(text)) for text in texts} == {len(texts)}
    has_words = any(islice(_STRAY.finditer("".join(texts)), 2, 3))
    if is_square or has_words or not 4 <= len(texts) <= MAX_SIDE or any(map(_NUMBER.search, texts)):
        return None
    are_fields = all(isinstance(row, list) for row in written)
    if not any("-" in text and re.search("[1-9]", text) for text in texts):
        texts = [text for text in texts if "-" not in text]  # The dashes are borders.
    rows = _by_fields([text.split(",") for text in texts]) if are_fields else _by_columns(texts)
    numbered = ((r, c, token) for r, row in enumerate(rows, 1) for c, token in enumerate(row, 1))
    if not (cells := {Position(r, c): token for r, c, token in numbered if token != GAP}):
        return None
    height, width = len(rows), len(rows[0])
    boards = [*stated_boards(reading.stated.layout, reading.stated.box), *known_boards(height)]
    if len(cells) == height * width:
        if height == width or all(board.extent != (height, width) for board in boards):
            return None
    elif all(board.positions != list(cells) for board in boards) and not _overlap(cells):
        without_gaps = [[token for token in row if token != GAP] for row in rows]
        return _by_lengths(without_gaps, boards, reading)
    return Draft(list(chain(*rows)), reading, lines, width=width).finish()


def _by_columns(texts: Sequence[str]) -> Rows:
    """The tokens of each row, aligned by character column, so any spacing and any bars work."""
    found = [
        {cell.start(): cell[0] for cell in _CELL.finditer(text.expandtabs())} for text in texts
    ]
    columns = sorted(set(chain(*found)))
    return [[row.get(column, GAP) for column in columns] for row in found]


def _by_fields(rows: Rows) -> Rows:
    """The tokens of each row. An empty field is a gap if blanks have their own symbol."""
    found = [{at: field.strip() for at, field in enumerate(row) if field.strip()} for row in rows]
    if all(symbol(field).strip("0X") for row in found for field in row.values()):
        return [[row.get(at, "") for at in range(max(map(len, rows)))] for row in found]
    columns = range(min(chain(*found)), max(chain(*found)) + 1)
    return [[row.get(at, GAP) for at in columns] for row in found if row]


def _overlap(cells: Cells) -> bool:
    """Whether the cells are overlapping grids, and not stacked grids or one grid with labels."""
    side, corners, _ = grids_in(cells)
    steps = (max(abs(a.row - b.row), abs(a.column - b.column)) for a, b in combinations(corners, 2))
    return min(steps, default=0) > 1 and len(cells) < len(corners) * side**2


def _by_lengths(rows: Rows, boards: list[Board], reading: Reading) -> Entry | None:
    """Match the number of cells in each row to a layout, for gaps that do not line up."""
    lengths, near = list(map(len, rows)), known_boards(len(rows) + 1) + known_boards(len(rows) - 1)
    fitting = [board for board in dict.fromkeys(boards) if row_lengths(board) == lengths]
    if len(fitting) > 1 and not reading.stated.layout:
        return reading.invalid(f"The gaps do not tell a {fitting[0]} from its mirror image.")
    for board in fitting:
        held, (height, width) = dict(zip(board.positions, chain(*rows), strict=True)), board.extent
        places = map(Position._make, product(range(1, height + 1), range(1, width + 1)))
        return Draft([held.get(at, GAP) for at in places], reading, width=width).finish()
    for board in boards + near:
        wanted = row_lengths(board)
        surplus = (Counter(lengths) - Counter(wanted)) + (Counter(wanted) - Counter(lengths))
        if surplus.total() == 1 < len(set(wanted)):
            return reading.invalid(f"{len(rows)} rows, but a {board} has {len(wanted)}.")
        wrong = [at for at, length in enumerate(lengths) if [length] != wanted[at : at + 1]]
        if len(wanted) == len(rows) and len(wrong) <= 2:
            found = f"Row {wrong[0] + 1} has {lengths[wrong[0]]} cells"
            return reading.invalid(f"{found}, but that row of a {board} has {wanted[wrong[0]]}.")
    return None
