"""Estimate how likely each digit is in each cell, by the `beliefs` backend's belief propagation."""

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

    Each row adds up to 1. An entry estimates the share of the solutions that have the digit there.
    The estimate is good on a large board, and overconfident on a small one. Raises InputError if
    the givens and singles show that there is no solution.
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
    # An option's belief is its share of its hub's weight. Each cell's are then scaled to sum to 1.
    graph, messages = space.graph, state.messages.astype(np.float64)
    weights = messages[: len(graph.cells)] * messages[graph.segments].prod(axis=1)
    totals = np.bincount(graph.constraints[:, 0], weights)[graph.constraints[:, 0]]
    table = np.eye(puzzle.board.side + 1)[state.grid]
    table[graph.cells, graph.digits] += weights / np.maximum(totals, 1e-300)
    return table[:, 1:] / table[:, 1:].sum(axis=1, keepdims=True)
