"""The Board: a puzzle's size, shape and rules, without its givens.

The project uses these words throughout:

cell       one square, numbered from 0 row by row; its position is written r1c1
digit      what a cell holds: 1 up to the side of the board, with 0 for a blank
value      what a digit is worth to a rule: the digit itself, unless the board starts elsewhere
unit       cells that hold every digit once: a row, a column or a box
peer       a cell that may not hold the same digit as this one
given      a digit that the puzzle states
candidate  a digit that a cell may still hold; a pencil mark
grid       a digit for every cell, as one flat tuple; also each of the squares of a samurai
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import isqrt
from typing import Any

from sudokulab.core.arguments import blame, typed
from sudokulab.core.clock import in_time
from sudokulab.core.errors import InputError, RefusedError, UsageError, unknown
from sudokulab.core.layouts import LAYOUTS, ONE_GRID, Corners, name_of, positions_of, units
from sudokulab.core.regions import Role, labelled, roles_of
from sudokulab.core.rule import AllDifferent, Position, Reads, Rule, at
from sudokulab.core.shown import Pictured

MAX_SIDE = 400

Grid = tuple[int, ...]
Cells = tuple[int, ...]
Box = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Board(Pictured):
    """A side, a box shape (height, width) and rules. Many puzzles can share one board.

    `grids` has the top left cell of each of its grids. Only a multigrid has more than one.
    `extra_cells` lie outside the grids, and are numbered after their cells. `lowest` is the value
    of the first digit, such as 0 on a board of 0 to 8.
    """

    side: int
    box: Box
    rules: tuple[Rule, ...]
    grids: Corners = ONE_GRID
    extra_cells: tuple[Position, ...] = ()
    lowest: int = 1

    def __post_init__(self) -> None:
        _check_fields(self.side, self.box, self.rules, self.grids, self.extra_cells, self.lowest)

    @staticmethod
    @typed
    def classic(side: int = 9, box: Box | None = None) -> Board:
        """A board of rows, columns and boxes. The default box is the squarest, wider than high."""
        return _classic(side, (box[0], box[1]) if box else squarest_box(side))

    @staticmethod
    @typed
    def multigrid(
        grids: str | Iterable[str | tuple[int, int]], side: int = 9, box: Box | None = None
    ) -> Board:
        """Several grids, which share the cells where they overlap.

        `grids` is the name of a layout, such as "samurai", or each grid's top left cell.
        """
        box = Board.classic(side, box).box
        if not isinstance(grids, str) or re.match(r"\s*[rR][0-9]", grids):
            return _plain(side, box, _checked_corners(at(grids), side))
        if not (layout := LAYOUTS.get(grids.lower())):
            raise unknown("layout", grids, LAYOUTS, "Or give each grid's corner, as in r1c1 r7c7.")
        if box != (3, 3):
            raise UsageError(f"A {grids} has 9x9 grids. For others, give each grid's corner.")
        return _plain(side, box, layout.corners).with_rules(*layout.spread_units())

    @cached_property
    def cells(self) -> range:
        """Every cell, row by row, and then the extra cells."""
        return range(self.side * self.side if self._is_square else len(self.positions))

    @property
    def digits(self) -> range:
        """Every digit."""
        return range(1, self.side + 1)

    def cell(self, row: int, column: int) -> int:
        """The cell at a row and a column, both counted from 1."""
        try:
            is_on_board = self.has_cell(row, column)
        except TypeError:
            is_on_board = False
        if not is_on_board:
            blame(Board.cell, self, row, column)
            raise InputError(f"r{row}c{column} is off the {self} board.")
        return (row - 1) * self.side + column - 1 if self._is_square else self._numbers[row, column]

    def position(self, cell: int) -> Position:
        """The row and column of a cell. It prints as r1c1."""
        try:
            if not self._is_square:
                return self.positions[cell]
            return Position(cell // self.side + 1, cell % self.side + 1)
        except TypeError:
            blame(Board.position, self, cell)
            raise

    @cached_property
    def scopes(self) -> tuple[tuple[Rule, Cells], ...]:
        """Each rule with the cells that it reads. A rule such as anti-knight appears as its parts.

        Boxes one cell high or wide are the rows or the columns again, and are left out.
        """
        scopes, units = [], set[frozenset[int]]()
        parts = (part for rule in self.rules for part in self.parts_of(rule))
        number_of = self.plain._numbers.__getitem__
        for rule in in_time(parts):
            try:
                cells = tuple(map(number_of, rule.cells))
            except KeyError:  # `cell` names the position that is off the board.
                cells = tuple(self.cell(*position) for position in rule.cells)
            if 1 in self.box and self.is_unit(rule):
                if frozenset(cells) in units:
                    continue
                units.add(frozenset(cells))
            scopes.append((rule, cells))
        return tuple(scopes)

    def parts_of(self, rule: Rule) -> Iterable[Rule]:
        """The rule as tests of the digits in fixed cells."""
        parts = rule.parts_on_board(self)
        return parts if self.lowest == 1 else (part.on_digits_from(self.lowest) for part in parts)

    @cached_property
    def regions(self) -> tuple[tuple[Position, ...], ...]:
        """The boxes, or the regions of a jigsaw."""
        return tuple(rule.cells for rule, role in self.roles if role == "region")

    @property
    def extra_rules(self) -> tuple[Rule, ...]:
        """The rules beyond rows, columns, and boxes or regions."""
        return tuple(rule for rule, role in self.roles if role == "extra")

    @cached_property
    def units(self) -> tuple[Cells, ...]:
        """The cells of each unit: rows, then columns, then boxes, grid by grid."""
        return tuple(cells for rule, cells in self.scopes if self.is_unit(rule))

    @cached_property
    def unit_names(self) -> tuple[str, ...]:
        """The name of each unit, as in `row 1`."""
        return tuple(str(rule) for rule, _ in self.scopes if self.is_unit(rule))

    @cached_property
    def units_of(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the indices in `units` of the units that contain it."""
        found: list[list[int]] = [[] for _ in self.cells]
        for index, unit in enumerate(self.units):
            for cell in unit:
                found[cell].append(index)
        return tuple(map(tuple, found))

    @cached_property
    def is_classic(self) -> bool:
        """Whether it is one grid with its rows, columns and boxes, no more and no fewer."""
        return not self.is_multigrid and self == self.plain

    def with_rules(self, *rules: Rule) -> Board:
        """The same board with more rules."""
        for rule in rules:
            if not isinstance(rule, Rule):
                raise UsageError(f"Each argument must be a rule, as in Diagonal(), not {rule!r}.")
            for position in rule.cells:
                self.cell(*position)
        board = replace(self, rules=(*self.rules, *rules)) if rules else self
        for rule in rules:
            list(rule.parts_on_board(board))  # This raises if the rule does not suit the board.
        return board

    @typed
    def with_extra_cells(self, cells: str | Iterable[str | tuple[int, int]]) -> Board:
        """The same board with more cells, outside its grids. No unit holds them."""
        taken = set(self.positions)
        for position in (added := at(cells)):
            if position in taken or min(position) < 1:
                raise InputError(f"{position} is no free place for an extra cell.")
            taken.add(position)
        return replace(self, extra_cells=(*self.extra_cells, *added))

    @typed
    def with_regions(self, labels: Iterable[Any]) -> Board:
        """A jigsaw, in which each set of cells with the same label is a region, and no box is left.

        The labels may come in rows, or as text with a character for each cell. A cell labelled None
        is in no region, so a board with only such labels is a Latin square.
        """
        if (regions := labelled(labels, self.plain.positions, self.side)) == self.regions:
            return self
        kept = (rule for rule, role in self.roles if role != "region")
        added = (
            AllDifferent(cells, f"region {number}").as_region()
            for number, cells in enumerate(regions, 1)
        )
        return replace(self, rules=(*kept, *added))

    @typed
    def without(self, *names: str) -> Board:
        """The same board with these rules left out, named as in `row 1` or `box 9`.

        An extra rule that shares its name with a row, column, box or region stays.
        """
        known = [str(rule) for rule in self.rules]
        example = "'row 1 of grid 2'" if self.is_multigrid else "'row 1' and 'box 9'"
        for name in names:
            if name not in known:
                raise unknown("rule", name, known, f"Units are named as in {example}.")
        extras = set(names) - {str(rule) for rule, role in self.roles if role != "extra"}
        kept = (
            rule
            for rule, role in self.roles
            if str(rule) not in (extras if role == "extra" else names)
        )
        return replace(self, rules=tuple(kept))

    @cached_property
    def is_multigrid(self) -> bool:
        return self.grids != ONE_GRID

    @cached_property
    def _is_square(self) -> bool:
        return not (self.is_multigrid or self.extra_cells)

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The numbers of rows and of columns that the board spans."""
        corners = ((row + self.side - 1, column + self.side - 1) for row, column in self.grids)
        rows, columns = zip(*corners, *self.extra_cells, strict=True)
        return max(rows), max(columns)

    @cached_property
    def positions(self) -> list[Position]:
        return [*positions_of(self.grids, self.side), *self.extra_cells]

    @cached_property
    def _numbers(self) -> dict[tuple[int, int], int]:
        return {position: cell for cell, position in enumerate(self.positions)}

    def has_cell(self, row: int, column: int) -> bool:
        if not self._is_square:
            return (row, column) in self._numbers
        return 1 <= row <= self.side and 1 <= column <= self.side

    @property
    def plain(self) -> Board:
        """The board with the same grids, and only their rows, columns and boxes as rules."""
        return _plain(self.side, self.box, self.grids)

    @cached_property
    def layout_name(self) -> str | None:
        """The name of the multigrid's layout, such as "samurai", or None if it has no name."""
        return name_of(self.grids, self.rules) if self.side == 9 else None

    @cached_property
    def roles(self) -> tuple[tuple[Rule, Role], ...]:
        """Each rule with its role. Rows and columns are lines, and boxes count as regions."""
        return roles_of(self.rules, self.plain.rules)

    @cached_property
    def has_usual_boxes(self) -> bool:
        return self.regions == self.plain.regions

    @cached_property
    def is_classic_9x9(self) -> bool:
        return self.box == (3, 3) and self.is_classic

    @property
    def has_only_units(self) -> bool:
        return len(self.units) == len(self.scopes) and not self.extra_cells

    @cached_property
    def treats_digits_alike(self) -> bool:
        return all(type(rule) is AllDifferent for rule, _ in self.scopes)

    @cached_property
    def reads_values(self) -> bool:
        return any(True for _ in self.rules_that_read("values"))

    @property
    def is_revalued(self) -> bool:
        """Whether the digits do not start at 1, and some rule can tell."""
        return self.lowest != 1 and self.reads_values

    def rules_that_read(self, *reads: Reads) -> Iterator[Rule]:
        """The rules with a part that depends on this much of its digits."""
        for rule in self.rules:
            if any(part.reads_of_digits in reads for part in rule.parts_on_board(self)):
                yield rule

    def differences_from_plain(self) -> dict[str, Any]:
        """The classic units that the board lacks and the rules that it adds, as JSON data."""
        classic = self.plain.rules
        usual = {rule for rule, role in self.roles if role != "extra"}.intersection(classic)
        added = (rule for rule, role in self.roles if role == "extra" or rule not in usual)
        return {
            "without": [str(rule) for rule in classic if rule not in usual],
            "rules": [rule.as_record() for rule in added],
        }

    def is_unit(self, rule: Rule) -> bool:
        return type(rule) is AllDifferent and len(rule.cells) == self.side

    def __str__(self) -> str:
        size = f"{self.side}x{self.side}"
        return (self.layout_name or f"{size} multigrid") if self.is_multigrid else size

    def __repr__(self) -> str:
        if self.is_classic:
            return f"Board.classic({self.side}, box={self.box})"
        return f"<Board {self} with {len(self.rules)} rules>"

    def __eq__(self, other: object) -> bool:
        """Compare rules by `Rule.__eq__`. Boards are cache keys, so an override is not trusted."""
        return self is other or (
            isinstance(other, Board)
            and (self.box, self.grids, self.extra_cells, len(self.rules))
            == (other.box, other.grids, other.extra_cells, len(other.rules))
            and all(map(Rule.__eq__, self.rules, other.rules))
            and (self.lowest == other.lowest or not self.reads_values)
        )

    def __hash__(self) -> int:
        last = self.rules[-1].cells if self.rules else ()  # Hashing every rule would be too slow.
        return hash((self.side, self.box, len(self.rules), last[:3]))

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_classic and self.lowest == 1:
            return _classic, (self.side, self.box)
        return Board, (self.side, self.box, self.rules, self.grids, self.extra_cells, self.lowest)


def squarest_box(side: int) -> Box:
    """The height and width nearest to a square, wider than high."""
    _check_side(side)
    height = max(height for height in range(1, isqrt(side) + 1) if side % height == 0)
    return height, side // height


def a_board(side: int) -> str:
    """A board's size with its article, as in "a 9x9" and "an 8x8"."""
    return f"{'an' if side in (11, 18) or str(side)[0] == '8' else 'a'} {side}x{side}"


def require_units_only(board: Board, who: str) -> None:
    """Raise RefusedError, naming the rule, if the board has a rule that is not made of units."""
    if not board.has_only_units:
        for rule in board.rules:
            if not all(map(board.is_unit, rule.parts_on_board(board))):
                raise RefusedError(f"{who} cannot express the rule {rule}.")
        raise RefusedError(f"{who} takes no cells outside the grid.")


@typed
def _check_fields(
    side: int, box: Box, rules: tuple[Rule, ...], grids: Corners, extra_cells: Corners, lowest: int
) -> None:
    """The last four are parameters only so that `typed` checks them."""
    _check_shape(side, box)


def _check_side(side: int) -> None:
    if not 1 <= side <= MAX_SIDE:
        raise InputError(f"A side of {side} is outside the limit of 1 to {MAX_SIDE}.")


def _check_shape(side: int, box: Box) -> None:
    _check_side(side)
    if min(box) < 1 or box[0] * box[1] != side:
        raise InputError(f"Boxes of {box[0]}x{box[1]} do not fit a {side}x{side} board.")


def _checked_corners(corners: Corners, side: int) -> Corners:
    top = min((corner.row for corner in corners), default=0)
    left = min((corner.column for corner in corners), default=0)
    if top != 1 or left != 1:
        raise InputError("The topmost grid must start in row 1, and the leftmost in column 1.")
    if max(map(max, corners)) + side - 1 > MAX_SIDE or len(corners) * side * side > MAX_SIDE**2:
        raise InputError(f"The grids pass the limit of {MAX_SIDE} by {MAX_SIDE} cells.")
    return tuple(sorted(set(corners)))


def _classic(side: int, box: Box) -> Board:
    return _plain(side, box, ONE_GRID)


@lru_cache(maxsize=32)
def _plain(side: int, box: Box, grids: Corners) -> Board:
    _check_shape(side, box)
    return Board(side, box, tuple(units(grids, *box)), grids)
