"""A puzzle as an exact-cover problem.

A row is a digit in a cell. It covers the column "this cell is filled" and, for each region of the
cell, the column "this region has this digit". What the givens decide is left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from sudokulab.core.arguments import typed
from sudokulab.core.board import Cells, Grid
from sudokulab.core.errors import RefusedError
from sudokulab.core.masks import digits_of, mask_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.lowering.stated import stated_model
from sudokulab.encodings.model import Distinct, Model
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
    _model: Model

    @typed
    def decode(self, chosen: Iterable[int]) -> Grid:
        """The grid that these rows, by index, make of the givens."""
        grid = list(self._model.fixed)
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
        if region < len(board.units):
            return f"{digit + 1} in {board.unit_names[region]}"
        distinct = self._model.beyond_units[region - len(board.units)]
        return f"{digit + 1} in {distinct.rule or distinct}"

    def __repr__(self) -> str:
        size = f"{len(self.rows):,} rows, {len(self.primary) + len(self.secondary):,} columns"
        return f"<ExactCover {self.puzzle.board}: {size}>"


@typed
def encode(puzzle: Puzzle | Model) -> ExactCover:
    """The problem with the same solutions. Every rule or primitive must be an all-different."""
    if isinstance(puzzle, Puzzle):
        if others := [rule for rule, _ in puzzle.board.scopes if type(rule) is not AllDifferent]:
            raise RefusedError(f"An exact cover cannot express the rule {others[0]}.")
        puzzle = stated_model(puzzle)
    model, board, fixed, masks = puzzle, puzzle.puzzle.board, puzzle.fixed, list(puzzle.open_masks)
    if model.auxiliaries:
        raise RefusedError("An exact cover cannot express an auxiliary variable.")
    for primitive in model.beyond_units:
        if not isinstance(primitive, Distinct):
            raise RefusedError(f"An exact cover cannot express {primitive.rule or primitive}.")
    primary, secondary = [cell for cell in board.cells if not fixed[cell]], list[int]()
    groups = (*board.units, *(group.cells for group in model.beyond_units))
    every, bases = (1 << board.side) - 1, _bases(groups, len(board.cells), board.side)
    for index, cells in enumerate(groups):
        held = [fixed[cell] for cell in cells if fixed[cell]]
        if len(set(held)) < len(held):
            return ExactCover(model.puzzle, [], [cells[0]], [], [], model)  # The givens clash.
        base, free = len(board.cells) + index * board.side - 1, every ^ mask_of(held)
        columns = primary if len(cells) == board.side else secondary
        columns += [base + digit for digit in digits_of(free)]
        for cell in cells:
            masks[cell] &= free
    choices = [(cell, digit) for cell, mask in enumerate(masks) for digit in digits_of(mask)]
    rows = [[cell, *[base + digit for base in bases[cell]]] for cell, digit in choices]
    return ExactCover(model.puzzle, rows, primary, secondary, choices, model)


@lru_cache(8)
def _bases(groups: tuple[Cells, ...], cell_count: int, side: int) -> list[list[int]]:
    """For each cell, a number for each of its groups. That number plus a digit is a column."""
    bases: list[list[int]] = [[] for _ in range(cell_count)]
    for index, cells in enumerate(groups):
        for cell in cells:
            bases[cell].append(cell_count + index * side - 1)
    return bases
