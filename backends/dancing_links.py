"""The public function that solves any exact-cover problem, with `handwritten/links.py`."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain

from sudokulab.backends.handwritten import links
from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError

__all__ = ["solve"]


@typed
def solve(
    rows: Sequence[Sequence[Hashable]],
    primary: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] = (),
) -> Iterator[list[int]]:
    """Yield each set of rows that covers every primary column once, and no secondary one twice.

    A row lists its columns, which may be any hashable values, and a solution lists its rows by
    index. Unless `primary` is given, every column that is not secondary is primary. As in Knuth's
    algorithm, a row without a primary column is never chosen.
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
    search = links.Search(rows, list(required), list(optional))
    return (sorted(chosen) for chosen in search.solutions())
