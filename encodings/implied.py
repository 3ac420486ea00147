"""Sums that the cages of a killer imply: what setters call innies and outies.

Some whole units have a known sum. Take away the cages that lie inside them, and the cells left
over have a known sum too. These add no rule, but a solver would be slow to find them itself.
"""

from collections.abc import Iterator
from itertools import combinations

from sudokulab.core.board import Board, Cells
from sudokulab.encodings.lowering import Primitives, distinct_sum
from sudokulab.rules import Cage


def implied_sums(board: Board) -> Primitives:
    """Each sum of different digits that follows from the units and the cages."""
    cages = [
        (frozenset(cells), rule.value)
        for rule, cells in board.scopes
        if isinstance(rule, Cage) and rule._means(Cage) and rule.value
    ]
    if not cages:
        return
    groups = [*map(frozenset, board.units), *(cells for cells, _ in cages)]
    found: dict[Cells, int] = {}
    for area in _areas(board):
        total = len(area) * (board.side + 1) // 2
        left, spilled = set(area), set[int]()
        for cells, value in cages:
            if cells <= left:
                left, total = left - cells, total - value
        found[tuple(sorted(left))] = total
        for cells, value in cages:
            if cells & left and cells & area <= left and not cells & spilled:
                left, spilled, total = left - cells, spilled | (cells - area), total - value
        if not left:
            found[tuple(sorted(spilled))] = -total
    for rest, total in found.items():  # Only sums of distinct digits repay their clauses.
        pairs = combinations(rest, 2)
        if 0 < len(rest) < board.side and all(any({*two} <= it for it in groups) for two in pairs):
            yield from distinct_sum(rest, total, board.side)


def _areas(board: Board) -> Iterator[frozenset[int]]:
    """Single units, runs of rows or of columns, and pairs of boxes: always without overlap."""
    named = dict(zip(board.unit_names, map(frozenset, board.units), strict=True))
    yield from named.values()
    for kind in ("row", "column"):
        for first, last in combinations(board.digits, 2):
            run = [named.get(f"{kind} {number}", frozenset()) for number in range(first, last + 1)]
            if len(area := frozenset().union(*run)) == len(run) * board.side:
                yield area
    boxes = [cells for name, cells in named.items() if name.startswith(("box", "region"))]
    yield from (a | b for a, b in combinations(boxes, 2) if a.isdisjoint(b))
