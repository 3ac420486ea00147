"""The fallback for a rule without a lowering: list every way to fill its cells.

The list is an automaton whose state is the digits so far, pruned by the rule's `allows`. It grows
exponentially, so its size is estimated first, by random probes of the search tree (Knuth,
Estimating the Efficiency of Backtrack Programs, 1975).
"""

from collections.abc import Hashable, Sequence
from math import prod
from random import Random
from statistics import mean, median

from sudokulab.core.board import Cells
from sudokulab.core.clock import check_time
from sudokulab.core.errors import RefusedError
from sudokulab.core.rule import Rule
from sudokulab.encodings.primitives import MAX_STEPS, Automaton, Layer

_ROUNDS, _PROBES = 5, 20  # The median of the rounds' means is robust against a lucky probe.


def listed(rule: Rule, cells: Cells) -> Automaton:
    """The automaton that accepts exactly the digits for which the rule holds."""

    def step(digits: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        check_time()
        if blanks := (0,) * (len(cells) - place - 1):
            return (*digits, digit) if rule.allows((*digits, digit, *blanks)) else None
        return () if rule.holds((*digits, digit)) else None

    return _Listing(cells, (), step, lambda _: True)


class _Listing(Automaton):
    def _reached(self, domains: Sequence[Sequence[int]]) -> tuple[list[Layer], list[Hashable]]:
        if prod(map(len, domains)) > MAX_STEPS:
            random = Random(0)
            rounds = (
                [self._probe(domains, random) for _ in range(_PROBES)] for _ in range(_ROUNDS)
            )
            if median(map(mean, rounds)) > 2 * MAX_STEPS:
                raise self._too_large()
        return super()._reached(domains)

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

    def _too_large(self) -> RefusedError:
        return RefusedError(
            f"The rule {self.rule} has too many cases to list. "
            "Give it a lowering, with sudokulab.encodings.model.register."
        )
