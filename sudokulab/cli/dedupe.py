"""The `dedupe` command, which prints one puzzle of each class of equivalent ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, progress, say
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.core.puzzle import Puzzle
    from sudokulab.formats.reading import Entry

FORMATS = ("line", "grid", "json", "csv")


def dedupe(
    inputs: options.Inputs,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT", help="Also drop the puzzles that this has. Repeat for more."),
    ] = None,
    form: Annotated[
        str,
        typer.Option(
            "--format", "-f", metavar="|".join(FORMATS), help="json and csv keep the other fields."
        ),
    ] = "line",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Keep the first of puzzles that are the same but for digits, order of lines, or transposing.

    \b
    Examples:
      sudokulab dedupe puzzles.txt > distinct.txt
      sudokulab dedupe test.csv --against train.csv --format csv > unseen.csv
    """
    from sudokulab.cli.puzzles import PuzzlePrinter
    from sudokulab.research.symmetry import load_igraph

    show = PuzzlePrinter(options.chosen("format", form, FORMATS))
    load_igraph()
    counts, passed_over = Counter[str](), Counter[str]()
    others, seen = set[bytes](), set[bytes]()
    for other in against or ():
        keys = {key for _, key in _keyed(_other(other, box, alphabet, column), passed_over)}
        if not keys:
            raise InputError(f"{other[:200]}: It has no classic puzzle to compare with.")
        others |= keys
    for puzzle, key in _keyed(options.read_inputs(inputs, box, alphabet, column), counts):
        fate = "shared" if key in others else "repeated" if key in seen else "kept"
        counts[fate] += 1
        if fate == "kept":
            seen.add(key)
            show(puzzle)
    say(_summary(counts, against or []))
    if passed_over:
        say(f"Not compared with: {plural(passed_over.total(), 'item')} of --against.")
    problems = counts + passed_over
    if problems["invalid"]:
        leave(Exit.BAD_INPUT)
    leave(Exit.UNSOLVED if problems["refused"] else Exit.OK)


def _other(text: str, box: str | None, alphabet: str | None, column: str | None) -> Iterator[Entry]:
    """The entries of an --against. It need not have the column that was chosen for the INPUT."""
    from sudokulab.core.puzzle import Puzzle

    if column and text != "-":
        first = options.read_inputs([text], box, alphabet, column)
        column = column if any(isinstance(entry, Puzzle) for entry in first) else None
    return options.read_inputs([text], box, alphabet, column)


def _keyed(entries: Iterable[Entry], counts: Counter[str]) -> Iterator[tuple[Puzzle, bytes]]:
    """Each classic puzzle with a hash of its class. Any other entry is reported and counted."""
    from sudokulab.core.puzzle import Invalid
    from sudokulab.research.symmetry import canonical

    with progress("Comparing") as meter:
        for entry in entries:
            meter.done += 1
            if isinstance(entry, Invalid):
                counts["invalid"] += 1
                say(entry.message, entry.source)
                continue
            try:
                record = canonical(entry).as_record()
            except RefusedError as error:
                counts["refused"] += 1
                say(str(error), entry.source)
            else:
                yield entry, blake2b(repr(record).encode(), digest_size=16).digest()


def _summary(counts: Counter[str], against: list[str]) -> str:
    dropped = counts["repeated"] + counts["shared"]
    text = f"{plural(counts.total(), 'puzzle')}: {counts['kept']:,} kept, {dropped:,} dropped"
    if against:
        where = " or ".join(other[:200] for other in against)
        text += f" ({counts['shared']:,} found in {where}, {counts['repeated']:,} repeated)"
    left_out = (f", {counts[fate]:,} {fate}" for fate in ("refused", "invalid") if counts[fate])
    return f"{text}{''.join(left_out)}."
