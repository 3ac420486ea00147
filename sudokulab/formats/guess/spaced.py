"""Read a grid whose blanks are spaces, placing each digit by its character column."""

import re
from collections.abc import Sequence
from itertools import chain
from math import gcd

from sudokulab.formats.alphabets import BARS, fits, has_boxes, symbols_of
from sudokulab.formats.guess.rows import Row, symbols_in
from sudokulab.formats.reading import Reading

_BAR = re.compile(f"[{BARS}]")


def cells_by_column(rows: Sequence[Row], reading: Reading) -> tuple[list[str], int | None] | None:
    """The cells of such a grid and the width of its boxes, or None if the rows are not one."""
    texts, side, symbols = [row.line.text for row in rows], len(rows), symbols_in(rows)
    if side == 1 and re.fullmatch(r"(?=.*  )[1-9 ]{81}", texts[0]):
        return list(texts[0].replace(" ", ".")), None
    if not has_boxes(side) or 2 * sum(len(row.cells) >= side for row in rows) > side:
        return None
    has_zeros = symbols.count("0") > (side if side > 9 else 0)  # Above 9x9, 0 may be a digit.
    if has_zeros or symbols.count("X") > side or re.search(r"[._*?\t,;-]", "".join(texts)):
        return None
    if len(set(map(len, texts))) > 1 and sum(text.endswith("  ") for text in texts) > 1:
        return None  # Trailing spaces were kept, so a shorter row has lost a cell.
    if side >= 8 and symbols and fits(symbols, side // 2):
        return None  # The rows are smaller grids, one above the other.
    if len(bars := {tuple(bar.start() for bar in _BAR.finditer(text)) for text in texts}) > 1:
        return None
    cells, group = _between_bars(texts) if bars.pop() else (_without_bars(texts, reading), None)
    return (cells, group) if not all(symbols_of(cells)) else None


def _between_bars(texts: Sequence[str]) -> tuple[list[str], int]:
    """The cells and the width of a box. If every cell has bars, the outer kind marks the boxes."""
    strips = [list(strip) for strip in zip(*map(_BAR.split, texts), strict=True)]
    is_framed = not any(map(str.strip, strips[0] + strips[-1]))
    strips = [strip for strip in (strips[1:-1] if is_framed else strips) if any(strip)]
    if not strips or len(texts) % len(strips):
        return [], 0
    group, widest = len(texts) // len(strips), max(map(len, chain(*strips)))
    strips[-1] = [text.ljust(widest) for text in strips[-1]]
    if not all(blocks := [_strip_cells(strip, group) for strip in strips]):
        return [], 0
    bars = _BAR.findall(texts[0])
    box_width = group if group > 1 else len(texts) // max(bars.count(bars[0]) - 1, 1)
    return [cell for row in zip(*blocks, strict=True) for cell in chain(*row)], box_width


def _strip_cells(texts: list[str], group: int) -> list[list[str]]:
    """The cells between two bars, row by row, or nothing if the symbols do not line up."""
    width, rows = len(texts[0]), [[""] * group for _ in texts]
    columns: dict[int, tuple[int, int]] = {}
    for text, row in zip(texts, rows, strict=True):
        for word in re.finditer(r"\S" if width < 2 * group - 1 else r"\S+", text):
            slot = (word.start() + word.end()) * group // (2 * width)
            start, end = columns.setdefault(slot, word.span())
            if row[slot] or (group > 1 and start != word.start() and end != word.end()):
                return []
            row[slot] = word[0]
    return rows


def _without_bars(texts: Sequence[str], reading: Reading) -> list[str]:
    side = len(texts)
    pattern = r"\S" if side < 10 or max(map(len, texts)) <= side else r"\S+"
    words = [{word.end(): word[0] for word in re.finditer(pattern, text)} for text in texts]
    columns = sorted(set(chain(*words)))
    if len(columns) != side:
        if len(columns) < max(side - 2, 2):
            return []
        pitch = gcd(*(column - columns[0] for column in columns))
        spans_all = columns[-1] - columns[0] == pitch * (side - 1)
        first = columns[0] if spans_all else (columns[0] - 1) % pitch + 1
        if columns[-1] >= first + pitch * side:
            return []
        columns = list(range(first, first + pitch * side, pitch))
        reading.notice("Spaces are read as blanks, counting from the left margin. Dots settle it.")
    return [row.get(column, "") for row in words for column in columns]
