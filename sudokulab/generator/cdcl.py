"""The generator's own SAT solver: conflict-driven clause learning with exactly counted work.

The solvers of PySAT weigh their choices in floating point and change between versions, so what
they settle within a budget differs from machine to machine. This solver uses only integers,
and counts a step for each literal or clause that it looks at. It has watched literals, first-UIP
learning, activities, saved phases and Luby restarts, as in Een and Sorensson's MiniSat.

Variable v is the literals 2v (true) and 2v + 1 (false). A formula is one array of literals, with
a 0 after each clause. In the arena, a clause is its links in two watch lists, its size, and its
literals, of which the first two are watched.
"""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends.handwritten.jit import announcing, compiled, inner

Numbers = NDArray[np.int32]

UNKNOWN, SATISFIABLE, UNSATISFIABLE = range(3)
STEPS, ASSIGNED, PROPAGATED, DEPTH, FREE, BUMP, KEPT = range(7)  # the fields of `counts`
SIZE, FIRST = 2, 3  # the fields of a clause, after its two links

_KEPT_GLUE = 10  # A learned clause over more decision levels lasts for one call only.
_RESTART = 64  # conflicts, times the Luby sequence

# Nothing in here allocates, and counting references to a dozen arrays would double the time.
entry, kernel = partial(compiled, _nrt=False), partial(inner, _nrt=False)


class State(NamedTuple):
    """Every array of a search. `activity` and `phase` are worth keeping for the next call."""

    activity: NDArray[np.int64]  # by variable
    phase: Numbers  # by variable: the literal to try
    value: NDArray[np.int8]  # by literal: 1, -1, or 0 while open
    level: Numbers  # by variable
    reason: Numbers  # by variable: a clause, or 0
    seen: NDArray[np.bool_]  # by variable
    watches: Numbers  # by literal: the first clause that watches it
    variables: Numbers  # the variables that the formula leaves open
    trail: Numbers
    learned: Numbers  # the clause in the making
    arena: Numbers
    kept: Numbers  # a formula of the learned clauses that are worth keeping
    counts: NDArray[np.int64]


def start(activity: NDArray[np.int64], phase: Numbers, room: int) -> State:
    """The state before any clause, for a formula of `room` numbers and what it will learn."""
    size, spare = len(phase), 500_000
    counts = np.zeros(7, np.int64)
    counts[FREE], counts[BUMP] = 1, max(activity.max() // 4, size)
    return State(
        activity,
        phase,
        value=np.zeros(2 * size, np.int8),
        level=np.zeros(size, np.int32),
        reason=np.zeros(size, np.int32),
        seen=np.zeros(size, np.bool_),
        watches=np.zeros(2 * size, np.int32),
        variables=np.empty(size, np.int32),
        trail=np.empty(size, np.int32),
        learned=np.empty(size, np.int32),
        arena=np.empty(2 * room + size + spare, np.int32),
        kept=np.empty(2 * room + size + spare, np.int32),
        counts=counts,
    )


@cache
def prepare() -> None:
    """Compile the search, or read it from disk."""
    with announcing("the generator's solver"):
        search(start(np.zeros(1, np.int64), np.zeros(1, np.int32), 1), np.zeros(1, np.int32), 1)


@kernel
def assign(s: State, literal: int, reason: int) -> None:
    """Make a literal true at the present depth."""
    s.value[literal], s.value[literal ^ 1] = 1, -1
    s.level[literal >> 1], s.reason[literal >> 1] = s.counts[DEPTH], reason
    s.trail[s.counts[ASSIGNED]] = literal
    s.counts[ASSIGNED] += 1


@kernel
def attach(s: State, literals: Numbers, first: int, size: int) -> int:
    """Put a clause of two or more literals in the arena, and watch it."""
    clause = int(s.counts[FREE])
    s.counts[FREE] += FIRST + size
    s.arena[clause + SIZE] = size
    for index in range(size):
        s.arena[clause + FIRST + index] = literals[first + index]
    for side in range(2):
        literal = literals[first + side]
        s.arena[clause + side], s.watches[literal] = s.watches[literal], clause
    return clause


@kernel
def simplify(s: State, formula: Numbers, length: int) -> int:
    """In place, assign the units and drop what is settled. The new length, or -1 for a conflict."""
    s.counts[STEPS] += length // 2
    s.counts[PROPAGATED] = s.counts[ASSIGNED]
    begin = end = 0
    satisfied = False
    for index in range(length):
        literal = formula[index]
        if literal:
            satisfied |= s.value[literal] > 0
            formula[end] = literal
            end += s.value[literal] == 0
            continue
        if not satisfied and end == begin:
            return -1
        if not satisfied and end == begin + 1:
            assign(s, formula[begin], 0)
        elif not satisfied:
            formula[end], begin = 0, end + 1
        end, satisfied = begin, False
    return end


@kernel
def load(s: State, formula: Numbers) -> bool:
    """Simplify for as long as that pays, and watch the rest. False for a conflict."""
    before, length = 2 * len(formula), len(formula)
    while 0 < 4 * length < 3 * before:
        before, length = length, simplify(s, formula, length)
    begin = 0
    for index in range(length):
        if not formula[index]:
            attach(s, formula, begin, index - begin)
            begin = index + 1
    s.counts[STEPS] += max(length, 0)
    return length >= 0


@kernel
def propagate(s: State) -> int:
    """Assign all that the trail implies. Returns a clause that has become false, or 0."""
    arena, value = s.arena, s.value
    while s.counts[PROPAGATED] < s.counts[ASSIGNED]:
        false = s.trail[s.counts[PROPAGATED]] ^ 1
        s.counts[PROPAGATED] += 1
        link, clause = 0, s.watches[false]
        while clause:
            s.counts[STEPS] += 2
            side = int(arena[clause + FIRST] != false)
            other, following = arena[clause + FIRST + 1 - side], arena[clause + side]
            place, end = clause + FIRST + 2, clause + FIRST + arena[clause + SIZE]
            while value[other] <= 0 and place < end and value[arena[place]] < 0:
                place += 1
            s.counts[STEPS] += (place - clause - FIRST) // 2
            if value[other] <= 0 and place < end:
                new = arena[place]
                arena[clause + FIRST + side], arena[place] = new, false
                arena[clause + side], s.watches[new] = s.watches[new], clause
                if link:
                    arena[link] = following
                else:
                    s.watches[false] = following
            elif value[other] < 0:
                return int(clause)
            else:
                link = clause + side
                if not value[other]:
                    assign(s, other, clause)
            clause = following
    return 0


@kernel
def analyse(s: State, clause: int) -> int:
    """Resolve a conflict to its first UIP, into `learned`. Returns the size of that clause."""
    size, pending, place, pivot = 1, 0, s.counts[ASSIGNED], 0
    while pending or not pivot:
        s.counts[STEPS] += s.arena[clause + SIZE]
        for index in range(clause + FIRST, clause + FIRST + s.arena[clause + SIZE]):
            variable = s.arena[index] >> 1
            if variable != pivot and s.level[variable] and not s.seen[variable]:
                s.seen[variable] = True
                s.activity[variable] += s.counts[BUMP]
                if s.level[variable] == s.counts[DEPTH]:
                    pending += 1
                else:
                    s.learned[size], size = s.arena[index], size + 1
        place -= 1
        while not s.seen[s.trail[place] >> 1]:
            place -= 1
        pivot = s.trail[place] >> 1
        s.seen[pivot], clause, pending = False, s.reason[pivot], pending - 1
    s.learned[0] = s.trail[place] ^ 1
    return size


@kernel
def shorten(s: State, size: int) -> int:
    """Drop each literal that the others imply, and put the deepest of the rest second."""
    length = 1
    for index in range(1, size):
        literal = s.learned[index]
        clause = s.reason[literal >> 1]
        needed = not clause
        for place in range(clause + FIRST, clause + FIRST + s.arena[clause + SIZE] * (clause > 0)):
            variable = s.arena[place] >> 1
            needed |= s.level[variable] > 0 and not s.seen[variable]
        if needed:
            s.learned[index], s.learned[length] = s.learned[length], literal
            if s.level[literal >> 1] > s.level[s.learned[1] >> 1]:
                s.learned[length], s.learned[1] = s.learned[1], literal
            length += 1
    for index in range(1, size):
        s.seen[s.learned[index] >> 1] = False
    s.counts[STEPS] += 4 * size
    return length


@kernel
def backjump(s: State, depth: int) -> None:
    """Unassign every literal of a deeper decision level than this, and save its phase."""
    place = s.counts[ASSIGNED]
    while place and s.level[s.trail[place - 1] >> 1] > depth:
        place -= 1
        literal = s.trail[place]
        s.value[literal] = s.value[literal ^ 1] = 0
        s.phase[literal >> 1] = literal
    s.counts[ASSIGNED], s.counts[DEPTH] = place, depth
    s.counts[PROPAGATED] = min(s.counts[PROPAGATED], place)


@kernel
def learn(s: State, conflict: int) -> None:
    """Add the clause that a conflict teaches, jump back, and assert it."""
    size, levels, glue = shorten(s, analyse(s, conflict)), 0, 0
    for index in range(size):
        bit = 1 << s.level[s.learned[index] >> 1] % 62
        levels, glue = levels | bit, glue + (not levels & bit)
    if glue <= _KEPT_GLUE:
        for index in range(size + 1):
            s.kept[s.counts[KEPT] + index] = s.learned[index] if index < size else 0
        s.counts[KEPT] += size + 1
    backjump(s, s.level[s.learned[1] >> 1] if size > 1 else 0)
    assign(s, s.learned[0], attach(s, s.learned, 0, size) if size > 1 else 0)
    s.counts[BUMP] += s.counts[BUMP] // 16 + 1
    if s.counts[BUMP] > 1 << 50:
        s.counts[BUMP] >>= 30
        for variable in range(len(s.activity)):
            s.activity[variable] >>= 30


@kernel
def most_active(s: State, count: int) -> int:
    """The open variable with the highest activity, or 0."""
    s.counts[STEPS] += count // 3
    best, highest = 0, -1
    for index in range(count):
        variable = s.variables[index]
        if s.activity[variable] > highest and not s.value[2 * variable]:
            best, highest = variable, s.activity[variable]
    return best


@entry
def search(s: State, formula: Numbers, steps: int) -> int:
    """Search for about this many steps, or until the arena is full. The formula is overwritten."""
    if not load(s, formula) or propagate(s):
        return UNSATISFIABLE
    count = 0
    for variable in range(1, len(s.phase)):
        if not s.value[2 * variable]:
            s.variables[count], count = variable, count + 1
    conflicts, restarts, luby = 0, 1, 1
    while s.counts[STEPS] < steps and s.counts[FREE] + FIRST + len(s.phase) < len(s.arena):
        conflict = propagate(s)
        if conflict:
            if not s.counts[DEPTH]:
                return UNSATISFIABLE
            learn(s, conflict)
            conflicts += 1
        elif conflicts >= _RESTART * luby:
            restarts, luby = (
                (restarts + 1, 1) if restarts & -restarts == luby else (restarts, 2 * luby)
            )
            conflicts = 0
            backjump(s, 0)
        else:
            variable = most_active(s, count)
            if not variable:
                return SATISFIABLE
            s.counts[DEPTH] += 1
            assign(s, s.phase[variable], 0)
    backjump(s, 0)
    return UNKNOWN
