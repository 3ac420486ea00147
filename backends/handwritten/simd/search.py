"""The simd kernel's depth-first search, with a stack for each lane. Only this part is scalar.

A lane that has failed or stopped changing guesses, backtracks, or takes the next puzzle. What a
lane does depends on its own puzzle alone, so neither the batch nor the number of lanes changes
an answer. In a shared search, an idle lane takes a branch from a busy one instead.

A guess copies its lane with 81 scalar moves. A masked vector copy would need as many operations for
each depth in use, and lanes are rarely at the same depth.
"""

import numpy as np

from sudokulab.backends.handwritten.jit import compiled_with_folder
from sudokulab.backends.handwritten.simd.branching import SETTLED, choose, split
from sudokulab.backends.handwritten.simd.propagation import ALL_DIGITS, CHOICE, sweep
from sudokulab.backends.handwritten.simd.vector import LANES, lowest_bit
from sudokulab.backends.handwritten.vectors import Array, inlined

ACTIVE, WAITING, FOUND = range(3)  # the fields of `state`
OWNER, BOTTOM, DEPTH = range(3)  # A lane's open branches are those from BOTTOM up to DEPTH.
COUNT, GUESSES, BACKTRACKS = range(3)  # the fields of a puzzle's tally
DEEPEST = 18 * 9  # Each guess confines one of 9 digits in one of 18 lines, so no stack is deeper.
ALL_LANES = (1 << LANES) - 1


@inlined
def fill(cells: Array, lane: int, masks: Array, row: int) -> None:
    """Put a puzzle, or a saved state, into a lane."""
    for cell in range(81):
        cells[cell, lane] = masks[row, cell]


@inlined
def save(cells: Array, lane: int, stacks: Array, slot: int) -> None:
    """Copy a lane's state to its stack."""
    for cell in range(81):
        stacks[slot, cell] = cells[cell, lane]


@inlined
def is_solved(cells: Array, lane: int) -> bool:
    """Whether a lane holds a solution. The sweep saw the rows before the grid was full."""
    wrong = 0
    for row in range(9):
        digits = 0
        for cell in range(9 * row, 9 * row + 9):
            digits |= cells[cell, lane]
            wrong |= cells[cell, lane] & (cells[cell, lane] - 1)
        wrong |= digits ^ ALL_DIGITS
    return wrong == 0


@inlined
def record(cells: Array, lane: int, grids: Array, row: int) -> None:
    """Write down the digits of a lane that is solved."""
    for cell in range(81):
        grids[row, cell] = lowest_bit(cells[cell, lane]) + 1


@inlined
def share(cells: Array, stacks: Array, lanes: Array, tally: Array, limit: int, active: int) -> int:
    """Work stealing: idle lanes take the oldest branches of busy ones. Returns the active lanes."""
    busy = active
    while busy and active != ALL_LANES:
        giver, busy = lowest_bit(busy), busy & (busy - 1)
        owner, bottom = lanes[giver, OWNER], lanes[giver, BOTTOM]
        if bottom < lanes[giver, DEPTH] and tally[owner, COUNT] < limit:
            lane = lowest_bit(~active)
            fill(cells, lane, stacks, DEEPEST * giver + bottom)
            lanes[lane, OWNER], lanes[lane, BOTTOM], lanes[lane, DEPTH] = owner, 0, 0
            lanes[giver, BOTTOM] += 1
            tally[owner, GUESSES] += 1
            active |= 1 << lane
    return active


@compiled_with_folder
def advance(
    masks: Array,
    limit: int,
    is_shared: bool,
    tally: Array,
    grids: Array,
    owners: Array,
    cells: Array,
    scratch: Array,
    stacks: Array,
    lanes: Array,
    state: Array,
    sweeps: int,
) -> None:
    """Make up to `sweeps` sweeps. Solutions go to `grids`, and their puzzles to `owners`."""
    active, waiting, found = state[ACTIVE], state[WAITING], 0
    for _ in range(sweeps):
        idle = ~active & ALL_LANES
        while idle and waiting < len(masks):
            lane, idle = lowest_bit(idle), idle & (idle - 1)
            fill(cells, lane, masks, waiting)
            lanes[lane, OWNER], lanes[lane, BOTTOM], lanes[lane, DEPTH] = waiting, 0, 0
            active, waiting = active | 1 << lane, waiting + 1
        if is_shared:
            active = share(cells, stacks, lanes, tally, limit, active)
        if not active or found + LANES > len(grids):
            break
        failed, changed = sweep(cells, scratch)
        stalled = (failed | ~changed) & active
        if stalled & ~failed:
            choose(cells, scratch)
        while stalled:
            lane, stalled = lowest_bit(stalled), stalled & (stalled - 1)
            owner, depth = lanes[lane, OWNER], lanes[lane, DEPTH]
            slot = DEEPEST * lane + depth
            if failed >> lane & 1:
                tally[owner, BACKTRACKS] += 1
            elif scratch[CHOICE, lane] < SETTLED:
                save(cells, lane, stacks, slot)
                split(cells, lane, np.int64(scratch[CHOICE, lane]) & 7, stacks, slot)
                lanes[lane, DEPTH] += 1
                tally[owner, GUESSES] += 1
                continue
            elif not is_solved(cells, lane):
                continue  # The next sweep will see it fail.
            else:
                record(cells, lane, grids, found)
                owners[found], found = owner, found + 1
                tally[owner, COUNT] += 1
            if depth > lanes[lane, BOTTOM] and tally[owner, COUNT] < limit:
                fill(cells, lane, stacks, slot - 1)
                lanes[lane, DEPTH] -= 1
                tally[owner, GUESSES] += 1
            else:
                active ^= 1 << lane
    state[ACTIVE], state[WAITING], state[FOUND] = active, waiting, found
