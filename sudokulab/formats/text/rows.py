"""Cut the lines of a paragraph into cells: at delimiters, at spaces, or at every character."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sudokulab.formats import alphabets
from sudokulab.formats.draft import Token
from sudokulab.formats.text.lines import (
    BARS,
    Line,
    cells_of_record,
    delimiter_of,
    fields,
    undecorated,
)

T = TypeVar("T")

_DASHES = re.compile(rf"[-_*\s{BARS}]+")


@dataclass
class Row:
    """The cells of one line. `group` is the number of cells between bars, if that is constant."""

    line: Line
    cells: list[Token]
    group: int | None = None
    after_border: bool = False
    delimited: bool = False


def usual(values: Iterable[T]) -> T:
    """The most common value."""
    return Counter(values).most_common(1)[0][0]


def cut(lines: Sequence[Line]) -> list[Row]:
    """The rows of a paragraph, without its borders."""
    if table := _table(lines):
        return table
    texts = [line.text for line in lines if line.kind == "row"]
    delimiter = usual(map(delimiter_of, texts)) if texts else None
    words = [undecorated(text).split() for text in texts if not _DASHES.fullmatch(text)]
    by_character = _are_runs_of_cells(words or [undecorated(text).split() for text in texts])
    rows, after_border = [], False
    for line in lines:
        if line.kind != "border":
            row = _row(line, delimiter, by_character)
            row.after_border = after_border
            rows.append(row)
        after_border = line.kind == "border"
    return _without_dashed_lines(rows)


def _table(lines: Sequence[Line]) -> list[Row]:
    """The rows of a Markdown or LaTeX table, where bars around every cell let some be empty."""
    kept = [
        line
        for line in lines
        if line.kind != "border" and not re.fullmatch(r"[ |]*-[-| ]*", line.text)
    ]
    texts = [line.text.replace("&", "|").strip() for line in kept]
    if len(kept) < 4 or any(text.count("|") < 3 for text in texts):
        return []
    if (
        all(text.startswith("|") and text.endswith(("|", "|.")) for text in texts)
        and "&" not in kept[0].text
    ):
        texts = [text.removesuffix(".")[1:-1] for text in texts]
    rows = [
        Row(line, [cell.strip() for cell in text.split("|")], delimited=True)
        for line, text in zip(kept, texts, strict=True)
    ]
    cells = [str(cell) for row in rows for cell in row.cells]
    is_square = abs(len(rows) - usual(len(row.cells) for row in rows)) <= 1
    if not is_square or all(cells) or any(" " in cell or len(cell) > 3 for cell in cells):
        return []
    has_header = kept[0] is lines[0] and kept[1:] == list(lines[2:])  # Markdown needs a header.
    is_spare = has_header and len(rows) > len(rows[0].cells) and not any(rows[0].cells)
    return rows[1:] if is_spare else rows


def _row(line: Line, delimiter: str | None, by_character: bool) -> Row:
    if line.kind == "record":
        return Row(line, cells_of_record(line.text))
    if delimiter and delimiter in line.text:
        text = re.sub(r"^\s*[\[(]+|[\])]+[,;\s]*$", "", line.text)
        cells = [undecorated(field).strip() for field in fields(text, delimiter)]
        if sum(" " in cell for cell in cells) < 2:
            return Row(line, list(cells), delimited=True)
    text = line.text.replace(",", " ").replace(";", " ")
    words = undecorated(text).split()
    if by_character or len(words) == 1:
        groups = [len(word) for word in words]
        return Row(
            line, list("".join(words)), _common_size(groups) or _cells_between_bars(text, True)
        )
    return Row(line, list(words), _cells_between_bars(text, False))


def _are_runs_of_cells(rows: list[list[str]]) -> bool:
    """Whether most rows are like `530 070 000`, and not numbers or pencil marks."""
    return 2 * sum(map(_is_in_runs, rows)) > len(rows)


def _is_in_runs(words: list[str]) -> bool:
    if not words or len(words[-1]) == 1:
        return False
    if len(words) < 4:
        return True
    is_even = len({len(word) for word in words[1:]}) == 1  # The first may be a label.
    are_numbers = set(map(alphabets.symbol, words)) <= {"", "0", *alphabets.numbers(len(words))}
    are_marks = all(word.isdigit() and list(word) == sorted(set(word) - {"0"}) for word in words)
    return is_even and not (are_numbers or are_marks)


def _cells_between_bars(text: str, by_character: bool) -> int | None:
    """The number of cells between box bars. If every cell has bars, one kind marks the boxes."""
    inner = text.strip().strip(BARS)
    for bars in [BARS, *(bar for bar in BARS if bar in inner)]:
        parts = [undecorated(part).split() for part in re.split(f"[{bars}]+", inner)]
        sizes = [len("".join(words) if by_character else words) for words in parts]
        if group := _common_size(sizes):
            return group
    if len(inner) > 30:  # In a long row, a wider gap only pads a short number.
        return None
    return _common_size([len(part.split()) for part in re.split(r"\s\s+", inner)])


def _common_size(sizes: list[int]) -> int | None:
    return sizes[0] if len(sizes) > 1 and len(set(sizes)) == 1 and sizes[0] > 1 else None


def _is_row_of_blanks(row: Row, used: set[Token]) -> bool:
    """Whether `- - - -` is a row of blanks, as it is if no other row has a symbol for a blank."""
    return " " in row.line.text.strip() and used.isdisjoint(".0_*xX-")


def _without_dashed_lines(rows: list[Row]) -> list[Row]:
    """Drop lines of dashes, stars or underscores, unless the grid writes its blanks that way."""
    dashed = [bool(_DASHES.fullmatch(row.line.text)) and any(row.cells) for row in rows]
    content = [row for row, is_dashed in zip(rows, dashed, strict=True) if not is_dashed]
    if len(content) == len(rows):
        return rows
    width = usual(len(row.cells) for row in content or rows)
    used = {cell[:1] for row in content for cell in row.cells if cell != "-1"}
    if not content and (len(rows) > 1 or " " in rows[0].line.text.strip()):
        return rows  # An empty grid, band or row.
    kept, after_border = [], False
    for row, is_dashed in zip(rows, dashed, strict=True):
        if is_dashed and not (
            len(row.cells) == width and (row.cells[0][:1] in used or _is_row_of_blanks(row, used))
        ):
            after_border = True
            continue
        row.after_border |= after_border
        after_border = False
        kept.append(row)
    return kept
