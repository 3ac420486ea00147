"""Counts, lists, durations and users' text, formatted for people."""

import re
from collections.abc import Sequence

_UNPRINTABLE = (
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # C0, DEL, C1, and the other ends of a line
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # what changes the direction of text
    r"\ud800-\udfff\ufffe\uffff]"  # what is no character, as in a file name that is not UTF-8
)


def printable(text: str) -> str:
    """With control characters spelled out, so that text cannot drive a terminal or a viewer."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """The same, for text whose line breaks are our own."""
    return "\n".join(map(printable, text.split("\n")))


def plural(count: int, noun: str) -> str:
    """As in `1 puzzle` and `1,465 puzzles`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """As in `a, b and c`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def duration(seconds: float) -> str:
    """Three significant digits, in a fitting unit."""
    rounded = float(f"{seconds:.3g}")
    scale, unit = (1, "s") if rounded >= 1 else (1e3, "ms") if rounded >= 1e-3 else (1e6, "µs")
    return f"{rounded * scale:g} {unit}"
