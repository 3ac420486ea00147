"""`solve_array`: the public NumPy interface to the simd backend."""

from contextlib import closing
from dataclasses import dataclass
from threading import Event

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sudokulab.backends import create
from sudokulab.core.arguments import typed
from sudokulab.core.errors import InputError, SudokulabError, WrongAnswerError, require_positive
from sudokulab.solving.batch import Batch, spans
from sudokulab.solving.limits import Limits
from sudokulab.solving.scheduler import in_order


@dataclass(frozen=True)
class ArrayResult:
    """For each puzzle: its first solution or zeros, how many were found, and its status."""

    solutions: NDArray[np.uint8]
    counts: NDArray[np.int64]
    statuses: NDArray[np.object_]


@typed
def solve_array(
    givens: ArrayLike, *, limit: int = 2, timeout: float | None = None, jobs: int = 1
) -> ArrayResult:
    """Solve classic 9x9 puzzles on the simd backend, with `jobs` threads, and check each answer.

    `givens` has the shape (N, 81) or (N, 9, 9), with 0 for a blank, and so have the solutions.
    A row with anything but digits is `invalid`.
    """
    limits, array = Limits(limit, timeout), np.asarray(givens)
    require_positive("jobs", jobs)
    if array.shape[1:] not in ((81,), (9, 9)) or array.dtype.kind not in "iuf":
        raise InputError(
            f"givens must be numbers shaped (N, 81) or (N, 9, 9), not {array.dtype} {array.shape}."
        )
    (backend := create("simd")).prepare()
    flat = array.reshape(-1, 81)
    valid = _valid_rows(flat)
    digits = flat.astype(np.uint8, copy=False) if valid.all() else flat[valid].astype(np.uint8)
    solutions, counts = np.zeros(flat.shape, np.uint8), np.zeros(len(flat), np.int64)
    statuses = np.full(len(flat), "invalid", object)
    rows, parts = np.flatnonzero(valid), list(spans(len(digits), limits, jobs))
    cancelled, batches = Event(), (Batch(digits[part], backend, limits) for part in parts)
    solved = in_order(lambda batch: batch.solve(cancelled), batches, jobs, cancelled.set)
    with closing(solved):
        for part, batch in zip(parts, solved, strict=True):
            if batch.failure:
                raise SudokulabError(batch.failure)
            if "error" in batch.tally():
                row = rows[part][batch.statuses == "error"][0]
                raise WrongAnswerError(f"The answer for row {row} failed the checker.")
            solutions[rows[part]], counts[rows[part]] = batch.first_solutions(), batch.counts
            statuses[rows[part]] = batch.statuses
    return ArrayResult(solutions.reshape(array.shape), counts, statuses)


def _valid_rows(flat: NDArray[np.generic]) -> NDArray[np.bool_]:
    if flat.dtype.kind in "iu" and flat.min(initial=0) >= 0 and flat.max(initial=0) <= 9:
        return np.ones(len(flat), np.bool_)
    return np.asarray(np.isin(flat, range(10)).all(axis=1))
