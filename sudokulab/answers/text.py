"""Find the last grid of a puzzle's shape in a text, such as a model's reply or a program's output.

Words cut the text into passages, which hold only cells and punctuation. A passage has a grid if it
is one, or has one on a line or in rows. The long lines that are left over are loose. If enough of
them follow the last grid, they are a later attempt: rows with remarks, or a damaged grid.
"""

import re
from collections.abc import Iterator
from itertools import chain

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.alphabets import characters
from sudokulab.formats.multigrids import row_lengths
from sudokulab.formats.source import clean

Cells = list[str]
Passage = list[Cells]  # its lines

_DAMAGED_FROM = 3  # Fewer rows' worth of cells are stray numbers, and not a damaged grid.
_BLANKS = ("0", ".", "_", "X")

_ANSWER_TAGS = re.compile(r"(?is)<answer>((?:(?!<answer>).)*?)</answer>")
_THINKING = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*")  # It may be cut off.
_COORDINATES = re.compile(r"\([0-9]+, ?[0-9]+\)")
# A line also ends at an escaped line end, and at the label of a row.
_LINE_END = re.compile(r"(?i)\\n(?![a-z])|\\\\|<br ?/?>|</tr>|\b(?:(?:row|line)[ _]?|r)[0-9]+\b")
_MARKUP = re.compile(
    r"(?i)\\(?:[a-z]*color|cline)\{[^{}]*\}|\\[a-z]+|\bnp\.[a-z]+[0-9]*|</?[a-z][^<>\n]{0,200}>"
)
_RULED_LINE = re.compile(r"(?m)^(?=.*(?:--|==|__|[\u2500\u2550]{2}))(?:[^\w\n]*|_*)$")
_WHOLE_FLOAT = re.compile(r"(?<![\w.])[0-9]{1,3}\.(?:0*|[0-9]+e\+0[0-2])(?![\w.])")
_FULL_STOP = re.compile(r"(?m)^([^.\n]*)\.(?!\S)(?=[^.\n]*$)")  # the only dot of its line
# A token such as 0.0012 is a number, since a row would not write blanks as both 0 and a dot.
_DECIMAL = re.compile(r"(?=.*0)[0-9]+\.[0-9]+")
_TOKEN = re.compile(r"[\n:]|[A-Z]+\.+(?![A-Z0-9_])|[A-Z0-9_.]+|[^\W\dA-Z_]+")


def last_grid(text: str, puzzle: Puzzle, skips_damage: bool = False) -> Cells:
    """The cells of the text's last grid, or none. Raises InputError if that grid is damaged.

    A copy of the puzzle counts only if there is no other grid. A list of the last grid's columns,
    or loose lines that repeat its units, are a check of that grid and no new one.
    """
    board, names_columns = puzzle.board, "column" in text.lower()
    clues = [puzzle.symbol(digit).upper() for digit in puzzle.givens if digit]
    grid, copy, loose = Cells(), Cells(), Passage()
    for passage in _passages(text, puzzle):
        for lines, is_whole in _pieces(passage, board):
            cells = list(chain(*lines))
            if [cell for cell in cells if cell not in _BLANKS] == clues:
                copy = cells if is_whole else copy
            elif not is_whole:
                loose += lines
            elif not (names_columns and cells == _by_columns(grid, board.side)):
                grid, loose = cells, []
    count, size = sum(map(len, loose)), len(puzzle.givens)
    is_few = count < min(_DAMAGED_FROM * board.side, size)
    if is_few or (grid and (skips_damage or _repeat_units(loose, grid, board))):
        return grid or copy
    if not grid and list(map(len, loose)) == row_lengths(board):  # Each row had a remark.
        return list(chain(*loose))
    cause = f"has {count} cells, not {size}" if count != size else "is not in plain rows"
    raise InputError(f"Its last grid {cause}.")


def _by_columns(grid: Cells, side: int) -> Cells:
    return [cell for column in range(side) for cell in grid[column::side]]


def _repeat_units(lines: Passage, grid: Cells, board: Board) -> bool:
    """Whether each line is a row, column or box of the grid, or the digits in order."""
    units = [[grid[cell] for cell in unit] for unit in board.units]
    bare = [[cell for cell in line if cell != "."] for line in lines]
    return all(line in units or _counts_up(line) for line in _without_labels(bare))


def _pieces(passage: Passage, board: Board) -> Iterator[tuple[Passage, bool]]:
    """The passage's lines in groups, each with whether it is a whole grid.

    Short lines are left out as stray numbers, unless the passage is just the size of a grid.
    """
    lengths, size = row_lengths(board), len(board.cells)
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


def _without_labels(rows: Passage) -> Passage:
    """The rows without their first cells, if those number them and make them too long."""
    is_too_long = all(len(row) == len(rows) + 1 for row in rows)
    return [row[1:] for row in rows] if is_too_long and _counts_up([r[0] for r in rows]) else rows


def _counts_up(cells: Cells) -> bool:
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _plain(text: str, size: int) -> str:
    """The part of a reply that is its answer, in capitals and without markup."""
    text = _THINKING.sub("", clean(text))
    text = _COORDINATES.sub(" at ", [text, *_ANSWER_TAGS.findall(text)][-1])
    if len(_WHOLE_FLOAT.findall(text)) >= size:
        text = _WHOLE_FLOAT.sub(lambda number: f"{float(number[0]):g}", text)
    text = _RULED_LINE.sub("", _MARKUP.sub(" ", _LINE_END.sub("\n", text)))
    return _FULL_STOP.sub(r"\1 ", text).upper()


def _passages(text: str, puzzle: Puzzle) -> Iterator[Passage]:
    """The stretches of the text between its words, as lines of cells.

    A colon starts a new line, and a run of as many symbols as the board has cells is a line.
    """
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
