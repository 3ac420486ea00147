"""The solvers inside the generator."""

import random
from collections import Counter

import numpy as np
import pytest
from pysat.solvers import Minisat22

import sudokulab as sl
from sudokulab.generator import attempts, cdcl, thinning
from sudokulab.generator.randomness import Randomness
from sudokulab.generator.work import Work


def test_lanes_and_clause_learning_thin_alike():
    board = sl.Board.classic(9)
    grids = [Randomness(seed, 0).grid(board.box) for seed in range(10)]
    orders = [Randomness(seed, 1).order(81) for seed in range(10)]
    alone = [
        thinning.thin(board, grid, [(cell,) for cell in order.tolist()], Work(10**9), True, None)
        for grid, order in zip(grids, orders, strict=True)
    ]
    assert thinning.thin_in_lanes(grids, [(cell,) for cell in board.cells], orders) == alone


def test_a_wrong_proof_of_uniqueness_is_caught(monkeypatch):
    monkeypatch.setattr(attempts.Prover, "other_solution", lambda *_: None)
    with pytest.raises(sl.WrongAnswerError, match="pysat contradicts"):
        next(sl.generate(6, seed=1))


@pytest.mark.parametrize("slice_steps", [3000, 10**8])
def test_the_counted_solver_agrees_with_minisat(slice_steps):
    """Random 3-SAT at its threshold, in one call and in many."""
    rng, size, seen = random.Random(1), 60, Counter()
    for _ in range(60):
        clauses = [
            [rng.choice([v, -v]) for v in rng.sample(range(1, size + 1), 3)] for _ in range(256)
        ]
        formula = np.array(
            [2 * abs(literal) + (literal < 0) for c in clauses for literal in [*c, 0]], np.int32
        )
        activity, phase = np.zeros(size + 1, np.int64), 2 * np.arange(size + 1, dtype=np.int32)
        outcome = cdcl.UNKNOWN
        while outcome == cdcl.UNKNOWN:
            state = cdcl.start(activity, phase, len(formula))
            outcome = cdcl.search(state, formula.copy(), slice_steps + 4 * len(formula))
            formula = np.append(formula, state.kept[: state.counts[cdcl.KEPT]])
        with Minisat22(bootstrap_with=clauses) as solver:
            assert solver.solve() == (outcome == cdcl.SATISFIABLE)
        if outcome == cdcl.SATISFIABLE:
            assert all(
                any(state.value[2 * abs(literal) + (literal < 0)] > 0 for literal in c)
                for c in clauses
            )
        seen[outcome] += 1
    assert min(seen[cdcl.SATISFIABLE], seen[cdcl.UNSATISFIABLE]) > 10
