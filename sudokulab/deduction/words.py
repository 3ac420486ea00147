"""An explanation in English, with digits in the puzzle's own alphabet."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from sudokulab.backends.handwritten.techniques import Step
from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed, plural, printable, printable_lines
from sudokulab.deduction.contradiction import NO_DIGIT, NO_PLACE, Contradiction
from sudokulab.deduction.diagnosis import MOST_REPAIRS
from sudokulab.deduction.striking import IMPLIED, RULE
from sudokulab.formats.write import draw

if TYPE_CHECKING:
    from sudokulab.deduction.explain import Explanation


Findings = Iterator[str | list[str] | Picture]


def lines(explanation: Explanation) -> Iterator[str]:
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


def as_lines(parts: Findings, drawn: Callable[[Picture], str]) -> Iterator[str]:
    """Findings as plain text, with lists indented."""
    for part in parts:
        if isinstance(part, list):
            yield from (f"  {printable(item)}" for item in part)
        else:
            yield printable(part) if isinstance(part, str) else printable_lines(drawn(part))


def findings(explanation: Explanation) -> Findings:
    """All but the steps: sentences, and the lists and grids that they speak of."""
    status = explanation.result.status
    if status == "unique":
        yield from _deductions(explanation)
    elif status == "unsolvable":
        yield from _why_none(explanation)
    elif status == "multiple":
        yield from _why_several(explanation)
    if explanation.message:
        yield explanation.message


def sentence(step: Step, puzzle: Puzzle) -> str:
    """As in "naked pair 2,7 in r4c1 and r4c3 removes 7 from r4c8"."""
    digits, cells = _digits(puzzle, step.digits), _cells(puzzle, step.cells)
    if step.technique == "guess":
        right = _digits(puzzle, [step.placements[0][1]])
        return (
            f"the techniques run out, so guess: {cells} is one of {digits}; a search shows {right}"
        )
    if step.technique == "naked single":
        return f"naked single: {cells} can only be {digits}"
    if step.technique == "hidden single":
        return f"hidden single: the only place for {digits} in {step.units[0]} is {cells}"
    if isinstance(step, Contradiction):
        chain = "; ".join(_link(it, puzzle) for it in step.chain)
        return f"contradiction: if {cells} were {digits}, then {chain}. So {cells} is not {digits}"
    if step.technique in (RULE, IMPLIED):
        lost, them = _removals(puzzle, step.eliminations), "them" if step.eliminations[1:] else "it"
        return f"{step.units[0]} removes {lost}, as no way to fill its cells has {them}"
    if step.technique == "locked candidates":
        found = f"locked candidates: {digits} in {step.units[0]} lies in {step.units[1]}, which"
    elif step.technique.startswith("hidden"):
        found = f"{step.technique} {digits} in {cells} of {step.units[0]}"
    else:
        found = f"{step.technique} {digits} in {cells}"
    return f"{found} removes {_removals(puzzle, step.eliminations)}"


def _link(step: Step, puzzle: Puzzle) -> str:
    """A step of a contradiction, in few words."""
    digits, cells = _digits(puzzle, step.digits), _cells(puzzle, step.cells)
    if step.technique == NO_DIGIT:
        return f"{cells} has no candidate left"
    if step.technique == NO_PLACE:
        return f"{digits} has no place left in {step.units[0]}"
    if step.placements:
        return (
            f"{cells} is the only place for {digits} in {step.units[0]}"
            if step.units
            else f"{cells} can only be {digits}"
        )
    if step.eliminations:
        return f"{step.units[0]} removes {_removals(puzzle, step.eliminations, ' and ')}"
    return f"{step.units[0]} cannot be kept"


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
        yield [_givens(puzzle, [(c, puzzle.givens[c]) for c in repair]) for repair in repairs]


def _why_several(explanation: Explanation) -> Findings:
    puzzle, varying = explanation.puzzle, explanation.varying
    yield f"There are several solutions. {explanation.result.message}".strip()
    if varying:
        yield f"They agree on the digits shown, and differ in the {len(varying)} blank cells:"
        marks: dict[int, Mark] = dict.fromkeys(varying, "open")
        agreed = (0 if c in marks else d for c, d in enumerate(explanation.result.solutions[0]))
        yield Picture(replace(puzzle, candidates=None), tuple(agreed), marks=marks)
        if len(varying) <= 20:
            yield f"Those are {_cells(puzzle, varying)}."
    if explanation.extra_givens:
        yield f"Adding {_givens(puzzle, explanation.extra_givens)} would make it unique."


def _in_text(picture: Picture, puzzle: Puzzle) -> str:
    """Text has no marks, so a conflict is shown by leaving out the other givens."""
    marked = (digit * (cell in picture.marks) for cell, digit in enumerate(puzzle.givens))
    return draw(puzzle, picture.answers or tuple(marked))


def _removals(puzzle: Puzzle, eliminations: Iterable[tuple[int, int]], gap: str = "; ") -> str:
    by_cell: dict[int, tuple[int, ...]] = {}
    for cell, digit in eliminations:
        by_cell[cell] = (*by_cell.get(cell, ()), digit)
    by_digits: dict[tuple[int, ...], list[int]] = {}
    for cell, digits in by_cell.items():
        by_digits.setdefault(digits, []).append(cell)
    return gap.join(f"{_digits(puzzle, d)} from {_cells(puzzle, c)}" for d, c in by_digits.items())


def _givens(puzzle: Puzzle, givens: Iterable[tuple[int, int]]) -> str:
    return listed([f"{_digits(puzzle, [d])} in {puzzle.board.position(c)}" for c, d in givens])


def _digits(puzzle: Puzzle, digits: Iterable[int]) -> str:
    return ",".join(map(puzzle.symbol, digits))


def _cells(puzzle: Puzzle, cells: Iterable[int]) -> str:
    return listed([str(puzzle.board.position(cell)) for cell in cells])
