"""The `crosscheck` command, which solves with several backends and reports any disagreement."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, printable, progress, say, tally
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.solving.crosscheck import CrossCheck

_EXITS = {
    "agree": Exit.OK,
    "unconfirmed": Exit.UNSOLVED,
    "invalid": Exit.BAD_INPUT,
    "disagree": Exit.WRONG,
}


def crosscheck(
    inputs: options.Inputs,
    backend: Annotated[
        list[str] | None,
        typer.Option(
            "--backend",
            "-b",
            metavar="SPEC",
            help="Repeat for each. One alone is checked against the reference.",
            show_default="pysat, cpsat, reference",
        ),
    ] = None,
    limit: options.Limit = 2,
    timeout: options.Timeout = 10.0,
    jobs: options.Jobs = 1,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Solve with several backends, and compare status, count and solutions.

    \b
    Examples:
      sudokulab crosscheck puzzles.txt
      sudokulab crosscheck puzzles.txt -b pysat:scheme=triad -b cpsat:model=boolean
      sudokulab crosscheck ................ --limit 1000
    """
    from sudokulab.solving.crosscheck import DEFAULT_BACKENDS, crosscheck_many, panel_of

    specs = list(map(str, panel_of(backend or DEFAULT_BACKENDS)))
    puzzles = options.read_inputs(inputs, box, alphabet, column)
    checks = crosscheck_many(puzzles, specs, limit=limit, timeout=timeout, jobs=jobs)
    outcomes: Counter[str] = Counter()
    code = Exit.OK
    with progress("Cross-checking") as meter, closing(checks):
        for checked in checks:
            _report(checked)
            outcomes[checked.status or checked.verdict] += 1
            code = max(code, _EXITS[checked.verdict])
            meter.done += 1
    if outcomes.total() == 1 and checked.verdict == "agree":
        _show_each(specs, checked)
    agreed = f" All {len(specs)} backends agree: {', '.join(specs)}." if code == Exit.OK else ""
    print(printable(f"{plural(outcomes.total(), 'puzzle')}: {tally(outcomes)}.{agreed}"))
    leave(code)


def _report(checked: CrossCheck) -> None:
    source = checked.results[0].source
    if checked.verdict == "invalid":
        say(checked.message, source)
    elif checked.verdict == "unconfirmed":
        known = [
            f" {result.backend} says {result}." for result in checked.results if result.finished
        ][:1]
        print(printable(f"{source}: unconfirmed. {checked.message}{''.join(known)}"))
    elif checked.verdict == "disagree":
        print(printable(f"{source}: the backends disagree. {checked.message}"))
        print(f"To repeat it with as few givens as could be found:\n  {printable(checked.command)}")
    elif checked.results[0].message:
        say(checked.results[0].message, source)


def _show_each(specs: list[str], checked: CrossCheck) -> None:
    width = max(map(len, specs))
    for spec, result in zip(specs, checked.results, strict=True):
        print(printable(f"{spec:{width}}  {result}  {result.times.wall * 1000:8.1f} ms"))
