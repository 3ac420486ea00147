"""The Boolean variables of all cells, in the direct encoding. `coded.py` has the others."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from numbers import Integral

from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import InputError, WrongTypeError
from sudokulab.core.masks import digits_of

# Literals whose value is known. They negate like any other, and never reach a clause.
TRUE = 1 << 60
FALSE = -TRUE


class CellVariables:
    """`x[cell, digit]` is a literal, and `x.meaning(variable)` is that cell and digit again.

    Variables run from 1 to `len(x)`, by cell and then by digit, so on a full 9x9 board
    `x[cell, digit]` is `9 * cell + digit`. Those of a model's auxiliary variables follow. In a
    reduced formula only what is still open has a variable, and the rest is a constant.

    Other variable encodings have no one literal for a digit. `holds` and `lacks` work in all.
    """

    def __init__(
        self, board: Board, open_digits: Sequence[int] | None = None, decided: Grid | None = None
    ) -> None:
        self.board = board
        self.open_masks = open_digits or [(1 << board.side) - 1] * len(board.cells)
        self.decided = decided or (0,) * len(self.open_masks)
        self.order_literals: dict[int, Sequence[int]] = {}  # "at most this digit", by cell
        self.number_from([0, *accumulate(mask.bit_count() for mask in self.open_masks)])

    def number_from(self, offsets: list[int]) -> None:
        """Each cell's variables come after its offset, and fresh ones after the last offset."""
        self._offsets, self._top = offsets, offsets[-1]
        self.watch([])

    def watch(self, clauses: Sequence[object]) -> None:
        """From now on, count the variables of any clause that is appended to this list."""
        self._watched, self._seen = clauses, len(clauses)

    def __len__(self) -> int:
        return self._offsets[len(self.board.cells)]

    def __getitem__(self, key: tuple[int, int]) -> int:
        cell, digit = key
        if cell < 0 or not 1 <= digit <= self.board.side:
            self.require_digit(cell, digit)
        mask = self.open_masks[cell]
        if mask >> (digit - 1) & 1:
            return self._offsets[cell] + (mask & ((1 << digit) - 1)).bit_count()
        return TRUE if self.decided[cell] == digit else FALSE

    def holds(self, cell: int, digit: int) -> list[int]:
        """Literals that are all true exactly when the cell holds the digit."""
        return [self[cell, digit]]

    def lacks(self, cell: int, digit: int) -> list[int]:
        """The clause that says the cell does not hold the digit."""
        return [-literal for literal in self.holds(cell, digit)]

    def of_cell(self, cell: int) -> Sequence[int]:
        """`x[cell, digit]` for every digit, without those known to be false."""
        if self.decided[cell]:
            return [TRUE]
        return range(self._offsets[cell] + 1, self._offsets[cell + 1] + 1)

    def by_digit(self, cells: Iterable[int]) -> list[list[int]]:
        """For each digit, `x[cell, digit]` for these cells, without those known to be false."""
        places: list[list[int]] = [[] for _ in range(self.board.side + 1)]
        for cell in cells:
            if digit := self.decided[cell]:
                places[digit].append(TRUE)
                continue
            digits = digits_of(self.open_masks[cell])
            for variable, digit in enumerate(digits, self._offsets[cell] + 1):
                places[digit].append(variable)
        return places[1:]

    def fresh(self) -> int:
        """A new auxiliary variable."""
        self._top = self.highest_variable() + 1
        return self._top

    def meaning(self, variable: int) -> tuple[int, int] | None:
        """The cell and digit that a variable stands for, or None if it stands for no such pair."""
        return self._meanings.get(variable)

    def decode(self, model: Iterable[int]) -> Grid:
        """The grid of a model: literals in any order, where one that is missing is false."""
        if not isinstance(model, Iterable):
            raise WrongTypeError(
                f"There is no model to decode, only {model!r}. A solver has one only after it "
                "has found the formula satisfiable."
            )
        grid = list(self.decided[: len(self.board.cells)])
        for cell, digit in self.placements(model):
            if grid[cell] and grid[cell] != digit:
                where = self.board.position(cell)
                low, high = sorted([grid[cell], digit])
                raise InputError(f"The model puts both {low} and {high} in {where}.")
            grid[cell] = digit
        if 0 in grid:
            raise InputError(f"The model leaves {self.board.position(grid.index(0))} blank.")
        return tuple(grid)

    def highest_variable(self) -> int:
        """The highest variable in use, also where the caller has numbered some by hand."""
        if len(self._watched) != self._seen:
            added, self._seen = self._watched[self._seen :], len(self._watched)
            clauses = (clause for clause in added if isinstance(clause, Collection))
            used = {abs(int(n)) for clause in clauses for n in clause if isinstance(n, Integral)}
            self._top = max({self._top, *used} - {TRUE})
        return self._top

    def placements(self, model: Iterable[int]) -> Iterable[tuple[int, int]]:
        """Each cell and digit that a model makes true."""
        return map(self._meanings.__getitem__, self._meanings.keys() & model)

    def name_of(self, literal: int) -> str | None:
        """As in `r1c3≠4`, `r1c3≤4` or `r1c3.bit0`, or None if it is no variable of a cell."""
        if not 1 <= (variable := abs(literal)) <= len(self):
            return None
        cell = bisect_right(self._offsets, variable - 1) - 1
        where, at_most = self.board.position(cell), self.order_literals.get(cell, ())
        if meaning := self.meaning(variable):
            return f"{where}{'=' if literal > 0 else '≠'}{meaning[1]}"
        if variable in at_most:
            bound = self.digits_in(cell)[at_most.index(variable)]
            return f"{where}{'≤' if literal > 0 else '>'}{bound}"
        return f"{'' if literal > 0 else 'not '}{where}.bit{variable - 1 - self._offsets[cell]}"

    def require_digit(self, cell: int, digit: int) -> None:
        """Raise IndexError unless this is a cell with a digit, or an auxiliary variable."""
        is_auxiliary = len(self.board.cells) <= cell < len(self.decided) and digit >= 1
        if not (is_auxiliary or (cell in self.board.cells and digit in self.board.digits)):
            raise IndexError(f"A {self.board} board has no cell {cell} with digit {digit}.")

    def domain_clauses(self, masks: Sequence[int], fixed: Grid) -> list[list[int]]:
        """The clauses that narrow the cells' full domains to these."""
        every, cells = (1 << self.board.side) - 1, self.board.cells
        clauses = [[n] for cell in cells if fixed[cell] for n in self.holds(cell, fixed[cell])]
        for cell in cells:
            if not fixed[cell] and masks[cell] != every:
                clauses += self.none_of(cell, digits_of(every ^ masks[cell]))
        return [[literal for literal in clause if literal != FALSE] for clause in clauses]

    def none_of(self, cell: int, digits: Iterable[int]) -> list[list[int]]:
        """The clauses that rule out these digits of the cell's."""
        return [self.lacks(cell, digit) for digit in digits]

    def blocking_clause(self, givens: Grid, grid: Grid) -> list[int]:
        """Some cell without a given differs from `grid`."""
        literals = (-self[cell, digit] for cell, digit in enumerate(grid) if not givens[cell])
        return [literal for literal in literals if literal != FALSE]

    def digits_in(self, cell: int) -> tuple[int, ...]:
        """The digits that are not known to be false in a cell."""
        return (self.decided[cell],) if self.decided[cell] else digits_of(self.open_masks[cell])

    def literals_of(self, cell: int) -> dict[int, int]:
        """Each digit that is not known to be false in a cell, with its literal."""
        return dict(zip(self.digits_in(cell), self.of_cell(cell), strict=True))

    def are_ordered(self, cells: Iterable[int]) -> bool:
        """Whether all these cells have order literals."""
        return all(cell in self.order_literals for cell in cells)

    @cached_property
    def _meanings(self) -> dict[int, tuple[int, int]]:
        masks = enumerate(self.open_masks[: len(self.board.cells)])
        return dict(enumerate([(cell, d) for cell, mask in masks for d in digits_of(mask)], 1))
