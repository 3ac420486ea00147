"""What a search does, one step at a time. `sudokulab.trace` yields these.

To replay them, keep the state that stood before the latest Guess at each depth: every Guess at
that depth starts from it.
"""

from dataclasses import dataclass

from sudokulab.core.board import Grid

__all__ = ["Backtrack", "Cover", "Eliminate", "Event", "Guess", "Place", "Solved"]


@dataclass(frozen=True)
class Place:
    """A digit is forced. It also leaves the candidates of the cell's peers."""

    cell: int
    digit: int
    reason: str


@dataclass(frozen=True)
class Eliminate:
    """A technique takes a candidate from a cell."""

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
    """A dead end, under `depth` guesses. Next comes another Guess, or the end of the search."""

    depth: int


@dataclass(frozen=True)
class Cover:
    """Dancing Links unlinks a column, which had this many rows left."""

    column: str
    rows: int


@dataclass(frozen=True)
class Solved:
    """A solution, passed by the checker. A search that goes on does so with a Guess."""

    grid: Grid


Event = Place | Eliminate | Guess | Backtrack | Cover | Solved
