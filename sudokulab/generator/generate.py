"""The public `generate` function, which checks a request and yields its puzzles."""

import warnings
from collections.abc import Generator, Sequence
from contextlib import closing

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Box
from sudokulab.core.progress import counted
from sudokulab.core.puzzle import Puzzle
from sudokulab.generator.request import Request, board_of, make_requests


@typed
def generate(
    size: int | None = None,
    *,
    count: int = 1,
    seed: int | None = None,
    box: Box | str | None = None,
    board: Board | None = None,
    symmetry: str | None = None,
    level: str | None = None,
    givens: int | None = None,
    minimal: bool | None = None,
    fill: float | Sequence[float] | None = None,
    unsolvable: bool = False,
    killer: bool = False,
    budget: int | None = None,
    jobs: int = 1,
    latin: bool = False,
    balanced: bool = False,
) -> Generator[Puzzle, None, None]:
    """Puzzles with one solution, lazily. Each one's `source` names the seed.

    size, box, board  The classic 9x9 unless told. A `board` brings its own rules.
    symmetry          "rotational" or "mirror".
    level             "singles", "subsets" or "search": the weakest that solves the puzzle.
    givens            Exactly this many.
    minimal           No given can be spared. The default up to 12x12, unless `givens` is set
                      or it is a killer of the level "singles" or "subsets".
    fill              Keep this share of a full grid instead. There may be many solutions.
                      A list gives `count` puzzles for each share, from consecutive seeds.
    latin             No boxes. Each full Latin square is drawn with the same chance.
    balanced          With `fill`: spread the holes evenly over the rows and the columns.
    unsolvable        Add one wrong given that clashes with nothing.
    killer            Add random cages.
    budget            Millions of solver steps for each stage of an attempt.

    The same seed and options give the same puzzles on any machine and with any `jobs`. An
    impossible request raises UsageError, and one that is not met within the budget RefusedError.
    """
    latin = latin or box == "none"
    requests = make_requests(
        board_of(size, box, board, latin),
        seed,
        count,
        jobs,
        symmetry=symmetry,
        level=level,
        givens=givens,
        minimal=minimal,
        fill=fill,
        unsolvable=unsolvable,
        killer=killer,
        budget=budget,
        latin=latin,
        balanced=balanced,
    )
    return counted("Generating", _puzzles(requests, minimal is None), range(count * len(requests)))


def _puzzles(requests: list[Request], warns: bool) -> Generator[Puzzle, None, None]:
    from sudokulab.generator.stream import is_doubtful, streams

    with closing(streams(requests)) as puzzles:
        for made in puzzles:
            if warns and is_doubtful(made, requests[0]):
                warnings.warn(
                    "Some of these puzzles may not be minimal. Say minimal=False to accept that.",
                    stacklevel=3,
                )
                warns = False
            yield made.puzzle
