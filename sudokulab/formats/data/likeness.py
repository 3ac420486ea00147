"""Decide whether a value looks like a puzzle, as opposed to an id, a date or other data.

A damaged puzzle counts too, so that it gets a message and keeps its place in a batch.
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
    """Whether there is a puzzle, even a damaged one, anywhere in `value`."""
    if isinstance(value, str):
        return len(value) >= 14 and _holds_a_puzzle(value)
    if depth > MAX_DEPTH:
        return True
    if isinstance(value, dict):
        return "grid" in value or any(
            looks_like_puzzles(item, depth + 1) for item in value.values()
        )
    if not isinstance(value, list):
        return False
    if bits := _bits(value):
        return is_one_hot(value) or bits.count(1) ** 2 <= len(bits)  # A denser one is a mask.
    if are_cells(value):
        cells = ["" if cell is None or cell != cell else str(cell) for cell in value]
        return are_nearly_a_puzzle(cells) and not all(
            re.search(r"\.[0-9]*[1-9]", cell) for cell in cells
        )
    if len(value) >= 4 and all(_is_row(row) and len(row) >= 4 for row in value[:3]):
        return True
    return any(looks_like_puzzles(item, depth + 1) for item in value)


def are_cells(items: list[Any]) -> bool:
    """Whether the items could be single cells: no list, no dictionary and no long string."""
    return not any(
        isinstance(item, list | dict) or (isinstance(item, str) and len(item) > 3) for item in items
    )


def is_one_hot(value: list[Any]) -> bool:
    """Whether the list is a one-hot grid: a bit for each digit of each cell, and maybe blank."""
    bits = _bits(value)
    side = int(len(bits) ** (1 / 3) + 0.01)
    return side > 3 and len(bits) in (side**3, side**3 + side**2) and bits.count(1) >= side


def _bits(value: list[Any]) -> list[Any]:
    """The flattened items if there are at least 16 and all are 0 or 1, or else []."""
    if not all(leaf in (0, 1) for leaf in _leaves(value, 0)):
        return []
    bits = list(_leaves(value, 0))
    return bits if len(bits) >= 16 else []


def _leaves(value: list[Any], depth: int) -> Iterator[Any]:
    for item in value:
        yield from _leaves(item, depth + 1) if isinstance(item, list) and depth < 4 else [item]


def _is_row(row: Any) -> bool:
    if isinstance(row, str):
        return len(row) < 200 and classify(0, row, True).kind != "title" and not DATE.match(row)
    return isinstance(row, list) and not any(isinstance(cell, dict) for cell in row)


def _holds_a_puzzle(text: str) -> bool:
    """Whether the text holds a puzzle, perhaps among words, as in a prompt."""
    if re.fullmatch(r"[0-9.]{81}", text) or has_list(text):
        return True
    lines = [classify(0, line) for line in text.splitlines()[: 4 * MAX_SIDE]]
    runs = groupby(lines, lambda line: line.kind in ("row", "border", "blank"))
    candidates = [line.text for line in lines if line.kind == "record"]
    grids = [[line.text for line in run if line.kind == "row"] for _, run in runs]
    candidates += ["".join(rows) for rows in grids]
    candidates += ["".join(field or "." for field in ",".join(rows).split(",")) for rows in grids]
    return any(
        are_nearly_a_puzzle(list(re.sub(r"[\s,;]", "", undecorated(cells))))
        for cells in set(candidates)
        if not DATE.match(cells)
        and (re.search(r"[^\W_]|\.", cells) or sqrt(len(cells)).is_integer())
    )
