"""Each primitive as clauses and cardinality constraints on direct variables.

A table is in the support encoding (Gent, Arc Consistency in SAT, 2002), and an automaton has a
variable for each state with support clauses both ways. A sum is an automaton over its partial sums.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import singledispatch

from sudokulab.core.masks import digits_of
from sudokulab.encodings.cardinality import AllOf, AtLeastOne, AtMostOne, Constraint, ExactlyOne
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Table

Constraints = Iterator[Constraint]

_OTHERS = [(1, 2), (0, 2), (1, 0)]  # positions in a move, which is a state, a digit and a state


@singledispatch
def constraints(primitive: object, x: CellVariables) -> Constraints:
    """What a primitive says, given that each cell has exactly one digit."""
    raise TypeError(primitive)


@constraints.register
def _(primitive: Distinct, x: CellVariables) -> Constraints:
    return map(AtMostOne, x.by_digit(primitive.cells))


@constraints.register
def _(primitive: Table, x: CellVariables) -> Constraints:
    """A digit in one cell needs some digit that fits it in the other."""
    first, second = map(x._literals, primitive.cells)
    after, before = primitive._supports(x.board.side)
    yield AllOf(
        [-own[digit], *[other[it] for it in digits_of(fitting[digit]) if it in other]]
        for digit in x.board.digits
        for own, other, fitting in [(first, second, after), (second, first, before)]
        if digit in own
    )


@constraints.register
def _(primitive: OneOfSets, x: CellVariables) -> Constraints:
    """A variable for "the cells have this digit", and one for each set."""
    sets = primitive.sets
    chosen = [TRUE] if len(sets) == 1 else [x.fresh() for _ in sets]
    yield AtLeastOne(chosen)
    for digit, places in enumerate(x.by_digit(primitive.cells), 1):
        using = [it for it, digits in zip(chosen, sets, strict=True) if digit in digits]
        lacking = [it for it, digits in zip(chosen, sets, strict=True) if digit not in digits]
        has = x.fresh() if using and lacking else TRUE if using else FALSE
        yield ExactlyOne([-has, *places])
        yield AllOf(
            [
                *([-it, has] for it in using),
                *([-it, -has] for it in lacking),
                [-has, *using],
                [has, *lacking],
            ]
        )


@constraints.register
def _(primitive: Linear, x: CellVariables) -> Constraints:
    return constraints(primitive._automaton(x.board.side), x)


@constraints.register
def _(primitive: Automaton, x: CellVariables) -> Constraints:
    """A variable for each state of each layer, true on the path that the digits take."""
    layers = primitive.unrolled([x._digits(cell) for cell in primitive.cells])
    if not layers[0]:
        yield AtLeastOne([])
        return
    here = {0: TRUE}
    for cell, edges in zip(primitive.cells, layers, strict=True):
        targets, holds = dict.fromkeys([to for _, _, to in edges]), x._literals(cell)
        there = {to: x.fresh() if len(targets) > 1 else TRUE for to in targets}
        moves = [(here[state], holds[digit], there[to]) for state, digit, to in edges]
        yield AllOf([[-state, -digit, to] for state, digit, to in moves])
        yield AllOf(_supports(moves))
        used = {digit for _, digit, _ in moves}
        yield AllOf([[-it] for it in holds.values() if it not in used])
        yield AtMostOne(there.values())
        here = there


def _supports(moves: list[tuple[int, int, int]]) -> Iterator[list[int]]:
    """Each literal of a move needs one of the literals that go with it in each other position."""
    having: dict[tuple[int, int], list[tuple[int, int, int]]] = defaultdict(list)
    for move in moves:
        having[0, move[0]].append(move)
        having[2, move[2]].append(move)
        having[1, move[1]].append(move)
    for (position, literal), own in having.items():
        columns = list(zip(*own, strict=True))
        for other in _OTHERS[position]:
            yield [-literal, *sorted(set(columns[other]))]
