"""Each primitive on direct variables, in the clauses that solve soonest, for `reduce="rules"`.

They differ from the published ones of `supports.py` in three ways. A sum is order-encoded, since a
clause about bounds is worth more to learn than one about values. A cage is tied to the rest of
each unit that it lies in. And a support clause is left out where any digit or state would do.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from sudokulab.core.masks import digits_of, mask_of
from sudokulab.encodings.cardinality import AllOf, AtLeastOne, AtMostOne, Constraint, ExactlyOne
from sudokulab.encodings.cnf.order_sums import order_sum
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table


class Translation:
    """The translation of one formula's primitives. Its sums share each cell's order literals."""

    def __init__(self) -> None:
        self._at_most: dict[int, list[int]] = {}

    def constraints(self, primitive: Primitive, x: CellVariables) -> Iterator[Constraint]:
        """What a primitive says, given that each cell has exactly one digit."""
        match primitive:
            case Distinct((first, second)):  # as for each of the many knight's moves
                own, other = x._literals(first), x._literals(second)
                yield AllOf([[-it, -other[digit]] for digit, it in own.items() if digit in other])
            case Distinct(cells):
                yield from map(
                    ExactlyOne if len(cells) == x.board.side else AtMostOne, x.by_digit(cells)
                )
            case Table():
                yield AllOf(_pairs(primitive, x))
            case OneOfSets():
                yield from _sets(primitive, x)
            case Linear(cells):
                yield from (self._channel(it, x) for it in cells if it not in self._at_most)
                yield from order_sum(primitive, x, self._at_most.get)
            case Automaton():
                yield from _path(primitive, x)

    def _channel(self, cell: int, x: CellVariables) -> Constraint:
        """Give a cell order literals: it has a digit exactly where they turn from false to true."""
        digits = x.of_cell(cell)
        at_most = self._at_most[cell] = [x.fresh() for _ in digits[1:]]
        steps = zip(digits, [FALSE, *at_most], [*at_most, TRUE], strict=False)
        return AllOf(
            clause
            for it, below, here in steps
            for clause in ([-it, here], [-it, -below], [it, -here, below], [-below, here])
        )


def _pairs(table: Table, x: CellVariables) -> Iterator[list[int]]:
    """A digit needs one that fits it in the other cell, unless all of those do."""
    literals = [x._literals(cell) for cell in table.cells]
    for own, other, masks in zip(
        literals, literals[::-1], table._supports(x.board.side), strict=True
    ):
        possible = mask_of(other)
        for digit, literal in own.items():
            if (fitting := masks[digit] & possible) != possible:
                yield [-literal, *map(other.__getitem__, digits_of(fitting))]


def _sets(primitive: OneOfSets, x: CellVariables) -> Iterator[Constraint]:
    """A variable for each set. A digit is either in the cells or in the rest of their unit."""
    cells, sets, board = primitive.cells, primitive.sets, x.board
    units = sorted(set.intersection(*(set(board.units_of[cell]) for cell in cells)))
    rests = [x.by_digit([it for it in board.units[unit] if it not in cells]) for unit in units]
    chosen = [TRUE] if len(sets) == 1 else [x.fresh() for _ in sets]
    yield AtLeastOne(chosen)
    for digit, (places, *elsewhere) in enumerate(zip(x.by_digit(cells), *rests, strict=True), 1):
        using = [it for it, digits in zip(chosen, sets, strict=True) if digit in digits]
        if not using:
            yield AllOf([[-it] for it in places])
            continue
        lacking = [it for it in chosen if it not in using]
        has = TRUE if not lacking else using[0] if len(using) == 1 else x.fresh()
        clauses = [[-it, -has] for it in lacking]
        if has not in using:
            clauses += [*([-it, has] for it in using), [-has, *using], [has, *lacking]]
        yield AllOf(clauses)
        yield ExactlyOne([-has, *places])
        yield from (ExactlyOne([has, *it]) for it in elsewhere)


def _path(automaton: Automaton, x: CellVariables) -> Iterator[Constraint]:
    """A variable for each state. All the digits from one state to another share a clause."""
    here, layers = {0: TRUE}, automaton.unrolled([x._digits(cell) for cell in automaton.cells])
    for cell, edges in zip(automaton.cells, layers, strict=True):
        targets, holds = dict.fromkeys([to for _, _, to in edges]), x._literals(cell)
        there = {to: x.fresh() if len(targets) > 1 else TRUE for to in targets}
        yield ExactlyOne(there.values())
        onward: dict[int, dict[int, int]] = defaultdict(dict)  # where each digit leads from a state
        back: dict[int, list[tuple[int, int]]] = defaultdict(list)
        through: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for state, digit, to in edges:
            source, literal, target = here[state], holds[digit], there[to]
            onward[source][literal] = target
            back[target].append((source, literal))
            through[literal].append((source, target))
        clauses = [[-it] for it in holds.values() if it not in through]
        for source, moves in onward.items():
            clauses += _steps(source, moves)
        clauses += _needs({it: to.items() for it, to in onward.items()}, len(holds), len(there))
        clauses += _needs(back, len(here), len(holds)) + _needs(through, len(here), len(there))
        yield AllOf(clauses)
        here = there


def _steps(source: int, moves: dict[int, int]) -> list[list[int]]:
    """If a state has several targets, the digit picks one."""
    if len(targets := set(moves.values())) == len(moves) > 1:
        return [[-source, -digit, target] for digit, target in moves.items()]
    return [
        [-source, target, *[digit for digit, to in moves.items() if to != target]]
        for target in (targets if len(targets) > 1 else ())
    ]


def _needs(groups: Mapping[int, Collection[tuple[int, int]]], *sizes: int) -> list[list[int]]:
    """A literal needs one of those that go with it, unless all do: one of them is always true."""
    return [
        [-literal, *others]
        for literal, pairs in groups.items()
        for others, size in zip(map(set, zip(*pairs, strict=True)), sizes, strict=True)
        if len(others) < size
    ]
