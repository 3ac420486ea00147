"""Distinct: forward checking, and hidden singles in a group with as many cells as digits.

A fixed cell takes its digit from its peers (Haralick and Elliott, Increasing Tree Search Efficiency
for Constraint Satisfaction Problems, 1980). All Distinct constraints share one table of peers.
"""

from sudokulab.backends.handwritten.cp.bits import lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.state import LENGTH, PEER, VARIABLES, State, cite, narrow


@part
def eliminate_from_peers(state: State, cell: int) -> bool:
    """Take a fixed cell's digit from every cell that must differ from it."""
    domains, words = state.domains, state.cell_words
    bit = domains[cell]
    for word in range(words):
        peers = state.peers[cell * words + word]
        while peers:
            peer, peers = 64 * word + lowest(peers), without_lowest(peers)
            if domains[peer] & bit and not narrow(state, peer, ~bit, PEER, cell):
                return False
    return True


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """A digit with one place goes there. The detail of that removal is the digit's value."""
    data, domains, length = state.data, state.domains, state.data[start + LENGTH]
    first = start + VARIABLES
    once = twice = fixed = 0
    for place in range(first, first + length):
        domain = domains[data[place]]
        twice |= once & domain
        once |= domain
        fixed |= 0 if without_lowest(domain) else domain
    value = lowest(~once)
    if value < length:  # The digit has no place, so to place it fails.
        return narrow(state, data[first], 1 << value, constraint, value)
    singles = once & ~twice & ~fixed
    if singles:
        for place in range(first, first + length):
            own = domains[data[place]] & singles
            if own:
                narrow(state, data[place], 1 << lowest(own), constraint, lowest(own))
    return True


@part
def explain(state: State, start: int, variable: int, value: int) -> None:
    """No other cell of the unit could hold the digit."""
    for place in range(start + VARIABLES, start + VARIABLES + state.data[start + LENGTH]):
        if state.data[place] != variable:
            cite(state, state.data[place], 1 << value)
