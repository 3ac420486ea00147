"""The readers' shared types, and the step from the cells that were read to a Puzzle.

`Draft` holds those cells, and `Reading` holds what all the readers of one input share.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import isqrt

from sudokulab.core.board import MAX_SIDE, Board, Box, Grid, a_board, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.rule import Position
from sudokulab.formats import alphabets, multigrids
from sudokulab.formats.alphabets import Alphabet
from sudokulab.formats.statements import Statements, without_layout
from sudokulab.formats.variants import stated_rules

Entry = Puzzle | Invalid
Token = str | tuple[str, ...]  # one symbol, or a cell's candidates

COMMON_SIDES = (4, 6, 8, 9, 12, 16, 25, 36)
USUAL_SIDES = (*COMMON_SIDES, *(n * n for n in range(7, 21)))


@dataclass
class Reading:
    """The state of reading one input: its name, the user's options, and where notices go.

    Text and data can contain each other, so the readers call each other through `read_text`, which
    avoids an import circle. Its arguments are the chunks of a text, the number of its first line,
    what was stated above it, and this reading.
    """

    read_text: Callable[[Iterator[str], int, Statements, "Reading"], Iterator["Entry | Block"]]
    name: str = ""
    box: Box | None = None
    alphabet: Alphabet | None = None
    on_notice: Callable[[str], None] = lambda _: None
    has_flags: bool = False  # Messages name command-line flags, not Python arguments.
    is_one_line: bool = False
    depth: int = 0  # how deeply this text is nested in other text
    noticed: set[str] = field(default_factory=set)

    def place(self, line: int = 0) -> str:
        """The place of a line for a message, as in `puzzles.txt:14`."""
        if not line or self.is_one_line:
            return self.name
        return f"{self.name}:{line}" if self.name else f"line {line}"

    def read_nested(self, text: str, line: int, stated: Statements) -> Iterator[Entry]:
        """The entries in a self-contained part of the input, such as a string or a fenced block."""
        if self.depth > 6:
            return iter([self.invalid(line, "Text is nested too deeply within text.")])
        return singly(
            self.read_text(iter([text]), line, stated, replace(self, depth=self.depth + 1))
        )

    def notice(self, line: int, text: str) -> None:
        """Tell the user of a guess. An input gets each notice once, and at most 20 of them."""
        if text not in self.noticed and len(self.noticed) < 20:
            self.noticed.add(text)
            self.on_notice(f"{self.place(line)}: {self._for_caller(text)}".removeprefix(": "))

    def invalid(self, line: int, message: str) -> Invalid:
        """The Invalid entry for a puzzle at this line that cannot be read."""
        return Invalid(self.place(line), self._for_caller(message))

    def allows_side(self, side: int) -> bool:
        """Whether a board can have this side. A prime side needs the user's `box` option."""
        if self.box:
            return side == self.box[0] * self.box[1] or has_boxes(side)
        return has_boxes(side)

    def _for_caller(self, text: str) -> str:
        """The message, with its flags rewritten as arguments if the caller is Python code."""
        if self.has_flags:
            return text
        return re.sub(
            r"--(box|alphabet)", r"`\1=`", re.sub(r"--box (1x[0-9]+)", r'`box="\1"`', text)
        )


@dataclass
class Draft:
    """A puzzle's cells as written, with the line of each row and the boxes that were drawn.

    The cells of a multigrid come as a rectangle of this `width`, with GAP where there is none.
    """

    tokens: Sequence[Token]
    lines: Sequence[int]
    stated: Statements = field(default_factory=Statements)
    drawn_box: Box | None = None
    width: int = 0

    def finish(self, reading: Reading) -> Entry:
        """The puzzle, or the place and the cause of what is wrong with it."""
        try:
            return self._puzzle(reading)
        except _CellError as error:
            return reading.invalid(self.lines[min(error.row, len(self.lines)) - 1], str(error))
        except InputError as error:
            return reading.invalid(self.lines[0], str(error))

    def _puzzle(self, reading: Reading) -> Puzzle:
        board, tokens = self._multigrid(reading)
        side, source = board.side if board else self._side(reading), reading.place(self.lines[0])
        rule, layout = self.stated.rule, self.stated.layout
        if board:
            rule = without_layout(rule) or (layout.rule if layout else "")
        elif layout and layout.name and rule and not without_layout(rule):
            raise InputError(
                f"{rule[:80]!r} stands above it, but this is {a_board(side)}. Write the grids of a "
                f"{layout.name} as one picture, with gaps where there is no cell."
            )
        extra = stated_rules(rule) if rule else []
        symbols = [_symbols(token) for token in tokens]
        alphabet = self._alphabet(symbols, side, reading)
        givens, candidates = _digits(symbols, alphabet, board)
        board = board or Board.classic(side, self._box(givens, side, reading))
        return Puzzle(
            board.with_rules(*extra),
            givens,
            candidates,
            source,
            None if side < 10 and alphabet == alphabets.numbers(side) else alphabet,
            unread=self.stated.unread,
        )

    def _multigrid(self, reading: Reading) -> tuple[Board | None, Sequence[Token]]:
        """The multigrid's board and cells, or None and all the tokens for an ordinary grid."""
        layout, box = self.stated.layout, reading.box or self.stated.box
        if len(self.tokens) <= 100 and not (self.width or layout):
            return None, self.tokens
        notice = partial(reading.notice, self.lines[0])
        try:
            return multigrids.board_and_cells(self.tokens, self.width, layout, box, notice)
        except InputError:
            if not layout or not (layout.is_used or len(self.tokens) == 81):
                raise
        return multigrids.board_and_cells(self.tokens, self.width, None, box, notice)

    def _side(self, reading: Reading) -> int:
        side = isqrt(count := len(self.tokens))
        if side > MAX_SIDE:
            raise InputError(f"A side of {side} is above the limit of {MAX_SIDE}.")
        if self.width not in (0, side):
            raise InputError(not_square(count // self.width, self.width))
        if side * side != count or not (reading.allows_side(side) or self._stated_box(side)):
            raise InputError(wrong_count(count))
        return side

    def _alphabet(self, symbols: list[Token], side: int, reading: Reading) -> Alphabet:
        if reading.alphabet and len(reading.alphabet) != side:
            count = len(reading.alphabet)
            raise InputError(f"The alphabet has {count} symbols, but {a_board(side)} needs {side}.")
        for alphabet in (reading.alphabet, self.stated.alphabet):
            if alphabet and len(alphabet) == side:
                return alphabet
        flat = [text for cell in symbols for text in ([cell] if isinstance(cell, str) else cell)]
        alphabet = alphabets.infer(flat, side, lambda text: reading.notice(self.lines[0], text))
        letters = {
            letter for token in self.tokens for letter in token if letter.upper() in alphabet
        }
        return tuple(map(str.lower, alphabet)) if "".join(letters).islower() else alphabet

    def _stated_box(self, side: int) -> Box | None:
        boxes = (self.stated.box, self.drawn_box)
        return next((box for box in boxes if box and box[0] * box[1] == side), None)

    def _box(self, givens: Grid, side: int, reading: Reading) -> Box:
        if box := reading.box or self._stated_box(side):
            return box
        shape = self.stated.shape
        stated = shape if shape and shape[0] * shape[1] == side and min(shape) > 1 else None
        height, width = box = stated or squarest_box(side)
        if height == width:
            return box
        fits, fits_turned = boxes_fit(givens, height, width), boxes_fit(givens, width, height)
        if fits_turned and not fits:
            height, width = width, height
        if any(givens) and fits_turned and not (stated and fits):
            why = "" if fits else ", since the givens clash the other way"
            text = f"Boxes are read as {height} high and {width} wide{why}. --box settles it."
            reading.notice(self.lines[0], text)
        return height, width


@dataclass(frozen=True)
class Block:
    """Consecutive lines that each hold a classic 9x9 and nothing else, as 81 bytes a puzzle."""

    digits: bytes
    first_line: int
    reading: Reading
    unread: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.digits) // 81

    def __getitem__(self, index: int) -> Puzzle:
        givens = self.digits[81 * index : 81 * index + 81]
        source = self.reading.place(self.first_line + index)
        return Puzzle(Board.classic(9), givens, None, source, None, "", self.unread)

    def part(self, span: slice) -> "Block":
        """The puzzles from `span.start` up to `span.stop`."""
        digits = self.digits[81 * span.start : 81 * span.stop]
        return replace(self, digits=digits, first_line=self.first_line + span.start)


def singly(items: Iterable[Entry | Block]) -> Iterator[Entry]:
    """The entries one by one, with each Block expanded into its puzzles."""
    for item in items:
        yield from map(item.__getitem__, range(len(item))) if isinstance(item, Block) else [item]


def keeps_givens(puzzle: Entry | None, answer: Entry) -> bool:
    """Whether `answer` has the size of `puzzle` and keeps all of its givens."""
    if not (isinstance(puzzle, Puzzle) and isinstance(answer, Puzzle)):
        return False
    pairs = zip(puzzle.givens, answer.givens, strict=False)
    return len(puzzle.givens) == len(answer.givens) and all(
        given in (0, digit) for given, digit in pairs
    )


def has_boxes(side: int) -> bool:
    """Whether a side splits into boxes that are more than rows."""
    return any(side % height == 0 for height in range(2, isqrt(side) + 1))


def not_square(rows: int, columns: int) -> str:
    """The message for a grid that is not square."""
    return f"{rows} rows of {columns} cells, but a grid has as many rows as columns."


def wrong_count(count: int) -> str:
    """The message for a number of cells that no board has."""
    if count == 0:
        return "The puzzle is missing here."
    if isqrt(count) ** 2 == count and count > 9:
        side = isqrt(count)
        return f"{count} cells, but {a_board(side)} has no boxes. --box 1x{side} reads it without."
    if count == 369:
        return '369 cells, as a samurai has. To read it so, put "samurai" above it.'
    if 700 < count < 760:
        return f"{count} characters, but the pencil marks of a 9x9 need 729."
    side = min(USUAL_SIDES, key=lambda side: abs(side * side - count))
    question = {-1: " Is one missing?", 1: " Is there one too many?"}.get(count - side * side, "")
    return f"{count} cells, but {a_board(side)} needs {side * side}.{question}"


class _CellError(InputError):
    def __init__(self, at: Position, written: str, alphabet: Alphabet) -> None:
        side = len(alphabet)
        shown = written if written.isalnum() and len(written) < 10 else repr(written[:20])
        super().__init__(
            f"{at} holds {shown}, "
            f"but {a_board(side)} has digits {alphabet[0]} to {alphabet[-1]}."
            + (" For other symbols, use --alphabet." if written.isalpha() else "")
        )
        self.row = at.row


def _symbols(token: Token) -> Token:
    return (
        alphabets.symbol(token) if isinstance(token, str) else tuple(map(alphabets.symbol, token))
    )


def _digits(
    symbols: list[Token], alphabet: Alphabet, board: Board | None
) -> tuple[Grid, list[Sequence[int]] | None]:
    known = alphabets.values(alphabet)
    for cell, token in enumerate(symbols):
        for written in [token] if isinstance(token, str) else token:
            if written not in known or not (known[written] or written is token):
                at = (board or Board(len(alphabet), (1, len(alphabet)), ())).position(cell)
                raise _CellError(at, written, alphabet)
    givens = tuple(known[token] if isinstance(token, str) else 0 for token in symbols)
    if all(isinstance(token, str) for token in symbols):
        return givens, None
    every = range(1, len(alphabet) + 1)
    return givens, [
        every if isinstance(token, str) else [known[mark] for mark in token] for token in symbols
    ]


def boxes_fit(givens: Grid, height: int, width: int) -> bool:
    """Whether no box of this shape holds a digit twice."""
    side = height * width
    placed = [
        (cell // side // height, cell % side // width, digit)
        for cell, digit in enumerate(givens)
        if digit
    ]
    return len(set(placed)) == len(placed)
