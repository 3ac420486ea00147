"""The rules that are given as data: a weighted sum, a list of tuples, and an automaton.

Most rules that have no class here can be stated with these. Each takes an optional `name`, which
messages and pictures then use.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import Any

from sudokulab.core.errors import InputError
from sudokulab.core.notation import General, Notation
from sudokulab.core.rule import Rule

_LEAST = -(10**15)


@dataclass(frozen=True, eq=False)
class Nameable(Rule, is_base=True):
    """A rule that the user may give a name, such as "lunchbox 12"."""

    name: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"The name of a rule is text, not {self.name!r}.")
        super().__post_init__()

    def as_record(self) -> dict[str, Any]:
        return {
            key: value for key, value in super().as_record().items() if (key, value) != ("name", "")
        }

    def __str__(self) -> str:
        return f"{self.name or type(self).__name__} at {' '.join(map(str, self.cells))}"


@dataclass(frozen=True, eq=False)
class WeightedSum(Nameable):
    """The digits, each times its weight, add up to `total`."""

    weights: tuple[int, ...]
    total: int
    rule_notation = Notation((), (), General())

    def refuse_nonsense(self) -> None:
        self.require_numbers("weights", _LEAST)
        self.require_number("total", _LEAST)
        if len(self.weights) != len(self.cells):
            raise InputError(f"{self} has {len(self.weights)} weights for {len(self.cells)} cells.")

    def holds(self, values: Sequence[int]) -> bool:
        return bool(sum(map(mul, self.weights, values)) == self.total)

    def __str__(self) -> str:
        weights = self.weights if type(self.weights) is tuple else ()
        if self.name or [type(weight) for weight in weights] != [int] * len(self.cells):
            return super().__str__()
        terms = "".join(
            f" {'-' if weight < 0 else '+'} {f'{abs(weight)} ' * (abs(weight) != 1)}{cell}"
            for weight, cell in zip(weights, self.cells, strict=True)
        )
        return f"the sum {terms.removeprefix(' +').strip()} = {self.total}"


@dataclass(frozen=True, eq=False)
class Allowed(Nameable):
    """The cells hold one of these tuples, in order."""

    tuples: frozenset[tuple[int, ...]]
    rule_notation = Notation((), (), General())

    def refuse_nonsense(self) -> None:
        try:
            rows = frozenset(tuple(_digit(self, digit) for digit in row) for row in self.tuples)
        except TypeError:
            raise InputError(f"{self} needs a list of tuples, as in [(1, 2), (2, 1)].") from None
        if wrong := [row for row in rows if len(row) != len(self.cells)]:
            raise InputError(f"{self} has {len(self.cells)} cells, but the tuple {min(wrong)}.")
        object.__setattr__(self, "tuples", rows)

    def holds(self, values: Sequence[int]) -> bool:
        return tuple(values) in self.tuples

    def allows(self, partial: Sequence[int]) -> bool:
        placed = [(index, digit) for index, digit in enumerate(partial) if digit]
        return any(all(row[index] == digit for index, digit in placed) for row in self.tuples)

    def __str__(self) -> str:
        is_short = type(self.tuples) is frozenset and 0 < len(self.tuples) * len(self.cells) <= 12
        if self.name or not is_short:
            return super().__str__()
        rows = (" ".join(map(str, row)) for row in sorted(self.tuples))
        return f"having {' or '.join(rows)} at {' '.join(map(str, self.cells))}"

    def as_record(self) -> dict[str, Any]:
        return super().as_record() | ({"tuples": sorted(self.tuples)} if self.is_built_in else {})


class _Transitions(dict[tuple[Hashable, int], Hashable]):
    """A dict that can be part of a cache key. Nothing changes it once its rule is made."""

    def __hash__(self) -> int:  # type: ignore[override]
        return len(self)


@dataclass(frozen=True, eq=False)
class Regular(Nameable):
    """The digits, read along the cells, lead an automaton from `start` to an `accepting` state.

    `transitions` maps a state and a digit to the next state, and a pair that it lacks is rejected.
    It may also be a list of triples. States other than text and whole numbers are numbered.
    """

    transitions: Mapping[tuple[Hashable, int], Hashable]
    start: Hashable
    accepting: tuple[Hashable, ...]
    rule_notation = Notation((), (), General(is_line=True))

    def refuse_nonsense(self) -> None:
        if isinstance(self.accepting, str) or not isinstance(self.accepting, Iterable):
            raise InputError(f"In {self}, accepting is a list of states, not {self.accepting!r}.")
        accepting, given = list(self.accepting), self.transitions
        try:
            triples = (
                [(*key, to) for key, to in given.items()]
                if isinstance(given, Mapping)
                else list(given)
            )
            visited = (state for before, _, after in triples for state in (before, after))
            states = dict.fromkeys([self.start, *visited, *accepting])
        except (TypeError, ValueError):
            raise InputError(f"{self} needs transitions such as {{('a', 1): 'b'}}.") from None
        if self.start not in [*accepting, *(before for before, _, _ in triples)] and triples:
            raise InputError(f"In {self}, no transition leaves the start, {self.start!r}.")
        if accepting and {self.start, *(after for *_, after in triples)}.isdisjoint(accepting):
            raise InputError(f"In {self}, no transition leads to an accepting state.")
        are_plain = all(type(state) in (str, int) for state in states)
        known = {state: state if are_plain else number for number, state in enumerate(states)}
        moves = _Transitions()
        for before, digit, after in triples:
            if moves.setdefault((known[before], _digit(self, digit)), known[after]) != known[after]:
                raise InputError(f"{self} has two transitions from {before!r} on {digit}.")
        accepted = tuple(sorted({known[state] for state in accepting}, key=repr))
        vars(self).update(transitions=moves, start=known[self.start], accepting=accepted)

    def holds(self, values: Sequence[int]) -> bool:
        state = self.start
        for digit in values:
            state = self.transitions.get((state, digit))
        return state in self.accepting

    def allows(self, partial: Sequence[int]) -> bool:
        states = {self.start}
        for placed in partial:
            moves = self.transitions.items()
            states = {to for (at, digit), to in moves if at in states and placed in (0, digit)}
        return not states.isdisjoint(self.accepting)

    def as_record(self) -> dict[str, Any]:
        triples = [(*key, to) for key, to in self.transitions.items()]
        return super().as_record() | ({"transitions": triples} if self.is_built_in else {})


def _digit(rule: Rule, digit: Any) -> int:
    return digit if type(digit) is int else rule.whole_number("each digit", digit, _LEAST)
