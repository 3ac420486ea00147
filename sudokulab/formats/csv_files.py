"""Read CSV and its kin with the standard library, if the text is a table with a puzzle a row."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from sudokulab.formats.reading import Items, Reading
from sudokulab.formats.records import SAMPLE
from sudokulab.formats.source import MAX_TEXT, TOO_LONG, Text, whole_lines
from sudokulab.formats.tables import Rows, table_in

_CELLS = re.compile(r"[.0-9]{16,}")


def read_csv(text: Text, reading: Reading) -> Items | None:
    """The entries of the table, or None if the text is no table of puzzles under any delimiter."""
    if re.match(r"[.0-9]{81}\n", text.head):  # Their writer on a pipe may wait for an answer.
        return None
    top = "\n".join(text.head[:20_000].split("\n")[:20])
    marks = "\t;," if re.search(r"(?m)^\|", top) else "\t;|,"  # Markdown is free text.
    tables = {}
    for mark in [mark for mark in marks if mark in top] or [","]:
        runs = (rows for _, rows in batches(text.rewound(), mark))
        if table := table_in(list(islice(chain.from_iterable(runs), SAMPLE)), reading):
            tables[table.top > 0, len(table.header)] = table, mark
    if not tables:
        return None
    table, mark = tables[max(tables)]  # A header counts first, and then the number of columns.
    return table.entries(batches(text.rewound(), mark))


def batches(chunks: Iterator[str], delimiter: str) -> Iterator[Rows]:
    """The rows of each run of lines. A quoted field may go on into the next run."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))
    first, carried = 1, ""
    for run in chain(whole_lines(chunks), [""]):
        lines = (carried + (f"{TOO_LONG}\n" if run is None else run)).split("\n")[:-1]
        starts, rows = _rows(lines, first, delimiter, bool(run) and len(carried) <= MAX_TEXT)
        yield starts[:-1], rows
        first, carried = starts[-1], "\n".join([*lines[starts[-1] - first :], ""])


def _rows(lines: list[str], first: int, delimiter: str, may_go_on: bool) -> Rows:
    """The rows that these lines complete. The line numbers end with that of the next row.

    A line with a stray quote is a row by itself, so that it cannot swallow the rows below it.
    """
    each_line = range(first, first + len(lines) + 1)
    if not any('"' in line for line in lines):  # The library does the same, in thrice the time.
        return each_line, [line.split(delimiter) if line else [] for line in lines]
    is_spaced = any(f'{delimiter} "' in line for line in lines[:SAMPLE])
    parse = partial(csv.reader, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    with suppress(csv.Error):
        if len(rows := list(parse(lines))) == len(lines):
            return each_line, rows
    starts, rows = [first], []
    while (done := starts[-1] - first) < len(lines):
        reader = parse(f"{lines[at]}\n" for at in range(done, len(lines)))
        try:
            for row in reader:
                spanned = lines[starts[-1] - first : done + reader.line_num]
                if sum(_are_alike(row, line.split(delimiter)) for line in spanned) > 1:
                    raise csv.Error("a stray quote")
                rows.append(row)
                starts.append(first + done + reader.line_num)
        except csv.Error as error:
            if may_go_on and "end of data" in str(error):
                break
            rows.append([field.strip('"') for field in lines[starts[-1] - first].split(delimiter)])
            starts.append(starts[-1] + 1)
    return starts, rows


def _are_alike(row: list[str], other: list[str]) -> bool:
    """Whether two rows have the same number of fields, and a line of cells in the same place."""
    pairs = zip(row, other, strict=True) if len(row) == len(other) else ()
    return any(_CELLS.fullmatch(one) and _CELLS.fullmatch(two) for one, two in pairs)
