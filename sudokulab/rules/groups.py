"""Rules about which digits a group of cells holds and where, such as renban and sandwich."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, ClassVar

from sudokulab.core.errors import InputError
from sudokulab.core.notation import Clue, Digits, Key, Line, Notation, Tint
from sudokulab.core.rule import Rule

if TYPE_CHECKING:
    from sudokulab.core.board import Board


class Renban(Rule):
    """The digits are consecutive, in any order."""

    reads_of_digits = "differences"
    rule_notation = Notation(("renban",), (Key("renban", "groups"),), Line("#eebdf2", 9))

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()

    def holds(self, values: Sequence[int]) -> bool:
        return sorted(values) == list(range(min(values), min(values) + len(values)))

    def allows(self, partial: Sequence[int]) -> bool:
        placed = [digit for digit in partial if digit] or [1]
        return len(set(placed)) == len(placed) and max(placed) - min(placed) < len(partial)


class Between(Rule):
    """Each digit on the line lies strictly between those at its two ends."""

    cell_counts = range(2, 10**6)
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("between lines",), (Key("betweenline", "lines"),), Line("#b5b5b5", 1, "rings")
    )

    def holds(self, values: Sequence[int]) -> bool:
        low, high = sorted([values[0], values[-1]])
        return all(low < digit < high for digit in values[1:-1])


@dataclass(frozen=True, eq=False)
class Lockout(Rule):
    """The ends differ by `value` or more, and every other digit is outside their closed range."""

    value: int = 4
    cell_counts: ClassVar = range(2, 10**6)
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("lockout",),
        (Key("lockout", "lines", "optional", default=lambda side: side // 2),),
        Line("#bcd8f2", 2, "diamonds"),
    )

    def refuse_nonsense(self) -> None:
        self.require_number("value", 0)

    def holds(self, values: Sequence[int]) -> bool:
        low, high = sorted([values[0], values[-1]])
        return high - low >= self.value and not any(low <= digit <= high for digit in values[1:-1])


@dataclass(frozen=True, eq=False)
class Quadruple(Rule):
    """The cells have these digits, each as often as it is listed."""

    digits: tuple[int, ...]
    rule_notation = Notation((), (Key("quadruple", "quadruple"),), Digits())

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_numbers("digits", 0)
        if len(self.digits) > len(self.cells):
            raise InputError(f"{self} has more digits than cells.")

    def holds(self, values: Sequence[int]) -> bool:
        return Counter(self.digits) <= Counter(values)

    def allows(self, partial: Sequence[int]) -> bool:
        return (Counter(self.digits) - Counter(partial)).total() <= partial.count(0)


@dataclass(frozen=True, eq=False)
class Sandwich(Rule):
    """In a whole row or column, the digits between the lowest and the highest add up to `value`."""

    value: int
    rule_notation = Notation(("sandwich",), (Key("sandwichsum", "outside", "required"),), Clue())

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 0)

    def holds(self, values: Sequence[int]) -> bool:
        ends = [index for index, digit in enumerate(values) if digit in self.crusts]
        return len(ends) == 2 and sum(values[ends[0] + 1 : ends[1]]) == self.value

    @property
    def crusts(self) -> tuple[int, int]:
        """The lowest and the highest digit."""
        return self.lowest_on_board, self.lowest_on_board + len(self.cells) - 1

    def parts_on_board(self, board: Board) -> Iterable[Rule]:
        if len(self.cells) != board.side:
            raise InputError(f"{self} needs a whole line of {board.side} cells.")
        return [self]


@dataclass(frozen=True, eq=False)
class XSum(Rule):
    """If the line starts with X, its first X digits add up to `value`."""

    value: int
    rule_notation = Notation(("x sums",), (Key("xsum", "outside", "required"),), Clue("X:"))

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 1)

    def holds(self, values: Sequence[int]) -> bool:
        return 1 <= values[0] <= len(values) and sum(values[: values[0]]) == self.value


@dataclass(frozen=True, eq=False)
class Skyscraper(Rule):
    """Exactly `value` digits of the line are higher than all the digits before them."""

    value: int
    reads_of_digits = "differences"
    rule_notation = Notation(
        ("skyscraper",), (Key("skyscraper", "outside", "required"),), Clue("▲")
    )

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 1)

    def holds(self, values: Sequence[int]) -> bool:
        return len(set(accumulate(values, max))) == self.value


@dataclass(frozen=True, eq=False)
class Index(Rule):
    """If cell number `value` of a line or box holds n, then cell number n holds `value`."""

    value: int
    rule_notation = Notation(
        (),
        (
            Key("columnindexer", "column index"),
            Key("rowindexer", "row index"),
            Key("boxindexer", "box index"),
        ),
        Tint("#fbe0e0", only_at_value=True),
    )

    def refuse_nonsense(self) -> None:
        self.require_distinct_cells()
        self.require_number("value", 1, len(self.cells))

    def holds(self, values: Sequence[int]) -> bool:
        place = values[self.value - 1]
        return 1 <= place <= len(values) and values[place - 1] == self.value
