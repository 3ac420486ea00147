"""Constraint propagation with no search, as in Simonis, Sudoku as a Constraint Problem (2005).

At every level, a cell with one digit left takes it from the cells that must differ from it. That
alone is value consistency, or forward checking. The other levels also filter each AllDifferent.
Any other primitive keeps just the digits that some filling of its cells supports.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import or_

from sudokulab.core.clock import check_time, in_time
from sudokulab.core.masks import digits_of
from sudokulab.encodings.primitives import Distinct, Primitive
from sudokulab.encodings.propagation import alldifferent
from sudokulab.encodings.propagation.filters import Filter, all_different, filter_of

LEVELS: dict[str, Filter | None] = {
    "value": None,
    "bounds": lru_cache(1 << 16)(alldifferent.bounds),
    "domain": all_different,
}


class Network:
    """Constraints that narrow domains, which are a mask for each cell.

    It serves the domains `within`, and any narrower ones. `level` filters each AllDifferent.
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
        """More constraints. From now on it serves only these domains, and narrower ones."""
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

    def shaved(self, domains: Sequence[int]) -> list[int] | None:
        """From a fixed point, take out each digit that propagation refutes, until none is left.

        The result is singleton consistent: the counterpart of probing for failed literals.
        """
        domains, before = list(domains), None
        while domains != before:
            before = list(domains)
            viable = [0] * len(domains)  # What follows from a digit that does not fail cannot fail.
            for cell in sorted(range(len(domains)), key=lambda cell: domains[cell].bit_count()):
                while untried := domains[cell] & ~viable[cell]:
                    digit = untried & -untried
                    trial = [*domains[:cell], digit, *domains[cell + 1 :]]
                    if self._settled(trial, [cell]):
                        viable = [
                            v if it & it - 1 else v | it
                            for v, it in zip(viable, trial, strict=True)
                        ]
                        continue
                    domains[cell] ^= digit
                    if not self._settled(domains, [cell]):
                        return None
        return domains

    def supported(self, domains: Sequence[int], most_nodes: int) -> list[int] | None:
        """From a fixed point, keep each digit that a solution has, or that a search gives up on."""
        kept = [0] * len(domains)
        for cell, mask in enumerate(domains):
            while untried := mask & ~kept[cell]:
                mask ^= (digit := untried & -untried)
                stack, nodes = [(domains, cell, digit)], 0
                while stack and (nodes := nodes + 1) <= most_nodes:
                    before, chosen, value = stack.pop()
                    if trial := self._settled(
                        [*before[:chosen], value, *before[chosen + 1 :]], [chosen]
                    ):
                        undecided = [n for n, it in enumerate(trial) if it & it - 1]
                        if not undecided:
                            kept, stack = list(map(or_, kept, trial)), []
                        for n in undecided[:1]:
                            stack += [(trial, n, 1 << it - 1) for it in digits_of(trial[n])]
                kept[cell] |= digit if stack else 0
        return kept if all(kept) else None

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
