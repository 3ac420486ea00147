"""The `count` command, which prints how many solutions each puzzle has."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, progress, say

FORMATS = ("text", "json")

_EXITS = {"exhausted": Exit.OK, "limit": Exit.OK, "invalid": Exit.BAD_INPUT, "rejected": Exit.WRONG}


def count(
    inputs: options.Inputs,
    backend: options.Backend = "auto",
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="Stop at this many solutions.")
    ] = None,
    timeout: options.Timeout = None,
    form: Annotated[
        str, typer.Option("--format", "-f", metavar="|".join(FORMATS), help="How to print.")
    ] = "text",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Count each puzzle's solutions exactly, without keeping them.

    \b
    Examples:
      sudokulab count 1...............
      sudokulab count draft.json --timeout 60
      sudokulab count puzzles.txt --limit 1000 --format json
    """
    from sudokulab.backends import create
    from sudokulab.solving.count import NO_LIMIT, count_with
    from sudokulab.solving.limits import Limits

    form, chosen, code = options.chosen("format", form, FORMATS), create(backend), Exit.OK
    limits = Limits(NO_LIMIT if limit is None else limit, timeout)
    for entry in options.read_inputs(inputs, box, alphabet, column):
        with progress("Counting") as meter:
            result = count_with(chosen, entry, limits, meter)
        record = asdict(result) | {"exhausted": result.exhausted, "source": entry.source}
        record |= {"meta": entry.meta} if entry.meta else {}
        print(json.dumps(record) if form == "json" else result, flush=True)
        if result.message:
            say(result.message, entry.source)
        code = max(code, _EXITS.get(result.stop, Exit.UNSOLVED))
    leave(code)
