"""Read each sheet of an .xlsx workbook with openpyxl, as a table of puzzles or as drawn grids."""

import csv
import io
import warnings
from dataclasses import replace
from typing import IO, Any, cast
from zipfile import ZipFile

from sudokulab.core.errors import InputError
from sudokulab.formats.draft import COMMON_SIDES
from sudokulab.formats.guess import guess_puzzles
from sudokulab.formats.reading import Items, Reading
from sudokulab.formats.records import SAMPLE
from sudokulab.formats.source import MAX_TEXT, damage_named
from sudokulab.formats.tables import table_in

Sheet = list[list[str]]

_TOO_LARGE = "The workbook is above the limit of 16 MB once unpacked. Save it as CSV."


def read_workbook(archive: ZipFile, reading: Reading) -> Items:
    """The puzzles of every sheet."""
    sheets = sheets_of(archive)
    for title, rows in sheets.items():
        sheet = replace(reading, name=f"{reading.name}[{title}]") if len(sheets) > 1 else reading
        try:
            if table := table_in(rows[:SAMPLE], sheet):
                yield from table.entries([(range(1, len(rows) + 1), rows)])
            else:
                yield from guess_puzzles([as_csv(_padded(rows, sheet))], sheet)
        except InputError as error:
            yield sheet.invalid(error)


@damage_named("This is no readable .xlsx workbook")
def sheets_of(archive: ZipFile) -> dict[str, Sheet]:
    """The rows of each sheet as text, by its title."""
    import openpyxl

    if sum(member.file_size for member in archive.infolist()) > MAX_TEXT:
        raise InputError(_TOO_LARGE)
    if any(b"<!ENTITY" in archive.read(name).replace(b"\0", b"") for name in archive.namelist()):
        raise InputError("This workbook declares entities, which are not expanded.")
    with warnings.catch_warnings(action="ignore"):
        values, formulas = (
            openpyxl.load_workbook(cast(IO[bytes], archive.fp), read_only=True, data_only=flag)
            for flag in (True, False)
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


def _table(values: dict[tuple[int, int], Any], formulas: dict[tuple[int, int], Any]) -> Sheet:
    """The sheet's cells, or only the square that its borders mark, with a dot for each blank."""
    # Formulas come first, so that one with no stored result is not read as a blank.
    cells = [*formulas.items(), *values.items()]
    texts = {at: str(cell.value) for at, cell in cells if cell.value is not None}
    rows, columns = _extent([at for at, cell in formulas.items() if _has_border(cell)])
    digits = [at for at, text in texts.items() if text.isdigit()]
    if len(rows) == len(columns) > 3 and all(r in rows and c in columns for r, c in digits):
        grid = [[texts.get((r, c)) or "." for c in columns] for r in rows]
        return [[""] * len(columns)] * rows.start + grid
    rows, columns = _extent([at for at, text in texts.items() if text])
    return [[texts.get((r, c), "") for c in range(columns.stop)] for r in range(rows.stop)]


def _extent(places: list[tuple[int, int]]) -> tuple[range, range]:
    spans = [range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True)]
    return (spans[0], spans[1]) if spans else (range(0), range(0))


def _padded(table: Sheet, reading: Reading) -> Sheet:
    """Pad a table to 9x9 if it is a little short: a sheet omits its trailing empty cells."""
    height, width = len(table), len(table[-1]) if table else 0
    if max(height, width) == 9 and min(height, width) >= 7:
        table = [row + [""] * (9 - width) for row in table] + [[""] * 9] * (9 - height)
    if table and len(table[-1]) in COMMON_SIDES and len(table) >= len(table[-1]):
        edges = [[row[0] for row in table], [row[-1] for row in table]]
        edges += [table[0], table[-1]] if len(table) == len(table[-1]) else []
        if not all(map(any, edges)):
            reading.notice("A grid with an empty edge is taken to start at A1. Borders settle it.")
    return table


def as_csv(table: Sheet) -> str:
    """A sheet's rows as CSV."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [] if row == [""] else row for row in table
    )
    return text.getvalue()
