"""Eliminate a candidate by assuming it and following the forced steps to a contradiction.

People call this a forcing chain, or Nishio. Of the steps that follow, only those on which the
contradiction rests are kept.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, islice
from operator import itemgetter

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import DeadEndError, Step, Technique, deduce
from sudokulab.core.board import Grid
from sudokulab.core.masks import digits_of, mask_of
from sudokulab.deduction.elimination import BrokenRuleError

CONTRADICTION = "contradiction"
NO_DIGIT, NO_PLACE = "no digit", "no place"

_LONGEST_CHAIN = 12  # the most steps that a contradiction may show
_COMPARED = 6  # how many contradictions are compared, to take the shortest
_MOST_FOLLOWED = 80  # the most steps that are followed from one candidate
_WORK = 30_000  # a bound on the candidates tried, times the cells of the board

Masks = dict[int, int]  # a bit mask of digits, by cell


class Contradiction(Step):
    """An elimination whose `chain` holds the steps that the candidate forces, then the dead end."""

    chain: tuple[Step, ...]


def find_short(
    marks: Marks, solution: Grid, techniques: dict[str, Technique], poll: Callable[[], None]
) -> Contradiction | None:
    """A short contradiction, in a cell with as few candidates as possible."""
    wrong = sorted(
        (mask.bit_count(), cell, digit)
        for cell, mask in enumerate(marks.candidates)
        for digit in digits_of(mask)
        if digit != solution[cell]  # The true digit cannot fail.
    )
    for _, group in groupby(wrong[: _WORK // len(solution)], itemgetter(0)):
        chains = (
            (_chain(marks, cell, digit, techniques, poll), cell, digit) for _, cell, digit in group
        )
        short_enough = (trial for trial in chains if 0 < len(trial[0]) <= _LONGEST_CHAIN)
        if short := list(islice(short_enough, _COMPARED)):
            chain, cell, digit = min(short, key=lambda trial: len(trial[0]))
            step = Contradiction(CONTRADICTION, (digit,), (cell,), (), (), ((cell, digit),))
            step.chain = tuple(chain)
            return step
    return None


def _chain(
    marks: Marks, cell: int, digit: int, techniques: dict[str, Technique], poll: Callable[[], None]
) -> list[Step]:
    """The steps from a candidate to a dead end, or none if no dead end is near.

    The marks are left as they were.
    """
    start, followed = marks.checkpoint(), list[tuple[Step, Masks]]()
    marks.place(cell, digit)
    try:
        since = marks.checkpoint()
        for step in islice(deduce(marks, techniques, poll, in_bulk=True), _MOST_FOLLOWED):
            followed.append((step, marks.removed_since(since)))
            since = marks.checkpoint()
    except DeadEndError as error:
        end = error.args[0] if isinstance(error, BrokenRuleError) else next(_dead_ends(marks))
        return _needed(followed, end, marks)
    finally:
        marks.undo(start)
    return []


def _dead_ends(marks: Marks) -> Iterator[Step]:
    board = marks.board
    yield from (
        Step(NO_DIGIT, (), (cell,)) for cell in marks.empty_cells() if not marks.candidates[cell]
    )
    for name, unit, held in zip(board.unit_names, board.units, marks.placed, strict=True):
        for cell in unit:
            held |= marks.candidates[cell]
        yield from (
            Step(NO_PLACE, (digit,), (), (name,))
            for digit in digits_of(mask_of(board.digits) ^ held)
        )


def _needed(followed: list[tuple[Step, Masks]], end: Step, marks: Marks) -> list[Step]:
    """Keep only the steps on which the dead end rests.

    Going backwards, a step is needed if it removed a candidate that a needed step looks at.
    """
    chain, looked_at = [end], _looks_at(end, marks)
    for step, removed in reversed(followed):
        useful = {cell: mask & looked_at.get(cell, 0) for cell, mask in removed.items()}
        if any(useful.values()):
            lost = tuple(
                (cell, digit)
                for cell, digit in step.eliminations
                if useful.get(cell, 0) >> (digit - 1) & 1
            )
            chain.append(step._replace(eliminations=lost))
            for cell, mask in _looks_at(step, marks).items():
                looked_at[cell] = looked_at.get(cell, 0) | mask
    return chain[::-1]


def _looks_at(step: Step, marks: Marks) -> Masks:
    """The candidates whose absence a step may rest on."""
    board = marks.board
    if step.technique not in ("hidden single", "locked candidates", NO_PLACE):
        return dict.fromkeys(step.cells, mask_of(board.digits))
    named = zip(board.unit_names, board.units, strict=True)
    cells = (cell for name, unit in named if name == step.units[0] for cell in unit)
    return dict.fromkeys(cells, mask_of(step.digits))
