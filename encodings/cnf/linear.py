"""A Linear in CNF, after Tamura and others, Compiling Finite Linear CSP into SAT (2009).

Each partial sum is an integer in the order encoding. For each a + b = c, clauses of three literals
carry the bounds of any two to the third, so unit propagation gives bounds consistency.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sudokulab.encodings.cardinality import AllOf, AtLeastOne, Constraint
from sudokulab.encodings.constraints.primitives import Linear
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables


class _Integer(NamedTuple):
    """Its values in ascending order, and for each but the last the literal "at most that"."""

    values: Sequence[int]
    literals: Sequence[int]

    def at_most(self, bound: int) -> int:
        count = bisect_right(self.values, bound)
        return TRUE if count == len(self.values) else self.literals[count - 1] if count else FALSE

    def sides(self) -> list[tuple[int, int, int]]:
        """Each value, with the literals "above that" and "below that"."""
        above = [*(-literal for literal in self.literals), FALSE]
        return list(zip(self.values, above, [FALSE, *self.literals], strict=True))


def order(linear: Linear, x: CellVariables) -> Iterator[Constraint]:
    """The clauses of a sum. A cell with direct variables gets order literals, which sums share."""
    yield from (_channel(cell, x) for cell in linear.cells if cell not in x.order_literals)
    cells, (low, high) = zip(linear.cells, linear.weights, strict=True), linear.allowed_range
    terms = [_term(x.digits_in(cell), x.order_literals[cell], weight) for cell, weight in cells]
    if not all(term.values for term in terms):
        yield AtLeastOne([])
        return
    # These are the least and the most that the remaining terms can add.
    least, most = (sum(term.values[end] for term in terms) for end in (0, -1))
    a = _Integer([0], [])
    for b in terms:
        least, most = least - b.values[0], most - b.values[-1]
        sums = {i + j for i in a.values for j in b.values}
        if not (values := sorted(k for k in sums if low - most <= k <= high - least)):
            yield AtLeastOne([])
            return
        c = _Integer(values, [x.fresh() for _ in values[:-1]])
        yield AllOf([[-literal, following] for literal, following in pairwise(c.literals)])
        yield AllOf(_addition(a, b, {k: (c.at_most(k), -c.at_most(k - 1)) for k in sums}))
        a = c


def _channel(cell: int, x: CellVariables) -> Constraint:
    """A cell holds a digit exactly where its order literals turn from false to true."""
    digits = x.of_cell(cell)
    at_most = x.order_literals[cell] = [x.fresh() for _ in digits[1:]]
    return AllOf(
        clause
        for digit, below, here in zip(digits, [FALSE, *at_most], [*at_most, TRUE], strict=False)
        for clause in ([-digit, here], [-digit, -below], [digit, -here, below], [-below, here])
    )


def _addition(a: _Integer, b: _Integer, bounds: dict[int, tuple[int, int]]) -> Iterator[list[int]]:
    """`bounds` has, for each sum, "c is at most that" and "c is at least that"."""
    seconds = b.sides()
    for i, a_above, a_below in a.sides():
        for j, b_above, b_below in seconds:
            at_most, at_least = bounds[i + j]
            if at_most != TRUE:
                yield [a_above, b_above, at_most]
            if at_least != TRUE:
                yield [a_below, b_below, at_least]


def _term(digits: Sequence[int], literals: Sequence[int], weight: int) -> _Integer:
    """A cell's digit times its weight. A negative weight turns the order round."""
    values = [weight * digit for digit in digits]
    if weight < 0:
        return _Integer(values[::-1], [-literal for literal in reversed(literals)])
    return _Integer(values, literals) if weight else _Integer(values[:1], [])
