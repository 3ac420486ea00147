"""The `analyse` command, which reports a draft's candidates, solutions and redundant clues."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sudokulab.cli import options
from sudokulab.cli.solve import exit_code
from sudokulab.cli.terminal import Exit, leave, progress

if TYPE_CHECKING:
    from sudokulab.deduction.analysis import Analysis


def analyse(
    source: options.Input,
    form: options.TextOrJson = "text",
    limit: Annotated[int, typer.Option(metavar="N", help="How many solutions to count.")] = 100,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds for all of it.")] = 60.0,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Show a draft's true candidates, count its solutions, and find the clues that it can spare.

    \b
    Examples:
      sudokulab analyse 1.3...2..1......
      sudokulab analyse draft.json --limit 1000 --format json
    """
    from sudokulab.deduction.analyse import analyse as analyse_puzzle

    options.chosen("format", form, ["text", "json"])
    puzzle = options.read_one(source, box, alphabet, column)
    with progress("Analysing"):
        analysis = analyse_puzzle(puzzle, limit=limit, timeout=timeout)
    print(json.dumps(_record(analysis)) if form == "json" else analysis)
    leave(max(exit_code(analysis.result), Exit.UNSOLVED if analysis.message else Exit.OK))


def _record(analysis: Analysis) -> dict[str, Any]:
    """The analysis as JSON data.

    The record is not a stored puzzle: there, `candidates` would mean the puzzle's pencil marks.
    """
    result, board = analysis.result, analysis.puzzle.board

    def names(clues: Iterable[object]) -> list[str]:
        return [str(board.position(clue) if isinstance(clue, int) else clue) for clue in clues]

    message = analysis.message or result.message
    return {
        "status": result.status,
        "count": result.count,
        "stop": result.stop,
        "source": result.source,
        "complete": not analysis.message,
        "candidates": analysis.candidates,
        "redundant": names(analysis.redundant),
        "unknown_candidates": analysis.unknown_candidates,
        "unknown_redundant": names(analysis.unknown_redundant),
        **({"message": message} if message else {}),
    }
