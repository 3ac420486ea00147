"""Check many classic 9x9 solutions at once with NumPy. No code is shared with any solver."""

import numpy as np
from numpy.typing import NDArray

_ONE_OF_EACH = 0b1111111110  # Here digit d is bit d, so a blank sets bit 0 and fails.

# A grid has four axes: the band, the row in the band, the stack, and the column in the stack.
# These are the axes along which the cells of a row, a column and a box differ.
_UNIT_AXES = (2, 3), (0, 1), (1, 3)


def are_solutions(givens: NDArray[np.uint8], grids: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each row, whether the grid keeps the givens and has every digit in every unit."""
    bits = grids.T.astype(np.uint16, order="C")
    bits = np.left_shift(np.uint16(1), bits, out=bits).reshape(3, 3, 3, 3, len(grids))
    right = np.ones(len(grids), np.bool_)
    for axes in _UNIT_AXES:
        right &= (np.bitwise_or.reduce(bits, axis=axes) == _ONE_OF_EACH).all(axis=(0, 1))
    lost = np.minimum(givens, givens ^ grids)  # nonzero where a given differs from the grid
    if lost.max(initial=0) or grids.max(initial=0) > 9:
        right &= ~lost.any(axis=1) & (grids <= 9).all(axis=1)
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
