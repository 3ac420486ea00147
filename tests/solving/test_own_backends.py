"""A user's backend that is incomplete, or that does not watch the clock."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import sudokulab as sl
from sudokulab.backends import Backend
from sudokulab.backends.adapters.sat_solvers import SOLVERS
from sudokulab.core.clock import timer_restored

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, digits


class Lucky(Backend):
    """Knows the solution of one puzzle, and gives up on the rest."""

    name = "lucky"
    complete = False

    def solutions(self, puzzle, run):
        if puzzle.givens == digits(EASY):
            yield digits(EASY_SOLUTION)


class LuckyThisTime(Lucky):
    complete = True

    def solutions(self, puzzle, run):
        run.complete = False
        return super().solutions(puzzle, run)


class LuckyInAWorker(Lucky):
    interruptible = False


class LuckyInBatches(Lucky):
    def batch_solutions(self, masks, run):
        yield np.array([0]), np.array([digits(EASY_SOLUTION)])


class LuckyInThisBatch(LuckyInBatches):
    complete = True

    def batch_solutions(self, masks, run):
        run.complete = False
        return super().batch_solutions(masks, run)


@pytest.mark.parametrize(
    "kind", [Lucky, LuckyThisTime, LuckyInAWorker, LuckyInBatches, LuckyInThisBatch]
)
def test_an_incomplete_search_proves_nothing(kind):
    found, lost = sl.solve_many([EASY, HARD], kind())
    assert (found.status, found.exhausted, lost.status) == ("solved", False, "timeout")
    assert "1 solution and gave up" in found.message
    assert "no solution and gave up" in lost.message
    assert sl.solve(EASY, kind(), limit=1).finished


def test_an_incomplete_search_is_not_contradicted_by_what_it_missed():
    checked = sl.crosscheck(HARD, [Lucky(), "dlx"])
    assert (checked.verdict, checked.status) == ("unconfirmed", None)


class Sleepy(Backend):
    name = "sleepy"

    def solutions(self, puzzle, run):
        time.sleep(30)
        yield from ()


class Stubborn(Backend):
    name = "stubborn"

    def solutions(self, puzzle, run):
        end = time.monotonic() + 30
        while time.monotonic() < end:
            with suppress(Exception):
                sum(range(1000))
        yield from ()


class Nesting(Backend):
    name = "nesting"

    def solutions(self, puzzle, run):
        yield from sl.solve(puzzle, Sleepy(), timeout=20).solutions


class SleepyInBatches(Sleepy):
    def batch_solutions(self, masks, run):
        time.sleep(30)
        yield from ()


@pytest.mark.parametrize("kind", [Sleepy, Stubborn, Nesting, SleepyInBatches])
def test_the_limit_holds_for_a_backend_that_ignores_the_clock(kind):
    result = sl.solve(EASY, kind(), timeout=0.1)
    assert (result.status, result.message) == ("timeout", "No answer in 0.1 s.")
    assert result.times.wall < 10
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@pytest.mark.usefixtures("without_workers")
@pytest.mark.parametrize("solver", SOLVERS)
def test_no_sat_solver_leaves_an_alarm_behind(solver):
    assert sl.solve(HARD, f"pysat:solver={solver}").status == "unique"
    assert signal.setitimer(signal.ITIMER_REAL, 0) == (0, 0)


def test_the_callers_own_timer_runs_on_while_a_solver_has_taken_it():
    signal.setitimer(signal.ITIMER_REAL, 1000)
    with timer_restored():
        signal.alarm(2500)
        time.sleep(0.05)
    assert 900 < signal.setitimer(signal.ITIMER_REAL, 0)[0] <= 999.95


def test_the_limit_holds_outside_the_main_thread():
    with ThreadPoolExecutor(1) as threads:
        result = threads.submit(sl.solve, SMALL, Sleepy(), timeout=0.1).result()
    assert (result.status, result.times.wall < 10) == ("timeout", True)


@pytest.mark.parametrize("grids", [[], [digits(EASY_SOLUTION)]])
def test_an_answer_just_after_the_limit_is_a_timeout(grids):
    class Late(Backend):
        name = "late"

        def solutions(self, puzzle, run):
            time.sleep(run.seconds_left + 0.01)
            yield from grids

    result = sl.solve(EASY, Late(), limit=1, timeout=0.05)
    assert (result.status, result.solutions) == ("timeout", ())
