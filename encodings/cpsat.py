"""The model in the terms of OR-Tools' CP-SAT solver.

A cell is an integer and a unit an AllDifferent, perhaps with the dual viewpoint beside it. Or else
a cell is a Boolean for each digit.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.clock import check_time, in_time
from sudokulab.core.errors import InputError, UsageError, unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.constraints.primitives import RELATIONS, Edge
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.model import (
    Automaton,
    Distinct,
    Linear,
    Model,
    OneOfSets,
    Primitive,
    Table,
    model_of,
)
from sudokulab.encodings.ortools_loading import load_ortools
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

if TYPE_CHECKING:
    from ortools.sat.python import cp_model
else:
    cp_model = load_ortools("sat.python.cp_model")

__all__ = ["CpSatModel", "encode"]

_Indexed = dict[tuple[int, int], cp_model.IntVar]
_Variables = tuple[Sequence[cp_model.LinearExpr], _Indexed]


@dataclass(repr=False)
class CpSatModel(Formula):
    """A plain `CpModel`, which the caller may extend, and its variables.

    `cells[cell]` is the digit in a cell: a variable in the AllDifferent model, and a sum in the
    Boolean one. That one also has `x[cell, digit]`, for each digit of its domain.
    In the dual model, `places[unit, digit]` is which cell of that unit has the digit, from 1.
    """

    model: cp_model.CpModel
    cells: Sequence[cp_model.LinearExpr]
    x: Mapping[tuple[int, int], cp_model.IntVar]
    places: Mapping[tuple[int, int], cp_model.IntVar]

    option_names = ("model", "reduce", "implied")
    solved_by = "cpsat"
    can_be_pickled = False

    @typed
    def decode(self, solver: cp_model.CpSolver | cp_model.CpSolverSolutionCallback) -> Grid:
        """The grid that a solver, or a solution callback, holds now."""
        # Without a solution, `value` would answer 0 for every variable.
        if isinstance(solver, cp_model.CpSolver) and not solver.response_proto.solution:
            raise InputError("The solver holds no solution to decode.")
        return tuple(map(solver.value, self.cells))

    @typed
    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the model for OR-Tools to read: as text if the name ends in `txt`, else binary."""
        if not self.model.export_to_file(os.fspath(path)):
            raise OSError(f"The model could not be written to {os.fspath(path)}.")

    def rule_out(self, grids: Iterable[Grid]) -> None:
        """Forbid these grids."""
        integers = [_integer(self.model, cell, self.puzzle.board.side) for cell in self.cells]
        self.model.add_forbidden_assignments(integers, list(grids))

    def copy_to_solve(self) -> Self:
        """With an objective CP-SAT finds only ever better grids, and still says OPTIMAL."""
        if self.model.has_objective():
            raise UsageError("The model has an objective, so its solutions cannot be counted.")
        if fault := self.model.validate():
            raise UsageError(f"CP-SAT rejects the model: {fault}")
        return replace(self, model=self.model.clone())

    @property
    def size(self) -> dict[str, int]:
        proto = self.model.proto
        return {"variables": len(proto.variables), "constraints": len(proto.constraints)}


@typed
def encode(
    puzzle: Puzzle | Model,
    model: str = "alldifferent",
    reduce: bool | str = True,
    *,
    implied: bool | str | None = None,
) -> CpSatModel:
    """The `alldifferent`, `dual` or `boolean` model. A puzzle is first lowered with the options."""
    if model not in _MODELS:
        raise unknown("model", model, _MODELS)
    lowered = model_of(puzzle, reduce, implied, default_reduce=True)
    lowered = decomposed(lowered, partial(_takes, lowered.side))
    built, count = cp_model.CpModel(), len(lowered.puzzle.givens)
    cells, x = _MODELS[model](built, lowered, count)
    places = _places(built, lowered, cells) if model == "dual" else {}
    if lowered.beyond_units:
        integers = [_integer(built, cell, lowered.side) for cell in cells]
        integers += _integers(built, lowered, slice(count, None))
        for primitive in in_time(lowered.beyond_units):
            _add(primitive, built, [integers[cell] for cell in primitive.cells], lowered)
    return CpSatModel(lowered.puzzle, {"model": model, **lowered.settings}, built, cells, x, places)


def _takes(side: int, primitive: Primitive) -> bool:
    if isinstance(primitive, Linear):  # CP-SAT's sums must fit in 63 bits.
        return primitive.magnitude(side) + abs(primitive.total) < 2**61
    return not is_wide_table(primitive)


def _alldifferent(built: cp_model.CpModel, model: Model, count: int) -> _Variables:
    """An integer for each cell, and one AllDifferent for each unit."""
    cells = _integers(built, model, slice(count))
    for unit in model.units:
        built.add_all_different([cells[cell] for cell in unit])
    return cells, {}


def _integers(built: cp_model.CpModel, model: Model, part: slice) -> list[cp_model.IntVar]:
    named = zip(model.domains[part], model.variable_names[part], strict=True)
    return [_one_of(built, domain, name) for domain, name in named]


def _places(built: cp_model.CpModel, model: Model, cells: Sequence[Any]) -> _Indexed:
    """The dual viewpoint: each unit's digits are a permutation, and their places its inverse.

    Hnich, Smith and Walsh, Dual Modelling of Permutation and Injection Problems (2004).
    """
    places: _Indexed = {}
    zero = built.new_constant(0)  # CP-SAT's permutations start at 0, so that maps to itself.
    for index, unit in enumerate(in_time(model.units)):
        name = model.puzzle.board.unit_names[index]
        for digit in range(1, model.side + 1):
            possible = [n for n, cell in enumerate(unit, 1) if digit in model.domains[cell]]
            places[index, digit] = _one_of(built, possible, f"{digit} in {name}")
        inverse = [places[index, digit] for digit in range(1, model.side + 1)]
        built.add_inverse([zero, *(cells[cell] for cell in unit)], [zero, *inverse])
    return places


def _one_of(built: cp_model.CpModel, values: Sequence[int], name: str) -> cp_model.IntVar:
    if not values:  # CP-SAT calls an empty domain invalid, where we mean unsolvable.
        built.add_bool_or([])
    return built.new_int_var_from_domain(cp_model.Domain.from_values(values or [1]), name)


def _boolean(built: cp_model.CpModel, model: Model, count: int) -> _Variables:
    """A Boolean for each cell and digit: one digit in each cell, one place in each unit."""
    model.require_few_candidates("Boolean model")
    x: _Indexed = {}
    cells, names = [], model.variable_names
    for cell, digits in enumerate(model.domains[:count]):
        options = [built.new_bool_var(f"{names[cell]}={digit}") for digit in digits]
        x.update(((cell, digit), option) for digit, option in zip(digits, options, strict=True))
        built.add_exactly_one(options)
        cells.append(cp_model.LinearExpr.weighted_sum(options, digits))
    for unit in model.units:
        places: list[list[cp_model.IntVar]] = [[] for _ in range(model.side)]
        for cell in sorted(unit):
            for digit in model.domains[cell]:
                places[digit - 1].append(x[cell, digit])
        for options in places:
            built.add_exactly_one(options)
    return cells, x


_MODELS = {"alldifferent": _alldifferent, "dual": _alldifferent, "boolean": _boolean}


def _integer(built: cp_model.CpModel, digit: cp_model.LinearExpr, side: int) -> cp_model.IntVar:
    if isinstance(digit, cp_model.IntVar):
        return digit
    built.add((variable := built.new_int_var(1, side, "")) == digit)
    return variable


def _add(
    primitive: Primitive, built: cp_model.CpModel, variables: list[cp_model.IntVar], model: Model
) -> None:
    """Add a primitive, given an integer for each of its cells."""
    match primitive:
        case Distinct():
            built.add_all_different(variables)
        case Linear(_, weights, total, relation):
            weighted = cp_model.LinearExpr.weighted_sum(variables, weights)
            built.add(RELATIONS[relation](weighted, total))
        case Table():
            built.add_allowed_assignments(variables, primitive.allowed_pairs(model.side))
        case OneOfSets():
            _add_sets(primitive, built, variables)
        case Automaton(cells):
            _add_path(primitive.unrolled([model.domains[cell] for cell in cells]), built, variables)


def _add_path(
    layers: list[list[Edge]], built: cp_model.CpModel, variables: list[cp_model.IntVar]
) -> None:
    """A Boolean for each state, which the digits determine.

    CP-SAT's own automaton has free variables, so an enumeration repeats one grid without end.
    """
    here = {0: built.new_constant(1)}
    for variable, edges in zip(variables, layers, strict=True):
        there = {to: built.new_bool_var("") for to in dict.fromkeys(to for _, _, to in edges)}
        built.add_exactly_one(there.values())
        allowed: dict[tuple[int | None, int | None], set[int]] = defaultdict(set)
        for state, digit, to in edges:
            for key in [(state, to), (state, None), (None, to)]:
                allowed[key].add(digit)
        onward, back = defaultdict(list), defaultdict(list)
        for (start, end), digits in allowed.items():
            when = [layer[key] for layer, key in [(here, start), (there, end)] if key is not None]
            _restrict(built, variable, digits, when)
            if start is not None and end is not None:
                onward[start].append(there[end])
                back[end].append(here[start])
        for states, neighbours in [(here, onward), (there, back)]:
            for state, literal in states.items():
                built.add_bool_or([~literal, *sorted(neighbours[state], key=attrgetter("index"))])
        here = there


def _restrict(
    built: cp_model.CpModel,
    variable: cp_model.IntVar,
    digits: Iterable[int],
    when: list[cp_model.IntVar],
) -> None:
    check_time()
    domain = cp_model.Domain.from_values(sorted(digits))
    built.add_linear_expression_in_domain(variable, domain).only_enforce_if(when)


def _add_sets(
    primitive: OneOfSets, built: cp_model.CpModel, variables: list[cp_model.IntVar]
) -> None:
    built.add_all_different(variables)
    if (total := primitive.shared_total) is not None:
        built.add(sum(variables) == total)
    chosen = [built.new_bool_var("") for _ in primitive.sets]
    built.add_exactly_one(chosen)
    for literal, digits in zip(chosen, primitive.sets, strict=True):
        for variable in variables:
            _restrict(built, variable, digits, [literal])
