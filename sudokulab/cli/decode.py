"""The `decode` command, which turns a SAT solver's output back into a checked grid."""

from __future__ import annotations

from contextlib import closing
from typing import Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.solve import FORMATS, Format, exit_code
from sudokulab.cli.terminal import leave, say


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
        result = decode_files(cnf_file, solver_output)
        show(Single(result))
    if result.message:
        say(result.message, result.source)
    leave(exit_code(result))
