"""Check many classic 9x9 solutions at once with NumPy. No code is shared with any solver."""

import numpy as np
from numpy.typing import NDArray

from sudokulab.core.board import Board

_ONE_OF_EACH = 0b1111111110  # Here digit d is bit d, so a blank sets bit 0 and fails.


def are_solutions(givens: NDArray[np.uint8], grids: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each row, whether the grid keeps the givens and has every digit in every unit."""
    wrong = (grids > 9) | ((givens != 0) & (givens != grids))
    bits = np.left_shift(1, np.ascontiguousarray(grids.T), dtype=np.uint16)
    units = np.bitwise_or.reduce(bits[np.array(Board.classic(9).units)], axis=1)
    right: NDArray[np.bool_] = np.logical_and.reduce(units == _ONE_OF_EACH)
    if wrong.any():
        right &= ~wrong.any(axis=1)
    return right


def are_repeats(owners: NDArray[np.int64], grids: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each row, whether an earlier one has the same grid for the same puzzle."""
    repeats = np.zeros(len(owners), np.bool_)
    shared = np.flatnonzero(np.bincount(owners)[owners] > 1)
    if len(shared):
        # A key is one 89-byte value: 8 bytes for the puzzle's index and 81 for the grid.
        keys = np.hstack([owners[shared, None].view(np.uint8), grids[shared]])
        repeats[shared] = True
        _, firsts = np.unique(keys.view("V89"), return_index=True)
        repeats[shared[firsts]] = False
    return repeats
