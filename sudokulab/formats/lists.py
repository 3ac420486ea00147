"""Read a list that is one puzzle: its cells, its rows, or its givens as triples."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from itertools import islice
from math import isqrt
from typing import Any, NamedTuple

from sudokulab.core.board import MAX_SIDE
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import Token
from sudokulab.formats.coordinates import from_coordinates, givens_in
from sudokulab.formats.draft import Draft, not_square
from sudokulab.formats.gaps import multigrid_in
from sudokulab.formats.reading import Entry, Reading


class Name(NamedTuple):
    """A name or an expression that a program has in place of a value."""

    text: str


def read_list(items: list[Any], lines: Sequence[int], reading: Reading) -> Entry | None:
    """The entry if the items are one puzzle, or else None. `lines` may have each one's line."""
    if _is_one_hot(_bits(items)):
        return reading.invalid("This is a one-hot array. Give a digit for each cell.")
    if givens := givens_in(items):
        return from_coordinates(givens, reading)
    if _are_cells(items):
        return _entry(items, (), reading)
    if not all(isinstance(row, str | list) for row in items):
        return None
    if 4 <= len(items) <= MAX_SIDE and not len(items) == len(items[0]) <= 9:
        rows = [row if isinstance(row, str) else list(map(str, map(_token, row))) for row in items]
        if multigrid := multigrid_in(rows, lines, reading):
            return multigrid
    return _grid(items, lines, reading) if _is_grid(items) else None


def resembles_puzzle(items: list[Any]) -> bool:
    """Whether a list among other data is cells or rows of cells, even with some damage."""
    if bits := _bits(items):
        return _is_one_hot(bits) or bits.count(1) ** 2 <= len(bits)  # A denser one is a mask.
    if len(items) < 4 or not (_are_cells(items) or all(map(_may_be_a_row, items))):
        return False
    if isinstance(items[0], str) and not _are_cells(items):
        return alphabets.spell_a_puzzle("".join(map(str, items)))
    cells = [str(_token(cell)) for cell in islice(_leaves(items), MAX_SIDE**2)]
    return alphabets.are_nearly_a_puzzle(cells) and not all("." in cell[1:] for cell in cells)


def _entry(cells: list[Any], lines: Sequence[int], reading: Reading) -> Entry:
    """The entry for cells that may have another sign for a blank: a name, or a token id of 1."""
    tokens, side = list(map(_token, cells)), isqrt(len(cells))
    names = [cell for cell in cells if isinstance(cell, Name)]
    has_blanks, ids = "" in tokens or "0" in tokens, alphabets.numbers(side + 1)
    are_ids = {*tokens} <= {*ids} and not reading.alphabet
    if not has_blanks and len(names) > 3 and len(set(names)) == 1 and names[0].text.isidentifier():
        reading.notice(f"The name {names[0].text[:20]} is read as a blank.")
        tokens = ["" if token == _token(names[0]) else token for token in tokens]
    elif 2 * side < tokens.count("1") < len(tokens) and are_ids:
        reading.notice("Numbers are read as shifted, with 1 as a blank. --alphabet settles it.")
        tokens = [str(ids.index(token)) for token in tokens]
    return Draft(tokens, reading, lines).finish()


def _are_cells(items: list[Any]) -> bool:
    """Whether the items could be single cells: no list, no dictionary and no long string."""
    is_long = any(isinstance(item, str) and len(item) > 3 for item in items)
    return not (is_long or any(isinstance(item, list | dict) for item in items))


def _is_one_hot(bits: list[Any]) -> bool:
    """Whether there is a bit for each digit of each cell of some board, and maybe for a blank."""
    side = int(len(bits) ** (1 / 3) + 0.01)
    return side > 3 and len(bits) in (side**3, side**3 + side**2) and bits.count(1) >= side


def _bits(items: list[Any]) -> list[Any]:
    """The flattened items if there are at least 16 and all are 0 or 1, or else []."""
    bits = list(_leaves(items)) if all(leaf in (0, 1) for leaf in _leaves(items)) else []
    return bits if len(bits) >= 16 else []


def _leaves(items: list[Any]) -> Iterator[Any]:
    for item in items:
        yield from _leaves(item) if isinstance(item, list) else [item]


def _may_be_a_row(row: Any) -> bool:
    if isinstance(row, str):
        is_short = len(row) <= alphabets.LONGEST_ROW * (2 if " " in row else 1)
        return is_short and not re.search(r"[\[\n:~]", row)
    return isinstance(row, list) and not any(isinstance(cell, dict) for cell in row)


def _is_grid(items: list[Any]) -> bool:
    """Whether the items are the rows of one puzzle, and not a puzzle each."""
    if not all(map(_may_be_a_row, items)):
        return False
    first = items[0]
    if isinstance(first, list) and not _are_cells(first):
        return len(items) == len(first) and _has_pencil_marks(items)
    side = isqrt(len(first))
    if side < 4 or (len(first) > MAX_SIDE and len(items) != len(first)):
        return side < 4
    tokens = (_token(cell) for row in items[:MAX_SIDE] for cell in _cells_of(row))
    given = [symbol for symbol in alphabets.symbols_of(tokens) if symbol.strip("0")]
    if len(items) == len(first):
        # Few givens fit one sparse grid better than a puzzle in each row.
        return len(given) <= side * len(items) or not alphabets.fits(given, side)
    return side * side != len(first) and not alphabets.fits(given, side + 1)


def _has_pencil_marks(rows: list[Any]) -> bool:
    """Whether lists nested three deep are one grid of pencil marks, and not a list of grids.

    In a list of grids the innermost lists are rows: all of full length, or with a 0 for a blank.
    """
    lists = [cell for row in rows for cell in row if isinstance(cell, list)]
    if not lists or not all(type(mark) is int and mark > 0 for cell in lists for mark in cell):
        return False
    return len(lists) < len(rows) ** 2 or any(len(cell) != len(rows) for cell in lists)


def _grid(rows: list[Any], lines: Sequence[int], reading: Reading) -> Entry:
    cells = list(map(_cells_of, rows))
    if len({len(row) for row in cells}) == 1 and len(cells[0]) != len(rows):
        return reading.invalid(not_square(len(rows), len(cells[0])))
    for index, row in enumerate(cells):
        if len(row) != len(rows):
            text = f"Row {index + 1} has {len(row)} cells, but there are {len(rows)} rows."
            return reading.invalid(text, lines[index] if lines else 0)
    return _entry([cell for row in cells for cell in row], lines, reading)


def _cells_of(row: str | list[Any]) -> list[Any]:
    """A row's cells. A space in a string parts two cells if it parts all, and else is a blank."""
    if isinstance(row, str) and re.fullmatch(r"\S{1,3}(?: \S{1,3})+", row):
        return row.split()
    return list(row)


def _token(cell: Any) -> Token:
    if type(cell) is int and abs(cell) < 1000:
        return str(cell)
    if isinstance(cell, list):
        return tuple(str(_token(mark)) for mark in cell)
    if cell is None or cell != cell:  # NaN
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, str):
        return cell.strip()
    return f"{cell.text}?" if isinstance(cell, Name) else reprlib.repr(cell)
