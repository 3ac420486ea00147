"""Find the puzzles in nested lists and dictionaries, from JSON, an array or a Python caller.

A list of records is read as a table. Any other list or dictionary is read item by item.
"""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats import records
from sudokulab.formats.answers import OUTPUT_NAME, is_full, keeps_givens, without_answers
from sudokulab.formats.foreign import line_refusal
from sudokulab.formats.keys import is_list_of, stated_by
from sudokulab.formats.lists import read_list
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.records import PUZZLE_NAME, Record, fields_of

Values = Iterator[tuple[int, Any]]  # each value after its line, or an Invalid for a broken one


def puzzles_in(value: Any, reading: Reading) -> Iterator[Entry]:
    """Every puzzle in `value`, or at least one Invalid."""
    try:
        if isinstance(value, Invalid):
            yield value
        elif fields := fields_of(value):
            yield from _in_object(fields, reading)
        elif found := records.read_value(value, reading):
            reading.refuse_column()
            posed = [entry for entry in found if len(found) > 3 or not is_full(entry)]
            yield from posed or found  # A full grid beside a few others is an answer or an example.
        else:
            yield from puzzles_in_items(((reading.line, item) for item in value), reading)
    except (InputError, UsageError) as error:
        yield reading.invalid(error)


def puzzles_in_list(items: Values, reading: Reading) -> Iterator[Entry]:
    """The puzzles of a list that is a whole file. It is streamed if it is too long for one grid."""
    head = list(islice(items, MAX_SIDE + 1))
    if are_cells := len(str(head[0][1])) < 10:
        head += islice(items, MAX_SIDE**2)
    lines, values = zip(*head, strict=True)
    is_short = are_cells or len(head) <= MAX_SIDE
    if is_short and (entry := read_list(list(values), lines, reading.at(lines[0]))):
        reading.refuse_column()
        return iter([entry])
    return puzzles_in_items(chain(head, items), reading)


def puzzles_in_items(items: Values, reading: Reading) -> Iterator[Entry]:
    """The puzzles of a list's items, or of JSON lines. Items that share a line are numbered."""
    items = ((line, _numbered(item) if _is_table_row(item) else item) for line, item in items)
    head = list(islice(items, records.SAMPLE))
    sample = [record for _, item in head if (record := fields_of(item))]
    column = records.choose_column(sample, reading) if sample and len(head) > 1 else None
    share_a_line = len({line for line, _ in head}) < len(head)
    for number, (line, item) in enumerate(chain(head, items), 1):
        here = reading.at(line).within(f"item {number}") if share_a_line else reading.at(line)
        if column and (record := fields_of(item)):
            yield records.read_record(record, column, here)
        elif isinstance(item, list) and len(item) < 4:  # as in [puzzle, solution]
            yield from puzzles_in(fields_of(item) or _numbered(item), here)
        else:
            yield from puzzles_in(item, here)


def _is_table_row(item: Any) -> bool:
    """Whether a list has a long text among short values, as [id, puzzle, solution, rating] has."""
    lengths = [len(str(value)) for value in item] if isinstance(item, list) and item else [0]
    return 3 < len(lengths) < 16 and min(lengths) < 8 < 15 < max(lengths) and str in map(type, item)


def _numbered(row: list[Any]) -> Record:
    return {str(number): value for number, value in enumerate(row, 1)}


def _in_object(data: Record, reading: Reading) -> Iterator[Entry]:
    """The puzzles of an object that is no row of a table: one record, or a collection by name."""
    held = [key for key, value in data.items() if records.holds_puzzles(key, value, reading)]
    inner = reading.stating(stated_by(data, held, reading.stated))
    if items := _as_items(data, held, reading):
        return puzzles_in(items, inner)
    if reading.column in data:
        held, inner = [str(reading.column)], replace(inner, column=None)
    elif not (held or reading.column):
        refusals = filter(None, (line_refusal(str(value)[:999]) for value in data.values()))
        keys = reprlib.repr(list(data))
        raise InputError(next(refusals, f"No puzzle is in this object, whose keys are {keys}."))
    found = _posed({key: list(puzzles_in(data[key], inner)) for key in held})
    entries = list(chain(*found.values()))
    is_named = any(map(PUZZLE_NAME.fullmatch, found)) or reading.column
    is_record = len(entries) == len(found) and (len(set(entries)) < 2 or is_named)
    column = records.choose_column([data], reading) if is_record else ()
    return iter([records.read_record(data, column, reading)] if column else entries)


def _posed(found: dict[str, list[Entry]]) -> dict[str, list[Entry]]:
    """The entries under each key, less the answers to a puzzle that has a key of its own."""
    alone = without_answers({key: found[key][0] for key in found if len(found[key]) == 1})

    def are_answers(key: str) -> bool:
        fit = (all(keeps_givens(puzzle, grid) for grid in found[key]) for puzzle in alone.values())
        return len(found[key]) == 1 or any(fit) or bool(alone and OUTPUT_NAME.search(key))

    return {key: found[key] for key in found if key in alone or not are_answers(key)}


def lists_in(data: Record) -> dict[str, list[Any]]:
    """The fields that are lists. pandas writes one as an object whose keys are numbers from 0."""
    indexed = {key: list(data[key].values()) for key in data if "0" in (fields_of(data[key]) or ())}
    return {key: value for key, value in (data | indexed).items() if isinstance(value, list)}


def _as_items(data: Record, held: list[str], reading: Reading) -> list[Any]:
    """The items of a list that is stored as an object: by numbered keys, or by columns. Else []."""
    if is_list_of(list, data.get("data")) and is_list_of(str, data.get("columns")):
        return [dict(zip(data["columns"], row, strict=False)) for row in data["data"]]
    if held and len(data) > 3 and len({re.sub("[0-9]+", "#", key) for key in data}) == 1:
        return [{"key": key, **v} if isinstance(v, dict) else v for key, v in data.items()]
    lists = lists_in(data)
    if len(lengths := {len(lists.get(key, ())) for key in held}) != 1:
        return []
    columns = {key: values for key, values in lists.items() if len(values) in lengths}
    if len(columns) < 2 or 0 in lengths:
        return []
    trial = replace(reading.for_trial(), column=None)
    first = _posed({key: list(puzzles_in(columns[key][0], trial)) for key in held})
    grids = {entry for entry in chain(*first.values()) if isinstance(entry, Puzzle)}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return rows if len(grids) == 1 or (grids and reading.column) else []
