"""Take a user's primitive into a model: check its arguments, and number its auxiliary variables.

Every variable of a model has values from 1 up, so that its domain is a bit mask like a cell's. A
primitive on an auxiliary variable with another range is rewritten to match.
"""

import operator
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import UsageError
from sudokulab.encodings.constraints.primitives import (
    Automaton,
    Distinct,
    Linear,
    OneOfSets,
    Primitive,
    Table,
)


@dataclass(frozen=True, eq=False)
class Auxiliary:
    """A new variable with the values `low` to `high`. It stands in a primitive in place of a cell.

    It is no part of a solution, so a grid counts once however many of its values fit.
    """

    low: int
    high: int

    def __post_init__(self) -> None:
        ends = (self.low, self.high)
        if not (all(hasattr(end, "__index__") for end in ends) and 0 < self.size <= MAX_SIDE):
            raise UsageError(f"low and high must span 1 to {MAX_SIDE} whole numbers, not {ends}.")

    @property
    def size(self) -> int:
        """How many values it has."""
        return int(self.high - self.low + 1)


def checked(primitive: object, allowed: Container[int]) -> Primitive:
    """The primitive with plain values in it, if every encoding would read it alike."""
    if not isinstance(primitive, Distinct | OneOfSets | Linear | Table | Automaton):
        raise UsageError(f"it gave {primitive!r}, which is no primitive")
    name, cells = type(primitive).__name__, tuple[Any, ...](primitive.cells)
    if not cells or not all(isinstance(cell, Auxiliary) or cell in allowed for cell in cells):
        raise UsageError(f"its {name} must be on some of {allowed}, not on {cells}")
    if isinstance(primitive, Distinct | OneOfSets) and len(set(cells)) < len(cells):
        raise UsageError(f"its {name} has a cell twice")
    cells = tuple(cell if isinstance(cell, Auxiliary) else int(cell) for cell in cells)
    return replace(primitive, cells=cells, **_checked_arguments(primitive, len(cells)))


def _checked_arguments(primitive: Primitive, length: int) -> dict[str, Any]:
    match primitive:
        case Automaton(_, start, step, accepts):
            if not (callable(step) and callable(accepts)):
                raise UsageError("`step` and `accepts` of its Automaton must be functions")
            lowest = getattr(primitive.cells[0], "low", 1)
            hash((start, step(start, 0, lowest)))  # States are keys, so a list would fail later.
        case Linear(_, weights, total):
            if len(weights := _integers(weights)) != length:
                raise UsageError(f"its Linear has {len(weights)} weights for {length} cells")
            return {"weights": weights, "total": operator.index(total)}
        case OneOfSets(_, sets):
            sets = list(dict.fromkeys(frozenset(_integers(digits)) for digits in sets))
            if any(len(digits) != length for digits in sets):
                raise UsageError(f"each set of its OneOfSets needs {length} different digits")
            return {"sets": sets}
    return {}


def _integers(numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(operator.index, numbers))


def numbered(
    primitive: Primitive, side: int, first: int, auxiliaries: list[Auxiliary], lowest: int = 1
) -> list[Primitive]:
    """The same constraint on numbered variables. Auxiliary ones that are new join the list.

    `first` is the number of the list's first variable. Distinct and OneOfSets become tables if they
    have an auxiliary variable, so an encoding meets those two only on cells. The primitive
    takes the first digit of a cell for `lowest`.
    """
    numbers, shifts = list[int](), list[int]()
    for cell in tuple[Any, ...](primitive.cells):
        is_auxiliary = isinstance(cell, Auxiliary)
        if is_auxiliary and cell not in auxiliaries:
            auxiliaries.append(cell)
        numbers.append(first + auxiliaries.index(cell) if is_auxiliary else cell)
        shifts.append(int(cell.low) - 1 if is_auxiliary else lowest - 1)
    if max(numbers) < first and isinstance(primitive, OneOfSets):
        sets = (frozenset(value + 1 - lowest for value in values) for values in primitive.sets)
        return [replace(primitive, sets=[digits for digits in sets if min(digits) > 0])]
    if max(numbers) < first and (lowest == 1 or isinstance(primitive, Distinct)):
        return [primitive]
    if isinstance(primitive, Distinct):
        tables = (Table(pair, operator.ne) for pair in combinations(primitive.cells, 2))
        return [
            part for table in tables for part in numbered(table, side, first, auxiliaries, lowest)
        ]
    sizes = tuple(side if cell < first else auxiliaries[cell - first].size for cell in numbers)
    shifted = _shifted(primitive, shifts)
    return [replace(shifted, cells=tuple(numbers), sizes=sizes if max(numbers) >= first else ())]


def _shifted(primitive: Primitive, shifts: Sequence[int]) -> Primitive:
    """The primitive for variables whose value is their digit plus a shift."""
    match primitive:
        case Linear(_, weights, total):
            return replace(primitive, total=total - sum(map(operator.mul, weights, shifts)))
        case Automaton(_, _, step):
            return replace(primitive, step=lambda state, at, d: step(state, at, d + shifts[at]))
        case Table(_, rows) if not callable(rows):
            digits = (tuple(map(operator.sub, row, shifts)) for row in rows)
            return replace(primitive, fits=frozenset(digits))
    return Table((), lambda *digits: primitive.holds(tuple(map(operator.add, digits, shifts))))
