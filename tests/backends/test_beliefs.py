"""What is particular to `beliefs`, and its race with the complete solver."""

import os
import signal
import threading
import time
from random import Random

import numpy as np
import psutil
import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends import beliefs
from sudokulab.backends.handwritten.beliefs import beam

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    TWO_SOLUTIONS,
    TYPO,
    digits,
    full_grid,
    is_gone,
    pigeonhole,
    thinned,
    wait_until,
)

SIX = sl.Board.classic(6)
BOARDS = [
    SIX,
    sl.Board.classic(6, (3, 2)),
    sl.Board.classic(5),
    SIX.with_regions("aaabbb aacbbb accccd eecddd eeefdd efffff"),
    SIX.with_rules(rules.Diagonal(), rules.AntiDiagonal()),
    SIX.without("box 1", "column 2"),
    SIX.without("row 1"),
]


def half_filled(side=36, fill=0.45):
    return next(iter(sl.generate(size=side, fill=fill, seed=1)))


@pytest.mark.parametrize("board", BOARDS, ids=range(len(BOARDS)))
def test_whole_solution_sets_on_other_boards(board):
    random, full = Random(0), sl.solve(sl.Puzzle(board), "dlx", limit=1).solution
    puzzles = []
    for _ in range(30):
        givens = [digit * (random.random() < 0.35) for digit in full]
        marks = [random.sample(board.digits, board.side - (random.random() < 0.2)) for _ in full]
        puzzles.append(sl.Puzzle(board, givens, marks))
    ours, theirs = (
        list(sl.solve_many(puzzles, spec, limit=9999)) for spec in ("beliefs", "reference")
    )
    assert [(set(result.solutions), result.stop) for result in ours] == [
        (set(result.solutions), "exhausted") for result in theirs
    ]
    assert {"unsolvable", "multiple"} <= {result.status for result in ours}


def test_what_it_refuses():
    cage = sl.solve(sl.Puzzle(SIX).with_rules(rules.Cage("r1c1 r1c2", 3)), "beliefs")
    assert (cage.stop, "Cage 3 at r1c1 r1c2" in cage.message) == ("refused", True)
    holed = sl.solve(sl.Puzzle(SIX.without("row 1", "box 1")), "beliefs")
    assert (holed.stop, "all regions or all rows" in holed.message) == ("refused", True)
    with pytest.raises(sl.RefusedError, match="Cage 8"):
        beliefs.probabilities(sl.parse(EASY_SOLUTION).with_rules(rules.Cage("r1c1 r1c2", 8)))
    with pytest.raises(sl.RefusedError, match="2 million candidates"):
        beliefs.probabilities(sl.Puzzle(sl.Board.classic(144)))


def test_a_beam_that_dropped_a_state_proves_nothing(monkeypatch):
    assert sl.solve(HARD, "beliefs").counters["restarts"] > 0
    monkeypatch.setattr(beam, "MAX_BYTES", 60_000)
    for puzzle in (HARD, HARD[:1] + "2" + HARD[2:]):
        result = sl.solve(puzzle, "beliefs")
        assert (result.stop, "It is incomplete" in result.message) == ("timeout", True)


def test_a_beam_with_hardly_any_memory_gives_up(monkeypatch):
    """Every state is dropped to make room, so none is left over when the descent ends."""
    monkeypatch.setattr(beam, "MAX_BYTES", 5000)
    result = sl.solve(HARD, "beliefs")
    assert (result.status, result.exhausted) == ("timeout", False)


def test_it_repeats_from_its_seed():
    first, again, other = (sl.solve("." * 81, f"beliefs:seed={n}", limit=3) for n in (1, 1, 2))
    assert (first.solutions, first.counters) == (again.solutions, again.counters)
    assert first.solutions != other.solutions


def test_the_probabilities():
    assert beliefs.probabilities("." * 16) == pytest.approx(np.full((16, 4), 0.25), abs=0.01)
    for decided in (EASY, EASY_SOLUTION):
        assert (
            beliefs.probabilities(decided) == np.eye(9)[np.array(digits(EASY_SOLUTION)) - 1]
        ).all()
    two = beliefs.probabilities(TWO_SOLUTIONS)
    assert two[0].tolist() == [0, 0, 1, 0, 0, 0, 0, 0, 0]
    assert np.flatnonzero(two[15]).tolist() == [3, 5]
    assert two[15, 3] == pytest.approx(0.5, abs=0.05)
    for unsolvable in (TYPO, "11" + "." * 79):
        with pytest.raises(sl.InputError, match="no solution"):
            beliefs.probabilities(unsolvable)


def test_on_a_large_grid_the_probabilities_know_more_than_the_candidates(cli):
    (record,) = cli("generate", "--size", 36, "--fill", 0.5, "--seed", 1, "-f", "json").records
    table, blanks = beliefs.probabilities(record), np.array(record["givens"]) == 0
    of_the_planted = table[np.arange(36 * 36), np.array(record["solution"]) - 1][blanks]
    of_a_candidate = 1 / np.count_nonzero(table, axis=1)[blanks]
    assert np.log(of_the_planted).mean() > np.log(of_a_candidate).mean() + 0.1


def test_auto_takes_the_first_answer_on_a_giant():
    hard, easy = half_filled(fill=0.5), thinned(6, 6, 0.9)
    first_blank = easy.givens.index(0)
    others = set(range(1, 37)) - {full_grid(6, 6)[first_blank]}
    every = [others if cell == first_blank else range(1, 37) for cell in range(36 * 36)]
    unsolvable = sl.Puzzle(easy.board, easy.givens, every)
    results = list(sl.solve_many([hard, easy, unsolvable, hard], timeout=60))
    assert [(result.backend.partition(":")[0], result.status) for result in results] == [
        ("beliefs", "multiple"),
        ("pysat", "unique"),
        ("pysat", "unsolvable"),
        ("beliefs", "multiple"),
    ]
    assert (results[0].solutions, results[2].size != {}) == (results[3].solutions, True)
    assert "seed=7" in sl.solve(hard, "auto:seed=7", limit=1).backend


def test_a_refusal_by_the_complete_solver_is_not_hidden():
    result = sl.solve(half_filled(81, 0.55), "auto:amo=pairwise,reduce=false", timeout=1)
    assert (result.status, "50 million clauses" in result.message) == ("timeout", True)


@pytest.mark.parametrize("options", [{}, {"backend": "pysat", "jobs": 2}])
def test_a_race_or_jobs_keep_the_limit_and_ctrl_c_and_leave_no_worker(options):
    before, stuck = set(psutil.Process().children()), [pigeonhole(30)]
    assert next(sl.solve_many(stuck, timeout=0.5, **options)).status == "timeout"
    signal.siginterrupt(signal.SIGINT, False)  # Z3 leaves the signal so, and it ends no wait.
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        list(sl.solve_many(stuck, timeout=60, **options))
    assert time.monotonic() - started < 7
    assert wait_until(lambda: all(map(is_gone, set(psutil.Process().children()) - before)), 5)
