"""A general exact-cover solver: Algorithm X on dancing links, with secondary columns."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from sudokulab.backends.handwritten import links
from sudokulab.backends.handwritten.jit import HAVE_NUMBA, announcing
from sudokulab.core.errors import UsageError

__all__ = ["solve"]

_WORK = 5_000_000 if HAVE_NUMBA else 20_000  # for one slice of a search, in columns scanned


def solve(
    rows: Sequence[Sequence[Hashable]],
    primary: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] = (),
) -> Iterator[list[int]]:
    """Each set of rows, by index, with every primary column once and no secondary one twice.

    A row lists its columns, which may be any hashable values. Unless `primary` is given, it is
    every column that some row has and that is not secondary. As with Knuth, a row without a
    primary column is never chosen.
    """
    optional = dict.fromkeys(secondary)
    if primary is None:
        primary = (column for column in chain(*rows) if column not in optional)
    required = dict.fromkeys(primary)
    if both := required.keys() & optional:
        raise UsageError(f"The column {both.pop()!r} is both primary and secondary.")
    known = {*required, *optional}
    for index, row in enumerate(rows):
        if len(known.intersection(row)) < len(row):
            raise UsageError(f"Row {index} repeats a column, or has one that was not declared.")
    search = _Search(rows, list(required), list(optional))
    return (sorted(search.rows()) for it in search.outcomes() if it == links.SOLVED)


class _Search:
    """One problem in links, and how far its search has come."""

    def __init__(
        self,
        rows: Sequence[Sequence[Hashable]],
        primary: Sequence[Hashable],
        secondary: Sequence[Hashable],
    ) -> None:
        _prepare()
        self.columns = [*primary, *secondary]
        number = {column: index for index, column in enumerate(self.columns)}
        entries = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int64)
        lengths = np.fromiter(map(len, rows), np.int64)
        self.links = links.link(entries, lengths, len(primary), len(self.columns))
        self.path = np.zeros(len(primary) + 1, np.int64)
        self.state = np.zeros(5, np.int64)

    def outcomes(self, steps: int | None = None) -> Iterator[int]:
        """How each slice ended. Between two, Python can look at the clock and at Ctrl-C."""
        steps = steps or _WORK // (len(self.columns) + 100) + 1
        while (
            outcome := links.advance(self.links, self.path, self.state, steps)
        ) != links.EXHAUSTED:
            yield outcome

    def nodes(self) -> links.Numbers:
        """A node of each row that is chosen now."""
        return self.path[: self.state[links.LEVEL]]

    def rows(self) -> list[int]:
        """The rows that are chosen now."""
        chosen: list[int] = self.links[self.nodes(), links.ROW].tolist()
        return chosen


@cache
def _prepare() -> None:
    with announcing("dlx"):
        one = np.ones(1, np.int64)
        links.advance(links.link(one - 1, one, 1, 1), one, np.zeros(5, np.int64), 1)
