"""The data by which a rule says how it is named, stored in f-puzzles and drawn.

The readers and the writer in `formats`, and the pictures in `display`, take all that they know of
a rule from its `Notation`.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

# The forms in which f-puzzles' JSON stores a rule.
Shape = Literal[
    "flag",  # true, for the whole board
    "negative",  # its name in the list `negative`
    "cell",  # an item with one `cell`
    "cells",  # an item with `cells`
    "lines",  # an item with `lines`, each of them a rule
    "groups",  # like `lines`, but a cell that a line visits twice counts once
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

    value    Whether an item holds the rule's `value`. An item without a required value is no rule.
    default  The value for a board of a given side, where the item has none.
    symbols  What the item writes in place of each number, as with X for 10.
    """

    name: str
    shape: Shape
    value: Literal["none", "optional", "required"] = "none"
    default: Callable[[int], int] | None = None
    symbols: Mapping[int, str] | None = None


class Line(NamedTuple):
    """A line through the cells, perhaps with a bulb on the first cell or a shape on each end.

    The rule's `value` is written on the line, unless it is the default of the rule's key.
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
    """A background colour for all of the rule's cells, or only for its cell number `value`."""

    colour: str
    only_at_value: bool = False


class Badge(NamedTuple):
    """A shape behind the digit of one cell. The shape `cell` may have a word at its top."""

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
    """The `value`, beside the board. If the cells are not a whole line, they are outlined."""

    prefix: str = ""


class Outline(NamedTuple):
    """An outline around the cells, with the `value` if there is one. A cage's is dashed."""

    is_cage: bool = False


class Legend(NamedTuple):
    """Words below the board, for a rule that draws nothing on it."""

    words: str


class General(NamedTuple):
    """A rule that is given as data: an outline, or a line if order matters, and words below."""

    is_line: bool = False


Style = (
    Line
    | PartLine
    | Pointer
    | Tint
    | Badge
    | Dot
    | Letter
    | Digits
    | Clue
    | Outline
    | Legend
    | General
)

GREY = "#cfcfcf"


class Notation(NamedTuple):
    """How a rule is named, stored and drawn. Each built-in rule has its own, never inherited.

    words  The words by which a title names the rule, in the singular or the plural.
    keys   How f-puzzles stores the rule. The writer takes the first key that can express it.
    style  How the rule is drawn.
    """

    words: tuple[str, ...]
    keys: tuple[Key, ...]
    style: Style


USERS_OWN = Notation((), (), Outline())
