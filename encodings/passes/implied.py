"""Add implied constraints. They remove no solution, but a solver would be slow to find them itself.

Whole units have a known sum. Take away the cages that lie inside them, and the cells left over have
a known sum too: what setters call innies and outies. The cages are taken from the puzzle, which
every solution must keep. `long_sums.py` has the other kinds of implied constraint.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import accumulate, combinations
from operator import or_

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import unknown
from sudokulab.core.masks import digits_of
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.constraints.primitives import Linear
from sudokulab.encodings.lowering.built_in import Primitives, distinct_sum
from sudokulab.encodings.passes.long_sums import shortened, tight_parts
from sudokulab.rules import Cage

_LEVELS = ["short", "wide"]
_LONGEST_LINEAR = 4  # cells. A longer sum of digits that may repeat costs cp more than it saves.


@typed
def with_implied(model: Model, level: bool | str = True) -> Model:
    """The model with what its units imply for its cages and its long sums.

    With "short", an innie or outie has at most half a unit's cells, and the shorter form of a long
    sum replaces that sum. "wide" adds short sums whose digits may repeat, and innies minus outies.
    """
    if isinstance(level, str) and level not in _LEVELS:
        raise unknown("value of implied", level, _LEVELS, 'It is True, False, "short" or "wide".')
    if not (level and model.beyond_units):
        return replace(model, implied=level) if level else model
    board, stated = model.puzzle.board, model.beyond_units
    longest = board.side // 2 if level == "short" else board.side - 1
    shorter = shortened(stated, board)
    longest_linear = _LONGEST_LINEAR if level == "wide" else 0
    implied = [*innies_and_outies(board, longest, longest_linear), *tight_parts(stated, board)]
    if level == "short":
        return replace(model, beyond_units=(*shorter, *implied), implied=level)
    implied += (new for old, new in zip(stated, shorter, strict=True) if new is not old)
    return replace(model, beyond_units=(*stated, *implied), implied=level)


def innies_and_outies(board: Board, longest: int, longest_linear: int = 0) -> Primitives:
    """The sums that follow from the units and the cages.

    A sum whose digits must all differ becomes a cage, if it has at most `longest` cells. Any other
    sum becomes a `Linear`, if it has at most `longest_linear` cells.
    """
    summed = [
        (cells, rule.value)
        for rule, cells in board.scopes
        if isinstance(rule, Cage) and rule.is_exactly(Cage) and rule.value
    ]
    if not summed:
        return
    groups_of: list[list[int]] = [[] for _ in board.cells]
    for cells in [*board.units, *(cells for cells, _ in summed)]:
        group = _bits(cells)
        for cell in cells:
            groups_of[cell].append(group)
    cages = [(_bits(cells), value) for cells, value in summed]
    sums = _leftover_sums(board, cages, with_differences=longest_linear > 0)
    for (added, taken), total in sums.items():
        size = (added | taken).bit_count()
        if 0 < size <= max(longest, longest_linear):
            own, others = _cells(added), _cells(taken)
            seen = (reduce(or_, groups_of[cell], 1 << cell) for cell in own)
            if not taken and size <= longest and all(group & added == added for group in seen):
                yield from distinct_sum(own, total, board.side)
            elif size <= longest_linear:
                yield Linear((*own, *others), [1] * len(own) + [-1] * len(others), total)


def _leftover_sums(
    board: Board, cages: list[tuple[int, int]], with_differences: bool
) -> dict[tuple[int, int], int]:
    """Map two sets of cells to the sum of the first minus the sum of the second.

    Each area gives the sum of its innies, and that of its outies if the cages cover it. For those
    the second set is empty. `with_differences` adds the area's innies minus its outies.
    """
    found: dict[tuple[int, int], int] = {}
    for area in in_time(_areas(board)):
        total, left, crossing = area.bit_count() * (board.side + 1) // 2, area, []
        for cells, value in cages:
            if (inside := cells & left) == cells:
                left, total = left ^ cells, total - value
            elif inside:
                crossing.append((cells, cells & area, value))
        found[left, 0] = total
        innies, outies, difference = _subtract_cages(crossing, left, total)
        if not innies:
            found[outies, 0] = -difference
        if with_differences:  # Subtracting a cage leaves fewer cells only if most of it is inside.
            most_inside = [
                cage for cage in crossing if 2 * cage[1].bit_count() > cage[0].bit_count()
            ]
            innies, outies, difference = _subtract_cages(most_inside, left, total)
            if innies and outies:
                found[innies, outies] = difference
    return found


def _subtract_cages(
    crossing: list[tuple[int, int, int]], left: int, total: int
) -> tuple[int, int, int]:
    """Subtract cages that cross an area's border from the cells `left`, which add up to `total`.

    The result is the innies that remain, the outies, and the innies' sum minus the outies' sum.
    """
    spilled = 0
    for cells, inside, value in crossing:
        if inside & left == inside and not cells & spilled:
            left, spilled, total = left ^ inside, spilled | cells ^ inside, total - value
    return left, spilled, total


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
    return sum([1 << cell for cell in cells])


def _cells(bits: int) -> Cells:
    return tuple([place - 1 for place in digits_of(bits)])
