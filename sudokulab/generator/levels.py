"""Grade a puzzle by the weakest techniques that settle it: singles, subsets, or else search."""

from collections import deque
from collections.abc import Iterator

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import SINGLES, SUBSETS, DeadEndError, Step, deduce
from sudokulab.core.board import Board, Cells, Grid
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.passes.reduce import after_singles, open_digits
from sudokulab.generator.thinning import without
from sudokulab.generator.work import PER_CELL, Work


def other_rules(marks: Marks) -> Iterator[Step]:
    """Eliminate each candidate that a rule other than a unit does not allow, given the digits."""
    for rule, cells in marks.board.scopes:
        if marks.board.is_unit(rule):
            continue
        placed = [marks.digits[cell] for cell in cells]
        lost = [
            (cell, digit)
            for index, cell in enumerate(cells)
            for digit in digits_of(marks.candidates[cell])
            if not rule.allows([*placed[:index], digit, *placed[index + 1 :]])
        ]
        if lost:
            yield Step("rule", (), cells, (str(rule),), (), tuple(dict.fromkeys(lost)))


_TECHNIQUES = {
    "singles": {**SINGLES, "rule": other_rules},
    "subsets": {**SINGLES, "rule": other_rules, **SUBSETS},
}


def is_settled(puzzle: Puzzle, level: str, work: Work) -> bool:
    """Whether this level fills the grid or runs into a contradiction."""
    if level == "search":
        return True
    marks = Marks(puzzle)
    cost = PER_CELL * len(puzzle.givens) // (4 if level == "singles" else 1)
    try:
        deque(deduce(marks, _TECHNIQUES[level], lambda: work.spend(cost)), maxlen=0)
    except DeadEndError:
        return True
    return 0 not in marks.digits


def has_level(puzzle: Puzzle, level: str | None, work: Work) -> bool:
    """Whether this level settles the puzzle and no weaker one does. None stands for any level."""
    if level is None:
        return True
    weaker = {"subsets": "singles", "search": "subsets"}.get(level)
    return not (weaker and is_settled(puzzle, weaker, work)) and is_settled(puzzle, level, work)


def singles_first(board: Board, grid: Grid, orbits: list[Cells], work: Work) -> list[Cells]:
    """Reorder the orbits: first those that can be removed while singles still solve the puzzle.

    In a plain random order, about one minimal 12x12 in a hundred falls to singles.
    """
    first: list[Cells] = []
    rest: list[Cells] = []
    for orbit in orbits:
        work.spend(PER_CELL * len(grid))
        puzzle = Puzzle(board, without(grid, [*first, orbit]))
        _, decided = after_singles(board, open_digits(puzzle), puzzle.givens)
        (rest if 0 in decided else first).append(orbit)
    return first + rest
