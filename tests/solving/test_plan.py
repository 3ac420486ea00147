"""What `auto` plans, and how the runner carries a plan out."""

from contextlib import closing

import pytest

import sudokulab as sl
from sudokulab.backends import Backend
from sudokulab.backends.plan import Job, Step, plan, plan_for_question
from sudokulab.solving.limits import Limits
from sudokulab.solving.runner import Runner

from helpers import EASY, HARD, SMALL, TWO_SOLUTIONS, digits, thinned

CLASSIC = sl.parse(EASY)
VARIANT = CLASSIC.with_rules(sl.rules.Odd("r1c1"))
IF_ANY = "if there are solutions"
LARGE_VARIANT = sl.Puzzle(sl.Board.classic(16)).with_rules(sl.rules.Diagonal())
MINICARD = "pysat:solver=minicard,amo=native"


@pytest.mark.parametrize(
    ("job", "steps"),
    [
        (Job(CLASSIC, is_alone=True), ["backtracking for 50 ms", "pysat"]),
        (Job(CLASSIC, is_alone=True, seconds=0.4), ["pysat"]),
        (Job(CLASSIC, waiting=999), ["pysat"]),
        (Job(CLASSIC, waiting=1000), ["simd", "pysat"]),
        (Job(CLASSIC, loaded=frozenset(["simd"])), ["simd", "pysat"]),
        (Job(CLASSIC, waiting=1000, limit=10_001), ["pysat for 250 ms", f"simd {IF_ANY}", "pysat"]),
        (Job(VARIANT, limit=999), [f"{MINICARD} for 500 ms", "cp for 10 s", "pysat"]),
        (Job(VARIANT, limit=1000), [f"{MINICARD} for 250 ms", "cp", "pysat"]),
        (Job(VARIANT, 1000, seconds=5), [f"{MINICARD} for 250 ms", f"cp {IF_ANY}", "pysat"]),
        (Job(sl.Puzzle(sl.Board.classic(16)), boards=30), ["pysat"]),
        (Job(VARIANT, limit=1000, general="pysat:seed=1"), ["pysat:seed=1"]),
        (Job(CLASSIC, boards=30), ["cp for 10 s", "pysat"]),
        (
            Job(VARIANT, boards=30, is_repeat=True),
            [f"{MINICARD} for 500 ms", "cp for 10 s", "pysat"],
        ),
        (Job(VARIANT, boards=29), [f"{MINICARD} for 500 ms", "cp for 10 s", "pysat"]),
        (Job(VARIANT, boards=30), ["cp for 10 s", "pysat"]),
        (Job(sl.parse(SMALL), is_alone=True), ["pysat"]),
        (Job(VARIANT), [f"{MINICARD} for 500 ms", "cp for 10 s", "pysat"]),
        (Job(VARIANT, seconds=1), [f"{MINICARD} for 250 ms", "pysat"]),
        (Job(VARIANT, seconds=4, boards=30), ["cp for 2 s", "pysat"]),
        (Job(LARGE_VARIANT), ["pysat for 500 ms", "cp for 10 s", "pysat"]),
        (Job(LARGE_VARIANT, seconds=29), ["pysat"]),
        (Job(VARIANT, general="pysat:seed=1"), ["pysat:seed=1"]),
        (Job(thinned(5, 5, 0.45)), ["pysat"]),
        (Job(thinned(6, 6, 0.45), seed=7), ["pysat", "beliefs:seed=7 beside it"]),
        (Job(thinned(6, 6, 0.9)), ["pysat", "beliefs beside it after 3 s"]),
        (Job(thinned(6, 6, 0.9), seconds=1), ["pysat", "beliefs beside it after 500 ms"]),
    ],
)
def test_the_plan(job, steps):
    assert list(map(str, plan(job))) == steps


@pytest.mark.parametrize(
    ("seconds", "spent", "timeout", "steps"),
    [
        (60, 0, 60, ["pysat for 1 s", "cp for 10 s", "pysat"]),
        (0.5, 0.9, 60, ["pysat"]),
        (0.5, 1.0, 60, ["cp for 500 ms", "pysat"]),
        (20, 5, 25, ["pysat"]),
    ],
)
def test_the_plan_for_a_question_of_an_analysis(seconds, spent, timeout, steps):
    assert list(map(str, plan_for_question(VARIANT.board, seconds, spent, timeout))) == steps


def test_verbose_shows_each_new_plan(cli):
    assert "Plan: backtracking for 50 ms, then pysat.\n" in cli("solve", EASY, "--verbose").err
    done = cli("solve", EASY, HARD, sl.write(VARIANT, "json"), "--verbose", "-f", "line")
    assert (done.err.count("Plan: "), len(done.lines)) == (2, 3)
    assert f"<argument 3>: Plan: {MINICARD} for 500 ms, then cp for 10 s, then pysat." in done.err
    assert "Plan" not in cli("solve", EASY).err


class GivesUp(Backend):
    name = "gives-up"
    complete = False

    def solutions(self, puzzle, run):
        yield from ()


def carried_out(puzzle, *steps):
    with closing(Runner("own", GivesUp(), Limits(3, 20))) as runner:
        return runner((sl.parse(puzzle), steps))


def test_the_first_answer_ends_the_plan():
    result = carried_out(TWO_SOLUTIONS, Step("own"), Step("reference"), Step("backtracking"))
    assert (result.backend, result.count, result.exhausted) == ("reference", 2, True)


def test_a_step_that_refuses_or_runs_out_of_its_budget_is_passed_over():
    result = carried_out(SMALL, Step("simd"), Step("reference", budget=1e-9), Step("backtracking"))
    assert (result.backend.partition(":")[0], result.status) == ("backtracking", "unique")


def test_a_step_that_needs_solutions_is_skipped_without_any():
    steps = Step("own"), Step("reference", needs_solutions=True), Step("backtracking")
    assert carried_out(SMALL, *steps).backend.partition(":")[0] == "backtracking"


def test_without_an_answer_the_solutions_of_an_earlier_step_are_kept(monkeypatch):
    class FindsOne(GivesUp):
        name = "finds-one"

        def solutions(self, puzzle, run):
            yield digits("1234432131422413")

    monkeypatch.setitem(sl.backends.registry._registered, "finds-one", FindsOne)
    result = carried_out(SMALL, Step("finds-one", budget=1), Step("own"))
    assert (result.status, "not settled in 20 s" in result.message) == ("solved", True)
