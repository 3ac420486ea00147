"""`sudokulab measure`"""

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


_OF_CNF = (
    *("scheme", "amo", "variable_encoding", "reduce", "solved_with_failed_literals"),
    *("clauses", "distinct_clauses", "clauses_by_length"),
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
    def left_of(board: Board) -> Board:
        verdict = "imply" if implied(board, *without or ()) else "do not imply"
        say(f"On the {board}, the other units {verdict} {', '.join(without or ())}.")
        return board.without(*without or ())

    def puzzles() -> Iterator[Puzzle]:
        nonlocal code
        for meter.done, entry in enumerate(options.read_inputs(inputs, box, alphabet)):
            if isinstance(entry, Invalid):
                say(str(entry))
                code = Exit.BAD_INPUT
                continue
            yield replace(entry, board=left_of(entry.board)) if without else entry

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
    (_print_json if form == "json" else _print_tables)(measurements)
    leave(code)


def _print_json(measurements: list[Measurement]) -> None:
    from sudokulab.formats.data.nested import JSON_VERSION

    for it in measurements:
        board = {"side": it.board.side, "box": it.board.box, "rules": len(it.board.rules)}
        record = {"version": JSON_VERSION, **vars(it), "board": board, "share": it.share}
        unused = _OF_CNF if it.consistency else ("consistency", "solved_with_shaving")
        print(json.dumps({key: value for key, value in record.items() if key not in unused}))


def _print_tables(measurements: list[Measurement]) -> None:
    """A table for each board and kind of propagation, in the order of first appearance."""
    tables: dict[tuple[Board, str], list[Measurement]] = {}
    for it in measurements:
        kind = f"{it.amo} at-most-one" if it.scheme else "conflict clauses"
        tables.setdefault((it.board, "AllDifferent" if it.consistency else kind), []).append(it)
    for (board, kind), listed in tables.items():
        means = ", mean sizes where reduced" if any(it.reduce for it in listed) else ""
        title = f"{board}, {plural(listed[0].puzzles, 'puzzle')}, {kind}{means}"
        rows = [_row(it) for it in listed]
        texts = 1 if listed[0].consistency else 2
        print_table(title, list(rows[0]), [list(row.values()) for row in rows], texts)


def _row(it: Measurement) -> dict[str, str]:
    counts = {
        "propagation solves": it.solved,
        "with failed literals": it.solved_with_failed_literals,
        "with shaving": it.solved_with_shaving,
    }
    shares = {key: f"{n:,} ({n / it.puzzles:.2%})" for key, n in counts.items() if n is not None}
    if it.consistency:
        return {"consistency": it.consistency, **shares}
    reduced = f", {it.reduce}" if isinstance(it.reduce, str) else ", reduced" if it.reduce else ""
    return {
        "scheme" if it.scheme else "encoding": f"{it.scheme or it.variable_encoding}{reduced}",
        "by length": ", ".join(f"{n:,} of {size}" for size, n in it.clauses_by_length.items() if n),
        "clauses": f"{it.clauses:,}",
        "distinct": f"{it.distinct_clauses:,}",
        "variables": f"{it.variables:,}",
        **shares,
    }
