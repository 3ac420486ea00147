"""`Explanation`, which `explain` returns, and the English report that it prints as."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sudokulab.backends.handwritten.techniques import Step
from sudokulab.core.board import Cells
from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.rule import Rule
from sudokulab.core.shown import Pictured
from sudokulab.core.wording import listed, plural, printable
from sudokulab.deduction import ladder
from sudokulab.deduction.contradiction import CONTRADICTION, Contradiction
from sudokulab.deduction.diagnosis import MOST_REPAIRS
from sudokulab.deduction.words import Findings, as_lines, cell_names, sentence
from sudokulab.formats.write import draw

GUESS = "guess"

_FROM_EASY_TO_HARD = [*ladder.techniques(), CONTRADICTION, GUESS]


@dataclass(frozen=True, repr=False)
class Explanation(Pictured):
    """What `explain` found out about a puzzle. `str` gives the report in English.

    Which fields are filled depends on `result.status`:

    unique      `steps` lead from the givens to the solution.
    unsolvable  `conflict` is givens that cannot all stand, though any but one of them can,
                and `conflicting_rules` the rules beyond the classic ones that it takes.
                Each of `repairs` is a smallest set of givens whose removal leaves a solution.
    multiple    `varying` is the cells in which solutions differ. `extra_givens`, as cells and
                digits, would make the puzzle unique, and none of them can be spared.

    A field that was not worked out in time is None, and `message` says so.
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
        """The hardest technique among the steps, or "guess" if the techniques ran out."""
        used = {step.technique for step in self.steps}
        return next((name for name in reversed(_FROM_EASY_TO_HARD) if name in used), None)

    @property
    def guesses(self) -> int:
        """How often the techniques ran out."""
        return sum(step.technique == GUESS for step in self.steps)

    def __str__(self) -> str:
        return "\n".join(_lines(self))

    def __repr__(self) -> str:
        return f"<Explanation {self.result}: {len(self.steps)} steps, {self.guesses} guesses>"


def findings(explanation: Explanation) -> Findings:
    """The report without its steps, as sentences, lists and pictures for text or HTML."""
    status = explanation.result.status
    if status == "unique":
        yield from _deductions(explanation)
    elif status == "unsolvable":
        yield from _why_none(explanation)
    elif status == "multiple":
        yield from _why_several(explanation)
    if explanation.message:
        yield explanation.message


def _lines(explanation: Explanation) -> Iterator[str]:
    """The whole explanation, as plain text."""
    puzzle, steps = explanation.puzzle, explanation.steps
    for number, step in enumerate(steps, 1):
        label, text = f"{number:{len(str(len(steps)))}}. ", printable(sentence(step, puzzle))
        if isinstance(step, Contradiction):  # a line for each link
            text = re.sub(
                r"(?<=;) |(?<=, then) |(?<=\.) (?=So )", "\n" + " " * (len(label) + 2), text
            )
        yield label + text
    yield from as_lines(findings(explanation), lambda picture: _in_text(picture, puzzle))


def _deductions(explanation: Explanation) -> Findings:
    guesses = explanation.guesses
    guessed = (step.cells[0] for step in explanation.steps if step.technique == "guess")
    yield Picture(
        explanation.puzzle, explanation.result.solution, "", dict.fromkeys(guessed, "open")
    )
    yield "The solution is unique."
    if guesses:
        needed = "a guess" if guesses == 1 else f"{guesses} guesses"
        yield f"This path needs {needed}. A technique that was not tried might do instead."
    elif explanation.hardest:
        yield f"The hardest technique used: {explanation.hardest}."


def _why_none(explanation: Explanation) -> Findings:
    puzzle, conflict, repairs = explanation.puzzle, explanation.conflict, explanation.repairs
    yield explanation.result.message or "No solution."
    if conflict == ():
        yield "The givens are not to blame: without any of them there is still none."
    if conflict is not None and puzzle.candidates:
        yield "The pencil marks are taken as true, and may be part of the cause."
    if conflict:
        yield f"These {len(conflict)} givens conflict, and none can be left out of the conflict:"
        yield Picture(puzzle, marks=dict.fromkeys(conflict, "conflict"))
    if explanation.conflicting_rules:
        yield "These rules are part of the conflict, and none can be left out:"
        yield list(map(str, explanation.conflicting_rules))
    if repairs:
        which = "Some" if len(repairs) == MOST_REPAIRS else "All"
        fewest = plural(len(repairs[0]), "given")
        yield f"To get a solution, at least {fewest} must go. {which} of the ways:"
        yield [
            _givens(puzzle, [(cell, puzzle.givens[cell]) for cell in repair]) for repair in repairs
        ]


def _why_several(explanation: Explanation) -> Findings:
    puzzle, varying = explanation.puzzle, explanation.varying
    yield f"There are several solutions. {explanation.result.message}".strip()
    if varying:
        yield f"They agree on the digits shown, and differ in the {len(varying)} blank cells:"
        marks: dict[int, Mark] = dict.fromkeys(varying, "open")
        solution = explanation.result.solutions[0]
        agreed = (0 if cell in marks else digit for cell, digit in enumerate(solution))
        yield Picture(replace(puzzle, candidates=None), tuple(agreed), marks=marks)
        if len(varying) <= 20:
            yield f"Those are {cell_names(puzzle, varying)}."
    if explanation.extra_givens:
        yield f"Adding {_givens(puzzle, explanation.extra_givens)} would make it unique."


def _in_text(picture: Picture, puzzle: Puzzle) -> str:
    """Text has no marks, so a conflict is shown by leaving out the other givens."""
    marked = (digit * (cell in picture.marks) for cell, digit in enumerate(puzzle.givens))
    return draw(puzzle, picture.answers or tuple(marked))


def _givens(puzzle: Puzzle, givens: Iterable[tuple[int, int]]) -> str:
    return listed(
        [f"{puzzle.symbol(digit)} in {puzzle.board.position(cell)}" for cell, digit in givens]
    )
