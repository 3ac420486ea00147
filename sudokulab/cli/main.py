"""The `sudokulab` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import os
import re
import shlex
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

import sudokulab
from sudokulab.cli import (
    analyse,
    backends,
    check,
    compare,
    count,
    crosscheck,
    decode,
    dedupe,
    encode,
    explain,
    generate,
    measure,
    options,
    prove,
    solve,
)
from sudokulab.cli.terminal import Exit, say, stand_in_for_closed_streams
from sudokulab.core.errors import InputError, SudokulabError, UsageError, WrongAnswerError

_EXITS = {InputError: Exit.BAD_INPUT, UsageError: Exit.BAD_INPUT, WrongAnswerError: Exit.WRONG}

app = typer.Typer(
    cls=options.Group,
    help="Solve Sudoku with SAT and constraint programming, and find out which algorithm to use.",
    epilog="Each command's --help shows examples.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    solve.solve,
    count.count,
    crosscheck.crosscheck,
    compare.compare,
    compare.report,
    check.check,
    dedupe.dedupe,
    explain.explain,
    analyse.analyse,
    encode.encode,
    decode.decode,
    measure.measure,
    prove.prove,
    generate.generate,
    backends.backends,
):
    app.command(cls=options.Command)(command)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        print(f"sudokulab {sudokulab.__version__}")
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and turn whatever ends it into a message and an exit code."""
    # The libraries' objects are never garbage, so collecting at start-up and at exit is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    stand_in_for_closed_streams()
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    warnings.showwarning = lambda message, *_, **__: say(str(message))
    try:
        try:
            listed = list(sys.argv[1:] if arguments is None else arguments)
            app(
                args=_with_puzzles_escaped(listed),
                prog_name="sudokulab",
                obj=shlex.join(["sudokulab", *listed]),
            )
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(Exit.UNSOLVED)
    except SudokulabError as error:
        say(str(error))
        sys.exit(_EXITS.get(type(error), Exit.UNSOLVED))
    except OSError as error:
        say(f"{error.filename or 'output'}: {error.strerror or error}.")
        sys.exit(Exit.BAD_INPUT)
    sys.exit(Exit.OK)


def _with_puzzles_escaped(arguments: Sequence[str]) -> list[str]:
    """Put a space before a puzzle that starts with a dash, so it is not read as an option."""
    return [
        f" {word}" if re.fullmatch(r"-(?=(?:.*-){3})[-\w\s|+]{15,}", word) else word
        for word in arguments
    ]
