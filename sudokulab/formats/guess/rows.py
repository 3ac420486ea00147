"""Cut the lines of a paragraph into cells: at delimiters, at spaces, or at every character."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Literal

from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import BARS, Token
from sudokulab.formats.guess.lines import Line, delimiter_of, fields, undecorated

_DASHES = re.compile(rf"[-_*\s{BARS}]+")
_RULING = re.compile(r"[ |]*-[-| ]*")


@dataclass
class Row:
    """The cells of one line. `group` is the number of cells between bars, if that is constant."""

    line: Line
    cells: list[Token]
    group: int | None = None
    delimited: bool = False
    after: Literal["", "border", "gap"] = ""


def width_of(rows: Sequence[Row]) -> int:
    """The number of cells in most rows."""
    return mode(len(row.cells) for row in reversed(rows))


def symbols_in(rows: Iterable[Row]) -> list[str]:
    return alphabets.symbols_of(cell for row in rows for cell in row.cells)


def cut(lines: Sequence[Line]) -> list[Row]:
    """The rows of a paragraph, without its borders."""
    if table := _table(lines):
        return table
    texts = [line.text for line in lines if line.kind == "row"]
    delimiter = mode([*map(delimiter_of, texts)] or [None])
    undashed = [text for text in texts if not _DASHES.fullmatch(text)]
    words = [undecorated(text).split() for text in undashed or texts]
    by_character = 2 * sum(map(_is_in_runs, words)) > len(words)
    rows = [_row(line, delimiter, by_character) for line in lines]
    borders = _borders(rows)
    for number, row in enumerate(rows):
        row.after = "border" if number - 1 in borders else ""
    return [row for number, row in enumerate(rows) if number not in borders]


def _table(lines: Sequence[Line]) -> list[Row]:
    """The rows of a Markdown or LaTeX table, where bars around every cell let some be empty."""
    kept = [line for line in lines if line.kind != "border" and not _RULING.fullmatch(line.text)]
    texts = [line.text.strip() for line in kept]
    if all(re.fullmatch(r"\|.*\|\.?", text) for text in texts):
        texts = [text.removesuffix(".")[1:-1] for text in texts]
    table = [[cell.strip() for cell in re.split("[|&]", text)] for text in texts]
    if len(table) < 4 or min(map(len, table)) < 3 or abs(len(table) - mode(map(len, table))) > 1:
        return []
    if all(map(all, table)) or any(" " in cell or len(cell) > 3 for row in table for cell in row):
        return []
    rows = [Row(line, list(cells), delimited=True) for line, cells in zip(kept, table, strict=True)]
    has_header = kept[0] is lines[0] and kept[1:] == list(lines[2:])  # Markdown needs a header.
    return rows[1:] if has_header and len(table) > len(table[0]) and not any(table[0]) else rows


def _row(line: Line, delimiter: str | None, by_character: bool) -> Row:
    if line.kind == "record":
        return Row(line, list(line.text))
    if delimiter and delimiter in line.text:
        text = re.sub(r"^\s*[\[(]+|[\])]+[,;\s]*$", "", line.text)
        cells = [undecorated(field).strip() for field in fields(text, delimiter)]
        if sum(" " in cell for cell in cells) < 2:
            return Row(line, list(cells), delimited=True)
    words = undecorated(text := re.sub("[,;]", " ", line.text)).split()
    if by_character or len(words) == 1:
        return Row(line, list("".join(words)), _common_size(map(len, words)) or _group(text, True))
    return Row(line, list(words), _group(text, False))


def _is_in_runs(words: list[str]) -> bool:
    """Whether a row is like `530 070 000`, and not numbers or pencil marks."""
    if not words or len(words[-1]) == 1:
        return False
    is_even = len({len(word) for word in words[1:]}) == 1  # The first may be a label.
    are_numbers = set(map(alphabets.symbol, words)) <= {"", "0", *alphabets.numbers(len(words))}
    are_marks = all(word.isdigit() and list(word) == sorted(set(word) - {"0"}) for word in words)
    return len(words) < 4 or (is_even and not (are_numbers or are_marks))


def _group(text: str, by_character: bool) -> int | None:
    """The number of cells between box bars. If every cell has bars, one kind marks the boxes."""
    inner = text.strip().strip(BARS)
    marks = [f"[{bars}]+" for bars in [BARS, *(bar for bar in BARS if bar in inner)]]
    for mark in marks + [r"\s\s+"] * (len(inner) <= 30):  # In a long row, a gap only pads a number.
        parts = [undecorated(part).split() for part in re.split(mark, inner)]
        if group := _common_size(len("".join(words) if by_character else words) for words in parts):
            return group
    return None


def _common_size(sizes: Iterable[int]) -> int | None:
    first, *others = [*sizes] or [0]
    return first if first > 1 and set(others) == {first} else None


def _borders(rows: list[Row]) -> set[int]:
    """The indices of the borders. Lines of dashes or stars count, unless blanks are written so."""
    sure = {at for at, row in enumerate(rows) if row.line.kind == "border"}
    filled = {at: row.line.text.strip() for at, row in enumerate(rows) if any(row.cells)}
    dashed = {at for at, text in filled.items() if _DASHES.fullmatch(text)}
    spaced = {at for at in dashed if " " in filled[at]}
    ruled = sure | dashed
    if not (content := [row for at, row in enumerate(rows) if at not in ruled]):
        return sure if spaced or len(dashed - sure) > 1 else ruled  # an empty grid, band or row
    width = mode(len(row.cells) for row in content)
    used = {cell[:1] for row in content for cell in row.cells if cell != "-1"}
    whole = {at for at in dashed - sure if len(rows[at].cells) == width}
    only_blanks = spaced if used.isdisjoint(".0_*xX-") else set()
    return ruled - {at for at in whole if rows[at].cells[0][:1] in used or at in only_blanks}
