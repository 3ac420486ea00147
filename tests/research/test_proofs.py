"""A proof that is accepted is a proof."""

import shutil
from itertools import product
from random import Random

import pytest
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab.encodings import cnf

from helpers import EASY_SOLUTION, HARD, SMALL, TWO_SOLUTIONS, TYPO, thinned


def as_text(clauses):
    return "".join(" ".join([*map(str, clause), "0\n"]) for clause in clauses)


@pytest.fixture(params=["dratify", "drat-trim"])
def verify(request, tmp_path, monkeypatch):
    if request.param == "dratify":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("drat-trim"):
        pytest.skip("drat-trim is not installed")

    def verdict(formula, proof):
        (tmp_path / "f.cnf").write_bytes(formula.encode())
        (tmp_path / "f.drat").write_text(proof)
        return sl.verify_proof(tmp_path / "f.cnf", tmp_path / "f.drat")

    return verdict


@pytest.mark.parametrize(
    ("puzzle", "status"),
    [
        (HARD, "unique"),
        (EASY_SOLUTION, "unique"),
        (TYPO, "unsolvable"),
        ("11" + "." * 79, "unsolvable"),
        (thinned(4, 4, 1), "unique"),
        (thinned(4, 4, 0.85), "unique"),
    ],
    ids=range(6),
)
def test_proofs(tmp_path, puzzle, status):
    proof = sl.prove(puzzle, tmp_path)
    assert (proof.verified, proof.result.status) == (True, status)
    assert sl.verify_proof(proof.cnf, proof.drat)


def test_a_corrupted_proof_fails(tmp_path):
    proof = sl.prove(HARD, tmp_path)
    steps = proof.drat.read_text().splitlines(keepends=True)
    for corrupted in (
        steps[-5:],
        steps[:20],
        [step.replace("-", "") for step in steps],
        ["0\n"],
        ["junk\n"],
        [],
    ):
        (tmp_path / "bad").write_text("".join(corrupted))
        assert not sl.verify_proof(proof.cnf, tmp_path / "bad")
    (tmp_path / "open.cnf").write_text(cnf.encode(sl.parse(HARD)).to_dimacs())
    assert not sl.verify_proof(tmp_path / "open.cnf", proof.drat)


@pytest.mark.parametrize(
    ("said", "code"), [("s VERIFIED", 0), ("s NOT VERIFIED", 3), ("c parse error", 3)]
)
def test_drat_trim_counts_only_if_it_says_verified(cli, tmp_path, monkeypatch, said, code):
    (tmp_path / "drat-trim").write_text(f"#!/bin/sh\necho {said}\n")
    (tmp_path / "drat-trim").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    done = cli("prove", SMALL, "--out", tmp_path)
    assert (done.code, "drat-trim" in done.out + done.err) == (code, True)


def test_several_solutions_are_shown_not_proved(cli, tmp_path):
    done = cli("prove", TWO_SOLUTIONS, "--out", tmp_path)
    assert (done.code, done.out.count("┌"), list(tmp_path.iterdir())) == (1, 2, [])


@pytest.mark.parametrize(
    ("formula", "proof"),
    [
        ("p cnf 2 2\n1 0\n2 -1 0\n", "d -1 2 0\n-2 0\n0\n"),
        ("p cnf 1 1\n1 0\n", "d 1 0\n-1 0\n0\n"),
        ("p cnf 2 1\n1 2 0\n", "3 0\n-3 0\n0\n"),
        ("p cnf 1 1\nc a page ends\f0\n1 0\n", "0\n"),
        ("p cnf 1 1\nc a line returns\r0\n1 0\n", "0\n"),
        ("c was: p cnf 1 2 1 0 -1 0\np cnf 1 1\n1 0\n", "0\n"),
        ("p cnf 4294967297 2\n1 0\n-4294967297 0\n", "0\n"),
        ("p cnf 2 2\n1 0\n-1", "0\n"),
        ("", "0\n"),
    ],
)
def test_a_forgery_for_a_satisfiable_formula_fails(verify, formula, proof):
    assert not verify(formula, proof)


def test_a_forgery_for_a_solvable_sudoku_fails(verify):
    formula = cnf.encode(sl.parse("1" + "." * 15))
    forced = -formula.x[1, 1]
    deletions = as_text(["d", *clause] for clause in formula.clauses if forced in clause)
    assert not verify(formula.to_dimacs(), f"{deletions}{-forced} 0\n0\n")


def test_a_step_that_defines_a_variable_is_accepted(verify):
    every_clause = as_text(product([1, -1], [2, -2], [3, -3]))
    assert verify(f"p cnf 3 8\r\n{every_clause}", "4 -1 0\n1 2 0\n1 0\n2 0\n0\n")


def test_no_corruption_of_a_real_proof_refutes_a_satisfiable_formula(verify):
    """Each formula is one clause short of the one that the proof was made for."""
    random, tried = Random(1), 0
    while tried < 400:
        clauses = []
        with Glucose4() as solver:
            while solver.solve():
                size = random.choice([1, 2, 2, 3, 3, 3, 3, 3])
                clauses.append([random.choice([v, -v]) for v in random.sample(range(1, 9), size)])
                solver.add_clause(clauses[-1])
        with Glucose4(bootstrap_with=clauses, with_proof=True) as solver:
            solver.solve()
            steps = [step.split()[:-1] for step in solver.get_proof()]
        assert verify(f"p cnf 8 {len(clauses)}\n{as_text(clauses)}", as_text([*steps, []]))
        for _ in range(20):
            literal = random.choice([-1, 1]) * random.randint(1, 8)
            deletions = [["d", *clause] for clause in clauses if -literal in clause]
            kept = [step for step in steps if step and random.random() < 0.8]
            kept.insert(random.randint(0, len(kept)), random.choice(clauses))
            at = random.randint(0, len(kept))
            proof = as_text([*kept[:at], *deletions, [literal], *kept[at:], []])
            assert not verify(f"p cnf 8 {len(clauses) - 1}\n{as_text(clauses[:-1])}", proof)
            tried += 1
