"""Two units that overlap: outside the cells that they share, they hold the same digits.

Solvers call this locked candidates. It is the `same` constraint of Simonis, Sudoku as a Constraint
Problem (2005). The variables are the cells of one unit alone, and then those of the other alone.
"""

from sudokulab.backends.handwritten.cp.bits import part
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State, cite, narrow


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """A digit with no place in one half leaves the other. The detail is where that half starts."""
    data, half = state.data, state.data[start + LENGTH] >> 1
    first = start + VARIABLES
    left = right = 0
    for place in range(first, first + half):
        left |= state.domains[data[place]]
        right |= state.domains[data[place + half]]
    if left != right:
        for place in range(first, first + half):
            if not narrow(state, data[place], right, constraint, first + half):
                return False
            if not narrow(state, data[place + half], left, constraint, first):
                return False
    return True


@part
def explain(state: State, start: int, values: int, first: int) -> None:
    """No cell of the other half could hold these digits."""
    for place in range(first, first + (state.data[start + LENGTH] >> 1)):
        cite(state, state.data[place], values)
