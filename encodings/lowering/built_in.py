"""Each built-in rule as primitives.

A lowering is a function of the rule, the numbers of its cells, and the number of digits. A rule
that has none here is listed from its definition, which suits one on a single cell.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from math import comb
from typing import TypeVar

from sudokulab import rules
from sudokulab.core.board import Cells
from sudokulab.core.rule import LOWERINGS
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.rules.pairs import Pairwise

F = TypeVar("F", bound=Callable[..., object])
Primitives = Iterator[Primitive]

_MOST_SETS = 20_000  # to look through for one cage


def register(kind: type) -> Callable[[F], F]:
    """The decorator that makes a function the lowering of a kind of rule."""

    def record(lowering: F) -> F:
        LOWERINGS[kind] = lowering
        return lowering

    return record


def distinct_sum(cells: Cells, total: int, side: int, lowest: int = 1) -> Primitives:
    """Different digits with this sum."""
    if comb(side, len(cells)) <= _MOST_SETS:
        yield OneOfSets(cells, _sets(len(cells), total, range(lowest, lowest + side)))
    else:
        yield from (Distinct(cells), Linear(cells, [1] * len(cells), total))


@cache
def _sets(size: int, total: int, values: range) -> list[frozenset[int]]:
    return [frozenset(digits) for digits in combinations(values, size) if sum(digits) == total]


@register(rules.AllDifferent)
def _(rule: rules.AllDifferent, cells: Cells, side: int) -> Primitives:
    yield Distinct(cells)


@register(Pairwise)
def _(rule: Pairwise, cells: Cells, side: int) -> Primitives:
    table = Table(cells[:2], rule.pair_fits)
    return (table.moved_to((cells[i], cells[j]), rule) for i, j in rule.tested_pairs())


@register(rules.Modular)
def _(rule: rules.Modular, cells: Cells, side: int) -> Primitives:
    """The remainders must repeat every three cells. Saying so helps propagation."""
    for gap, fits in [(1, rule.pair_fits), (2, rule.pair_fits), (3, lambda a, b: a % 3 == b % 3)]:
        yield from (Table(pair, fits) for pair in zip(cells, cells[gap:], strict=False))


@register(rules.Sum)
def _(rule: rules.Sum, cells: Cells, side: int) -> Primitives:
    yield Linear(cells, [1] * len(cells), rule.value)


@register(rules.Cage)
def _(rule: rules.Cage, cells: Cells, side: int) -> Primitives:
    if rule.value is None:
        yield Distinct(cells)
    else:
        yield from distinct_sum(cells, rule.value, side, rule.lowest_on_board)


@register(rules.WeightedSum)
def _(rule: rules.WeightedSum, cells: Cells, side: int) -> Primitives:
    yield Linear(cells, rule.weights, rule.total)


@register(rules.Allowed)
def _(rule: rules.Allowed, cells: Cells, side: int) -> Primitives:
    values = set(range(rule.lowest_on_board, rule.lowest_on_board + side))
    yield Table(cells, list(filter(values.issuperset, rule.tuples)))


@register(rules.Regular)
def _(rule: rules.Regular, cells: Cells, side: int) -> Primitives:
    moves, accepting = rule.transitions, set(rule.accepting)
    yield Automaton(cells, rule.start, lambda at, _, d: moves.get((at, d)), accepting.__contains__)


@register(rules.Arrow)
def _(rule: rules.Arrow, cells: Cells, side: int) -> Primitives:
    circle = [10**place for place in reversed(range(rule.circle))]
    yield Linear(cells, circle + [-1] * len(cells[rule.circle :]), 0)


@register(rules.DoubleArrow)
def _(rule: rules.DoubleArrow, cells: Cells, side: int) -> Primitives:
    if len(cells) > 2:
        yield Linear(cells, [1, *[-1] * (len(cells) - 2), 1], 0)


@register(rules.EqualSums)
def _(rule: rules.EqualSums, cells: Cells, side: int) -> Primitives:
    yield Linear(cells, [1 if place < rule.split else -1 for place in range(len(cells))], 0)


@register(rules.Zipper)
def _(rule: rules.Zipper, cells: Cells, side: int) -> Primitives:
    half = len(cells) // 2
    groups = [cells[half : len(cells) - half], *((cells[i], cells[-1 - i]) for i in range(half))]
    first, *others = filter(None, groups)
    return (Linear((*first, *pair), [1] * len(first) + [-1, -1], 0) for pair in others)


@register(rules.Renban)
def _(rule: rules.Renban, cells: Cells, side: int) -> Primitives:
    size = len(cells)
    yield OneOfSets(cells, [frozenset(range(low, low + size)) for low in range(1, side - size + 2)])


@register(rules.Between)
def _(rule: rules.Between, cells: Cells, side: int) -> Primitives:
    """Read the two ends first. The state is those ends."""

    def step(ends: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        if place < 2:
            return (*ends, digit)
        return ends if min(ends) < digit < max(ends) else None

    yield Automaton((cells[0], cells[-1], *cells[1:-1]), (), step, lambda _: True)


@register(rules.Lockout)
def _(rule: rules.Lockout, cells: Cells, side: int) -> Primitives:
    """Read the two ends first. The state is those ends, in ascending order."""

    def step(ends: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        if place < 2:
            is_apart = all(abs(digit - end) >= rule.value for end in ends)
            return tuple(sorted([*ends, digit])) if is_apart else None
        return None if ends[0] <= digit <= ends[1] else ends

    yield Automaton((cells[0], cells[-1], *cells[1:-1]), (), step, lambda _: True)


@register(rules.Quadruple)
def _(rule: rules.Quadruple, cells: Cells, side: int) -> Primitives:
    for wanted in set(rule.digits):
        yield _at_least(rule.digits.count(wanted), wanted, cells)


def _at_least(times: int, wanted: int, cells: Cells) -> Automaton:
    return Automaton(cells, 0, lambda seen, _, d: seen + (d == wanted), lambda seen: seen >= times)


@register(rules.Sandwich)
def _(rule: rules.Sandwich, cells: Cells, side: int) -> Primitives:
    """The state is how many of the two ends were seen, and the sum between them so far."""

    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int] | None:
        ends, total = state
        if digit in rule.crusts:
            return (ends + 1, total) if ends < 2 else None
        total += digit * (ends == 1)
        return (ends, total) if total <= rule.value else None

    yield Automaton(cells, (0, 0), step, lambda state: state == (2, rule.value))


@register(rules.XSum)
def _(rule: rules.XSum, cells: Cells, side: int) -> Primitives:
    """The state is how many digits are still to be added, and their sum so far."""

    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int] | None:
        left, total = state if place else (digit, 0)
        if left <= 0:
            return state if total == rule.value else None
        return (left - 1, total + digit) if total + digit <= rule.value else None

    yield Automaton(cells, (0, 0), step, lambda state: state == (0, rule.value))


@register(rules.Skyscraper)
def _(rule: rules.Skyscraper, cells: Cells, side: int) -> Primitives:
    """The state is the highest digit so far, and how many were visible."""

    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int]:
        return (digit, state[1] + 1) if digit > state[0] else state

    yield Automaton(cells, (0, 0), step, lambda state: state[1] == rule.value)


@register(rules.Index)
def _(rule: rules.Index, cells: Cells, side: int) -> Primitives:
    """Read the pointer first. The state is the place that it names, and 0 once that is passed."""

    def step(target: int, place: int, digit: int) -> int | None:
        if place == 0:
            return digit if digit > 0 else None
        return target if place != target else 0 if digit == rule.value else None

    yield Automaton((cells[rule.value - 1], *cells), 0, step, lambda target: target == 0)
