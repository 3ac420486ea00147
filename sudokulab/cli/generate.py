"""The `generate` command, which makes puzzles from a seed and prints them."""

from __future__ import annotations

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from sudokulab.cli import options
from sudokulab.cli.terminal import progress, say
from sudokulab.core.errors import UsageError
from sudokulab.core.wording import plural

if TYPE_CHECKING:
    from sudokulab.core.board import Board
    from sudokulab.generator.attempts import Made

FORMATS = ("line", "grid", "json", "csv", "svg", "fpuzzles", "iss")

_BOARD, _KIND = "The board", "The kind of puzzle"


def _option(metavar: str | None, text: str, panel: str | None = None, *names: str) -> object:
    return typer.Option(
        *names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False
    )


Size = Annotated[int | None, _option("N", "The side of the board: 9 unless told.", _BOARD)]
Box = Annotated[str | None, _option("HxW", "The height and width of a box, as in 2x3.", _BOARD)]
Like = Annotated[
    str | None, _option("INPUT", "Take the size and rules of this puzzle.", _BOARD, "--board")
]
Grids = Annotated[
    str | None,
    _option(
        "LAYOUT", "Several grids: samurai, sumo and so on, or corners, as in r1c1,r7c7.", _BOARD
    ),
]
Regions = Annotated[
    str | None,
    _option("LAYOUT", "A jigsaw: a file or text with a label for each cell.", _BOARD),
]
Rules = Annotated[
    list[str] | None,
    _option(
        "NAME", "diagonals, anti-knight, anti-king, non-consecutive or disjoint.", _BOARD, "--rule"
    ),
]
Latin = Annotated[
    bool, _option(None, "A Latin square: no boxes, and drawn uniformly.", _BOARD, "--latin")
]
Symmetry = Annotated[str | None, _option("NAME", "rotational or mirror.", _KIND)]
Level = Annotated[
    str | None, _option("NAME", "The weakest that solves it: singles, subsets or search.", _KIND)
]
Givens = Annotated[int | None, _option("N", "Exactly this many givens.", _KIND)]
Minimal = Annotated[
    bool | None, _option(None, "No given can be spared. The usual default up to 12x12.", _KIND)
]
Fill = Annotated[
    str | None,
    _option(
        "SHARE",
        "Keep this share of a full grid: not always unique. 0.4/0.45 gives --count of each.",
        _KIND,
    ),
]
Balanced = Annotated[
    bool,
    _option(None, "With --fill: spread the holes evenly over the lines.", _KIND, "--balanced"),
]
Unsolvable = Annotated[
    bool, _option(None, "A near miss: no solution, and no visible clash.", _KIND, "--unsolvable")
]
Killer = Annotated[bool, _option(None, "Add random cages.", _KIND, "--killer")]
Seed = Annotated[int | None, _option("N", "The same seed and options give the same puzzles.")]
Budget = Annotated[
    int | None, _option("N", "Millions of solver steps for each stage of an attempt.")
]


def generate(
    size: Size = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many puzzles.")] = 1,
    seed: Seed = None,
    form: Annotated[
        str, typer.Option("--format", "-f", metavar="NAME", help=f"{', '.join(FORMATS)}.")
    ] = "line",
    box: Box = None,
    like: Like = None,
    regions: Regions = None,
    rules: Rules = None,
    latin: Latin = False,
    symmetry: Symmetry = None,
    level: Level = None,
    givens: Givens = None,
    minimal: Minimal = None,
    fill: Fill = None,
    balanced: Balanced = False,
    unsolvable: Unsolvable = False,
    killer: Killer = False,
    budget: Budget = None,
    jobs: options.Jobs = 1,
    grids: Grids = None,
) -> None:
    """Make puzzles with one solution, or benchmark instances, from a seed.

    \b
    Examples:
      sudokulab generate --format grid --symmetry rotational --level subsets
      sudokulab generate --count 1000 --seed 1 > puzzles.txt
      sudokulab generate --size 25 --fill 0.4/0.45/0.5 --count 20 --seed 1
      sudokulab generate --latin --balanced --size 30 --fill 0.6
      sudokulab generate --killer --format svg > killer.svg
    """
    from sudokulab.cli.puzzles import PuzzlePrinter
    from sudokulab.generator.request import make_requests
    from sudokulab.generator.stream import is_doubtful, streams

    latin = latin or box == "none"
    requests = make_requests(
        _board(size, box, like, grids, regions, rules or [], latin),
        seed,
        count,
        jobs,
        symmetry=symmetry,
        level=level,
        givens=givens,
        minimal=minimal,
        fill=None if fill is None else _shares(fill),
        unsolvable=unsolvable,
        killer=killer,
        budget=budget,
        latin=latin,
        balanced=balanced,
    )
    request = requests[0]
    show, doubtful = PuzzlePrinter(options.chosen("format", form, FORMATS)), 0
    if seed is None:
        say(f"The seed is {request.seed}. Add --seed {request.seed} to get the same again.")
    puzzles = streams(requests)
    with progress("Generating", count * len(requests)) as meter, closing(puzzles), closing(show):
        for made in puzzles:
            show(made.puzzle, **_facts(made, form, unsolvable))
            sys.stdout.flush()
            meter.done += 1
            doubtful += is_doubtful(made, request)
    if doubtful:
        say(f"{plural(doubtful, 'puzzle')} may not be minimal. --minimal insists on it.")


def _facts(made: Made, form: str, unsolvable: bool) -> dict[str, object]:
    """What `json` and `csv` say beside the puzzle."""
    from sudokulab.formats.write import as_line

    puzzle, solution = made.puzzle, None if unsolvable else made.grid
    if form == "csv":
        return {"solution": as_line(puzzle, solution) if solution else "", "source": puzzle.source}
    return {"solution": solution, "minimal": made.is_minimal, "source": puzzle.source}


def _shares(text: str) -> list[float]:
    try:
        return [float(share) for share in text.split("/")]
    except ValueError:
        raise UsageError(f"--fill is a share or several, as in 0.4/0.45, not {text!r}.") from None


def _board(
    size: int | None,
    box: str | None,
    like: str | None,
    grids: str | None,
    regions: str | None,
    names: list[str],
    latin: bool,
) -> Board:
    from math import isqrt

    from sudokulab.formats.regions import read_layout
    from sudokulab.formats.rule_names import named_rules
    from sudokulab.generator.request import board_of

    labels = read_layout(regions) if regions is not None else None
    if labels and not (size or box or like or grids):
        size = isqrt(len(labels))
    copied = options.read_one(like, box, None, None).board if like else None
    board = board_of(size, box, copied, latin)
    if grids is not None:
        if like:
            raise UsageError("--board brings its own grids, so it does not go with --grids.")
        board = board.multigrid(grids, board.side, board.box)
    if labels is not None:
        board = board.with_regions(labels)
    named = dict.fromkeys(rule for name in names for rule in named_rules(name))
    return board.with_rules(*(rule for rule in named if rule not in board.rules))
