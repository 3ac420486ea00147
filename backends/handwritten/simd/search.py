"""The simd kernel's depth-first search: scalar code that keeps a stack for each lane.

A lane that has failed or stopped changing guesses, backtracks, or takes the next puzzle. What a
lane does depends on its own puzzle alone, so neither the batch nor the number of lanes changes
an answer. In a shared search, an idle lane takes a branch from a busy one instead.

Sets of lanes are bit sets. Each kind of step has its own loop over such a set, so the processor
need not predict which step a lane takes.

A guess copies its lane with 81 scalar moves. A masked vector copy would need as many operations for
each depth in use, and lanes are rarely at the same depth.
"""

from sudokulab.backends.handwritten.jit import compiled_with_folder
from sudokulab.backends.handwritten.simd.branching import (
    choose_band,
    choose_cell,
    is_wide_open,
    split_band,
    split_cell,
)
from sudokulab.backends.handwritten.simd.propagation import sweep
from sudokulab.backends.handwritten.simd.vector import LANES, lowest_bit, read_lane, write_lane
from sudokulab.backends.handwritten.vectors import Array, inlined

ACTIVE, WAITING, FOUND = range(3)  # the fields of `state`
OWNER, BOTTOM, TOP = range(3)  # the fields of a lane; BOTTOM and TOP bound its rows of `stacks`
COUNT, GUESSES, BACKTRACKS, BY_CELL = range(4)  # the fields of a puzzle's tally
DEEPEST = 18 * 9  # A guess settles a cell, or one of 9 digits in one of 18 lines.
ALL_LANES = (1 << LANES) - 1


@inlined
def begin(cells: Array, lanes: Array, lane: int, owner: int, masks: Array) -> None:
    """Start a search in a lane. Its stack is every LANES-th row of `stacks`, from row `lane`."""
    write_lane(cells, lane, masks)
    lanes[lane, OWNER], lanes[lane, BOTTOM], lanes[lane, TOP] = owner, lane, lane


@inlined
def share(cells: Array, stacks: Array, lanes: Array, tally: Array, limit: int, active: int) -> int:
    """Work stealing: idle lanes take the oldest branches of busy ones. Returns the active lanes."""
    busy = active
    while busy and active != ALL_LANES:
        giver, busy = lowest_bit(busy), busy & (busy - 1)
        owner, bottom = lanes[giver, OWNER], lanes[giver, BOTTOM]
        if bottom < lanes[giver, TOP] and tally[owner, COUNT] < limit:
            lane = lowest_bit(~active)
            begin(cells, lanes, lane, owner, stacks[bottom])
            lanes[giver, BOTTOM] += LANES
            tally[owner, GUESSES] += 1
            active |= 1 << lane
    return active


@inlined
def guess(
    cells: Array, choices: Array, stacks: Array, lanes: Array, tally: Array, guessing: int
) -> None:
    """Split each of these lanes: it goes on with one branch, and pushes the other on its stack."""
    by_cell = 0
    while guessing:
        lane, guessing = lowest_bit(guessing), guessing & (guessing - 1)
        counts, saved = tally[lanes[lane, OWNER]], stacks[lanes[lane, TOP]]
        read_lane(cells, lane, saved)
        lanes[lane, TOP] += LANES
        counts[BY_CELL] |= (counts[GUESSES] == 0) & is_wide_open(choices, lane)
        counts[GUESSES] += 1
        if counts[BY_CELL]:
            by_cell |= 1 << lane
        else:
            split_band(cells, choices, lane, saved)
    if by_cell:
        choose_cell(cells, choices)
    while by_cell:
        lane, by_cell = lowest_bit(by_cell), by_cell & (by_cell - 1)
        split_cell(cells, choices, lane, stacks[lanes[lane, TOP] - LANES])


@inlined
def backtrack(
    cells: Array, stacks: Array, lanes: Array, tally: Array, limit: int, ended: int, failed: int
) -> int:
    """Give each lane that has `ended` a branch its newest open one. Returns those that are done."""
    done = 0
    while ended:
        lane, ended = lowest_bit(ended), ended & (ended - 1)
        counts = tally[lanes[lane, OWNER]]
        counts[BACKTRACKS] += failed >> lane & 1
        if lanes[lane, TOP] > lanes[lane, BOTTOM] and counts[COUNT] < limit:
            lanes[lane, TOP] -= LANES
            write_lane(cells, lane, stacks[lanes[lane, TOP]])
            counts[GUESSES] += 1
        else:
            done |= 1 << lane
    return done


@inlined
def record(cells: Array, lane: int, spare: Array, grid: Array) -> None:
    """Write down the digits of a lane that is solved. On a flat copy the loop is vectorised."""
    read_lane(cells, lane, spare)
    for cell in range(81):
        grid[cell] = lowest_bit(spare[cell]) + 1


@compiled_with_folder
def advance(
    masks: Array,
    limit: int,
    is_shared: bool,
    tally: Array,
    grids: Array,
    owners: Array,
    cells: Array,
    choices: Array,
    stacks: Array,
    lanes: Array,
    state: Array,
    sweeps: int,
) -> None:
    """Make up to `sweeps` sweeps. Solutions go to `grids`, and their puzzles to `owners`."""
    active, waiting, found = state[ACTIVE], state[WAITING], 0
    for _ in range(sweeps):
        while active != ALL_LANES and waiting < len(masks):
            lane = lowest_bit(~active)
            begin(cells, lanes, lane, waiting, masks[waiting])
            active, waiting = active | 1 << lane, waiting + 1
        if is_shared:
            active = share(cells, stacks, lanes, tally, limit, active)
        if not active or found + LANES > len(grids):
            break
        failed, changed = sweep(cells)
        resting, guessing = active & ~(failed | changed), 0
        if resting:
            lacking, is_open = choose_band(cells, choices)
            failed |= resting & lacking
            guessing = resting & ~lacking & is_open
            guess(cells, choices, stacks, lanes, tally, guessing)
        ended = (active & failed) | (resting ^ guessing)
        solved = ended & ~failed
        while solved:
            lane, solved = lowest_bit(solved), solved & (solved - 1)
            record(cells, lane, stacks[lanes[lane, TOP]], grids[found])
            owners[found], found = lanes[lane, OWNER], found + 1
            tally[lanes[lane, OWNER], COUNT] += 1
        active ^= backtrack(cells, stacks, lanes, tally, limit, ended, failed)
    state[ACTIVE], state[WAITING], state[FOUND] = active, waiting, found
