"""Convert a Linear, a Table, or a rule without a lowering, into an Automaton."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from random import Random
from statistics import mean, median

from sudokulab.core.board import Cells
from sudokulab.core.clock import check_time
from sudokulab.core.errors import RefusedError
from sudokulab.encodings.constraints.primitives import MAX_STEPS, Automaton, Layer, Linear, Table

Test = Callable[[tuple[int, ...]], bool]

_ROUNDS, _PROBES = 5, 20  # The median of the rounds' means is robust against a lucky probe.


def as_automaton(primitive: Linear | Table, side: int) -> Automaton:
    """The automaton that accepts the same digits."""
    if isinstance(primitive, Linear):
        automaton: Automaton = _PartialSums.of(primitive, side)
    elif callable(primitive.fits):
        automaton = listing(primitive.cells, primitive.holds, lambda _: True)
    else:
        rows, length = primitive.fits, len(primitive.cells)
        prefixes = {row[:end] + (0,) * (length - end) for row in rows for end in range(length)}
        automaton = listing(primitive.cells, primitive.holds, prefixes.__contains__)
    vars(automaton).update(rule=primitive.rule, sizes=primitive.sizes)
    return automaton


@dataclass(frozen=True)
class _PartialSums(Automaton):
    """The state is the total minus the terms so far. `limits` has its range after each cell."""

    weights: Sequence[int]
    limits: Sequence[tuple[float, float]]

    @classmethod
    def of(cls, linear: Linear, side: int) -> "_PartialSums":
        weights, (low, high) = linear.weights, linear.allowed_range
        least, most = linear.total - high, linear.total - low
        limits: list[tuple[float, float]] = []
        for weight, highest in zip(weights[::-1], linear.highest_digits(side)[::-1], strict=True):
            limits.insert(0, (least, most))
            least += min(weight, weight * highest)
            most += max(weight, weight * highest)

        def step(left: int, place: int, digit: int) -> int | None:
            left -= weights[place] * digit
            return left if limits[place][0] <= left <= limits[place][1] else None

        return cls(linear.cells, linear.total, step, lambda _: True, weights, limits)

    def layer_sizes(self, domains: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
        """These bounds need no unrolling, which can take minutes for a long sum."""
        assert isinstance(self.start, int)
        states, low, high = 1, self.start, self.start
        for domain, weight, (least, most) in zip(domains, self.weights, self.limits, strict=True):
            terms = [weight * digit for digit in domain] or [0]
            low, high = int(max(low - max(terms), least)), int(min(high - min(terms), most))
            edges = states * len(terms)
            states = max(min(edges, high - low + 1), 0)
            yield edges, states


def listing(cells: Cells, holds: Test, allows: Test) -> Automaton:
    """The automaton whose state is the digits so far. `allows` prunes, with 0 for a blank."""

    def step(digits: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        check_time()
        if blanks := (0,) * (len(cells) - place - 1):
            return (*digits, digit) if allows((*digits, digit, *blanks)) else None
        return () if holds((*digits, digit)) else None

    return _Listing(cells, (), step, lambda _: True)


class _Listing(Automaton):
    """A listing grows exponentially, so its size is first estimated by random probes.

    Knuth, Estimating the Efficiency of Backtrack Programs (1975).
    """

    def reachable(self, domains: Sequence[Sequence[int]]) -> tuple[list[Layer], list[Hashable]]:
        if prod(map(len, domains)) > MAX_STEPS:
            random = Random(0)
            rounds = (
                [self._probe(domains, random) for _ in range(_PROBES)] for _ in range(_ROUNDS)
            )
            if median(map(mean, rounds)) > 2 * MAX_STEPS:
                raise self.refusal()
        return super().reachable(domains)

    def _probe(self, domains: Sequence[Sequence[int]], random: Random) -> int:
        """The steps that listing would take if every branch were like one random path."""
        state, width, steps = self.start, 1, 0
        for place, domain in enumerate(domains):
            steps += width * len(domain)
            onward = [to for digit in domain if (to := self.step(state, place, digit)) is not None]
            if not onward or steps > 1000 * MAX_STEPS:
                break
            state, width = random.choice(onward), width * len(onward)
        return steps

    def refusal(self) -> RefusedError:
        if self.rule and not self.rule.lowered_as():
            return RefusedError(
                f"The rule {self.rule} has too many cases to list. "
                "Give it a lowering, with sudokulab.encodings.model.register."
            )
        return RefusedError(
            f"The Table on {self.cells} has too many cases to list. Give it its tuples."
        )
