"""A filter for each primitive, which removes the digits that no filling of its cells supports.

A filter takes a mask for each of the primitive's cells. It gives them back narrowed, or something
false if there is no filling. A cell that occurs twice is filtered as two. A sum with a very wide
range removes nothing: only its bounds are checked.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from operator import or_

from sudokulab.core.masks import digits_of, mask_of
from sudokulab.encodings.constraints.automata import as_automaton
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Edge,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.propagation import alldifferent

Filter = Callable[[tuple[int, ...]], Sequence[int] | None]

all_different: Filter = lru_cache(1 << 16)(alldifferent.domain)

_WIDEST_SUM = 1 << 20  # A sum with a wider range, as of a six-digit pill, is only checked.


def filter_of(primitive: Primitive, side: int, domains: Sequence[int]) -> Filter:
    """The filter for these domains, which are a mask for every cell, and for any narrower ones."""
    match primitive:
        case Distinct():
            return all_different
        case OneOfSets(_, sets):
            return partial(_in_some_set, list(map(mask_of, sets)))
        case Table((_, _)):
            return partial(_supported, *primitive.supports(side))
        case Table():
            primitive = as_automaton(primitive, side)
        case Linear():
            is_wide = primitive.magnitude(side) > _WIDEST_SUM
            return partial(_in_reach if is_wide else _adding_up, primitive)
    assert isinstance(primitive, Automaton)
    layers = primitive.unrolled([digits_of(domains[cell]) for cell in primitive.cells])
    return partial(_on_some_path, layers)


def _in_some_set(sets: Sequence[int], domains: tuple[int, ...]) -> Sequence[int]:
    kept = (0,) * len(domains)
    for digits in sets:
        within = tuple([mask & digits for mask in domains])
        if all(within) and (way := all_different(within)):
            kept = tuple(map(or_, kept, way))
        if kept == domains:
            break
    return kept if kept[0] else ()


def _supported(
    after: Sequence[int], before: Sequence[int], domains: tuple[int, ...]
) -> Sequence[int]:
    first = second = 0
    for digit in digits_of(domains[0]):
        second |= after[digit]
    for digit in digits_of(domains[1]):
        first |= before[digit]
    return first & domains[0], second & domains[1]


def _adding_up(linear: Linear, domains: tuple[int, ...]) -> Sequence[int]:
    """Trick's filter for knapsacks (2003). The sums that can be reached are the bits of an integer.

    A term with a negative weight is raised so that it is never negative, and the total with it.
    """
    reached, terms, total = [1], [], linear.total
    for weight, mask in zip(linear.weights, domains, strict=True):
        raised = max(-weight * mask.bit_length(), 0)
        terms.append([(digit, weight * digit + raised) for digit in digits_of(mask)])
        total, sums = total + raised, 0
        for _, term in terms[-1]:
            sums |= reached[-1] << term
        reached.append(sums)
    needed, kept = _meeting(reached.pop(), linear.relation, total), []
    for options, sums in zip(reversed(terms), reversed(reached), strict=True):
        mask = earlier = 0
        for digit, term in options:
            if useful := needed >> term & sums:
                mask, earlier = mask | 1 << digit - 1, earlier | useful
        kept.append(mask)
        needed = earlier
    return kept[::-1] if needed else ()


def _meeting(sums: int, relation: str, total: int) -> int:
    """Those of the sums, as bits, that stand in this relation to the total."""
    total = min(max(total, -1), sums.bit_length())
    up_to = (1 << total + 1) - 1
    return (sums if relation == ">=" else sums & up_to) & (
        -1 if relation == "<=" else ~(up_to >> 1)
    )


def _in_reach(linear: Linear, domains: tuple[int, ...]) -> Sequence[int]:
    pairs, (low, high) = zip(linear.weights, domains, strict=True), linear.allowed_range
    terms = [[weight * digit for digit in digits_of(mask)] for weight, mask in pairs]
    return domains if sum(map(min, terms)) <= high and low <= sum(map(max, terms)) else ()


def _on_some_path(layers: Sequence[Sequence[Edge]], domains: tuple[int, ...]) -> Sequence[int]:
    """Pesant's filter for `regular` (2004): forwards from the start, then back from the end."""
    states, reached = {0}, []
    for edges, mask in zip(layers, domains, strict=True):
        digits = set(digits_of(mask))
        reached.append([edge for edge in edges if edge[0] in states and edge[1] in digits])
        states = {to for _, _, to in reached[-1]}
    kept = []
    for edges in reversed(reached):
        useful = [edge for edge in edges if edge[2] in states]
        kept.append(mask_of({digit for _, digit, _ in useful}))
        states = {state for state, _, _ in useful}
    return kept[::-1]
