"""Cut a file of answers, or a column of the puzzles' own file, into one answer for each puzzle.

An answer that holds no grid keeps its place, so that the later ones stay with their puzzles.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from sudokulab.answers import columns
from sudokulab.answers.grids import grid_if_any
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats import csv_files, source
from sudokulab.formats.guess import guess_puzzles
from sudokulab.formats.json_files import json_values
from sudokulab.formats.read import read_bytes
from sudokulab.formats.reading import Entry, Reading, singly
from sudokulab.formats.records import SAMPLE, fields_of
from sudokulab.formats.source import MAX_TEXT, TOO_LONG, Text
from sudokulab.formats.stored import is_stored

Numbered = Iterator[tuple[int, Any]]  # values, each after its line

_ARRAY_OR_ZIP = (b"\x93NUMPY", b"PK\x03\x04")
_COLUMN_NAME = re.compile(r"|[^\W\d][\w.()/-]*(?: [\w.()/-]+)?|[0-9]{1,2}")
_PROSE = re.compile(r"(?m)^(?!#).*[a-z]{2}")


class Answer(NamedTuple):
    """An answer's place, and its text or data. The value is an Invalid if it cannot be read."""

    source: str
    value: Any


def answers_in_column(entries: Iterator[Entry], name: str) -> Iterator[Answer]:
    """The answer in each entry's `meta`. Raises InputError if the first entries have none."""
    head = list(islice(entries, SAMPLE))
    column = columns.named_column([entry.meta for entry in head], name)
    return (Answer(e.source, columns.field_of(e.meta, column)) for e in chain(head, entries))


def answers_in_file(path: str, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """The answers of a file, of `-`, or of a folder that has a file for each.

    `puzzles` are the first few of the input. They show what size a grid has.
    """
    is_folder = Path(path).is_dir()
    for name in map(str, source.files_in(Path(path))) if is_folder else [path]:
        here = replace(reading, name="<stdin>" if name == "-" else name, is_latin=True)
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
                yield from _in_bytes(source.byte_chunks(stream), is_folder, puzzles, here)
        except InputError as error:
            raise InputError(f"{here.name}: {error}") from None


def _in_bytes(
    chunks: Iterator[bytes], is_one: bool, puzzles: Sequence[Puzzle], reading: Reading
) -> Iterator[Answer]:
    head = next(chunks, b"")
    if head.startswith(_ARRAY_OR_ZIP):
        return map(_as_answer, singly(read_bytes(chain([head], chunks), reading)))
    text = Text(source.plain_text(source.decode(chain([head], chunks))))
    if is_one:
        return iter([_whole(text, reading)])
    values = _json(text.rewound(), puzzles, reading) or _table(text.rewound(), reading)
    text.is_on_trial = False
    if not values:
        return _in_free_text(text.rewound(), puzzles, reading)
    return (Answer(reading.place(line), value) for line, value in _fields(values, puzzles, reading))


def _json(text: Text, puzzles: Sequence[Puzzle], reading: Reading) -> Numbered | None:
    """The values of JSON lines, or the items of a list or an object that is the whole file."""
    if not (found := json_values(text, reading)):
        return None
    values, is_list = found
    (line, first), *others = head = list(islice(values, 2))
    if len(puzzles) == 1:
        is_part_of_a_grid = is_list and not (_record(first) or grid_if_any(first, puzzles))
        return None if is_part_of_a_grid else chain(head, values)
    if isinstance(first, dict) and not (is_list or others or is_stored(first)):
        lists = [value for value in first.values() if isinstance(value, list)]
        return ((line, item) for item in (lists[0] if len(lists) == 1 else first.values()))
    return chain(head, values)


def _table(text: Text, reading: Reading) -> Numbered | None:
    """The rows below a header as records, or None if the first line is no header."""
    top = text.head.partition("\n")[0]
    delimiter = max(",;\t", key=top.count)
    fields = [field.strip('"') for field in top.split(delimiter)]
    names = [field.strip() or str(number) for number, field in enumerate(fields, 1)]
    are_names = all(_COLUMN_NAME.fullmatch(field.strip()) for field in fields)
    # Words with commas between them are a header only if no space follows the commas.
    has_words = re.search("[a-z]{2}", top) or (len(fields) < 10 and re.search("^[A-Za-z]", top))
    is_list_of_words = len(fields) > 1 and ", " not in top and has_words
    is_header = are_names and (is_list_of_words or any(map(columns.names_answers, names)))
    if not (is_header or reading.column in names):
        return None
    batches = csv_files.batches(text, delimiter)
    rows = islice(chain.from_iterable(zip(*batch, strict=True) for batch in batches), 1, None)
    if len(names) == 1:
        return ((line, {names[0]: delimiter.join(row)}) for line, row in rows)
    return ((line, dict(zip(names, row, strict=False))) for line, row in rows if row)


def _fields(values: Numbered, puzzles: Sequence[Puzzle], reading: Reading) -> Numbered:
    """Each record's field with the answer. A value that is no record is itself the answer."""
    head = list(islice(values, SAMPLE))
    column: tuple[str, ...] = ()
    if sample := [record for _, value in head if (record := _record(value))]:
        if reading.column or is_stored(sample[0]):
            column = columns.named_column(sample, reading.column or "solution")
        else:
            column = columns.likeliest_column(sample, puzzles)
            if any(len(record) > 1 for record in sample):
                reading.notice(f"The answers are read from {'.'.join(column)!r}.")
    for line, value in chain(head, values):
        yield line, columns.field_of(value, column) if _record(value) else value


def _record(value: Any) -> dict[str, Any] | None:
    return value if isinstance(value, dict) else fields_of(value)


def _in_free_text(text: Text, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """One reply if there is one puzzle. Otherwise an answer a line, or else grids as drawn."""
    if reading.column:
        raise InputError(f"It has no header or key that is called {reading.column!r}.")
    top = text.head.split("\n", 20 * SAMPLE)[:-1] or [text.head]
    with_grids = [bool(grid_if_any(line, puzzles)) for line in top if line.strip()]
    if len(puzzles) == 1 and not all(with_grids) and _PROSE.search(text.head):
        return iter([_whole(text, reading)])
    if not any(with_grids) and _has_drawn_grid(top, puzzles):
        drawn = replace(reading.for_trial(), is_latin=not puzzles[0].board.is_multigrid)
        return map(_as_answer, singly(guess_puzzles(text, drawn)))
    is_double_spaced = len(with_grids) > 1 and not any(line.strip() for line in top[1::2])
    return (
        Answer(reading.place(number), line)
        for number, line in enumerate(_lines(text, reading), 1)
        if not isinstance(line, str)
        or (grid_if_any(line, puzzles) if line[:1] == "#" else line.strip() or not is_double_spaced)
    )


def _has_drawn_grid(lines: list[str], puzzles: Sequence[Puzzle]) -> bool:
    """Whether some first few lines end with a grid. A later grid may well be damaged."""
    ends = range(1, min(len(lines), 10 * max(p.board.extent[0] for p in puzzles)) + 1)
    return any(grid_if_any("\n".join(lines[:end]), puzzles) for end in ends)


def _lines(text: Text, reading: Reading) -> Iterator[str | Invalid]:
    for run in source.whole_lines(text):
        yield from [reading.invalid(TOO_LONG)] if run is None else run.split("\n")[:-1]


def _whole(text: Text, reading: Reading) -> Answer:
    whole = ""
    for chunk in text:
        if len(whole := whole + chunk) > MAX_TEXT:
            return Answer(reading.name, reading.invalid(TOO_LONG))
    return Answer(reading.name, whole)


def _as_answer(entry: Entry) -> Answer:
    """A grid that the reader of puzzles has read, as the symbols of its cells."""
    if isinstance(entry, Invalid):
        return Answer(entry.source, entry)
    return Answer(entry.source, [entry.symbol(digit) if digit else "." for digit in entry.givens])
