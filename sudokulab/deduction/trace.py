"""The events of a search, produced lazily, for watching an algorithm at work."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from sudokulab import backends
from sudokulab.backends import Backend, Run
from sudokulab.core import shown
from sudokulab.core.arguments import typed
from sudokulab.core.checker import check, find_clash
from sudokulab.core.errors import WrongAnswerError, require_positive
from sudokulab.core.progress import progress
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.shown import Shown
from sudokulab.events import Backtrack, Event, Solved
from sudokulab.formats.read import PuzzleLike, parse
from sudokulab.solving.checked_search import rejection_message

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Trace(Shown, Iterator[Event]):
    """An iterator over the events of a search. In Jupyter it is a player.

    Showing or plotting a trace runs the search again, and so does not consume the iterator.
    """

    puzzle: Puzzle

    def __init__(self, puzzle: Puzzle, backend: Backend, limit: int) -> None:
        self.puzzle, self.backend, self._limit = puzzle, backend, limit
        events = self.fresh_events()
        first = list(islice(events, 1))  # A backend that refuses the puzzle does so here.
        self._events = chain(first, events)

    def __next__(self) -> Event:
        return next(self._events)

    def plot_tree(self, axes: Axes | None = None) -> Figure:
        """The tree of guesses, with its dead ends and solutions: on `axes`, or in a new figure."""
        with progress("Searching"):
            figure: Figure = shown.display.plot_tree(self.fresh_events(), self.backend.spec, axes)
        return figure

    def __repr__(self) -> str:
        return f"<Trace of {self.backend.spec} on {self.puzzle!r}>"

    def fresh_events(self) -> Iterator[Event]:
        """The events of a new run of the search, independent of this iterator."""
        events = backends.create(self.backend).events(self.puzzle, Run(self._limit))
        if find_clash(self.puzzle):
            return iter([Backtrack(0)])
        return _checked(self.puzzle, events, self._limit)


@typed
def trace(puzzle: PuzzleLike, backend: str | Backend = "backtracking", *, limit: int = 1) -> Trace:
    """The events of a search, up to its `limit`-th solution. The search runs lazily."""
    require_positive("limit", limit)
    return Trace(parse(puzzle), backends.create(backend), limit)


def _checked(puzzle: Puzzle, events: Iterator[Event], limit: int) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Solved):
            if fault := check(puzzle, event.grid):
                raise WrongAnswerError(rejection_message(fault))
            limit -= 1
        yield event
        if not limit:
            return
