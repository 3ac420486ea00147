"""SPECs, the supervisor's defences, and the traps of particular solvers."""

import os
import signal
import time

import pytest
from jupyter_client.manager import start_new_kernel

import sudokulab as sl
from sudokulab.backends import Backend, create
from sudokulab.backends.adapters import pysat
from sudokulab.backends.adapters.sat_solvers import SOLVERS
from sudokulab.backends.spec import format_spec, parse_spec

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    SMALL,
    TWO_SOLUTIONS,
    digits,
    pigeonhole,
    python,
    thinned,
)

SOLUTION = digits(EASY_SOLUTION)


def backend_of(function, interruptible=True):
    members = {"name": "planted", "interruptible": interruptible}
    return type(
        "Planted", (Backend,), {**members, "solutions": lambda _, *given: function(*given)}
    )()


def test_a_spec_is_recorded_with_its_defaults():
    assert sl.solve(EASY, "pysat:solver=glucose4").backend == (
        "pysat:solver=glucose4,scheme=extended,amo=auto,reduce=auto,phases=auto,warm=true"
    )


@pytest.mark.parametrize("value", ["a", "a,b=c", "a/b", 'say "x"', "it's", " x ", ""])
def test_a_quoted_value_is_literal(value):
    assert parse_spec(format_spec("x", {"k": value, "z": "1"}), True) == (
        "x",
        {"k": [value], "z": ["1"]},
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pysta", "Unknown backend 'pysta'. Did you mean 'pysat'?"),
        ("pysat:solver=glucos4", "Unknown solver 'glucos4'. Did you mean 'glucose4'?"),
        ("pysat:sheme=triad", "Did you mean 'scheme'?"),
        ("pysat:amo=ladders", "Did you mean 'ladder'?"),
        ("pysat:warm=maybe", "warm cannot be 'maybe'"),
        ("pysat:solver", "expected key=value"),
        ("pysat:warm=1,warm=0", "set twice"),
        ("pysat:solver='glucose4", "do not pair up"),
        ("reference:order=mrv", "takes none"),
        ("cpsat:num_worker=2", "Did you mean 'num_workers'?"),
        ("cpsat:random_seed=x", "random_seed cannot be 'x'"),
        ("cpsat:random_seed=99999999999999", "out of range"),
        ("cpsat:search_branching=fixed", "Unknown value of search_branching"),
        ("cpsat:stop_after_first_solution=true", "sets stop_after_first_solution itself"),
    ],
)
def test_a_bad_spec_says_why(spec, message):
    with pytest.raises(sl.UsageError) as raised:
        create(spec)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "arguments",
    [{"limit": 0}, {"limit": 1.5}, {"timeout": -1}, {"timeout": float("nan")}, {"jobs": 0}],
)
def test_bad_limits_are_refused_before_any_work(arguments):
    with pytest.raises(sl.UsageError):
        sl.solve_many([EASY], **arguments)


@pytest.mark.parametrize(
    ("text", "clash"),
    [
        ("11" + "." * 79, "r1c1 and r1c2 both hold 1 in row 1"),
        ("." * 63 + "9..9....." * 2, "r8c1 and r8c4 both hold 9 in row 8"),
    ],
)
def test_clashing_givens_never_reach_the_backend(text, clash):
    result = sl.solve(text, backend_of(lambda *_: 1 / 0))
    assert (result.status, result.message) == ("unsolvable", f"No solution: {clash}.")


@pytest.mark.parametrize("interruptible", [True, False])
@pytest.mark.parametrize("answers", [[(1,) * 81], [SOLUTION] * 2, [()]])
def test_no_wrong_or_repeated_answer_gets_through(answers, interruptible):
    result = sl.solve(EASY, backend_of(lambda *_: (answer for answer in answers), interruptible))
    assert (result.status, result.stop, result.solutions) == ("error", "rejected", ())


def test_a_backend_that_raises_costs_one_puzzle():
    def flaky(puzzle, run):
        yield SOLUTION if puzzle.board.side == 9 else {}["gone"]

    first, second = sl.solve_many([SMALL, EASY], backend_of(flaky))
    assert (first.status, first.message, second.status) == ("error", "KeyError: 'gone'", "unique")


def test_a_solution_found_before_a_kill_is_kept_but_not_called_unique():
    def hangs(puzzle, run):
        yield SOLUTION
        time.sleep(1000)

    result = sl.solve(EASY, backend_of(hangs, interruptible=False), timeout=0.2)
    assert (result.status, result.stop, result.count) == ("solved", "timeout", 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_abort_costs_one_puzzle(jobs):
    def aborts(puzzle, run):
        if puzzle.board.side == 4:
            os.abort()
        yield SOLUTION

    backend = backend_of(aborts, interruptible=jobs > 1)
    results = list(sl.solve_many([EASY] * 20 + [SMALL, "?", EASY], backend, jobs=jobs))
    assert [result.status for result in results] == ["unique"] * 20 + ["error", "invalid", "unique"]
    assert "SIGABRT" in results[20].message


def test_a_batch_loads_its_board_once_and_now_and_then(monkeypatch):
    monkeypatch.setattr(pysat, "_PUZZLES_PER_LOAD", 3)
    results = list(sl.solve_many([TWO_SOLUTIONS] * 7, "pysat", limit=3))
    assert [result.times.load > 0 for result in results] == [True, False, False] * 2 + [True]
    assert {result.count for result in results} == {2}


def test_counters_are_for_one_puzzle_and_null_where_not_kept():
    _, easy = sl.solve_many([HARD, EASY], "pysat")
    assert easy.counters["conflicts"] < 3
    assert sl.solve(HARD, "pysat:solver=maplesat").counters["propagations"] is None
    assert set(sl.solve(HARD, "pysat:solver=kissat404").counters.values()) == {None}


def test_the_table_has_every_solver_of_the_wheel():
    from pysat.solvers import SolverNames

    listed = {name for name in vars(SolverNames) if not name.startswith("_")}
    assert set(SOLVERS) == listed - {"cryptosat"}  # That one is another package.


def test_cpsat_takes_any_parameter_and_its_own_limits_prove_nothing():
    spec = "cpsat:search_branching=fixed_search,max_number_of_conflicts=1"
    result = sl.solve(HARD, spec, timeout=60)
    assert (result.status, "solver's own limit" in result.message) == ("timeout", True)
    assert "search_branching=FIXED_SEARCH" in result.backend
    assert sl.solve(EASY, "cpsat:max_time_in_seconds=-1").status == "error"


def test_cpsat_with_an_empty_domain_is_unsolvable_not_invalid():
    assert sl.solve(".123" + "4..." + "." * 8, "cpsat").status == "unsolvable"


def test_cpsat_leaves_ctrl_c_to_python():
    done = python(
        f"import sudokulab as sl, signal; sl.solve('{EASY}', 'cpsat')\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: print('caught')"
    )
    assert done.stdout == "caught\n"


def test_a_large_board_runs_in_a_worker():
    puzzle = thinned(6, 6, 0.8)
    assert sl.check(puzzle, sl.solve(puzzle, "pysat", limit=1).solution) is None
    assert sl.solve(pigeonhole(49), "pysat", timeout=0.2).status == "timeout"


def test_glucose_looks_at_its_budget_late_so_it_is_supervised_above_9x9():
    results = sl.solve_many([EASY, thinned(4, 4, 0.7)], "pysat:solver=glucose3", limit=1)
    assert [result.memory is not None for result in results] == [False, True]


def test_a_large_empty_board_starts_from_a_pattern():
    puzzle = sl.Puzzle(sl.Board.classic(30)).with_givens({0: 7, 100: 3})
    result = sl.solve(puzzle, "pysat", limit=1, timeout=60)
    assert (result.status, result.counters["conflicts"]) == ("solved", 0)


def test_a_plug_in_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "from sudokulab.backends.handwritten.reference import Reference\n"
        "class Mine(Reference): name = 'mine'"
    )
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[sudokulab.backends]\nmine = mine:Mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert sl.solve(EASY, "mine").backend == "mine"


def test_interrupting_a_notebook_leaves_its_kernel_usable():
    manager, kernel = start_new_kernel()
    try:
        hard = sl.write(pigeonhole(), "line")
        kernel.execute_interactive(f"import sudokulab as sl; hard = sl.parse('{hard}')", timeout=60)
        for spec, puzzle in [
            ("pysat", "hard"),
            ("pysat:solver=kissat404", "hard"),
            ("cpsat", "'.' * 81"),
        ]:
            kernel.execute_interactive(f"sl.solve('{EASY}', '{spec}')", output_hook=id, timeout=60)
            kernel.execute(f"sl.solve({puzzle}, '{spec}', limit=10**9)", stop_on_error=False)
            time.sleep(1.5)
            manager.signal_kernel(signal.SIGINT)
            assert kernel.get_shell_msg(timeout=20)["content"]["ename"] == "KeyboardInterrupt"
            check = f"assert sl.solve('{EASY}', '{spec}').status == 'unique'"
            assert (
                kernel.execute_interactive(check, output_hook=id, timeout=60)["content"]["status"]
                == "ok"
            )
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
