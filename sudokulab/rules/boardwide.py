"""Rules that depend on the board: its diagonals, its boxes, and which cells are neighbours.

Each rule here is defined by its parts, which are simpler rules on fixed cells, so none needs a
lowering.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise, product
from typing import TYPE_CHECKING, ClassVar

from sudokulab.core.errors import InputError
from sudokulab.core.layouts import rows_of
from sudokulab.core.notation import Badge, Key, Legend, Line, Notation, PartLine
from sudokulab.core.rule import AllDifferent, Composite, Position, Rule
from sudokulab.rules.lines import Thermometer
from sudokulab.rules.logic import flattened
from sudokulab.rules.pairs import XV, Difference, Ratio, Unmarked
from sudokulab.rules.sums import EqualSums

if TYPE_CHECKING:
    from sudokulab.core.board import Board

Pair = tuple[Position, Position]

_SUDOKU_X = ("diagonals", "sudoku x", "x sudoku", "type x", "variant x", "rule x", "rules x")
_ADJACENT = [(0, 1), (1, 0)]


class Diagonal(Composite):
    """No digit repeats from the top left to the bottom right."""

    rule_notation = Notation(_SUDOKU_X, (Key("diagonal-", "flag"),), PartLine("#8fc3ea"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        for rows, which in _grids(board):
            yield AllDifferent(tuple(row[n] for n, row in enumerate(rows)), f"the diagonal{which}")


class AntiDiagonal(Composite):
    """No digit repeats from the bottom left to the top right."""

    rule_notation = Notation(_SUDOKU_X, (Key("diagonal+", "flag"),), PartLine("#8fc3ea"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        for rows, which in _grids(board):
            cells = tuple(row[n] for n, row in enumerate(reversed(rows)))
            yield AllDifferent(cells, f"the anti-diagonal{which}")


class DisjointGroups(Composite):
    """No digit repeats in the same place of two boxes."""

    rule_notation = Notation(
        ("disjoint", "disjoint groups", "disjoint sets"),
        (Key("disjointgroups", "flag"),),
        Legend("Disjoint groups"),
    )

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        if not board.has_usual_boxes:
            raise InputError("Disjoint groups need the usual boxes.")
        height, width = board.box
        for rows, which in _grids(board):
            for number, (down, across) in enumerate(product(range(height), range(width)), 1):
                cells = tuple(cell for row in rows[down::height] for cell in row[across::width])
                yield AllDifferent(cells, f"disjoint group {number}{which}")


class AntiKnight(Composite):
    """Cells a knight's move apart differ."""

    rule_notation = Notation(("anti-knight",), (Key("antiknight", "flag"),), Legend("Anti-knight"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        yield from _moves(board.plain, "knight", ((1, 2), (2, 1), (1, -2), (2, -1)))


class AntiKing(Composite):
    """Cells that touch at a corner differ."""

    rule_notation = Notation(("anti-king",), (Key("antiking", "flag"),), Legend("Anti-king"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        yield from _moves(board.plain, "king", ((1, 1), (1, -1)))


class NonConsecutive(Composite):
    """Adjacent digits are not consecutive, unless a Kropki dot lies between them."""

    rule_notation = Notation(
        ("non-consecutive",), (Key("nonconsecutive", "flag"),), Legend("Non-consecutive")
    )

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        return _unmarked(board, (Difference, Ratio), differences=(1,))


class AllRatiosMarked(Composite):
    """Adjacent digits lack the ratio of a black dot, unless a Kropki dot lies between them."""

    rule_notation = Notation((), (Key("ratio", "negative"),), Legend("All black dots are shown"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        dots = (
            rule for rule in _stated(board) if isinstance(rule, Ratio) and rule.is_exactly(Ratio)
        )
        values = tuple(sorted({dot.value for dot in dots})) or (2,)
        return _unmarked(board, (Difference, Ratio), ratios=values)


class AllXVMarked(Composite):
    """Adjacent digits do not add up to 5 or 10, unless an X or a V lies between them."""

    rule_notation = Notation((), (Key("xv", "negative"),), Legend("Every X and V is shown"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        return _unmarked(board, (XV,), sums=(5, 10))


class Minimum(Composite):
    """The cell is lower than each adjacent cell that is not a minimum too."""

    cell_counts = range(1, 2)
    rule_notation = Notation((), (Key("minimum", "cell"),), Badge("cell", "#e6e6e6", "min"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        for higher in _unlike_neighbours(self, Minimum, board):
            yield Thermometer((self.cells[0], higher))


class Maximum(Composite):
    """The cell is higher than each adjacent cell that is not a maximum too."""

    cell_counts = range(1, 2)
    rule_notation = Notation((), (Key("maximum", "cell"),), Badge("cell", "#e6e6e6", "max"))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        for lower in _unlike_neighbours(self, Maximum, board):
            yield Thermometer((lower, self.cells[0]))


@dataclass(frozen=True, eq=False)
class RegionSum(Composite):
    """The line has the same sum each time that it passes through a box or region.

    Cells that lie in no region are skipped.
    """

    cell_counts: ClassVar = range(1, 10**6)
    rule_notation = Notation(("region sum",), (Key("regionsumline", "lines"),), Line("#9fdcf5", 9))

    def parts_on_board(self, board: Board) -> Iterator[Rule]:
        groups = (rule for rule in board.rules if type(rule) is AllDifferent)
        if not board.regions and any(group.has_a_regions_name for group in groups):
            raise InputError(f"{self} needs a jigsaw from `with_regions`. A name makes no region.")
        region_of = {cell: index for index, cells in enumerate(board.regions) for cell in cells}
        is_loop = len(self.cells) > 1 and self.cells[0] == self.cells[-1]
        line = self.cells[1:] if is_loop else self.cells
        cells = [cell for cell in line if cell in region_of]
        runs = [tuple(run) for _, run in groupby(cells, region_of.get)]
        if is_loop and len(runs) > 1 and region_of[cells[0]] == region_of[cells[-1]]:
            runs[0] += runs.pop()
        return (EqualSums(first + second, len(first)) for first, second in pairwise(runs))


def _stated(board: Board) -> Iterator[Rule]:
    """The rules that hold whatever else does: those that are in no AnyOf."""
    return flattened(board.rules, keeps_named=False)


def _grids(board: Board) -> Iterator[tuple[list[tuple[Position, ...]], str]]:
    """The rows of each grid, and a suffix for names, such as " of grid 2"."""
    for number, corner in enumerate(board.grids, 1):
        yield rows_of(corner, board.side), f" of grid {number}" if board.is_multigrid else ""


def _apart(board: Board, steps: Sequence[tuple[int, int]]) -> Iterator[Pair]:
    """Each pair of cells that are one of these steps apart."""
    for cell, (down, across) in product(board.positions, steps):
        if board.has_cell(cell.row + down, cell.column + across):
            yield cell, Position(cell.row + down, cell.column + across)


@lru_cache(maxsize=4)
def _moves(plain: Board, piece: str, steps: tuple[tuple[int, int], ...]) -> list[Rule]:
    """A rule for each move of a chess piece. Boards of one shape share them."""
    return [AllDifferent((a, b), f"the {piece}'s move {a} {b}") for a, b in _apart(plain, steps)]


def _unmarked(
    board: Board, marks: tuple[type[Rule], ...], **forbidden: tuple[int, ...]
) -> Iterator[Rule]:
    """An Unmarked for each pair of adjacent cells with none of these marks between them."""
    marked = {frozenset(rule.cells) for rule in _stated(board) if isinstance(rule, marks)}
    every = _all_unmarked(board.plain, **forbidden)
    return (rule for rule in every if frozenset(rule.cells) not in marked)


@lru_cache(maxsize=4)
def _all_unmarked(plain: Board, **forbidden: tuple[int, ...]) -> list[Rule]:
    return [Unmarked(pair, **forbidden) for pair in _apart(plain, _ADJACENT)]


def _unlike_neighbours(rule: Rule, kind: type[Rule], board: Board) -> Iterator[Position]:
    """The cells adjacent to the rule's cell that have no rule of this kind themselves."""
    alike = {other.cells[0] for other in _stated(board) if other.is_exactly(kind)}
    row, column = rule.cells[0]
    for down, across in [(-1, 0), (0, -1), (0, 1), (1, 0)]:
        neighbour = Position(row + down, column + across)
        if board.plain.has_cell(*neighbour) and neighbour not in alike:
            yield neighbour
