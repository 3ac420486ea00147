"""Explain a puzzle: the deductions that solve it, or why it has no solution or several."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import Step, Technique, deduce
from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.masks import digits_of
from sudokulab.core.progress import progress
from sudokulab.deduction import contradiction, diagnosis, ladder
from sudokulab.deduction.explanation import GUESS, Explanation
from sudokulab.deduction.oracle import Oracle, UndecidedError
from sudokulab.formats.read import PuzzleLike, parse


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
    """Add the steps that solve a unique puzzle.

    Where the techniques run out, a cell with the fewest candidates takes its digit from the
    solution, as a guess.

    The slow techniques, and the search for contradictions, stop when half of the time is gone.
    """
    marks, solution = Marks(known.puzzle), known.result.solutions[0]
    steps, message = list[Step](), ""
    techniques = ladder.techniques(has_time=lambda: oracle.share_left > 0.5)
    link_sets = [ladder.PLAIN_LINKS, ladder.WIDER_LINKS]
    while True:
        steps += deduce(marks, techniques, oracle.check_time)
        if not (empty := marks.empty_cells()):
            return replace(known, steps=tuple(steps), message=message)
        if step := _contradiction(marks, solution, techniques, link_sets, oracle):
            steps.append(step)
            marks.eliminate(*step.eliminations[0])
            continue
        if oracle.share_left <= 0.5:
            message = "There was no time to look for every contradiction, so fewer guesses may do."
        cell = min(empty, key=lambda cell: marks.candidates[cell].bit_count())
        digits, placed = digits_of(marks.candidates[cell]), (cell, solution[cell])
        steps.append(Step(GUESS, digits, (cell,), (), (placed,)))
        marks.place(*placed)
        link_sets = [ladder.PLAIN_LINKS]  # The wider links only pay if they avoid all guesses.


def _contradiction(
    marks: Marks,
    solution: Grid,
    techniques: dict[str, Technique],
    link_sets: list[set[str]],
    oracle: Oracle,
) -> Step | None:
    """A contradiction by the first set of links that gives one, while half the time is left."""
    for names in link_sets:
        links = {name: technique for name, technique in techniques.items() if name in names}
        if oracle.share_left > 0.5 and (
            step := contradiction.find_short(marks, solution, links, oracle.check_time)
        ):
            return step
    return None
