"""The simd kernel's branching rule: guess whether a digit lies in one triad, as in Dillon's tdoku.

The guess is made in the band with the fewest open choices. Either answer narrows that band, so the
search stays there until it is settled. On the hardest puzzles that takes a third fewer guesses
than the best choice of a cell with two candidates.
"""

from typing import Any

import numpy as np

from sudokulab.backends.handwritten.simd.propagation import CHOICE
from sudokulab.backends.handwritten.simd.vector import (
    bit_counts,
    load,
    lowest_bit,
    minimum,
    splat,
    store,
)
from sudokulab.backends.handwritten.vectors import Array, Vector, inlined

SETTLED = 0x8000  # A choice of this or more means that no digit has two triads left in any line.


@inlined
def shape(band: int) -> tuple[int, int, int]:
    """A band's first cell, the step from line to line, and the step from cell to cell in a line."""
    return (27 * band, 9, 1) if band < 3 else (3 * (band - 3), 1, 9)


@inlined
def triad(cells: Array, first: int, along: int) -> Vector:
    """The digits that a triad may hold."""
    return load(cells, first) | load(cells, first + along) | load(cells, first + 2 * along)


@inlined
def lane_triad(cells: Array, lane: int, first: int, along: int) -> Any:
    """The digits that a triad may hold in one lane."""
    return np.int64(
        cells[first, lane] | cells[first + along, lane] | cells[first + 2 * along, lane]
    )


@inlined
def choose(cells: Array, scratch: Array) -> None:
    """Choose the band in which each lane guesses, and store it in the low three bits of CHOICE."""
    best = splat(0xFFFF)
    for band in range(6):
        (start, across, along), spare = shape(band), splat(0)
        for line in range(3):
            first = start + line * across
            a = triad(cells, first, along)
            b = triad(cells, first + 3 * along, along)
            c = triad(cells, first + 6 * along, along)
            spare = spare + bit_counts((a & b) | (c & (a | b))) + bit_counts(a & b & c)
        best = minimum(best, (spare - splat(1)) * splat(8) | splat(band))  # 0 wraps to SETTLED.
    store(scratch, CHOICE, best)


@inlined
def split(cells: Array, lane: int, band: int, saved: Array, slot: int) -> None:
    """Branch: confine a digit to its first triad in a line, and remove it there in the saved state.

    The digit is the band's first with exactly two triads in a line, or else its first with three.
    """
    start, across, along = shape(band)
    twice = thrice = 0  # nine bits for each line
    for line in range(3):
        a = lane_triad(cells, lane, start + line * across, along)
        b = lane_triad(cells, lane, start + line * across + 3 * along, along)
        c = lane_triad(cells, lane, start + line * across + 6 * along, along)
        twice |= ((a & b) | (c & (a | b))) << 9 * line
        thrice |= (a & b & c) << 9 * line
    line, digit = divmod(lowest_bit(twice ^ thrice or thrice), 9)
    first, others = start + line * across, ~(1 << digit)
    third = 0 if lane_triad(cells, lane, first, along) >> digit & 1 else 1
    for index in range(9):
        if index // 3 == third:
            saved[slot, first + index * along] &= others
        else:
            cells[first + index * along, lane] &= others
