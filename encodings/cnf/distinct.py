"""Distinct in CNF."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from sudokulab.encodings.cardinality import AllOf, AtMostOne, Constraint, ExactlyOne
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.constraints.primitives import Distinct
from sudokulab.encodings.literals import CellVariables


def support(distinct: Distinct, x: CellVariables) -> Iterator[Constraint]:
    """At most one cell holds each digit."""
    return map(AtMostOne, x.by_digit(distinct.cells))


def compact(distinct: Distinct, x: CellVariables) -> Iterator[Constraint]:
    """Two cells get binary clauses whatever `amo` is, and as many as a unit get every digit."""
    if len(cells := distinct.cells) == 2:
        own, other = map(x.literals_of, cells)
        yield AllOf([[-own[digit], -other[digit]] for digit in own if digit in other])
    else:
        yield from map(ExactlyOne if len(cells) == x.board.side else AtMostOne, x.by_digit(cells))


def conflict(distinct: Distinct, x: CodedVariables) -> Iterator[Constraint]:
    """For each digit and each two cells, one of them lacks it."""
    lacks = defaultdict(list)
    for cell in distinct.cells:
        for digit, holds in x.codes[cell].items():
            lacks[digit].append([-literal for literal in holds])
    for clauses in lacks.values():
        yield AllOf(first + second for first, second in combinations(clauses, 2))
