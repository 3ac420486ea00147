"""The variable order: which value of which variable to decide on next.

It is a variant of dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, Boosting Systematic Search by
Weighting Constraints, 2004). The weights are on values, not on constraints, and fade as in VSIDS.
A digit with two places in a unit is as good a choice as a cell with two digits, and is scored so.
With equal weights, and without those pairs, the order is MRV.
"""

from typing import Any

from llvmlite import ir
from numba import float64, int64

from sudokulab.backends.handwritten.cp.bits import count, lowest, part, without_lowest
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State
from sudokulab.backends.handwritten.vectors import VectorType, inlined, operation

FIRST_WEIGHT = 50.0  # It keeps the order close to MRV until many conflicts agree.
_FADING = 1.002  # Each conflict weighs this many times the one before it.
_HIDDEN = 3.0  # A cage's set counts this many times a cell's digit, since it narrows several cells.
_NARROW = 2.0  # A citation of at most half a domain counts double.

_LANES = 16
_ROWS = 64 // _LANES  # rows of weights for each variable
_ROW_TYPE = VectorType(ir.DoubleType(), _LANES)
_load, _store = _ROW_TYPE.accessors()
_filled = _ROW_TYPE.splat(float64)


@operation(int64, _ROW_TYPE, _ROW_TYPE)
def _lanes_above(builder: Any, left: Any, right: Any) -> Any:
    lanes = builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(_LANES))
    return builder.zext(lanes, ir.IntType(64))


@operation(_ROW_TYPE, _ROW_TYPE, _ROW_TYPE, int64)
def _added_in_lanes(builder: Any, left: Any, right: Any, mask: Any) -> Any:
    bits = builder.trunc(mask, ir.IntType(_LANES))
    lanes = builder.bitcast(bits, ir.VectorType(ir.IntType(1), _LANES))
    return builder.select(lanes, builder.fadd(left, right), left)


@part
def choose(state: State, is_thorough: bool) -> int:
    """The next decision, as 64 times the variable plus the value, or -1 if all are fixed.

    The model's auxiliaries wait until every cell is fixed, so that each grid is met once.
    """
    for cell in range(state.cell_count):
        state.paired[cell] = 0
    if state.is_weighted and is_thorough:
        _find_pairs(state)
    choice, score = _best_choice(state, 0, state.cell_count, 0.0)
    if choice < 0:
        return _best_choice(state, state.cell_count, state.model_count, 0.0)[0]
    if state.is_weighted:
        hidden = _best_choice(state, state.model_count, state.variable_count, score / _HIDDEN)[0]
        return hidden if hidden >= 0 else choice
    return choice


@part
def _find_pairs(state: State) -> None:
    """Note for each cell the digits that have at most two places in one of its units."""
    data = state.data
    for unit in range(state.unit_count):
        first = state.starts[unit] + VARIABLES
        places = range(first, first + data[state.starts[unit] + LENGTH])
        once = twice = thrice = 0
        for place in places:
            domain = state.domains[data[place]]
            once, twice, thrice = once | domain, twice | once & domain, thrice | twice & domain
        for place in places:
            state.paired[data[place]] |= ~thrice


@part
def _best_choice(state: State, first: int, end: int, best: float) -> tuple[int, float]:
    """Of these open variables, the value with most weight for its alternatives, if above `best`."""
    choice = -1
    for variable in range(first, end):
        domain, paired = state.domains[variable], state.paired[variable]
        if not without_lowest(domain):
            continue
        size = count(domain)
        rivals = domain & _heavier(state, variable, best * (3 if domain & paired else 1 + size))
        while rivals:
            value, rivals = lowest(rivals), without_lowest(rivals)
            score = state.weights[64 * variable + value] / (3 if paired >> value & 1 else 1 + size)
            if score > best:
                choice, best = 64 * variable + value, score
    return choice, best


@inlined
def _heavier(state: State, variable: int, weight: float) -> int:
    """The values of the variable that weigh more than this."""
    values = 0
    for row in range((state.widest + _LANES - 1) // _LANES):
        weights = _load(state.weights, _ROWS * variable + row)
        values |= _lanes_above(weights, _filled(weight)) << _LANES * row
    return values


@part
def reward(state: State) -> None:
    """Raise the weights of the values that a conflict cites. Those of one citation share the rise.

    If a citation names most of a domain, the remaining values get it instead. So "the cell is 5"
    and "the cell is not 5" both raise the weight of the 5.
    """
    for index in range(0, state.citations_end, 2):
        variable = state.citations[index]
        values = state.citations[index + 1] & state.root_domains[variable]
        others = state.root_domains[variable] & ~values
        is_wide = (others != 0) & (count(others) < count(values))
        values = others if is_wide else values
        share = _filled(state.increment * (1.0 if is_wide else _NARROW) / count(values))
        for row in range((state.widest + _LANES - 1) // _LANES):
            place, lanes = _ROWS * variable + row, values >> _LANES * row
            _store(state.weights, place, _added_in_lanes(_load(state.weights, place), share, lanes))
    state.increment *= _FADING  # To raise the increment is cheaper than to lower every weight.
    if state.increment > 1e100:
        for key in range(64 * state.variable_count):
            state.weights[key] = state.weights[key] * 1e-100 + 1e-100
        state.increment *= 1e-100
