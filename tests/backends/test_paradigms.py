"""MIP, SMT and MiniZinc: what the conformance suite does not ask."""

import json
import os
import subprocess
from contextlib import suppress

import psutil
import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends.adapters import minizinc as adapter
from sudokulab.encodings import minizinc, mip, smt

from helpers import (
    COMMAND,
    EASY,
    HARD,
    SMALL,
    TWO_SOLUTIONS,
    TYPO,
    is_gone,
    needs,
    pigeonhole,
    python,
    wait_until,
)
from rule_strategies import BOARD, brute_force

CORNER = sl.Puzzle(BOARD).with_givens({0: 1, 1: 2})  # 24 solutions
NEEDS_BOUNDS = ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6..."
NEEDS_DOMAIN = ".......12....35......6...7.7.....3.....4..8..1...........12.....8.....4..5....6.."


def test_a_sum_is_a_row_and_an_automaton_a_flow():
    plain = mip.encode(sl.Puzzle(BOARD))
    summed = mip.encode(sl.Puzzle(BOARD).with_rules(rules.Sum("r1c1 r2c3", 5)))
    assert (plain.size, summed.size) == tuple({"variables": 64, "constraints": n} for n in (64, 65))
    assert "rule1_row1: +1 r1c1_1 +2 r1c1_2 +3 r1c1_3 +4 r1c1_4 +1 r2c3_1" in summed.to_lp()
    flow = mip.encode(sl.Puzzle(BOARD).with_rules(rules.XSum("r1c1 r1c2 r1c3 r1c4", 5)))
    assert {abs(weight) for row in flow._rows for weight in row.terms.values()} == {1}


def test_a_huge_program_is_refused_before_it_is_built():
    with pytest.raises(sl.RefusedError, match="5 million variables"):
        mip.encode(sl.Puzzle(sl.Board.classic(196)))


@pytest.mark.parametrize("spec", ["smt"])
def test_an_extended_smt_formula(spec):
    formula = smt.encode(CORNER)
    formula.assertions += [formula.cells[2] > formula.cells[15], formula.cells[2] % 2 == 0]
    expected = {grid for grid in brute_force(CORNER) if grid[2] > grid[15] and grid[2] % 2 == 0}
    assert set(sl.solve(formula, spec, limit=99).solutions) == expected


@pytest.mark.parametrize("spec", ["minizinc"])
def test_an_extended_minizinc_model_with_a_free_variable(spec):
    formula = minizinc.encode(CORNER)
    formula.items.extend(["constraint r1c3 > r4c4;", "var 1..3: free :: add_to_output;"])
    expected = {grid for grid in brute_force(CORNER) if grid[2] > grid[15]}
    result = sl.solve(formula, spec, limit=len(expected) + 1)
    assert (set(result.solutions), result.exhausted) == (expected, True)


@needs("minizinc")
def test_gecode_needs_no_search_just_where_measure_needs_none():
    puzzles = [EASY, NEEDS_BOUNDS, NEEDS_DOMAIN, HARD]
    counts = []
    for level in ("value", "bounds", "domain"):
        results = sl.solve_many(puzzles, f"minizinc:consistency={level}")
        at_the_root = [result.counters["nodes"] == 1 for result in results]
        assert at_the_root == [
            sl.measure([puzzle], consistency=level)[0].solved == 1 for puzzle in puzzles
        ]
        counts.append(sum(at_the_root))
    assert counts == [1, 2, 3]


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Gives MiniZinc a solver that is a shell script and cannot enumerate."""

    def install(script):
        (program := tmp_path / "solver").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        config = {"id": "test.mine", "name": "Mine", "version": "1", "executable": str(program)}
        (tmp_path / "mine.msc").write_text(json.dumps(config))
        return "minizinc:solver=mine"

    monkeypatch.setenv("MZN_SOLVER_PATH", str(tmp_path))
    yield install
    adapter._solver.cache_clear()


@needs("minizinc")
def test_a_solver_that_gives_one_solution_at_a_time_counts_exactly(stand_in):
    spec = stand_in('fzn-gecode "$@" | grep -v "^=========="')
    two, none = sl.solve_many([TWO_SOLUTIONS, TYPO], spec, limit=5)
    assert (two.count, two.exhausted, none.status) == (2, True, "unsolvable")


@needs("minizinc")
@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ("echo =====UNKNOWN=====", "timeout", "solver's own limit"),
        ("true", "timeout", "solver's own limit"),
        ("echo ==========", "timeout", "solver's own limit"),
        ("echo =====ERROR=====", "error", "minizinc"),
        ("echo out of luck >&2; exit 3", "error", "out of luck"),
    ],
)
@pytest.mark.usefixtures("without_workers")
def test_only_a_proof_is_unsolvable(stand_in, script, status, message):
    result = sl.solve(HARD, stand_in(script))
    assert (result.status, message in result.message) == (status, True), result


@needs("minizinc")
def test_a_long_search_is_solving_and_not_loading(stand_in):
    result = sl.solve(HARD, stand_in("sleep 2; echo =====UNKNOWN====="))
    assert 0 < result.times.load < result.times.solve


@needs("minizinc")
def test_an_unknown_solver():
    result = sl.solve(SMALL, "minizinc:solver=gecod")
    assert (result.stop, "Did you mean 'gecode'" in result.message) == ("refused", True)


@needs("minizinc")
@pytest.mark.parametrize("ending", ["time limit", "interrupt", "kill"])
def test_no_solver_is_left_behind(tmp_path, ending):
    def running():
        with suppress(psutil.Error):
            return [child for child in command.children(True) if child.name() == "fzn-gecode"]

    (tmp_path / "p.json").write_text(sl.write(pigeonhole(), "json"))
    arguments = ["solve", tmp_path / "p.json", "-b", "minizinc:consistency=value"]
    limit = ["--timeout", "3"] * (ending == "time limit")
    with subprocess.Popen([*COMMAND, *arguments, *limit], stderr=subprocess.DEVNULL) as started:
        command = psutil.Process(started.pid)
        (solver,) = wait_until(running)
        if ending != "time limit":
            started.send_signal({"interrupt": 2, "kill": 9}[ending])
    assert wait_until(lambda: is_gone(solver), 5)


def test_what_is_missing_is_named_with_what_to_install(tmp_path):
    code = f"""
import sys; sys.modules['z3'] = None
from contextlib import suppress
from sudokulab.cli.main import main
for words in ['backends', 'solve {SMALL} -b smt', 'solve {SMALL} -b minizinc',
              'compare {SMALL} -b smt', 'encode {SMALL} --to smt2']:
    with suppress(SystemExit):
        main(words.split())
"""
    done = python(code, env=os.environ | {"PATH": str(tmp_path)})
    assert done.stdout.count("Not available here") == 2
    assert [done.stderr.count(advice) for advice in ("extra [smt]", "apt install minizinc")] == [
        3,
        1,
    ]
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("spec", ["smt"])
@pytest.mark.usefixtures("without_figures")
def test_a_solver_can_join_a_comparison_and_its_version_is_kept(spec, tmp_path):
    sl.compare([EASY], "mip", out=tmp_path)
    with pytest.warns(UserWarning, match="Reusing"):
        runs = sl.compare([EASY], ["mip", spec], out=tmp_path)
    assert dict(zip(runs.backend, runs.status, strict=True)) == {"mip": "unique", "smt": "unique"}
    assert "z3" in json.loads((tmp_path / "study.json").read_text())["versions"]
