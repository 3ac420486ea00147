"""An analysis in English."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import Rule
from sudokulab.deduction.words import Findings, as_lines
from sudokulab.formats.frame import framed

if TYPE_CHECKING:
    from sudokulab.deduction.analyse import Analysis


def lines(analysis: Analysis) -> Iterator[str]:
    """The whole analysis, as plain text."""
    return as_lines(findings(analysis), lambda _: _in_text(analysis))


def findings(analysis: Analysis) -> Findings:
    """Sentences, and the lists and the grid that they speak of."""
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
    gap = "," if any(len(puzzle.symbol(it)) > 1 for it in puzzle.board.digits) else ""
    pairs = zip(analysis.candidates, analysis.unknown_candidates, strict=True)
    texts = [gap.join(map(puzzle.symbol, found)) + "?" * bool(unknown) for found, unknown in pairs]
    return framed(puzzle.board, texts)


def _clues(clues: Sequence[int | Rule], puzzle: Puzzle) -> list[str]:
    return [
        f"the {puzzle.symbol(puzzle.givens[it])} in {puzzle.board.position(it)}"
        if isinstance(it, int)
        else str(it)
        for it in clues
    ]
