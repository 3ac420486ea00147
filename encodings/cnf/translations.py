"""The translations: for each primitive, the function that states it in cardinality constraints.

support   for direct variables, as published. It has no Linear, so a sum becomes an automaton.
compact   for direct variables, with fewer clauses and with sums in the order encoding.
conflict  for any other variables, where only "the cell lacks this digit" is a clause. So a clause
          forbids some digits together (Walsh, SAT v CSP, 2000). A sum needs order literals.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sudokulab.encodings.cardinality import Constraint
from sudokulab.encodings.cnf import automaton, distinct, linear, sets, table
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

NAMES = ("support", "compact", "conflict")

_FUNCTIONS: dict[type, tuple[Any, Any, Any]] = {
    Distinct: (distinct.support, distinct.compact, distinct.conflict),
    Table: (table.support, table.compact, table.conflict),
    OneOfSets: (sets.support, sets.compact, sets.conflict),
    Automaton: (automaton.support, automaton.compact, automaton.conflict),
    Linear: (None, linear.order, linear.order),
}


def translatable(model: Model, translation: str, x: CellVariables) -> tuple[Primitive, ...]:
    """The model's primitives beyond its units, with those decomposed that the translation lacks."""
    return decomposed(model, partial(_takes, translation, x)).beyond_units


def translated(primitive: Primitive, translation: str, x: CellVariables) -> Iterator[Constraint]:
    """What a primitive says, given that each variable has exactly one digit."""
    kind = next(kind for kind in _FUNCTIONS if isinstance(primitive, kind))
    yield from _FUNCTIONS[kind][NAMES.index(translation)](primitive, x)


def _takes(translation: str, x: CellVariables, primitive: Primitive) -> bool:
    if isinstance(primitive, Linear):
        return translation == "compact" or x.are_ordered(primitive.cells)
    return not is_wide_table(primitive)
