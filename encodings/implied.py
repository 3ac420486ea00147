"""Sums that the cages of a killer imply: what setters call innies and outies.

Some whole units have a known sum. Take away the cages that lie inside them, and the cells left
over have a known sum too. These add no rule, but a solver would be slow to find them itself.
"""

from collections.abc import Iterator
from itertools import accumulate, combinations
from operator import or_

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.masks import digits_of
from sudokulab.encodings.lowering import Primitives, distinct_sum
from sudokulab.rules import Cage


def implied_sums(board: Board, longest: int) -> Primitives:
    """Each sum of up to `longest` different digits that follows from the units and the cages."""
    cages = [
        (_bits(cells), rule.value)
        for rule, cells in board.scopes
        if isinstance(rule, Cage) and rule.is_exactly(Cage) and rule.value
    ]
    if not cages:
        return
    found: dict[int, int] = {}
    for area in in_time(_areas(board)):
        total, left, spilled = area.bit_count() * (board.side + 1) // 2, area, 0
        touching = [it for it in cages if it[0] & area]
        for cells, value in touching:
            if cells & left == cells:
                left, total = left ^ cells, total - value
        found[left] = total
        for cells, value in touching:
            if (inside := cells & area) & left == inside and not cells & spilled:
                left, spilled, total = left ^ inside, spilled | cells ^ inside, total - value
        if not left:
            found[spilled] = -total
    groups = [*map(_bits, board.units), *(cells for cells, _ in cages)]
    for rest, total in found.items():  # Only sums of distinct digits repay their clauses.
        if 0 < rest.bit_count() <= longest:
            own, near = _cells(rest), [it for it in groups if (it & rest).bit_count() > 1]
            pairs = (1 << a | 1 << b for a, b in combinations(own, 2))
            if all(any(two & it == two for it in near) for two in pairs):
                yield from distinct_sum(own, total, board.side)


def _areas(board: Board) -> Iterator[int]:
    """Single units, runs of rows or of columns, and pairs of boxes: always without overlap."""
    named = dict(zip(board.unit_names, map(_bits, board.units), strict=True))
    yield from named.values()
    for kind in ("row", "column"):
        lines = [named.get(f"{kind} {number}", 0) for number in board.digits]
        for first in range(board.side):
            for count, area in enumerate(accumulate(lines[first:], or_), 1):
                if count > 1 and area.bit_count() == count * board.side:
                    yield area
    boxes = [cells for name, cells in named.items() if name.startswith(("box", "region"))]
    yield from (a | b for a, b in combinations(boxes, 2) if not a & b)


def _bits(cells: Cells) -> int:
    """A set of cells as the bits of an integer."""
    return sum(1 << cell for cell in cells)


def _cells(bits: int) -> Cells:
    return tuple(place - 1 for place in digits_of(bits))
