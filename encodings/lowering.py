"""Each rule as primitives. A rule without a lowering of its own is listed from its `holds`."""

from collections.abc import Iterator
from functools import cache, singledispatch
from itertools import combinations
from math import comb

from sudokulab import rules
from sudokulab.core.board import Cells
from sudokulab.core.clock import check_time
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table
from sudokulab.rules.pairs import _Pairwise

Primitives = Iterator[Primitive]

_MOST_SETS = 20_000  # to look through for one cage


def lower(rule: rules.Rule, cells: Cells, side: int) -> Primitives:
    """A subclass of a built-in rule may mean something else, so it does not inherit a lowering."""
    return (_lower if rule._is_built_in else _by_definition)(rule, cells, side)


def distinct_sum(cells: Cells, total: int, side: int) -> Primitives:
    """Different digits with this sum."""
    if comb(side, len(cells)) <= _MOST_SETS:
        yield OneOfSets(cells, _sets(len(cells), total, side), total)
    else:
        yield from (Distinct(cells), Linear(cells, [1] * len(cells), total))


@cache
def _sets(size: int, total: int, side: int) -> list[frozenset[int]]:
    return [frozenset(it) for it in combinations(range(1, side + 1), size) if sum(it) == total]


def _by_definition(rule: rules.Rule, cells: Cells, side: int) -> Primitives:
    def step(digits: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        check_time()
        if blanks := (0,) * (len(cells) - place - 1):
            return (*digits, digit) if rule.allows((*digits, digit, *blanks)) else None
        return () if rule.holds((*digits, digit)) else None

    yield Automaton(cells, (), step, lambda _: True)


_lower = singledispatch(_by_definition)


@_lower.register
def _(rule: rules.AllDifferent, cells: Cells, side: int) -> Primitives:
    yield Distinct(cells)


@_lower.register
def _(rule: _Pairwise, cells: Cells, side: int) -> Primitives:
    return (Table((cells[i], cells[j]), rule._fits) for i, j in rule._pairs())


@_lower.register
def _(rule: rules.Sum, cells: Cells, side: int) -> Primitives:
    yield Linear(cells, [1] * len(cells), rule.value)


@_lower.register
def _(rule: rules.Cage, cells: Cells, side: int) -> Primitives:
    yield from [Distinct(cells)] if rule.value is None else distinct_sum(cells, rule.value, side)


@_lower.register
def _(rule: rules.Arrow, cells: Cells, side: int) -> Primitives:
    circle = [10**place for place in reversed(range(rule.circle))]
    yield Linear(cells, circle + [-1] * len(cells[rule.circle :]), 0)


@_lower.register
def _(rule: rules.EqualSums, cells: Cells, side: int) -> Primitives:
    yield Linear(cells, [1 if place < rule.split else -1 for place in range(len(cells))], 0)


@_lower.register
def _(rule: rules.Zipper, cells: Cells, side: int) -> Primitives:
    half = len(cells) // 2
    groups = [cells[half : len(cells) - half], *((cells[i], cells[-1 - i]) for i in range(half))]
    first, *others = filter(None, groups)
    return (Linear((*first, *it), [1] * len(first) + [-1, -1], 0) for it in others)


@_lower.register
def _(rule: rules.Renban, cells: Cells, side: int) -> Primitives:
    size = len(cells)
    yield OneOfSets(cells, [frozenset(range(low, low + size)) for low in range(1, side - size + 2)])


@_lower.register
def _(rule: rules.Between, cells: Cells, side: int) -> Primitives:
    def step(ends: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        if place < 2:
            return (*ends, digit)
        return ends if min(ends) < digit < max(ends) else None

    yield Automaton((cells[0], cells[-1], *cells[1:-1]), (), step, lambda _: True)


@_lower.register
def _(rule: rules.Quadruple, cells: Cells, side: int) -> Primitives:
    for wanted in set(rule.digits):
        yield _at_least(rule.digits.count(wanted), wanted, cells)


def _at_least(times: int, wanted: int, cells: Cells) -> Automaton:
    return Automaton(cells, 0, lambda seen, _, d: seen + (d == wanted), lambda seen: seen >= times)


@_lower.register
def _(rule: rules.Sandwich, cells: Cells, side: int) -> Primitives:
    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int] | None:
        ends, total = state
        if digit in (1, len(cells)):
            return (ends + 1, total) if ends < 2 else None
        total += digit * (ends == 1)
        return (ends, total) if total <= rule.value else None

    yield Automaton(cells, (0, 0), step, lambda state: state == (2, rule.value))


@_lower.register
def _(rule: rules.XSum, cells: Cells, side: int) -> Primitives:
    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int]:
        left, total = state if place else (digit, 0)
        return (left - 1, total + digit) if left else state

    yield Automaton(cells, (0, 0), step, lambda state: state == (0, rule.value))


@_lower.register
def _(rule: rules.Skyscraper, cells: Cells, side: int) -> Primitives:
    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int]:
        return (digit, state[1] + 1) if digit > state[0] else state

    yield Automaton(cells, (0, 0), step, lambda state: state[1] == rule.value)


@_lower.register
def _(rule: rules.Index, cells: Cells, side: int) -> Primitives:
    def step(target: int, place: int, digit: int) -> int | None:
        if place == 0:
            return digit
        return target if place != target else 0 if digit == rule.value else None

    yield Automaton((cells[rule.value - 1], *cells), 0, step, lambda target: target == 0)
