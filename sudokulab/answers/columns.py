"""Choose the field of a record that holds its answer, and take that field from each record."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from sudokulab.answers.grids import REASONING, grid_if_any, is_chat
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed
from sudokulab.formats.records import Column, named

Sample = Sequence[Mapping[str, Any]]

# A name such as `answer` is not among these, since a data set's own solution often has it.
OUTPUT = re.compile(
    r"(?i)(?!.*(?:expected|target|truth|gold|reference))"
    r".*(?:output|respon|repl[yi]|completion|generat|pred|attempt|assistant|model.(?:ans|sol))"
)


def named_column(sample: Sample, name: str) -> Column:
    """The column with this name. It may have fields of its own."""
    matches = named(list(_values_by_column(sample)), name)
    shared = takewhile(lambda keys: len(set(keys)) == 1, zip(*matches, strict=False))
    if not (column := tuple(keys[0] for keys in shared)):
        raise InputError(f"Both {_names(matches[:2])} are called {name!r}. Give the whole name.")
    return column


def likeliest_column(sample: Sample, puzzles: Sequence[Puzzle]) -> Column:
    """The only column of a model's outputs, or else the only one with full grids.

    Raises InputError where there are two, since one may well be the known solution.
    """
    values = _values_by_column(sample)
    known = [column for column in values if not REASONING.search(".".join(column))]
    full = [column for column in known if any(_is_full(value, puzzles) for value in values[column])]
    outputs = [
        column
        for column in known
        if any(map(is_chat, values[column]))
        or (OUTPUT.match(".".join(column)) and (column in full or _has_prose(values[column])))
    ]
    choices = [column for column in outputs if column in full] or outputs or full or known
    if len(choices) != 1:
        names = _names((choices or list(values))[:10])
        raise InputError(f"Each of {names} may hold the answers. Choose with --answers-column.")
    return choices[0]


def field_of(record: Any, column: Column) -> Any:
    """The record's value in the column, or None."""
    for key in column:
        record = record.get(key) if isinstance(record, Mapping) else None
    return record


def _values_by_column(sample: Sample) -> dict[Column, list[Any]]:
    values: dict[Column, list[Any]] = {}
    for column, value in (leaf for record in sample for leaf in _leaves(record)):
        values.setdefault(column, []).append(value)
    return values


def _leaves(record: Mapping[str, Any]) -> Iterator[tuple[Column, Any]]:
    """Each innermost field after its column. A chat is one field, however many turns it has."""
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from (((key, *column), leaf) for column, leaf in _leaves(value))
        else:
            yield (key,), value


def _is_full(value: Any, puzzles: Sequence[Puzzle]) -> bool:
    grid = grid_if_any(value, puzzles)
    return grid is not None and 0 not in grid


def _has_prose(values: list[Any]) -> bool:
    return any(re.search(r"[^\W\d]{2}", str(value or "")) for value in values)


def _names(columns: Sequence[Column]) -> str:
    return listed([repr(".".join(column)) for column in columns])
