"""Run the propagators to a fixed point, and ask one why it removed some values."""

from sudokulab.backends.handwritten.cp import (
    automaton,
    clauses,
    distinct,
    linear,
    overlap,
    placing,
    sets,
    table,
)
from sudokulab.backends.handwritten.cp.bits import lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.state import (
    CLAUSE,
    DETAIL,
    ENTRY,
    IS_IDEMPOTENT,
    KIND,
    LENGTH,
    LINEAR,
    OVERLAP,
    PEER,
    PLACING,
    REASON,
    SETS,
    TABLE,
    UNIT,
    VARIABLE,
    VARIABLES,
    State,
    cite,
)
from sudokulab.backends.handwritten.vectors import inlined


@part
def propagate(state: State, is_thorough: bool) -> bool:
    """False on a conflict. Peers go first, and then the essential constraints take turns.

    If it is thorough, the other constraints run whenever those are done, and last the clauses.
    """
    pending, constraint = state.pending, -1
    in_use = state.constraint_count if is_thorough else state.essential_count
    while _eliminate_fixed_digits(state):
        constraint = _next_pending(state, constraint + 1)
        if constraint >= state.essential_count:
            constraint = _next_pending(state, 0)
        state.propagations += 1
        if constraint < in_use:
            word, place = constraint >> 6, constraint & 63
            pending[word] &= ~(1 << place)
            if not _run(state, constraint):
                break
            pending[word] &= ~(state.data[state.starts[constraint] + IS_IDEMPOTENT] << place)
        elif is_thorough and state.clause_count and not clauses.propagate(state):
            break
        elif state.propagated == state.trail_end:
            return True
        else:
            constraint = -1
    for word in range(state.constraint_words):
        pending[word] = 0
    return False


@inlined
def _next_pending(state: State, first: int) -> int:
    """The first pending constraint from this one on, or a number beyond the last constraint."""
    word = first >> 6
    bits = state.pending[word] & -1 << (first & 63)
    while not bits and word + 1 < state.constraint_words:
        word += 1
        bits = state.pending[word]
    return 64 * word + lowest(bits)


@part
def watch(state: State) -> None:
    """Before the search, note the constraints on each variable, and make them all pending."""
    for constraint in range(state.constraint_count):
        start, word, bit = state.starts[constraint], constraint >> 6, 1 << (constraint & 63)
        state.pending[word] |= bit
        for place in range(start + VARIABLES, start + VARIABLES + state.data[start + LENGTH]):
            state.watchers[state.data[place] * state.constraint_words + word] |= bit


@inlined
def _eliminate_fixed_digits(state: State) -> bool:
    """Take the digit of each cell that a new removal has fixed from that cell's peers."""
    while state.propagated < state.trail_end:
        entry = state.propagated
        state.propagated = entry + ENTRY
        variable = state.trail[entry + VARIABLE]
        is_fixed = (state.latest[variable] == entry) & (not without_lowest(state.domains[variable]))
        is_cell = variable < state.cell_count
        if is_fixed & is_cell and not distinct.eliminate_from_peers(state, variable):
            return False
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
    if kind == OVERLAP:
        return overlap.propagate(state, constraint, start)
    if kind == PLACING:
        return placing.propagate(state, constraint, start)
    return automaton.propagate(state, constraint, start)


@part
def explain(state: State, entry: int, values: int) -> None:
    """Cite earlier removals that imply the removal of these values, which this entry records.

    The domains must be those from just before the entry.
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
    if kind == OVERLAP:
        return overlap.explain(state, start, values, detail)
    if kind == PLACING:
        return placing.explain(state, start, values, detail)
    return automaton.explain(state, start, values, detail)
