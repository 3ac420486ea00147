"""Rules about single cells, and rules that compare cells two at a time: dots and most lines."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from sudokulab.core.rule import Rule


class Odd(Rule):
    """The cell holds an odd digit."""

    _sizes = range(1, 2)

    def holds(self, values: Sequence[int]) -> bool:
        return values[0] % 2 == 1


class Even(Rule):
    """The cell holds an even digit."""

    _sizes = range(1, 2)

    def holds(self, values: Sequence[int]) -> bool:
        return values[0] % 2 == 0


class _Pairwise(Rule):
    """A test that some pairs of the cells must pass: unless overridden, each and the next."""

    @abstractmethod
    def _fits(self, a: int, b: int) -> bool: ...

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return pairwise(range(len(self.cells)))

    def holds(self, values: Sequence[int]) -> bool:
        return all(self._fits(values[i], values[j]) for i, j in self._pairs())

    def allows(self, partial: Sequence[int]) -> bool:
        return all(
            self._fits(partial[i], partial[j])
            for i, j in self._pairs()
            if partial[i] and partial[j]
        )


@dataclass(frozen=True, eq=False)
class Difference(_Pairwise):
    """A white Kropki dot: two digits differ by `value`."""

    value: int = 1
    _sizes: ClassVar = range(2, 3)

    def _refuse_nonsense(self) -> None:
        self._require_distinct_cells()
        self._require_number("value", 0)

    def _fits(self, a: int, b: int) -> bool:
        return abs(a - b) == self.value


@dataclass(frozen=True, eq=False)
class Ratio(_Pairwise):
    """A black Kropki dot: one digit is `value` times the other."""

    value: int = 2
    _sizes: ClassVar = range(2, 3)

    def _refuse_nonsense(self) -> None:
        self._require_distinct_cells()
        self._require_number("value", 1)

    def _fits(self, a: int, b: int) -> bool:
        return max(a, b) == self.value * min(a, b)


@dataclass(frozen=True, eq=False)
class XV(_Pairwise):
    """Two digits add up to `value`: 10 for an X and 5 for a V."""

    value: int = 10
    _sizes: ClassVar = range(2, 3)

    def _refuse_nonsense(self) -> None:
        self._require_distinct_cells()
        self._require_number("value", 1)

    def _fits(self, a: int, b: int) -> bool:
        return a + b == self.value


@dataclass(frozen=True, eq=False)
class Unmarked(_Pairwise):
    """Two digits have none of these differences, ratios or sums."""

    differences: tuple[int, ...] = ()
    ratios: tuple[int, ...] = ()
    sums: tuple[int, ...] = ()
    _sizes: ClassVar = range(2, 3)

    def _refuse_nonsense(self) -> None:
        self._require_distinct_cells()
        for name, least in [("differences", 0), ("ratios", 1), ("sums", 1)]:
            self._require_numbers(name, least)

    def _fits(self, a: int, b: int) -> bool:
        in_ratio = any(max(a, b) == ratio * min(a, b) for ratio in self.ratios)
        return not (abs(a - b) in self.differences or in_ratio or a + b in self.sums)

    def __str__(self) -> str:
        return f"the lack of a mark between {' and '.join(map(str, self.cells))}"


class Thermometer(_Pairwise):
    """Digits rise from the first cell on."""

    def _refuse_nonsense(self) -> None:
        self._require_distinct_cells()

    def _fits(self, a: int, b: int) -> bool:
        return a < b


class SlowThermometer(_Pairwise):
    """Digits never fall from the first cell on."""

    def _fits(self, a: int, b: int) -> bool:
        return a <= b


@dataclass(frozen=True, eq=False)
class Whispers(_Pairwise):
    """Neighbours on the line differ by `value` or more."""

    value: int = 5

    def _refuse_nonsense(self) -> None:
        self._require_number("value", 0)

    def _fits(self, a: int, b: int) -> bool:
        return abs(a - b) >= self.value


@dataclass(frozen=True, eq=False)
class Entropic(_Pairwise):
    """Any three cells in a row have a low, a middle and a high digit, `value` digits being low."""

    value: int = 3

    def _refuse_nonsense(self) -> None:
        self._require_number("value", 1)

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return [(j - gap, j) for j in range(len(self.cells)) for gap in (1, 2) if gap <= j]

    def _fits(self, a: int, b: int) -> bool:
        return (a - 1) // self.value != (b - 1) // self.value


class Palindrome(_Pairwise):
    """The line reads the same from both ends."""

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return [(i, len(self.cells) - 1 - i) for i in range(len(self.cells) // 2)]

    def _fits(self, a: int, b: int) -> bool:
        return a == b


class Clone(_Pairwise):
    """The second half of the cells repeats the first half, in the same order."""

    _sizes = range(2, 10**6, 2)

    def _pairs(self) -> Iterable[tuple[int, int]]:
        half = len(self.cells) // 2
        return [(i, i + half) for i in range(half)]

    def _fits(self, a: int, b: int) -> bool:
        return a == b
