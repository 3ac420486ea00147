"""The `encode` command, which writes puzzles as DIMACS, MIP, SMT or MiniZinc files."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, progress, say
from sudokulab.core.errors import InputError, RefusedError, UsageError
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.core.puzzle import Invalid, Puzzle

    Writer = Callable[[Puzzle], Iterable[str]]

_SUFFIXES = {"dimacs": "cnf", **{name: name for name in ("opb", "lp", "mps", "smt2", "mzn")}}
_FORMATS = {name: name for name in _SUFFIXES} | {"cnf": "dimacs", "smt": "smt2", "minizinc": "mzn"}
_CNF_DEFAULTS = {
    "scheme": "extended",
    "amo": "pairwise",
    "variables": "direct",
    "translation": None,
}


def encode(
    source: options.Input,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(_SUFFIXES),
            help="The format.",
            show_default="by the suffix of -o, else dimacs",
        ),
    ] = None,
    scheme: Annotated[
        str, typer.Option(metavar="NAME", help="`sudokulab backends` lists them.")
    ] = "extended",
    amo: Annotated[
        str, typer.Option(metavar="NAME", help="The at-most-one encoding.")
    ] = "pairwise",
    variables: options.Variables = "direct",
    reduce: Annotated[str, options.REDUCE] = "false",
    implied: Annotated[
        str, typer.Option(metavar="true|short|false", help="Add implied constraints.")
    ] = "auto",
    translation: Annotated[
        str | None, typer.Option(metavar="support|compact", help="How rules become clauses.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--out", "-o", metavar="PATH", help="A file, or a folder for several puzzles."
        ),
    ] = None,
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Write a puzzle for another solver: as DIMACS, which `decode` reads back, or MIP, SMT or CP.

    \b
    Examples:
      sudokulab encode puzzle.txt -o puzzle.cnf
      sudokulab encode puzzle.txt --scheme triad --amo commander --reduce
      sudokulab encode puzzles.txt --variables order --reduce singles -o formulas
      sudokulab encode puzzle.txt -o puzzle.lp
    """
    from sudokulab.backends.spec import IMPLIED, argument
    from sudokulab.core.puzzle import Invalid

    suffix = Path(output or "").suffix.lower()[1:]
    named = _FORMATS.get(suffix)
    form = _FORMATS[options.chosen("format", to or named or "dimacs", list(_FORMATS))]
    cnf_options = {"scheme": scheme, "amo": amo, "variables": variables, "translation": translation}
    model_options = {
        "reduce": options.reduction(reduce),
        "implied": argument(IMPLIED.parse(implied)),
    }
    write = _writer(form, model_options, cnf_options)
    output = None if output == "-" else output
    if (
        output
        and os.path.exists(output)
        and os.path.exists(source)
        and Path(output).samefile(source)
    ):
        raise UsageError(f"{output} is the input itself. Choose another place for the output.")
    entries = options.read_inputs([source], box, alphabet, column)
    first, *others = islice(entries, 2)
    if output and _is_a_folder(output, bool(others) and not named):
        leave(_write_folder(chain([first], others, entries), Path(output), _SUFFIXES[form], write))
    for entry in (first, *others):
        if isinstance(entry, Invalid):
            raise InputError(str(entry))
    if others:
        one_file = f", where {output} is one file" if output else ""
        advice = f"For several, name a folder with -o{one_file}."
        raise InputError(f"{others[0].source}: This is a second puzzle. {advice}")
    assert not isinstance(first, Invalid)
    _write(write(first), output)
    if suffix and not (to or named):
        say(f"{output} is in DIMACS, since .{suffix} names no format. --to chooses one.")


def _writer(form: str, model_options: dict[str, Any], cnf_options: dict[str, Any]) -> Writer:
    from sudokulab.encodings import cnf, minizinc, mip, smt

    if form == "dimacs":
        cnf.resolved(**cnf_options)
        return lambda puzzle: cnf.encode(puzzle, **model_options, **cnf_options).dimacs_lines()
    for key, choice in cnf_options.items():
        if choice != _CNF_DEFAULTS[key]:
            raise UsageError(f"--{key} is for DIMACS, and has no meaning in {form}.")
    if form == "smt2":
        smt.load_z3()
    encoding = {"smt2": smt, "mzn": minizinc}.get(form, mip)
    return lambda puzzle: [getattr(encoding.encode(puzzle, **model_options), f"to_{form}")()]


def _is_a_folder(output: str, if_new: bool) -> bool:
    return os.path.isdir(output) if os.path.exists(output) else if_new or output.endswith(os.sep)


def _write_folder(
    entries: Iterable[Puzzle | Invalid], folder: Path, suffix: str, write: Writer
) -> Exit:
    """A file for each puzzle, named for its place in the input. A bad entry leaves a gap."""
    from sudokulab.core.puzzle import Invalid

    code, written = Exit.OK, 0
    with progress("Encoding") as meter:
        for meter.done, entry in enumerate(entries, 1):
            path = folder / f"puzzle-{meter.done}.{suffix}"
            path.unlink(missing_ok=True)  # An older formula must not pass for this entry's.
            if isinstance(entry, Invalid):
                say(str(entry))
                code = max(code, Exit.BAD_INPUT)
                continue
            try:
                lines = write(entry)
            except RefusedError as error:
                say(str(error), entry.source)
                code = max(code, Exit.UNSOLVED)
                continue
            folder.mkdir(parents=True, exist_ok=True)
            _write(lines, path)
            written += 1
    older = len(list(folder.glob(f"puzzle-*.{suffix}"))) - written
    left = f" It also holds {plural(older, 'such file')} from before." if older else ""
    say(f"Wrote {plural(written, 'file')} to {folder}.{left}")
    return code


def _write(lines: Iterable[str], path: str | Path | None) -> None:
    if path is None:
        sys.stdout.writelines(lines)
        return
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(lines)
