"""The base class of all rules, and AllDifferent, the one rule of classic Sudoku.

A rule is some cells and a plain predicate on their digits. The checker and the reference solver
use only that predicate, while the encodings use the rule's lowering, so each checks the other.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

from sudokulab.core.errors import InputError
from sudokulab.core.notation import USERS_OWN, Key, Notation, Tint

# What a rule depends on: the values of its digits, only their differences and order, or only which
# of them are equal. This decides whether an alphabet such as 0 to 8 changes the rule's meaning.
Reads = Literal["values", "differences", "equality"]

_TIED_TO_HOLDS = {
    *("allows", "parts_on_board", "on_digits_from"),
    *("cell_counts", "reads_of_digits", "refuse_nonsense"),
}

# The built-in rule classes by name. A class that is defined in `sudokulab.rules` adds itself.
BUILT_IN: dict[str, type[Rule]] = {}
# Each rule class's lowering. `encodings` fills this in, and a user's entries are sent to workers.
LOWERINGS: dict[type, Callable[..., Any]] = {}


class Position(NamedTuple):
    """Where a cell lies, counting rows and columns from 1."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"r{self.row}c{self.column}"


def at(cells: str | Iterable[str | tuple[int, int]]) -> tuple[Position, ...]:
    """Positions from text such as "r1c1 r1c2", or from rows and columns."""
    listed = cells.replace(",", " ").split() if isinstance(cells, str) else cells
    if not isinstance(listed, Iterable):
        raise InputError(f"Expected cells, as in 'r1c1 r1c2', but found {listed!r}.")
    return tuple(cell if type(cell) is Position else _position(cell) for cell in listed)


def _position(cell: object) -> Position:
    text = "r{}c{}".format(*cell) if isinstance(cell, tuple) and len(cell) == 2 else cell
    if isinstance(text, str) and (match := re.fullmatch(r"[rR]([0-9]{1,4})[cC]([0-9]{1,4})", text)):
        return Position(int(match[1]), int(match[2]))
    raise InputError(f"{str(cell)[:40]!r} is no cell. Write one as r1c1.")


def _overrules(kind: type[Rule], parent: type) -> bool:
    """Whether `kind` overrides a `holds` that `parent` implements."""
    holds = getattr(parent, "holds", kind.holds)
    return holds is not kind.holds and not getattr(holds, "__isabstractmethod__", False)


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    """Some cells, and the plain definition of what their digits must satisfy.

    The cells may be given as text, as in "r1c1 r1c2". A rule of your own needs only `holds`.
    """

    cells: tuple[Position, ...]

    cell_counts: ClassVar[range] = range(1, 10**6)  # how many cells it may have
    rule_notation: ClassVar[Notation] = USERS_OWN
    reads_of_digits: ClassVar[Reads] = "values"
    lowest_on_board: ClassVar[int] = 1  # A copy that `on_digits_from` makes has its own.

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", at(self.cells))
        if not (self.cells or 0 in self.cell_counts or self.is_built_in):
            raise InputError(f"{self} needs cells, whose digits its `holds` is given.")
        if len(self.cells) not in self.cell_counts:
            raise InputError(f"{self} cannot have {len(self.cells)} cells.")
        self.refuse_nonsense()

    def __init_subclass__(cls, is_base: bool = False) -> None:
        """Register a built-in rule, unless it is only a base of others.

        A subclass that overrides `holds` does not inherit `allows` and the other members that were
        written for the parent's `holds`, since they could be wrong for the new one.
        """
        super().__init_subclass__()
        if is_ours(cls) and not is_base and not cls.__name__.startswith("_"):
            BUILT_IN[cls.__name__] = cls
        cls.rule_notation = vars(cls).get("rule_notation", USERS_OWN)
        overruled = [parent for parent in cls.__mro__[1:] if _overrules(cls, parent)]
        for name in _TIED_TO_HOLDS - set(vars(cls)):
            if any(getattr(parent, name, None) is getattr(cls, name) for parent in overruled):
                setattr(cls, name, getattr(Rule, name))

    @abstractmethod
    def holds(self, values: Sequence[int]) -> bool:
        """Whether these digits, one for each of the cells, satisfy the rule."""

    def allows(self, partial: Sequence[int]) -> bool:
        """False only if no way to fill the blanks (0) in `partial` could satisfy the rule."""
        return 0 in partial or self.holds(partial)

    def parts_on_board(self, board: Any) -> Iterable[Rule]:
        """The rules on fixed cells that this rule stands for on a Board."""
        return [self]

    def on_digits_from(self, lowest: int) -> Rule:
        """The rule as a test of the digits 1, 2, ... where those are worth `lowest` and upwards."""
        if self.reads_of_digits != "values":
            return self
        informed = copy(self)
        object.__setattr__(informed, "lowest_on_board", lowest)
        return Revalued(self.cells, informed)

    @property
    def inner_rules(self) -> tuple[Rule, ...]:
        """The rules that this one is made of, as an AnyOf is."""
        return ()

    def refuse_nonsense(self) -> None:  # noqa: B027
        """Raise InputError for arguments that make no sense."""

    def require_distinct_cells(self) -> None:
        if len(set(self.cells)) < len(self.cells):
            raise InputError(f"{self} has a cell twice.")

    def require_number(self, name: str, least: int, most: int | None = None) -> None:
        """Require the field `name` to be a whole number within bounds, and store it as an int."""
        object.__setattr__(self, name, self.whole_number(name, getattr(self, name), least, most))

    def require_numbers(self, name: str, least: int) -> None:
        """Require the field `name` to be a list of whole numbers, and store it as a tuple."""
        if not isinstance(values := getattr(self, name), Iterable):
            raise InputError(f"In {self}, {name} must be a list of numbers, not {values!r}.")
        numbers = tuple(self.whole_number(f"each of {name}", value, least) for value in values)
        object.__setattr__(self, name, numbers)

    def whole_number(self, name: str, value: Any, least: int, most: int | None = None) -> int:
        if isinstance(value, Real) and value % 1 == 0 and not value < least and value < 10**15:
            number = int(float(value))
            if most is None or number <= most:
                return number
        bounds = (
            f" of at least {least}" * (least >= 0) if most is None else f" from {least} to {most}"
        )
        raise InputError(f"In {self}, {name} must be a whole number{bounds}, not {value!r}.")

    def is_exactly(self, kind: type[Rule]) -> bool:
        """Whether the rule is an instance of `kind` that has not overridden `holds`."""
        return isinstance(self, kind) and type(self).holds is kind.holds

    @property
    def is_built_in(self) -> bool:
        return BUILT_IN.get(type(self).__name__) is type(self)

    @property
    def unshuffled(self) -> Rule:
        """The rule as it was before any shuffle."""
        return self

    def lowered_as(self) -> type | None:
        """The nearest class with a lowering, or None if this rule has overridden its `holds`."""
        kind = next((kind for kind in type(self).__mro__ if kind in LOWERINGS), None)
        return None if kind is None or _overrules(type(self), kind) else kind

    def moved_to(self, cells: Iterable[Position]) -> Rule:
        """A rule that puts the same condition on other cells."""
        if not self.is_built_in:
            return _Moved(tuple(cells), self.unshuffled)
        moved = copy(self)
        object.__setattr__(moved, "cells", tuple(cells))
        return moved

    def as_record(self) -> dict[str, Any]:
        """The rule as JSON data. A user's rule is only named, so it cannot be read back."""
        cells = " ".join(map(str, self.cells))
        if not self.is_built_in:
            return {"kind": f"custom {self}", "cells": cells}
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {"kind": type(self).__name__, **values, "cells": cells}

    def __str__(self) -> str:
        details = "".join(
            f" {value}"
            for name, value in vars(self).items()
            if name not in ("cells", "lowest_on_board") and isinstance(value, int | tuple)
        )
        place = f" at {' '.join(map(str, self.cells))}" if self.cells else ""
        return f"{type(self).__name__}{details}{place}"

    def __eq__(self, other: object) -> bool:
        """Rules are equal if they have the same class and equal attributes, slots included."""
        if self is other or type(other) is not type(self):
            return self is other
        try:
            return object.__getstate__(self) == object.__getstate__(other)
        except ValueError:  # Comparing NumPy arrays gives no single truth value.
            return False

    def __hash__(self) -> int:
        return hash(self.cells)


def is_ours(kind: type) -> bool:
    """Whether a class of rules is built in, or a base of those that are."""
    return kind.__module__.startswith(("sudokulab.rules.", __name__))


def users_rules(rules: Iterable[Rule]) -> Iterator[Rule]:
    """The user's own rules among these and inside them, as they were before any shuffle."""
    for rule in rules:
        if not rule.is_built_in:
            yield from users_rules(rule.unshuffled.inner_rules)
            if not is_ours(type(rule.unshuffled)):
                yield rule.unshuffled


def users_lowerings(rules: Iterable[Rule]) -> dict[type, Callable[..., Any]]:
    """The lowerings that the user registered for these rules."""
    kinds = (rule.lowered_as() for rule in users_rules(rules))
    return {kind: LOWERINGS[kind] for kind in kinds if kind and not is_ours(kind)}


@dataclass(frozen=True, eq=False)
class _Moved(Rule):
    """A user's rule moved to other cells. It calls the original, which may read its own `cells`."""

    original: Rule

    @property
    def unshuffled(self) -> Rule:
        return self.original

    def holds(self, values: Sequence[int]) -> bool:
        return self.original.holds(values)

    def allows(self, partial: Sequence[int]) -> bool:
        return self.original.allows(partial)

    def __str__(self) -> str:
        return str(self.original)


@dataclass(frozen=True, eq=False)
class Revalued(Rule, is_base=True):
    """A rule on a board whose digits do not start at 1. The original is given their values."""

    original: Rule

    cell_counts: ClassVar[range] = range(10**6)

    @property
    def inner_rules(self) -> tuple[Rule, ...]:
        return (self.original,)

    def holds(self, values: Sequence[int]) -> bool:
        return self.original.holds([digit + self.original.lowest_on_board - 1 for digit in values])

    def on_digits_from(self, lowest: int) -> Rule:
        return self

    def moved_to(self, cells: Iterable[Position]) -> Rule:
        return Revalued(tuple(cells), self.original)

    def __str__(self) -> str:
        return str(self.original)


@dataclass(frozen=True, eq=False)
class Composite(Rule, is_base=True):
    """A rule that depends on the board or on other rules, and is defined by `parts_on_board`."""

    cells: tuple[Position, ...] = ()

    cell_counts: ClassVar[range] = range(1)

    @abstractmethod
    def parts_on_board(self, board: Any) -> Iterator[Rule]: ...

    def holds(self, values: Sequence[int]) -> bool:
        raise TypeError(f"{self} needs a board. Use sudokulab.check on a puzzle that has it.")


@dataclass(frozen=True, eq=False)
class AllDifferent(Rule):
    """No digit repeats: a row, a column, a box, or any other region."""

    name: str = ""

    reads_of_digits = "equality"
    is_region: ClassVar[bool] = False  # True of the instances that `as_region` makes
    rule_notation = Notation(("region",), (Key("extraregion", "cells"),), Tint("#e3ecf7"))

    def refuse_nonsense(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"The name of an AllDifferent is text, not {self.name!r}.")
        self.require_distinct_cells()

    def as_region(self) -> AllDifferent:
        """A copy that counts as a region of a jigsaw. A name such as "region 1" is not enough."""
        region = copy(self)
        object.__setattr__(region, "is_region", True)
        return region

    @property
    def has_a_regions_name(self) -> bool:
        return bool(re.fullmatch(r"region [0-9]+", self.name))

    def as_record(self) -> dict[str, Any]:
        """In JSON a region is known by its name, so another rule with such a name says `extra`."""
        is_namesake = self.is_built_in and self.has_a_regions_name and not self.is_region
        return super().as_record() | ({"extra": True} if is_namesake else {})

    def holds(self, values: Sequence[int]) -> bool:
        return len(set(values)) == len(values)

    def allows(self, partial: Sequence[int]) -> bool:
        placed = len(partial) - partial.count(0)
        return len({0, *partial}) - 1 == placed

    def __str__(self) -> str:
        return self.name or f"the region {' '.join(map(str, self.cells))}"
