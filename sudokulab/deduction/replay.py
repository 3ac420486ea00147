"""Replay the events of a trace, to get the digits and candidates after each one."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.core.board import Cells, Grid
from sudokulab.core.checker import clashing_cells, find_clash
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.propagation import alldifferent
from sudokulab.events import Backtrack, Eliminate, Event, Guess, Place, Solved
from sudokulab.rules import AllDifferent


class Frame(NamedTuple):
    """The board after one event, or at the start if `event` is None.

    `guessed` holds the cells of the guesses that are in force.
    """

    event: Event | None
    digits: Grid
    candidates: tuple[int, ...]  # a bit mask for each cell
    guessed: Cells


def replay(puzzle: Puzzle, events: Iterable[Event]) -> Iterator[Frame]:
    """The start, and then a frame for each event."""
    marks, has_ended = Marks(puzzle), False
    smaller = [  # groups that are no units, such as the two ends of a knight's move
        cells
        for rule, cells in puzzle.board.scopes
        if isinstance(rule, AllDifferent) and len(cells) < puzzle.board.side
    ]

    def eliminate_from_peers(cell: int) -> None:
        for other in (peer for cells in smaller if cell in cells for peer in cells):
            marks.eliminate(other, marks.digits[cell])

    for cell in puzzle.given_cells:
        eliminate_from_peers(cell)
    guesses: list[tuple[int, int]] = []  # each guess's cell, and the checkpoint before the guess
    for event in chain([None], events):
        if isinstance(event, Guess):
            if has_ended:
                marks.undo(guesses[event.depth - 1][1])
            guesses[event.depth - 1 :] = [(event.cell, marks.checkpoint())]
            has_ended = False
        if isinstance(event, Guess | Place):
            marks.place(event.cell, event.digit)
            eliminate_from_peers(event.cell)
        elif isinstance(event, Eliminate):
            marks.eliminate(event.cell, event.digit)
        has_ended |= isinstance(event, Backtrack | Solved)
        guessed = tuple(cell for cell, _ in guesses)
        yield Frame(event, tuple(marks.digits), tuple(marks.candidates), guessed)


def dead_end(frame: Frame, puzzle: Puzzle) -> tuple[str, Cells]:
    """Why a state has no solution, and the cells that show it."""
    board, digits, candidates = puzzle.board, frame.digits, frame.candidates
    if frame.digits == puzzle.givens and (clash := find_clash(puzzle)):
        return clash, tuple(clashing_cells(puzzle))
    if empty := tuple(cell for cell in board.cells if not (digits[cell] or candidates[cell])):
        return f"{board.position(empty[0])} has no candidate left", empty
    for name, unit in zip(board.unit_names, board.units, strict=True):
        blanks = tuple(cell for cell in unit if not digits[cell])
        possible = {
            digit for cell in unit for digit in [digits[cell], *digits_of(candidates[cell])]
        }
        for digit in sorted(set(board.digits) - possible):
            return f"{puzzle.symbol(digit)} has no place left in {name}", blanks
        if blanks and alldifferent.domain([candidates[cell] for cell in blanks]) is None:
            return f"the blanks of {name} cannot all get different digits", blanks
    return "the candidates that are left cannot all be placed", ()
