"""Find the last grid of a known shape in a text, such as a model's reply or a program's output.

Words cut the text into passages, which hold only cells and punctuation. A passage has a grid if it
is one, or ends with one on a line or in rows. No grid is pieced together from several passages.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from sudokulab.core.board import Board
from sudokulab.formats.alphabets import Alphabet, characters
from sudokulab.formats.source import clean

Cells = list[str]
Passage = list[Cells]  # its lines

_DAMAGED_FROM = 3  # Fewer rows' worth of cells are stray numbers, and not a damaged grid.

_LINE_END = re.compile(r"(?i)\\n(?![a-z])|\\\\|\b(?:row ?|r)[0-9]+\b")  # or the label of a row
_MARKUP = re.compile(r"(?i)\\[a-z]+|\bnp\.[a-z]+[0-9]*|</?t[dhr]>")
_RULED_LINE = re.compile(r"(?m)^(?=.*(?:--|==|[\u2500\u2550]{2}))[^\w\n]*$")
_FULL_STOP = re.compile(r"(?m)^([^.\n]*)\.(?!\S)(?=[^.\n]*$)")  # the only dot of its line
_TOKEN = re.compile(r"[\n:]|[^\W\d_]+(?:\.+(?!\w))|[\w.]+")


def grids_from_the_end(text: str, board: Board, alphabet: Alphabet) -> Iterator[Cells]:
    """The cells of each grid of the text, last first. A damaged grid has too many or too few."""
    size, least = len(board.cells), min(_DAMAGED_FROM * board.side, len(board.cells))
    for passage in reversed(list(_passages(text, board, alphabet))):
        while lines := [line for line in passage if line]:
            cells = [cell for line in lines for cell in line]
            grid, passage = (cells, []) if len(cells) == size else _last_grid(lines, board, least)
            if grid or (len(cells) >= least and any(cell.strip("0._") for cell in cells)):
                yield grid or cells


def _last_grid(lines: Passage, board: Board, least: int) -> tuple[Cells, Passage]:
    """The grid that ends the lines, but for stray numbers, and the lines above it. Or nothing."""
    lengths, skipped = _row_lengths(board), list[int]()
    long_enough = [line for line in lines if len(line) >= min(lengths)]
    while long_enough and sum(skipped) < least:
        if len(long_enough[-1]) == len(board.cells):
            return long_enough[-1], long_enough[:-1]
        above, rows = long_enough[: -len(lengths)], _without_labels(long_enough[-len(lengths) :])
        # A row too many must be a header, or it is unclear which rows are the grid.
        starts_here = not above or len(above) >= len(lengths) or _counts_up(above[-1])
        if list(map(len, rows)) == lengths and starts_here and board.side not in skipped:
            return [cell for row in rows for cell in row], above
        skipped.append(len(long_enough.pop()))
    return [], []


@lru_cache(maxsize=8)
def _row_lengths(board: Board) -> list[int]:
    return list(Counter(position.row for position in board.positions).values())


def _without_labels(rows: Passage) -> Passage:
    are_labelled = all(len(row) > len(rows) for row in rows) and _counts_up(
        [row[0] for row in rows]
    )
    return [row[1:] for row in rows] if are_labelled else rows


def _counts_up(cells: Cells) -> bool:
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _passages(text: str, board: Board, alphabet: Alphabet) -> Iterator[Passage]:
    """A colon starts a new line, and a run of as many symbols as the board has cells is a line."""
    text = _RULED_LINE.sub("", _MARKUP.sub(" ", _LINE_END.sub("\n", clean(text))))
    symbols = {*"0123456789._", *characters(board.side), *"".join(alphabet).upper()}
    size, passage = len(board.cells), [Cells()]
    for token in _TOKEN.findall(_FULL_STOP.sub(r"\1 ", text).upper()):
        if token.endswith(".") and len(token.rstrip(".")) in (size, len(str(board.side))):
            token = token.rstrip(".") if len(token) > size or board.side > 9 else token
        known = sum(character in symbols for character in token)
        if token in "\n:":
            passage.append([])
        elif board.side > 9 and token.isdecimal() and len(token) <= len(str(board.side)):
            passage[-1].append(token.lstrip("0") or "0")
        elif known == len(token) or (len(token) >= board.side and known > 0.8 * len(token)):
            if len(token) == size:
                passage += [list(token), []]
            else:
                passage[-1] += token
        elif len(token) > 1:  # A single letter may be a label.
            yield passage
            passage = [[]]
    yield passage
