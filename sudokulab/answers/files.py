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
from typing import Any
from zipfile import ZipFile

from sudokulab.answers import columns
from sudokulab.answers.grids import grid_if_any
from sudokulab.answers.lines import (
    Answer,
    answers_in_text,
    as_answer,
    whole_text,
    without_last_blank,
)
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import archive, csv_files, source
from sudokulab.formats.answers import SOLUTION_NAME
from sudokulab.formats.documents import lists_in
from sudokulab.formats.json_files import json_values
from sudokulab.formats.read import read_bytes
from sudokulab.formats.reading import Entry, Reading, singly
from sudokulab.formats.records import SAMPLE
from sudokulab.formats.source import Text
from sudokulab.formats.stored import is_stored
from sudokulab.formats.tables import Row, Table, places_of

Numbered = Iterator[tuple[int, Any]]  # values, each after its line

_COLUMN_NAME = re.compile(r"|[^\W\d][\w.()/-]*(?: [\w.()/-]+)?|[0-9]{1,3}")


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
    chunks = chain([head], chunks)
    if head.startswith(source.NPY_START):
        yield from map(as_answer, singly(read_bytes(chunks, reading)))
    elif head.startswith(source.ZIP_START):
        with archive.opened(chunks) as packed:
            yield from _in_archive(packed, puzzles, reading)
    elif head.strip() or is_one:
        yield from _in_text(
            Text(source.plain_text(source.decode(chunks))), is_one, puzzles, reading
        )
    else:
        raise InputError("It is empty.")


def _in_archive(packed: ZipFile, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """The answers of a workbook's sheets, or of one array of an .npz."""
    from sudokulab.formats.workbook import as_csv, sheets_of

    if archive.is_workbook(packed):
        for rows in filter(None, sheets_of(packed).values()):
            yield from _in_text(Text(iter([as_csv(rows)])), False, puzzles, reading)
        return
    if not all(name.endswith(".npy") for name in packed.namelist()):
        raise InputError("A zip of answers is not read. Unpack it, and give the folder.")
    arrays = [name.removesuffix(".npy") for name in packed.namelist()]
    outputs = list(filter(columns.OUTPUT.match, arrays)) or arrays
    chosen = archive.one_array(arrays, outputs, reading.column, "--answers-column")
    for member, inner in archive.members(packed, replace(reading, column=chosen)):
        yield from _in_bytes(member, False, puzzles, replace(inner, column=None))


def _in_text(
    text: Text, is_one: bool, puzzles: Sequence[Puzzle], reading: Reading
) -> Iterator[Answer]:
    values = _json(text.rewound(), is_one or len(puzzles) == 1, puzzles, reading)
    if not (values or is_one):
        values = _table(text.rewound(), puzzles, reading)
    text.is_on_trial = False
    if values:
        return _fields(values, puzzles, reading)
    if is_one and not reading.column:
        return iter([whole_text(text.rewound(), reading)])
    return answers_in_text(text.rewound(), puzzles, reading)


def _json(text: Text, is_one: bool, puzzles: Sequence[Puzzle], reading: Reading) -> Numbered | None:
    """The values of JSON lines, or the items of a list or an object that is the whole file."""
    if not (found := json_values(text, reading)):
        return None
    values, is_list = found
    (line, first), *others = head = list(islice(values, 2))
    if is_one and is_list:  # Its items may be the rows of one grid, or the turns of one chat.
        items = [value for _, value in chain(head, values)]
        return iter([(line, items[0] if len(items) == 1 else items)])
    if is_one or is_list or others or not isinstance(first, dict) or is_stored(first):
        return chain(head, values)
    lists = lists_in(first)
    if not lists or all(grid_if_any(value, puzzles) for value in lists.values()):
        return ((line, value) for value in first.values())
    longest = max(map(len, lists.values()))
    table = {key: value for key, value in lists.items() if len(value) == longest}
    return ((line, dict(zip(table, row, strict=True))) for row in zip(*table.values(), strict=True))


def _table(text: Text, puzzles: Sequence[Puzzle], reading: Reading) -> Numbered | None:
    """The rows below a header as records, or None if the first line is no header.

    The reader of puzzles finds a table by its puzzles, and a table of answers may have none.
    """
    top = text.head.partition("\n")[0]
    delimiter = max(",;\t", key=top.count)
    names = [field.strip('"').strip() for field in top.split(delimiter)]
    if not (reading.column in names or _is_header(names, top, len(puzzles[0].givens))):
        return None
    table = Table(names, places_of(names), 1, reading)
    batches = csv_files.batches(text, delimiter)
    rows = islice(chain.from_iterable(zip(*batch, strict=True) for batch in batches), 1, None)
    if len(names) == 1:  # A blank line is then an empty answer.
        kept = without_last_blank(rows, lambda numbered: not numbered[1])
        return ((line, {names[0]: delimiter.join(row)}) for line, row in kept)
    return ((line, table.record(row)) for line, row in rows if delimiter.join(row).strip(" "))


def _is_header(names: Row, line: str, cells: int) -> bool:
    """Whether a line is the names of columns, and no reply such as `Sorry, no answer`."""
    names_answers = any(
        " " not in name and (columns.OUTPUT.match(name) or SOLUTION_NAME.fullmatch(name))
        for name in names
    )
    is_table = len(names) > 1 and ", " not in line and not re.search("[0-9]{4}", line)
    has_words = re.search("[a-z]{2}", line) or (len(names) < 10 and line[:1].isalpha())
    if not all(map(_COLUMN_NAME.fullmatch, names)):
        return names_answers and is_table
    return bool(names_answers or (is_table and has_words) or len(set(names)) >= cells)


def _fields(values: Numbered, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """Each record's field with the answer. A value that is no record is itself the answer."""
    head = list(islice(values, SAMPLE))
    column: tuple[str, ...] = ()
    if sample := [value for _, value in head if isinstance(value, dict)]:
        if reading.column or is_stored(sample[0]):
            column = columns.named_column(sample, reading.column or "solution")
        else:
            column = columns.likeliest_column(sample, puzzles)
            reading.notice(f"The answers are read from {'.'.join(column)!r}.")
    for line, value in chain(head, values):
        field = columns.field_of(value, column) if isinstance(value, dict) else value
        yield Answer(reading.place(line), field)
