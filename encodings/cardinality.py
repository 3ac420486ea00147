"""Cardinality constraints on literals, such as ExactlyOne, and their translation into clauses.

A scheme says "exactly one of these" and leaves the choice of at-most-one encoding to its caller.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain

from sudokulab.core.clock import check_time, in_time
from sudokulab.encodings.amo import Encoding, Fresh, Native, at_most
from sudokulab.encodings.literals import FALSE, TRUE

Clauses = Iterable[Sequence[int]]

_LONG = 400  # literals, beyond which one at-most-one can take seconds to encode


class Constraint(ABC):
    """A statement about some literals. Those that the givens decide are folded away."""

    __slots__ = ("_true", "literals")

    def __init__(self, literals: Iterable[int]) -> None:
        listed = list(literals)
        self._true = listed.count(TRUE)
        if self._true or FALSE in listed:
            listed = [literal for literal in listed if FALSE < literal < TRUE]
        self.literals = listed

    @abstractmethod
    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        """The clauses, among them an empty one if the statement is already false."""


class AtLeastOne(Constraint):
    """One or more of the literals is true: a plain clause."""

    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        return () if self._true else [self.literals]


class AllOf(Constraint):
    """Many plain clauses. This is far quicker than an AtLeastOne for each."""

    __slots__ = ("_lists",)

    def __init__(self, clauses: Iterable[list[int]]) -> None:
        self._lists = clauses

    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        return [
            [literal for literal in clause if literal != FALSE] if FALSE in clause else clause
            for clause in self._lists
            if TRUE not in clause
        ]


class AtMostOne(Constraint):
    """No two of the literals are true, in the at-most-one encoding that the caller chose."""

    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        if self._true:
            return [[]] if self._true > 1 else [[-literal] for literal in self.literals]
        if len(self.literals) > _LONG:
            return in_time(amo(self.literals, fresh))
        return amo(self.literals, fresh) if len(self.literals) > 1 else ()


class ExactlyOne(AtMostOne):
    """At least one, and at most one."""

    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        clauses = super().as_clauses(amo, fresh)
        return clauses if self._true else chain([self.literals[:]], clauses)


class Exactly(Constraint):
    """Just `count` of the literals are true: a sequential counter each way, or native bounds."""

    __slots__ = ("count",)

    def __init__(self, count: int, literals: Iterable[int]) -> None:
        super().__init__(literals)
        self.count = count - self._true

    def as_clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        negated = [-literal for literal in self.literals]
        for bound, literals in [
            (self.count, self.literals),
            (len(negated) - self.count, negated),
        ]:
            if bound > 0 and isinstance(amo, Native):
                yield from amo(literals, fresh, bound)
            elif bound > 0:
                yield from at_most(bound, "seqcounter", literals, fresh)
            else:
                yield from [[]] if bound < 0 else ([-literal] for literal in literals)


def clauses_of(
    constraints: Iterable[Constraint | Iterable[int]], amo: Encoding, fresh: Fresh
) -> list[list[int]]:
    """The clauses of some constraints, among which may be plain clauses."""
    clauses: list[Sequence[int]] = []
    for constraint in constraints:
        check_time()
        if not hasattr(constraint, "as_clauses"):  # Much quicker than isinstance on an ABC.
            constraint = AtLeastOne(constraint)
        clauses += constraint.as_clauses(amo, fresh)
    return [clause if type(clause) is list else list(clause) for clause in clauses]
