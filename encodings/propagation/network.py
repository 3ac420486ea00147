"""Constraint propagation to a fixed point, and a depth-first search that uses it.

At every level, a cell with one digit left takes it from the cells that must differ from it. That
alone is value consistency, or forward checking. The other levels also filter each AllDifferent, as
in Simonis, Sudoku as a Constraint Problem (2005). Other primitives have filters in `filters.py`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from random import Random

from sudokulab.core.clock import check_time, in_time
from sudokulab.core.masks import digits_of
from sudokulab.encodings.constraints.primitives import Distinct, Primitive
from sudokulab.encodings.propagation import alldifferent
from sudokulab.encodings.propagation.filters import Filter, all_different, filter_of

LEVELS: dict[str, Filter | None] = {
    "value": None,
    "bounds": lru_cache(1 << 16)(alldifferent.bounds),
    "domain": all_different,
}


class Network:
    """Constraints that narrow domains, which are a mask for each cell.

    Its filters are built for the domains `within`, so later calls must pass those or narrower ones.
    `level` is the filter for each AllDifferent.
    """

    def __init__(
        self,
        constraints: Iterable[Primitive],
        side: int,
        within: Sequence[int],
        level: Filter | None,
    ) -> None:
        self._side, self._level = side, level
        self._groups: list[list[Sequence[int]]] = [[] for _ in within]  # of cells that differ
        self._watchers: list[list[int]] = [[] for _ in within]
        self._filters: list[tuple[Sequence[int], Filter]] = []
        self.add(constraints, within)

    def add(self, constraints: Iterable[Primitive], within: Sequence[int]) -> None:
        """Add constraints. Later calls must pass these domains, or narrower ones."""
        for primitive in in_time(constraints):
            cells, narrow = primitive.cells, self._level
            if isinstance(primitive, Distinct):
                for cell in cells:
                    self._groups[cell].append(cells)
                narrow = narrow if len(cells) > 2 else None  # Forward checking does it all.
            else:
                narrow = filter_of(primitive, self._side, within)
            if narrow:
                for cell in cells:
                    self._watchers[cell].append(len(self._filters))
                self._filters.append((cells, narrow))

    def propagated(self, domains: Sequence[int]) -> list[int] | None:
        """The domains at the fixed point, or None if one becomes empty."""
        return self._settled(list(domains), range(len(domains))) if all(domains) else None

    def narrowed(self, domains: Sequence[int], cell: int, mask: int) -> list[int] | None:
        """The next fixed point, if one cell of a fixed point is narrowed to this mask."""
        return self._settled([*domains[:cell], mask, *domains[cell + 1 :]], [cell])

    def search(
        self, domains: Sequence[int], random: Random | None = None
    ) -> Iterator[list[int] | None]:
        """An item for each node of a depth-first search: the domains of a solution, or else None.

        It branches on the first open cell and its highest digit, or with `random` on any.
        """
        stack = [partial(self.propagated, domains)]
        while stack:
            node = stack.pop()() or []
            undecided = [cell for cell, mask in enumerate(node) if mask & mask - 1]
            yield node if node and not undecided else None
            if undecided:
                cell = random.choice(undecided) if random else undecided[0]
                digits = digits_of(node[cell])
                for digit in random.sample(digits, len(digits)) if random else digits:
                    stack.append(partial(self.narrowed, node, cell, 1 << digit - 1))

    def _settled(self, domains: list[int], changed: Iterable[int]) -> list[int] | None:
        """Narrow in place after a change to some cells. Forward checking always goes first."""
        queue, waiting = list(changed), set[int]()
        while self._forward_checked(domains, queue):
            check_time()
            for cell in queue:
                waiting.update(self._watchers[cell])
            queue = []
            while not queue:
                if not waiting:
                    return domains
                cells, narrow = self._filters[waiting.pop()]
                if not (kept := narrow(masks := tuple([domains[cell] for cell in cells]))):
                    return None
                for cell, mask in zip(cells, kept, strict=True) if kept != masks else ():
                    if domains[cell] & ~mask:
                        domains[cell] &= mask
                        queue.append(cell)
        return None

    def _forward_checked(self, domains: list[int], queue: list[int]) -> bool:
        """False if a domain is empty. Each cell that changes joins the queue."""
        for cell in queue:
            if not (digit := domains[cell]):
                return False
            if not digit & digit - 1:
                for group in self._groups[cell]:
                    for peer in group:
                        if domains[peer] & digit and peer != cell:
                            domains[peer] ^= digit
                            queue.append(peer)
        return True
