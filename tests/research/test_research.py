"""Bring your own encoding, export it, measure it, and prove things with it."""

import shlex
import subprocess
import sys
from itertools import combinations

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from pysat.formula import CNF

import sudokulab as sl
from sudokulab.encodings import amo, cnf, cpsat, schemes
from sudokulab.research.propagation import Propagator

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    HARD_SOLUTION,
    SMALL,
    TWO_SOLUTIONS,
    TYPO,
    digits,
    is_gone,
    needs,
    thinned,
    wait_until,
)

AMOS, SCHEMES = list(amo.registry), list(schemes.registry)


@pytest.mark.parametrize("name", AMOS)
def test_every_built_in_amo_is_correct(name):
    verdict = sl.verify_amo(name)
    assert verdict == sl.Verification(correct=True, propagation_complete=True)


@pytest.mark.parametrize("name", SCHEMES)
def test_every_built_in_scheme_is_correct(name):
    verdict = sl.verify_scheme(name)
    assert verdict.correct, verdict.counterexample
    assert verdict.propagation_complete == (name not in ("minimal", "efficient"))


@pytest.mark.parametrize(
    ("name", "clauses", "variables"),
    [("commander", 3.5, 50), ("product", 2.4, 20), ("bimander", 6.5, 6)],
)
def test_sizes_are_as_documented(name, clauses, variables):
    fresh = iter(range(101, 999))
    made = list(amo.registry[name](range(1, 101), fresh.__next__))
    assert len(made) == pytest.approx(100 * clauses, rel=0.1)
    assert next(fresh) - 101 == pytest.approx(variables, abs=15)


def hidden_behind_a_variable(literals, fresh):
    for a, b in combinations(literals, 2):
        either = fresh()
        yield from ([-a, -b, either], [-a, -b, -either])


@pytest.mark.parametrize(
    ("encoding", "correct", "counterexample"),
    [
        (lambda xs, _: [[-a, -b] for a, b in zip(xs, xs[1:])], False, "allows both 1 and 3"),  # noqa: B905, RUF007
        (lambda xs, f: [xs, *amo.pairwise(xs, f)], False, "forbids all to be false"),
        (lambda xs, f: [[-xs[0]], *amo.pairwise(xs, f)], False, "forbids 1 alone"),
        (lambda xs, f: amo.pairwise(list(map(abs, xs)), f), False, "With the literals [4, -2]"),
        (lambda xs, f: [[max(xs) + 1], *amo.pairwise(xs, f)], False, "neither given nor fresh"),
        (hidden_behind_a_variable, True, "assuming 1 does not propagate that 2 is false"),
    ],
)
def test_the_verifier_gives_a_counterexample(encoding, correct, counterexample):
    verdict = sl.verify_amo(encoding, up_to=6)
    assert (bool(verdict), verdict.propagation_complete) == (correct, False)
    assert counterexample in verdict.counterexample


def test_the_verifier_catches_loose_and_tight_schemes():
    loose = sl.verify_scheme(
        lambda x, board: schemes.extended(x, board.without("box 1", "box 2", "box 3", "box 4"))
    )
    assert (loose.correct, "in box" in loose.counterexample) == (False, True)
    tight = sl.verify_scheme(lambda x, board: [*schemes.extended(x, board), [-x[0, 1]]])
    assert (tight.correct, "lacks the solution 1" in tight.counterexample) == (False, True)


def test_ones_own_functions_work_in_workers_by_name_or_directly(monkeypatch):
    monkeypatch.setattr(amo.registry, "_functions", dict(amo.registry))
    amo.register(lambda literals, fresh: ((-a, -b) for a, b in combinations(literals, 2)), "mine")

    def scheme(x, board):
        yield from schemes.minimal(x, board)

    direct = sl.backends.create("pysat", scheme=scheme)
    assert sl.solve(EASY, "pysat:amo=mine,solver=kissat404").status == "unique"
    frame = sl.compare([EASY], ["pysat:amo=mine", direct])
    assert dict(zip(frame.backend, frame.status, strict=True)) == {
        "pysat:amo=mine": "unique",
        "pysat:scheme=scheme": "unique",
    }
    with pytest.raises(sl.UsageError, match="built in"):
        amo.register(scheme, "pairwise")


@needs("cadical")
@pytest.mark.parametrize("reduce", [[], ["--reduce"]])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_round_trip_through_cadical(cli, tmp_path, scheme, reduce):
    formula, output = tmp_path / "p.cnf", tmp_path / "out"
    for puzzle, code, line in [
        (HARD, 0, HARD_SOLUTION),
        (EASY_SOLUTION, 0, EASY_SOLUTION),
        ("11" + "." * 79, 1, "unsolvable"),
    ]:
        assert cli("encode", puzzle, "--scheme", scheme, *reduce, "-o", formula).code == 0
        output.write_bytes(subprocess.run(["cadical", formula], capture_output=True).stdout)
        done = cli("decode", formula, output, "--format", "line")
        assert (done.code, done.lines) == (code, [line])


@needs("minisat")
def test_minisats_file_and_the_puzzles_own_alphabet(cli, tmp_path):
    text = sl.write(thinned(3, 4, 0.6), "line").translate(
        str.maketrans("123456789ABC", "abcdefghijkl")
    )
    cli("encode", text, "--reduce", "--amo", "product", "-o", tmp_path / "p.cnf")
    subprocess.run(["minisat", tmp_path / "p.cnf", tmp_path / "out"], capture_output=True)
    assert set(cli("decode", tmp_path / "p.cnf", tmp_path / "out", "-f", "line").out) == set(
        "abcdefghijkl\n"
    )


MODEL = " ".join(str(9 * cell + digit) for cell, digit in enumerate(digits(EASY_SOLUTION)))


@pytest.mark.parametrize(
    ("output", "code", "message"),
    [
        (f"c hello\r\ns SATISFIABLE\r\nv {MODEL}\r\nv 0\r\n", 0, ""),
        (f"s SATISFIABLE\nv {MODEL[:200]}", 2, "cut off"),
        ("SATISFIABLE\n", 2, "second file"),
        ("c nothing\n", 2, "no verdict"),
        ("", 2, "no verdict"),
        ("c UNKNOWN\n", 1, "no answer"),
        (f"{MODEL} 0\n", 0, ""),
        (MODEL[:200], 2, "cut off"),
        ("s INDETERMINATE\n", 1, "no answer"),
        ("UNSAT\n", 1, "unchecked"),
        (f"SAT\n{MODEL.replace('5', '4', 1)} 0", 3, "not the given 5"),
    ],
    ids=range(11),
)
def test_what_decode_makes_of_an_output(cli, tmp_path, output, code, message):
    (tmp_path / "p.cnf").write_text(cnf.encode(sl.parse(EASY)).to_dimacs())
    (tmp_path / "out").write_text(output)
    done = cli("decode", tmp_path / "p.cnf", tmp_path / "out")
    assert (done.code, message in done.err) == (code, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("c sudokulab 1", "c sudokulab 3", "later release"),
        ("c puzzle", "c", "lacks the description"),
        ("r1c2 1=5", "r1c2 1=6", "damaged"),
    ],
)
def test_a_damaged_description(tmp_path, old, new, message):
    (tmp_path / "p.cnf").write_text(cnf.encode(sl.parse(SMALL)).to_dimacs().replace(old, new))
    with pytest.raises(sl.InputError, match=message):
        sl.decode(tmp_path / "p.cnf", tmp_path / "p.cnf")


def test_version_1_of_the_description_still_decodes(request):
    stored = request.path.parents[1] / "stored"
    assert sl.decode(stored / "reduced-1.cnf", stored / "reduced-1.out").solution == digits(
        "1234432131422413"
    )


def test_other_tools_read_our_formulas(tmp_path):
    formula = cnf.encode(sl.parse(EASY), "triad", "commander", reduce=True)
    formula.clauses.append([1, 5000])
    parsed, converted = CNF(from_string=formula.to_dimacs()), formula.to_pysat()
    assert parsed.clauses == converted.clauses == formula.clauses
    assert f"p cnf {converted.nv} {len(formula.clauses)}\n" in formula.to_dimacs()
    assert converted.nv == 5000


def test_a_cpsat_model_can_be_extended_and_exported(tmp_path):
    encoded = cpsat.encode(sl.parse("." * 16))
    encoded.model.add(encoded.cells[0] + encoded.cells[15] == 8)
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.solve(encoded.model)
    assert encoded.decode(solver)[::15] == (4, 4)
    encoded.export(tmp_path / "model.txt")
    assert (tmp_path / "model.txt").read_text().count("all_diff") == 12
    with pytest.raises(OSError, match="could not be written"):
        encoded.export(tmp_path / "missing" / "model.txt")


def program(code):
    return sl.backends.create("external", command=shlex.join([sys.executable, "-c", code]))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import os; os.abort()", "died of SIGABRT"),
        ("exit('out of luck')", "exited with code 1. It said: out of luck"),
        ("exit(20)", "no verdict"),
        ("print('s UNSATISFIABLE'); exit(10)", "contradicts"),
        ("print('s UNSATISFIABLE'); exit(20)", "PySAT finds one"),
        ("print('s SATISFIABLE\\nv 1 2 0'); exit(10)", "failed the checker"),
        (f"print('s SATISFIABLE\\nv {MODEL} 0'); exit(10)", "given before"),
    ],
    ids=range(7),
)
@pytest.mark.usefixtures("without_workers")
def test_a_program_that_crashes_or_lies(code, message):
    result = sl.solve(EASY, program(code))
    assert (result.status, message in result.message) == ("error", True)


@pytest.mark.parametrize(
    "code",
    [
        "print('c UNKNOWN')",
        "print('s UNKNOWN')",
        "print('s INDETERMINATE'); exit(15)",
        "import sys; open(sys.argv[-1], 'w'); print('s INDETERMINATE')",
    ],
)
@pytest.mark.usefixtures("without_workers")
def test_a_program_that_gives_up_is_a_timeout(code):
    command = f"{shlex.join([sys.executable, '-c', code])} {{cnf}} {{out}}"
    result = sl.solve(EASY, sl.backends.create("external", command=command))
    assert (result.status, "solver's own limit" in result.message) == ("timeout", True)


@needs("cadical")
def test_cadical_out_of_conflicts_is_a_timeout():
    assert sl.solve(HARD, "external:command='cadical -c 1'").status == "timeout"


@needs("minisat")
@pytest.mark.usefixtures("without_workers")
def test_a_result_file_without_a_verdict_as_glucose_writes_it(tmp_path):
    glucose = tmp_path / "glucose"
    glucose.write_text('#!/bin/sh\nminisat "$@"; code=$?; sed -i "/^SAT$/d" "$2"; exit $code\n')
    glucose.chmod(0o755)
    results = sl.solve_many([HARD, TYPO, TWO_SOLUTIONS], f"external:command={glucose}")
    assert [result.status for result in results] == ["unique", "unsolvable", "multiple"]


@pytest.mark.parametrize(
    ("command", "program"),
    [
        (r"C:\sat\new.exe -q", r"C:\sat\new.exe"),
        (r'"C:\Program Files\sat.exe" -q', r"C:\Program Files\sat.exe"),
        (r"\\server\share\sat.exe", r"\\server\share\sat.exe"),
        (r"/no/my\ solver -q", "/no/my solver"),
    ],
)
@pytest.mark.usefixtures("without_workers")
def test_a_path_keeps_its_backslashes(command, program):
    result = sl.solve(SMALL, f"external:command='{command}'")
    assert result.message.startswith(f"The program '{program}' was not found")


def test_a_missing_program_and_no_shell(tmp_path):
    result = sl.solve(EASY, f"external:command='nosuchsolver; touch {tmp_path}/x'")
    assert (result.status, "not found" in result.message) == ("error", True)
    sl.solve(EASY, f"external:command='echo $(touch {tmp_path}/x)'")
    assert not list(tmp_path.iterdir())


def test_a_program_that_hangs_is_killed(tmp_path):
    code = f"import os, time; open('{tmp_path}/pid', 'w').write(str(os.getpid())); time.sleep(999)"
    assert sl.solve(EASY, program(code), timeout=2).status == "timeout"
    pid = int((tmp_path / "pid").read_text())
    assert wait_until(lambda: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)), 5)


@given(
    st.lists(st.lists(st.integers(-5, 5).filter(bool), min_size=1, max_size=3), max_size=9),
    st.sets(st.integers(1, 5), max_size=2),
)
def test_the_propagator_against_the_definition(clauses, assumptions):
    known = set(assumptions)
    for _ in range(11):
        left = [{literal for literal in clause if -literal not in known} for clause in clauses]
        known |= {min(clause) for clause in left if len(clause) == 1}
    conflict = not all(left) or any(-literal in known for literal in known)
    assert Propagator(clauses, 5)(assumptions) == (None if conflict else known)


def test_measure(cli):
    needs_locked = (
        "4...3.......6..8..........1....5..9..8....6...7.2........1.27..5.3....4.9........"
    )
    done = cli(
        "measure", EASY, TYPO, needs_locked, HARD, SMALL, "--failed-literals", "--format", "json"
    )
    records = {record["scheme"]: record for record in done.records if record["board"]["side"] == 9}
    extended = records["extended"]
    assert (extended["variables"], extended["clauses_by_length"]) == (729, {"2": 11664, "9": 324})
    assert [
        extended[key] for key in ("puzzles", "solved", "refuted", "solved_with_failed_literals")
    ] == [4, 1, 1, 2]
    assert (list(records), len(done.records)) == (SCHEMES, 2 * len(SCHEMES))
    text = cli("measure", EASY, "12", "--scheme", "extended")
    assert (text.code, "1 (100.00%)" in text.out) == (2, True)


def test_measure_takes_several_encodings(cli):
    arguments = ["--scheme", "extended", "--amo", "pairwise", "--amo", "sequential"]
    done = cli("measure", EASY, *arguments, "-f", "json")
    assert [(record["amo"], record["variables"]) for record in done.records] == [
        ("pairwise", 729),
        ("sequential", 729 + 324 * 8),
    ]
    assert cli("measure", EASY, *arguments).out.count("at-most-one") == 2


def test_units_that_the_rest_imply(cli):
    board, six = (
        sl.Board.classic(9),
        [f"{kind} {n}" for kind in ("row", "column") for n in (1, 5, 9)],
    )
    assert sl.implied(board, *six)
    refuted = sl.implied(board, "row 1", "row 2")
    assert not refuted
    assert sl.check(sl.Puzzle(board.without("row 1", "row 2")), refuted.counterexample) is None
    assert "row" in sl.check(sl.Puzzle(board), refuted.counterexample)
    assert "other units imply row 1" in cli("measure", EASY, "--without", "row 1").err
    partial = sl.Puzzle(board.without(*six))
    assert sl.parse(sl.write(partial)) == partial
