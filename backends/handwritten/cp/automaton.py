"""An Automaton: a digit stays if it labels an edge on some path through the layered graph.

Pesant, A Regular Language Membership Constraint for Finite Sequences of Variables (2004). The
explanation is the minimal cut of Gange, Stuckey and Szymanek, MDD Propagators with Explanation
(2011). The argument is the place in `data` of the graph: where each layer's edges start, and where
the last ones end. An edge is two states and a mask. State 0 is the start, and 1 the end.
"""

from sudokulab.backends.handwritten.cp.bits import part
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State, cite, narrow

SOURCE, TARGET, VALUES = range(3)
EDGE = 3


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """Mark the states that can be reached, and then those that lead on to the end."""
    data, marks, length = state.data, state.marks, state.data[start + LENGTH]
    layers, reached, useful = data[start + VARIABLES + length], state.stamp, state.stamp + 1
    state.stamp += 2
    marks[0] = reached
    for layer in range(length):
        domain = state.domains[data[start + VARIABLES + layer]]
        for edge in range(data[layers + layer], data[layers + layer + 1], EDGE):
            if (marks[data[edge + SOURCE]] == reached) & (data[edge + VALUES] & domain != 0):
                marks[data[edge + TARGET]] = reached
    marks[1] = useful
    for layer in range(length - 1, -1, -1):
        variable, kept = data[start + VARIABLES + layer], 0
        domain = state.domains[variable]
        for edge in range(data[layers + layer], data[layers + layer + 1], EDGE):
            source, target = data[edge + SOURCE], data[edge + TARGET]
            is_on_path = (marks[source] >= reached) & (marks[target] == useful)
            if is_on_path & (data[edge + VALUES] & domain != 0):
                marks[source] = useful
                kept |= data[edge + VALUES]
        if not narrow(state, variable, kept, constraint, layer):
            return False
    return True


@part
def explain(state: State, start: int, values: int, own: int) -> None:
    """Removed values that cut every path on which the layer `own` has one of these values."""
    data, marks, length = state.data, state.marks, state.data[start + LENGTH]
    layers, leads_on, reached = data[start + VARIABLES + length], state.stamp, state.stamp + 1
    state.stamp += 2
    marks[1] = leads_on
    for layer in range(length - 1, -1, -1):
        domain = values if layer == own else state.domains[data[start + VARIABLES + layer]]
        for edge in range(data[layers + layer], data[layers + layer + 1], EDGE):
            if marks[data[edge + TARGET]] == leads_on and data[edge + VALUES] & domain:
                marks[data[edge + SOURCE]] = leads_on
    marks[0] = reached
    for layer in range(length):
        variable, allowed = data[start + VARIABLES + layer], values
        edges = range(data[layers + layer], data[layers + layer + 1], EDGE)
        if layer != own:
            for edge in edges:
                if marks[data[edge + SOURCE]] == reached and marks[data[edge + TARGET]] == leads_on:
                    cite(state, variable, data[edge + VALUES])
            allowed = state.root_domains[variable] & ~state.cited[variable]
        for edge in edges:
            if marks[data[edge + SOURCE]] == reached and data[edge + VALUES] & allowed:
                marks[data[edge + TARGET]] = reached
