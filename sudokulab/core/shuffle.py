"""Equivalent puzzles: the same problem, with its rows, columns and digits in another order.

A solver's effort on one instance varies widely with that order, so a fair measurement takes
several shuffles.
"""

from dataclasses import dataclass, replace
from random import Random

from sudokulab.core.board import Board, Grid
from sudokulab.core.puzzle import Puzzle


@dataclass(frozen=True)
class Shuffle:
    """Cell i of the shuffled puzzle is cell `cells[i]` of the original. Digit d is `digits[d]`."""

    board: Board
    cells: list[int]
    digits: list[int]

    @staticmethod
    def drawn(board: Board, random: Random) -> "Shuffle":
        """A random shuffle of the bands, stacks, lines within them and digits, perhaps transposed.

        Other rules move with their cells. The digits are kept if any rule depends on their values.
        """
        cells = (_within_boxes if board.is_multigrid else _rearranged)(board.plain, random)
        cells += board.cells[len(cells) :]  # Extra cells stay where they are.
        any_digits = board.treats_digits_alike
        digits = [0, *(random.sample(board.digits, board.side) if any_digits else board.digits)]
        if board.is_classic:
            return Shuffle(board, cells, digits)
        rules = random.sample(board.scopes, len(board.scopes))
        target = {old: board.position(new) for new, old in enumerate(cells)}
        moved = tuple(rule.moved_to(target[cell] for cell in scope) for rule, scope in rules)
        return Shuffle(replace(board, rules=moved), cells, digits)

    def apply(self, puzzle: Puzzle) -> Puzzle:
        """The shuffled puzzle."""
        digits, marks = self.digits, puzzle.candidates
        return replace(
            puzzle,
            board=self.board,
            givens=tuple(digits[puzzle.givens[cell]] for cell in self.cells),
            candidates=marks and tuple(frozenset(digits[d] for d in marks[c]) for c in self.cells),
        )

    def undo(self, grid: Grid) -> Grid:
        """The solution of the original that a solution of the shuffled puzzle stands for."""
        original = {new: old for old, new in enumerate(self.digits)}
        restored = [0] * len(grid)
        for cell, digit in zip(self.cells, grid, strict=True):
            restored[cell] = original[digit]
        return tuple(restored)


def _rearranged(board: Board, random: Random) -> list[int]:
    side, (height, width) = board.side, board.box
    rows, columns = _lines(side, height, random), _lines(side, width, random)
    if height == width and random.random() < 0.5:
        return [row * side + column for column in columns for row in rows]
    return [row * side + column for row in rows for column in columns]


def _within_boxes(board: Board, random: Random) -> list[int]:
    """The cell order for a multigrid. Grids share boxes, so lines move only within their boxes."""
    rows, columns = (
        [(line // size, random.random()) for line in range(count)]
        for count, size in zip(board.extent, board.box, strict=True)
    )
    places = [(rows[row - 1], columns[column - 1]) for row, column in board.positions]
    return sorted(board.cells, key=places.__getitem__)


def _lines(side: int, size: int, random: Random) -> list[int]:
    groups = random.sample(range(side // size), side // size)
    return [group * size + line for group in groups for line in random.sample(range(size), size)]
