"""The named multigrid layouts, such as samurai, and the cells and units of any set of grids."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from sudokulab.core.rule import AllDifferent, Position, Rule

Corners = tuple[Position, ...]  # the top left cell of each grid

ONE_GRID: Corners = (Position(1, 1),)


class Layout(NamedTuple):
    """The corners of a multigrid's 9x9 grids.

    A clueless Sudoku has a tenth grid, of the cells whose row and column are both in `spread`.
    """

    corners: Corners
    spread: tuple[int, ...] = ()

    def spread_units(self) -> Iterator[AllDifferent]:
        """The rows, columns and boxes of the tenth grid, if there is one."""
        rows = [tuple(Position(row, column) for column in self.spread) for row in self.spread]
        for name, cells in _units_of(rows, 3, 3) if rows else ():
            yield AllDifferent(cells, f"{name} of grid {len(self.corners) + 1}")


def _at(*corners: tuple[int, int]) -> Corners:
    return tuple(sorted(Position(*corner) for corner in corners))


def _chequered(rows: int, columns: int) -> Corners:
    """Grids on the black squares of a chequerboard, so that neighbours share a corner box."""
    places = product(range(rows), range(columns))
    return _at(
        *((6 * row + 1, 6 * column + 1) for row, column in places if (row + column) % 2 == 0)
    )


_NINE_APART = _at(*product((1, 10, 19), (1, 10, 19)))

LAYOUTS = {
    "samurai": Layout(_chequered(3, 3)),
    "butterfly": Layout(_at((1, 1), (1, 4), (4, 1), (4, 4))),
    "sohei": Layout(_at((1, 7), (7, 1), (7, 13), (13, 7))),
    "windmill": Layout(_at((1, 4), (4, 13), (7, 7), (10, 1), (13, 10))),
    "gattai-8": Layout(_chequered(3, 5)),
    "shogun": Layout(_chequered(3, 7)),
    "sumo": Layout(_chequered(5, 5)),
    "clueless-1": Layout(_NINE_APART, tuple(range(2, 27, 3))),
    "clueless-2": Layout(_NINE_APART, (4, 5, 6, 13, 14, 15, 22, 23, 24)),
}


def name_of(corners: Corners, rules: Sequence[Rule]) -> str | None:
    """The name of the layout with these corners. A clueless also needs its tenth grid's rules."""
    for name, layout in LAYOUTS.items():
        if layout.corners == corners and all(unit in rules for unit in layout.spread_units()):
            return name
    return None


def rows_of(corner: Position, side: int) -> list[tuple[Position, ...]]:
    """The positions of one grid's cells, row by row."""
    rows = range(corner.row, corner.row + side)
    columns = range(corner.column, corner.column + side)
    return [tuple(Position(row, column) for column in columns) for row in rows]


def positions_of(corners: Corners, side: int) -> list[Position]:
    """The cells of all the grids, in reading order."""
    rows = (row for corner in corners for row in rows_of(corner, side))
    return sorted({position for row in rows for position in row})


def units(corners: Corners, height: int, width: int) -> Iterator[AllDifferent]:
    """Each grid's rows, columns and boxes. A shared box is named after its first grid."""
    boxes = set[tuple[Position, ...]]()
    for number, corner in enumerate(corners, 1):
        grid = f" of grid {number}" if len(corners) > 1 else ""
        for name, cells in _units_of(rows_of(corner, height * width), height, width):
            if not name.startswith("box"):
                yield AllDifferent(cells, name + grid)
            elif cells not in boxes:
                boxes.add(cells)
                yield AllDifferent(cells, name + grid)


def _units_of(
    rows: Sequence[tuple[Position, ...]], height: int, width: int
) -> Iterator[tuple[str, tuple[Position, ...]]]:
    boxes = [
        tuple(cell for row in rows[top : top + height] for cell in row[left : left + width])
        for top in range(0, len(rows), height)
        for left in range(0, len(rows), width)
    ]
    for kind, listed in [("row", rows), ("column", zip(*rows, strict=True)), ("box", boxes)]:
        for number, cells in enumerate(listed, 1):
            yield f"{kind} {number}", cells
