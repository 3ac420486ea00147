"""The statistics, against figures worked out by hand and against simulation."""

import numpy as np
import pytest

from sudokulab.comparison import statistics


def test_a_score_worked_out_by_hand():
    """With a limit of 10, puzzles score (1 + 3)/2, (2 + 20)/2 and (4 + 6)/2."""
    score = statistics.score(np.array([1, 3, 2, np.inf, 4, 6]), np.array([0, 0, 1, 1, 7, 7]), 10)
    assert (score.solved, score.runs, score.mean, score.median, score.p95) == (5, 6, 6, 3.5, np.inf)
    assert (score.low, score.high) == (2, 11)  # Each extreme is 1 resample in 27, above 2.5%.
    assert statistics.score(np.arange(1.0, 101), np.arange(100), 1000).p95 == 95


def test_the_interval_matches_the_binomial_distribution():
    """The resampled mean of 50 ones and 50 zeros is Binomial(100, 1/2): 40 to 60 at 95%."""
    assert statistics.interval(np.array([0.0, 1.0] * 50)) == pytest.approx((0.40, 0.60), abs=0.011)


@pytest.mark.parametrize(
    ("savings", "p"),
    [
        ([1, 2, 3], 1 / 8),
        ([-1, 2, 3], 2 / 8),
        ([0.1, 0.2, -0.3], 5 / 8),  # Flipping all three gives the same total, up to rounding.
        ([0, 0, 0, 5], 1 / 2),
        ([0, 0], 1),
        ([1] * 14 + [-1] * 6, 0.0577),  # the binomial tail of 14 in 20
    ],
)
def test_p_values_worked_out_by_hand(savings, p):
    assert statistics.p_value(np.array(savings, float)) == pytest.approx(p, abs=0.008)


def winners(backends, puzzles, trials, factors=1):
    """Who wins in each trial, or None. Costs are heavy-tailed, paired, and cut off by a limit."""
    random = np.random.default_rng(1)
    for _ in range(trials):
        costs = random.lognormal(0, 1.5, puzzles) * random.lognormal(0, 0.7, (backends, puzzles))
        costs *= np.reshape(factors, (-1, 1))
        best, *rivals = statistics.contenders(np.where(costs > 20, 40, costs))
        yield None if rivals else best


@pytest.mark.parametrize(("backends", "puzzles"), [(2, 6), (2, 10), (2, 20), (5, 7), (5, 20)])
def test_equal_backends_get_a_false_winner_at_most_one_time_in_twenty(backends, puzzles):
    trials = 1500
    false = sum(winner is not None for winner in winners(backends, puzzles, trials))
    assert false / trials <= 0.05 + 2 * (0.05 * 0.95 / trials) ** 0.5  # and two standard errors


def test_two_equal_leaders_among_five_get_no_more_false_winners():
    found = list(winners(5, 20, 1000, [1, 1, 50, 50, 50]))
    assert sum(winner is not None for winner in found) <= 50


@pytest.mark.parametrize("backends", [2, 5])
def test_a_real_difference_is_found(backends):
    found = list(winners(backends, 30, 100, [1] + [4] * (backends - 1)))
    assert (found.count(0) >= 85, set(found) - {0, None}) == (True, set())


def test_more_backends_need_more_puzzles():
    fewest = [next(n for n in range(20) if statistics.can_tell(n, k)) for k in (2, 3, 4, 7)]
    assert fewest == [6, 6, 7, 8]
    for puzzles, contenders in [(6, [0, 1, 2, 3]), (7, [0])]:
        assert statistics.contenders(np.arange(1.0, 5)[:, None] * np.ones(puzzles)) == contenders
