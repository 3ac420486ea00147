"""A Table on two variables: arc consistency on bit masks.

Lecoutre and Vion, Enforcing Arc Consistency using Bitwise Operations (2008). The arguments are the
places in `data` of two lists of supports: for each value of one variable, those that fit it.
"""

from sudokulab.backends.handwritten.cp.bits import part, union
from sudokulab.backends.handwritten.cp.state import VARIABLES, State, cite, narrow

_SUPPORTS = VARIABLES + 2


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """A value needs one that fits it in the other variable. The detail is the variable's place."""
    data = state.data
    for place in range(2):
        other = state.domains[data[start + VARIABLES + 1 - place]]
        kept = union(data, data[start + _SUPPORTS + 1 - place], other)
        if not narrow(state, data[start + VARIABLES + place], kept, constraint, place):
            return False
    return True


@part
def explain(state: State, start: int, values: int, place: int) -> None:
    """Every value that fits one of these was removed from the other variable."""
    fitting = union(state.data, state.data[start + _SUPPORTS + place], values)
    cite(state, state.data[start + VARIABLES + 1 - place], fitting)
