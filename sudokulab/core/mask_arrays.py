"""Classic 9x9 puzzles as an array: a row for each puzzle, with a candidate mask for each cell."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle

Masks = NDArray[np.uint16]
Grids = NDArray[np.uint8]


def masks_of(puzzles: Sequence[Puzzle]) -> Masks:
    """The candidate masks of these puzzles, from their givens and their pencil marks."""
    givens = b"".join(bytes(puzzle.givens) for puzzle in puzzles)
    masks = masks_of_givens(np.frombuffer(givens, np.uint8).reshape(-1, 81))
    for row, puzzle in zip(masks, puzzles, strict=True):
        if puzzle.candidates:
            row &= np.array([mask_of(digits) for digits in puzzle.candidates], np.uint16)
    return masks


def masks_of_givens(givens: Grids) -> Masks:
    """The candidate masks of these givens: one bit for a given, and all nine for a blank."""
    masks: Masks = givens.astype(np.uint16, order="C")
    masks -= 1  # A blank wraps round to sixteen ones, and NumPy makes a shift by so much 0.
    blanks = masks >> 7
    np.left_shift(np.uint16(1), masks, out=masks)
    masks |= blanks
    return masks
