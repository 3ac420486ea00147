"""Each primitive as CP-SAT constraints."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from ortools.sat.python import cp_model

from sudokulab.core.clock import check_time
from sudokulab.encodings.primitives import (
    Automaton,
    Distinct,
    Edge,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)


def add(
    primitive: Primitive, model: cp_model.CpModel, cells: Sequence[cp_model.IntVar], side: int
) -> None:
    """Add a primitive to a model in which each cell is an integer."""
    variables, digits = [cells[cell] for cell in primitive.cells], range(1, side + 1)
    match primitive:
        case Distinct():
            model.add_all_different(variables)
        case Linear(_, weights, total):
            model.add(cp_model.LinearExpr.weighted_sum(variables, weights) == total)
        case Table(_, fits):
            pairs = [pair for pair in product(digits, repeat=2) if fits(*pair)]
            model.add_allowed_assignments(variables, pairs)
        case OneOfSets():
            _add_sets(primitive, model, variables)
        case Automaton():
            _add_path(primitive.unrolled([digits] * len(variables)), model, variables)


def _add_path(
    layers: list[list[Edge]], model: cp_model.CpModel, variables: list[cp_model.IntVar]
) -> None:
    """A Boolean for each state, which the digits determine.

    CP-SAT's own automaton has free variables, so an enumeration repeats one grid without end.
    """
    here = {0: model.new_constant(1)}
    for variable, edges in zip(variables, layers, strict=True):
        there = {to: model.new_bool_var("") for to in dict.fromkeys(to for _, _, to in edges)}
        model.add_exactly_one(there.values())
        allowed: dict[tuple[int | None, int | None], set[int]] = defaultdict(set)
        for state, digit, to in edges:
            for key in [(state, to), (state, None), (None, to)]:
                allowed[key].add(digit)
        onward, back = defaultdict(list), defaultdict(list)
        for (start, end), digits in allowed.items():
            when = [it[key] for it, key in [(here, start), (there, end)] if key is not None]
            _restrict(model, variable, digits, when)
            if start is not None and end is not None:
                onward[start].append(there[end])
                back[end].append(here[start])
        for states, neighbours in [(here, onward), (there, back)]:
            for state, literal in states.items():
                model.add_bool_or([~literal, *sorted(neighbours[state], key=_index)])
        here = there


def _index(variable: cp_model.IntVar) -> int:
    return variable.index


def _restrict(
    model: cp_model.CpModel,
    variable: cp_model.IntVar,
    digits: Iterable[int],
    when: list[cp_model.IntVar],
) -> None:
    check_time()
    domain = cp_model.Domain.from_values(sorted(digits))
    model.add_linear_expression_in_domain(variable, domain).only_enforce_if(when)


def _add_sets(
    primitive: OneOfSets, model: cp_model.CpModel, variables: list[cp_model.IntVar]
) -> None:
    model.add_all_different(variables)
    if primitive.total is not None:
        model.add(sum(variables) == primitive.total)
    chosen = [model.new_bool_var("") for _ in primitive.sets]
    model.add_exactly_one(chosen)
    for literal, digits in zip(chosen, primitive.sets, strict=True):
        for variable in variables:
            _restrict(model, variable, digits, [literal])
