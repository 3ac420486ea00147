"""The simd kernel's propagation: singles, locked candidates, and the three digits of a triad.

Row `cell` of `cells` holds that cell's candidates, as nine bits, for the puzzle in each lane. The
code has no branches, so every lane does the same work, whatever its puzzle needs.

A triad is the three cells that a line shares with a box. A band is three lines through three boxes,
across or down. Bands are narrowed in turn, so the columns use what the rows found in that sweep.
"""

from sudokulab.backends.handwritten.simd.vector import (
    is_zero,
    load,
    minimum,
    nonzero_lanes,
    splat,
    store,
    without,
)
from sudokulab.backends.handwritten.vectors import Array, Vector, inlined

ALL_DIGITS = 0x1FF

# The rows of `scratch`. Each triad, numbered 3 * line + third, has four: the digits possible in ANY
# of its cells, those possible TWICE or more, those PLACED in it, and those that it MUST hold.
ANY, TWICE, PLACED, MUST = 0, 9, 18, 27
ALONE = 36  # for each cell of the band, its digit if it has just one
CHOICE, SCRATCH_ROWS = 63, 64  # `branching.py` has the last row


@inlined
def all_but_lowest(mask: Vector) -> Vector:
    """The mask without its lowest bit, which is zero if the mask has at most one bit."""
    return mask & (mask - splat(1))


@inlined
def summarise(cells: Array, scratch: Array, triad: int, first: int, along: int) -> None:
    """Fill in a triad's rows ALONE, ANY, TWICE and PLACED."""
    a, b, c = load(cells, first), load(cells, first + along), load(cells, first + 2 * along)
    x = a & is_zero(all_but_lowest(a))
    y = b & is_zero(all_but_lowest(b))
    z = c & is_zero(all_but_lowest(c))
    store(scratch, ALONE + 3 * triad, x)
    store(scratch, ALONE + 3 * triad + 1, y)
    store(scratch, ALONE + 3 * triad + 2, z)
    store(scratch, ANY + triad, a | b | c)
    store(scratch, TWICE + triad, (a & b) | (c & (a | b)))
    store(scratch, PLACED + triad, x | y | z)


@inlined
def neighbours(scratch: Array, kind: int, line: int, third: int) -> tuple[Vector, Vector]:
    """The digits of this kind in the two other triads of the line, and in those of the box."""
    row, column = kind + 3 * line, kind + third
    return (
        load(scratch, row + (third + 1) % 3) | load(scratch, row + (third + 2) % 3),
        load(scratch, column + (line + 1) % 3 * 3) | load(scratch, column + (line + 2) % 3 * 3),
    )


@inlined
def require(scratch: Array, line: int, third: int) -> Vector:
    """Fill in a triad's row MUST. Returns the digits that it must hold but cannot."""
    triad = 3 * line + third
    in_line, in_box = neighbours(scratch, ANY, line, third)
    needed = splat(ALL_DIGITS) ^ (in_line & in_box)
    store(scratch, MUST + triad, needed | load(scratch, PLACED + triad))
    return without(needed, load(scratch, ANY + triad))


@inlined
def narrow(
    cells: Array, scratch: Array, line: int, third: int, first: int, along: int
) -> tuple[Vector, Vector]:
    """Narrow a triad's cells. Returns two vectors, nonzero where a lane failed and changed."""
    triad = 3 * line + third
    must = load(scratch, MUST + triad)
    in_line, in_box = neighbours(scratch, MUST, line, third)
    taken = in_line | in_box
    has_room = is_zero(all_but_lowest(all_but_lowest(must)))
    keep = without(must | has_room, taken | load(scratch, PLACED + triad))
    hidden = without(must, load(scratch, TWICE + triad))
    least, changed = splat(1), splat(0)
    for index in range(3):
        old = load(cells, first + index * along)
        new = (old & keep) | load(scratch, ALONE + 3 * triad + index)
        new = new & (hidden | is_zero(new & hidden))
        store(cells, first + index * along, new)
        least, changed = minimum(least, new), changed | (new ^ old)
    return (must & taken) | is_zero(least), changed


@inlined
def band(
    cells: Array, scratch: Array, start: int, across: int, along: int
) -> tuple[Vector, Vector]:
    """Narrow one band. A line's cells are `along` apart, and its lines `across`."""
    failed, changed = splat(0), splat(0)
    for line in range(3):
        for third in range(3):
            first = start + line * across + 3 * third * along
            summarise(cells, scratch, 3 * line + third, first, along)
    for line in range(3):
        for third in range(3):
            failed = failed | require(scratch, line, third)
    for line in range(3):
        for third in range(3):
            first = start + line * across + 3 * third * along
            fails, changes = narrow(cells, scratch, line, third, first, along)
            failed, changed = failed | fails, changed | changes
    return failed, changed


@inlined
def sweep(cells: Array, scratch: Array) -> tuple[int, int]:
    """Narrow every band once. Returns bit sets of the lanes that failed, and that still change.

    Only a change by the columns counts. Waiting for the rows to rest too would save few guesses.
    """
    failed, changed = splat(0), splat(0)
    for index in range(3):
        failed = failed | band(cells, scratch, 27 * index, 9, 1)[0]
    for index in range(3):
        fails, changes = band(cells, scratch, 3 * index, 1, 9)
        failed, changed = failed | fails, changed | changes
    return nonzero_lanes(failed), nonzero_lanes(changed)
