"""The terms in which a rule declares how it is named, stored in f-puzzles, and drawn.

These are plain data. The readers and the writer in `formats`, and the picture in `display`, derive
all that they know of a rule from its `Notation`.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

# How f-puzzles lays a rule out.
Shape = Literal[
    "flag",  # true, for the whole board
    "negative",  # its name in the list `negative`
    "cell",  # an item with one `cell`
    "cells",  # an item with `cells`
    "lines",  # an item with `lines`, each of them a rule
    "groups",  # the same, but a line may come back to a cell, which counts once
    "outside",  # a `cell` beside the board, which reads its row or column from there
    "diagonal",  # a `cell` beside a whole diagonal and a `direction`, or its `cells`, or both
    "arrow",  # `cells` for the circle, and `lines` that start in it
    "clone",  # `cells` and `cloneCells`
    "quadruple",  # `cells` and `values`
    "row index",  # `cells`, each of which points into its own column
    "column index",  # `cells`, each of which points into its own row
    "box index",  # `cells`, each of which points into its own box or region
]


class Key(NamedTuple):
    """A key of f-puzzles' JSON.

    value    Whether an item holds the rule's `value`. One that lacks a required value says nothing.
    default  The value for a board of a given side, where the item has none.
    symbols  What the item writes in place of each number, as with X for 10.
    """

    name: str
    shape: Shape
    value: Literal["none", "optional", "required"] = "none"
    default: Callable[[int], int] | None = None
    symbols: Mapping[int, str] | None = None


class Line(NamedTuple):
    """A line through the cells. It may have a bulb on the first, or a shape on each end.

    It shows the rule's `value` unless that is the default of its key.
    """

    colour: str
    width: int
    ends: Literal["plain", "bulb", "rings", "diamonds"] = "plain"


class PartLine(NamedTuple):
    """A thin line from the first cell to the last of each of the rule's parts."""

    colour: str


class Pointer(NamedTuple):
    """An arrow: a ring around the first `circle` cells, and a shaft through the others."""


class Tint(NamedTuple):
    """A background for every cell, or only for the one at the place `value`."""

    colour: str
    only_at_value: bool = False


class Badge(NamedTuple):
    """A shape behind the digit of one cell. One that fills the cell may have a word at its top."""

    shape: Literal["disc", "square", "cell"]
    colour: str
    word: str = ""


class Dot(NamedTuple):
    """A Kropki dot between the cells, with the `value` beside it unless that is the default."""

    is_black: bool


class Letter(NamedTuple):
    """The symbol for the `value`, between the cells."""

    symbols: Mapping[int, str]


class Digits(NamedTuple):
    """A ring with the `digits`, in the middle of the cells."""


class Clue(NamedTuple):
    """The `value`, beside the board. Cells that are no whole line across it get an outline."""

    prefix: str = ""


class Outline(NamedTuple):
    """An outline with the `value`, if there is one. Only that of a cage is dashed."""

    is_cage: bool = False


class Legend(NamedTuple):
    """Nothing on the board, but these words below it."""

    words: str


Style = Line | PartLine | Pointer | Tint | Badge | Dot | Letter | Digits | Clue | Outline | Legend

GREY = "#cfcfcf"


class Notation(NamedTuple):
    """Every built-in rule declares one, as `rule_notation`. A subclass does not inherit it.

    words  By which a title names the rule, in the singular or the plural.
    keys   How f-puzzles stores it. The writer takes the first that can.
    style  How it is drawn.
    """

    words: tuple[str, ...]
    keys: tuple[Key, ...]
    style: Style


USERS_OWN = Notation((), (), Outline())
