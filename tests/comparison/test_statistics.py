"""The statistics, against figures worked out by hand and against simulation."""

import numpy as np
import pytest

from sudokulab.comparison import statistics


def test_a_score_worked_out_by_hand():
    """With a limit of 10, puzzles score (1 + 3)/2, (2 + 20)/2 and (4 + 6)/2."""
    score = statistics.score(np.array([1, 3, 2, np.inf, 4, 6]), np.array([0, 0, 1, 1, 7, 7]), 20)
    assert (score.solved, score.runs, score.mean, score.median, score.p95) == (5, 6, 6, 3.5, np.inf)
    assert statistics.score(np.arange(1.0, 101), np.arange(100), 1000).p95 == 95


@pytest.mark.parametrize(
    ("ones", "zeros", "expected"),
    [(50, 50, (0.398, 0.602)), (0, 12, (0, 0.265)), (1, 0, (0.025, 1))],
)
def test_on_zeros_and_ones_the_interval_is_that_of_clopper_and_pearson(ones, zeros, expected):
    values = np.array([1.0] * ones + [0.0] * zeros)
    assert statistics.interval(values, 1) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    ("wins", "puzzles", "p"), [(3, 3, 1 / 8), (2, 3, 1 / 2), (0, 2, 1), (14, 20, 0.0577)]
)
def test_sign_tests_worked_out_by_hand(wins, puzzles, p):
    assert statistics.sign_test(wins, puzzles) == pytest.approx(p, abs=0.0001)


def times(random, shape, stuck):
    """Log-normal times with a mean of 0.1 s. A share of the runs is stuck, and costs 20 s."""
    return np.where(random.random(shape) < stuck, 20, 0.1 * random.lognormal(-0.5, 1, shape))


@pytest.mark.parametrize(
    ("puzzles", "stuck"), [(1, 0.1), (12, 0), (12, 0.02), (12, 0.1), (12, 0.5), (60, 0.05)]
)
def test_the_interval_covers_the_true_par2(puzzles, stuck):
    """The margin is two standard errors of the simulation."""
    truth = 20 * stuck + 0.1 * (1 - stuck)
    samples = times(np.random.default_rng(1), (400, puzzles), stuck)
    low, high = np.array([statistics.interval(sample, 20) for sample in samples]).T
    assert np.mean((low <= truth) & (truth <= high)) >= 0.95 - 2 * (0.05 * 0.95 / 400) ** 0.5


def test_the_interval_of_a_counter_covers_its_true_mean():
    samples = np.random.default_rng(1).lognormal(-2, 2, (400, 12))  # The mean is 1.
    low, high = np.array([statistics.interval(sample, np.inf) for sample in samples]).T
    assert np.mean((low <= 1) & (high >= 1)) >= 0.95


def test_one_sample_in_twenty_misses_timeouts_at_the_stated_share():
    samples = times(np.random.default_rng(1), (4000, 12), statistics.missable_share(12))
    assert np.mean(samples.max(axis=1) < 20) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("puzzles", [12, 60])
def test_a_backend_that_is_stuck_on_one_puzzle_in_fifty_never_wins_the_total(puzzles):
    random, typical_wins = np.random.default_rng(1), 0
    for _ in range(200):
        steady = times(random, puzzles, 0)
        means = np.array([np.where(random.random(puzzles) < 0.02, 20, 0.8 * steady), steady])
        assert statistics.total_contenders(means, 20) != [0]
        typical_wins += statistics.typical_contenders(means) == [0]
    assert typical_wins >= 190


def winners(backends, puzzles, trials, factors=1):
    """Who wins in each trial, or None. Costs are heavy-tailed, paired, and cut off by a limit."""
    random = np.random.default_rng(1)
    for _ in range(trials):
        costs = random.lognormal(0, 1.5, puzzles) * random.lognormal(0, 0.7, (backends, puzzles))
        costs *= np.reshape(factors, (-1, 1))
        best, *rivals = statistics.typical_contenders(np.where(costs > 20, 40, costs))
        yield None if rivals else best


@pytest.mark.parametrize(("backends", "puzzles"), [(2, 6), (2, 10), (2, 20), (5, 7), (5, 20)])
def test_equal_backends_get_a_false_winner_at_most_one_time_in_twenty(backends, puzzles):
    assert sum(winner is not None for winner in winners(backends, puzzles, 1000)) <= 50


def test_equal_backends_that_often_time_out_seldom_get_a_winner_on_the_total():
    samples = times(np.random.default_rng(1), (400, 2, 30), 0.5)
    assert sum(len(statistics.total_contenders(means, 20)) == 1 for means in samples) <= 20


def test_two_equal_leaders_among_five_get_no_more_false_winners():
    found = list(winners(5, 20, 1000, [1, 1, 50, 50, 50]))
    assert sum(winner is not None for winner in found) <= 50


@pytest.mark.parametrize("backends", [2, 5])
def test_a_real_difference_is_found(backends):
    found = list(winners(backends, 30, 100, [1] + [4] * (backends - 1)))
    assert (found.count(0) >= 85, set(found) - {0, None}) == (True, set())


def test_twelve_puzzles_show_a_total_win_over_a_backend_that_mostly_times_out():
    means = np.array([[0.1] * 12, [20] * 9 + [0.05] * 3])
    assert statistics.total_contenders(means, 20) == [0]


def test_a_tie_is_no_win():
    assert statistics.typical_contenders(np.array([[1] * 10 + [20] * 10, [20] * 20])) == [0, 1]


def test_more_backends_need_more_puzzles():
    fewest = [next(n for n in range(20) if statistics.can_tell(n, k)) for k in (2, 3, 4, 7)]
    assert fewest == [6, 6, 7, 8]
    for puzzles, contenders in [(6, [0, 1, 2, 3]), (7, [0])]:
        means = np.arange(1.0, 5)[:, None] * np.ones(puzzles)
        assert statistics.typical_contenders(means) == contenders
