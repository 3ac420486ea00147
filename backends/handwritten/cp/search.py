"""The search: decide, propagate, learn from a conflict, and restart now and then.

Solutions are enumerated in constant memory, by refuting the last decision (Gebser, Kaufmann,
Neumann and Schaub, Conflict-Driven Answer Set Enumeration, 2007). Their backtrack level
is called the floor here.

A long search outgrows the store of clauses, and would then repeat itself after each restart. So it
is split as in cube-and-conquer: one more decision is kept until all below it has been searched.
"""

from sudokulab.backends.handwritten.cp import clauses, learning, order
from sudokulab.backends.handwritten.cp.bits import lowest, part
from sudokulab.backends.handwritten.cp.learning import backtrack
from sudokulab.backends.handwritten.cp.propagation import propagate, watch
from sudokulab.backends.handwritten.cp.state import (
    DECISION,
    DETAIL,
    ENTRY,
    LENGTH,
    PEER,
    REASON,
    REMOVED,
    VARIABLE,
    VARIABLES,
    State,
    cite,
    narrow,
    state_at,
)

RESTART_UNIT = 200  # conflicts
FIRST_SPLIT = 2000  # conflicts
_SPLIT_EVERY = 150  # conflicts in one part of the search, after which that part is split again
_PATIENCE = 100  # conflicts after a solution, before thorough reasoning is worth its cost again


def search(address: int, work: int, wanted: int) -> bool:
    """Go on for this many propagations, or until `wanted` solutions. True once it is exhausted."""
    state = state_at(address)
    state.found, pause = 0, state.propagations + work
    if not state.propagations:
        watch(state)
        for variable in range(state.variable_count):
            state.domains[variable] = state.latest[variable] = -1
            narrow(state, variable, state.root_domains[variable], DECISION, 0)
    while state.propagations < pause and state.found < wanted:
        if state.clause_count == clauses.CAPACITY:
            backtrack(state, state.floor)
            clauses.reduce(state)
        is_thorough = state.conflicts >= state.thorough_from
        if not propagate(state, is_thorough):
            if not _recover(state, is_thorough and state.is_learning != 0):
                return True
        elif state.conflicts >= state.next_split and state.level > state.floor:
            state.floor, state.next_split = state.floor + 1, state.conflicts + _SPLIT_EVERY
        elif state.conflicts >= state.next_restart:
            _restart(state)
        elif not _decide(state, is_thorough) and not _leave_solution(state):
            return True
    return False


@part
def _decide(state: State, is_thorough: bool) -> bool:
    """Open a level, and give a variable a value. False if none is open, which is a solution."""
    choice = order.choose(state, is_thorough)
    if choice < 0:
        return False
    if not state.level:  # What holds without a decision is never undone, and never cited.
        for variable in range(state.variable_count):
            state.root_domains[variable], state.latest[variable] = state.domains[variable], -1
        state.trail_end = state.propagated = 0
    state.level, state.nodes = state.level + 1, state.nodes + 1
    state.level_starts[state.level] = state.trail_end
    return narrow(state, choice >> 6, 1 << (choice & 63), DECISION, 0)


@part
def _refute_decision(state: State) -> bool:
    """Undo the current level, and rule its decision out. False if there is none."""
    if not state.level:
        return False
    entry = state.level_starts[state.level]
    variable, others = state.trail[entry + VARIABLE], state.trail[entry + REMOVED]
    backtrack(state, state.level - 1)
    state.floor = min(state.floor, state.level)
    state.next_split = max(state.next_split, state.conflicts + _SPLIT_EVERY)
    return narrow(state, variable, others, DECISION, 0)


@part
def _recover(state: State, learns: bool) -> bool:
    """After a conflict, go back to where the search can go on. False if there is no such place."""
    state.conflicts += 1
    entry = state.trail_end - ENTRY
    cite(state, state.trail[entry + VARIABLE], -1)
    is_learned = False
    if not learns:
        _cite_failed_constraint(state, state.trail[entry + REASON], state.trail[entry + DETAIL])
        if state.is_learning:
            # The refutation that follows has no reason, so it must lie at or below the floor.
            state.floor = state.level
    elif learning.resolve(state):
        learning.learn(state)
        is_learned = True
    if state.is_weighted:
        order.reward(state)
    learning.forget_citations(state)
    return is_learned or _refute_decision(state)


@part
def _cite_failed_constraint(state: State, reason: int, detail: int) -> None:
    if reason == PEER:
        cite(state, detail, -1)
    elif reason > DECISION:
        start = state.starts[reason]
        for place in range(state.data[start + LENGTH]):
            cite(state, state.data[start + VARIABLES + place], -1)


@part
def _leave_solution(state: State) -> bool:
    """Record the solution, and rule its grid out. False if that ends the search."""
    slot = min(state.found, state.grid_capacity - 1) * state.cell_count
    for cell in range(state.cell_count):
        state.grids[slot + cell] = lowest(state.domains[cell]) + 1
    state.found += 1
    state.thorough_from = state.conflicts + _PATIENCE
    level = state.level
    while level and _is_auxiliary(state, state.trail[state.level_starts[level] + VARIABLE]):
        level -= 1
    backtrack(state, level)
    state.floor = level
    return _refute_decision(state)


@part
def _is_auxiliary(state: State, variable: int) -> bool:
    return state.cell_count <= variable < state.model_count


@part
def _restart(state: State) -> None:
    backtrack(state, state.floor)
    state.restarts += 1
    if state.is_learning:
        state.next_restart = state.conflicts + RESTART_UNIT * _luby(state.restarts)
    else:  # Without clauses a restart loses all that was searched, so they must get rare.
        state.next_restart = state.conflicts * 3 // 2


@part
def _luby(index: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, and so on."""
    while True:
        power = 1
        while 2 * power <= index:
            power *= 2
        if index == 2 * power - 1:
            return power
        index -= power - 1
