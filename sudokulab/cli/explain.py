"""The `explain` command, which prints a puzzle's deductions, or why it is not unique."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sudokulab.cli import options
from sudokulab.cli.solve import exit_code
from sudokulab.cli.terminal import Exit, leave, progress

if TYPE_CHECKING:
    from sudokulab.deduction.explanation import Explanation


def explain(
    source: options.Input,
    form: options.TextOrJson = "text",
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds for all of it.")] = 60.0,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Give the deductions that solve a puzzle, or say why it has no solution or several.

    \b
    Examples:
      sudokulab explain 1.3...2..1...4.3
      sudokulab explain puzzle.txt --format json
    """
    from sudokulab.deduction.explain import explain as explain_puzzle

    options.chosen("format", form, ["text", "json"])
    puzzle = options.read_one(source, box, alphabet, column)
    with progress("Explaining"):
        explanation = explain_puzzle(puzzle, timeout=timeout)
    print(json.dumps(_record(explanation)) if form == "json" else explanation)
    leave(max(exit_code(explanation.result), Exit.UNSOLVED if explanation.message else Exit.OK))


def _record(explanation: Explanation) -> dict[str, Any]:
    from sudokulab.cli.results import as_record
    from sudokulab.deduction.words import sentence

    puzzle = explanation.puzzle

    def names(cells: Iterable[int] | None) -> list[str] | None:
        return None if cells is None else [str(puzzle.board.position(cell)) for cell in cells]

    def pairs(items: Iterable[tuple[int, int]] | None) -> list[tuple[str, int]] | None:
        if items is None:
            return None
        return [(str(puzzle.board.position(cell)), digit) for cell, digit in items]

    steps = [
        step._asdict()
        | {"cells": names(step.cells), "text": sentence(step, puzzle)}
        | {"placements": pairs(step.placements), "eliminations": pairs(step.eliminations)}
        for step in explanation.steps
    ]
    return as_record(explanation.result) | {
        "steps": steps,
        "hardest": explanation.hardest,
        "guesses": explanation.guesses,
        "conflict": names(explanation.conflict),
        "conflicting_rules": list(map(str, explanation.conflicting_rules)),
        "repairs": explanation.repairs and [names(repair) for repair in explanation.repairs],
        "varying": names(explanation.varying),
        "extra_givens": pairs(explanation.extra_givens),
        **({"message": explanation.message} if explanation.message else {}),
    }
