"""The search: decide, propagate, learn from a conflict, and restart now and then.

The order is dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, Boosting Systematic Search by
Weighting Constraints, 2004), with a weight on each value of each variable, which fades as in Chaff.
Solutions are enumerated in constant memory, by refuting the last decision (Gebser, Kaufmann,
Neumann and Schaub, Conflict-Driven Answer Set Enumeration, 2007).

A long search outgrows the store of clauses, and would then repeat itself after each restart. So it
is split as in cube-and-conquer: one more decision is kept until all below it has been searched.
"""

from sudokulab.backends.handwritten.cp import clauses, learning
from sudokulab.backends.handwritten.cp.bits import count, lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.learning import backtrack
from sudokulab.backends.handwritten.cp.propagation import propagate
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

RESTART_UNIT = 500  # conflicts
FIRST_SPLIT = 10_000  # conflicts
_SPLIT_EVERY = 1000  # conflicts in one part of the search, after which that part is split again
_FADING = 1.005  # Each conflict weighs this many times the one before it.
_PATIENCE = 100  # conflicts after a solution, before learning is worth its cost again


def search(address: int, work: int, wanted: int) -> bool:
    """Go on for this many propagations, or until `wanted` solutions. True once it is exhausted."""
    state = state_at(address)
    state.found, pause = 0, state.propagations + work
    if not state.propagations:
        for variable in range(state.variable_count):
            narrow(state, variable, state.root_domains[variable], DECISION, 0)
    while state.propagations < pause and state.found < wanted:
        if state.clause_count == clauses.CAPACITY:
            backtrack(state, state.floor)
            clauses.reduce(state)
        learns = state.conflicts >= state.learns_from
        if not propagate(state, learns):
            if not _recover(state, learns):
                return True
        elif state.conflicts >= state.next_split and state.level > state.floor:
            state.floor, state.next_split = state.floor + 1, state.conflicts + _SPLIT_EVERY
        elif state.conflicts >= state.next_restart:
            _restart(state)
        elif not _decide(state) and not _leave_solution(state):
            return True
    return False


@part
def _best_choice(state: State, first: int, end: int, most: float) -> tuple[int, float]:
    """Of these open variables, the value with most weight for its domain's size, if above `most`.

    The choice is 64 times the variable plus the value, or -1. Equal weights make this MRV.
    """
    choice = -1
    for variable in range(first, end):
        values = state.domains[variable]
        if without_lowest(values):
            scale = 1.0 / (1 + count(values))
            while values:
                key, values = 64 * variable + lowest(values), without_lowest(values)
                if state.weights[key] * scale > most:
                    choice, most = key, state.weights[key] * scale
    return choice, most


@part
def _decide(state: State) -> bool:
    """Open a level, and give a variable a value. False if none is open, which is a solution.

    The model's auxiliaries wait until every cell is fixed, so that each grid is met once.
    """
    choice, most = _best_choice(state, 0, state.cell_count, -1.0)
    if choice < 0:
        choice = _best_choice(state, state.cell_count, state.model_count, -1.0)[0]
    elif state.is_weighted:
        hidden = _best_choice(state, state.model_count, state.variable_count, most)[0]
        choice = hidden if hidden >= 0 else choice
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
            state.floor = state.level  # Analysis cannot look through the refutation that follows.
    elif learning.resolve(state):
        learning.minimise(state)
        learning.learn(state)
        is_learned = True
    learning.forget_citations(state)
    _fade(state)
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
def _fade(state: State) -> None:
    """The increment grows, which is cheaper than making every weight shrink."""
    if state.is_weighted:
        state.increment *= _FADING
    if state.increment > 1e100:
        for key in range(64 * state.variable_count):
            state.weights[key] = state.weights[key] * 1e-100 + 1e-100
        state.increment *= 1e-100


@part
def _leave_solution(state: State) -> bool:
    """Record the solution, and rule its grid out. False if that ends the search."""
    slot = min(state.found, state.grid_capacity - 1) * state.cell_count
    for cell in range(state.cell_count):
        state.grids[slot + cell] = lowest(state.domains[cell]) + 1
    state.found += 1
    state.learns_from = max(state.learns_from, state.conflicts + _PATIENCE)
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
