"""Where a board's grids lie, and so its cells and its units. Most boards are one grid."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from sudokulab.core.rule import AllDifferent, Position, Rule

Corners = tuple[Position, ...]  # the top left cell of each grid

ONE_GRID: Corners = (Position(1, 1),)


class Layout(NamedTuple):
    """Some 9x9 grids. A clueless has one more, where the rows and columns `spread` cross."""

    corners: Corners
    spread: tuple[int, ...] = ()

    def spread_units(self) -> Iterator[AllDifferent]:
        """Those of the spread grid."""
        rows = [tuple(Position(row, column) for column in self.spread) for row in self.spread]
        for name, cells in _units_of(rows, 3, 3) if rows else ():
            yield AllDifferent(cells, f"{name} of grid {len(self.corners) + 1}")


def _at(*corners: tuple[int, int]) -> Corners:
    return tuple(sorted(Position(*it) for it in corners))


def _chequered(rows: int, columns: int) -> Corners:
    """Every other place of a lattice, so that grids share their corner boxes."""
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
    """The name of the layout with these 9x9 grids. That of a clueless takes its tenth grid too."""
    for name, layout in LAYOUTS.items():
        if layout.corners == corners and all(it in rules for it in layout.spread_units()):
            return name
    return None


def rows_of(corner: Position, side: int) -> list[tuple[Position, ...]]:
    """The cells of one grid."""
    columns = range(corner.column, corner.column + side)
    return [tuple(Position(corner.row + n, it) for it in columns) for n in range(side)]


def positions_of(corners: Corners, side: int) -> list[Position]:
    """The cells of all the grids, in reading order."""
    return sorted({at for corner in corners for row in rows_of(corner, side) for at in row})


def units(corners: Corners, height: int, width: int) -> Iterator[AllDifferent]:
    """Each grid's rows, columns and boxes. A box that grids share goes by its first name."""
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
        tuple(at for row in rows[top : top + height] for at in row[left : left + width])
        for top in range(0, len(rows), height)
        for left in range(0, len(rows), width)
    ]
    for kind, listed in [("row", rows), ("column", zip(*rows, strict=True)), ("box", boxes)]:
        for number, cells in enumerate(listed, 1):
            yield f"{kind} {number}", cells
