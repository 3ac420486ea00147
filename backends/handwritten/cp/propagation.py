"""Run the propagators to a fixed point, and ask one why it removed some values."""

from sudokulab.backends.handwritten.cp import automaton, clauses, distinct, linear, sets, table
from sudokulab.backends.handwritten.cp.bits import lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.state import (
    CLAUSE,
    DETAIL,
    ENTRY,
    KIND,
    LINEAR,
    PEER,
    REASON,
    SETS,
    TABLE,
    UNIT,
    VARIABLE,
    State,
    cite,
)


@part
def propagate(state: State, uses_clauses: bool) -> bool:
    """False on a conflict. Peers go first, then the constraints in order, and last the clauses."""
    pending = state.pending
    while _follow_trail(state):
        word = 0
        while word < state.constraint_words and not pending[word]:
            word += 1
        state.propagations += 1
        if word < state.constraint_words:
            constraint = 64 * word + lowest(pending[word])
            pending[word] = without_lowest(pending[word])
            if not _run(state, constraint):
                break
        elif uses_clauses and state.clause_count and not clauses.propagate(state):
            break
        elif state.propagated == state.trail_end:
            return True
    for word in range(state.constraint_words):
        pending[word] = 0
    return False


@part
def _follow_trail(state: State) -> bool:
    """For each new removal, take a fixed digit from the peers, and wake the constraints."""
    words = state.constraint_words
    while state.propagated < state.trail_end:
        entry = state.propagated
        state.propagated = entry + ENTRY
        variable = state.trail[entry + VARIABLE]
        if state.latest[variable] == entry:
            is_fixed = variable < state.cell_count and not without_lowest(state.domains[variable])
            if is_fixed and not distinct.eliminate_from_peers(state, variable):
                return False
            for word in range(words):
                state.pending[word] |= state.watchers[variable * words + word]
    return True


@part
def _run(state: State, constraint: int) -> bool:
    start = state.starts[constraint]
    kind = state.data[start + KIND]
    if kind == UNIT:
        return distinct.propagate(state, constraint, start)
    if kind == TABLE:
        return table.propagate(state, constraint, start)
    if kind == SETS:
        return sets.propagate(state, constraint, start)
    if kind == LINEAR:
        return linear.propagate(state, constraint, start)
    return automaton.propagate(state, constraint, start)


@part
def explain(state: State, entry: int, values: int) -> None:
    """Cite earlier removals that imply the removal of these values, which this entry records.

    For a sum or an automaton, the domains must be those from just before the entry.
    """
    trail = state.trail
    variable, reason, detail = trail[entry + VARIABLE], trail[entry + REASON], trail[entry + DETAIL]
    if reason == PEER:
        return cite(state, detail, ~values)
    if reason == CLAUSE:
        return clauses.explain(state, detail, variable)
    start = state.starts[reason]
    kind = state.data[start + KIND]
    if kind == UNIT:
        return distinct.explain(state, start, variable, detail)
    if kind == TABLE:
        return table.explain(state, start, values, detail)
    if kind == SETS:
        return sets.explain(state, start, variable, values, detail)
    if kind == LINEAR:
        return linear.explain(state, start, values, detail)
    return automaton.explain(state, start, values, detail)
