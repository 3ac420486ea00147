"""PAR-2 and its uncertainty.

Times are an array of backends by puzzles by seeds, with infinity for a run that did not finish.
Runs of one puzzle are not independent, so it is whole puzzles that are resampled.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 2000
FEWEST_PUZZLES = 6  # With five, one of two equal backends wins on all of them 1 time in 16.


@dataclass(frozen=True)
class Score:
    """One backend's figures, in seconds. A quantile that falls on an unfinished run is infinite."""

    solved: int
    runs: int
    par2: float
    low: float
    high: float
    median: float
    p95: float


def par2_by_puzzle(times: Floats, timeout: float) -> Floats:
    """The mean over seeds, with twice the limit for a run that did not finish."""
    means: Floats = np.where(np.isinf(times), 2 * timeout, times).mean(axis=-1)
    return means


def interval(values: Floats) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean. The same data gives the same interval."""
    random = np.random.default_rng(0)
    means = [
        values[random.integers(len(values), size=len(values))].mean() for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def score(times: Floats, timeout: float) -> Score:
    """The figures of one backend, from its puzzles by seeds."""
    by_puzzle, ordered = par2_by_puzzle(times, timeout), np.sort(times, axis=None)
    count = len(ordered)
    median = (ordered[(count - 1) // 2] + ordered[count // 2]) / 2
    p95 = ordered[-(-95 * count // 100) - 1]  # the nearest rank
    solved = int(np.isfinite(ordered).sum())
    return Score(
        solved, count, float(by_puzzle.mean()), *interval(by_puzzle), float(median), float(p95)
    )


def beats(first: Floats, second: Floats, timeout: float) -> bool:
    """Whether the interval of the paired difference in PAR-2 lies wholly in the first's favour."""
    difference = par2_by_puzzle(second, timeout) - par2_by_puzzle(first, timeout)
    return len(difference) >= FEWEST_PUZZLES and interval(difference)[0] > 0
