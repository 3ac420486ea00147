"""Learned clauses. A literal says that a variable has one of some values.

These are the signed clauses of Veksler and Strichman, Learning General Constraints in CSP (2016),
with two watched literals as in Chaff. Each watch is on one value that its literal still has.

A clause in `state.clauses` is the fields below, and then a variable and a mask for each literal.
The first two literals are the watched ones. A watch is known by the place of its NEXT field.
"""

from sudokulab.backends.handwritten.cp.bits import lowest, part
from sudokulab.backends.handwritten.cp.state import CLAUSE, State, cite, narrow

END, GLUE, NEXT, _, LIST, _ = range(6)  # NEXT and LIST are there for each of the two watches.
LITERALS = 6
FIRST = 2  # No clause starts before this, so 0 ends a list. Every clause starts at an even place.

PERMANENT = 0  # the glue of a clause that rules out a solution
_MOST_GLUE = 62
_AGEING = 2  # is added to the glue of each clause that outlives a reduction


@part
def watch(state: State, clause: int, slot: int, value: int) -> None:
    """Watch one of a clause's first two literals, until this value is removed."""
    key = 64 * state.clauses[clause + LITERALS + 2 * slot] + value
    state.clauses[clause + LIST + slot] = key
    state.clauses[clause + NEXT + slot] = state.watches[key]
    state.watches[key] = clause + NEXT + slot


@part
def propagate(state: State, variable: int, value: int) -> bool:
    """Visit the clauses that watch a value which has been removed."""
    clauses, domains, key = state.clauses, state.domains, 64 * variable + value
    following, state.watches[key], is_consistent = state.watches[key], 0, True
    while following:
        slot = following & 1
        clause, following = following - slot - NEXT, clauses[following]
        own, other = clause + LITERALS + 2 * slot, clause + LITERALS + 2 - 2 * slot
        watched = value
        if is_consistent and domains[clauses[other]] & ~clauses[other + 1]:
            left = domains[variable] & clauses[own + 1]
            literal, end = clause + LITERALS + 4, clause + clauses[clause + END]
            while not left and literal < end:
                left = domains[clauses[literal]] & clauses[literal + 1]
                if left:
                    clauses[own], clauses[literal] = clauses[literal], clauses[own]
                    clauses[own + 1], clauses[literal + 1] = clauses[literal + 1], clauses[own + 1]
                literal += 2
            if left:
                watched = lowest(left)
            else:
                is_consistent = narrow(state, clauses[other], clauses[other + 1], CLAUSE, clause)
        watch(state, clause, slot, watched)
    return is_consistent


@part
def explain(state: State, clause: int, variable: int) -> None:
    """Every other literal was false. A clause that takes part in a conflict is kept for longer."""
    clauses = state.clauses
    for literal in range(clause + LITERALS, clause + clauses[clause + END], 2):
        if clauses[literal] != variable:
            cite(state, clauses[literal], clauses[literal + 1])
    if not state.is_probing and clauses[clause + GLUE] > 2:
        clauses[clause + GLUE] -= 1


@part
def reduce(state: State) -> None:
    """Keep the half of the clauses with the least glue. None may be a reason above the floor."""
    clauses, sizes = state.clauses, state.scratch
    for glue in range(_MOST_GLUE + 1):
        sizes[glue] = 0
    clause = FIRST
    while clause < state.clauses_end:
        sizes[min(clauses[clause + GLUE], _MOST_GLUE)] += clauses[clause + END]
        state.watches[clauses[clause + LIST]] = state.watches[clauses[clause + LIST + 1]] = 0
        clause += clauses[clause + END]
    cutoff, excess = _MOST_GLUE, state.clauses_end // 2
    while cutoff > PERMANENT + 1 and excess > sizes[cutoff]:
        cutoff, excess = cutoff - 1, excess - sizes[cutoff]
    clause, end, state.clauses_end, state.clause_count = FIRST, state.clauses_end, FIRST, 0
    while clause < end:
        size, glue = clauses[clause + END], min(clauses[clause + GLUE], _MOST_GLUE)
        if glue == cutoff and excess > 0:  # Of equal glue, the oldest go.
            excess -= size
        elif glue <= cutoff:
            kept = state.clauses_end
            for field in range(size):
                clauses[kept + field] = clauses[clause + field]
            clauses[kept + GLUE] += _AGEING if glue > 2 else 0
            for slot in range(2):
                watch(state, kept, slot, clauses[kept + LIST + slot] & 63)
            state.clauses_end, state.clause_count = kept + size, state.clause_count + 1
        clause += size
