"""A Linear inequality: bounds consistency that knows which of its cells must differ.

Harvey and Schimpf, Bounds Consistency Techniques for Long Linear Constraints (2002), with the bound
on distinct terms of Beldiceanu and others, An O(n log n) Bound Consistency Algorithm for the
Conjunction of an alldifferent and an Inequality between a Sum of Variables and a Constant (2012).

A value's cost is its place counted from the cheap end: from bit 0 for a positive weight, and from
bit 63 for a negative one. The arguments are the most that the costs, times the weights' absolute
values, may add up to; the weights; and for each term the end of its group. A group is some terms
with one weight whose cells all differ, so each is pushed up to the first cost that is still free.
"""

from sudokulab.backends.handwritten.cp.bits import leading_zeros, lowest, part
from sudokulab.backends.handwritten.cp.state import LENGTH, VARIABLES, State, cite, narrow


@part
def _least_cost(values: int, weight: int) -> int:
    return lowest(values) if weight > 0 else leading_zeros(values)


@part
def _cheaper_than(cost: int, weight: int) -> int:
    """The values whose cost is below this one, which is from 0 to 63."""
    return ~(-1 << cost) if weight > 0 else -2 << 63 - cost


@part
def _group_cost(state: State, first: int, end: int) -> tuple[int, int]:
    """The least sum of different costs, each at least its term's in `scratch`, and those costs."""
    total = taken = 0
    for term in range(first, end):
        cost = lowest(~taken & -1 << state.scratch[term])
        total, taken = total + cost, taken | 1 << min(cost, 63)
    return total, taken


@part
def _slack(state: State, start: int) -> int:
    """How far the costs in `scratch` may rise in all, once each group's are pushed apart."""
    data, length = state.data, state.data[start + LENGTH]
    weights = start + VARIABLES + length + 1
    slack, term = data[weights - 1], 0
    while term < length:
        end = data[weights + length + term]
        slack -= abs(data[weights + term]) * _group_cost(state, term, end)[0]
        term = end
    return slack


@part
def propagate(state: State, constraint: int, start: int) -> bool:
    """No term may cost more than the others leave for it. The detail is the term's place."""
    data, costs, length = state.data, state.scratch, state.data[start + LENGTH]
    weights = start + VARIABLES + length + 1
    plain_slack, widest = data[weights - 1], 0
    for term in range(length):
        domain, weight = state.domains[data[start + VARIABLES + term]], data[weights + term]
        costs[term] = _least_cost(domain, weight)
        plain_slack -= abs(weight) * costs[term]
        widest = max(widest, abs(weight) * (63 - lowest(domain) - leading_zeros(domain)))
    slack = _slack(state, start)
    if slack < 0:
        return narrow(state, data[start + VARIABLES], 0, constraint, 0)
    end = taken = 0
    for term in range(length if slack < widest else 0):
        if term == end:
            end = data[weights + length + term]
            taken = _group_cost(state, term, end)[1]
        weight = data[weights + term]
        freed = lowest(~taken & -1 << costs[term]) - 1  # the most that its group saves without it
        if abs(weight) == 1:
            most = min(costs[term] + plain_slack, freed + slack)
        else:
            most = min(costs[term] + plain_slack // abs(weight), freed + slack // abs(weight))
        if most < 63:
            kept = _cheaper_than(most + 1, weight)
            narrow(state, data[start + VARIABLES + term], kept, constraint, term)
    return True


@part
def explain(state: State, start: int, values: int, own: int) -> None:
    """The other terms' lower bounds, each weakened for as long as these values still do not fit."""
    data, costs, length = state.data, state.scratch, state.data[start + LENGTH]
    weights = start + VARIABLES + length + 1
    for term in range(length):
        domain = values if term == own else state.domains[data[start + VARIABLES + term]]
        costs[term] = _least_cost(domain, data[weights + term])
    slack, first, end = _slack(state, start), 0, 0
    for term in range(length):
        if term == end:
            first, end = term, data[weights + length + term]
        variable, weight = data[start + VARIABLES + term], data[weights + term]
        known = _least_cost(state.root_domains[variable] & ~state.cited[variable], weight)
        while term != own and costs[term] > known:
            before = _group_cost(state, first, end)[0]
            costs[term] -= 1
            saved = abs(weight) * (before - _group_cost(state, first, end)[0])
            if slack + saved >= 0:
                costs[term] += 1
                cite(state, variable, _cheaper_than(costs[term], weight))
                break
            slack += saved
