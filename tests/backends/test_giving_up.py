"""A solver that stops without a proof has shown neither `unsolvable` nor `unique`."""

import pytest
from ortools.math_opt.python import mathopt

import sudokulab as sl
from sudokulab.backends import OutOfTimeError, Run

from helpers import EASY, SMALL


def solutions_in_this_process(puzzle, spec):
    """`solve` would start a worker, which a patched solver does not reach."""
    return list(sl.backends.create(spec).solutions(sl.parse(puzzle), Run()))


@pytest.mark.parametrize(
    ("reason", "error"),
    [
        ("NO_SOLUTION_FOUND", OutOfTimeError),
        ("NUMERICAL_ERROR", sl.SudokulabError),
        ("IMPRECISE", sl.SudokulabError),
        ("OTHER_ERROR", sl.SudokulabError),
    ],
)
def test_a_mip_solver_that_fails_has_proved_nothing(monkeypatch, reason, error):
    failed = mathopt.SolveResult(mathopt.Termination(mathopt.TerminationReason[reason]))
    monkeypatch.setattr(mathopt, "solve", lambda *_, **__: failed)
    with pytest.raises(error):
        solutions_in_this_process(SMALL, "mip")


def test_z3_that_gives_up_has_proved_nothing(monkeypatch):
    z3 = pytest.importorskip("z3")
    monkeypatch.setattr(z3.Solver, "check", lambda *_: z3.unknown)
    with pytest.raises(sl.SudokulabError, match="Z3 gave no answer"):
        solutions_in_this_process(SMALL, "smt")


def test_a_batch_that_runs_out_of_time_has_proved_nothing():
    empty, easy = sl.solve_many(["." * 81, EASY], "simd", limit=10_000, timeout=1e-9)
    assert (empty.stop, empty.exhausted, easy.status) == ("timeout", False, "unique")
