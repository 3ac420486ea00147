"""`Analysis`, which `analyse` returns, and the English report that it prints as."""

from collections.abc import Sequence
from dataclasses import dataclass

from sudokulab.core.frame import framed
from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.rule import Rule
from sudokulab.core.shown import Pictured
from sudokulab.deduction.words import Findings, as_lines


@dataclass(frozen=True, repr=False)
class Analysis(Pictured):
    """What `analyse` found out about a draft. `str` gives the report in English.

    `result` has the status, and the solutions up to the limit.

    candidates          For each cell, the digits that it holds in some solution.
    redundant           The givens, as cells, and then the rules that could each be removed alone
                        with the solution still unique. Empty unless the solution is unique.
    unknown_candidates  For each cell, the digits that were not settled in time.
    unknown_redundant   The givens and rules whose redundancy was not settled.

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
        return "\n".join(as_lines(findings(self), lambda _: _in_text(self)))

    def __repr__(self) -> str:
        size = f"{sum(map(len, self.candidates))} candidates, {len(self.redundant)} redundant"
        return f"<Analysis {self.result}: {size}{', not complete' if self.message else ''}>"


def findings(analysis: Analysis) -> Findings:
    """The report as sentences, lists and a picture, to be laid out as text or HTML."""
    puzzle, result = analysis.puzzle, analysis.result
    yield _count(analysis)
    if result.count:
        yield "The digits that each cell holds in some solution:"
        yield _picture(analysis)
    if result.count and any(analysis.unknown_candidates):
        yield "In the cells that are marked, it is unknown whether other digits can stand too."
    if analysis.redundant:
        yield "Any one of these could be removed, with the solution still unique:"
        yield _clues(analysis.redundant, puzzle)
    elif result.status == "unique" and not analysis.unknown_redundant:
        yield "No given and no rule could be removed with the solution still unique."
    if analysis.unknown_redundant and result.status == "unique":
        yield "It is unknown whether any of these could be removed:"
        yield _clues(analysis.unknown_redundant, puzzle)
    yield from filter(None, dict.fromkeys([result.message, analysis.message]))


def _count(analysis: Analysis) -> str:
    count = analysis.result.count
    if analysis.result.exhausted:
        few = {0: "There is no solution.", 1: "The solution is unique."}
        return few.get(count, f"There are exactly {count:,} solutions.")
    if count > 1:
        return f"There are at least {count:,} solutions."
    return "The number of solutions is unknown, and so is what could be removed."


def _picture(analysis: Analysis) -> Picture:
    """A digit is written large only where it is known to be the only one."""
    pairs = list(zip(analysis.candidates, analysis.unknown_candidates, strict=True))
    answers = tuple(0 if unknown or len(found) > 1 else found[0] for found, unknown in pairs)
    marks: dict[int, Mark] = {cell: "open" for cell, (_, unknown) in enumerate(pairs) if unknown}
    return Picture(analysis.puzzle, answers, marks=marks, candidates=analysis.candidates)


def _in_text(analysis: Analysis) -> str:
    puzzle = analysis.puzzle
    gap = "," if any(len(puzzle.symbol(digit)) > 1 for digit in puzzle.board.digits) else ""
    pairs = zip(analysis.candidates, analysis.unknown_candidates, strict=True)
    texts = [gap.join(map(puzzle.symbol, found)) + "?" * bool(unknown) for found, unknown in pairs]
    return framed(puzzle.board, texts)


def _clues(clues: Sequence[int | Rule], puzzle: Puzzle) -> list[str]:
    return [
        f"the {puzzle.symbol(puzzle.givens[clue])} in {puzzle.board.position(clue)}"
        if isinstance(clue, int)
        else str(clue)
        for clue in clues
    ]
