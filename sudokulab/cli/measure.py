"""The `measure` command, which tabulates the size and propagation strength of encodings."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, print_table, progress, say
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.core.board import Board
    from sudokulab.core.puzzle import Puzzle
    from sudokulab.research.measurement import Measurement


_CNF_FIELDS = (
    "scheme",
    "amo",
    "variable_encoding",
    "reduce",
    "solved_with_failed_literals",
    "clauses",
    "distinct_clauses",
    "clauses_by_length",
)

Without = Annotated[
    list[str] | None,
    typer.Option(metavar="UNIT", help="Leave out a unit, such as 'row 1'. Repeat for more."),
]


def measure(
    inputs: options.Inputs,
    scheme: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeat for each.", show_default="all")
    ] = None,
    amo: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The at-most-one encoding. Repeat for each.",
            show_default="pairwise",
        ),
    ] = None,
    variables: Annotated[
        list[str] | None,
        typer.Option(metavar="direct|order|log", help="Repeat for each.", show_default="direct"),
    ] = None,
    reduce: Annotated[list[str] | None, options.REDUCE] = None,
    failed_literals: Annotated[
        bool, typer.Option("--failed-literals", help="Also probe every literal. Much slower.")
    ] = False,
    consistency: Annotated[
        list[str] | None,
        typer.Option(
            metavar="value|bounds|domain", help="Propagate AllDifferent, as in CP. Repeat for each."
        ),
    ] = None,
    shaving: Annotated[
        bool, typer.Option("--shaving", help="With --consistency, also try every digit. Slower.")
    ] = False,
    without: Without = None,
    form: options.TextOrJson = "text",
    box: options.BoxShape = None,
    alphabet: options.Alphabet = None,
    column: options.Column = None,
) -> None:
    """Give each encoding's size, and how many puzzles propagation solves with no search.

    \b
    Examples:
      sudokulab measure puzzles.txt
      sudokulab measure puzzles.txt --scheme minimal --failed-literals
      sudokulab measure puzzles.txt --variables order --reduce false --reduce true
      sudokulab measure puzzles.txt --consistency bounds --consistency domain --shaving
      sudokulab measure puzzles.txt --without 'row 1' --without 'column 1'
    """
    from sudokulab.core.puzzle import Invalid
    from sudokulab.research.implied import implied
    from sudokulab.research.measure import measure as measure_schemes

    options.chosen("format", form, ["text", "json"])
    code = Exit.OK

    @lru_cache(maxsize=16)
    def without_units(board: Board) -> Board:
        verdict = "imply" if implied(board, *without or ()) else "do not imply"
        say(f"On the {board}, the other units {verdict} {', '.join(without or ())}.")
        return board.without(*without or ())

    def puzzles() -> Iterator[Puzzle]:
        nonlocal code
        for meter.done, entry in enumerate(options.read_inputs(inputs, box, alphabet, column)):
            if isinstance(entry, Invalid):
                say(str(entry))
                code = Exit.BAD_INPUT
                continue
            yield replace(entry, board=without_units(entry.board)) if without else entry

    with progress("Measuring") as meter:
        measurements = measure_schemes(
            puzzles(),
            scheme,
            amo=amo or "pairwise",
            failed_literals=failed_literals,
            variables=variables,
            reduce=list(map(options.reduction, reduce)) if reduce else False,
            consistency=consistency,
            shaving=shaving,
        )
    if form == "json":
        _print_json(measurements)
    else:
        _print_tables(measurements)
    leave(code)


def _print_json(measurements: list[Measurement]) -> None:
    from sudokulab.formats.stored import JSON_VERSION

    for measurement in measurements:
        board = {
            "side": measurement.board.side,
            "box": measurement.board.box,
            "rules": len(measurement.board.rules),
        }
        record = {
            "version": JSON_VERSION,
            **vars(measurement),
            "board": board,
            "share": measurement.share,
        }
        unused = _CNF_FIELDS if measurement.consistency else ("consistency", "solved_with_shaving")
        print(json.dumps({key: value for key, value in record.items() if key not in unused}))


def _print_tables(measurements: list[Measurement]) -> None:
    """A table for each board and kind of propagation, in the order of first appearance."""
    tables: dict[tuple[Board, str], list[Measurement]] = {}
    for measurement in measurements:
        kind = f"{measurement.amo} at-most-one" if measurement.scheme else "conflict clauses"
        if measurement.consistency:
            kind = "AllDifferent"
        tables.setdefault((measurement.board, kind), []).append(measurement)
    for (board, kind), listed in tables.items():
        is_reduced = any(measurement.reduce for measurement in listed)
        means = ", mean sizes where reduced" if is_reduced else ""
        title = f"{board}, {plural(listed[0].puzzles, 'puzzle')}, {kind}{means}"
        rows = [_row(measurement) for measurement in listed]
        texts = 1 if listed[0].consistency else 2
        print_table(title, list(rows[0]), [list(row.values()) for row in rows], texts)


def _row(measurement: Measurement) -> dict[str, str]:
    counts = {
        "propagation solves": measurement.solved,
        "with failed literals": measurement.solved_with_failed_literals,
        "with shaving": measurement.solved_with_shaving,
    }
    shares = {
        key: f"{n:,} ({n / measurement.puzzles:.2%})" for key, n in counts.items() if n is not None
    }
    if measurement.consistency:
        return {"consistency": measurement.consistency, **shares}
    reduced = ""
    if measurement.reduce:
        reduced = f", {measurement.reduce}" if isinstance(measurement.reduce, str) else ", reduced"
    heading = "scheme" if measurement.scheme else "encoding"
    return {
        heading: f"{measurement.scheme or measurement.variable_encoding}{reduced}",
        "by length": ", ".join(
            f"{n:,} of {size}" for size, n in measurement.clauses_by_length.items() if n
        ),
        "clauses": f"{measurement.clauses:,}",
        "distinct": f"{measurement.distinct_clauses:,}",
        "variables": f"{measurement.variables:,}",
        **shares,
    }
