"""The probabilities by which the `beliefs` backend searches."""

from typing import Any

from sudokulab.backends.handwritten.beliefs import Beliefs
from sudokulab.core.arguments import typed
from sudokulab.core.board import require_units_only
from sudokulab.core.checker import find_clash
from sudokulab.core.errors import InputError, require_positive
from sudokulab.formats.read import PuzzleLike, parse

__all__ = ["probabilities"]


@typed
def probabilities(puzzle: PuzzleLike, *, sweeps: int = 50) -> Any:
    """A NumPy array in which `[cell, digit - 1]` is the belief that the cell holds the digit.

    Each row adds up to 1. It estimates the share of the solutions that have the digit there: well
    on a large board, and overconfidently on a small one. Raises InputError if the givens and
    singles show that there is no solution.
    """
    require_positive("sweeps", sweeps)
    Beliefs().prepare()
    import numpy as np

    from sudokulab.backends.handwritten.beliefs.states import space_of

    puzzle = parse(puzzle)
    require_units_only(puzzle.board, "beliefs")
    clash = find_clash(puzzle)
    if 0 not in puzzle.givens and not clash:
        return np.eye(puzzle.board.side)[np.array(puzzle.givens) - 1]
    space = None if clash else space_of(puzzle)
    if not space or not (state := space.start(puzzle.givens, None, sweeps)):
        raise InputError("The puzzle has no solution, so its digits have no probabilities.")
    return space.probabilities(state)
