"""The rules that combine others: AnyOf and AllOf. They take any rules, and nest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from sudokulab.core.errors import InputError
from sudokulab.core.notation import General, Notation
from sudokulab.core.rule import Position, Reads, Rule
from sudokulab.rules.general import Nameable

MAX_DEPTH = 24  # Each level takes two of the 64 that stored JSON may nest.


@dataclass(frozen=True, eq=False, init=False)
class Combination(Nameable, is_base=True):
    """Some rules. Its cells are all of theirs, each once."""

    rules: tuple[Rule, ...]
    _places: tuple[tuple[int, ...], ...] = field(repr=False)  # of each rule's cells among its own
    _depth: int = field(repr=False)

    cell_counts: ClassVar[range] = range(10**6)

    def __init__(self, *rules: Rule, name: str = "") -> None:
        for rule in rules:
            if not isinstance(rule, Rule):
                raise InputError(f"Each argument of {type(self).__name__} is a rule, not {rule!r}.")
        depths = (rule._depth for rule in rules if isinstance(rule, Combination))
        if (depth := 1 + max(depths, default=0)) > MAX_DEPTH:
            raise InputError(f"These rules are nested deeper than the limit of {MAX_DEPTH}.")
        place: dict[Position, int] = {}
        places = tuple(
            tuple(place.setdefault(cell, len(place)) for cell in rule.cells) for rule in rules
        )
        vars(self).update(cells=tuple(place), name=name, rules=rules, _places=places, _depth=depth)
        self.__post_init__()

    def shared_out(self, values: Sequence[int]) -> Iterator[tuple[Rule, tuple[int, ...]]]:
        """Each rule with its own share of these values, of which there is one for each cell."""
        for rule, places in zip(self.rules, self._places, strict=True):
            yield rule, tuple([values[place] for place in places])

    def _with_each(self, change: Callable[[Rule], Rule]) -> Self:
        return type(self)(*map(change, self.rules), name=self.name)

    @property
    def inner_rules(self) -> tuple[Rule, ...]:
        return self.rules

    @property
    def is_built_in(self) -> bool:
        return super().is_built_in and all(rule.is_built_in for rule in self.rules)

    @property
    def reads_of_digits(self) -> Reads:  # type: ignore[override]
        reads = {rule.reads_of_digits for rule in self.rules}
        return "values" if "values" in reads else min(reads, default="equality")

    def on_digits_from(self, lowest: int) -> Rule:
        return self._with_each(lambda rule: rule.on_digits_from(lowest))

    def moved_to(self, cells: Iterable[Position]) -> Rule:
        target = dict(zip(self.cells, cells, strict=True))
        return self._with_each(lambda rule: rule.moved_to(target[cell] for cell in rule.cells))

    def as_record(self) -> dict[str, Any]:
        named = {"name": self.name} if self.name else {}
        kind = type(self).__name__ if super().is_built_in else f"custom {self}"
        return {"kind": kind, **named, "rules": [rule.as_record() for rule in self.rules]}

    def __str__(self) -> str:
        if self.name:
            return self.name
        listed = [
            *map(str, self.rules[:4]),
            *[f"{len(self.rules) - 4} more"] * (len(self.rules) > 4),
        ]
        return f"{'any' if isinstance(self, AnyOf) else 'all'} of ({'; '.join(listed)})"


class AllOf(Combination):
    """Every one of the rules holds. It is of use inside an AnyOf."""

    rule_notation = Notation((), (), General())

    def holds(self, values: Sequence[int]) -> bool:
        return all(rule.holds(own) for rule, own in self.shared_out(values))

    def allows(self, partial: Sequence[int]) -> bool:
        return all(rule.allows(own) for rule, own in self.shared_out(partial))

    def parts_on_board(self, board: Any) -> Iterable[Rule]:
        return (part for rule in self.rules for part in rule.parts_on_board(board))


def flattened(rules: Iterable[Rule], keeps_named: bool = True) -> Iterator[Rule]:
    """The rules, with each AllOf replaced by its own. One with a name may be kept whole."""
    for rule in rules:
        if type(rule) is AllOf and not (keeps_named and rule.name):
            yield from flattened(rule.rules, keeps_named)
        else:
            yield rule


class AnyOf(Combination):
    """At least one of the rules holds."""

    rule_notation = Notation((), (), General())

    def holds(self, values: Sequence[int]) -> bool:
        return any(rule.holds(own) for rule, own in self.shared_out(values))

    def allows(self, partial: Sequence[int]) -> bool:
        return any(rule.allows(own) for rule, own in self.shared_out(partial))

    def parts_on_board(self, board: Any) -> Iterable[Rule]:
        """One AnyOf, in which each rule that depends on the board is the AllOf of its parts."""

        def on_fixed_cells(rule: Rule) -> Rule:
            parts = list(rule.parts_on_board(board))
            return parts[0] if len(parts) == 1 else AllOf(*parts)

        return [self._with_each(on_fixed_cells)]
