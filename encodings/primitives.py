"""The five primitive constraints. Every rule is lowered to these, and every encoding takes them.

So a new rule needs no change to an encoding, and a new encoding none to a rule. Cells are cell
numbers. A cell may occur more than once in any primitive but Distinct and OneOfSets.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import mul
from typing import Any, Self

from sudokulab.core.board import Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError
from sudokulab.core.rule import Rule

MAX_STEPS = 3_000_000  # that are tried to unroll one automaton
_MOST_KEPT = 50_000  # edges of an automaton that are kept between two calls of `unrolled`

Edge = tuple[int, int, int]
Layer = dict[Hashable, list[tuple[int, Hashable]]]  # the digits that lead on from each state


@dataclass(frozen=True)
class Primitive:
    """A constraint on some cells. `lower` fills in the `rule` that it came from, if any."""

    cells: Cells
    rule: Rule | None = field(default=None, kw_only=True, repr=False, compare=False)

    def _accepts(self, grid: Sequence[int]) -> bool:
        """Whether the constraint holds, given a digit for every cell."""
        digits = [grid[cell] for cell in self.cells]
        match self:
            case OneOfSets(_, sets):
                return frozenset(digits) in sets
            case Linear(_, weights, total):
                return sum(map(mul, weights, digits)) == total
            case Table(_, fits):
                return bool(fits(*digits))
            case Automaton(_, state, step, accepts):
                for place, digit in enumerate(digits):
                    if (state := step(state, place, digit)) is None:
                        return False
                return bool(accepts(state))
        return len(set(digits)) == len(digits)

    def _on(self, cells: Cells, rule: Rule | None) -> Self:
        """The same constraint on other cells. The two share what either has worked out."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), cells=cells, rule=rule)
        return copy


@dataclass(frozen=True)
class Distinct(Primitive):
    """No digit repeats."""


@dataclass(frozen=True)
class OneOfSets(Primitive):
    """The cells hold one of these sets, in any order. Each set has a digit for each cell."""

    sets: Sequence[frozenset[int]]

    @property
    def _total(self) -> int | None:
        """The sum that all the sets share, as those of a cage do."""
        totals = set(map(sum, self.sets))
        return totals.pop() if len(totals) == 1 else None


@dataclass(frozen=True)
class Linear(Primitive):
    """The digits, each times its weight, add up to `total`."""

    weights: Sequence[int]
    total: int

    def _bounds(self, side: int) -> tuple[list[int], list[int]]:
        """For each place, and for the end, the least and the most that the rest can add up to."""
        least, most = (
            [*accumulate((pick(w, w * side) for w in reversed(self.weights)), initial=0)][::-1]
            for pick in (min, max)
        )
        return least, most

    def _automaton(self, side: int) -> "Automaton":
        """The same constraint, where the state is what the remaining cells must add up to."""
        weights, (least, most) = self.weights, self._bounds(side)

        def step(left: int, place: int, digit: int) -> int | None:
            left -= weights[place] * digit
            return left if least[place + 1] <= left <= most[place + 1] else None

        return Automaton(self.cells, self.total, step, lambda _: True, rule=self.rule)


@dataclass(frozen=True)
class Table(Primitive):
    """Two cells hold a pair of digits for which `fits` is true."""

    fits: Callable[[int, int], bool]
    _kept: dict[int, tuple[list[int], list[int]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def _supports(self, side: int) -> tuple[list[int], list[int]]:
        """For each digit, a mask of those that fit after it. Then the same for before it."""
        if side not in self._kept:
            after, before = [0] * (side + 1), [0] * (side + 1)
            for d, e in self._pairs(side):
                after[d] |= 1 << e - 1
                before[e] |= 1 << d - 1
            self._kept[side] = after, before
        return self._kept[side]

    def _pairs(self, side: int) -> list[tuple[int, int]]:
        """Those that fit, in ascending order."""
        digits = range(1, side + 1)
        return [(d, e) for d in digits for e in digits if self.fits(d, e)]


@dataclass(frozen=True)
class Automaton(Primitive):
    """Reading the digits in order leads from `start` to a state that `accepts` is true of.

    `step` takes a state, the place in `cells` and a digit. It gives the next state, which may be
    anything hashable, or None to reject. In constraint programming this is `regular`.
    """

    start: Hashable
    step: Callable[[Any, int, int], Hashable | None]
    accepts: Callable[[Any], bool]
    _kept: dict[tuple[Cells, ...], list[list[Edge]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def unrolled(self, domains: Sequence[Iterable[int]]) -> list[list[Edge]]:
        """The edges for each cell, in the smallest layered graph from state 0 to state 0.

        An edge is a state, a digit from the cell's domain, and a state of the next layer. If no
        digits are accepted, every layer is empty.
        """
        key = tuple(map(tuple, domains))
        if (edges := self._kept.get(key)) is None:
            covers = (it for it in self._kept if all(map(set.issuperset, map(set, it), key)))
            wider = next(covers, None)
            edges = _minimised(*(_within(self._kept[wider], key) if wider else self._reached(key)))
        if sum(map(len, edges)) <= _MOST_KEPT:
            self._kept[key] = edges
        return edges

    def _too_large(self) -> RefusedError:
        return RefusedError(
            f"The rule {self.rule} cannot be encoded: its automaton has too many states."
        )

    def _reached(self, domains: Sequence[Sequence[int]]) -> tuple[list[Layer], list[Hashable]]:
        """The moves from each state that can be reached, and the accepting states at the end."""
        layers, states, budget, step = list[Layer](), [self.start], MAX_STEPS, self.step
        for place, domain in enumerate(domains):
            if (budget := budget - len(states) * len(domain)) < 0:
                raise self._too_large()
            layer = {
                state: [(d, to) for d in domain if (to := step(state, place, d)) is not None]
                for state in in_time(states)
            }
            layers.append(layer)
            states = _targets(layer)
        return layers, list(filter(self.accepts, states))


def _within(
    edges: list[list[Edge]], domains: Sequence[Sequence[int]]
) -> tuple[list[Layer], list[Hashable]]:
    """The same as `_reached`, from the edges for wider domains."""
    layers, states = list[Layer](), list[Hashable]([0])
    for wider, domain in zip(edges, domains, strict=True):
        layer: Layer = {state: [] for state in states}
        layers.append(layer)
        for state, digit, to in wider:
            if state in layer and digit in domain:
                layer[state].append((digit, to))
        states = _targets(layer)
    return layers, states


def _targets(layer: Layer) -> list[Hashable]:
    return list({to: None for moves in layer.values() for _, to in moves})


def _minimised(layers: list[Layer], accepting: list[Hashable]) -> list[list[Edge]]:
    """From the last layer back, states with the same future become one."""
    numbers, edges = dict.fromkeys(accepting, 0), []
    for layer in reversed(layers):
        futures: dict[tuple[tuple[int, int], ...], int] = {}
        after, numbers = numbers, {}
        for state, moves in in_time(layer.items()):
            if future := tuple([(digit, after[to]) for digit, to in moves if to in after]):
                numbers[state] = futures.setdefault(future, len(futures))
        edges.append([(n, digit, to) for future, n in futures.items() for digit, to in future])
    return edges[::-1]
