"""Add implied constraints. They remove no solution, but a solver would be slow to find them itself.

Whole units have a known sum. Take away the cages that lie inside them, and the cells left over have
a known sum too: what setters call innies and outies. The cages are taken from the puzzle, which
every solution must keep. `long_sums.py` has the other kinds of implied constraint.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, combinations
from operator import or_

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import unknown
from sudokulab.core.masks import digits_of
from sudokulab.core.rule import Revalued
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.lowering.built_in import Primitives, distinct_sum
from sudokulab.encodings.passes.long_sums import shortened, tight_parts
from sudokulab.rules import Cage


@typed
def with_implied(model: Model, level: bool | str = True) -> Model:
    """The model with what its units imply for its cages and its long sums.

    With "short", an innie or outie has at most half a unit's cells, and the shorter form of a long
    sum replaces that sum.
    """
    if isinstance(level, str) and level != "short":
        raise unknown("value of implied", level, ["short"], 'It is True, False or "short".')
    if not (level and model.beyond_units):
        return replace(model, implied=level) if level else model
    board, stated = model.puzzle.board, model.beyond_units
    longest = board.side // 2 if level == "short" else board.side - 1
    shorter = shortened(stated, board)
    implied = [*innies_and_outies(board, longest), *tight_parts(stated, board)]
    if level == "short":
        return replace(model, beyond_units=(*shorter, *implied), implied=level)
    implied += (new for old, new in zip(stated, shorter, strict=True) if new is not old)
    return replace(model, beyond_units=(*stated, *implied), implied=level)


def innies_and_outies(board: Board, longest: int) -> Primitives:
    """Each sum of up to `longest` different digits that follows from the units and the cages."""
    if not (cages := list(_cages(board))):
        return
    found: dict[int, int] = {}
    for area in in_time(_areas(board)):
        total, left, spilled = area.bit_count() * (board.side + 1) // 2, area, 0
        touching = [(cells, value) for cells, value in cages if cells & area]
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
            own = tuple(place - 1 for place in digits_of(rest))
            near = [group for group in groups if (group & rest).bit_count() > 1]
            pairs = (1 << a | 1 << b for a, b in combinations(own, 2))
            if all(any(pair & group == pair for group in near) for pair in pairs):
                yield from distinct_sum(own, total, board.side)


def _cages(board: Board) -> Iterator[tuple[int, int]]:
    """Each cage's cells, and the sum of its digits as they count from 1."""
    for part, cells in board.scopes:
        rule = part.original if isinstance(part, Revalued) else part
        if isinstance(rule, Cage) and rule.is_exactly(Cage) and rule.value:
            yield _bits(cells), rule.value + (1 - rule.lowest_on_board) * len(cells)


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
