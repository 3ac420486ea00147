"""A puzzle: a board with givens, and perhaps candidates."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sudokulab.core.arguments import blame, typed
from sudokulab.core.board import Board, Grid, a_board
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.notation import General
from sudokulab.core.rule import Rule
from sudokulab.core.shown import Pictured
from sudokulab.core.wording import plural

Candidates = tuple[frozenset[int], ...]


@dataclass(frozen=True, init=False, repr=False)
class Puzzle(Pictured):
    """A board, its givens (0 for a blank) and, optionally, each cell's candidates.

    A puzzle is stored in a normal form: a lone candidate becomes a given, a cell with a given has
    every digit as a candidate, and candidates that rule nothing out become None.

    `source` says where the puzzle came from, `alphabet` how its digits were written, and `prose`
    what it said of its rules in words. `unread` names the titles, keys and drawings beside it that
    the reader passed over. `meta` has the other fields of its row or record. None of these counts
    when puzzles are compared. But on a variant, an alphabet of numbers such as 0 to 8 sets the
    board's `lowest`.
    """

    board: Board
    givens: Grid
    candidates: Candidates | None
    source: str = field(compare=False)
    alphabet: tuple[str, ...] | None = field(compare=False)
    prose: str = field(compare=False)
    unread: tuple[str, ...] = field(default=(), compare=False)
    meta: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @typed
    def __init__(
        self,
        board: Board,
        givens: Iterable[int] | None = None,
        candidates: Iterable[Iterable[int]] | None = None,
        source: str = "",
        alphabet: tuple[str, ...] | None = None,
        prose: str = "",
        unread: tuple[str, ...] = (),
        meta: Mapping[str, Any] | None = None,
    ) -> None:
        grid = (0,) * len(board.cells) if givens is None else _whole_numbers(givens)
        _check_givens(board, grid)
        if board.lowest != 1 and not alphabet:
            alphabet = tuple(str(board.lowest + digit - 1) for digit in board.digits)
        if alphabet and (board.lowest != 1 or not board.is_classic):
            board = _valued(board, alphabet)
        marks = None
        if candidates is not None:
            grid, marks = _normal_form(board, grid, _checked_candidates(board, candidates))
        self.__dict__.update(
            board=board,
            givens=grid,
            candidates=marks,
            source=source,
            alphabet=alphabet,
            prose=prose,
            unread=unread,
            meta=meta or {},
        )

    @property
    def given_cells(self) -> list[int]:
        """The cells that hold a given."""
        return [cell for cell, digit in enumerate(self.givens) if digit]

    def allowed(self, cell: int) -> Iterable[int]:
        """The digits that a cell's own given and candidates leave it, in ascending order."""
        try:
            if given := self.givens[cell]:
                return (given,)
        except TypeError:
            blame(Puzzle.allowed, self, cell)
            raise
        return sorted(self.candidates[cell]) if self.candidates else self.board.digits

    def with_rules(self, *rules: Rule) -> Puzzle:
        """A copy with more rules."""
        return replace(self, board=self.board.with_rules(*rules))

    @typed
    def with_extra_cells(self, cells: str | Iterable[str | tuple[int, int]]) -> Puzzle:
        """A copy with more cells, which are blank and lie outside the grid. Rules may name them."""
        board = self.board.with_extra_cells(cells)
        added = len(board.cells) - len(self.givens)
        marks = self.candidates and self.candidates + (frozenset(board.digits),) * added
        return replace(self, board=board, givens=self.givens + (0,) * added, candidates=marks)

    @typed
    def with_givens(self, changes: dict[int, int]) -> Puzzle:
        """A copy with these cells set to these digits. A digit of 0 clears its cell."""
        if strays := [cell for cell in changes if cell not in self.board.cells]:
            raise InputError(f"{strays[0]!r} is no cell. `board.cell(row, column)` gives one.")
        givens = tuple(changes.get(cell, digit) for cell, digit in enumerate(self.givens))
        return replace(self, givens=givens)

    def symbol(self, digit: int) -> str:
        """A digit as this puzzle writes it."""
        return self.alphabet[digit - 1] if self.alphabet else str(digit)

    @property
    def caveat(self) -> str:
        """A warning of rules that were not read, for a verdict of no solution or of several."""
        prose = "The puzzle also has rules in prose, which were not read." if self.prose else ""
        if not self.unread:
            return prose
        return f"{prose} Not read, and perhaps a rule: {', '.join(self.unread)}.".lstrip()

    def with_source(self, source: str) -> Puzzle:
        """A copy with another source. Unlike `replace`, this does not check the puzzle again."""
        named = object.__new__(Puzzle)
        named.__dict__.update(self.__dict__, source=source)
        return named

    def as_record(self) -> dict[str, Any]:
        """The puzzle as JSON data, as every stored format holds it."""
        record: dict[str, Any] = {"givens": self.givens, "box": self.board.box}
        if (version := _version_for(self.board)) > 1:
            record = {"version": version, **record}
        if self.board.is_multigrid:
            record["grids"] = self.board.grids
        if self.candidates:
            record["candidates"] = [sorted(digits) for digits in self.candidates]
        if self.alphabet:
            record["alphabet"] = self.alphabet
        if not self.board.is_classic:
            record |= self.board.differences_from_plain()
        if self.board.extra_cells:
            record["extra_cells"] = " ".join(map(str, self.board.extra_cells))
        if self.board.is_revalued:
            record["lowest"] = self.board.lowest
        return record

    def __repr__(self) -> str:
        marks = " and candidates" if self.candidates else ""
        source = f" from {self.source}" if self.source else ""
        givens = plural(len(self.given_cells), "given")
        return f"<Puzzle {self.board} with {givens}{marks}{source}>"


@dataclass(frozen=True)
class Invalid:
    """An entry that could not be read. It keeps its place in a batch, whose other entries go on."""

    source: str
    message: str
    meta: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


def require_ordered_digits(puzzle: Puzzle) -> None:
    """Refuse an alphabet of numbers that do not rise by one, if a rule needs their order."""
    if not puzzle.alphabet or puzzle.board.is_classic or len(_starts(puzzle.alphabet)) < 2:
        return
    if rule := next(puzzle.board.rules_that_read("values", "differences"), None):
        raise RefusedError(
            f"The rule {rule} needs digits that rise by one, "
            f"but this puzzle's digits are {' '.join(puzzle.alphabet)}."
        )


def _starts(alphabet: tuple[str, ...]) -> set[int]:
    """The value of the first digit, as each number implies it. A letter in front implies 1."""
    starts = {int(symbol) - index for index, symbol in enumerate(alphabet) if symbol.isdecimal()}
    return starts | {1} if starts and not alphabet[0].isdecimal() else starts


def _valued(board: Board, alphabet: tuple[str, ...]) -> Board:
    """The board with the `lowest` of this alphabet, if that has one."""
    if len(starts := _starts(alphabet)) != 1 or board.lowest in starts:
        return board
    return replace(board, lowest=starts.pop())


def _version_for(board: Board) -> int:
    """The oldest version of the JSON format that holds the board. No release then misreads it."""
    is_general = (isinstance(rule.rule_notation.style, General) for rule in board.rules)
    if board.extra_cells or board.is_revalued or (not board.is_classic and any(is_general)):
        return 3
    return 2 if board.is_multigrid else 1


def _whole_numbers(values: Iterable[int]) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, values))  # Solvers refuse NumPy's integers.
    except TypeError as error:
        raise InputError(f"Digits must be whole numbers: {error}.") from None


def _check_givens(board: Board, givens: Grid) -> None:
    if len(givens) != len(board.cells):
        raise InputError(
            f"{len(givens)} cells, but {_with_article(board)} needs {len(board.cells)}."
        )
    if min(givens) < 0 or max(givens) > board.side:
        cell = next(cell for cell, digit in enumerate(givens) if not 0 <= digit <= board.side)
        raise _out_of_range(board, cell, givens[cell])


def _checked_candidates(board: Board, candidates: Iterable[Iterable[int]]) -> Candidates:
    marks = tuple(frozenset(_whole_numbers(digits)) for digits in candidates)
    if len(marks) != len(board.cells):
        raise InputError(
            f"Candidates for {len(marks)} cells, but {_with_article(board)} has {len(board.cells)}."
        )
    for cell, digits in enumerate(marks):
        if strays := digits.difference(board.digits):
            raise _out_of_range(board, cell, min(strays))
    return marks


def _normal_form(board: Board, givens: Grid, marks: Candidates) -> tuple[Grid, Candidates | None]:
    every = frozenset(board.digits)
    pairs = zip(givens, marks, strict=True)
    left = [digits & {given} if given else digits for given, digits in pairs]
    givens = tuple(min(digits) if len(digits) == 1 else 0 for digits in left)
    marks = tuple(every if len(digits) == 1 else digits for digits in left)
    return givens, None if set(marks) == {every} else marks


def _out_of_range(board: Board, cell: int, digit: int) -> InputError:
    allowed = f"{a_board(board.side)} has digits 1 to {board.side}"
    return InputError(f"{board.position(cell)} holds {digit}, but {allowed}.")


def _with_article(board: Board) -> str:
    name = f"a {board}" if board.is_multigrid else a_board(board.side)
    return f"{name} with its extra cells" if board.extra_cells else name
