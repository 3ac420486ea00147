"""Rules on a line of cells that compare its digits two at a time, such as thermometers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from sudokulab.core.errors import InputError
from sudokulab.core.notation import GREY, Key, Line, Notation, Tint
from sudokulab.rules.pairs import Pairwise


class Thermometer(Pairwise):
    """Digits rise from the first cell on."""

    reads_of_digits = "differences"
    rule_notation = Notation(
        ("thermo", "thermometer"), (Key("thermometer", "lines"),), Line(GREY, 10, "bulb")
    )

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()

    def pair_fits(self, a: int, b: int) -> bool:
        return a < b


class SlowThermometer(Pairwise):
    """Digits never fall from the first cell on."""

    reads_of_digits = "differences"
    rule_notation = Notation(
        ("slow thermo", "slow thermometer"),
        (Key("slowthermometer", "lines"),),
        Line("#b9d3f5", 10, "bulb"),
    )

    def pair_fits(self, a: int, b: int) -> bool:
        return a <= b


@dataclass(frozen=True, eq=False)
class Whispers(Pairwise):
    """Neighbours on the line differ by `value` or more."""

    value: int = 5
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("whispers",),
        (Key("whispers", "lines", "optional", default=lambda side: (side + 1) // 2),),
        Line("#9fe09f", 9),
    )

    def refuse_nonsense(self) -> None:
        self.require_number("value", 0)

    def pair_fits(self, a: int, b: int) -> bool:
        return abs(a - b) >= self.value


def _within_three(length: int) -> list[tuple[int, int]]:
    """The pairs of indices on a line that are one or two apart."""
    return [(j - gap, j) for j in range(length) for gap in (1, 2) if gap <= j]


def _third(side: int) -> int:
    if side % 3:
        raise InputError("Entropic lines need a side that three divides.")
    return side // 3


@dataclass(frozen=True, eq=False)
class Entropic(Pairwise):
    """Any three successive cells hold a low, a middle and a high digit. 1 to `value` are low."""

    value: int = 3
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("entropic",), (Key("entropicline", "lines", default=_third),), Line("#fbcfa6", 9)
    )

    def refuse_nonsense(self) -> None:
        self.require_number("value", 1)

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        return _within_three(len(self.cells))

    def pair_fits(self, a: int, b: int) -> bool:
        return (a - 1) // self.value != (b - 1) // self.value


class Modular(Pairwise):
    """Any three successive cells have three different remainders on division by 3."""

    reads_of_digits = "differences"
    rule_notation = Notation(("modular",), (Key("modularline", "lines"),), Line("#8fdcdc", 9))

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        return _within_three(len(self.cells))

    def pair_fits(self, a: int, b: int) -> bool:
        return a % 3 != b % 3


class Nabner(Pairwise):
    """No two digits on the line, however far apart, are equal or consecutive."""

    reads_of_digits = "differences"
    rule_notation = Notation(("nabner",), (Key("nabner", "groups"),), Line("#e3dc8a", 9))

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        return combinations(range(len(self.cells)), 2)

    def pair_fits(self, a: int, b: int) -> bool:
        return abs(a - b) > 1


class Palindrome(Pairwise):
    """The line reads the same from both ends."""

    reads_of_digits = "equality"
    rule_notation = Notation(("palindrome",), (Key("palindrome", "lines"),), Line("#b5b5b5", 5))

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        return [(i, len(self.cells) - 1 - i) for i in range(len(self.cells) // 2)]

    def pair_fits(self, a: int, b: int) -> bool:
        return a == b


class Clone(Pairwise):
    """The second half of the cells repeats the first half, in the same order."""

    cell_counts = range(2, 10**6, 2)
    reads_of_digits = "equality"
    rule_notation = Notation((), (Key("clone", "clone"),), Tint("#f5ecd2"))

    def tested_pairs(self) -> Iterable[tuple[int, int]]:
        half = len(self.cells) // 2
        return [(i, i + half) for i in range(half)]

    def pair_fits(self, a: int, b: int) -> bool:
        return a == b
