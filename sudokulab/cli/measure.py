"""`sudokulab measure`"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import Exit, leave, print_table, progress, say
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.core.board import Board
    from sudokulab.core.puzzle import Puzzle
    from sudokulab.research.measure import Measurement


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
            puzzles(), scheme, amo=amo or "pairwise", failed_literals=failed_literals
        )
    (_print_json if form == "json" else _print_tables)(measurements)
    leave(code)


def _print_json(measurements: list[Measurement]) -> None:
    from sudokulab.formats.data.nested import JSON_VERSION

    for it in measurements:
        board = {"side": it.board.side, "box": it.board.box, "rules": len(it.board.rules)}
        print(json.dumps({"version": JSON_VERSION, **vars(it), "board": board, "share": it.share}))


def _print_tables(measurements: list[Measurement]) -> None:
    for (board, _), group in groupby(measurements, lambda it: (it.board, it.amo)):
        listed = list(group)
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
