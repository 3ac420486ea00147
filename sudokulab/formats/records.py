"""Read a table or a list of records: choose the puzzle's column once, then make an entry a record.

A record is a dictionary. A column is a path of keys into it, written as in `metadata.puzzle`.
"""

import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sudokulab.core.errors import InputError, UsageError, unknown
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.wording import listed
from sudokulab.formats.answers import SOLUTION_NAME, is_open, without_answers
from sudokulab.formats.coordinates import givens_in
from sudokulab.formats.guess import guess_puzzles
from sudokulab.formats.keys import DETAILS, MISSING, is_list_of, stated_by
from sudokulab.formats.lists import read_list, resembles_puzzle
from sudokulab.formats.reading import Entry, Reading, singly
from sudokulab.formats.stored import is_stored, read_stored, with_details

Record = dict[str, Any]
Column = tuple[str, ...]

SAMPLE = 50  # the records at the start of a file that decide its column

PUZZLE_NAME = re.compile(r"(?i)(?:puzzle|quiz(?:ze)?|given|clue|sudoku|unsolved)s?")
_GRID = re.compile(rf"{PUZZLE_NAME.pattern}|board|grid|question|problem|input")
_NO_PUZZLE = re.compile(rf"{SOLUTION_NAME.pattern}|(?:.*_|uu)?id|index|columns|{'|'.join(DETAILS)}")


def fields_of(value: Any) -> Record | None:
    """The value as a record, or None if it is none. The fields of a chat are its turns."""
    if isinstance(value, dict):
        return None if is_stored(value) else {str(name): item for name, item in value.items()}
    if not (is_list_of(dict, value) and all(map(_is_turn, value))):
        return None
    fields, counts = {}, Counter[str]()
    for turn in value:
        counts[role := str(turn.get("role", turn.get("from")))] += 1
        fields[f"{role} {counts[role]}"] = turn
    return fields


def _is_turn(item: Record) -> bool:
    return item.keys() >= {"from", "value"} or item.keys() - {"name", "role"} == {"content"}


def _name_rank(column: Column) -> int:
    """How surely a name is the puzzle's: 2 for `puzzle`, 1 for `my_puzzle` or `grid`, or else 0."""
    return 2 if PUZZLE_NAME.fullmatch(column[-1]) else 1 if _GRID.search(column[-1]) else 0


def holds_puzzles(key: str, value: Any, reading: Reading) -> bool:
    """Whether there is a puzzle, even a damaged one, anywhere in a field."""
    if _NO_PUZZLE.fullmatch(key):
        return False
    if isinstance(value, dict):
        inner = (holds_puzzles(str(name), item, reading) for name, item in value.items())
        return is_stored(value) or any(inner)
    if isinstance(value, list):
        is_one = resembles_puzzle(value) or (PUZZLE_NAME.search(key) and givens_in(value))
        return bool(is_one) or any(holds_puzzles(key, item, reading) for item in value)
    is_text = isinstance(value, str | int) and len(str(value)) >= 14
    return is_text and any(guess_puzzles([str(value)], reading.within().for_trial()))


def read_value(value: Any, reading: Reading) -> list[Entry]:
    """The entries of a text or of one puzzle's data, or none if the value is a collection."""
    if is_stored(value):
        return [read_stored(value, reading)]
    if isinstance(value, list | dict) and value:
        entry = read_list(value, (), reading) if isinstance(value, list) else None
        return [entry] if entry else []
    if value is None or MISSING.fullmatch(str(value).strip()):
        raise InputError("The puzzle is missing here.")
    # The second try reports text that is far from a puzzle.
    for is_among_data in (True, False) if isinstance(value, str | int) else ():
        within = replace(reading.within(), is_among_data=is_among_data)
        if found := list(singly(guess_puzzles([str(value)], within))):
            return found
    raise InputError(f"Expected a puzzle, but found {reprlib.repr(value)}.")


def choose_column(sample: Sequence[Record], reading: Reading) -> Column:
    """The column that holds the puzzles, or () if none does. Raises InputError if two may."""
    known = list(dict.fromkeys(column for record in sample for column, _ in leaves(record)))
    if reading.column and len(known := named(known, reading.column)) == 1:
        return known[0]
    allowed = set(known)
    rows = [_grids_by_column(record, allowed, reading.for_trial()) for record in sample]
    # A puzzle gives its column three votes, and a full or damaged grid gives it one.
    votes = Counter[Column]()
    for row in rows:
        votes.update({column: 3 if is_open(entry) else 1 for column, entry in row.items()})
    if posed := [column for column in votes if not _has_part(column, reading.answers)]:
        votes = Counter({column: votes[column] for column in posed})
    leaders = [column for column in votes if 2 * votes[column] > max(votes.values())]
    best = max(leaders, key=lambda column: (_name_rank(column), votes[column]), default=())
    differing = Counter(other for row in rows for other in leaders if _differ(row, best, other))
    if rivals := [other for other in differing if 2 * differing[other] > len(rows)]:
        names = listed([repr(".".join(column)) for column in [best, *rivals]])
        is_tied = any(_name_rank(rival) == _name_rank(best) for rival in rivals)
        if is_tied and not best[0].isdecimal():
            raise InputError(f"The columns {names} hold grids. Choose one with --column.")
        reading.notice(f"The columns {names} hold grids. The first is read. --column settles it.")
    return best


def read_record(record: Record, column: Column, reading: Reading) -> Entry:
    """The one entry of a record, with the other fields as its `meta`."""
    value: Any = record
    for key in column:
        holder = fields_of(value) or {}
        value, reading = holder.get(key), reading.stating(stated_by(holder, [key], reading.stated))
    try:
        entry = with_details(_only_entry(value, reading), holder)
    except (InputError, UsageError) as error:
        entry = reading.invalid(error)
    return replace(entry, meta={**entry.meta, **_without(record, column)})


def _only_entry(value: Any, reading: Reading) -> Entry:
    """The puzzle of a field. In a prompt, stray numbers may stand beside it."""
    found = read_value(value, reading)
    puzzles = list(filter(is_open, found))
    damaged = [entry for entry in found if isinstance(entry, Invalid)]
    best = puzzles or damaged[:1] or found
    if len(set(best)) != 1:
        raise InputError("This field holds several grids, and a record has one puzzle.")
    if puzzles and damaged:
        reading.notice("Numbers beside the puzzle in its field, which are no grid, are not read.")
    return best[0]


def leaves(
    record: Mapping[str, Any], as_record: Callable[[Any], Record | None] = fields_of
) -> Iterator[tuple[Column, Any]]:
    """Each innermost field after its column. `as_record` gives a value's own fields, if any."""
    for key, value in record.items():
        if inner := as_record(value):
            yield from (((key, *column), leaf) for column, leaf in leaves(inner, as_record))
        else:
            yield (key,), value


def named(known: list[Column], name: str) -> list[Column]:
    """The column with this name, or else those that have it as a part, in any case."""
    names = {column: ".".join(column) for column in known}
    exact = [column for column in known if names[column] == name]
    partly = [column for column in known if _has_part(column, name)]
    if not partly:
        raise InputError(str(unknown("column", name, list(names.values())[:30])))
    return exact or partly


def _has_part(column: Column, name: str) -> bool:
    return bool(name) and f".{name}.".lower() in f".{'.'.join(column)}.".lower()


def _grids_by_column(record: Record, known: set[Column], reading: Reading) -> dict[Column, Entry]:
    """Each field's entry, for the fields that hold one puzzle and not an answer to another."""
    found = {}
    for column, value in leaves(record):
        is_named = PUZZLE_NAME.fullmatch(column[-1]) and isinstance(value, str) and len(value) > 3
        if column in known and (is_named or holds_puzzles(column[-1], value, reading)):
            try:
                found[column] = _only_entry(value, reading)
            except (InputError, UsageError) as error:
                if not isinstance(value, list):  # A list of puzzles is a collection.
                    found[column] = reading.invalid(error)
    return without_answers(found)


def _differ(row: dict[Column, Entry], first: Column, second: Column) -> bool:
    """Whether the second column holds a puzzle in this row, and the first holds another."""
    one, other = row.get(first), row.get(second)
    return isinstance(one, Puzzle) and isinstance(other, Puzzle) and one.givens != other.givens


def _without(record: Record, column: Column) -> Record:
    """The record less one field. A chat stays whole."""
    key, *rest = column
    if rest and isinstance(record.get(key), dict):
        return record | {key: _without(record[key], tuple(rest))}
    return record if rest else {name: value for name, value in record.items() if name != key}
