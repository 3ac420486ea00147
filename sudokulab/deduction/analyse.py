"""What a setter asks of a draft: its true candidates, its solutions, and what it does not need."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf
from typing import TypeVar

from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.errors import require_positive
from sudokulab.core.layouts import LAYOUTS
from sudokulab.core.masks import digits_of
from sudokulab.core.progress import progress
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.rule import Rule
from sudokulab.core.shown import Pictured
from sudokulab.deduction import report
from sudokulab.deduction.diagnosis import unlike
from sudokulab.deduction.oracle import Oracle, UndecidedError
from sudokulab.encodings.passes.reduce import open_digits
from sudokulab.formats.read import PuzzleLike, parse

T = TypeVar("T")

_FIRST_TRY = 0.5  # seconds for each question, so that a hard one does not starve the others


@dataclass(frozen=True, repr=False)
class Analysis(Pictured):
    """`str` gives it all in words. `result` has the status, and the solutions up to the limit.

    candidates          For each cell, the digits that it holds in some solution.
    redundant           The givens, as cells, and then the rules that could each be removed alone
                        with the solution still unique. It is empty unless the solution is unique.
    unknown_candidates  For each cell, the digits that time did not allow to be settled.
    unknown_redundant   The givens and rules of which it is not known.

    `message` is empty if everything is settled, and else says why not.
    """

    puzzle: Puzzle
    result: Result
    candidates: tuple[tuple[int, ...], ...]
    redundant: tuple[int | Rule, ...]
    unknown_candidates: tuple[tuple[int, ...], ...]
    unknown_redundant: tuple[int | Rule, ...]
    message: str = ""

    def __str__(self) -> str:
        return "\n".join(report.lines(self))

    def __repr__(self) -> str:
        size = f"{sum(map(len, self.candidates))} candidates, {len(self.redundant)} redundant"
        return f"<Analysis {self.result}: {size}{', not complete' if self.message else ''}>"


@typed
def analyse(puzzle: PuzzleLike, *, limit: int = 100, timeout: float | None = 60.0) -> Analysis:
    """A draft's true candidates, its solutions up to `limit`, and its needless givens and rules."""
    parsed = parse(puzzle)
    require_positive("limit", limit)
    with progress("Analysing"), closing(Oracle(timeout)) as oracle:
        questions = _Questions(parsed, oracle)
        result = questions.counted(oracle.ask(parsed, 2), limit, _FIRST_TRY)
        unknown = questions.candidates(result)
        redundant, undecided = questions.redundant(result)
        result = questions.counted(result, limit, inf)
    return Analysis(
        parsed,
        result,
        tuple(tuple(sorted(it)) for it in questions.seen),
        redundant,
        tuple(tuple(sorted(it)) for it in unknown),
        undecided,
        questions.message,
    )


class _Questions:
    """`seen` has each cell's digits in the solutions so far, and `message` why any is missing."""

    def __init__(self, puzzle: Puzzle, oracle: Oracle) -> None:
        self._puzzle, self._oracle = puzzle, oracle
        self.seen: list[set[int]] = [set() for _ in puzzle.givens]
        self.message = ""

    def counted(self, known: Result, limit: int, seconds: float) -> Result:
        """The count up to the limit, or as far as it gets in this time."""
        result = known
        if not known.exhausted and 1 < known.count < limit:
            result = self._oracle.ask(self._puzzle, limit, seconds)
        if seconds == inf and not result.finished:
            self.message = self.message or result.message
        return result if result.count >= known.count else known

    def candidates(self, result: Result) -> list[set[int]]:
        """Ask for each digit that no solution has shown yet. Returns those that stay open."""
        puzzle, unknown = self._puzzle, [set[int]() for _ in self.seen]
        self._see(result.solutions)

        def ask(pair: tuple[int, int], seconds: float) -> None:
            if pair[1] not in self.seen[pair[0]]:
                self._see(self._oracle.solutions(puzzle.with_givens(dict([pair])), 1, seconds))

        if not result.exhausted:
            masks = zip(open_digits(puzzle), puzzle.givens, strict=True)
            domains = ((given,) if given else digits_of(mask) for mask, given in masks)
            pairs = [(cell, digit) for cell, digits in enumerate(domains) for digit in digits]
            for cell, digit in self._left_open(pairs, ask) if result.count > 1 else pairs:
                unknown[cell] |= {digit} - self.seen[cell]
        return unknown

    def redundant(self, result: Result) -> tuple[tuple[int | Rule, ...], tuple[int | Rule, ...]]:
        """The givens and rules that can go, and those of which that stays open."""
        puzzle, board = self._puzzle, self._puzzle.board
        tenth_grid = list(LAYOUTS[board.layout_name].spread_units()) if board.layout_name else []
        roles = enumerate(board.roles)
        places = [n for n, (rule, role) in roles if role == "extra" and rule not in tenth_grid]
        clues: list[int | Rule] = [*puzzle.given_cells, *(board.rules[it] for it in places)]
        if result.status != "unique":
            return (), () if result.finished or result.count > 1 else tuple(clues)
        spare = []

        def ask(number: int, seconds: float) -> None:
            if isinstance(cell := clues[number], int):
                other = unlike(puzzle, cell, puzzle.givens[cell])
                is_spare = not self._oracle.solutions(other, 1, seconds)
            else:  # Without a Kropki dot, a negative rule may even forbid the solution.
                place = places[number - len(clues)]
                fewer = replace(board, rules=board.rules[:place] + board.rules[place + 1 :])
                found = self._oracle.solutions(replace(puzzle, board=fewer), 2, seconds)
                is_spare = found == result.solutions
            spare.extend([number] * is_spare)

        undecided = self._left_open(range(len(clues)), ask)
        return tuple(clues[it] for it in sorted(spare)), tuple(clues[it] for it in undecided)

    def _left_open(self, questions: Iterable[T], ask: Callable[[T, float], None]) -> list[T]:
        """Ask each briefly, and then the hard ones with all the time that is left."""
        left = list(questions)
        for seconds in (_FIRST_TRY, inf):
            asked, left = left, []
            for question in asked:
                try:
                    self._oracle.check_time()
                    ask(question, seconds)
                except UndecidedError as error:
                    left.append(question)
                    self.message = self.message or (str(error) if seconds == inf else "")
        return left

    def _see(self, solutions: Iterable[Grid]) -> None:
        for grid in solutions:
            for digits, digit in zip(self.seen, grid, strict=True):
                digits.add(digit)
