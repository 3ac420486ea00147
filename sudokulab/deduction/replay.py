"""The board as it stands after each event of a trace."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.core.board import Cells, Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.events import Backtrack, Eliminate, Event, Guess, Place, Solved


class Frame(NamedTuple):
    """`guessed` is the cells of the guesses that are in force. The first frame has no event."""

    event: Event | None
    digits: Grid
    candidates: tuple[int, ...]  # a bit mask for each cell
    guessed: Cells


def replay(puzzle: Puzzle, events: Iterable[Event]) -> Iterator[Frame]:
    """The start, and then a frame for each event."""
    marks, has_ended = Marks(puzzle), False
    guesses: list[tuple[int, int]] = []  # each with its cell, and the checkpoint before it
    for event in chain([None], events):
        if isinstance(event, Guess):
            if has_ended:
                marks.undo(guesses[event.depth - 1][1])
            guesses[event.depth - 1 :], has_ended = [(event.cell, marks.checkpoint())], False
        if isinstance(event, Guess | Place):
            marks.place(event.cell, event.digit)
        elif isinstance(event, Eliminate):
            marks.eliminate(event.cell, event.digit)
        has_ended |= isinstance(event, Backtrack | Solved)
        guessed = tuple(cell for cell, _ in guesses)
        yield Frame(event, tuple(marks.digits), tuple(marks.candidates), guessed)
