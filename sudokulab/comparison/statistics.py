"""Mean costs, their uncertainty, and whether one backend is really cheaper than another.

The runs of one puzzle are not independent, so they are averaged first, and it is whole puzzles
that are resampled or permuted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 2000
PERMUTATIONS = 1 << 12  # All of them for up to 12 puzzles, and beyond that this many at random.
LEVEL = 0.05  # the chance of naming a winner among backends whose costs are distributed alike

FEWEST_FOR_INTERVAL = 6  # puzzles; with fewer, a bootstrap says next to nothing

_AT_ONCE = 1 << 20  # numbers in one array


@dataclass(frozen=True)
class Score:
    """One backend's figures. `mean` is PAR-2 for a time. An unsolved run's quantile is infinite."""

    solved: int
    runs: int
    mean: float
    low: float
    high: float
    median: float
    p95: float


def by_puzzle(costs: Floats, puzzles: NDArray[np.int64], timeout: float) -> Floats:
    """Each puzzle's mean cost, with twice the time limit for an unsolved run."""
    places = np.unique(puzzles, return_inverse=True)[1]
    totals = np.bincount(places, np.where(np.isinf(costs), 2 * timeout, costs))
    return np.asarray(totals / np.bincount(places), np.float64)


def interval(values: Floats) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean. The same data gives the same interval."""
    random, size = np.random.default_rng(0), len(values)
    draws = (random.integers(size, size=(n, size), dtype=np.int32) for n in _parts(RESAMPLES, size))
    low, high = np.quantile(
        np.concatenate([values[it].mean(axis=1) for it in draws]), [0.025, 0.975]
    )
    return float(low), float(high)


def quantile(costs: Floats, percent: int) -> float:
    """By nearest rank, which an infinite cost does not disturb."""
    return float(np.sort(costs)[-(-percent * len(costs) // 100) - 1])


def score(costs: Floats, puzzles: NDArray[np.int64], timeout: float) -> Score:
    """The figures of one backend, from the cost and the puzzle of each of its runs."""
    means, solved = by_puzzle(costs, puzzles, timeout), int(np.isfinite(costs).sum())
    tail = float(np.median(costs)), quantile(costs, 95)
    return Score(solved, len(costs), float(means.mean()), *interval(means), *tail)


def p_value(savings: Floats) -> float:
    """The one-sided paired permutation test: could these savings be chance?

    If two backends are alike, each puzzle's difference is as likely with its sign flipped. This is
    the share of the ways to flip signs that give a total at least as high.
    """
    size, least = len(savings), savings.sum() - 1e-9 * np.abs(savings).sum()
    if 1 << size <= PERMUTATIONS:
        return float((np.array(list(product([1, -1], repeat=size))) @ savings >= least).mean())
    random = np.random.default_rng(0)
    flips = (random.integers(2, size=(n, size), dtype=np.int8) for n in _parts(PERMUTATIONS, size))
    as_high = sum(int((savings.sum() - 2 * (it @ savings) >= least).sum()) for it in flips)
    return (as_high + 1) / (PERMUTATIONS + 1)


def contenders(means: Floats) -> list[int]:
    """The backend with the lowest mean, and then each that the test cannot tell from it.

    `means` has a row of costs by puzzle for each backend. Any of them might come first by chance,
    so the level is divided by their number (Bonferroni). A winner must pass against every rival,
    so the number of rivals needs no further correction.
    """
    best, *others = np.argsort(means.mean(axis=1), kind="stable").tolist()
    return [best, *(it for it in others if p_value(means[it] - means[best]) > LEVEL / len(means))]


def can_tell(puzzles: int, backends: int) -> bool:
    """Whether a backend that is cheaper on every puzzle would pass the test."""
    return 0.5 ** min(puzzles, 12) <= LEVEL / backends


def _parts(rows: int, columns: int) -> Iterator[int]:
    step = max(_AT_ONCE // columns, 1)
    return (min(step, rows - start) for start in range(0, rows, step))
