"""Cardinality constraints on literals, which schemes are written in, and the clauses of each.

A scheme says "exactly one of these" and leaves the choice of at-most-one encoding to its caller.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain, combinations

from sudokulab.core.clock import in_time
from sudokulab.encodings.amo import Encoding, Fresh, _at_most, _Native
from sudokulab.encodings.literals import FALSE, TRUE

Clauses = Iterable[Sequence[int]]

_LONG = 400  # literals, beyond which one at-most-one can take seconds to encode


class Constraint(ABC):
    """A statement about some literals. Those that the givens decide are folded away."""

    __slots__ = ("_literals", "_true")

    def __init__(self, literals: Iterable[int]) -> None:
        listed = list(literals)
        self._true = listed.count(TRUE)
        if self._true or FALSE in listed:
            listed = [literal for literal in listed if FALSE < literal < TRUE]
        self._literals = listed

    @abstractmethod
    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        """The clauses, among them an empty one if the statement is already false."""


class AtLeastOne(Constraint):
    """One or more of the literals is true: a plain clause."""

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        return () if self._true else [self._literals]


class AllOf(Constraint):
    """Many plain clauses. This is far quicker than an AtLeastOne for each."""

    __slots__ = ("_lists",)

    def __init__(self, clauses: Iterable[list[int]]) -> None:
        self._lists = clauses

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        return [
            [it for it in clause if it != FALSE] if FALSE in clause else clause
            for clause in self._lists
            if TRUE not in clause
        ]


class AtMostOne(Constraint):
    """No two of the literals are true, in the at-most-one encoding that the caller chose."""

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        if self._true:
            return [[]] if self._true > 1 else [[-literal] for literal in self._literals]
        if len(self._literals) > _LONG:
            return in_time(amo(self._literals, fresh))
        return amo(self._literals, fresh) if len(self._literals) > 1 else ()


class ExactlyOne(AtMostOne):
    """At least one, and at most one."""

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        at_most = super()._clauses(amo, fresh)
        return at_most if self._true else chain([self._literals[:]], at_most)


class Exactly(Constraint):
    """Just `count` of the literals are true: a sequential counter each way, or native bounds."""

    __slots__ = ("_count",)

    def __init__(self, count: int, literals: Iterable[int]) -> None:
        super().__init__(literals)
        self._count = count - self._true

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        negated = [-literal for literal in self._literals]
        for bound, literals in [
            (self._count, self._literals),
            (len(negated) - self._count, negated),
        ]:
            if bound > 0 and isinstance(amo, _Native):
                yield from amo(literals, fresh, bound)
            elif bound > 0:
                yield from _at_most(bound, "seqcounter", literals, fresh)
            else:
                yield from [[]] if bound < 0 else ([-literal] for literal in literals)


class NoTwoFail(Constraint):
    """At most one of some clauses is false. This is the pairwise encoding, on conjunctions."""

    __slots__ = ("_lists",)

    def __init__(self, clauses: Sequence[list[int]]) -> None:
        self._lists = clauses

    def _clauses(self, amo: Encoding, fresh: Fresh) -> Clauses:
        return [first + second for first, second in combinations(self._lists, 2)]
