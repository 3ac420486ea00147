"""Check a solution against a puzzle, and find givens that clash. Every solver's answer is checked.

The checker uses only the rules' own definitions, so it shares no fault with an encoding.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.puzzle import Puzzle, require_ordered_digits
from sudokulab.core.rule import AllDifferent, Rule

_Reader = Callable[[Sequence[int]], Sequence[int]]


@typed
def check(puzzle: Puzzle, grid: Sequence[int]) -> str | None:
    """What is wrong with `grid` as a solution of `puzzle`, or None if it is one."""
    require_ordered_digits(puzzle)
    board, symbol = puzzle.board, puzzle.symbol
    if len(grid) != len(board.cells):
        return f"it has {len(grid)} cells, not {len(board.cells)} in one flat sequence"
    if strays := set(grid).difference(board.digits):
        cell = next(cell for cell in board.cells if grid[cell] in strays)
        return f"{board.position(cell)} holds {grid[cell]!r}, which is not a digit"
    for cell, given in enumerate(puzzle.givens):
        if given and given != grid[cell]:
            held = symbol(grid[cell])
            return f"{board.position(cell)} holds {held}, not the given {symbol(given)}"
    for cell, candidates in enumerate(puzzle.candidates or ()):
        if grid[cell] not in candidates:
            held = symbol(grid[cell])
            return f"{board.position(cell)} holds {held}, which is not a candidate there"
    for rule, read in _rules_in_time(board):
        if not rule.holds(read(grid)):
            return _breach(puzzle, rule, read(grid))
    return None


def find_clash(puzzle: Puzzle) -> str | None:
    """A message if the givens break a rule or a cell has no candidate, and otherwise None."""
    require_ordered_digits(puzzle)
    for rule, read in _rules_in_time(puzzle.board):
        if not rule.allows(read(puzzle.givens)):
            return _breach(puzzle, rule, read(puzzle.givens))
    for cell, candidates in enumerate(puzzle.candidates or ()):
        if not candidates:
            return f"{puzzle.board.position(cell)} has no candidate"
    return None


def clashing_cells(puzzle: Puzzle) -> set[int]:
    """The cells whose givens break a rule, and the cells that have no candidate."""
    found = {cell for cell, candidates in enumerate(puzzle.candidates or ()) if not candidates}
    for rule, cells in puzzle.board.scopes:
        values = [puzzle.givens[cell] for cell in cells]
        if not rule.allows(values):
            # In an AllDifferent only the repeated digits are to blame, and in other rules all are.
            least = 2 if rule.is_exactly(AllDifferent) else 1
            for cell, digit in zip(cells, values, strict=True):
                if digit and values.count(digit) >= least:
                    found.add(cell)
    return found


def _breach(puzzle: Puzzle, rule: Rule, values: Sequence[int]) -> str:
    if rule.is_exactly(AllDifferent):
        for index, digit in enumerate(values):
            if digit and (first := values.index(digit)) < index:
                cells = f"{rule.cells[first]} and {rule.cells[index]}"
                return f"{cells} both hold {puzzle.symbol(digit)} in {rule}"
    return f"the digits break {rule}"


def _rules_in_time(board: Board) -> Iterable[tuple[Rule, _Reader]]:
    """Each rule with the function that reads its digits, under the run's deadline.

    A user's rules may be slow. The grace lets a solution found at the last moment be checked.
    """
    return _readers(board) if board.is_classic else in_time(_readers(board), grace=0.3)


@lru_cache(maxsize=32)
def _readers(board: Board) -> list[tuple[Rule, _Reader]]:
    return [(rule, _reader(cells)) for rule, cells in board.scopes]


def _reader(cells: Cells) -> _Reader:
    return itemgetter(*cells) if len(cells) > 1 else lambda grid: [grid[cell] for cell in cells]
