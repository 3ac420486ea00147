"""A stronger propagator for OneOfSets, which tries to place each set's digits in the cells.

This is constructive disjunction (Van Hentenryck, Saraswat and Deville, Design, Implementation, and
Evaluation of the Constraint Language cc(FD), 1998): a digit stays if some set can use it there. The
variables and the argument are those of `sets.py`. A trial is a domain for each cell, in `scratch`.
"""

from sudokulab.backends.handwritten.cp.bits import lowest, part, union, without_lowest
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State, cite, narrow


@part
def _fits(state: State, size: int, digits: int) -> bool:
    """Narrow the trial to these digits, and by naked and hidden singles. False if it fails."""
    trial, twice, fixed, is_changed = state.scratch, -1, 0, True
    while is_changed:
        hidden, taken = ~twice, fixed
        once = twice = fixed = clashes = 0
        for place in range(size):
            before = trial[place] & digits
            domain = before & ~taken if without_lowest(before) else before
            domain = 1 << lowest(domain & hidden) if domain & hidden else domain
            single = 0 if without_lowest(domain) else domain
            clashes |= fixed & single | (domain == 0)
            once, twice, fixed = once | domain, twice | once & domain, fixed | single
            trial[place] = domain
        if clashes or once != digits:
            return False
        is_changed = (fixed & twice | once & ~twice & ~fixed) != 0
    return True


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """Keep the sets that fit, and the digits that they use. The detail is the variable's place."""
    data, scratch, size = state.data, state.scratch, state.data[start + LENGTH] - 1
    first = start + VARIABLES
    choice, by_set = data[first + size], data[first + size + 1] + 64
    sets, fitting = state.domains[choice], 0
    for place in range(size):
        scratch[size + place] = 0
    while sets:
        number, sets = lowest(sets), without_lowest(sets)
        for place in range(size):
            scratch[place] = state.domains[data[first + place]]
        if _fits(state, size, data[by_set + number]):
            fitting |= 1 << number
            for place in range(size):
                scratch[size + place] |= scratch[place]
    if not narrow(state, choice, fitting, constraint, size):
        return False
    for place in range(size):
        narrow(state, data[first + place], scratch[size + place], constraint, place)
    return True


@part
def explain(state: State, start: int, values: int, own: int) -> None:
    """Each set that could have used these values was gone, or the other cells could not hold it."""
    data, size, first = state.data, state.data[start + LENGTH] - 1, start + VARIABLES
    choice, by_digit = data[first + size], data[first + size + 1]
    sets = values
    if own < size:
        sets = union(data, by_digit, values)
        cite(state, choice, sets & ~state.domains[choice])
        sets &= state.domains[choice]
    while sets:
        digits, sets = data[by_digit + 64 + lowest(sets)], without_lowest(sets)
        _explain_misfit(state, first, size, digits, own, values)


@part
def _explain_misfit(
    state: State, first: int, size: int, digits: int, own: int, values: int
) -> None:
    """Give the cells their lost digits back one by one, and cite each that lets the set fit."""
    scratch = state.scratch
    for place in range(size):
        scratch[size + place] = values if place == own else state.domains[state.data[first + place]]
    for place in range(size):
        cell = state.data[first + place]
        lost = digits & state.root_domains[cell] & ~state.domains[cell] & ~state.cited[cell]
        while lost and place != own:
            bit, lost = 1 << lowest(lost), without_lowest(lost)
            for other in range(size):
                scratch[other] = scratch[size + other]
            scratch[place] |= bit
            if _fits(state, size, digits):
                cite(state, cell, bit)
            else:
                scratch[size + place] |= bit
