"""Variable encodings: the ways in which a cell becomes Boolean variables.

Each is a function of the digits that a cell may hold, in ascending order, and a source of fresh
variables. Sizes are for one cell with n digits.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from sudokulab.core.arguments import typed
from sudokulab.core.registry import Registry
from sudokulab.encodings import amo

__all__ = ["Code", "Encoding", "direct", "log", "order", "register", "registry"]


class Code(NamedTuple):
    """What the variables of one cell mean.

    holds    for each digit, literals that are all true exactly when the cell holds it
    clauses  they leave just one assignment of the variables for each digit
    at_most  optional: for each digit but the last, a literal that says the cell holds no more.
             Sums and tables then use the order
    """

    holds: Sequence[Sequence[int]]
    clauses: Iterable[Sequence[int]] = ()
    at_most: Sequence[int] | None = None


Encoding = Callable[[Sequence[int], amo.Fresh], Code]


@typed
def direct(digits: Sequence[int], fresh: amo.Fresh) -> Code:
    """De Kleer, A Comparison of ATMS and CSP Techniques (1989): n variables, one for each digit.

    Only here is "the cell holds this digit" one literal, so only this encoding takes a scheme.
    The scheme's way to say "exactly one" then stands in for these clauses.
    """
    literals = [fresh() for _ in digits]
    holds = [[literal] for literal in literals]
    return Code(holds, chain([literals], amo.pairwise(literals, fresh)))


@typed
def order(digits: Sequence[int], fresh: amo.Fresh) -> Code:
    """Tamura and others, Compiling Finite Linear CSP into SAT (2009): n - 1 variables.

    Each says that the cell holds at most some digit, and implies the next.
    """
    at_most = [fresh() for _ in digits[:-1]]
    lower_bounds = [[], *([-bound] for bound in at_most)]
    upper_bounds = [*([bound] for bound in at_most), []]
    holds = [lower + upper for lower, upper in zip(lower_bounds, upper_bounds, strict=True)]
    return Code(holds, ([-bound, following] for bound, following in pairwise(at_most)), at_most)


@typed
def log(digits: Sequence[int], fresh: amo.Fresh) -> Code:
    """Iwama and Miyazaki, SAT-Variable Complexity of Hard Combinatorial Problems (1994).

    About log2(n) variables spell the digit's place among `digits` in binary, lowest bit first.
    A clause rules out each number that is left over.
    """
    bits = [fresh() for _ in range((len(digits) - 1).bit_length())]
    numbers = [
        [bit if number >> place & 1 else -bit for place, bit in enumerate(bits)]
        for number in range(2 ** len(bits))
    ]
    used, left_over = numbers[: len(digits)], numbers[len(digits) :]
    return Code(used, ([-bit for bit in number] for number in left_over))


registry: Registry[Encoding] = Registry("variable encoding", direct, order, log)
register = registry.register
