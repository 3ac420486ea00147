"""A Table on two cells in CNF."""

from collections.abc import Iterator

from sudokulab.core.masks import digits_of, mask_of
from sudokulab.encodings.cardinality import AllOf, AtLeastOne, Constraint
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.constraints.primitives import Table
from sudokulab.encodings.literals import CellVariables


def support(table: Table, x: CellVariables) -> Iterator[Constraint]:
    """Gent, Arc Consistency in SAT (2002): a digit needs one that fits it in the other cell."""
    first, second = map(x.literals_of, table.cells)
    after, before = table.supports(x.board.side)
    yield AllOf(
        [-own[digit], *[other[fit] for fit in digits_of(fitting[digit]) if fit in other]]
        for digit in sorted(first | second)
        for own, other, fitting in [(first, second, after), (second, first, before)]
        if digit in own
    )


def compact(table: Table, x: CellVariables) -> Iterator[Constraint]:
    """The support clauses, except where every digit of the other cell fits."""
    literals, supports = list(map(x.literals_of, table.cells)), table.supports(x.board.side)
    for own, other, masks in zip(literals, literals[::-1], supports, strict=True):
        possible = mask_of(other)
        yield AllOf(
            [-literal, *map(other.__getitem__, digits_of(fitting))]
            for digit, literal in own.items()
            if (fitting := masks[digit] & possible) != possible
        )


def conflict(table: Table, x: CodedVariables) -> Iterator[Constraint]:
    """A clause for each pair of digits that does not fit, or each rectangle of such pairs."""
    first, second = table.cells
    unfit = {
        digit: [other for other in x.digits_in(second) if not table.holds((digit, other))]
        for digit in x.digits_in(first)
    }
    for run in dict.fromkeys(run for others in unfit.values() for run in x.runs(second, others)):
        clashing = [digit for digit, others in unfit.items() if set(run).issubset(others)]
        for clause in x.none_of(first, clashing):
            yield AtLeastOne([*clause, *x.outside(second, run)])
