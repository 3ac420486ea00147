"""Make a primitive conditional, as the rules inside an AnyOf are.

A switch is an auxiliary variable with the digits 1 for off and 2 for on. The conditional primitive
is an automaton that reads the switch first, and accepts anything if it is off.
"""

import operator
from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import Any

from sudokulab.encodings.constraints.automata import as_automaton
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)


def one_is_on(switches: tuple[int, ...], outer: int | None) -> Linear:
    """Exactly one of the switches is on, or none if there is an outer switch and that is off."""
    count = len(switches)
    if outer is None:
        return Linear(switches, [1] * count, count + 1, sizes=(2,) * count)
    return Linear((*switches, outer), [1] * count + [-1], count - 1, sizes=(2,) * (count + 1))


def only_if(switch: int, primitive: Primitive, side: int) -> Iterator[Primitive]:
    """Primitives that say the same as this one if the switch is on, and nothing if it is off."""
    match primitive:
        case Distinct(cells):
            for pair in combinations(cells, 2):
                yield from only_if(switch, Table(pair, operator.ne), side)
        case OneOfSets():
            yield _switched(switch, _collecting(primitive), side)
        case Linear() | Table():
            yield _switched(switch, as_automaton(primitive, side), side)
        case Automaton():
            yield _switched(switch, primitive, side)


def _collecting(primitive: OneOfSets) -> Automaton:
    """The automaton whose state is the set of the digits so far."""

    def step(seen: frozenset[int], _: int, digit: int) -> frozenset[int] | None:
        fits = digit not in seen and any(map((seen | {digit}).issubset, primitive.sets))
        return seen | {digit} if fits else None

    return Automaton(primitive.cells, frozenset(), step, lambda _: True)


def _switched(switch: int, automaton: Automaton, side: int) -> Automaton:
    """The state is () if the switch is off, and else has the automaton's state as its one item."""

    def step(state: tuple[Any, ...], place: int, digit: int) -> Hashable | None:
        if place == 0:
            return (automaton.start,) if digit == 2 else ()
        if not state:
            return state
        after = automaton.step(state[0], place - 1, digit)
        return None if after is None else (after,)

    def accepts(state: tuple[Any, ...]) -> bool:
        return not state or automaton.accepts(state[0])

    sizes = (2, *automaton.highest_digits(side))
    return Automaton((switch, *automaton.cells), (), step, accepts, sizes=sizes)
