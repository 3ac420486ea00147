"""Rules about sums of digits, such as killer cages and arrows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sudokulab.core.notation import Clue, Key, Line, Notation, Outline, Pointer
from sudokulab.core.rule import Reads, Rule


@dataclass(frozen=True, eq=False)
class Sum(Rule):
    """The digits add up to `value`, and may repeat. Along a diagonal it is a little killer."""

    value: int
    rule_notation = Notation(
        ("little killer",), (Key("littlekillersum", "diagonal", "required"),), Clue("Σ")
    )

    def refuse_nonsense(self) -> None:
        self.require_number("value", 1)

    def holds(self, values: Sequence[int]) -> bool:
        return sum(values) == self.value

    def allows(self, partial: Sequence[int]) -> bool:
        return sum(partial) + partial.count(0) <= self.value and super().allows(partial)


@dataclass(frozen=True, eq=False)
class Cage(Rule):
    """A killer cage: no digit repeats, and they add up to `value` if there is one."""

    value: int | None = None
    rule_notation = Notation(
        ("killer", "cage"), (Key("killercage", "cells", "optional"),), Outline(is_cage=True)
    )

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        if self.value is not None:
            self.require_number("value", 1)

    @property
    def reads_of_digits(self) -> Reads:  # type: ignore[override]
        return "equality" if self.value is None else "values"

    def holds(self, values: Sequence[int]) -> bool:
        return len(set(values)) == len(values) and self.value in (None, sum(values))

    def allows(self, partial: Sequence[int]) -> bool:
        placed = [digit for digit in partial if digit]
        unused = [digit for digit in range(1, len(partial) + 1) if digit not in placed]
        least = sum(placed) + sum(unused[: partial.count(0)])
        return (
            len(set(placed)) == len(placed)
            and least <= (self.value or least)
            and super().allows(partial)
        )


@dataclass(frozen=True, eq=False)
class Arrow(Rule):
    """The first `circle` cells, read as one number, are the sum of the others."""

    circle: int = 1
    cell_counts: ClassVar = range(2, 10**6)
    rule_notation = Notation(("arrow",), (Key("arrow", "arrow"),), Pointer())

    def refuse_nonsense(self) -> None:
        self.require_number("circle", 1, len(self.cells) - 1)

    def holds(self, values: Sequence[int]) -> bool:
        circled = reversed(values[: self.circle])
        number = sum(digit * 10**place for place, digit in enumerate(circled))
        return number == sum(values[self.circle :])


class DoubleArrow(Rule):
    """The two ends have the same sum as the cells between them, if there are any."""

    rule_notation = Notation(
        ("double arrow",), (Key("doublearrow", "lines"),), Line("#e3a3c3", 1, "rings")
    )

    def holds(self, values: Sequence[int]) -> bool:
        return len(values) < 3 or values[0] + values[-1] == sum(values[1:-1])


@dataclass(frozen=True, eq=False)
class EqualSums(Rule):
    """The first `split` cells have the same sum as the others."""

    split: int
    cell_counts: ClassVar = range(2, 10**6)
    rule_notation = Notation((), (), Outline())

    def refuse_nonsense(self) -> None:
        self.require_number("split", 1, len(self.cells) - 1)

    def holds(self, values: Sequence[int]) -> bool:
        return sum(values[: self.split]) == sum(values[self.split :])


class Zipper(Rule):
    """All pairs of cells equally far from the middle have one sum. A middle cell holds that sum."""

    rule_notation = Notation(("zipper",), (Key("zipperline", "lines"),), Line("#cdbdf5", 9))

    def holds(self, values: Sequence[int]) -> bool:
        half = len(values) // 2
        sums = {values[i] + values[-1 - i] for i in range(half)}
        middle = values[half : len(values) - half]  # empty if the length is even
        return len(sums.union(middle)) == 1
