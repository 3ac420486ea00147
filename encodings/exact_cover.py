"""A puzzle as an exact-cover problem.

A row is a digit in a cell. It covers the column "this cell is filled" and, for each region of the
cell, the column "this region has this digit". What the givens decide is left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells, Grid
from sudokulab.core.errors import RefusedError
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle, require_puzzle
from sudokulab.encodings.reduction import open_digits
from sudokulab.rules import AllDifferent

__all__ = ["ExactCover", "encode"]


@dataclass(frozen=True, repr=False)
class ExactCover:
    """Choose rows that cover each primary column once, and each secondary one at most once.

    Columns are integers, which `column_name` explains. `choices[i]` is the cell and the digit
    that `rows[i]` stands for. A region smaller than a unit gives secondary columns.
    """

    puzzle: Puzzle
    rows: list[list[int]]
    primary: list[int]
    secondary: list[int]
    choices: list[tuple[int, int]]

    @typed
    def decode(self, chosen: Iterable[int]) -> Grid:
        """The grid that these rows, by index, make of the givens."""
        grid = list(self.puzzle.givens)
        for row in chosen:
            cell, digit = self.choices[row]
            grid[cell] = digit
        return tuple(grid)

    def column_name(self, column: int) -> str:
        """As in `r1c3` or `4 in box 1`."""
        board = self.puzzle.board
        if column < len(board.cells):
            return str(board.position(column))
        region, digit = divmod(column - len(board.cells), board.side)
        return f"{digit + 1} in {board.scopes[region][0]}"

    def __repr__(self) -> str:
        size = f"{len(self.rows):,} rows, {len(self.primary) + len(self.secondary):,} columns"
        return f"<ExactCover {self.puzzle.board}: {size}>"


@typed
def encode(puzzle: Puzzle) -> ExactCover:
    """The problem whose solutions are those of the puzzle. Its rules must be all-different."""
    require_puzzle(puzzle)
    board, givens = puzzle.board, puzzle.givens
    regions, bases = _layout(board)
    masks = open_digits(puzzle)
    primary = [cell for cell in board.cells if not givens[cell]]
    secondary: list[int] = []
    for base, cells in regions:
        held = [givens[cell] for cell in cells if givens[cell]]
        missing = [base + digit for digit in board.digits if digit not in held]
        if len(cells) == board.side:
            primary += missing
        else:
            secondary += missing
            for cell in cells:
                masks[cell] &= ~sum(1 << digit - 1 for digit in set(held))
        if len(set(held)) < len(held):
            return ExactCover(puzzle, [], [cells[0]], [], [])  # The givens clash.
    choices = [(cell, digit) for cell, mask in enumerate(masks) for digit in digits_of(mask)]
    rows = [[cell, *[base + digit for base in bases[cell]]] for cell, digit in choices]
    return ExactCover(puzzle, rows, primary, secondary, choices)


@lru_cache(maxsize=8)
def _layout(board: Board) -> tuple[list[tuple[int, Cells]], list[list[int]]]:
    """Each region with its base, and each cell's bases. A base plus a digit is a column."""
    regions = []
    bases: list[list[int]] = [[] for _ in board.cells]
    for index, (rule, cells) in enumerate(board.scopes):
        if type(rule) is not AllDifferent:
            raise RefusedError(f"An exact cover cannot express the rule {rule}.")
        regions.append((base := len(board.cells) + index * board.side - 1, cells))
        for cell in cells:
            bases[cell].append(base)
    return regions, bases
