"""What the givens decide, so that a model can leave it out.

Kwon and Jain, Optimized CNF Encoding for Sudoku Puzzles (2006): a given settles its own cell
and removes its digit from its peers.
"""

from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle


def open_digits(puzzle: Puzzle) -> list[int]:
    """For each cell, a mask of the digits that no given in its units, or its own, rules out."""
    board, givens = puzzle.board, puzzle.givens
    bits = [0, *(1 << index for index in range(board.side))]
    masks = [0 if given else (1 << board.side) - 1 for given in givens]
    for cell, candidates in enumerate(puzzle.candidates or ()):
        masks[cell] &= sum(bits[digit] for digit in candidates)
    for unit in board.units:
        free = ~sum(bits[digit] for digit in {givens[cell] for cell in unit})
        for cell in unit:
            masks[cell] &= free
    return masks


def after_singles(puzzle: Puzzle) -> tuple[list[int], Grid]:
    """The open digits and the decided ones, once naked and hidden singles have run out.

    A contradiction is not looked for. It stays in what is returned, for the solver to find.
    """
    board, masks, decided = puzzle.board, open_digits(puzzle), list(puzzle.givens)
    units = [[cell for cell in unit if masks[cell]] for unit in board.units]
    waiting = set(range(len(units)))
    while waiting:
        unit = units[waiting.pop()]
        once = twice = 0
        for cell in unit:
            twice |= once & masks[cell]
            once |= masks[cell]
        for cell in unit:
            bit = masks[cell] & ~twice or masks[cell]
            if bit.bit_count() != 1:
                continue
            decided[cell], masks[cell] = bit.bit_length(), 0
            for index in board.units_of[cell]:
                waiting.add(index)
                for peer in [peer for peer in units[index] if masks[peer] & bit]:
                    masks[peer] ^= bit
                    waiting.update(board.units_of[peer])
    return masks, tuple(decided)
