"""The five primitive constraints. Every rule is lowered to these, and every encoding takes them.

So a new rule needs no change to an encoding, and a new encoding none to a rule. A primitive's
`cells` are the numbers of its variables. One may occur twice, except in Distinct and OneOfSets.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import inf
from operator import eq, ge, index, le, mul
from typing import Any, Self

from sudokulab.core.board import Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError, UsageError
from sudokulab.core.rule import Rule

MAX_STEPS = 3_000_000  # transitions that are tried to unroll one automaton
_MOST_CACHED = 50_000  # edges. A larger automaton is unrolled again each time.

RELATIONS = {"==": eq, "<=": le, ">=": ge}

Edge = tuple[int, int, int]  # a state, a digit, and a state of the next layer
Layer = dict[Hashable, list[tuple[int, Hashable]]]  # each state's digits, and where they lead


@dataclass(frozen=True)
class Primitive:
    """A constraint on some cells. `lower` fills in the `rule` that it came from, if any.

    If some of its variables are auxiliary, `sizes` has the number of values of each variable.
    """

    cells: Cells
    rule: Rule | None = field(default=None, kw_only=True, repr=False, compare=False)
    sizes: tuple[int, ...] = field(default=(), kw_only=True, repr=False, compare=False)

    def holds(self, values: Sequence[int]) -> bool:
        """Whether these digits, one for each of the cells, satisfy the constraint."""
        raise NotImplementedError

    def highest_digits(self, side: int) -> tuple[int, ...]:
        """The highest digit that each of its variables can have."""
        return self.sizes or (side,) * len(self.cells)

    def moved_to(self, cells: Cells, rule: Rule | None) -> Self:
        """The same constraint on other cells. The two share their caches."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), cells=cells, rule=rule)
        return copy


@dataclass(frozen=True)
class Distinct(Primitive):
    """No digit repeats."""

    def holds(self, values: Sequence[int]) -> bool:
        return len(set(values)) == len(values)


@dataclass(frozen=True)
class OneOfSets(Primitive):
    """The cells hold one of these sets, in any order. Each set has a digit for each cell."""

    sets: Sequence[frozenset[int]]

    def holds(self, values: Sequence[int]) -> bool:
        return frozenset(values) in self.sets

    @property
    def shared_total(self) -> int | None:
        """The sum of each set, if that is the same for all, as in a cage."""
        totals = set(map(sum, self.sets))
        return totals.pop() if len(totals) == 1 else None


@dataclass(frozen=True)
class Linear(Primitive):
    """The digits, each times its weight, add up to `total`, or to at most or at least that."""

    weights: Sequence[int]
    total: int
    relation: str = "=="

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise UsageError(f"A Linear has the relation ==, <= or >=, not {self.relation!r}.")

    def holds(self, values: Sequence[int]) -> bool:
        return bool(RELATIONS[self.relation](sum(map(mul, self.weights, values)), self.total))

    @property
    def allowed_range(self) -> tuple[float, float]:
        """The least and the greatest sum that satisfy the constraint. One may be infinite."""
        low = -inf if self.relation == "<=" else self.total
        return low, inf if self.relation == ">=" else self.total

    def magnitude(self, side: int) -> int:
        """A bound on the absolute value of any partial sum."""
        return sum(map(mul, map(abs, self.weights), self.highest_digits(side)))


@dataclass(frozen=True)
class Table(Primitive):
    """The cells hold digits for which the function `fits` is true, or one of the tuples `fits`."""

    fits: Callable[..., bool] | Collection[tuple[int, ...]]
    _supports: dict[int, tuple[list[int], list[int]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if not callable(self.fits):
            rows = frozenset(tuple(map(index, row)) for row in self.fits)
            if any(len(row) != len(self.cells) for row in rows):
                raise UsageError(f"Each tuple of this Table needs {len(self.cells)} digits.")
            object.__setattr__(self, "fits", rows)

    def holds(self, values: Sequence[int]) -> bool:
        return bool(self.fits(*values)) if callable(self.fits) else tuple(values) in self.fits

    def allowed_pairs(self, side: int) -> list[tuple[int, ...]]:
        """The rows of a table on two cells, in ascending order."""
        digits = (range(1, highest + 1) for highest in self.highest_digits(side))
        return list(filter(self.holds, product(*digits)))

    def supports(self, side: int) -> tuple[list[int], list[int]]:
        """For each of two cells, and each of its digits, a mask of those that fit in the other."""
        if side not in self._supports:
            after, before = ([0] * (highest + 1) for highest in self.highest_digits(side))
            for first, second in self.allowed_pairs(side):
                after[first] |= 1 << second - 1
                before[second] |= 1 << first - 1
            self._supports[side] = after, before
        return self._supports[side]


@dataclass(frozen=True)
class Automaton(Primitive):
    """Reading the digits in order leads from `start` to a state that `accepts` is true of.

    `step` takes a state, the place in `cells` and a digit. It gives the next state, which may be
    anything hashable, or None to reject. In constraint programming this is `regular`.
    """

    start: Hashable
    step: Callable[[Any, int, int], Hashable | None]
    accepts: Callable[[Any], bool]
    _unrolled: dict[tuple[Cells, ...], list[list[Edge]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def holds(self, values: Sequence[int]) -> bool:
        state = self.start
        for place, digit in enumerate(values):
            if (state := self.step(state, place, digit)) is None:
                return False
        return bool(self.accepts(state))

    def unrolled(self, domains: Sequence[Iterable[int]]) -> list[list[Edge]]:
        """The edges for each cell, in the smallest layered graph from state 0 to state 0.

        An edge is a state, a digit from the cell's domain, and a state of the next layer. If no
        digits are accepted, every layer is empty.
        """
        key = tuple(map(tuple, domains))
        if (edges := self._unrolled.get(key)) is None:
            covers = (
                cached
                for wider, cached in self._unrolled.items()
                if all(map(set.issuperset, map(set, wider), key))
            )
            cover = next(covers, None)
            edges = _minimised(*(_restricted(cover, key) if cover else self.reachable(key)))
        if sum(map(len, edges)) <= _MOST_CACHED:
            self._unrolled[key] = edges
        return edges

    def layer_sizes(self, domains: Sequence[Sequence[int]]) -> Iterable[tuple[int, int]]:
        """At most how many edges and new states each cell adds to the layered graph."""
        return ((len(edges), len({to for _, _, to in edges})) for edges in self.unrolled(domains))

    def refusal(self) -> RefusedError:
        """The error for an automaton that is too large to unroll."""
        subject = f"The rule {self.rule}" if self.rule else f"The constraint on {self.cells}"
        return RefusedError(f"{subject} cannot be encoded: its automaton has too many states.")

    def reachable(self, domains: Sequence[Sequence[int]]) -> tuple[list[Layer], list[Hashable]]:
        """The moves from each state that can be reached, and the accepting states at the end."""
        layers, states, budget, step = list[Layer](), [self.start], MAX_STEPS, self.step
        for place, domain in enumerate(domains):
            if (budget := budget - len(states) * len(domain)) < 0:
                raise self.refusal()
            layer = {
                state: [(d, to) for d in domain if (to := step(state, place, d)) is not None]
                for state in in_time(states)
            }
            layers.append(layer)
            states = _targets(layer)
        return layers, list(filter(self.accepts, states))


def _restricted(
    edges: list[list[Edge]], domains: Sequence[Sequence[int]]
) -> tuple[list[Layer], list[Hashable]]:
    """What `reachable` gives, taken from the graph for wider domains."""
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
    """From the last layer back, merge the states that accept the same remaining digits."""
    numbers, edges = dict.fromkeys(accepting, 0), []
    for layer in reversed(layers):
        futures: dict[tuple[tuple[int, int], ...], int] = {}
        after, numbers = numbers, {}
        for state, moves in in_time(layer.items()):
            if future := tuple([(digit, after[to]) for digit, to in moves if to in after]):
                numbers[state] = futures.setdefault(future, len(futures))
        edges.append([(n, digit, to) for future, n in futures.items() for digit, to in future])
    return edges[::-1]
