"""Rules about one cell or two: parity, Kropki dots and XV. `Pairwise` also underlies `lines.py`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from sudokulab.core.notation import GREY, Badge, Dot, Key, Letter, Notation, Outline
from sudokulab.core.rule import Reads, Rule

_XV = {10: "X", 5: "V"}


class Odd(Rule):
    """The cell holds an odd digit."""

    cell_counts = range(1, 2)
    rule_notation = Notation(("odd even", "even odd"), (Key("odd", "cell"),), Badge("disc", GREY))

    def holds(self, values: Sequence[int]) -> bool:
        return values[0] % 2 == 1


class Even(Rule):
    """The cell holds an even digit."""

    cell_counts = range(1, 2)
    rule_notation = Notation(
        ("odd even", "even odd"), (Key("even", "cell"),), Badge("square", GREY)
    )

    def holds(self, values: Sequence[int]) -> bool:
        return values[0] % 2 == 0


class Pairwise(Rule, is_base=True):
    """A rule that tests pairs of its cells. By default it tests each cell with the next."""

    @abstractmethod
    def pair_fits(self, a: int, b: int) -> bool: ...

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        return pairwise(range(len(self.cells)))

    def holds(self, values: Sequence[int]) -> bool:
        return all(self.pair_fits(values[i], values[j]) for i, j in self.tested_pairs())

    def allows(self, partial: Sequence[int]) -> bool:
        return all(
            self.pair_fits(partial[i], partial[j])
            for i, j in self.tested_pairs()
            if partial[i] and partial[j]
        )


@dataclass(frozen=True, eq=False)
class Difference(Pairwise):
    """A white Kropki dot: two digits differ by `value`."""

    value: int = 1
    cell_counts: ClassVar = range(2, 3)
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("kropki", "consecutive"), (Key("difference", "cells", "optional"),), Dot(is_black=False)
    )

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 0)

    def pair_fits(self, a: int, b: int) -> bool:
        return abs(a - b) == self.value


@dataclass(frozen=True, eq=False)
class Ratio(Pairwise):
    """A black Kropki dot: one digit is `value` times the other."""

    value: int = 2
    cell_counts: ClassVar = range(2, 3)
    rule_notation = Notation(("kropki",), (Key("ratio", "cells", "optional"),), Dot(is_black=True))

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 1)

    def pair_fits(self, a: int, b: int) -> bool:
        return max(a, b) == self.value * min(a, b)


@dataclass(frozen=True, eq=False)
class XV(Pairwise):
    """Two digits add up to `value`: 10 for an X and 5 for a V."""

    value: int = 10
    cell_counts: ClassVar = range(2, 3)
    rule_notation = Notation(("xv",), (Key("xv", "cells", "required", symbols=_XV),), Letter(_XV))

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 1)

    def pair_fits(self, a: int, b: int) -> bool:
        return a + b == self.value


@dataclass(frozen=True, eq=False)
class Unmarked(Pairwise):
    """Two digits have none of these differences, ratios or sums."""

    differences: tuple[int, ...] = ()
    ratios: tuple[int, ...] = ()
    sums: tuple[int, ...] = ()
    cell_counts: ClassVar = range(2, 3)
    rule_notation = Notation((), (), Outline())

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        for name, least in [("differences", 0), ("ratios", 1), ("sums", 1)]:
            self.require_numbers(name, least)

    def pair_fits(self, a: int, b: int) -> bool:
        in_ratio = any(max(a, b) == ratio * min(a, b) for ratio in self.ratios)
        return not (abs(a - b) in self.differences or in_ratio or a + b in self.sums)

    @property
    def reads_of_digits(self) -> Reads:  # type: ignore[override]
        return "values" if self.ratios or self.sums else "differences"

    def __str__(self) -> str:
        return f"the lack of a mark between {' and '.join(map(str, self.cells))}"
