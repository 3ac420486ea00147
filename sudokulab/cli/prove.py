"""The `prove` command, which writes and checks proofs of unsolvability and uniqueness."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.solve import exit_code
from sudokulab.cli.terminal import Exit, leave, printable, progress, say, tally
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.research.prove import Proof


def prove(
    source: options.Input,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="Where the certificates go.")
    ],
    timeout: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds for each puzzle.")
    ] = None,
    variables: options.Variables = "direct",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Prove that a puzzle has no solution, or only one, and have a separate checker agree.

    \b
    Example:
      sudokulab prove puzzles.txt --out proofs
    """
    from sudokulab.core.puzzle import Invalid
    from sudokulab.research.prove import Prover

    outcomes: Counter[str] = Counter()
    code = Exit.OK
    with progress("Proving") as meter, closing(Prover(timeout, variables)) as prover:
        for meter.done, entry in enumerate(options.read_inputs([source], box, alphabet, column), 1):
            if isinstance(entry, Invalid):
                say(str(entry))
                outcome, ending = "invalid", Exit.BAD_INPUT
            else:
                outcome, ending = _report(prover(entry, out / f"puzzle-{meter.done}"))
            outcomes[outcome] += 1
            code = max(code, ending)
    if outcomes.total() > 1:
        say(f"{plural(outcomes.total(), 'puzzle')}: {tally(outcomes)}.")
    leave(code)


def _report(proof: Proof) -> tuple[str, Exit]:
    from sudokulab.cli.results import Printer
    from sudokulab.solving.results import Single

    result = proof.result
    if proof:
        how = f"verified by {proof.checker}: {proof.cnf}, {proof.drat}"
        print(printable(f"{result.source}: {result.status}, {how}"))
        return f"verified {result.status}", exit_code(result)
    if result.status == "multiple":
        Printer("grid")(Single(result))
        return "multiple", Exit.UNSOLVED
    say(proof.message, result.source)
    return "not proved", Exit.WRONG if proof.checker or result.stop == "rejected" else Exit.UNSOLVED
