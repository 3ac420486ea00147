"""The propagator for OneOfSets, with a hidden variable for the set of digits that the cells hold.

This is the hidden-variable encoding (Dechter, On the Expressiveness of Networks with Hidden
Variables, 1990), so a learned clause can say "the cage has a 9" without saying where. The hidden
variable is the last of the constraint's. Its argument is the place in `data` of a mask of sets for
each of 64 digits, followed by a mask of digits for each set. Distinct keeps the cells different.
"""

from sudokulab.backends.handwritten.cp.bits import lowest, part, union, without_lowest
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State, cite, narrow

# The detail of a removal is one of these causes, plus _CAUSES times a digit's value or a cell.
_NO_PLACE, _NO_FIT, _UNUSED, _ONE_PLACE, _POINTING = range(5)
_CAUSES = 8


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """Drop the sets that the cells cannot hold, and then the digits that no set has."""
    data, domains, first = state.data, state.domains, start + VARIABLES
    last = first + data[start + LENGTH] - 1
    choice, by_digit = data[last], data[last + 1]
    by_set = by_digit + 64
    once = twice = fixed = 0
    for place in range(first, last):
        domain = domains[data[place]]
        once, twice = once | domain, twice | once & domain
        fixed |= 0 if without_lowest(domain) else domain
    sets, possible, required = domains[choice], 0, -1
    while sets:
        number, sets = lowest(sets), without_lowest(sets)
        digits, misfit = data[by_set + number], -1
        for place in range(first, last):
            misfit = misfit if domains[data[place]] & digits else data[place]
        if misfit >= 0:
            narrow(state, choice, ~(1 << number), constraint, _NO_FIT + _CAUSES * misfit)
        elif digits & ~once:
            value = lowest(digits & ~once)
            narrow(state, choice, ~data[by_digit + value], constraint, _NO_PLACE + _CAUSES * value)
        else:
            possible, required = possible | digits, required & digits
        if not domains[choice]:
            return False
    for place in range(first, last):
        if not narrow(state, data[place], possible, constraint, _UNUSED):
            return False
    required &= ~fixed
    while required:
        value, required = lowest(required), without_lowest(required)
        if not _place(state, constraint, first, last, value, twice >> value & 1):
            return False
    return True


@part
def _place(state: State, constraint: int, first: int, last: int, value: int, is_open: int) -> bool:
    """A digit of every set goes to its only place, or leaves each cell that sees all its places."""
    data, domains, words, bit = state.data, state.domains, state.cell_words, 1 << value
    if not is_open:
        for place in range(first, last):
            if domains[data[place]] & bit:
                narrow(state, data[place], bit, constraint, _ONE_PLACE + _CAUSES * value)
        return True
    for word in range(words):
        common, has_place = -1, False
        for place in range(first, last):
            if domains[data[place]] & bit:
                common, has_place = common & state.peers[data[place] * words + word], True
        while common and has_place:
            cell, common = 64 * word + lowest(common), without_lowest(common)
            if not narrow(state, cell, ~bit, constraint, _POINTING + _CAUSES * value):
                return False
    return True


@part
def explain(state: State, start: int, variable: int, values: int, detail: int) -> None:
    """Cite the sets and the places that were gone, according to the cause."""
    data, first = state.data, start + VARIABLES
    last = first + data[start + LENGTH] - 1
    choice, by_digit = data[last], data[last + 1]
    cause, subject = detail % _CAUSES, detail // _CAUSES
    if cause == _NO_FIT:
        digits = union(data, by_digit + 64, values)
        cite(state, subject, digits)
    elif cause == _UNUSED:
        cite(state, choice, union(data, by_digit, values))
    else:
        if cause != _NO_PLACE:
            cite(state, choice, ~data[by_digit + subject])
        for place in range(first, last):
            cell = data[place]
            if cause == _POINTING:
                peers = state.peers[variable * state.cell_words + (cell >> 6)]
                is_exempt = peers >> (cell & 63) & 1 != 0
            else:
                is_exempt = cell == variable
            if not is_exempt:
                cite(state, cell, 1 << subject)
