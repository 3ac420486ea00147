"""Conflict analysis: from a conflict to a clause with one variable left on the current level.

This is lazy clause generation (Ohrimenko, Stuckey and Codish, 2009) with explanations on demand.
The trail is undone entry by entry, so each propagator explains itself on the domains that it saw.
To cite a removal is to name it as a cause. Together the cited removals cause the conflict, so the
learned clause says that at least one of those values remains.
"""

from sudokulab.backends.handwritten.cp import clauses
from sudokulab.backends.handwritten.cp.bits import count, part
from sudokulab.backends.handwritten.cp.clauses import GLUE, LITERALS, SIZE
from sudokulab.backends.handwritten.cp.propagation import explain
from sudokulab.backends.handwritten.cp.state import (
    CLAUSE,
    ENTRY,
    LEVEL,
    PREVIOUS,
    REMOVED,
    VARIABLE,
    State,
    narrow,
    undo_entry,
)


@part
def backtrack(state: State, level: int) -> None:
    """Undo every level above this one."""
    if level < state.level:
        while state.trail_end > state.level_starts[level + 1]:
            undo_entry(state)
        state.level, state.propagated = level, state.trail_end


@part
def resolve(state: State) -> bool:
    """Replace cited removals by their causes, up to the first unique implication point.

    False if the conflict turns out to lie on the floor or below it.
    """
    trail, cited = state.trail, state.cited
    while state.level > state.floor:
        first, end = state.level_starts[state.level], state.trail_end
        for entry in range(first, end, ENTRY):
            state.recent[trail[entry + VARIABLE]] |= trail[entry + REMOVED]
        open_count = 0
        for variable in range(state.variable_count):
            open_count += cited[variable] & state.recent[variable] != 0
        state.open_count = open_count
        while state.open_count > 1 or _is_wiped_out(state):
            entry = state.trail_end - ENTRY
            variable = trail[entry + VARIABLE]
            undo_entry(state)
            values = cited[variable] & trail[entry + REMOVED]
            if values:
                cited[variable] ^= values
                state.open_count -= cited[variable] & state.recent[variable] == 0
                explain(state, entry, values)
        for entry in range(first, end, ENTRY):
            state.recent[trail[entry + VARIABLE]] = 0
        if state.open_count:
            return True
        backtrack(state, state.level - 1)
    return False


@part
def _is_wiped_out(state: State) -> bool:
    last = state.trail_end - ENTRY
    return last >= 0 and not state.domains[state.trail[last + VARIABLE]]


@part
def learn(state: State) -> None:
    """Store the cited removals as a clause, jump back to where it is unit, and propagate it."""
    store, clause = state.clauses, state.clauses_end
    first = clause + LITERALS  # the place of the literal from the current level
    end, levels, jump = first + 2, 0, state.floor
    for variable in range(state.variable_count):
        values = state.cited[variable]
        if not values:
            continue
        entry = state.latest[variable]
        while not state.trail[entry + REMOVED] & values:
            entry = state.trail[entry + PREVIOUS]
        level, place = state.trail[entry + LEVEL], first
        levels |= 1 << (level & 63)
        if level < state.level:
            place, end, jump = end, end + 2, max(jump, level)
        store[place], store[place + 1] = variable, values
    backtrack(state, jump)
    store[clause + SIZE] = end - clause
    store[clause + GLUE] = count(levels)
    clauses.add(state, clause)
    narrow(state, store[first], store[first + 1], CLAUSE, clause)


@part
def forget_citations(state: State) -> None:
    """Make ready for the next conflict."""
    for variable in range(state.variable_count):
        state.cited[variable] = 0
    state.citations_end = 0
