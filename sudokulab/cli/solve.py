"""The `solve` command, which solves puzzles and prints their checked answers."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, progress, say, tally
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.backends.plan import Step
    from sudokulab.core.puzzle import Puzzle
    from sudokulab.core.result import Result

FORMATS = ("grid", "line", "json", "csv", "svg")

Format = Annotated[
    str, typer.Option("--format", "-f", metavar="|".join(FORMATS), help="How to print.")
]


def solve(
    inputs: options.Inputs,
    backend: options.Backend = "auto",
    limit: options.Limit = 2,
    timeout: options.Timeout = None,
    jobs: options.Jobs = 1,
    form: Format = "grid",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show the plan: which backends are tried.")
    ] = False,
) -> None:
    """Solve puzzles, check each answer, and say whether it is the only one.

    \b
    Examples:
      sudokulab solve 1.3...2..1...4.3
      sudokulab solve puzzles.txt --limit 1 --format line
      sudokulab solve puzzles.txt -b pysat:solver=glucose4 --timeout 5
    """
    from sudokulab.backends import create
    from sudokulab.cli.results import Printer
    from sudokulab.solving.limits import Limits
    from sudokulab.solving.stream import solve_stream

    show = Printer(options.chosen("format", form, FORMATS))
    items = options.read_blocks(inputs, box, alphabet, column)
    # Whoever writes to a pipe may be waiting for the answers so far.
    read_ahead = "-" not in inputs or jobs > 1 or not sys.stdin or sys.stdin.seekable()
    last_plan: Sequence[Step] = ()

    def show_plan(puzzle: Puzzle, steps: Sequence[Step]) -> None:
        nonlocal last_plan
        if verbose and steps != last_plan:
            say(f"Plan: {', then '.join(map(str, steps))}.", puzzle.source)
            last_plan = steps

    limits = Limits(limit, timeout)
    stream = solve_stream(items, create(backend), limits, jobs, read_ahead, show_plan)
    statuses: Counter[str] = Counter()
    code = Exit.OK
    with progress("Solving") as meter, closing(stream), closing(show):
        for results in stream:
            show(results)
            statuses.update(results.tally())
            for result in results.remarkable():
                if result.message:
                    say(result.message, result.source)
                code = max(code, exit_code(result))
            meter.done = statuses.total()
    if statuses.total() > 1:
        say(f"{plural(statuses.total(), 'puzzle')}: {tally(statuses)}.")
    leave(code)


def exit_code(result: Result) -> Exit:
    """The exit code for this one result."""
    if result.stop == "rejected":
        return Exit.WRONG
    if result.stop == "invalid":
        return Exit.BAD_INPUT
    return Exit.OK if result.solutions else Exit.UNSOLVED
