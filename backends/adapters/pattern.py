"""A valid grid of shifted rows, as CaDiCaL's initial phases on a large, nearly empty board.

Clause learning has no sense of how to fill a large empty board: CaDiCaL does not finish a 49x49.
Started from a grid that already keeps every unit, it has only the givens to mend.
"""

from collections import Counter

from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle


def nearest_pattern(puzzle: Puzzle) -> Grid:
    """Each row shifted from the one above, with digits renamed to agree with many givens."""
    side, (height, width) = puzzle.board.side, puzzle.board.box
    shifts = [width * (row % height) + row // height for row in range(side)]
    positions = map(puzzle.board.position, puzzle.board.cells)
    pattern = [(shifts[(row - 1) % side] + column - 1) % side for row, column in positions]
    votes = Counter((pattern[cell], puzzle.givens[cell]) for cell in puzzle.given_cells)
    names: dict[int, int] = {}
    for (symbol, digit), _ in votes.most_common():
        if symbol not in names and digit not in names.values():
            names[symbol] = digit
    unnamed = [symbol for symbol in range(side) if symbol not in names]
    spare = [digit for digit in puzzle.board.digits if digit not in names.values()]
    names.update(zip(unnamed, spare, strict=True))
    return tuple(names[symbol] for symbol in pattern)
