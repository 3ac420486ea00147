"""The model as a Boolean formula in conjunctive normal form.

There is a variable for each cell and digit. A scheme states the units, `clauses.py` translates the
other primitives, and an at-most-one encoding turns their cardinality constraints into clauses.
"""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sudokulab.core.board import Grid
from sudokulab.core.clock import check_time
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.shown import Shown
from sudokulab.encodings import amo as amos
from sudokulab.encodings import schemes
from sudokulab.encodings.cardinality import AtLeastOne, Constraint
from sudokulab.encodings.cnf.clauses import constraints
from sudokulab.encodings.cnf.size import require_room
from sudokulab.encodings.model import lower
from sudokulab.encodings.reduction import narrowed
from sudokulab.encodings.variables import FALSE, CellVariables

__all__ = ["Cnf", "encode"]


@dataclass(frozen=True, repr=False)
class Cnf(Shown):
    """Clauses as lists of integers, and what their variables mean.

    `x[cell, digit]` is a literal, and `x.meaning(variable)` maps it back. The formula may be
    extended: append to `clauses`, and take new variables from `x.fresh()`.
    """

    puzzle: Puzzle
    clauses: list[list[int]]
    x: CellVariables
    scheme: str
    amo: str
    reduce: bool | str

    @property
    def variable_count(self) -> int:
        """The number of variables, auxiliary ones included."""
        return self.x._top

    def decode(self, model: Iterable[int]) -> Grid:
        """The grid that a solver's model stands for. `sudokulab.check` says if it is right."""
        return self.x.decode(model)

    def blocking_clause(self, grid: Grid) -> list[int]:
        """The clause that rules out this grid and no other.

        It mentions cell variables only, since one grid can have many models. It is empty if the
        givens leave nothing open.
        """
        return _blocking_clause(self.puzzle, self.x, grid)

    def to_pysat(self) -> Any:
        """A copy as a `pysat.formula.CNF`."""
        from pysat.formula import CNF

        formula = CNF()
        formula.clauses, formula.nv = [list(it) for it in self.clauses], self._declared_variables()
        return formula

    def to_dimacs(self) -> str:
        """Standard DIMACS, with all that `sudokulab decode` needs in its comments."""
        from sudokulab.encodings.cnf import dimacs

        return "".join(dimacs.lines(self))

    def _declared_variables(self) -> int:
        """A caller who adds clauses may have numbered new variables by hand."""
        used = max(map(abs, chain.from_iterable(self.clauses)), default=0)
        return max(self.variable_count, used)

    def __repr__(self) -> str:
        how = f"{self.scheme}, {self.amo}{', reduced' if self.reduce else ''}"
        size = f"{self.variable_count:,} variables, {len(self.clauses):,} clauses"
        return f"<Cnf {self.puzzle.board} ({how}): {size}>"


def encode(
    puzzle: Puzzle,
    scheme: str | schemes.Scheme = "extended",
    amo: str | amos.Encoding = "pairwise",
    reduce: bool | str = False,
) -> Cnf:
    """The scheme's clauses as published, those of other rules, then givens and pencil marks.

    With `reduce`, what the givens decide has no variable and no clause. With
    `reduce="singles"`, neither has what then follows by naked and hidden singles.
    """
    model = lower(puzzle, reduce)
    scheme, amo = schemes.registry._resolve(scheme), amos.registry._resolve(amo)
    board = puzzle.board
    x = CellVariables(board, model._open, model.fixed) if reduce else CellVariables(board)
    with _collector_paused():
        require_room(puzzle, model, x, scheme, amo)
        clauses = _clauses_of(scheme(x, board), amo, x)  # The scheme states the units.
        for primitive in model.beyond_units:
            clauses += _clauses_of(constraints(primitive, x), amo, x)
    if not reduce:
        clauses += ([literal] for literal in _domain_literals(x, model._open, model.fixed))
    if not all(clauses):  # Not every solver takes an empty clause.
        absurd = x.fresh()
        clauses = [*filter(None, clauses), [absurd], [-absurd]]
    names = schemes.registry._name_of(scheme), amos.registry._name_of(amo)
    return Cnf(puzzle, clauses, x, *names, reduce)


def _facts(puzzle: Puzzle, x: CellVariables) -> list[int]:
    """The assumptions that turn the formula of an empty board into that of this puzzle."""
    return _domain_literals(x, *narrowed(puzzle, False))


def _domain_literals(x: CellVariables, masks: list[int], fixed: Grid) -> list[int]:
    """The digit of each fixed cell, and the negation of each digit that an open cell lacks."""
    every = (1 << x.board.side) - 1
    literals = [x[cell, digit] for cell, digit in enumerate(fixed) if digit]
    if masks.count(every) < fixed.count(0):
        for cell in (cell for cell, digit in enumerate(fixed) if not digit):
            literals += (-x[cell, digit] for digit in digits_of(every ^ masks[cell]))
    return literals


def _blocking_clause(puzzle: Puzzle, x: CellVariables, grid: Grid) -> list[int]:
    """Some cell without a given differs from `grid`."""
    literals = (-x[cell, digit] for cell, digit in enumerate(grid) if not puzzle.givens[cell])
    return [literal for literal in literals if literal != FALSE]


def _clauses_of(
    statements: Iterable[Constraint | Iterable[int]], amo: amos.Encoding, x: CellVariables
) -> list[list[int]]:
    clauses: list[list[int]] = []
    for constraint in statements:
        check_time()
        if not isinstance(constraint, Constraint):
            constraint = AtLeastOne(constraint)
        made = constraint._clauses(amo, x.fresh)
        clauses += [clause if type(clause) is list else list(clause) for clause in made]
    return clauses


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Clauses hold no cycles, yet looking for some takes longer than building them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
