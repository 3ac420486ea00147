"""The simd kernel's propagation: singles, locked candidates, and the three digits of a triad.

Row `cell` of `cells` holds that cell's candidates, as nine bits, for the puzzle in each lane. The
code has no branches, so every lane does the same work, whatever its puzzle needs.

A triad is the three cells that a line shares with a box. A band is three lines through three boxes,
across or down. Narrowing a band writes it transposed, so the same code then narrows the columns,
with what the rows found, and turns the grid back. That code fits the processor's micro-op cache.
"""

from sudokulab.backends.handwritten.simd.tracing import Rows, Traced, traced
from sudokulab.backends.handwritten.simd.vector import nonzero_lanes, splat
from sudokulab.backends.handwritten.vectors import Array, inlined

ALL_DIGITS = 0x1FF

# After the grid, `cells` has the TRANSPOSED grid, and then the digit of each cell of one band if it
# has just one. In a lane that has stopped changing, the two grids agree.
TRANSPOSED, SINGLES, CELL_ROWS = 81, 162, 189


def all_but_lowest(mask: Traced) -> Traced:
    """The mask without its lowest bit, which is zero if the mask has at most one bit."""
    return mask & (mask - 1)


def neighbours(digits: list[Traced], triad: int) -> tuple[Traced, Traced]:
    """The digits in the two other triads of a triad's line, and in those of its box."""
    first = triad - triad % 3
    in_line = digits[first + (triad + 1) % 3] | digits[first + (triad + 2) % 3]
    return in_line, digits[(triad + 3) % 9] | digits[(triad + 6) % 9]


@traced
def narrow(band: Rows, singles: Rows, transposed: Rows) -> tuple[Traced, Traced]:
    """Narrow a band's 27 cells. Returns two vectors, nonzero where a lane failed and changed."""
    possible, placed = [], []
    for first in range(0, 27, 3):
        a, b, c = band[first], band[first + 1], band[first + 2]
        x, y, z = (all_but_lowest(mask).if_zero(mask, 0) for mask in (a, b, c))
        singles[first], singles[first + 1], singles[first + 2] = x, y, z
        possible.append(a | b | c)
        placed.append(x | y | z)

    # A triad must hold its singles, and the digits that the rest of its line or box cannot.
    must = []
    for triad in range(9):
        in_line, in_box = neighbours(possible, triad)
        must.append(((in_line & in_box) ^ ALL_DIGITS) | placed[triad])

    clashes = changed = must[0] & 0
    least = ~changed
    for triad in range(9):
        a, b, c = masks = [band[3 * triad + index] for index in range(3)]
        in_line, in_box = neighbours(must, triad)
        clashes |= must[triad] & (in_line | in_box)
        beyond_two = all_but_lowest(all_but_lowest(must[triad]))
        allowed = beyond_two.if_zero(~(in_line | in_box), must[triad]) & ~placed[triad]
        hidden = must[triad] & ~((a & b) | (c & (a | b)))
        for cell, old in enumerate(masks, 3 * triad):
            new = (old & (old & hidden).if_zero(allowed, hidden)) | singles[cell]
            transposed[cell % 9 * 9 + cell // 9] = new
            least, changed = least.minimum(new), changed | (new ^ old)
    return least.if_zero(1, clashes), changed


@inlined
def sweep(cells: Array) -> tuple[int, int]:
    """Narrow every band once. Returns bit sets of the lanes that failed, and that still change.

    Only a change by the columns counts. Waiting for the rows to rest too would save few guesses.
    """
    failed = changed = splat(0)
    for source in (0, TRANSPOSED):
        changed = splat(0)
        for band in range(3):
            fails, changes = narrow(
                cells, source + 27 * band, SINGLES, TRANSPOSED - source + 3 * band
            )
            failed, changed = failed | fails, changed | changes
    return nonzero_lanes(failed), nonzero_lanes(changed)
