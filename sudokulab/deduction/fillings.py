"""The ways to fill the cells of a few primitives, such as those of one rule.

There can be too many fillings to list. So a bounded search looks for one at a time, and each that
it finds is kept to answer later questions, like a residual support in arc consistency.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from sudokulab.core.board import Cells
from sudokulab.core.masks import digits_of
from sudokulab.encodings.model import Primitive
from sudokulab.encodings.propagation.filters import all_different
from sudokulab.encodings.propagation.network import Network

_MOST_NODES = 200  # in the search for one filling, after which the filling is taken to exist
_MOST_GIVEN_UP = 3  # searches for one question, after which the other candidates stay

Domains = Sequence[int]  # a bit mask of digits for each cell of the board
Case = dict[int, int]  # for some cells, a bit mask to which the domain is narrowed
Candidates = tuple[tuple[int, int], ...]  # cells and digits


def cells_of(primitives: Iterable[Primitive], within: Domains) -> Cells:
    """The primitives' variables that are not auxiliary, each once."""
    variables = (variable for primitive in primitives for variable in primitive.cells)
    return tuple(variable for variable in dict.fromkeys(variables) if variable < len(within))


class Fillings:
    """Answers questions about some primitives alone, for the domains `within` or narrower ones."""

    def __init__(self, primitives: list[Primitive], side: int, within: Domains) -> None:
        self.cells = cells_of(primitives, within)
        self._primitives, self._side, self._within = primitives, side, within
        self._auxiliary = {
            variable: (1 << size) - 1
            for primitive in primitives
            for variable, size in zip(primitive.cells, primitive.sizes, strict=False)
            if variable >= len(within)
        }
        self._found: list[int] = []  # packed fillings

    def filtered_out(self, domains: Domains) -> Candidates:
        """The candidates that propagation removes, which are all if a domain becomes empty."""
        own = self._own(domains, {})
        kept = self._network.propagated(own) or [0] * len(own)
        changes = zip(self.cells, own, kept, strict=False)
        return tuple((cell, digit) for cell, old, new in changes for digit in digits_of(old ^ new))

    def may_exist(self, domains: Domains, case: Case) -> bool:
        """False if the case is known to have no filling."""
        own = self._own(domains, case)
        return bool(self._known_supports(own)) or self._search(own) is not None

    def unsupported(self, domains: Domains, cases: Iterable[Case] = ({},)) -> Candidates:
        """The candidates that are known to be in no filling of any of the cases."""
        narrowed = [self._own(domains, case) for case in cases]
        left = self._packed(self._own(domains, {}))
        for own in narrowed:
            left &= ~self._known_supports(own)
        starts = list(filter(None, map(self._network.propagated, narrowed))) if left else []
        lost, given_up = [], 0
        while left and given_up < _MOST_GIVEN_UP:
            place, shift = divmod((left & -left).bit_length() - 1, self._side)
            left &= left - 1
            tries = ([*own[:place], own[place] & 1 << shift, *own[place + 1 :]] for own in starts)
            filling = next((found for found in map(self._search, tries) if found is not None), None)
            if filling is None:
                lost.append((self.cells[place], shift + 1))
            else:
                left, given_up = left & ~filling, given_up + (not filling)
        return tuple(lost)

    @cached_property
    def _network(self) -> Network:
        """The primitives on variables of their own: the cells, and then the auxiliary ones."""
        places = {variable: place for place, variable in enumerate([*self.cells, *self._auxiliary])}
        local = (
            primitive.moved_to(tuple(places[cell] for cell in primitive.cells), primitive.rule)
            for primitive in self._primitives
        )
        return Network(local, self._side, self._own(self._within, {}), all_different)

    def _own(self, domains: Domains, case: Case) -> list[int]:
        """The domains of the network's variables."""
        own = [domains[cell] & case.get(cell, -1) for cell in self.cells]
        return [*own, *self._auxiliary.values()]

    def _known_supports(self, own: list[int]) -> int:
        """The packed candidates of the fillings found so far that lie within these domains."""
        excluded, supports = ~self._packed(own), 0
        for filling in self._found:
            if not filling & excluded:
                supports |= filling
        return supports

    def _search(self, own: list[int]) -> int | None:
        """A new packed filling, or None if there is none, or 0 if the search gives up."""
        nodes = self._network.search(own)
        if filling := next(filter(None, islice(nodes, _MOST_NODES)), None):
            self._found.append(self._packed(filling))
            return self._found[-1]
        return 0 if list(islice(nodes, 1)) else None

    def _packed(self, own: list[int]) -> int:
        """The candidates of the cells as one integer, with `side` bits for each cell."""
        return sum([own[place] << place * self._side for place in range(len(self.cells))])
