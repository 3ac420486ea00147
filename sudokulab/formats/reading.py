"""What every reader is given, which is a `Reading`, and what it yields: entries and blocks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sudokulab.core.board import Board, Box
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats.alphabets import Alphabet, has_boxes
from sudokulab.formats.rule_names import without_latin
from sudokulab.formats.statements import Statements

Entry = Puzzle | Invalid

_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))


@dataclass
class Reading:
    """A place in one input, with the user's options and what the input has stated above it."""

    name: str = ""
    box: Box | None = None
    is_latin: bool = False
    alphabet: Alphabet | None = None
    column: str | None = None
    on_notice: Callable[[str], None] = lambda _: None
    has_flags: bool = False  # Messages name command-line flags, not Python arguments.
    noticed: set[str] = field(default_factory=set)
    stated: Statements = field(default_factory=Statements)
    line: int = 0
    has_lines: bool = True
    is_among_data: bool = False  # The text is a string among others, and may well be mere prose.
    answers: str = ""  # a column that is known to hold answers, and so not the puzzles

    def at(self, line: int) -> "Reading":
        return replace(self, line=line)

    def stating(self, stated: Statements) -> "Reading":
        return self if stated is self.stated else replace(self, stated=stated)

    def within(self, part: str = "") -> "Reading":
        """The reading of something here that has no lines of its own, such as a string in data."""
        name = ", ".join(filter(None, [self.place(), part]))
        return replace(self, name=name, has_lines=False, is_among_data=True)

    def for_trial(self) -> "Reading":
        """A reading that gives no notices, and to which nothing has been stated."""
        return replace(self, on_notice=lambda _: None, noticed=set(), stated=Statements())

    def place(self, line: int = 0) -> str:
        """This place, or that of another line, as in `puzzles.txt:14`."""
        if not (self.has_lines and (line := line or self.line)):
            return self.name
        return f"{self.name}:{line}" if self.name else f"line {line}"

    def notice(self, text: str) -> None:
        """Tell the user of a guess. An input gets each notice once, and at most 20 of them."""
        if text not in self.noticed and len(self.noticed) < 20:
            self.noticed.add(text)
            self.on_notice(f"{self.place()}: {self._for_caller(text)}".removeprefix(": "))

    def invalid(self, message: object, line: int = 0) -> Invalid:
        """The entry for a puzzle that cannot be read, here or at another line."""
        return Invalid(self.place(line), self._for_caller(str(message)))

    def refuse_column(self) -> None:
        """Raise InputError if a column was chosen, since what is being read has none."""
        if self.column:
            raise InputError("--column chooses from a table or from records, and this is neither.")

    def allows_side(self, side: int) -> bool:
        """Whether a board can have this side. A prime side needs the user's `box` option."""
        is_chosen = side == self.box[0] * self.box[1] if self.box else self.is_latin and side > 1
        return is_chosen or has_boxes(side)

    def has_no_boxes(self, side: int) -> bool:
        """Whether the user or the input says that a grid of this side is a Latin square."""
        is_stated = self.stated.order == side or without_latin(self.stated.rule) is not None
        return self.is_latin or (is_stated and not self.box)

    def is_plain(self) -> bool:
        """Whether 81 digits here are a classic 9x9, so that they may go into a Block."""
        return not (self.box or self.is_latin or self.alphabet) and self.stated == Statements()

    def _for_caller(self, text: str) -> str:
        """The message, with its flags rewritten as arguments if the caller is Python code."""
        if self.has_flags:
            return text
        text = re.sub(r"--box (1x[0-9]+|none)", r'`box="\1"`', text)
        return re.sub(r"--(box|alphabet|column)", r"`\1=`", text)


@dataclass(frozen=True)
class Block:
    """Classic 9x9 puzzles from consecutive lines or rows, as 81 bytes a puzzle.

    A table's block also has its `rows`, and the index in them of each of the other `columns`.
    `stated_by` adds what those fields say to the statements, as `keys.stated_by` does.
    """

    digits: bytes
    lines: Sequence[int]
    reading: Reading
    rows: Sequence[list[str]] = ()
    columns: dict[str, int] = field(default_factory=dict)
    stated_by: Callable[[dict[str, str], list[str], Statements], Statements] | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: int) -> Puzzle:
        givens = self.digits[81 * index : 81 * index + 81]
        meta = {name: self.rows[index][at] for name, at in self.columns.items()}
        source, stated = self.reading.place(self.lines[index]), self.reading.stated
        if self.stated_by:
            stated = self.stated_by(meta, [], stated)
        return Puzzle(Board.classic(9), givens, source=source, unread=stated.unread, meta=meta)

    def part(self, span: slice) -> "Block":
        """The puzzles from `span.start` up to `span.stop`."""
        digits = self.digits[81 * span.start : 81 * span.stop]
        return replace(self, digits=digits, lines=self.lines[span], rows=self.rows[span])


Items = Iterator[Entry | Block]


def digits_of(lines: str) -> bytes:
    """The digits for a Block, if each line is 81 cells and all have the same sign for a blank."""
    if len(lines) % 82 or not lines.isascii() or ("." in lines and "0" in lines):
        return b""
    if len(lines) < 82 * 500:  # NumPy is far quicker, but not worth loading. A full pipe holds 799.
        # A line with a tripled digit near its start may be a map of regions.
        is_plain = re.fullmatch(r"(?:(?!.{0,9}([1-9])\1\1)[.0-9]{81}\n)*+", lines)
        return lines.encode().translate(_DIGITS, b"\n") if is_plain else b""
    import numpy as np

    characters = np.frombuffer(lines.encode(), np.uint8).reshape(-1, 82)
    digits = characters[:, :81] - np.uint8(ord("0"))  # Any character before 0 wraps round.
    digits *= (digits != (ord(".") - ord("0")) % 256).view(np.uint8)
    return digits.tobytes() if digits.max() <= 9 and (characters[:, 81] == ord("\n")).all() else b""


def singly(items: Iterable[Entry | Block]) -> Iterator[Entry]:
    """The entries one by one, with each Block expanded into its puzzles."""
    for item in items:
        yield from map(item.__getitem__, range(len(item))) if isinstance(item, Block) else [item]
