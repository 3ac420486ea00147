"""Read a multigrid from lines that have spaces or empty fields where the board has no cell."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.rule import Position
from sudokulab.formats import alphabets, multigrids
from sudokulab.formats.draft import Draft, Entry, Reading, Token
from sudokulab.formats.multigrids import GAP
from sudokulab.formats.statements import Statements
from sudokulab.formats.text.lines import BARS, delimiter_of, fields

_CELL = re.compile(r"[\w.*?-]")
_STRAY = re.compile(rf"""[^0-9._*?xX\s,;"{BARS}-]""")  # Up to two may be typos.
_NUMBER = re.compile(r"(?<![^\s,;|])[1-9][0-9](?![^\s,;|])")  # a two-digit number
_FEWEST_ROWS, _MOST_ROWS = 4, 400


def multigrid_in(
    texts: Sequence[str], lines: Sequence[int], stated: Statements, reading: Reading
) -> Entry | None:
    """The entry for a multigrid that is no full square, or None if the lines are something else."""
    try:
        draft = _draft(texts, lines, stated)
    except InputError as error:
        return reading.invalid(lines[0], str(error))
    return draft.finish(reading) if draft else None


def _draft(texts: Sequence[str], lines: Sequence[int], stated: Statements) -> Draft | None:
    if not _may_be_rows(texts):
        return None
    dashes_are_blanks = any("-" in text and re.search("[1-9]", text) for text in texts)
    if not dashes_are_blanks:
        texts = [text for text in texts if "-" not in text]
    rows = _by_fields(texts) if all(map(delimiter_of, texts)) else _by_columns(texts)
    cells = {
        Position(r, c): token
        for r, row in enumerate(rows, 1)
        for c, token in enumerate(row, 1)
        if token != GAP
    }
    boards = [
        *multigrids.stated_boards(stated.layout, stated.box),
        *multigrids.known_boards(len(rows)),
    ]
    if not cells:
        return None
    if len(cells) == len(rows) * len(rows[0]):
        extent = len(rows), len(rows[0])
        if extent[0] == extent[1] or all(board.extent != extent for board in boards):
            return None
        return Draft(_flat(rows), lines, stated, width=extent[1])
    if any(board.positions == list(cells) for board in boards) or _are_overlapping_grids(cells):
        return Draft(_flat(rows), lines, stated, width=len(rows[0]))
    without_gaps = [[token for token in row if token != GAP] for row in rows]
    return _by_lengths(without_gaps, boards, lines, stated)


def _may_be_rows(texts: Sequence[str]) -> bool:
    """Whether the lines may be a multigrid: no words, no two-digit numbers, and no full square."""
    if not _FEWEST_ROWS <= len(texts) <= _MOST_ROWS:
        return False
    has_words = any(islice(_STRAY.finditer("".join(texts)), 2, 3))
    has_numbers = len(texts) > 9 and any(map(_NUMBER.search, texts))
    is_square = {len(_CELL.findall(text)) for text in texts} == {len(texts)}
    return not (has_words or has_numbers or is_square)


def _flat(rows: list[list[str]]) -> list[Token]:
    return [token for row in rows for token in row]


def _by_columns(texts: Sequence[str]) -> list[list[str]]:
    """The tokens of each row, aligned by character column, so any spacing and any bars work."""
    found = [
        {cell.start(): cell[0] for cell in _CELL.finditer(text.expandtabs())} for text in texts
    ]
    columns = sorted({column for row in found for column in row})
    return [[row.get(column, GAP) for column in columns] for row in found]


def _by_fields(texts: Sequence[str]) -> list[list[str]]:
    """The tokens of each CSV row. An empty field is a gap if blanks have their own symbol."""
    rows = [[field.strip() for field in fields(text, delimiter_of(text) or ",")] for text in texts]
    has_blank_symbol = any(
        field and not alphabets.symbol(field).strip("0X") for row in rows for field in row
    )
    if has_blank_symbol:
        rows = [row for row in rows if any(row)]
        used = [column for row in rows for column, field in enumerate(row) if field]
        columns, empty = range(min(used), max(used) + 1), GAP
    else:
        columns, empty = range(max(map(len, rows))), ""
    return [["".join(row[column : column + 1]) or empty for column in columns] for row in rows]


def _are_overlapping_grids(cells: dict[Position, str]) -> bool:
    """Whether the cells are overlapping grids, and not stacked grids or one grid with labels."""
    side = multigrids.shortest_run(cells)
    corners, _ = multigrids.grids_in(cells, side)
    if any(
        max(abs(a.row - b.row), abs(a.column - b.column)) < 2 for a, b in combinations(corners, 2)
    ):
        return False
    is_wide_enough = all(int(token) <= side for token in cells.values() if token.isdigit())
    return is_wide_enough and len(corners) > 1 and len(cells) < len(corners) * side**2


def _by_lengths(
    rows: list[list[str]], boards: list[Board], lines: Sequence[int], stated: Statements
) -> Draft | None:
    """Match the number of cells in each row to a layout, for gaps that do not line up."""
    boards = [board for board in boards if board.extent[0] == len(rows)]
    misfits = [_wrong_lengths(rows, board) for board in boards]
    if not boards or len(fewest := min(misfits, key=len)) > 2:
        _refuse_wrong_height(rows)
        return None
    board = boards[misfits.index(fewest)]
    for number, wanted in fewest:
        count = len(rows[number - 1])
        raise InputError(f"Row {number} has {count} cells, but that row of a {board} has {wanted}.")
    if not stated.layout and any(
        other != board for other, bad in zip(boards, misfits, strict=True) if not bad
    ):
        raise InputError(f"The gaps do not line up, so this may be a {board} or its mirror image.")
    held, (height, width) = dict(zip(board.positions, _flat(rows), strict=True)), board.extent
    places = (Position(r, c) for r in range(1, height + 1) for c in range(1, width + 1))
    return Draft([held.get(at, GAP) for at in places], lines, stated, width=width)


def _refuse_wrong_height(rows: list[list[str]]) -> None:
    """Raise InputError if the rows fit a named layout but for one missing or extra row."""
    lengths = Counter(map(len, rows))
    for board in [*multigrids.known_boards(len(rows) + 1), *multigrids.known_boards(len(rows) - 1)]:
        wanted = Counter(Counter(at.row for at in board.positions).values())
        if len(wanted) > 1 and (wanted - lengths).total() + (lengths - wanted).total() == 1:
            raise InputError(f"{len(rows)} rows, but a {board} has {board.extent[0]}.")


def _wrong_lengths(rows: list[list[str]], board: Board) -> list[tuple[int, int]]:
    """The row number and the expected length, for each row whose length is wrong."""
    lengths = Counter(at.row for at in board.positions)
    return [(n, lengths[n]) for n, row in enumerate(rows, 1) if len(row) != lengths[n]]
