"""Read a puzzle that lists its givens by row, column and digit.

A given is written `1 6 8`, as a fact `initial(1,6,8).`, or as an object with those three keys.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from sudokulab.core.board import MAX_SIDE, a_board, squarest_box
from sudokulab.formats.draft import USUAL_SIDES, Draft, boxes_fit
from sudokulab.formats.reading import Entry, Reading

Given = Sequence[int]  # a row, a column and a digit


def order_in(header: str) -> list[int]:
    """The indices of row, column and digit in a header, or [] unless it names all three."""
    places = [re.search(word, header.lower()) for word in ("row", "col", "val|digit|num")]
    starts = [place.start() for place in places if place]
    return [sorted(starts).index(start) for start in starts] if len(starts) == 3 else []


def givens_in(items: Any) -> list[Given]:
    """The triples in a nested or flat list, or [] if the list holds anything else."""
    if not isinstance(items, list) or len(items) < 4:
        return []
    keys = list(items[0]) if isinstance(items[0], dict) else []
    if len(keys) == 3 and (order := order_in(str(keys))):
        items = [isinstance(item, dict) and [item.get(keys[at]) for at in order] for item in items]
    is_flat = type(items[0]) is int
    triples = [items[at : at + 3] for at in range(0, len(items), 3)] if is_flat else items
    if len(triples) < (7 if is_flat else 4) or not all(map(_is_triple, triples)):
        return []
    has_no_zeros = not is_flat and all(triple[-1] for triple in triples)
    return triples if has_no_zeros or _are_in_order(triples) else []


def from_coordinates(triples: list[Given], reading: Reading, are_clauses: bool = False) -> Entry:
    """The puzzle with these givens, on the smallest usual board that holds them."""
    if len(triples) < 3:
        return reading.invalid("This is not one of a list of givens, nor a row of a grid.")
    if list(triples[0]) == [9, 3, 3] and _are_in_order(triples[1:]):
        triples = triples[1:]  # a header with the size and the boxes
    first = min(1, *(index for triple in triples for index in triple[:2]))
    top = max(max(row + 1 - first, column + 1 - first, digit) for row, column, digit in triples)
    sides = (4, 9, 16) if are_clauses else USUAL_SIDES
    side = next((side for side in sides if side >= top), MAX_SIDE)
    side = min(reading.box[0] * reading.box[1], MAX_SIDE) if reading.box else side
    if top > side:
        return reading.invalid(f"{top} is too large for {a_board(side)}.")
    if len(triples) < side**2 and not all(digit for *_, digit in triples):
        return reading.invalid("0 may be a digit or a blank here. Count the digits from 1.")
    tokens, order = _tokens(triples, side, first), "row, column and digit"
    is_order_sure = are_clauses or reading.is_latin or _fits_boxes(tokens, side)
    if all(map(all, triples)) and not is_order_sure:
        turned = _tokens([(row, column, digit) for digit, row, column in triples], side, 1)
        if _fits_boxes(turned, side):
            tokens, order = turned, "digit, row and column, since the givens clash the other way"
    if not tokens:
        return reading.invalid("One cell is given two digits.")
    if not are_clauses:
        reading.notice(f"These are read as {order}. Rows and columns count from {first}.")
    if not reading.box and (top < side or len(triples) < side):
        reading.notice(f"The board is taken to be {a_board(side)}. --box settles it.")
    return Draft(tokens, reading).finish()


def _is_triple(item: Any) -> bool:
    return isinstance(item, list) and [type(n) is int and 0 <= n < 100 for n in item] == [True] * 3


def _tokens(triples: Sequence[Given], side: int, first: int) -> list[str]:
    """The token of every cell, or [] if some cell is given two different digits."""
    held = {((row - first) * side + column - first): digit for row, column, digit in triples}
    is_twice = len(held) < len(set(map(tuple, triples)))
    return [] if is_twice else [str(held.get(cell) or "") for cell in range(side**2)]


def _fits_boxes(tokens: list[str], side: int) -> bool:
    """Whether no box repeats a digit. Rows and columns cannot reveal a triple's order."""
    givens = tuple(int(token or 0) for token in tokens)
    return bool(tokens) and boxes_fit(givens, *squarest_box(side))


def _are_in_order(givens: Sequence[Given]) -> bool:
    return all(tuple(a[:2]) < tuple(b[:2]) for a, b in pairwise(givens))
