"""Each primitive as conflict clauses, for variables in which a digit is a conjunction of literals.

"The cell lacks this digit" is then a clause, but "the cell holds one of these" is not. So a clause
forbids some digits together, where the support encoding would ask for one that fits (Walsh, SAT v
CSP, 2000). With order variables one clause forbids a whole range.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import singledispatch

from sudokulab.core.board import Board
from sudokulab.encodings.cardinality import AtLeastOne, AtMostOne, Constraint, NoTwoFail
from sudokulab.encodings.cnf.order_sums import order_sum
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.literals import FALSE, TRUE
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Table

Constraints = Iterator[Constraint]


def units(x: CodedVariables, board: Board) -> Constraints:
    """What stands in for a scheme: a cell has one digit, and no two cells of a unit share one."""
    yield from map(AtLeastOne, x._clauses)
    for unit in board.units:
        yield from constraints(Distinct(unit), x)


@singledispatch
def constraints(primitive: object, x: CodedVariables) -> Constraints:
    """What a primitive says, given that each cell has exactly one digit."""
    raise TypeError(primitive)


@constraints.register
def _(primitive: Distinct, x: CodedVariables) -> Constraints:
    lacks = defaultdict(list)
    for cell in primitive.cells:
        for digit, holds in x._codes[cell].items():
            lacks[digit].append([-it for it in holds])
    return map(NoTwoFail, lacks.values())


@constraints.register
def _(primitive: Table, x: CodedVariables) -> Constraints:
    """A clause for each pair of digits that does not fit, or each rectangle of such pairs."""
    (first, second), fits = primitive.cells, primitive.fits
    unfit = {d: [e for e in x._digits(second) if not fits(d, e)] for d in x._digits(first)}
    for run in dict.fromkeys(run for others in unfit.values() for run in x._runs(second, others)):
        clashing = [d for d, others in unfit.items() if set(run).issubset(others)]
        for clause in x._none_of(first, clashing):
            yield AtLeastOne([*clause, *x._outside(second, run)])


@constraints.register
def _(primitive: OneOfSets, x: CodedVariables) -> Constraints:
    """A variable for each set, and one for "the cells may have this digit"."""
    cells, sets = primitive.cells, primitive.sets
    yield from constraints(Distinct(cells), x)
    chosen = [TRUE] if len(sets) == 1 else [x.fresh() for _ in sets]
    yield AtLeastOne(chosen)
    for digit in x.board.digits:
        using = [it for it, digits in zip(chosen, sets, strict=True) if digit in digits]
        lacking = [it for it, digits in zip(chosen, sets, strict=True) if digit not in digits]
        has = x.fresh() if using and lacking else TRUE if using else FALSE
        yield from (AtLeastOne([*x.lacks(cell, digit), has]) for cell in cells)
        yield from (AtLeastOne([-it, -has]) for it in lacking)
        yield AtLeastOne([-has, *using])
    if (total := primitive._total) is not None and _are_ordered(cells, x):
        yield from constraints(Linear(cells, [1] * len(cells), total, rule=primitive.rule), x)


@constraints.register
def _(primitive: Linear, x: CodedVariables) -> Constraints:
    if _are_ordered(primitive.cells, x):
        return order_sum(primitive, x, x._at_most.__getitem__)
    return constraints(primitive._automaton(x.board.side), x)


@constraints.register
def _(primitive: Automaton, x: CodedVariables) -> Constraints:
    """A variable for each state of each layer, true on the path that the digits take."""
    layers = primitive.unrolled([x._digits(cell) for cell in primitive.cells])
    if not layers[0]:
        yield AtLeastOne([])
        return
    here = {0: TRUE}
    for cell, edges in zip(primitive.cells, layers, strict=True):
        targets = dict.fromkeys(to for _, _, to in edges)
        there = {to: x.fresh() if len(targets) > 1 else TRUE for to in targets}
        moves = [(here[state], digit, there[to]) for state, digit, to in edges]
        for state, digit, to in moves:
            yield AtLeastOne([-state, *x.lacks(cell, digit), to])
        yield from _supports(moves, cell, x)
        yield from _supports([move[::-1] for move in moves], cell, x)
        yield AtMostOne(there.values())
        here = there


def _supports(moves: list[tuple[int, int, int]], cell: int, x: CodedVariables) -> Constraints:
    """A state needs one of its neighbours and rules out other digits. A digit needs a state."""
    onward: dict[int, list[tuple[int, int]]] = defaultdict(list)
    states: dict[int, set[int]] = {digit: set() for digit in x._digits(cell)}
    for state, digit, neighbour in moves:
        onward[state].append((digit, neighbour))
        states[digit].add(state)
    for state, steps in onward.items():
        yield AtLeastOne([-state, *sorted({neighbour for _, neighbour in steps})])
        others = sorted(states.keys() - {digit for digit, _ in steps})
        yield from (AtLeastOne([-state, *clause]) for clause in x._none_of(cell, others))
    yield from (AtLeastOne([*x.lacks(cell, d), *sorted(it)]) for d, it in states.items())


def _are_ordered(cells: tuple[int, ...], x: CodedVariables) -> bool:
    return all(x._at_most[cell] is not None for cell in cells)
