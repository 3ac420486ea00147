"""Read a grid whose blanks are spaces, placing each digit by its character column."""

import re
from collections.abc import Callable, Sequence
from math import gcd

from sudokulab.formats.draft import Token
from sudokulab.formats.text.lines import BARS

_BAR = re.compile(f"[{BARS}]")


def cells_by_column(
    texts: Sequence[str], notice: Callable[[str], None]
) -> tuple[list[list[Token]], int | None] | None:
    """A square of cells and the width of its boxes, or None if the columns do not line up."""
    side = len(texts)
    if any(re.search(r"[._*?\t,;-]", text) for text in texts):
        return None
    if len({len(text) for text in texts}) > 1 and sum(text.endswith("  ") for text in texts) > 1:
        return None  # Trailing spaces were kept, so a shorter row has lost a cell.
    if not any(map(_BAR.search, texts)):
        rows = _without_bars(texts, notice)
        return (rows, None) if rows else None
    bars = {tuple(bar.start() for bar in _BAR.finditer(text)) for text in texts}
    if len(bars) > 1:
        return None
    parts = _between_bars(texts)
    if not parts or side % len(parts):
        return None
    group = side // len(parts)
    blocks = [_strip_cells(part, group) for part in parts]
    if not all(blocks):
        return None
    rows = [[cell for block in blocks for cell in block[row]] for row in range(side)]
    return rows, group if 1 < group < side else _heavy_bars(texts[0], side)


def _between_bars(texts: Sequence[str]) -> list[list[str]]:
    """The text of every row, for each vertical strip between two bars."""
    parts = [list(part) for part in zip(*map(_BAR.split, texts), strict=True)]
    if not any(text.strip() for text in parts[0] + parts[-1]):
        parts = parts[1:-1]  # The grid has a frame.
    parts = [part for part in parts if any(part)]
    width = max((len(text) for part in parts for text in part), default=0)
    return [[text.ljust(width) if part is parts[-1] else text for text in part] for part in parts]


def _strip_cells(texts: list[str], group: int) -> list[list[Token]]:
    """The cells between two bars, row by row, or nothing if the symbols do not line up."""
    width = len(texts[0])
    rows: list[list[Token]] = []
    columns: dict[int, tuple[int, int]] = {}
    for text in texts:
        rows.append([""] * group)
        for word in re.finditer(r"\S" if width < 2 * group - 1 else r"\S+", text):
            slot = (word.start() + word.end()) * group // (2 * width)
            start, end = columns.setdefault(slot, word.span())
            if rows[-1][slot] or (group > 1 and start != word.start() and end != word.end()):
                return []
            rows[-1][slot] = word[0]
    return rows


def _without_bars(texts: Sequence[str], notice: Callable[[str], None]) -> list[list[Token]] | None:
    side = len(texts)
    pattern = r"\S" if side < 10 or max(map(len, texts)) <= side else r"\S+"
    words = [{word.end(): word[0] for word in re.finditer(pattern, text)} for text in texts]
    columns = sorted({column for row in words for column in row})
    if len(columns) != side:
        pitch = gcd(*(column - columns[0] for column in columns))
        if not pitch or len(columns) < side - 2:
            return None
        first = (
            columns[0]
            if columns[-1] - columns[0] == pitch * (side - 1)
            else (columns[0] - 1) % pitch + 1
        )
        if columns[-1] >= first + pitch * side:
            return None
        columns = list(range(first, first + pitch * side, pitch))
        notice("Spaces are read as blanks, counting from the left margin. Dots would settle it.")
    return [[row.get(column, "") for column in columns] for row in words]


def _heavy_bars(text: str, side: int) -> int | None:
    """The width of a box where every cell has bars. The outer kind of bar marks the boxes."""
    bars = _BAR.findall(text)
    boxes = bars.count(bars[0]) - 1
    return (
        side // boxes if len(bars) == side + 1 and 1 < boxes < side and side % boxes == 0 else None
    )
