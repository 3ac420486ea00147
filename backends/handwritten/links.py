"""Knuth's Algorithm X on dancing links (Dancing Links, 2000), in arrays that Numba can compile.

Node 0 is the root, nodes 1 to n are the column headers, and the rest are the 1s of the matrix.
Each node is a row of `links`. The primary headers form a ring with the root. A secondary header
links to itself, so its column can be covered but is never chosen.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends.handwritten.jit import HAVE_NUMBA, announcing, compiled, inner, interpreted

_WORK = {True: 5_000_000, False: 20_000}  # columns scanned in one slice, compiled or not

Links = NDArray[np.int32]
Numbers = NDArray[np.int64]

LEFT, RIGHT, UP, DOWN, COLUMN, ROW, SIZE = range(7)  # the fields of a node
LEVEL, RETREATING, NODES, GUESSES, BACKTRACKS = range(5)  # the fields of `state`
TRIED, DEAD_END, SOLVED, EXHAUSTED = range(4)  # what `advance` did last


@compiled
def link(links: Links, entries: Numbers, lengths: Numbers, primary: int, columns: int) -> None:
    """Build the links. `entries` has each row's columns in turn. Primary columns are lowest."""
    for head in range(columns + 1):
        links[head, UP] = links[head, DOWN] = links[head, COLUMN] = head
        links[head, LEFT] = (head + primary) % (primary + 1) if head <= primary else head
        links[head, RIGHT] = (head + 1) % (primary + 1) if head <= primary else head
    first = columns + 1
    for row in range(len(lengths)):
        for offset in range(lengths[row]):
            node = first + offset
            head = entries[node - columns - 1] + 1
            links[node, LEFT] = first + (offset + lengths[row] - 1) % lengths[row]
            links[node, RIGHT] = first + (offset + 1) % lengths[row]
            links[node, UP], links[node, DOWN] = links[head, UP], head
            links[node, COLUMN], links[node, ROW] = head, row
            links[links[head, UP], DOWN] = node
            links[head, UP] = node
            links[head, SIZE] += 1
        first += lengths[row]


@inner
def cover(links: Links, head: int) -> None:
    """Unlink a column, and each of its rows from every other column."""
    links[links[head, RIGHT], LEFT] = links[head, LEFT]
    links[links[head, LEFT], RIGHT] = links[head, RIGHT]
    row = links[head, DOWN]
    while row != head:
        node = links[row, RIGHT]
        while node != row:
            links[links[node, DOWN], UP] = links[node, UP]
            links[links[node, UP], DOWN] = links[node, DOWN]
            links[links[node, COLUMN], SIZE] -= 1
            node = links[node, RIGHT]
        row = links[row, DOWN]


@inner
def uncover(links: Links, head: int) -> None:
    """Undo `cover`, in exactly the reverse order. The unlinked nodes still know their places."""
    row = links[head, UP]
    while row != head:
        node = links[row, LEFT]
        while node != row:
            links[links[node, COLUMN], SIZE] += 1
            links[links[node, DOWN], UP] = node
            links[links[node, UP], DOWN] = node
            node = links[node, LEFT]
        row = links[row, UP]
    links[links[head, RIGHT], LEFT] = head
    links[links[head, LEFT], RIGHT] = head


@inner
def shortest_column(links: Links) -> int:
    """The primary column with the fewest rows. The scan stops at a column with at most one."""
    best = head = links[0, RIGHT]
    while head != 0 and links[best, SIZE] > 1:
        if links[head, SIZE] < links[best, SIZE]:
            best = head
        head = links[head, RIGHT]
    return int(best)


@inner
def next_row(links: Links, path: Numbers, state: Numbers) -> int:
    """Backtrack to the deepest column with an untried row, and return that row, or 0 if none."""
    while state[LEVEL] > 0:
        state[LEVEL] -= 1
        row = path[state[LEVEL]]
        node = links[row, LEFT]
        while node != row:
            uncover(links, links[node, COLUMN])
            node = links[node, LEFT]
        if links[row, DOWN] != links[row, COLUMN]:
            return int(links[row, DOWN])
        uncover(links, links[row, COLUMN])
    return 0


@compiled
def advance(links: Links, path: Numbers, state: Numbers, steps: int) -> int:
    """Search for some steps, or up to a solution. `path` holds a node of each row chosen."""
    outcome = TRIED
    for _ in range(steps):
        if state[RETREATING]:
            row = next_row(links, path, state)
            if row == 0:
                return EXHAUSTED
        else:
            state[NODES] += 1
            state[RETREATING] = 1
            if links[0, RIGHT] == 0:
                return SOLVED
            head = shortest_column(links)
            if links[head, SIZE] == 0:
                state[BACKTRACKS] += 1
                outcome = DEAD_END
                continue
            cover(links, head)
            row = links[head, DOWN]
        node = links[row, RIGHT]
        while node != row:
            cover(links, links[node, COLUMN])
            node = links[node, RIGHT]
        path[state[LEVEL]] = row
        state[LEVEL] += 1
        state[GUESSES] += links[links[row, COLUMN], SIZE] > 1
        state[RETREATING], outcome = 0, TRIED
    return outcome


class Search:
    """An exact-cover search that can be run a few steps at a time."""

    def __init__(
        self,
        rows: Sequence[Sequence[Hashable]],
        primary: Sequence[Hashable],
        secondary: Sequence[Hashable],
        is_compiled: bool = True,
    ) -> None:
        self._is_compiled = is_compiled and HAVE_NUMBA
        build, self._advance = kernel(self._is_compiled)
        self.columns = [*primary, *secondary]
        number = {column: index for index, column in enumerate(self.columns)}
        entries = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int64)
        lengths = np.fromiter(map(len, rows), np.int64)
        self.links = np.zeros((1 + len(self.columns) + len(entries), 8), np.int32)
        build(*self._views(self.links, entries, lengths), len(primary), len(self.columns))
        self.path = np.zeros(len(primary) + 1, np.int64)
        self.state = np.zeros(5, np.int64)

    def solutions(self, poll: Callable[[], None] = lambda: None) -> Iterator[list[int]]:
        """The rows of each solution. `poll` is called between slices, to check the clock."""
        for outcome in self.outcomes(_WORK[self._is_compiled] // (len(self.columns) + 100) + 1):
            if outcome == SOLVED:
                yield self.rows()
            poll()

    def outcomes(self, steps: int) -> Iterator[int]:
        """Search in slices of this many steps, and yield how each slice ended."""
        views = self._views(self.links, self.path, self.state)
        while (outcome := self._advance(*views, steps)) != EXHAUSTED:
            yield outcome

    def _views(self, *arrays: NDArray[Any]) -> Sequence[Any]:
        """The arrays as the kernel wants them. Plain Python indexes a memoryview much faster."""
        return arrays if self._is_compiled else [array.data for array in arrays]

    def counters(self) -> dict[str, int]:
        """The nodes, guesses and backtracks so far."""
        counts = self.state[NODES:].tolist()
        return dict(zip(["nodes", "guesses", "backtracks"], counts, strict=True))

    def nodes(self) -> Numbers:
        """One node of each row in the current partial solution."""
        return self.path[: self.state[LEVEL]]

    def rows(self) -> list[int]:
        """The indices of the rows in the current partial solution."""
        chosen: list[int] = self.links[self.nodes(), ROW].tolist()
        return chosen


@cache
def kernel(is_compiled: bool) -> tuple[Any, Any]:
    """`link` and `advance`, either compiled and ready to call or as plain Python."""
    if not is_compiled:
        return interpreted(link), interpreted(advance)
    with announcing("dlx"):
        one, links = np.ones(1, np.int64), np.zeros((3, 8), np.int32)
        link(links, one - 1, one, 1, 1)
        advance(links, one, np.zeros(5, np.int64), 1)
    return link, advance
