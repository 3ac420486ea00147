"""Try a candidate, follow what it forces, and strike it out if that soon ends in a contradiction.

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
from sudokulab.deduction.striking import BrokenRuleError

CONTRADICTION = "contradiction"
NO_DIGIT, NO_PLACE = "no digit", "no place"

_LONGEST_CHAIN = 12  # steps that are shown
_COMPARED = 6  # contradictions, of which the shortest is taken
_MOST_FOLLOWED = 80  # steps from one candidate
_WORK = 30_000  # candidates that are tried, times the cells of the board

Masks = dict[int, int]  # some digits of some cells


class Contradiction(Step):
    """`chain` is the steps that the candidate forces, and last the dead end."""

    chain: tuple[Step, ...]


def short_one(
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
        chains = ((_chain(marks, c, d, techniques, poll), c, d) for _, c, d in group)
        if short := list(
            islice((it for it in chains if 0 < len(it[0]) <= _LONGEST_CHAIN), _COMPARED)
        ):
            chain, cell, digit = min(short, key=lambda it: len(it[0]))
            step = Contradiction(CONTRADICTION, (digit,), (cell,), (), (), ((cell, digit),))
            step.chain = tuple(chain)
            return step
    return None


def _chain(
    marks: Marks, cell: int, digit: int, techniques: dict[str, Technique], poll: Callable[[], None]
) -> list[Step]:
    """It is empty if there is no dead end near. The marks are left as they were."""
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
    yield from (Step(NO_DIGIT, (), (it,)) for it in marks.empty_cells() if not marks.candidates[it])
    for name, unit, held in zip(board.unit_names, board.units, marks.placed, strict=True):
        for cell in unit:
            held |= marks.candidates[cell]
        yield from (
            Step(NO_PLACE, (it,), (), (name,)) for it in digits_of(mask_of(board.digits) ^ held)
        )


def _needed(followed: list[tuple[Step, Masks]], end: Step, marks: Marks) -> list[Step]:
    """From the end back, a step is needed if it removed a candidate that a needed one looks at."""
    chain, looked_at = [end], _looks_at(end, marks)
    for step, removed in reversed(followed):
        if useful := {
            cell: it for cell, mask in removed.items() if (it := mask & looked_at.get(cell, 0))
        }:
            lost = tuple((c, d) for c, d in step.eliminations if useful.get(c, 0) >> d - 1 & 1)
            chain.append(step._replace(eliminations=lost))
            for cell, mask in _looks_at(step, marks).items():
                looked_at[cell] = looked_at.get(cell, 0) | mask
    return chain[::-1]


def _looks_at(step: Step, marks: Marks) -> Masks:
    """The candidates whose absence a step may rest on."""
    board = marks.board
    if step.technique not in ("hidden single", NO_PLACE):
        return dict.fromkeys(step.cells, mask_of(board.digits))
    named = zip(board.unit_names, board.units, strict=True)
    cells = (cell for name, unit in named if name == step.units[0] for cell in unit)
    return dict.fromkeys(cells, mask_of(step.digits))
