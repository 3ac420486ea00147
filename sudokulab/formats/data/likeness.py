"""Whether a value is a puzzle or nearly one, and not an id, a date, a link or a table of its own.

A near miss counts, so that it gets a message and keeps its place in a batch.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import sqrt
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.formats.alphabets import are_nearly_a_puzzle
from sudokulab.formats.brackets import has_list
from sudokulab.formats.source import MAX_DEPTH
from sudokulab.formats.text.lines import DATE, classify, undecorated


@dataclass(frozen=True)
class Opaque:
    """A name or an expression where data was expected."""

    text: str

    def __str__(self) -> str:
        return self.text


def looks_like_puzzles(value: Any, depth: int = 0) -> bool:
    """Whether there is a puzzle or a near miss anywhere in `value`."""
    if isinstance(value, str):
        return len(value) >= 14 and _holds_a_puzzle(value)
    if depth > MAX_DEPTH:
        return True
    if isinstance(value, dict):
        return "grid" in value or any(looks_like_puzzles(it, depth + 1) for it in value.values())
    if not isinstance(value, list):
        return False
    if ones := _ones(value):
        return is_one_hot(value) or ones.count(1) ** 2 <= len(ones)  # Else it is a mask.
    if are_cells(value):
        cells = ["" if it is None or it != it else str(it) for it in value]
        return are_nearly_a_puzzle(cells) and not all(
            re.search(r"\.[0-9]*[1-9]", it) for it in cells
        )
    if len(value) >= 4 and all(_is_row(row) and len(row) >= 4 for row in value[:3]):
        return True
    return any(looks_like_puzzles(it, depth + 1) for it in value)


def are_cells(items: list[Any]) -> bool:
    """Whether a list is flat."""
    return not any(
        isinstance(it, list | dict) or (isinstance(it, str) and len(it) > 3) for it in items
    )


def is_one_hot(value: list[Any]) -> bool:
    """Whether it is all 0 and 1, with a slot for each digit of each cell, or for a blank too."""
    ones = _ones(value)
    side = int(len(ones) ** (1 / 3) + 0.01)
    return side > 3 and len(ones) in (side**3, side**3 + side**2) and ones.count(1) >= side


def _ones(value: list[Any]) -> list[Any]:
    """The items at every depth, if they are all 0 or 1, and as many as a 4x4 has."""
    are_bits = all(it in (0, 1) for it in _leaves(value, 0))
    return ones if are_bits and len(ones := list(_leaves(value, 0))) >= 16 else []


def _leaves(value: list[Any], depth: int) -> Iterator[Any]:
    for item in value:
        yield from _leaves(item, depth + 1) if isinstance(item, list) and depth < 4 else [item]


def _is_row(row: Any) -> bool:
    if isinstance(row, str):
        return len(row) < 200 and classify(0, row, True).kind != "title" and not DATE.match(row)
    return isinstance(row, list) and not any(isinstance(it, dict) for it in row)


def _holds_a_puzzle(text: str) -> bool:
    """It may stand among words, as in a prompt."""
    if re.fullmatch(r"[0-9.]{81}", text) or has_list(text):
        return True
    lines = [classify(0, it) for it in text.splitlines()[: 4 * MAX_SIDE]]
    runs = groupby(lines, lambda it: it.kind in ("row", "border", "blank"))
    candidates = [it.text for it in lines if it.kind == "record"]
    grids = [[it.text for it in run if it.kind == "row"] for _, run in runs]
    candidates += ["".join(rows) for rows in grids]
    candidates += ["".join(it or "." for it in ",".join(rows).split(",")) for rows in grids]
    return any(
        are_nearly_a_puzzle(list(re.sub(r"[\s,;]", "", undecorated(it))))
        for it in set(candidates)
        if not DATE.match(it) and (re.search(r"[^\W_]|\.", it) or sqrt(len(it)).is_integer())
    )
