"""Counts, lists, durations and users' text, formatted for people."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

_UNPRINTABLE = (
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # C0, DEL, C1, and the other ends of a line
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # what changes the direction of text
    r"\ud800-\udfff\ufffe\uffff]"  # what is no character, as in a file name that is not UTF-8
)


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot drive a terminal or a viewer."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Like `printable`, but line breaks are kept. It is for text that sudokulab has laid out."""
    return "\n".join(map(printable, text.split("\n")))


def escape_formula(text: str) -> str:
    """The text escaped for a CSV field, so that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def by_column(fields: Mapping[str, Any], taken: Container[str], prefix: str = "") -> dict[str, Any]:
    """A record's fields as a table's columns: `a.b` if nested, and `meta_id` if `id` is taken."""
    columns: dict[str, Any] = {}
    for key, value in fields.items():
        name = f"{prefix}{key}"
        if isinstance(value, Mapping) and value:
            columns |= by_column(value, taken, f"{name}.")
        else:
            columns[f"meta_{name}" if name in taken else name] = value
    return columns


def plural(count: int, noun: str) -> str:
    """A count with its noun, as in `1 puzzle` and `1,465 puzzles`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """The names as an English list, as in `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def duration(seconds: float) -> str:
    """A time to three significant digits, in s, ms or µs."""
    rounded = float(f"{seconds:.3g}")
    scale, unit = (1, "s") if rounded >= 1 else (1e3, "ms") if rounded >= 1e-3 else (1e6, "µs")
    return f"{rounded * scale:g} {unit}"
