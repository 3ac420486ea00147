"""A plain function and an outside program as backends."""

import shlex
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest

import sudokulab as sl

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    SMALL,
    SMALL_SOLUTION,
    TYPO,
    digits,
    is_gone,
    needs,
    python,
    wait_until,
)

QQWING = "program:command=qqwing --solve"


def lookUp(givens, shape=tuple):  # noqa: N802
    return shape(digits(EASY_SOLUTION)) if givens == digits(EASY) else None


def shell(script):
    return sl.backends.create("program", command=shlex.join(["sh", "-c", script]))


@pytest.mark.parametrize(
    "shape",
    [
        tuple,
        lambda grid: np.reshape(grid, (9, 9)) * 1.0,
        lambda _: EASY_SOLUTION,
        bytes,
        iter,
        lambda grid: {str(cell): grid[cell] for cell in reversed(range(81))},
    ],
)
def test_a_function_solves_but_proves_nothing(shape):
    result = sl.solve(EASY, partial(lookUp, shape=shape))
    assert (result.status, result.backend) == ("solved", "lookUp")
    assert (result.solution, type(result.solution[0])) == (digits(EASY_SOLUTION), int)
    assert sl.solve(TYPO, lookUp).status == "timeout"


@pytest.mark.parametrize(
    ("solver", "stop", "message"),
    [
        (lambda givens: [1] * 81, "rejected", "r1c1 holds 1, not the given 5"),
        (lambda givens: (givens, 7), "crash", "returned no grid. Its grid has 82 cells"),
        (lambda givens: 1 / 0, "crash", "by zero (test_own_solvers.py, line"),
        (lambda givens: sys.exit(4), "crash", "SystemExit: 4"),
        (lambda givens: time.sleep(60), "timeout", "No answer in 0.3 s"),
        (shell("tr . 1"), "rejected", "r1c3 and r1c4 both hold 1 in row 1"),
        (shell("echo oops >&2; exit 3"), "crash", "exited with code 3. It said: oops"),
        (shell(f"echo {EASY_SOLUTION}; kill -SEGV $$"), "crash", "died of SIGSEGV"),
        (shell("yes"), "crash", "more than the limit of 16 MB"),
        (shell("sleep 60"), "timeout", "No answer in 0.3 s"),
        (shell("cat; echo Impossible"), "timeout", "It printed: Impossible"),
        ("program:command=no-such-solver", "refused", "'no-such-solver' was not found"),
    ],
)
def test_a_failure_is_that_runs_result(solver, stop, message):
    for result in sl.solve_many([EASY, EASY], solver, timeout=0.3 if stop == "timeout" else 20):
        assert (result.stop, result.count) == (stop, 0)
        assert message in result.message


def test_a_grid_that_breaks_only_an_untold_rule_is_refused():
    kept, broken = (sl.parse(EASY).with_rules(sl.rules.Cage("r1c3 r1c4", n)) for n in (10, 9))
    assert sl.solve(kept, lookUp).status == "solved"
    result = sl.solve(broken, lookUp)
    assert (result.stop, "Cage 9" in result.message) == ("refused", True)


def test_a_crosscheck_asks_for_one_solution():
    assert sl.crosscheck(EASY, lookUp).status == "solved"
    assert sl.crosscheck(HARD, [lookUp, "pysat"]).verdict == "unconfirmed"
    assert sl.crosscheck(SMALL, lambda givens: SMALL_SOLUTION[::-1]).verdict == "disagree"
    assert sl.crosscheck(EASY, lookUp, limit=5).verdict == "unconfirmed"


def test_a_class_is_no_function():
    with pytest.raises(sl.UsageError, match="Pass an instance"):
        sl.solve(EASY, sl.backends.Backend)


def test_the_program_gets_one_line_and_no_shell(tmp_path):
    seen = tmp_path / "a; b $(c)"
    for blank in ".0":
        sl.solve(EASY, sl.backends.create("program", command=f"tee '{seen}'", blank=blank))
        assert seen.read_text() == EASY.replace(".", blank) + "\n"


def test_a_blank_is_never_written_as_a_digit():
    hexadecimal = sl.Puzzle(sl.Board.classic(16), alphabet=tuple("0123456789ABCDEF"))
    assert "0 is a digit" in sl.solve(hexadecimal, "program:command=cat,blank=0").message


def test_a_line_that_is_longer_than_a_pipe():
    empty = sl.Puzzle(sl.Board.classic(196))
    assert sl.solve(empty, "program:command=wc -w").message.endswith("It printed: 38416")


def test_what_a_program_leaves_running_is_ended(tmp_path):
    script = f"sleep 60 & echo $! > {tmp_path}/pid; echo {EASY_SOLUTION}"
    assert sl.solve(EASY, shell(script), timeout=20).status == "solved"
    pid = int((tmp_path / "pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)), 10)


def test_start_up_is_told_from_solving():
    answer = f"echo {EASY_SOLUTION}; echo 1712345678123456 1712345678223456"
    starting, solving = (
        shell(f"sleep 0.5; read p; {answer}; sleep 0.5"),
        shell(f"read p; sleep 0.5; {answer}"),
    )
    runs = sl.compare([EASY], [starting, solving])
    first, second = (runs[runs.spec == backend.spec].iloc[0] for backend in (starting, solving))
    assert first.load >= 0.45 > first.wall >= first.solve
    assert second.wall >= second.solve >= 0.45 > second.load
    assert "to start and" in runs._repr_html_()


@needs("qqwing")
def test_a_function_of_a_script_and_qqwing_are_ranked_beside_pysat():
    script = f"""
import functools, os, sys, sudokulab as sl

sys.setrecursionlimit(9000)

@functools.cache
def depth(steps):
    return steps and depth(steps - 1) + 1

def my_solve(givens):
    return depth(1500) and sl.solve(givens, "reference").solution

backends = [my_solve, {QQWING!r}, "pysat", lambda givens: os._exit(1)]
runs = sl.compare([{EASY!r}, {HARD!r}], backends, seeds=2)
print(sorted(runs.ranking().solved.items()), runs.disagreements)
"""
    done = python(script)
    qqwing = 'program:command="qqwing --solve"'
    solved = [("lambda", 0), ("my_solve", 4), (qqwing, 4), ("pysat", 4), ("virtual best", 4)]
    assert done.stdout == f"{solved} []\n", done.stderr
