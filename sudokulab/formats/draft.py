"""Make a Puzzle from the cells that were read: decide its board, its alphabet and its boxes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import isqrt
from operator import eq

from sudokulab.core.board import MAX_SIDE, Board, Box, Grid, a_board, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import Alphabet, Token, symbol
from sudokulab.formats.multigrids import board_and_cells
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.rule_names import stated_rules, without_latin
from sudokulab.formats.statements import without_layout

COMMON_SIDES = (4, 6, 8, 9, 12, 16, 25, 36)
USUAL_SIDES = (*COMMON_SIDES, *(n * n for n in range(7, 21)))


@dataclass(frozen=True)
class RegionMap(Invalid):
    """A grid of labels for the regions of a jigsaw, which is no puzzle by itself."""

    labels: Sequence[Token] = field(default=(), compare=False)


@dataclass
class Draft:
    """A puzzle's cells as written, with the line of each row and the boxes that were drawn.

    The cells of a multigrid come as a rectangle of this `width`, with GAP where there is none.
    """

    tokens: Sequence[Token]
    reading: Reading
    lines: Sequence[int] = ()
    drawn_box: Box | None = None
    width: int = 0

    def finish(self) -> Entry:
        """The puzzle, or the place and the cause of what is wrong with it."""
        tokens, side = self.tokens, isqrt(len(self.tokens))
        if self.reading.has_no_boxes(side) and not self.reading.is_latin:
            self.reading.notice("This is read as a Latin square, as it says. --box gives it boxes.")
            self.reading = replace(self.reading, is_latin=True)
        has_runs = side > 3 and 4 * sum(map(eq, tokens, tokens[1:])) > len(tokens)
        if has_runs and set(Counter(tokens).values()) == {side}:
            text = "This is a map of regions. It counts only right below its puzzle's grid."
            return RegionMap(self.reading.place(), text, labels=tokens)
        try:
            return self._puzzle()
        except InputError as error:
            return self.reading.invalid(error)

    def _puzzle(self) -> Entry:
        rule, layout = self.reading.stated.rule, self.reading.stated.layout
        rule = rule if (rest := without_latin(rule)) is None else rest
        board, tokens = board_and_cells(self.tokens, self.width, self.reading)
        side = board.side if board else self._side()
        if board:
            rule = without_layout(rule) or (layout.rule if layout else "")
        elif layout and layout.name and rule and not without_layout(rule):
            raise InputError(
                f"{rule[:80]!r} stands above it, but this is {a_board(side)}. Write the grids of a "
                f"{layout.name} as one picture, with gaps where there is no cell."
            )
        extra = stated_rules(rule) if rule else []
        marks = {cell: token for cell, token in enumerate(tokens) if not isinstance(token, str)}
        symbols = [*alphabets.symbols_of(tokens), *alphabets.symbols_of(chain(*marks.values()))]
        known = alphabets.values(alphabet := self._alphabet(symbols, side))
        if marks or not known.keys() >= set(symbols):
            for cell, token in enumerate(tokens):
                for text in alphabets.symbols_of(marks.get(cell, [token])):
                    if text not in known or (cell in marks and not known[text]):
                        return self._stray(board or Board.classic(side), cell, text, alphabet)
        givens = tuple(known[symbol(token)] if isinstance(token, str) else 0 for token in tokens)
        board = (board or Board.classic(side, self._box(givens, side))).with_rules(*extra)
        allowed = {cell: [known[symbol(mark)] for mark in marks[cell]] for cell in marks}
        candidates = [allowed.get(cell, board.digits) for cell in board.cells] if marks else None
        own = None if side < 10 and alphabet == alphabets.numbers(side) else alphabet
        unread = self.reading.stated.unread
        return Puzzle(board, givens, candidates, self.reading.place(), own, unread=unread)

    def _side(self) -> int:
        side = isqrt(count := len(self.tokens))
        if side > MAX_SIDE:
            raise InputError(f"A side of {side} is above the limit of {MAX_SIDE}.")
        if self.width not in (0, side):
            raise InputError(not_square(count // self.width, self.width))
        if side * side != count or not (self.reading.allows_side(side) or self._stated_box(side)):
            raise InputError(_wrong_count(self.tokens))
        return side

    def _alphabet(self, symbols: list[str], side: int) -> Alphabet:
        chosen = self.reading.alphabet
        if chosen and len(chosen) != side:
            needed = f"{a_board(side)} needs {side}"
            raise InputError(f"The alphabet has {len(chosen)} symbols, but {needed}.")
        if (named := chosen or self.reading.stated.alphabet) and len(named) == side:
            return named
        is_filled = self.reading.is_latin and set(Counter(self.tokens).values()) == {side}
        has_zero = "-1" in self.tokens or (is_filled and "0" in self.tokens)
        if self.reading.is_latin and has_zero and str(side) not in symbols:
            return alphabets.numbers(side, 0)  # as in the .pls format
        alphabet = alphabets.infer(symbols, side, self.reading.notice)
        letters = {mark for token in set(self.tokens) for mark in token if mark.upper() in alphabet}
        return tuple(map(str.lower, alphabet)) if "".join(letters).islower() else alphabet

    def _stray(self, board: Board, cell: int, text: str, alphabet: Alphabet) -> Invalid:
        at = board.position(cell)
        shown = text if text.isalnum() and len(text) < 10 else repr(text[:20])
        digits = f"{a_board(board.side)} has digits {alphabet[0]} to {alphabet[-1]}"
        advice = " For other symbols, use --alphabet." if text.isalpha() else ""
        line = self.lines[at.row - 1] if at.row <= len(self.lines) else 0
        return self.reading.invalid(f"{at} holds {shown}, but {digits}.{advice}", line)

    def _stated_box(self, side: int) -> Box | None:
        boxes = (self.reading.stated.box, self.drawn_box)
        return next((box for box in boxes if box and box[0] * box[1] == side), None)

    def _box(self, givens: Grid, side: int) -> Box:
        if self.reading.is_latin:
            return 1, side
        if box := self.reading.box or self._stated_box(side):
            return box
        shape = self.reading.stated.shape
        stated = shape if shape and shape[0] * shape[1] == side and min(shape) > 1 else None
        height, width = box = stated or squarest_box(side)
        if height == width:
            return box
        fits, fits_turned = boxes_fit(givens, height, width), boxes_fit(givens, width, height)
        if fits_turned and not fits:
            height, width = width, height
        if any(givens) and fits_turned and not (stated and fits):
            why = "" if fits else ", since the givens clash the other way"
            read = f"Boxes are read as {height} high and {width} wide{why}."
            self.reading.notice(f"{read} --box settles it.")
        return height, width


def not_square(rows: int, columns: int) -> str:
    """The message for a grid that is not square."""
    return f"{rows} rows of {columns} cells, but a grid has as many rows as columns."


def boxes_fit(givens: Grid, height: int, width: int) -> bool:
    """Whether no box of this shape holds a digit twice."""
    side = height * width
    boxes = ((cell // side // height, cell % side // width) for cell in range(len(givens)))
    placed = [pair for pair in zip(boxes, givens, strict=True) if pair[1]]
    return len(set(placed)) == len(placed)


def _wrong_count(tokens: Sequence[Token]) -> str:
    """The message for a number of cells that no board has."""
    side = isqrt(count := len(tokens))
    if side * side == count > 9:
        advice = f"--box 1x{side} reads it as a Latin square, and so does --box none."
        return f"{count} cells, but {a_board(side)} has no boxes. {advice}"
    if count == 369:
        return '369 cells, as a samurai has. To read it so, put "samurai" above it.'
    if 700 < count < 760:
        return f"{count} characters, but the pencil marks of a 9x9 need 729."
    side = min(USUAL_SIDES, key=lambda side: abs(side * side - count))
    hint = {-1: " Is one missing?", 1: " Is there one too many?"}.get(count - side * side, "")
    if 0 < side * side - count < side and "0" in tokens and tokens[0] != "0":
        hint += " A puzzle that is saved as a number loses its leading zeros."
    return f"{count} cells, but {a_board(side)} needs {side * side}.{hint}"
