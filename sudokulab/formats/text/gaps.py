"""Lines that are the rows of a multigrid, with spaces or empty fields where there is no cell."""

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
_STRAY = re.compile(rf"""[^0-9._*?xX\s,;"{BARS}-]""")  # Two of these may be typos.
_NUMBER = re.compile(r"(?<![^\s,;|])[1-9][0-9](?![^\s,;|])")  # as in one large grid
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
    if not any("-" in it and re.search("[1-9]", it) for it in texts):  # Then dashes are borders.
        texts = [it for it in texts if "-" not in it]
    rows = _by_fields(texts) if all(map(delimiter_of, texts)) else _by_columns(texts)
    cells = {Position(r, c): it for r, row in enumerate(rows, 1) for c, it in enumerate(row, 1)}
    cells = {at: it for at, it in cells.items() if it != GAP}
    boards = [
        *multigrids.stated_boards(stated.layout, stated.box),
        *multigrids.known_boards(len(rows)),
    ]
    if not cells:
        return None
    if len(cells) == len(rows) * len(rows[0]):
        extent = len(rows), len(rows[0])
        if extent[0] == extent[1] or all(it.extent != extent for it in boards):
            return None
        return Draft(_flat(rows), lines, stated, width=extent[1])
    if any(it.positions == list(cells) for it in boards) or _are_overlapping_grids(cells):
        return Draft(_flat(rows), lines, stated, width=len(rows[0]))
    return _by_lengths([[it for it in row if it != GAP] for row in rows], boards, lines, stated)


def _may_be_rows(texts: Sequence[str]) -> bool:
    """Not if they have words or the numbers of one large grid, or are a full square."""
    if not _FEWEST_ROWS <= len(texts) <= _MOST_ROWS:
        return False
    has_words = any(islice(_STRAY.finditer("".join(texts)), 2, 3))
    has_numbers = len(texts) > 9 and any(map(_NUMBER.search, texts))
    is_square = {len(_CELL.findall(it)) for it in texts} == {len(texts)}
    return not (has_words or has_numbers or is_square)


def _flat(rows: list[list[str]]) -> list[Token]:
    return [it for row in rows for it in row]


def _by_columns(texts: Sequence[str]) -> list[list[str]]:
    """A column of cells is wherever some line has one, so any spacing and any bars will do."""
    found = [{it.start(): it[0] for it in _CELL.finditer(text.expandtabs())} for text in texts]
    columns = sorted({column for row in found for column in row})
    return [[row.get(column, GAP) for column in columns] for row in found]


def _by_fields(texts: Sequence[str]) -> list[list[str]]:
    """An empty field is a gap if the blanks have a sign of their own."""
    rows = [[it.strip() for it in fields(text, delimiter_of(text) or ",")] for text in texts]
    has_sign = any(it and not alphabets.symbol(it).strip("0X") for row in rows for it in row)
    rows = [row for row in rows if any(row) or not has_sign]
    used = [n for row in rows for n, it in enumerate(row) if it] or [0]
    columns = range(min(used), max(used) + 1) if has_sign else range(max(map(len, rows)))
    return [["".join(row[n : n + 1]) or GAP * has_sign for n in columns] for row in rows]


def _are_overlapping_grids(cells: dict[Position, str]) -> bool:
    """Not grids that are merely printed one below the other, or one grid and its labels."""
    side = multigrids.shortest_run(cells)
    corners, _ = multigrids.grids_in(cells, side)
    if any(abs(a.row - b.row) < 2 > abs(a.column - b.column) for a, b in combinations(corners, 2)):
        return False
    is_wide_enough = all(int(it) <= side for it in cells.values() if it.isdigit())
    return is_wide_enough and len(corners) > 1 and len(cells) < len(corners) * side**2


def _by_lengths(
    rows: list[list[str]], boards: list[Board], lines: Sequence[int], stated: Statements
) -> Draft | None:
    """Where the gaps do not line up, the number of cells in each row can still show the layout."""
    boards = [it for it in boards if it.extent[0] == len(rows)]
    misfits = [_misfits(rows, it) for it in boards]
    if not boards or len(fewest := min(misfits, key=len)) > 2:
        _refuse_wrong_height(rows)
        return None
    board = boards[misfits.index(fewest)]
    for number, wanted in fewest:
        count = len(rows[number - 1])
        raise InputError(f"Row {number} has {count} cells, but that row of a {board} has {wanted}.")
    if not stated.layout and any(
        it != board for it, bad in zip(boards, misfits, strict=True) if not bad
    ):
        raise InputError(f"The gaps do not line up, so this may be a {board} or its mirror image.")
    held, (height, width) = dict(zip(board.positions, _flat(rows), strict=True)), board.extent
    places = (Position(r, c) for r in range(1, height + 1) for c in range(1, width + 1))
    return Draft([held.get(at, GAP) for at in places], lines, stated, width=width)


def _refuse_wrong_height(rows: list[list[str]]) -> None:
    """Raise InputError if the rows are those of a named layout, with one less or one more."""
    lengths = Counter(map(len, rows))
    for board in [*multigrids.known_boards(len(rows) + 1), *multigrids.known_boards(len(rows) - 1)]:
        wanted = Counter(Counter(at.row for at in board.positions).values())
        if len(wanted) > 1 and (wanted - lengths).total() + (lengths - wanted).total() == 1:
            raise InputError(f"{len(rows)} rows, but a {board} has {board.extent[0]}.")


def _misfits(rows: list[list[str]], board: Board) -> list[tuple[int, int]]:
    """The number of each row that has the wrong length, and the right one."""
    lengths = Counter(at.row for at in board.positions)
    return [(n, lengths[n]) for n, row in enumerate(rows, 1) if len(row) != lengths[n]]
