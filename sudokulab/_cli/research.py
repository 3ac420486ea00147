"""`sudokulab encode`, `decode`, `measure` and `prove`"""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab._cli import options
from sudokulab._cli.solve import FORMATS, Format, exit_code
from sudokulab._cli.terminal import (
    Exit,
    leave,
    print_table,
    printable,
    progress,
    say,
    tally,
)
from sudokulab._errors import UsageError
from sudokulab._wording import plural

if TYPE_CHECKING:
    from sudokulab._board import Board
    from sudokulab._puzzle import Puzzle
    from sudokulab._research.measure import Measurement
    from sudokulab._research.prove import Proof

Amo = Annotated[str, typer.Option(metavar="NAME", help="The at-most-one encoding.")]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="UNIT", help="Leave out a unit, such as 'row 1'. Repeat for more."),
]


def encode(
    source: options.Input,
    scheme: Annotated[
        str, typer.Option(metavar="NAME", help="`sudokulab backends` lists them.")
    ] = "extended",
    amo: Amo = "pairwise",
    reduce: Annotated[
        bool, typer.Option("--reduce", help="Leave out what the givens decide.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Instead of standard output."),
    ] = None,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
) -> None:
    """Write a puzzle as DIMACS CNF, with what `decode` needs in its comments.

    \b
    Examples:
      sudokulab encode puzzle.txt -o puzzle.cnf
      sudokulab encode puzzle.txt --scheme triad --amo commander --reduce
    """
    from sudokulab.encodings import _dimacs, cnf

    if output and output.exists() and os.path.exists(source) and output.samefile(source):
        raise UsageError(f"{output} is the puzzle itself. Choose another file for the formula.")
    formula = cnf.encode(options.read_one(source, box, alphabet), scheme, amo, reduce)
    with output.open("w") if output and str(output) != "-" else nullcontext(sys.stdout) as file:
        file.writelines(_dimacs.lines(formula))


def decode(
    cnf_file: Annotated[str, typer.Argument(metavar="CNF_FILE", help="What `encode` wrote.")],
    solver_output: Annotated[
        str, typer.Argument(metavar="SOLVER_OUTPUT", help="What a solver made of it, or -.")
    ],
    form: Format = "grid",
) -> None:
    """Turn a SAT solver's model back into a grid, and check it.

    \b
    Examples:
      sudokulab decode puzzle.cnf minisat.out
      cadical puzzle.cnf | sudokulab decode puzzle.cnf -
    """
    from sudokulab._cli.results import Printer
    from sudokulab._research.decode import decode as decode_files

    with closing(Printer(options.chosen("format", form, FORMATS))) as show:
        show(result := decode_files(cnf_file, solver_output))
    if result.message:
        say(result.message, result.source)
    leave(exit_code(result))


def measure(
    inputs: options.Inputs,
    scheme: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeat for each.", show_default="all")
    ] = None,
    amo: Amo = "pairwise",
    failed_literals: Annotated[
        bool, typer.Option("--failed-literals", help="Also probe every literal. Much slower.")
    ] = False,
    without: Without = None,
    form: options.TextOrJson = "text",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
) -> None:
    """Give each scheme's size, and how many puzzles unit propagation alone solves with it.

    \b
    Examples:
      sudokulab measure puzzles.txt
      sudokulab measure puzzles.txt --scheme minimal --failed-literals
      sudokulab measure puzzles.txt --without 'row 1' --without 'column 1'
    """
    from sudokulab._puzzle import Invalid
    from sudokulab._research.implied import implied
    from sudokulab._research.measure import measure as measure_schemes

    options.chosen("format", form, ["text", "json"])
    code = Exit.OK
    boards: dict[Board, Board] = {}

    def puzzles() -> Iterator[Puzzle]:
        nonlocal code
        for meter.done, entry in enumerate(options.read_inputs(inputs, box, alphabet)):
            if isinstance(entry, Invalid):
                say(str(entry))
                code = Exit.BAD_INPUT
                continue
            if without and entry.board not in boards:
                boards[entry.board] = entry.board.without(*without)
                verdict = "imply" if implied(entry.board, *without) else "do not imply"
                say(f"On the {entry.board}, the other units {verdict} {', '.join(without)}.")
            yield replace(entry, board=boards[entry.board]) if without else entry

    with progress("Measuring") as meter:
        measurements = measure_schemes(puzzles(), scheme, amo=amo, failed_literals=failed_literals)
    (_print_json if form == "json" else _print_tables)(measurements)
    leave(code)


def _print_json(measurements: list[Measurement]) -> None:
    from sudokulab._formats.data import JSON_VERSION

    for it in measurements:
        board = {"side": it.board.side, "box": it.board.box, "rules": len(it.board.rules)}
        print(json.dumps({"version": JSON_VERSION, **vars(it), "board": board, "share": it.share}))


def _print_tables(measurements: list[Measurement]) -> None:
    for board in dict.fromkeys(it.board for it in measurements):
        listed = [it for it in measurements if it.board == board]
        title = f"{board}, {plural(listed[0].puzzles, 'puzzle')}, {listed[0].amo} at-most-one"
        rows = [_row(it) for it in listed]
        print_table(title, list(rows[0]), [list(row.values()) for row in rows], text_columns=2)


def _row(it: Measurement) -> dict[str, str]:
    def share(count: int) -> str:
        return f"{count:,} ({count / it.puzzles:.2%})"

    probed = it.solved_with_failed_literals
    return {
        "scheme": it.scheme,
        "by length": ", ".join(f"{count:,} of {n}" for n, count in it.clauses_by_length.items()),
        "clauses": f"{it.clauses:,}",
        "distinct": f"{it.distinct_clauses:,}",
        "variables": f"{it.variables:,}",
        "propagation solves": share(it.solved),
        **({} if probed is None else {"with failed literals": share(probed)}),
    }


def prove(
    source: options.Input,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the certificates go.")],
    timeout: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds for each puzzle.")
    ] = None,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
) -> None:
    """Prove that a puzzle has no solution, or only one, and have a separate checker agree.

    \b
    Example:
      sudokulab prove puzzles.txt --out proofs
    """
    from sudokulab._puzzle import Invalid
    from sudokulab._research.prove import Prover

    outcomes: Counter[str] = Counter()
    code = Exit.OK
    with progress("Proving") as meter, closing(Prover(timeout)) as prover:
        for meter.done, entry in enumerate(options.read_inputs([source], box, alphabet), 1):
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
    from sudokulab._cli.results import Printer

    result = proof.result
    if proof:
        how = f"verified by {proof.checker}: {proof.cnf}, {proof.drat}"
        print(printable(f"{result.source}: {result.status}, {how}"))
        return f"verified {result.status}", exit_code(result)
    if result.status == "multiple":
        Printer("grid")(result)
        return "multiple", Exit.UNSOLVED
    say(proof.message, result.source)
    return "not proved", Exit.WRONG if proof.checker or result.stop == "rejected" else Exit.UNSOLVED
