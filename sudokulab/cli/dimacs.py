"""`sudokulab encode` and `sudokulab decode`"""

from __future__ import annotations

import os
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.solve import FORMATS, Format, exit_code
from sudokulab.cli.terminal import leave, say
from sudokulab.core.errors import UsageError


def encode(
    source: options.Input,
    scheme: Annotated[
        str, typer.Option(metavar="NAME", help="`sudokulab backends` lists them.")
    ] = "extended",
    amo: Annotated[
        str, typer.Option(metavar="NAME", help="The at-most-one encoding.")
    ] = "pairwise",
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
    from sudokulab.encodings import cnf
    from sudokulab.encodings.cnf import dimacs

    if output and output.exists() and os.path.exists(source) and output.samefile(source):
        raise UsageError(f"{output} is the puzzle itself. Choose another file for the formula.")
    formula = cnf.encode(options.read_one(source, box, alphabet), scheme, amo, reduce)
    with output.open("w") if output and str(output) != "-" else nullcontext(sys.stdout) as file:
        file.writelines(dimacs.lines(formula))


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
    from sudokulab.cli.results import Printer
    from sudokulab.research.decode import decode as decode_files
    from sudokulab.solving.results import Single

    with closing(Printer(options.chosen("format", form, FORMATS))) as show:
        show(Single(result := decode_files(cnf_file, solver_output)))
    if result.message:
        say(result.message, result.source)
    leave(exit_code(result))
