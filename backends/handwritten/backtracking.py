"""Depth-first search with forward checking, as textbooks give it.

Two choices decide its cost: the variable ordering, such as minimum remaining values, and how much
is propagated at each node. Both are options, so that they can be compared.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import ClassVar

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import LEVELS, DeadEndError, Step, deduce
from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.backends.spec import one_of
from sudokulab.core.board import Board, require_units_only
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.events import Backtrack, Eliminate, Event, Guess, Place, Solved

_FORCED = "only digit that fits"


def first(marks: Marks) -> int:
    """The first empty cell in reading order, which is also how the other orders break ties."""
    return marks.digits.index(0)


def mrv(marks: Marks) -> int:
    """Minimum remaining values: the cell with the fewest candidates."""
    return min(marks.empty_cells(), key=lambda cell: marks.candidates[cell].bit_count())


def degree(marks: Marks) -> int:
    """The cell with the most empty peers."""
    empty = marks.empty_cells()
    return _most_constraining(marks.board, empty, empty)


def mrv_then_degree(marks: Marks) -> int:
    """Of the cells with the fewest candidates, the one with the most empty peers."""
    empty, candidates = marks.empty_cells(), marks.candidates
    fewest = min(candidates[cell].bit_count() for cell in empty)
    tied = [cell for cell in empty if candidates[cell].bit_count() == fewest]
    return _most_constraining(marks.board, tied, empty)


ORDERS: dict[str, Callable[[Marks], int]] = {
    "first": first,
    "mrv": mrv,
    "degree": degree,
    "mrv+degree": mrv_then_degree,
}


class Backtracking(Backend):
    """Depth-first search. order=first,propagate=none is the textbook algorithm."""

    name = "backtracking"
    options: ClassVar = {
        "order": one_of("order", "mrv", ORDERS),
        "propagate": one_of("propagation", "singles", LEVELS),
    }

    def provenance(self) -> tuple[str, str]:
        return "Python", "nothing"

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        events = self._search(puzzle, run, tracing=False)
        return (event.grid for event in events if isinstance(event, Solved))

    def events(self, puzzle: Puzzle, run: Run) -> Iterator[Event]:
        return self._search(puzzle, run, tracing=True)

    def _search(self, puzzle: Puzzle, run: Run, tracing: bool) -> Iterator[Event]:
        """Search with an explicit stack, since a large board would pass the recursion limit."""
        require_units_only(puzzle.board, self.name)
        order, techniques = ORDERS[self.settings["order"]], LEVELS[self.settings["propagate"]]
        counters = dict.fromkeys(["nodes", "guesses", "backtracks"], 0)
        run.counters = counters
        marks, depth = Marks(puzzle), 0
        untried: list[tuple[int, int, int, bool, int]] = []  # branches, with the next one last
        while True:
            run.check_time()
            counters["nodes"] += 1
            try:
                for step in deduce(marks, techniques, run.check_time):
                    yield from _events_of(step) if tracing else ()
                if 0 in marks.digits:
                    cell = order(marks)
                    if not (digits := digits_of(marks.candidates[cell])):
                        raise DeadEndError
                    checkpoint, is_guess = marks.checkpoint(), len(digits) > 1
                    for digit in reversed(digits):
                        untried.append((checkpoint, cell, digit, is_guess, depth + is_guess))
                else:
                    yield Solved(tuple(marks.digits))
            except DeadEndError:
                counters["backtracks"] += 1
                if tracing:
                    yield Backtrack(depth)
            if not untried:
                return
            checkpoint, cell, digit, is_guess, depth = untried.pop()
            marks.undo(checkpoint)
            marks.place(cell, digit)
            counters["guesses"] += is_guess
            if tracing:
                yield Guess(cell, digit, depth) if is_guess else Place(cell, digit, _FORCED)


def _events_of(step: Step) -> Iterator[Event]:
    yield from (Place(cell, digit, step.technique) for cell, digit in step.placements)
    yield from (Eliminate(cell, digit, step.technique) for cell, digit in step.eliminations)


def _most_constraining(board: Board, cells: list[int], empty: list[int]) -> int:
    peers, blanks = _peer_masks(board), sum(1 << cell for cell in empty)
    return max(cells, key=lambda cell: (peers[cell] & blanks).bit_count())


@lru_cache(maxsize=4)
def _peer_masks(board: Board) -> list[int]:
    masks = [0] * len(board.cells)
    for unit in board.units:
        mask = sum(1 << cell for cell in unit)
        for cell in unit:
            masks[cell] |= mask
    return masks
