"""Rewrite each primitive that a target lacks into one that it has.

Every target takes Distinct, Automaton and a Table on two cells. Any other primitive can be stated
with those, or with a sum.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sudokulab.core.arguments import typed
from sudokulab.encodings.constraints.automata import as_automaton
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.lowering.built_in import distinct_sum

Takes = Callable[[Primitive], bool]


@typed
def decomposed(model: Model, takes: Takes) -> Model:
    """The model with others in place of each Linear, Table and OneOfSets that `takes` declines."""
    parts = (part for each in model.beyond_units for part in parts_of(each, model.side, takes))
    return replace(model, beyond_units=tuple(parts))


def parts_of(primitive: Primitive, side: int, takes: Takes) -> Iterator[Primitive]:
    """The primitive, or others in its place if `takes` declines it."""
    if isinstance(primitive, Linear | Table) and not takes(primitive):
        yield as_automaton(primitive, side)
    elif isinstance(primitive, OneOfSets) and not takes(primitive):
        yield Distinct(primitive.cells, rule=primitive.rule)
        yield from parts_of(_within_a_set(primitive, side), side, takes)
    else:
        yield primitive


def _within_a_set(primitive: OneOfSets, side: int) -> Primitive:
    """What a OneOfSets says of digits that are known to differ."""
    cells, sets, rule = primitive.cells, primitive.sets, primitive.rule
    total = primitive.shared_total
    if total is not None and primitive in distinct_sum(cells, total, side):
        return Linear(cells, [1] * len(cells), total, rule=rule)

    def step(fitting: frozenset[frozenset[int]], _: int, digit: int) -> object:
        return frozenset(digits for digits in fitting if digit in digits) or None

    return Automaton(cells, frozenset(sets), step, bool, rule=rule)


def is_wide_table(primitive: Primitive) -> bool:
    """Whether it is a Table on any other number of cells than two."""
    return isinstance(primitive, Table) and len(primitive.cells) != 2
