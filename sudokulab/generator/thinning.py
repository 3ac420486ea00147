"""Remove givens from a full grid in a given order, for as long as the solution stays unique.

Givens are removed by orbits: the groups of one or two cells that the symmetry ties together.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sudokulab.core.array_checker import are_solutions
from sudokulab.core.board import Board, Cells, Grid
from sudokulab.core.errors import WrongAnswerError
from sudokulab.core.mask_arrays import masks_of_givens
from sudokulab.core.puzzle import Puzzle
from sudokulab.generator.prover import Prover
from sudokulab.generator.randomness import Numbers
from sudokulab.generator.work import OutOfBudgetError, Work

# On a large board the orbits are tried in this many blocks. Each block has its own formula, reduced
# by the givens outside the block.
_BLOCKS = 24
# One question may take a hundredth of the budget, unless the result must be minimal.
_QUESTIONS = 100


class Thinned(NamedTuple):
    """The removed orbits, in order. With any of them put back, the solution stays unique."""

    removed: list[Cells]
    is_minimal: bool  # Every other orbit is proved to be needed.


def without(grid: Grid, orbits: Sequence[Cells]) -> list[int]:
    """The grid with these cells blank."""
    givens = list(grid)
    for cell in chain.from_iterable(orbits):
        givens[cell] = 0
    return givens


def thin(
    board: Board, grid: Grid, orbits: list[Cells], work: Work, exact: bool, target: int | None
) -> Thinned:
    """Thin one grid, stopping early if `target` givens are out of reach or the budget is spent.

    Each question asks for any second solution, so the last one that has none is a whole proof of
    uniqueness within its steps. That keeps a large puzzle within the reach of other solvers. While
    removals succeed, several orbits go in one question, which changes only the cost.
    """
    is_small = board.side <= (12 if board.has_only_units else 16)
    block = len(orbits) if is_small else len(orbits) // _BLOCKS + 1
    steps = work.budget if exact else work.budget // _QUESTIONS
    removed: list[Cells] = []
    done, encoded, streak, kept, is_minimal = 0, 0, len(orbits), 0, True
    while done < len(orbits) and (target is None or kept <= target):
        try:
            if done == encoded:
                encoded = min(done + block, len(orbits))
                givens = without(grid, removed + orbits[done:encoded])
                prover = Prover(Puzzle(board, givens), grid, work)
            tried = orbits[done : min(done + max(streak // 2, 1), encoded)]
            is_unique = not prover.other_solution(without(grid, removed + tried), steps)
        except OutOfBudgetError:
            if work.left <= 0:
                break
            is_unique, is_minimal = False, is_minimal and len(tried) > 1
        if is_unique:
            removed += tried
            done, streak = done + len(tried), streak + len(tried)
        elif len(tried) > 1:
            streak = len(tried)
        else:
            done, streak, kept = done + 1, 0, kept + len(tried[0])
    return Thinned(removed, is_minimal and done == len(orbits))


def thin_in_lanes(
    grids: Sequence[Grid], orbits: list[Cells], orders: Sequence[Numbers]
) -> list[Thinned]:
    """Thin many classic 9x9 grids at once: each turn asks `simd` one question about every grid.

    Each of `orders` lists indices into `orbits`.
    """
    full = np.frombuffer(b"".join(map(bytes, grids)), np.uint8).reshape(-1, 81)
    _check(full, full)
    givens, rows = full.copy(), np.arange(len(full))[:, None]
    turns = np.array(orders).T
    ends = np.array([(orbit[0], orbit[-1]) for orbit in orbits])
    gone = np.zeros(turns.shape, np.bool_)
    for turn, places in enumerate(turns):
        tried = givens.copy()
        tried[rows, ends[places]] = 0
        gone[turn] = _are_unique(tried, full)
        np.copyto(givens, tried, where=gone[turn, :, None])
    return [
        Thinned([orbits[place] for place in order[flags].tolist()], True)
        for order, flags in zip(orders, gone.T, strict=True)
    ]


def _are_unique(givens: np.ndarray, full: np.ndarray) -> np.ndarray:
    from sudokulab.backends.handwritten.simd import lanes

    lanes.prepare()
    slices = lanes.Search(masks_of_givens(givens), 2).slices()
    owners, found = map(np.concatenate, zip(*slices, strict=True))
    differs = found.view("V81").ravel() != full.view("V81").ravel()[owners]
    _check(givens[owners[differs]], found[differs])
    if not np.bincount(owners, minlength=len(full)).all():
        raise WrongAnswerError("simd found no solution to a puzzle that has one.")
    return np.asarray(np.bincount(owners[differs], minlength=len(full)) == 0)


def _check(givens: np.ndarray, grids: np.ndarray) -> None:
    if not are_solutions(givens, grids).all():
        raise WrongAnswerError("A grid of the generator failed the checker.")
