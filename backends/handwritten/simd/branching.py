"""The simd kernel's two branching rules. Vector code chooses, and scalar code splits each lane.

The usual rule guesses whether a digit lies in one triad, as in Dillon's tdoku, in the band with the
fewest open choices. Either answer narrows that band, so the search stays there until it is settled.
On the hardest puzzles that takes a third fewer guesses than guessing in a cell.

A puzzle in which every band is wide open, such as a hard pencil-mark puzzle, has no band that is
soon settled. Guessing in a cell with the fewest candidates then takes half as many guesses. A
puzzle keeps one rule throughout, because a mixture is worse than either.
"""

import numpy as np

from sudokulab.backends.handwritten.simd.propagation import ALL_DIGITS
from sudokulab.backends.handwritten.simd.vector import (
    bit_counts,
    is_zero,
    load,
    load_lane,
    lowest_bit,
    minimum,
    nonzero_lanes,
    splat,
    store,
    store_lane,
)
from sudokulab.backends.handwritten.vectors import Array, Vector, inlined

# The rows of `choices`. Each line, numbered 3 * band + line, has two: the digits that it allows in
# TWO triads or more, and in all THREE.
TWO, THREE = 0, 18
PLACED = 36  # for each row, column and box, the number of its cells that have one candidate
BAND, CELL, CHOICE_ROWS = 63, 64, 65  # the best rank of a band, and of a cell

# A band's spare places are the triads that its digits have beyond one in each line: at most 54.
# The tightest band has under 30 in a proper puzzle of givens, and about 50 in a hard one of marks.
WIDE_OPEN = 32


@inlined
def shape(band: int) -> tuple[int, int, int]:
    """A band's first cell, the step from line to line, and the step from cell to cell in a line."""
    return (27 * band, 9, 1) if band < 3 else (3 * (band - 3), 1, 9)


@inlined
def triad(cells: Array, first: int) -> Vector:
    """The digits that a triad may hold."""
    return load(cells, first) | load(cells, first + 1) | load(cells, first + 2)


@inlined
def total_bits(rows: Array, first: int) -> Vector:
    """The number of bits in three consecutive rows. A full adder saves one of three counts."""
    a, b, c = load(rows, first), load(rows, first + 1), load(rows, first + 2)
    return bit_counts(a ^ b ^ c) + bit_counts((a & b) | (c & (a | b))) * splat(2)


@inlined
def choose_band(cells: Array, choices: Array) -> tuple[int, int]:
    """Rank the bands. Returns bit sets of the lanes where a line lacks a digit, and that are open.

    A lane that has stopped changing and is in neither set holds a solution: each digit has one
    triad in every line, and so one cell in every unit.
    """
    best, everywhere = splat(0xFFFF), splat(ALL_DIGITS)
    for band in range(6):
        for line in range(3):
            first = 27 * band + 9 * line  # The last three bands are those of the transposed grid.
            a, b, c = triad(cells, first), triad(cells, first + 3), triad(cells, first + 6)
            store(choices, TWO + 3 * band + line, (a & b) | (c & (a | b)))
            store(choices, THREE + 3 * band + line, a & b & c)
            everywhere = everywhere & (a | b | c)
        spare = total_bits(choices, TWO + 3 * band) + total_bits(choices, THREE + 3 * band)
        best = minimum(best, spare * splat(8) | splat(band) | is_zero(spare))
    store(choices, BAND, best)
    return nonzero_lanes(everywhere ^ splat(ALL_DIGITS)), nonzero_lanes(best ^ splat(0xFFFF))


@inlined
def is_wide_open(choices: Array, lane: int) -> bool:
    """Whether the lane's tightest band is so open that its puzzle should branch on cells."""
    return bool(load_lane(choices, BAND, lane) >= 8 * WIDE_OPEN)


@inlined
def split_band(cells: Array, choices: Array, lane: int, saved: Array) -> None:
    """Branch: confine a digit to its first triad in a line, and remove it there in the saved state.

    The digit is the band's first with exactly two triads in a line, or else its first with three.
    """
    band = int(load_lane(choices, BAND, lane)) & 7
    two = three = np.int64(0)  # sixteen bits for each line
    for line in range(3):
        two |= np.int64(load_lane(choices, TWO + 3 * band + line, lane)) << 16 * line
        three |= np.int64(load_lane(choices, THREE + 3 * band + line, lane)) << 16 * line
    line, digit = divmod(lowest_bit(two ^ three or three), 16)
    start, across, along = shape(band)
    first, held = start + line * across, 0
    for index in range(3):
        held |= load_lane(cells, first + index * along, lane)
    third = ~held >> digit & 1  # The digit's first triad is the line's first or second.
    for index in range(3):
        saved[np.uint64(first + (3 * third + index) * along)] &= ~(1 << digit)
        for other in (1 - third, 2):
            cell = first + (3 * other + index) * along
            store_lane(cells, cell, lane, load_lane(cells, cell, lane) & ~(1 << digit))


@inlined
def choose_cell(cells: Array, choices: Array) -> None:
    """Rank the open cells: by their number of candidates, then by the digits placed in their units.

    A rank has four bits for the first, five for the second, and seven for the cell's index.
    """
    for unit in range(PLACED, PLACED + 27):
        store(choices, unit, splat(0))
    for row in range(9):
        for third in range(3):
            in_triad = splat(0)
            for column in range(3 * third, 3 * third + 3):
                mask = load(cells, 9 * row + column)
                placed = is_zero(mask & (mask - splat(1))) & splat(1 << 7)
                store(choices, PLACED + 9 + column, load(choices, PLACED + 9 + column) + placed)
                in_triad = in_triad + placed
            for unit in (PLACED + row, PLACED + 18 + row // 3 * 3 + third):
                store(choices, unit, load(choices, unit) + in_triad)
    best = splat(0xFFFF)
    for row in range(9):
        for third in range(3):
            around = load(choices, PLACED + row) + load(choices, PLACED + 18 + row // 3 * 3 + third)
            for column in range(3 * third, 3 * third + 3):
                size = bit_counts(load(cells, 9 * row + column)) - splat(2)  # 1 wraps, and is last.
                placed = around + load(choices, PLACED + 9 + column)
                best = minimum(best, size * splat(1 << 12) + placed + splat(9 * row + column))
    store(choices, CELL, best)


@inlined
def split_cell(cells: Array, choices: Array, lane: int, saved: Array) -> None:
    """Branch: give the chosen cell its lowest digit, and leave it the others in the saved state."""
    cell = np.int64(load_lane(choices, CELL, lane)) & 127
    mask = load_lane(cells, cell, lane)
    saved[cell] = mask & (mask - 1)
    store_lane(cells, cell, lane, mask ^ saved[cell])
