"""Judge other people's answers to puzzles, and sum up how good they are."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

from sudokulab.answers.grids import grid_of
from sudokulab.answers.lines import Answer
from sudokulab.core.board import Grid
from sudokulab.core.checker import check
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result
from sudokulab.core.wording import plural
from sudokulab.formats.reading import Entry

Verdict = Literal["right", "wrong", "unreadable"]


class Judgement(NamedTuple):
    """The verdict on one answer. `blanks_right` is None unless the solution is known to be unique.

    If the puzzle could not be read or checked, `is_scored` is false and the message says why.
    """

    verdict: Verdict
    message: str = ""
    grid: Grid | None = None
    blanks: int | None = None
    blanks_right: int | None = None
    is_scored: bool = True


def paired(entries: Iterable[Entry], answers: Iterable[Answer]) -> Iterator[tuple[Entry, Answer]]:
    """Each puzzle with its answer. If their numbers differ, InputError follows the last pair.

    Empty answers after the last puzzle's are the blank lines that end a file, and do not count.
    """
    puzzles = given = 0
    place = ""
    for number, (entry, answer) in enumerate(zip_longest(entries, answers), 1):
        puzzles = number if entry else puzzles
        if answer and (entry or str(answer.value).strip()):
            given = number
            place = place or f" The first is at {answer.source}: {reprlib.repr(answer.value)}."
        if entry and answer:
            yield entry, answer
    if puzzles != given:
        counts = f"{plural(puzzles, 'puzzle')} but {plural(given, 'answer')}"
        raise InputError(f"There are {counts}, so no verdict can be trusted.{place}")


def judge(answer: Answer, solved: Result) -> Judgement:
    """The checker alone gives the verdict. The puzzle's own result gives the credit for blanks."""
    if (puzzle := solved.puzzle) is None:
        cause = f"The puzzle cannot be read: {solved.message}"
        return Judgement("unreadable", cause, is_scored=False)
    blanks = [cell for cell, given in enumerate(puzzle.givens) if not given]
    solution = solved.solution if solved.status == "unique" else None
    try:
        if isinstance(answer.value, Invalid):
            raise InputError(answer.value.message)
        grid = grid_of(answer.value, puzzle)
        fault = _fault(puzzle, grid)
    except InputError as error:
        return Judgement("unreadable", str(error), None, len(blanks), 0 if solution else None)
    except RefusedError as error:
        return Judgement("unreadable", str(error), is_scored=False)
    right = sum(grid[cell] == solution[cell] for cell in blanks) if solution else None
    message = f"{fault}." if fault else ""
    return Judgement("wrong" if fault else "right", message, grid, len(blanks), right)


def _fault(puzzle: Puzzle, grid: Grid) -> str | None:
    if 0 in grid:
        first, others = puzzle.board.position(grid.index(0)), grid.count(0) - 1
        return f"{first} is blank" + f", as are {plural(others, 'other cell')}" * bool(others)
    return check(puzzle, grid)


@dataclass
class Score:
    """The running totals over the scored answers."""

    verdicts: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)  # of their puzzles
    blanks: int = 0
    blanks_right: int = 0
    unscored: int = 0
    strangers: int = 0  # answers that change most of their puzzle's givens

    def add(self, judgement: Judgement, solved: Result) -> None:
        """Count one answer."""
        if not judgement.is_scored:
            self.unscored += 1
            return
        self.verdicts[judgement.verdict] += 1
        if judgement.grid and solved.puzzle:
            pairs = zip(solved.puzzle.givens, judgement.grid, strict=True)
            changed = [given != digit for given, digit in pairs if given]
            self.strangers += 2 * sum(changed) > len(changed)
        is_settled = solved.finished or solved.status == "multiple"
        self.statuses[solved.status if is_settled else "unsettled"] += 1
        if judgement.blanks and judgement.blanks_right is not None:
            self.blanks += judgement.blanks
            self.blanks_right += judgement.blanks_right

    def summary(self) -> Iterator[str]:
        """The totals in sentences."""
        if total := self.verdicts.total():
            right, wrong, unreadable = (self.verdicts[v] for v in ("right", "wrong", "unreadable"))
            low, high = map(_percent, wilson_interval(right, total))
            counts = f"{right:,} right, {wrong:,} wrong, {unreadable:,} unreadable"
            yield f"{plural(total, 'answer')}: {counts}."
            yield f"Right: {_percent(right / total)} (95% interval {low} to {high})."
        if self.blanks:
            share, unique = self.blanks_right / self.blanks, self.statuses["unique"]
            yield (
                f"Blanks filled rightly: {_percent(share)} ({self.blanks_right:,} of "
                f"{self.blanks:,}, in the {plural(unique, 'puzzle')} with a unique solution)."
            )
        remarks = {
            "Answers that change most givens, and may belong to other puzzles": self.strangers,
            "Puzzles with no solution, whose answers cannot be right": self.statuses["unsolvable"],
            "Puzzles not solved in time, whose blanks are not counted": self.statuses["unsettled"],
            "Puzzles that could not be read or checked, and are left out": self.unscored,
        }
        yield from (f"{text}: {count:,}." for text, count in remarks.items() if count)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% score interval for a proportion."""
    z = NormalDist().inv_cdf(0.975)
    middle, scale = successes + z * z / 2, trials + z * z
    spread = z * sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = (middle - spread) / scale, (middle + spread) / scale
    return low if successes else 0.0, high if successes < trials else 1.0


def _percent(share: float) -> str:
    """A share that is not quite all, or not quite none, is not rounded to that."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"
