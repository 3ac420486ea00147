"""The events of a search, such as guesses and backtracks. `sudokulab.trace` yields them in order.

To replay a trace, save the state just before the first Guess at each depth. Each further Guess at
that depth starts again from the saved state.
"""

from dataclasses import dataclass

from sudokulab.core.board import Grid

__all__ = ["Backtrack", "Cover", "Eliminate", "Event", "Guess", "Place", "Solved"]


@dataclass(frozen=True)
class Place:
    """A forced digit is placed in a cell, and eliminated from the cell's peers."""

    cell: int
    digit: int
    reason: str


@dataclass(frozen=True)
class Eliminate:
    """A technique eliminates a candidate from a cell."""

    cell: int
    digit: int
    reason: str


@dataclass(frozen=True)
class Guess:
    """One of several options is tried. The first guess has depth 1."""

    cell: int
    digit: int
    depth: int


@dataclass(frozen=True)
class Backtrack:
    """The search fails after `depth` guesses. Another Guess follows, unless the search ends."""

    depth: int


@dataclass(frozen=True)
class Cover:
    """Dancing Links unlinks a column, which had this many rows left."""

    column: str
    rows: int


@dataclass(frozen=True)
class Solved:
    """A solution that has passed the checker. If the search goes on, the next event is a Guess."""

    grid: Grid


Event = Place | Eliminate | Guess | Backtrack | Cover | Solved
