"""A puzzle as a model for OR-Tools' CP-SAT solver."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ortools.sat.python import cp_model

from sudokulab.core.board import Grid
from sudokulab.core.errors import InputError, unknown
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle, require_puzzle
from sudokulab.encodings import cpsat_primitives
from sudokulab.encodings.model import lower_rules, translating
from sudokulab.encodings.reduction import open_digits

__all__ = ["CpSatModel", "encode"]

_Booleans = dict[tuple[int, int], cp_model.IntVar]
_Variables = tuple[Sequence[cp_model.LinearExpr], _Booleans]


@dataclass(frozen=True, repr=False)
class CpSatModel:
    """A plain `CpModel`, which the caller may extend, and its variables.

    `cells[cell]` is the digit in a cell: a variable in the AllDifferent model, and a sum in the
    Boolean one. That one also has `x[cell, digit]`, for each digit that the givens leave open.
    """

    puzzle: Puzzle
    model: cp_model.CpModel
    cells: Sequence[cp_model.LinearExpr]
    x: Mapping[tuple[int, int], cp_model.IntVar]

    def decode(self, solver: cp_model.CpSolver | cp_model.CpSolverSolutionCallback) -> Grid:
        """The grid that a solver, or a solution callback, holds now."""
        # Without a solution, `value` would answer 0 for every variable.
        if isinstance(solver, cp_model.CpSolver) and not solver.response_proto.solution:
            raise InputError("The solver holds no solution to decode.")
        return tuple(map(solver.value, self.cells))

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the model for OR-Tools to read: as text if the name ends in `txt`, else binary."""
        if not self.model.export_to_file(os.fspath(path)):
            raise OSError(f"The model could not be written to {os.fspath(path)}.")

    def __repr__(self) -> str:
        proto = self.model.proto
        size = f"{len(proto.variables):,} variables, {len(proto.constraints):,} constraints"
        return f"<CpSatModel {self.puzzle.board}: {size}>"


def encode(puzzle: Puzzle, model: str = "alldifferent") -> CpSatModel:
    """The `alldifferent` model or the `boolean` one."""
    require_puzzle(puzzle)
    if model not in _MODELS:
        raise unknown("model", model, _MODELS)
    built, board = cp_model.CpModel(), puzzle.board
    cells, x = _MODELS[model](built, puzzle)
    if not board._has_only_units:
        integers = [_integer(built, cell, board.side) for cell in cells]
        for rule, primitive in lower_rules(board):
            with translating(rule):
                cpsat_primitives.add(primitive, built, integers, board.side)
    return CpSatModel(puzzle, built, cells, x)


def _integer(model: cp_model.CpModel, digit: cp_model.LinearExpr, side: int) -> cp_model.IntVar:
    if isinstance(digit, cp_model.IntVar):
        return digit
    model.add((variable := model.new_int_var(1, side, "")) == digit)
    return variable


def _alldifferent(model: cp_model.CpModel, puzzle: Puzzle) -> _Variables:
    """An integer for each cell, and one AllDifferent for each unit."""
    board = puzzle.board
    cells = []
    for cell, digits in enumerate(_domains(puzzle)):
        if not digits:  # CP-SAT calls an empty domain invalid, where we mean unsolvable.
            model.add_bool_or([])
        domain = cp_model.Domain.from_values(digits or [1])
        cells.append(model.new_int_var_from_domain(domain, str(board.position(cell))))
    for unit in board.units:
        model.add_all_different([cells[cell] for cell in unit])
    return cells, {}


def _boolean(model: cp_model.CpModel, puzzle: Puzzle) -> _Variables:
    """A Boolean for each cell and digit: one digit in each cell, one place in each unit."""
    board = puzzle.board
    x: _Booleans = {}
    cells = []
    places: list[list[list[cp_model.IntVar]]] = [[[] for _ in board.digits] for _ in board.units]
    for cell, digits in enumerate(_domains(puzzle)):
        for digit in digits:
            x[cell, digit] = model.new_bool_var(f"{board.position(cell)}={digit}")
            for unit in board.units_of[cell]:
                places[unit][digit - 1].append(x[cell, digit])
        options = [x[cell, digit] for digit in digits]
        model.add_exactly_one(options)
        cells.append(cp_model.LinearExpr.weighted_sum(options, digits))
    for by_digit in places:
        for options in by_digit:
            model.add_exactly_one(options)
    return cells, x


def _domains(puzzle: Puzzle) -> list[Sequence[int]]:
    return [
        list(puzzle.allowed(cell)) if puzzle.givens[cell] else digits_of(mask)
        for cell, mask in enumerate(open_digits(puzzle))
    ]


_MODELS: dict[str, Callable[[cp_model.CpModel, Puzzle], _Variables]] = {
    "alldifferent": _alldifferent,
    "boolean": _boolean,
}
