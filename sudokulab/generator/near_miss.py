"""Unsolvable instances with no visible clash: a unique puzzle with one wrong given added."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.core.board import Grid
from sudokulab.core.checker import find_clash
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.passes.reduce import open_digits
from sudokulab.generator.levels import other_rules
from sudokulab.generator.randomness import Randomness
from sudokulab.generator.request import Request
from sudokulab.generator.work import PER_CELL, Work

_TRIES = 30


def near_misses(
    puzzle: Puzzle, grid: Grid, request: Request, randomness: Randomness, work: Work
) -> Iterator[Puzzle]:
    """Some near misses of a unique puzzle, in random order.

    To keep the symmetry, the wrong cell's partner gets its true digit.
    """
    wrong = [
        (cell, digit)
        for cell, mask in enumerate(open_digits(puzzle))
        for digit in digits_of(mask)
        if digit != grid[cell] and len({cell, request.partner(cell)}) == request.orbit_size
    ]
    for index in islice(randomness.order(len(wrong)), _TRIES):
        work.spend(PER_CELL * len(grid))
        cell, digit = wrong[index]
        partner = request.partner(cell)
        if _looks_sound(missed := puzzle.with_givens({partner: grid[partner]} | {cell: digit})):
            yield missed


def _looks_sound(puzzle: Puzzle) -> bool:
    """No rule is broken, each cell has a candidate, and each digit has a place in each unit."""
    if find_clash(puzzle):
        return False
    board, marks = puzzle.board, Marks(puzzle)
    for step in list(other_rules(marks)):
        for cell, digit in step.eliminations:
            marks.eliminate(cell, digit)
    pairs = zip(marks.candidates, marks.digits, strict=True)
    masks = [mask | 1 << digit >> 1 for mask, digit in pairs]
    possible = (reduce(or_, (masks[cell] for cell in unit)) for unit in board.units)
    return all(masks) and all(mask.bit_count() == board.side for mask in possible)
