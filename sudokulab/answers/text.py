"""Find the last grid of a puzzle's shape in a text, such as a model's reply or a program's output.

Words cut the text into passages, which hold only cells and punctuation. A passage has a grid if it
is one, or has one on a line or in rows. The long lines that are left over are loose. If enough of
them follow the last grid, they are a later attempt: rows with remarks, or a damaged grid.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.alphabets import characters
from sudokulab.formats.source import clean

Cells = list[str]
Passage = list[Cells]  # its lines

_DAMAGED_FROM = 3  # Fewer rows' worth of cells are stray numbers, and not a damaged grid.
_BLANKS = ("0", ".", "_", "X")

_FINAL_PART = re.compile(r"(?is).*(?:<answer>(.*?)(?:</answer>|\Z)|</think(?:ing)?>(.*))")
# A line also ends at an escaped line end, and at the label of a row.
_LINE_END = re.compile(r"(?i)\\n(?![a-z])|\\\\|<br ?/?>|</tr>|\b(?:(?:row|line)[ _]?|r)[0-9]+\b")
_MARKUP = re.compile(
    r"(?i)\\(?:[a-z]*color|cline)\{[^{}]*\}|\\[a-z]+|\bnp\.[a-z]+[0-9]*|</?[a-z][^<>\n]{0,200}>"
)
_RULED_LINE = re.compile(r"(?m)^(?=.*(?:--|==|__|[\u2500\u2550]{2}))(?:[^\w\n]*|_*)$")
_WHOLE_FLOAT = re.compile(r"(?<![\w.])[0-9]{1,3}\.(?:0*|[0-9]+e\+0[0-2])(?![\w.])")
_FULL_STOP = re.compile(r"(?m)^([^.\n]*)\.(?!\S)(?=[^.\n]*$)")  # the only dot of its line
_DECIMAL = re.compile(r"(?=.*0)[0-9]+\.[0-9]+")  # No row has both signs for a blank.
_TOKEN = re.compile(r"[\n:]|[A-Z]+\.+(?![A-Z0-9_])|[A-Z0-9_.]+|[^\W\dA-Z_]+")


def last_grid(text: str, puzzle: Puzzle, skips_damage: bool = False) -> Cells:
    """The cells of the text's last grid, or none. Raises InputError if that grid is damaged.

    A copy of the puzzle counts only if there is no other grid. Lines that repeat the rows, columns
    or boxes of the grid before them are a check of that grid, and no new one.
    """
    board, size = puzzle.board, len(puzzle.givens)
    clues = [puzzle.symbol(digit).upper() for digit in puzzle.givens if digit]
    grid, copy, loose = Cells(), Cells(), Passage()
    for passage in _passages(text, puzzle):
        for lines, is_whole in _pieces(passage, board):
            cells = list(chain(*lines))
            if [cell for cell in cells if cell not in _BLANKS] == clues:
                copy = cells if is_whole else copy
            elif not is_whole:
                loose += lines
            elif not _is_check_of(grid, lines, board):
                grid, loose = cells, []
    count = sum(map(len, loose))
    if count < min(_DAMAGED_FROM * board.side, size) or _is_check_of(grid, loose, board):
        return grid or copy
    if list(map(len, loose)) == _row_lengths(board):  # Each row had a remark beside it.
        return list(chain(*loose))
    if grid and skips_damage:
        return grid
    raise InputError(
        f"Its last grid has {count} cells, not {size}."
        if count != size
        else "The rows of its last grid are uneven."
    )


def _is_check_of(grid: Cells, lines: Passage, board: Board) -> bool:
    if not grid:
        return False
    units = {tuple(grid[cell] for cell in unit) for unit in board.units}
    return all(tuple(line) in units or _counts_up(line) for line in _without_labels(lines))


def _pieces(passage: Passage, board: Board) -> Iterator[tuple[Passage, bool]]:
    """The passage's lines in groups, each with whether it is a whole grid.

    Short lines are left out as stray numbers, unless the passage is just the size of a grid.
    """
    lengths, size = _row_lengths(board), len(board.cells)
    lines = [line for line in passage if len(line) >= min(lengths) - 1]
    if sum(map(len, passage)) == size and size not in map(len, passage):
        yield [line for line in passage if line], True
        return
    if len(lines) % len(lengths) == 1 and len(lines) > 1 and _counts_up(lines[0]):
        del lines[0]  # It labels the columns.
    loose = Passage()
    while lines:
        rows = [lines[0]] if len(lines[0]) == size else _without_labels(lines[: len(lengths)])
        # With a row too many, it is unclear which rows are the grid.
        after = [len(line) for line in lines[len(lengths) : 2 * len(lengths)]]
        has_one_more = after[:1] == lengths[-1:] and after != lengths
        is_in_rows = list(map(len, rows)) == lengths and not has_one_more
        if len(rows[0]) == size or (is_in_rows and lengths[0] not in map(len, loose[-1:])):
            yield from [(loose, False), (rows, True)] if loose else [(rows, True)]
            lines, loose = lines[len(rows) :], []
        else:
            loose.append(lines.pop(0))
    if loose := [line for line in loose if set(line).difference(_BLANKS)]:
        yield loose, False


@lru_cache(maxsize=8)
def _row_lengths(board: Board) -> list[int]:
    return list(Counter(position.row for position in board.positions).values())


def _without_labels(rows: Passage) -> Passage:
    """The rows without their first cells, if those number them and make them too long."""
    is_too_long = all(len(row) == len(rows) + 1 for row in rows)
    return [row[1:] for row in rows] if is_too_long and _counts_up([r[0] for r in rows]) else rows


def _counts_up(cells: Cells) -> bool:
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _plain(text: str, size: int) -> str:
    """The part of a reply that is its answer, in capitals and without markup."""
    if final := _FINAL_PART.match(text := clean(text)):
        text = final[1] or final[2] or ""
    if len(_WHOLE_FLOAT.findall(text)) >= size:
        text = _WHOLE_FLOAT.sub(lambda number: f"{float(number[0]):g}", text)
    text = _RULED_LINE.sub("", _MARKUP.sub(" ", _LINE_END.sub("\n", text)))
    return _FULL_STOP.sub(r"\1 ", text).upper()


def _passages(text: str, puzzle: Puzzle) -> Iterator[Passage]:
    """A colon starts a new line, and a run of as many symbols as the board has cells is a line."""
    side, size = puzzle.board.side, len(puzzle.givens)
    symbols = {*"0123456789._", *characters(side), *"".join(puzzle.alphabet or "").upper()}
    # Above 9x9 a short number is one cell. A full stop may follow it, or a whole grid.
    number = re.compile(rf"0?([0-9]{{1,{len(str(side))}}})\.?")
    passage = [Cells()]
    for token in _TOKEN.findall(_plain(text, size)):
        known = sum(character in symbols for character in token)
        is_word = known < len(token) and (len(token) < side or known <= 0.8 * len(token))
        if token in ("\n", ":"):
            passage.append([])
        elif side > 9 and (cell := number.fullmatch(token)):
            passage[-1].append(cell[1])
        elif is_word or (_DECIMAL.fullmatch(token) and puzzle.symbol(1) != "0"):
            if len(token) > 1:  # A single letter may be a label.
                yield passage
                passage = [[]]
        elif len(token) >= size and not token[size:].strip("."):
            passage += [list(token[:size]), []]
        else:
            passage[-1] += token
    yield passage
