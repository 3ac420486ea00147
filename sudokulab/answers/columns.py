"""Choose the field of a record that holds its answer, and take that field from each record."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from sudokulab.answers.grids import REASONING, grid_if_any, is_chat
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed
from sudokulab.formats.records import Column, leaves, named

Sample = Sequence[Mapping[str, Any]]

# A name such as `answer` is not among these, since a data set's own solution often has it.
OUTPUT = re.compile(
    r"(?i)(?!.*(?:expected|target|tru[et]|gold|reference|correct|label|(?<![a-z])id$))"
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
    """The only column of a model's outputs, or else the only one with attempts at a grid.

    Raises InputError where there are two, since one may well be the known solution.
    """
    values = _values_by_column(sample)
    known = [column for column in values if not REASONING.search(".".join(column))]
    attempts = [c for c in known if any(_is_attempt(value, puzzles) for value in values[c])]
    outputs = [column for column in known if _holds_outputs(column, values[column])]
    choices = [column for column in outputs if column in attempts] or outputs or attempts or known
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
    for column, value in (leaf for record in sample for leaf in leaves(record, _as_record)):
        values.setdefault(column, []).append(value)
    return values


def _as_record(value: Any) -> dict[str, Any] | None:
    """Only an object has fields here. A chat is one field, however many turns it has."""
    return value if isinstance(value, dict) else None


def _is_attempt(value: Any, puzzles: Sequence[Puzzle]) -> bool:
    """Whether the value has a grid that is none of the puzzles, or the digits of half a grid."""
    if grid := grid_if_any(value, puzzles):
        return all(grid != puzzle.givens for puzzle in puzzles)
    return 2 * sum(map(str.isdigit, str(value))) > max(len(puzzles[0].givens), 40)


def _holds_outputs(column: Column, values: list[Any]) -> bool:
    """Whether a column has chats, or is named for outputs and does not count them."""
    are_counts = all(re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", str(value)) for value in values)
    return any(map(is_chat, values)) or bool(OUTPUT.match(".".join(column)) and not are_counts)


def _names(columns: Sequence[Column]) -> str:
    return listed([repr(".".join(column)) for column in columns])
