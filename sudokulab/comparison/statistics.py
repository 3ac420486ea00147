"""Mean costs with confidence intervals, and tests of whether one backend beats the others.

The runs of one puzzle, its shuffles and its copies are not independent. They are averaged first,
so each distinct puzzle is one observation.

Solving times have heavy tails, and a sample may hold none of the rare timeouts that decide a mean.
A bootstrap cannot allow for runs that it has not seen. The interval and the test of a mean
therefore use the bound of Learned-Miller and Thomas (arXiv 1905.06208), which adds one unseen
observation at the worst possible value.
"""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

LEVEL = 0.05  # the chance that an interval misses, or that a test names a false winner

_DRAWS = 2000  # random weightings behind an interval or a test of a mean
_AT_ONCE = 1 << 20  # the most random numbers in one array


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


def by_puzzle(costs: Floats, puzzles: Integers, ceiling: float) -> Floats:
    """Each puzzle's mean cost. An unsolved run costs `ceiling`."""
    places = np.unique(puzzles, return_inverse=True)[1]
    totals = np.bincount(places, np.where(np.isinf(costs), ceiling, costs))
    return np.asarray(totals / np.bincount(places), np.float64)


def quantile(costs: Floats, puzzles: Integers, percent: int) -> float:
    """A quantile of the runs by nearest rank, with the same weight for each puzzle."""
    _, places, runs = np.unique(puzzles, return_inverse=True, return_counts=True)
    order = np.argsort(costs)
    shares = np.cumsum(1 / runs[places[order]]) / len(runs)
    return float(costs[order[np.searchsorted(shares, percent / 100 - 1e-9)]])


def median(costs: Floats, puzzles: Integers) -> float:
    """The median of the runs, with the same weight for each puzzle."""
    return (quantile(costs, puzzles, 50) - quantile(-costs, puzzles, 50)) / 2


def interval(means: Floats, ceiling: float) -> tuple[float, float]:
    """A 95% confidence interval for the mean of costs that lie between 0 and `ceiling`."""
    seen, unseen = _reweighted(means)
    low = float(np.quantile(seen, LEVEL / 2))
    if ceiling == inf:
        return low, inf
    return low, float(np.quantile(seen + unseen * max(ceiling, means.max()), 1 - LEVEL / 2))


def score(costs: Floats, puzzles: Integers, ceiling: float) -> Score:
    """The figures of one backend, from the cost and the puzzle of each of its runs."""
    means, solved = by_puzzle(costs, puzzles, ceiling), int(np.isfinite(costs).sum())
    quantiles = median(costs, puzzles), quantile(costs, puzzles, 95)
    return Score(solved, len(costs), float(means.mean()), *interval(means, ceiling), *quantiles)


def sign_test(wins: int, puzzles: int) -> float:
    """The chance of at least so many wins for a backend that wins half of all puzzles."""
    steps = np.arange(1, puzzles + 1)
    log_ways = np.cumsum([0, *np.log((puzzles + 1 - steps) / steps)])
    return float(np.exp(log_ways[wins:] - puzzles * np.log(2)).sum())


def mean_test(savings: Floats, ceiling: float) -> float:
    """The p-value against a mean saving of 0 or less, if no loss can exceed `ceiling`."""
    seen, unseen = _reweighted(savings)
    return (int((seen <= unseen * ceiling).sum()) + 1) / (_DRAWS + 1)


def typical_contenders(means: Floats) -> list[int]:
    """The leader on the typical puzzle, and then each backend that the data cannot tell from it.

    `means` has a row of costs by puzzle for each backend. The leader beats the most rivals on more
    than half of the puzzles. A tie on a puzzle is not a win.
    """
    puzzles = means.shape[1]
    wins = np.array([(costs < means).sum(axis=1) for costs in means])
    leader, *rivals = np.lexsort([means.mean(axis=1), -(2 * wins > puzzles).sum(axis=1)]).tolist()
    level = _level(len(means))
    return [leader, *(rival for rival in rivals if sign_test(wins[leader, rival], puzzles) > level)]


def total_contenders(means: Floats, ceiling: float) -> list[int]:
    """The backend with the lowest mean, and then each that the data cannot tell from it."""
    leader, *rivals = np.argsort(means.mean(axis=1), kind="stable").tolist()
    level, worst = _level(len(means)), max(ceiling, means.max())
    return [
        leader,
        *(rival for rival in rivals if mean_test(means[rival] - means[leader], worst) > level),
    ]


def median_ratio(costs: Floats, baseline: Floats) -> float:
    """The median over the puzzles of one backend's cost divided by another's."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.median(np.where(costs == baseline, 1, costs / baseline)))


def can_tell(puzzles: int, backends: int) -> bool:
    """Whether a backend that is cheaper on every puzzle would win on the typical puzzle."""
    return sign_test(puzzles, puzzles) <= _level(backends)


def missable_share(puzzles: int) -> float:
    """The share of bad puzzles at which one sample of this size in twenty holds none of them."""
    return float(1 - LEVEL ** (1 / puzzles))


def _level(backends: int) -> float:
    """Any backend might lead by chance, so the level is divided by their number (Bonferroni).

    A winner must pass against every rival, so the number of rivals needs no further correction.
    """
    return LEVEL / backends


def _reweighted(values: Floats) -> tuple[Floats, Floats]:
    """Draw weights for the values and for one unseen value from a flat Dirichlet distribution.

    For each draw, return the weighted sum of the values and the weight of the unseen one. The same
    values always give the same draws.
    """
    random, ordered = np.random.default_rng(0), np.sort(values)
    step = max(_AT_ONCE // len(values), 1)
    seen, unseen = [], []
    for start in range(0, _DRAWS, step):
        weights = random.standard_exponential((min(step, _DRAWS - start), len(values) + 1))
        totals = weights.sum(axis=1)
        seen.append(weights[:, 1:] @ ordered / totals)
        unseen.append(weights[:, 0] / totals)
    return np.concatenate(seen), np.concatenate(unseen)
