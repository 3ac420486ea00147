"""Derive implied constraints for long sums: those of more cells than there are digits.

A solver sees a sum and the units apart. It does not know that a unit's digits add up to 45, or
that four cells of one add up to at least 10, and clause learning is slow to find either.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, pairwise, product
from math import comb
from typing import NamedTuple

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import check_time, in_time
from sudokulab.encodings.constraints.primitives import Distinct, Linear, OneOfSets, Primitive

_MOST_SETS = 2000  # sets of digits that are listed for one part
_MOST_JOINED = 24  # sums. With more, only the sum of them all is tried.


class _Equation(NamedTuple):
    """A sum that has each cell once, and no weight of zero."""

    weights: dict[int, int]
    total: int

    def plus(self, factor: int, terms: Iterable[tuple[int, int]], total: int) -> "_Equation":
        weights = dict(self.weights)
        for cell, weight in terms:
            weights[cell] = weights.get(cell, 0) + factor * weight
        return _Equation({c: w for c, w in weights.items() if w}, self.total + factor * total)


_ZERO = _Equation({}, 0)


def _equations(primitives: Sequence[Primitive]) -> dict[int, _Equation]:
    """The equations on cells alone, by their place among the primitives."""
    return {
        place: _ZERO.plus(1, zip(linear.cells, linear.weights, strict=True), linear.total)
        for place, linear in enumerate(in_time(primitives))
        if isinstance(linear, Linear) and linear.relation == "==" and not linear.sizes
    }


def shortened(primitives: Sequence[Primitive], board: Board) -> list[Primitive]:
    """The same constraints, given the units, with each long sum cut down where that is possible.

    As in Gaussian elimination, a multiple of a unit's sum or of another sum is taken from it, for
    as long as that leaves fewer cells.
    """
    result, sums = list(primitives), _equations(primitives)
    long = [place for place, equation in sums.items() if len(equation.weights) > board.side]
    whole = sum(board.digits)
    units = [_Equation(dict.fromkeys(unit, 1), whole) for unit in board.units] if long else []
    for place in sorted(long, key=lambda place: -len(sums[place].weights)):
        others = [*units, *(other for index, other in sums.items() if index != place)]
        while shorter := _shorter(sums[place], others):
            weights, total = sums[place] = shorter
            first = primitives[place]  # A primitive needs a cell, even if none is left.
            cells, factors = tuple(weights) or first.cells[:1], list(weights.values()) or [0]
            result[place] = Linear(cells, factors, total, rule=first.rule)
    return result


def _shorter(equation: _Equation, others: Iterable[_Equation]) -> _Equation | None:
    """The equation minus the multiple of another that removes the most cells, if at least two."""
    best, most, own = None, 1, equation.weights
    for other in in_time(others):
        shared = own.keys() & other.weights.keys()
        if 2 * len(shared) - len(other.weights) > most:
            ratios = Counter(divmod(own[cell], other.weights[cell]) for cell in sorted(shared))
            (factor, remainder), cancelled = ratios.most_common(1)[0]
            if not remainder and (gain := cancelled - len(other.weights) + len(shared)) > most:
                best, most = equation.plus(-factor, other.weights.items(), other.total), gain
    return best


def tight_parts(primitives: Sequence[Primitive], board: Board) -> Iterator[OneOfSets]:
    """The sets that the parts of a long sum can hold, if its total is near the least or the most.

    A part is the cells that the sum shares with a unit. Their digits differ, which bounds the
    part's sum, and the bounds of the other parts then leave it only some slack. Shorter sums are
    added up to a long one, as the diagonals of a little killer are.
    """
    sums = list(_equations(primitives).values())
    kinds = defaultdict(list)
    for name, unit in zip(board.unit_names, board.units, strict=True):
        kinds[name.partition(" ")[0]].append(unit)
    kinds[""] += [group.cells for group in primitives if isinstance(group, Distinct)]
    for equation in [*sums, *_families(sums, board)]:
        if len(equation.weights) > board.side:
            partitions = _partitions(equation.weights, kinds.values())
            tightest = min(partitions, key=lambda parts: min(_slacks(equation, parts, board.side)))
            yield from _restricted(equation, tightest, board.side)


def _families(sums: Iterable[_Equation], board: Board) -> list[_Equation]:
    """The plain sums that are nearly long, added up: all of them, and those that run side by side.

    A sum with a low total is subtracted, so that each is far from the middle in the same direction.
    """
    side, every, families = board.side, _ZERO, list[_Equation]()
    for weights, total in in_time(sums):
        if side / 2 < len(weights) <= side and set(weights.values()) == {1}:
            term = 1 if 2 * total > len(weights) * (side + 1) else -1, weights.items(), total
            every = every.plus(*term)
            families.append(_ZERO.plus(*term))
    if len(families) > _MOST_JOINED:
        return [every]
    shares = [_shares(family, board) for family in families]
    while pairs := [
        (sum(share * shares[j].get(unit, 0) for unit, share in shares[i].items()), i, j)
        for i, j in combinations(range(len(families)), 2)
        if families[i].weights.keys().isdisjoint(families[j].weights)
    ]:
        _, i, j = max(pairs)  # the two that do not cross, and meet in the most units
        (weights, total), _ = families.pop(j), shares.pop(j)
        families[i] = families[i].plus(1, weights.items(), total)
        shares[i] = _shares(families[i], board)
    return [every, *families] if len(families) > 1 else families


def _shares(equation: _Equation, board: Board) -> dict[int, float]:
    """How much of a sum lies in each unit."""
    terms = equation.weights
    shares = defaultdict[int, float](float)
    for cell, weight in terms.items():
        for unit in board.units_of[cell]:
            shares[unit] += weight / len(terms)
    return shares


def _partitions(cells: Iterable[int], kinds: Iterable[list[Cells]]) -> Iterator[list[set[int]]]:
    """Ways to cut the cells into parts of groups, always taking the largest part first.

    The first way chooses among all groups. Each other starts with one kind, such as the rows.
    """
    own = set(cells)
    parts = [[own.intersection(group) for group in groups] for groups in kinds]
    every = list(chain(*parts))
    for first in [[], *filter(None, parts)]:
        partition, left = [], set(own)
        for rest, least in [(first, 3), (every, 2)]:
            while rest := [piece for part in rest if len(piece := part & left) >= least]:
                check_time()
                partition.append(max(rest, key=len))
                left -= partition[-1]
        yield [*partition, *({cell} for cell in sorted(left))]


def _slacks(equation: _Equation, parts: list[set[int]], side: int) -> tuple[int, int]:
    """How far the total is above the least that the parts can make, and how far below the most."""
    layers = _layers(parts, equation.weights)
    terms = [[weight * end for end in _ends(len(cells), side)] for cells, weight in layers]
    return equation.total - sum(map(min, terms)), sum(map(max, terms)) - equation.total


def _restricted(equation: _Equation, parts: list[set[int]], side: int) -> Iterator[OneOfSets]:
    """Each group of cells that is left with at most half of its sets."""
    slacks = _slacks(equation, parts, side)
    for cells, weight in in_time(_layers(parts, equation.weights)):
        low, high = _ends(len(cells), side)
        up, down = (slack // abs(weight) for slack in (slacks if weight > 0 else slacks[::-1]))
        if min(up, down) < high - low and (every := comb(side, len(cells))) <= _MOST_SETS:
            choices = combinations(range(1, side + 1), len(cells))
            sets = [
                frozenset(choice) for choice in choices if high - down <= sum(choice) <= low + up
            ]
            if len(sets) <= every / 2:
                yield OneOfSets(cells, sets)


def _ends(count: int, side: int) -> tuple[int, int]:
    """The least and the greatest sum of so many different digits."""
    return count * (count + 1) // 2, count * (2 * side + 1 - count) // 2


def _layers(parts: list[set[int]], weights: dict[int, int]) -> Iterator[tuple[Cells, int]]:
    """Each part's terms as groups with one weight each: 3a + b is (a + b) + 2a."""
    for part, sign in product(parts, (1, -1)):
        steps = sorted({max(sign * weights[cell], 0) for cell in part} | {0})
        for lower, upper in pairwise(steps):
            cells = tuple(sorted(cell for cell in part if sign * weights[cell] >= upper))
            yield cells, sign * (upper - lower)
