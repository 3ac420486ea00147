"""Analyse a draft puzzle: find its true candidates, its solutions and its redundant clues."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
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
from sudokulab.deduction.analysis import Analysis
from sudokulab.deduction.diagnosis import with_digit_forbidden
from sudokulab.deduction.oracle import Oracle, UndecidedError
from sudokulab.encodings.passes.reduce import open_digits
from sudokulab.formats.read import PuzzleLike, parse

T = TypeVar("T")

_FIRST_TRY = 0.5  # seconds for each question, so that a hard one does not starve the others


@typed
def analyse(puzzle: PuzzleLike, *, limit: int = 100, timeout: float | None = 60.0) -> Analysis:
    """A draft's true candidates, its solutions up to `limit`, and its needless givens and rules."""
    parsed = parse(puzzle)
    require_positive("limit", limit)
    with progress("Analysing"), closing(Oracle(timeout, may_use_cp=True)) as oracle:
        questions = _Questions(parsed, oracle)
        result = questions.counted(oracle.ask(parsed, 2), limit, _FIRST_TRY)
        unknown = questions.candidates(result)
        redundant, undecided = questions.redundant(result)
        result = questions.counted(result, limit, inf)
    return Analysis(
        parsed,
        result,
        tuple(tuple(sorted(digits)) for digits in questions.seen),
        redundant,
        tuple(tuple(sorted(digits)) for digits in unknown),
        undecided,
        questions.message,
    )


class _Questions:
    """The solver queries of one analysis.

    `seen` holds each cell's digits in the solutions found so far. `message` says why a query went
    unanswered, if one did.
    """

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
        """Look for a solution with each candidate that no solution has shown yet.

        Returns each cell's digits that stay undecided.
        """
        puzzle, unknown = self._puzzle, [set[int]() for _ in self.seen]
        self._record(result.solutions)

        def ask(pair: tuple[int, int], seconds: float) -> None:
            cell, digit = pair
            if digit not in self.seen[cell]:
                self._record(self._oracle.solutions(puzzle.with_givens({cell: digit}), 1, seconds))

        if not result.exhausted:
            masks = zip(open_digits(puzzle), puzzle.givens, strict=True)
            domains = ((given,) if given else digits_of(mask) for mask, given in masks)
            pairs = [(cell, digit) for cell, digits in enumerate(domains) for digit in digits]
            for cell, digit in self._unanswered(pairs, ask) if result.count > 1 else pairs:
                unknown[cell] |= {digit} - self.seen[cell]
        return unknown

    def redundant(self, result: Result) -> tuple[tuple[int | Rule, ...], tuple[int | Rule, ...]]:
        """The givens and rules that are redundant, and those that stay undecided."""
        puzzle, board = self._puzzle, self._puzzle.board
        tenth_grid = list(LAYOUTS[board.layout_name].spread_units()) if board.layout_name else []
        roles = enumerate(board.roles)
        places = [n for n, (rule, role) in roles if role == "extra" and rule not in tenth_grid]
        clues: list[int | Rule] = [*puzzle.given_cells, *(board.rules[place] for place in places)]
        if result.status != "unique":
            return (), () if result.finished or result.count > 1 else tuple(clues)
        spare = []

        def ask(number: int, seconds: float) -> None:
            if isinstance(cell := clues[number], int):
                other = with_digit_forbidden(puzzle, cell, puzzle.givens[cell])
                is_spare = not self._oracle.solutions(other, 1, seconds)
            else:  # Without a Kropki dot, a negative rule may even forbid the solution.
                place = places[number - len(clues)]
                fewer = replace(board, rules=board.rules[:place] + board.rules[place + 1 :])
                found = self._oracle.solutions(replace(puzzle, board=fewer), 2, seconds)
                is_spare = found == result.solutions
            if is_spare:
                spare.append(number)

        undecided = self._unanswered(range(len(clues)), ask)
        redundant = tuple(clues[number] for number in sorted(spare))
        return redundant, tuple(clues[number] for number in undecided)

    def _unanswered(self, questions: Iterable[T], ask: Callable[[T, float], None]) -> list[T]:
        """Ask each question briefly, then the hard ones at length. Returns the unanswered ones."""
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

    def _record(self, solutions: Iterable[Grid]) -> None:
        for grid in solutions:
            for digits, digit in zip(self.seen, grid, strict=True):
                digits.add(digit)
