"""An Automaton in CNF: a variable for each state of each layer, true on the path of the digits."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from sudokulab.encodings.cardinality import AllOf, AtLeastOne, AtMostOne, Constraint, ExactlyOne
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.constraints.primitives import Automaton
from sudokulab.encodings.literals import TRUE, CellVariables

Move = tuple[int, int, int]  # the literal of a state, a digit, and the literal of the next state

_OTHER_POSITIONS = [(1, 2), (0, 2), (1, 0)]  # in a move


def support(automaton: Automaton, x: CellVariables) -> Iterator[Constraint]:
    """A state and a digit imply the next state, and each of the three needs the other two."""
    for cell, moves, _, targets in _layers(automaton, x):
        if not moves:
            yield AtLeastOne([])
            return
        holds = x.literals_of(cell)
        triples = [(state, holds[digit], to) for state, digit, to in moves]
        yield AllOf([[-state, -digit, to] for state, digit, to in triples])
        yield AllOf(_support_clauses(triples))
        used = {digit for _, digit, _ in moves}
        yield AllOf([[-literal] for digit, literal in holds.items() if digit not in used])
        yield AtMostOne(targets)


def compact(automaton: Automaton, x: CellVariables) -> Iterator[Constraint]:
    """The digits from one state to another share a clause, and clauses that always hold go."""
    for cell, moves, sources, targets in _layers(automaton, x):
        yield ExactlyOne(targets)
        holds = x.literals_of(cell)
        onward: dict[int, dict[int, int]] = defaultdict(dict)  # where each digit leads from a state
        back: dict[int, list[tuple[int, int]]] = defaultdict(list)
        through: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for source, digit, target in moves:
            literal = holds[digit]
            onward[source][literal] = target
            back[target].append((source, literal))
            through[literal].append((source, target))
        clauses = [[-literal] for literal in holds.values() if literal not in through]
        for source, steps in onward.items():
            clauses += _step_clauses(source, steps)
        forth = {source: steps.items() for source, steps in onward.items()}
        clauses += _needed_supports(forth, len(holds), len(targets))
        clauses += _needed_supports(back, len(sources), len(holds))
        yield AllOf(clauses + _needed_supports(through, len(sources), len(targets)))


def conflict(automaton: Automaton, x: CodedVariables) -> Iterator[Constraint]:
    """As `support`, but a state rules out the digits that it has no move for."""
    for cell, moves, _, targets in _layers(automaton, x):
        if not moves:
            yield AtLeastOne([])
            return
        yield AllOf([[-state, *x.lacks(cell, digit), to] for state, digit, to in moves])
        yield AllOf(_conflict_clauses(moves, cell, x))
        yield AllOf(_conflict_clauses([move[::-1] for move in moves], cell, x))
        yield AtMostOne(targets)


def _layers(
    automaton: Automaton, x: CellVariables
) -> Iterator[tuple[int, list[Move], Collection[int], Collection[int]]]:
    """Each cell with its moves, and the literals of the states before it and after it."""
    here, layers = {0: TRUE}, automaton.unrolled(list(map(x.digits_in, automaton.cells)))
    for cell, edges in zip(automaton.cells, layers, strict=True):
        targets = dict.fromkeys([to for _, _, to in edges])
        there = {to: x.fresh() if len(targets) > 1 else TRUE for to in targets}
        moves = [(here[state], digit, there[to]) for state, digit, to in edges]
        yield cell, moves, here.values(), there.values()
        here = there


def _support_clauses(triples: list[Move]) -> Iterator[list[int]]:
    """Each literal of a triple needs one of the literals that go with it in each other position."""
    having: dict[tuple[int, int], list[Move]] = defaultdict(list)
    for triple in triples:
        having[0, triple[0]].append(triple)
        having[2, triple[2]].append(triple)
        having[1, triple[1]].append(triple)
    for (position, literal), own in having.items():
        columns = list(zip(*own, strict=True))
        for other in _OTHER_POSITIONS[position]:
            yield [-literal, *sorted(set(columns[other]))]


def _step_clauses(source: int, steps: dict[int, int]) -> list[list[int]]:
    """If a state has several targets, the digit picks one."""
    if len(targets := set(steps.values())) == len(steps) > 1:
        return [[-source, -digit, target] for digit, target in steps.items()]
    return [
        [-source, target, *[digit for digit, to in steps.items() if to != target]]
        for target in (targets if len(targets) > 1 else ())
    ]


def _needed_supports(
    groups: Mapping[int, Collection[tuple[int, int]]], *sizes: int
) -> list[list[int]]:
    """A literal needs one of those that go with it, unless all do: one of them is always true."""
    return [
        [-literal, *others]
        for literal, pairs in groups.items()
        for others, size in zip(map(set, zip(*pairs, strict=True)), sizes, strict=True)
        if len(others) < size
    ]


def _conflict_clauses(moves: list[Move], cell: int, x: CodedVariables) -> Iterator[list[int]]:
    """A state needs one of its neighbours and rules out other digits. A digit needs a state."""
    onward: dict[int, list[tuple[int, int]]] = defaultdict(list)
    states: dict[int, set[int]] = {digit: set() for digit in x.digits_in(cell)}
    for state, digit, neighbour in moves:
        onward[state].append((digit, neighbour))
        states[digit].add(state)
    for state, steps in onward.items():
        yield [-state, *sorted({neighbour for _, neighbour in steps})]
        others = sorted(states.keys() - {digit for digit, _ in steps})
        yield from ([-state, *clause] for clause in x.none_of(cell, others))
    yield from ([*x.lacks(cell, digit), *sorted(sources)] for digit, sources in states.items())
