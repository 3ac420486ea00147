"""At-most-one encodings.

Each is a function of some literals and a source of fresh variables, and yields clauses that can
be satisfied exactly when at most one of the literals is true. Sizes are for n literals.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import isqrt

from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError
from sudokulab.core.registry import Registry

__all__ = [
    "Encoding",
    "Fresh",
    "auto",
    "bimander",
    "commander",
    "pairwise",
    "product",
    "register",
    "registry",
    "sequential",
]

Fresh = Callable[[], int]
Encoding = Callable[[Sequence[int], Fresh], Iterable[Sequence[int]]]

_LONGEST_PAIRWISE = 16


@typed
def pairwise(literals: Sequence[int], fresh: Fresh) -> Iterable[list[int]]:
    """No two are true: n(n - 1)/2 clauses and no new variable."""
    return map(list, combinations([-literal for literal in literals], 2))


@typed
def auto(literals: Sequence[int], fresh: Fresh) -> Iterable[Sequence[int]]:
    """Pairwise up to 16 literals, and product, which is linear, for longer lists."""
    return (pairwise if len(literals) <= _LONGEST_PAIRWISE else product)(literals, fresh)


@typed
def commander(literals: Sequence[int], fresh: Fresh) -> Iterator[Sequence[int]]:
    """Groups of three, each with a commander, of which at most one is true in turn.

    Klieber and Kwon, Efficient CNF Encoding for Selecting 1 from N Objects (2007).
    About 3.5n clauses and n/2 new variables.
    """
    if len(literals) <= 6:
        yield from pairwise(literals, fresh)
        return
    commanders = []
    for group in _groups(literals, 3):
        commanders.append(fresh())
        yield from pairwise(group, fresh)
        yield [-commanders[-1], *group]
        yield from ([-literal, commanders[-1]] for literal in group)
    yield from commander(commanders, fresh)


@typed
def product(literals: Sequence[int], fresh: Fresh) -> Iterator[Sequence[int]]:
    """Lay the literals out in a square. At most one row and one column of it is in use.

    Chen, A New SAT Encoding of the At-Most-One Constraint (2010).
    About 2n + 4 sqrt(n) clauses and 2 sqrt(n) new variables.
    """
    if len(literals) <= 6:
        yield from pairwise(literals, fresh)
        return
    square = _groups(literals, isqrt(len(literals) - 1) + 1)
    rows, columns = [fresh() for _ in square], [fresh() for _ in square[0]]
    for row, group in zip(rows, square, strict=True):
        for column, literal in zip(columns, group, strict=False):
            yield from ([-literal, row], [-literal, column])
    yield from product(rows, fresh)
    yield from product(columns, fresh)


@typed
def bimander(literals: Sequence[int], fresh: Fresh) -> Iterator[Sequence[int]]:
    """Pairs, each of which sets some shared bits to its own number.

    Hölldobler and Nguyen, On SAT-Encodings of the At-Most-One Constraint (2013).
    About n log2(n/2) + n/2 clauses and log2(n/2) new variables.
    """
    pairs = _groups(literals, 2)
    bits = [fresh() for _ in range((len(pairs) - 1).bit_length())]
    for number, pair in enumerate(pairs):
        yield from pairwise(pair, fresh)
        for place, bit in enumerate(bits):
            yield from ([-literal, bit if number >> place & 1 else -bit] for literal in pair)


def native(literals: Sequence[int], fresh: Fresh) -> Iterable[list[int]]:
    """No clauses: the solver keeps the constraint whole, as MiniCard and Gluecard can.

    Liffiton and Maglalang, A Cardinality Solver: More Expressive Constraints for Free (2012).
    This function is only the name. `cnf.encode` puts a `Native` in its place.
    """
    raise UsageError("amo=native gives no clauses. It is for solving with minicard or gluecard.")


class Native:
    """Collects cardinality constraints, each as its literals and how many may be true."""

    def __init__(self) -> None:
        self.at_most: list[tuple[list[int], int]] = []

    def __call__(self, literals: Sequence[int], fresh: Fresh, bound: int = 1) -> list[list[int]]:
        if len(literals) > bound:
            self.at_most.append((list(literals), bound))
        return []


def _groups(literals: Sequence[int], size: int) -> list[Sequence[int]]:
    return [literals[start : start + size] for start in range(0, len(literals), size)]


def _from_pysat(name: str, method: str, description: str) -> Encoding:
    @typed
    def encoding(literals: Sequence[int], fresh: Fresh) -> Iterator[list[int]]:
        return at_most(1, method, literals, fresh)

    encoding.__name__ = encoding.__qualname__ = name
    encoding.__doc__ = description
    return encoding


def at_most(bound: int, method: str, literals: Sequence[int], fresh: Fresh) -> Iterator[list[int]]:
    """One of PySAT's cardinality encodings, built once for each length and then renamed."""
    template, extra = _template(bound, method, len(literals))
    variables = [*literals, *(fresh() for _ in range(extra))]
    rename = [0, *variables, *(-variable for variable in reversed(variables))]
    return ([rename[literal] for literal in clause] for clause in template)


@lru_cache(maxsize=1024)
def _template(bound: int, method: str, length: int) -> tuple[list[list[int]], int]:
    from pysat.card import CardEnc, EncType

    if length <= bound:  # PySAT would report no variables at all.
        return [], 0
    literals = list(range(1, length + 1))
    formula = CardEnc.atmost(literals, bound, top_id=length, encoding=getattr(EncType, method))
    return formula.clauses, max(formula.nv - length, 0)


sequential = _from_pysat("sequential", "seqcounter", "Sinz's sequential counter (2005).")

registry: Registry[Encoding] = Registry(
    "at-most-one encoding",
    auto,
    pairwise,
    sequential,
    commander,
    product,
    bimander,
    _from_pysat("ladder", "ladder", "Gent and Nightingale's ladder (2004)."),
    _from_pysat("bitwise", "bitwise", "A binary code for each literal (Frisch and others, 2005)."),
    _from_pysat("totalizer", "totalizer", "Bailleux and Boufkhad's totalizer (2003)."),
    _from_pysat("mtotalizer", "mtotalizer", "The modulo totalizer (Ogawa and others, 2013)."),
    _from_pysat("kmtotalizer", "kmtotalizer", "The modulo totalizer cut to the bound (2015)."),
    _from_pysat("sortnetwrk", "sortnetwrk", "Batcher's sorting network (1968)."),
    _from_pysat("cardnetwrk", "cardnetwrk", "A cardinality network (Asin and others, 2009)."),
    unlisted=[native],
)
register = registry.register
