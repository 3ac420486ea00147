"""Decide what a notebook shows for each of our objects: a sequence of pictures and HTML."""

from collections import Counter
from collections.abc import Iterator
from functools import singledispatch

from sudokulab.backends.registry import shortened
from sudokulab.core.board import Board
from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.wording import duration, plural
from sudokulab.deduction.analysis import Analysis
from sudokulab.deduction.analysis import findings as analysis_findings
from sudokulab.deduction.explanation import Explanation
from sudokulab.deduction.explanation import findings as explanation_findings
from sudokulab.deduction.trace import Trace
from sudokulab.deduction.words import sentence
from sudokulab.display.markup import numbered, paragraph, table
from sudokulab.display.player import player
from sudokulab.encodings.cnf import Cnf
from sudokulab.solving.crosscheck import CrossCheck

View = Iterator[Picture | str]

_MOST_LENGTHS = 6
_MOST_LITERALS = 9


@singledispatch
def view(thing: object) -> View:
    """The parts of the view, from the top down."""
    raise TypeError(thing)


@view.register
def _(board: Board) -> View:
    yield Picture(Puzzle(board))
    yield paragraph(f"The {board} board.{_rules(board)}")


@view.register
def _(puzzle: Puzzle) -> View:
    source = f", from {puzzle.source}" if puzzle.source else ""
    givens = plural(len(puzzle.given_cells), "given")
    yield Picture(puzzle)
    yield paragraph(f"{puzzle.board} with {givens}{source}.{_rules(puzzle.board)}")


@view.register
def _(result: Result) -> View:
    yield from _solutions(result)
    counts = (f"{name}: {count:,}" for name, count in result.counters.items() if count is not None)
    effort = [f"{shortened(result.backend)} took {duration(result.times.wall)}", *counts]
    sentences = [result.message, _rules(result.puzzle.board).strip() if result.puzzle else ""]
    if result.times.wall:
        sentences.append(f"{'; '.join(effort)}.")
    yield paragraph(" ".join(filter(None, sentences)), f"{result}.")


@view.register
def _(checked: CrossCheck) -> View:
    yield paragraph(checked.message, f"{checked.verdict}.")
    rows = (
        [shortened(result.backend), str(result), duration(result.times.wall)]
        for result in checked.results
    )
    yield table(["backend", "answer", "time"], rows)
    if checked.command:
        yield paragraph(checked.command, "To repeat it:")


@view.register
def _(explanation: Explanation) -> View:
    puzzle, steps = explanation.puzzle, explanation.steps
    if steps:
        yield numbered([sentence(step, puzzle) for step in steps])
    yield from _findings(list(explanation_findings(explanation)), puzzle)


@view.register
def _(analysis: Analysis) -> View:
    return _findings(list(analysis_findings(analysis)), analysis.puzzle)


def _findings(parts: list[str | list[str] | Picture], puzzle: Puzzle) -> View:
    if not any(isinstance(part, Picture) for part in parts):
        yield Picture(puzzle)
    for part in parts:
        if isinstance(part, list):
            yield numbered(part)
        else:
            yield paragraph(part) if isinstance(part, str) else part


@view.register
def _(formula: Cnf) -> View:
    lengths = Counter(map(len, formula.clauses))
    examples = {len(clause): clause for clause in reversed(formula.clauses)}
    common = sorted(length for length, _ in lengths.most_common(_MOST_LENGTHS))
    rows = [
        [str(length), f"{lengths.pop(length):,}", _spelled(examples[length], formula)]
        for length in common
    ]
    if lengths:
        rows.append(["other", f"{lengths.total():,}", ""])
    how = ", ".join(f"{key}={value}" for key, value in formula.settings.items())
    size = f"{plural(formula.variable_count, 'variable')}, {plural(len(formula.clauses), 'clause')}"
    size += f", {plural(len(formula.at_most), 'native constraint')}" if formula.at_most else ""
    yield paragraph(f"{size}; {how}.", f"CNF of a {formula.puzzle.board}:")
    yield table(["literals", "clauses", "the first of them"], rows)


@view.register
def _(trace: Trace) -> View:
    yield player(trace)


def _solutions(result: Result) -> View:
    if not (puzzle := result.puzzle):
        return
    if result.count < 2:
        yield Picture(puzzle, result.solution)
        return
    first, second = result.solutions[:2]
    marks: dict[int, Mark] = {
        cell: "open" for cell in puzzle.board.cells if first[cell] != second[cell]
    }
    yield Picture(puzzle, first, "One solution", marks)
    yield Picture(puzzle, second, "Another", marks)


def _rules(board: Board) -> str:
    kinds = Counter(type(rule).__name__ for rule in board.extra_rules)
    named = [f"{kind} ({count})" if count > 1 else kind for kind, count in kinds.items()]
    if not board.is_classic and (lacking := board.differences_from_plain()["without"]):
        is_jigsaw = len(board.regions) == len(board.plain.regions) and not board.has_usual_boxes
        named += [f"not {name}" for name in lacking if not (is_jigsaw and name.startswith("box"))]
    return f" Rules: {', '.join(named)}." if named else ""


def _spelled(clause: list[int], formula: Cnf) -> str:
    def name(literal: int) -> str:
        return formula.x.name_of(literal) or f"{'' if literal > 0 else 'not '}x{abs(literal)}"

    more = ["…"] * (len(clause) > _MOST_LITERALS)
    return " or ".join([*map(name, clause[:_MOST_LITERALS]), *more])
