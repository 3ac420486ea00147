"""What the givens decide, so that a model can leave it out.

Kwon and Jain, Optimized CNF Encoding for Sudoku Puzzles (2006): a given settles its own cell
and removes its digit from its peers.
"""

from sudokulab.core.board import Grid
from sudokulab.core.errors import UsageError
from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle


def narrowed(puzzle: Puzzle, reduce: bool | str) -> tuple[list[int], Grid]:
    """The mask of each cell that is still open, and the digit of each that is fixed."""
    if reduce == "singles":
        return after_singles(puzzle)
    if isinstance(reduce, str):
        raise UsageError(f'reduce is True, False or "singles", not {reduce!r}.')
    return (open_digits if reduce else _candidates)(puzzle), puzzle.givens


def open_digits(puzzle: Puzzle) -> list[int]:
    """For each cell, a mask of the digits that no given in its units, or its own, rules out."""
    board, givens = puzzle.board, puzzle.givens
    bits = [0, *(1 << index for index in range(board.side))]
    masks = _candidates(puzzle)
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


def _candidates(puzzle: Puzzle) -> list[int]:
    every = (1 << puzzle.board.side) - 1
    masks = [0 if given else every for given in puzzle.givens]
    for cell, candidates in enumerate(puzzle.candidates or ()):
        masks[cell] &= mask_of(candidates)
    return masks
