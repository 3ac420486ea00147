"""Choose the field of a record that holds its answer, and take that field from each record."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from sudokulab.answers.grids import grid_if_any
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed
from sudokulab.formats import records
from sudokulab.formats.answers import OUTPUT_NAME, SOLUTION_NAME
from sudokulab.formats.records import Column

_KNOWN_TO_BE_RIGHT = re.compile(r"(?i)solution|target|truth|label|gold|expected|reference")


def named_column(sample: Sequence[Mapping[str, Any]], name: str) -> Column:
    """The column with this name. It may have fields of its own, as a chat has turns."""
    known = dict.fromkeys(column for record in sample for column, _ in records.leaves(record))
    matches = records.named(list(known), name)
    shared = takewhile(lambda keys: len(set(keys)) == 1, zip(*matches, strict=False))
    if not (column := tuple(keys[0] for keys in shared)):
        raise InputError(f"Both {_names(matches[:2])} are called {name!r}. Give the whole name.")
    return column


def likeliest_column(sample: Sequence[Mapping[str, Any]], puzzles: Sequence[Puzzle]) -> Column:
    """The column with full grids or with an answer's name. An output goes before a solution."""
    fields = [pair for record in sample for pair in records.leaves(record)]
    full = {column for column, value in fields if all(grid_if_any(value, puzzles) or [0])}
    known = list(dict.fromkeys(column for column, _ in fields))

    def rank(column: Column) -> tuple[bool, ...]:
        name = ".".join(column)
        is_likely = column in full or names_answers(name)
        return is_likely, not _KNOWN_TO_BE_RIGHT.search(name), column in full, names_answers(name)

    highest = max(map(rank, known))
    best, *rivals = [column for column in known if rank(column) == highest]
    if rivals:
        names = _names([best, *rivals[:9]])
        raise InputError(f"Each of {names} may hold the answers. Choose with --answers-column.")
    return best


def names_answers(name: str) -> bool:
    """Whether a column's name is like `answer`, `solution` or `model_output`."""
    return bool(OUTPUT_NAME.search(name) or SOLUTION_NAME.fullmatch(name))


def field_of(record: Any, column: Column) -> Any:
    """The record's value in the column, or None. Of a whole chat it is the last turn."""
    for key in column:
        record = (record if isinstance(record, dict) else records.fields_of(record) or {}).get(key)
    return record[-1] if isinstance(record, list) and records.fields_of(record) else record


def _names(columns: Sequence[Column]) -> str:
    return listed([repr(".".join(column)) for column in columns])
