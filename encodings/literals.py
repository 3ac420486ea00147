"""The variables of all cells, in the direct encoding. `coded.py` has those of the others."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from numbers import Integral

from sudokulab.core.board import Board, Grid
from sudokulab.core.errors import InputError
from sudokulab.core.masks import digits_of

# Literals whose value is known. They negate like any other, and never reach a clause.
TRUE = 1 << 60
FALSE = -TRUE


class CellVariables:
    """`x[cell, digit]` is a literal, and `x.meaning(variable)` is that cell and digit again.

    Variables run from 1 to `len(x)`, by cell and then by digit, so on a full 9x9 board
    `x[cell, digit]` is `9 * cell + digit`. In a reduced formula only what is still open has a
    variable, and the rest is a constant that the formula folds away.

    Other variable encodings have no one literal for a digit. `holds` and `lacks` work in all.
    """

    _extended: Sequence[object] = ()  # the finished formula's clauses, which the caller may add to
    _seen = 0  # of those

    def __init__(
        self, board: Board, open_digits: Sequence[int] | None = None, decided: Grid | None = None
    ) -> None:
        size = len(board.cells)
        self.board = board
        self._open = open_digits or [(1 << board.side) - 1] * size  # bit d - 1 is digit d
        self._decided = decided or (0,) * size
        self._offsets = [0, *accumulate(mask.bit_count() for mask in self._open)]
        self._top = len(self)

    def __len__(self) -> int:
        return self._offsets[-1]

    def __getitem__(self, key: tuple[int, int]) -> int:
        cell, digit = key
        if cell < 0 or not 1 <= digit <= self.board.side:
            raise self._no_such(cell, digit)
        mask = self._open[cell]
        if mask >> (digit - 1) & 1:
            return self._offsets[cell] + (mask & ((1 << digit) - 1)).bit_count()
        return TRUE if self._decided[cell] == digit else FALSE

    def holds(self, cell: int, digit: int) -> list[int]:
        """Literals that are all true exactly when the cell holds the digit."""
        return [self[cell, digit]]

    def lacks(self, cell: int, digit: int) -> list[int]:
        """The clause that says the cell does not hold the digit."""
        return [-literal for literal in self.holds(cell, digit)]

    def of_cell(self, cell: int) -> Sequence[int]:
        """`x[cell, digit]` for every digit, without those known to be false."""
        if self._decided[cell]:
            return [TRUE]
        return range(self._offsets[cell] + 1, self._offsets[cell + 1] + 1)

    def by_digit(self, cells: Iterable[int]) -> list[list[int]]:
        """For each digit, `x[cell, digit]` for these cells, without those known to be false."""
        places: list[list[int]] = [[] for _ in range(self.board.side + 1)]
        for cell in cells:
            if digit := self._decided[cell]:
                places[digit].append(TRUE)
                continue
            for variable, digit in enumerate(digits_of(self._open[cell]), self._offsets[cell] + 1):
                places[digit].append(variable)
        return places[1:]

    def fresh(self) -> int:
        """A new auxiliary variable."""
        self._top = self._count() + 1
        return self._top

    def meaning(self, variable: int) -> tuple[int, int] | None:
        """The cell and digit that a variable stands for, or None if it stands for no such pair."""
        if not (found := self._cell_of(variable)):
            return None
        cell, place = found
        return cell, digits_of(self._open[cell])[place]

    def decode(self, model: Iterable[int]) -> Grid:
        """The grid of a model: literals in any order, where one that is missing is false."""
        if not isinstance(model, Iterable):
            raise InputError(
                f"There is no model to decode, only {model!r}. A solver has one only after it "
                "has found the formula satisfiable."
            )
        grid = list(self._decided)
        for cell, digit in self._placed(model):
            if grid[cell] and grid[cell] != digit:
                where = self.board.position(cell)
                low, high = sorted([grid[cell], digit])
                raise InputError(f"The model puts both {low} and {high} in {where}.")
            grid[cell] = digit
        if 0 in grid:
            raise InputError(f"The model leaves {self.board.position(grid.index(0))} blank.")
        return tuple(grid)

    def _count(self) -> int:
        """The highest variable in use, also where the caller has numbered some by hand."""
        if len(self._extended) != self._seen:
            added, self._seen = self._extended[self._seen :], len(self._extended)
            literals = (it for clause in added if isinstance(clause, Collection) for it in clause)
            used = (abs(int(it)) for it in literals if isinstance(it, Integral))
            self._top = max([self._top, *(it for it in used if it != TRUE)])
        return self._top

    def _placed(self, model: Iterable[int]) -> Iterable[tuple[int, int]]:
        """Each cell and digit that a model makes true."""
        return map(self._meanings.__getitem__, self._meanings.keys() & model)

    def _cell_of(self, variable: int) -> tuple[int, int] | None:
        """The cell that has this variable, and its place among those of the cell."""
        if not 1 <= variable <= len(self):
            return None
        cell = bisect_right(self._offsets, variable - 1) - 1
        return cell, variable - 1 - self._offsets[cell]

    def _name(self, literal: int) -> str | None:
        """As in `r1c3≠4`, or None if it is auxiliary."""
        if not (meaning := self.meaning(abs(literal))):
            return None
        return f"{self.board.position(meaning[0])}{'=' if literal > 0 else '≠'}{meaning[1]}"

    def _no_such(self, cell: int, digit: int) -> IndexError:
        return IndexError(f"A {self.board} board has no cell {cell} with digit {digit}.")

    def _facts(self, masks: list[int], fixed: Grid) -> list[int] | None:
        """Literals that narrow full domains to these, or None if that takes longer clauses."""
        every = (1 << self.board.side) - 1
        literals = [self[cell, digit] for cell, digit in enumerate(fixed) if digit]
        if masks.count(every) < fixed.count(0):
            for cell in (cell for cell, digit in enumerate(fixed) if not digit):
                literals += (-self[cell, digit] for digit in digits_of(every ^ masks[cell]))
        return literals

    def _domain_clauses(self, masks: list[int], fixed: Grid) -> list[list[int]]:
        """The same as clauses."""
        return [[literal] for literal in self._facts(masks, fixed) or ()]

    def _blocking_clause(self, givens: Grid, grid: Grid) -> list[int]:
        """Some cell without a given differs from `grid`."""
        literals = (-self[cell, digit] for cell, digit in enumerate(grid) if not givens[cell])
        return [literal for literal in literals if literal != FALSE]

    def _digits(self, cell: int) -> tuple[int, ...]:
        """The digits that are not known to be false in a cell."""
        return (self._decided[cell],) if self._decided[cell] else digits_of(self._open[cell])

    def _literals(self, cell: int) -> dict[int, int]:
        """Those digits, each with its literal."""
        return dict(zip(self._digits(cell), self.of_cell(cell), strict=True))

    def _copy(self) -> "CellVariables":
        """The same cell variables, with no auxiliary one yet."""
        return CellVariables(self.board, self._open, self._decided)

    @cached_property
    def _meanings(self) -> dict[int, tuple[int, int]]:
        pairs = [(cell, digit) for cell, mask in enumerate(self._open) for digit in digits_of(mask)]
        return dict(enumerate(pairs, 1))
