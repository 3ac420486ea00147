"""Say why a puzzle has the answer that it has, or none, or several."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import SINGLES, SUBSETS, Step, deduce
from sudokulab.core.arguments import typed
from sudokulab.core.board import Cells
from sudokulab.core.masks import digits_of
from sudokulab.core.progress import progress
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.shown import Pictured
from sudokulab.deduction import contradiction, diagnosis, striking, words
from sudokulab.deduction.contradiction import CONTRADICTION
from sudokulab.deduction.oracle import Oracle, UndecidedError
from sudokulab.deduction.striking import IMPLIED, RULE, Striking
from sudokulab.formats.read import PuzzleLike, parse
from sudokulab.rules import Rule

GUESS = "guess"

_FROM_EASY_TO_HARD = list(dict.fromkeys([*SINGLES, RULE, *SUBSETS, IMPLIED, CONTRADICTION, GUESS]))


@dataclass(frozen=True, repr=False)
class Explanation(Pictured):
    """Which fields are filled depends on `result.status`. `str` gives it all in words.

    unique      `steps` lead from the givens to the solution.
    unsolvable  `conflict` is givens that cannot all stand, though any but one of them can,
                and `conflicting_rules` the rules beyond the classic ones that it takes.
                Each of `repairs` is a smallest set of givens whose removal leaves a solution.
    multiple    `varying` is the cells in which solutions differ. `extra_givens`, as cells and
                digits, would make the puzzle unique, and none of them can be spared.

    What time did not allow is None, and `message` says so.
    """

    puzzle: Puzzle
    result: Result
    steps: tuple[Step, ...] = ()
    conflict: Cells | None = None
    conflicting_rules: tuple[Rule, ...] = ()
    repairs: tuple[Cells, ...] | None = None
    varying: Cells | None = None
    extra_givens: tuple[tuple[int, int], ...] | None = None
    message: str = ""

    @property
    def hardest(self) -> str | None:
        """The hardest technique among the steps. It is "guess" if they ran out."""
        used = {step.technique for step in self.steps}
        return next((name for name in reversed(_FROM_EASY_TO_HARD) if name in used), None)

    @property
    def guesses(self) -> int:
        """How often the techniques ran out."""
        return sum(step.technique == GUESS for step in self.steps)

    def __str__(self) -> str:
        return "\n".join(words.lines(self))

    def __repr__(self) -> str:
        return f"<Explanation {self.result}: {len(self.steps)} steps, {self.guesses} guesses>"


@typed
def explain(puzzle: PuzzleLike, *, timeout: float | None = 60.0) -> Explanation:
    """The deductions that solve a puzzle, or why it has no solution or several."""
    parsed = parse(puzzle)
    with progress("Explaining"), closing(Oracle(timeout)) as oracle:
        result = oracle.ask(parsed, limit=2)
        known = Explanation(parsed, result, message=result.message if not result.finished else "")
        try:
            for grown in _findings(known, oracle):
                known = grown
        except UndecidedError as error:
            return replace(known, message=str(error))
    return known


def _findings(known: Explanation, oracle: Oracle) -> Iterator[Explanation]:
    """The explanation as it grows, so that a timeout keeps what was found before it."""
    puzzle, result = known.puzzle, known.result
    if result.status == "unique":
        yield _with_steps(known, oracle)
    elif result.status == "unsolvable":
        conflict = diagnosis.conflict(puzzle, oracle)
        yield (known := replace(known, conflict=conflict))
        rules = diagnosis.conflicting_rules(puzzle, conflict, oracle)
        yield (known := replace(known, conflicting_rules=rules))
        yield replace(known, repairs=diagnosis.smallest_repairs(puzzle, conflict, oracle))
    elif result.status == "multiple":
        grid = result.solutions[0]
        yield (known := replace(known, varying=diagnosis.varying_cells(puzzle, grid, oracle)))
        yield replace(known, extra_givens=diagnosis.extra_givens(puzzle, grid, oracle))


def _with_steps(known: Explanation, oracle: Oracle) -> Explanation:
    """Where the techniques run out, a cell with the fewest candidates is looked up.

    Looking for contradictions is slow, so it stops when half of the time is gone.
    """
    marks, solution = Marks(known.puzzle), known.result.solutions[0]
    steps, message = list[Step](), ""
    quick = SINGLES | {RULE: Striking(RULE, striking.stated)}
    exact = {"exact rule": Striking(RULE, striking.stated, is_exact=True)}
    innies = {IMPLIED: Striking(IMPLIED, striking.implied)}
    while True:
        steps += deduce(marks, quick | exact | SUBSETS | innies, oracle.check_time)
        if not (empty := marks.empty_cells()):
            return replace(known, steps=tuple(steps), message=message)
        if oracle.share_left <= 0.5:
            message = "There was no time to look for every contradiction, so fewer guesses may do."
        elif step := contradiction.short_one(marks, solution, quick | innies, oracle.check_time):
            steps.append(step)
            marks.eliminate(*step.eliminations[0])
            continue
        cell = min(empty, key=lambda cell: marks.candidates[cell].bit_count())
        digits, placed = digits_of(marks.candidates[cell]), (cell, solution[cell])
        steps.append(Step(GUESS, digits, (cell,), (), (placed,)))
        marks.place(*placed)
