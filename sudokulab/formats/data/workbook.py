"""Read each sheet of an .xlsx workbook as the CSV that it would be saved as."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sudokulab.core.errors import InputError, describe
from sudokulab.formats.draft import COMMON_SIDES, Entry, Reading, singly
from sudokulab.formats.source import MAX_TEXT, clean
from sudokulab.formats.statements import Statements
from sudokulab.formats.text.reader import read_text

Table = list[list[str]]

_TOO_LARGE = "The workbook is above the limit of 16 MB once unpacked. Save it as CSV."


def read_workbook(chunks: Iterable[bytes], reading: Reading) -> Iterator[Entry]:
    """The puzzles of every sheet."""
    packed = io.BytesIO()
    for chunk in chunks:
        if packed.write(chunk) and packed.tell() > MAX_TEXT:
            raise InputError(_TOO_LARGE)
    try:
        sheets = _sheets(packed)
    except InputError:
        raise
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise InputError(
            f"This archive is no readable .xlsx workbook ({describe(error)})."
        ) from None
    for title, table in sheets.items():
        name = f"{reading.name}[{title}]" if len(sheets) > 1 else reading.name
        text = clean([_as_csv(_padded(table, reading))])
        yield from singly(read_text(text, 1, Statements(), replace(reading, name=name)))


def _sheets(packed: io.BytesIO) -> dict[str, Table]:
    import openpyxl

    with zipfile.ZipFile(packed) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_TEXT:
            raise InputError(_TOO_LARGE)
        parts = (archive.read(name).replace(b"\0", b"") for name in archive.namelist())
        if any(b"<!ENTITY" in part for part in parts):
            raise InputError("This workbook declares entities, which are not expanded.")
    with warnings.catch_warnings(action="ignore"):
        values, formulas = (
            openpyxl.load_workbook(packed, read_only=True, data_only=flag) for flag in (True, False)
        )
        pairs = zip(values.worksheets, formulas.worksheets, strict=True)
        return {sheet.title: _table(_cells(sheet), _cells(written)) for sheet, written in pairs}


def _cells(sheet: Any) -> dict[tuple[int, int], Any]:
    sheet.reset_dimensions()  # The stated size may be anything.
    cells, width = {}, 1
    for r, row in enumerate(sheet.iter_rows()):
        width = max(width, len(row))
        if (r + 1) * width > MAX_TEXT // 8:
            raise InputError(_TOO_LARGE)
        for c, cell in enumerate(row):
            if cell.value is not None or _has_border(cell):
                cells[r, c] = cell
    return cells


def _has_border(cell: Any) -> bool:
    edges = (getattr(cell.border, edge, None) for edge in ("left", "right", "top", "bottom"))
    return any(edge and edge.style for edge in edges)


def _table(values: dict[tuple[int, int], Any], formulas: dict[tuple[int, int], Any]) -> Table:
    """The sheet's cells, or only the square that its borders mark, with a dot for each blank."""
    # Formulas come first, so that one with no stored result is not read as a blank.
    texts = {at: _text(cell.value) for at, cell in formulas.items()}
    texts |= {at: _text(cell.value) for at, cell in values.items() if cell.value is not None}
    rows, columns = _extent([at for at, cell in formulas.items() if _has_border(cell)])
    digits = [at for at, text in texts.items() if text.isdigit()]
    if len(rows) == len(columns) > 3 and all(r in rows and c in columns for r, c in digits):
        return [[""]] * rows.start + [[texts.get((r, c)) or "." for c in columns] for r in rows]
    rows, columns = _extent([at for at, text in texts.items() if text])
    return [[texts.get((r, c), "") for c in range(columns.stop)] for r in range(rows.stop)]


def _extent(places: list[tuple[int, int]]) -> tuple[range, range]:
    spans = [range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True)]
    return (spans[0], spans[1]) if spans else (range(0), range(0))


def _padded(table: Table, reading: Reading) -> Table:
    """Pad a table to 9x9 if it is a little short: a sheet omits its trailing empty cells."""
    height, width = len(table), len(table[-1]) if table else 0
    if max(height, width) == 9 and min(height, width) >= 7:
        table = [row + [""] * (9 - width) for row in table] + [[""] * 9] * (9 - height)
    if table and len(table[-1]) in COMMON_SIDES and len(table) >= len(table[-1]):
        edges = [[row[0] for row in table], [row[-1] for row in table]]
        edges += [table[0], table[-1]] if len(table) == len(table[-1]) else []
        if not all(map(any, edges)):
            reading.notice(
                0, "A grid with an empty edge is taken to start at A1. Borders settle it."
            )
    return table


def _as_csv(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([] if row == [""] else row for row in table)
    return text.getvalue()


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("\n", " ")
