"""Print CSV whose columns are some of our own, followed by the fields of each record's `meta`."""

import csv
import json
import re
import sys
from collections.abc import Mapping
from typing import Any

from sudokulab.cli.terminal import say
from sudokulab.core.wording import by_column, escape_formula, printable, printable_lines


class CsvTable:
    """The header has the `meta` fields of the first row, since the rest are not yet read."""

    def __init__(self) -> None:
        self._meta_columns: list[str] | None = None
        self._left_out: set[str] = set()

    def add(self, own: Mapping[str, object], meta: Mapping[str, Any], source: str) -> None:
        """Print a row. The caller has escaped any user's text among its `own` fields."""
        table, fields = csv.writer(sys.stdout, lineterminator="\n"), by_column(meta, own)
        if self._meta_columns is None:
            self._meta_columns = list(fields)
            table.writerow([*own, *(_as_field(printable(name)) for name in fields)])
        for name in sorted(fields.keys() - self._meta_columns - self._left_out):
            say(f"The field {name!r} has no column here. --format json keeps it.", source)
            self._left_out.add(name)
        table.writerow([*own.values(), *(_as_field(fields.get(n)) for n in self._meta_columns)])


def _as_field(value: object) -> str:
    """A user's value for CSV. Text keeps its lines, and a negative number is no formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return (
        text
        if re.fullmatch(r"-[0-9.]+(?:[eE][-+]?[0-9]+)?", text)
        else escape_formula(printable_lines(text))
    )
