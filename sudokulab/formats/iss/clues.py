"""Cut an ISS string into its clues, and resolve the cells that a clue names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.layouts import rows_of
from sudokulab.core.rule import Position
from sudokulab.rules.logic import MAX_DEPTH

Line = tuple[Position, ...]

_OPENS_A_BLOCK = ("Or", "And", "Replicate")


@dataclass(frozen=True)
class Written:
    """A constraint as it is written. One that opens a block has those up to its `.End` inside."""

    name: str
    arguments: list[str]
    inside: list["Written"] = field(default_factory=list)

    def __str__(self) -> str:
        text = "~".join([f".{self.name}", *self.arguments])
        return text if len(text) < 40 else f"{text[:37]}..."


def constraints_in(text: str) -> list[Written]:
    """The constraints of a string. Spaces and lines of comment play no part."""
    blocks: list[list[Written]] = [[]]
    for part in filter(None, re.sub(r"(?m)^\s*#.*|\s", "", text).split(".")):
        name, *arguments = part.split("~")
        if name == "End" and len(blocks) == 1:
            raise InputError("An .End closes no .Or, .And or .Replicate.")
        if name == "End":
            blocks.pop()
            continue
        blocks[-1].append(written := Written(name, arguments))
        if name in _OPENS_A_BLOCK:
            blocks.append(written.inside)
        if 2 * len(blocks) > MAX_DEPTH:
            raise InputError(f"The blocks are nested deeper than the limit of {MAX_DEPTH // 2}.")
    if len(blocks) > 1:
        raise InputError(f"{blocks[-2][-1]} has no .End. Is the string cut off?")
    return blocks[0]


@dataclass(frozen=True)
class Clue:
    """A constraint with all that its meaning depends on.

    `extra` has the place of each extra cell by its name, and `settings` the arguments of each kind
    of constraint at the top level. Inside a Replicate, the cells are moved by `shift`.
    """

    written: Written
    board: Board
    values: range
    extra: dict[str, Position]
    settings: dict[str, list[str]]
    shift: tuple[int, int] = (0, 0)

    @property
    def arguments(self) -> list[str]:
        return self.written.arguments

    @property
    def number(self) -> int:
        """The first argument, as a number."""
        return int(self.arguments[0])

    def cell(self, name: str) -> Position:
        """The cell with a name such as R1C1, whose numbers are in base 17, or VX3."""
        if found := re.fullmatch(r"(?i)R([1-9a-g])C([1-9a-g])", name):
            row, column = self.board.position(
                self.board.plain.cell(*(int(n, 17) for n in found.groups()))
            )
        elif name in self.extra:
            row, column = self.extra[name]
        else:
            raise InputError(f"{name[:20]!r} is no cell.")
        return Position(row + self.shift[0], column + self.shift[1])

    def cells(self, start: int = 0, stop: int | None = None) -> Line:
        """The cells that these arguments name."""
        return tuple(map(self.cell, self.arguments[start:stop]))

    def runs(self, start: int, separator: str) -> list[list[str]]:
        """The runs of arguments from `start` on, between those that match the separator."""
        runs = groupby(self.arguments[start:], lambda text: bool(re.fullmatch(separator, text)))
        return [list(run) for is_separator, run in runs if not is_separator]

    def groups(self, start: int, separator: str = "|_.*") -> list[Line]:
        """The runs of cells. An empty argument or a name such as `_knight` begins another."""
        return [tuple(map(self.cell, run)) for run in self.runs(start, separator)]

    def line(self, name: str) -> Line:
        """The row or column with a name such as R3, from the left or from the top."""
        rows = rows_of(Position(1, 1), self.board.side)
        lines = {"R": rows, "C": list(zip(*rows, strict=True))}[name[0]]
        return dict(enumerate(lines, 1))[int(name[1:])]

    def from_both_ends(self) -> Iterator[tuple[Line, int]]:
        """Each line and number of a clue such as `R3~4~`, which has a number for either end."""
        line = self.line(self.arguments[0])
        numbers = zip((line, line[::-1]), self.arguments[1:], strict=False)
        return ((cells, int(number)) for cells, number in numbers if number)
