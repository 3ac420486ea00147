"""Givens as a row, a column and a digit each: `1 6 8`, a fact `initial(1,6,8).`, or `168 0`.

The last is a unit clause of the formula that SAT courses use. For a 16x16 its number is in base 17.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from sudokulab.core.board import MAX_SIDE, a_board, squarest_box
from sudokulab.formats.draft import USUAL_SIDES, Draft, Entry, Reading, boxes_fit
from sudokulab.formats.statements import Statements

Given = Sequence[int]  # a row, a column and a digit, or else the one number of a clause


def are_givens(triples: Sequence[Given]) -> bool:
    """Not if they are a grid with three cells on a line, which has blanks and is in no order."""
    return all(it[-1] for it in triples) or _are_in_order(triples)


def order_in(header: str) -> list[int]:
    """Where a header has the row, the column and the digit, if it names them all."""
    places = [re.search(it, header.lower()) for it in ("row", "col", "val|digit|num")]
    starts = [it.start() for it in places if it]
    return [sorted(starts).index(it) for it in starts] if len(starts) == 3 else []


def givens_in(items: Any) -> list[Given]:
    """The triples of a list, nested or flat, or none if it holds something else."""
    if not isinstance(items, list) or len(items) < 4:
        return []
    keys = list(items[0]) if isinstance(items[0], dict) else []
    if len(keys) == 3 and (order := order_in(str(keys))):
        keys = [keys[at] for at in order]
        items = [isinstance(it, dict) and len(it) == 3 and list(map(it.get, keys)) for it in items]
    is_flat = type(items[0]) is int
    triples = [items[at : at + 3] for at in range(0, len(items), 3)] if is_flat else items
    if len(triples) < 4 + 3 * is_flat or not all(map(_is_triple, triples)):
        return []
    return triples if (_are_in_order if is_flat else are_givens)(triples) else []


def from_coordinates(
    givens: Sequence[Given], line: int, stated: Statements, reading: Reading
) -> Entry:
    """The puzzle with these givens, on the smallest usual board that holds them."""
    if list(givens[0]) == [9, 3, 3] and _are_in_order(givens[1:]):
        givens = givens[1:]  # a header with the size and the boxes
    base, are_clauses = 17 if max(it[0] for it in givens) > 999 else 10, len(givens[0]) == 1
    triples = [
        (it[0] // base**2, *divmod(it[0] % base**2, base)) if are_clauses else it for it in givens
    ]
    if are_clauses and not all(map(all, triples)):
        return reading.invalid(line, "These DIMACS clauses are not a row, a column and a digit.")
    first = min(1, *(n for it in triples for n in it[:2]))
    top = max(max(row + 1 - first, column + 1 - first, digit) for row, column, digit in triples)
    side = next((it for it in ((4, 9, 16) if are_clauses else USUAL_SIDES) if it >= top), MAX_SIDE)
    side = min(reading.box[0] * reading.box[1], MAX_SIDE) if reading.box else side
    if top > side:
        return reading.invalid(line, f"{top} is too large for {a_board(side)}.")
    if len(triples) < side**2 and not all(digit for *_, digit in triples):
        return reading.invalid(line, "0 may be a digit or a blank here. Count the digits from 1.")
    tokens, order = _tokens(triples, side, first), "row, column and digit"
    if all(map(all, triples)) and not (are_clauses or _is_sound(tokens, side)):
        turned = _tokens([(row, column, digit) for digit, row, column in triples], side, 1)
        if _is_sound(turned, side):
            tokens, order = turned, "digit, row and column, since the givens clash the other way"
    if not tokens:
        return reading.invalid(line, "One cell is given two digits.")
    if not are_clauses:
        reading.notice(line, f"These are read as {order}. Rows and columns count from {first}.")
    if not reading.box and (top < side or len(triples) < side):
        reading.notice(line, f"The board is taken to be {a_board(side)}. --box settles it.")
    return Draft(tokens, [line], stated).finish(reading)


def _is_triple(item: Any) -> bool:
    return isinstance(item, list) and [type(n) is int and 0 <= n < 100 for n in item] == [True] * 3


def _tokens(triples: Sequence[Given], side: int, first: int) -> list[str]:
    """The cells, or none if one is given two digits."""
    held = {((row - first) * side + column - first): digit for row, column, digit in triples}
    is_twice = len(held) < len(set(map(tuple, triples)))
    return [] if is_twice else [str(held.get(cell) or "") for cell in range(side**2)]


def _is_sound(tokens: list[str], side: int) -> bool:
    """Only the boxes can tell the order of the three, as rows and columns allow any."""
    return bool(tokens) and boxes_fit(tuple(int(it or 0) for it in tokens), *squarest_box(side))


def _are_in_order(givens: Sequence[Given]) -> bool:
    return all(tuple(a[:2]) < tuple(b[:2]) for a, b in pairwise(givens))
