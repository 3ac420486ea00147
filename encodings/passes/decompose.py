"""Rewrite each primitive that a target lacks into one that it has.

Every target takes Distinct, OneOfSets, Automaton and a Table on two cells. A sum or another table
that it does not take becomes an automaton.
"""

from collections.abc import Callable
from dataclasses import replace

from sudokulab.core.arguments import typed
from sudokulab.encodings.constraints.automata import as_automaton
from sudokulab.encodings.constraints.model import Model
from sudokulab.encodings.constraints.primitives import Linear, Primitive, Table


@typed
def decomposed(model: Model, takes: Callable[[Primitive], bool]) -> Model:
    """The model with an Automaton in place of each Linear and Table for which `takes` is false."""
    primitives = tuple(
        as_automaton(primitive, model.side)
        if isinstance(primitive, Linear | Table) and not takes(primitive)
        else primitive
        for primitive in model.beyond_units
    )
    return replace(model, beyond_units=primitives)


def is_wide_table(primitive: Primitive) -> bool:
    """Whether it is a Table on any other number of cells than two."""
    return isinstance(primitive, Table) and len(primitive.cells) != 2
