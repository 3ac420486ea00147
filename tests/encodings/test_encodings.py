from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ortools.sat.python import cp_model
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab.encodings import amo, cnf, cpsat, schemes

from helpers import (
    EASY,
    EASY_SOLUTION,
    TYPO,
    all_4x4_grids,
    digits,
    grids_of,
    puzzles_4x4,
    solutions_4x4,
    thinned,
)

EMPTY = sl.Puzzle(sl.Board.classic(9))
SCHEMES, AMOS = list(schemes.registry), list(amo.registry)


@pytest.mark.parametrize(
    ("scheme", "total", "distinct"),
    [("minimal", 8829, 7371), ("efficient", 11745, 10287), ("extended", 11988, 10530)],
)
def test_clause_counts_are_the_published_ones(scheme, total, distinct):
    formula = cnf.encode(EMPTY, scheme)
    assert (len(formula.clauses), formula.variable_count) == (total, 729)
    assert len(set(map(frozenset, formula.clauses))) == distinct
    assert len(cnf.encode(sl.parse(EASY), scheme).clauses) == total + 30


@pytest.mark.parametrize("reduce", [False, True, "singles"])
@pytest.mark.parametrize("scheme", SCHEMES)
@given(puzzle=puzzles_4x4())
def test_every_scheme_has_exactly_the_solutions(scheme, reduce, puzzle):
    assert grids_of(cnf.encode(puzzle, scheme, reduce=reduce)) == solutions_4x4(puzzle)


@pytest.mark.parametrize("reduce", [False, True, "singles"])
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("box", [(2, 3), (3, 2), (1, 5)])
def test_every_scheme_on_boxes_that_are_not_square(scheme, reduce, box):
    puzzle = thinned(*box, kept=0.4)
    expected = set(sl.solve(puzzle, "reference", limit=10_000).solutions)
    assert grids_of(cnf.encode(puzzle, scheme, reduce=reduce)) == expected != set()


@pytest.mark.parametrize("reduce", [False, True, "singles"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_cell_in_no_unit_holds_one_digit(scheme, reduce):
    board = sl.Board.classic(4).without("row 1", "column 1", "box 1")
    formula = cnf.encode(sl.Puzzle(board, digits(".234341221434321")), scheme, reduce=reduce)
    with Glucose4(bootstrap_with=formula.clauses) as solver:
        assert not solver.solve([formula.x[0, 1], formula.x[0, 2]])
    assert grids_of(formula) == {digits(f"{first}234341221434321") for first in "1234"}


@pytest.mark.parametrize("scheme", SCHEMES)
@given(
    grid=st.sampled_from(all_4x4_grids()),
    blanks=st.sets(st.integers(0, 15), max_size=5),
    left_out=st.sets(st.sampled_from(sl.Board.classic(4).unit_names)),
    reduce=st.sampled_from([False, True, "singles"]),
)
def test_every_scheme_on_a_board_that_lacks_units(scheme, grid, blanks, left_out, reduce):
    board = sl.Board.classic(4).without(*left_out)
    fillings = product(*(range(1, 5) if cell in blanks else [grid[cell]] for cell in range(16)))
    expected = {
        filling
        for filling in fillings
        if all(len({filling[c] for c in u}) == 4 for u in board.units)
    }
    puzzle = sl.Puzzle(board, grid).with_givens(dict.fromkeys(blanks, 0))
    assert grids_of(cnf.encode(puzzle, scheme, reduce=reduce)) == expected


@pytest.mark.parametrize("name", AMOS)
def test_auxiliary_variables_do_not_change_the_count(name):
    assert len(grids_of(cnf.encode(sl.parse("." * 16), amo=name))) == 288
    reduced = cnf.encode(sl.parse(EASY), amo=name, reduce=True)  # It has lists of 0 and 1 literals.
    assert grids_of(reduced) == {digits(EASY_SOLUTION)}


@pytest.mark.parametrize("reduce", [False, True])
def test_clauses_are_plain_and_variables_map_both_ways(reduce):
    formula = cnf.encode(sl.parse(EASY), "triad", "sequential", reduce)
    assert {type(clause) for clause in formula.clauses} == {list}
    used = {abs(literal) for clause in formula.clauses for literal in clause}
    assert used == set(range(1, formula.variable_count + 1))
    x = formula.x
    assert [x[x.meaning(v)] for v in range(1, len(x) + 1)] == list(range(1, len(x) + 1))
    assert x.meaning(len(x) + 1) is None


def test_reduce_leaves_out_what_the_givens_decide():
    formula = cnf.encode(sl.parse(EASY), reduce=True)
    meanings = [formula.x.meaning(v) for v in range(1, formula.variable_count + 1)]
    assert [digit for cell, digit in meanings if cell < 3] == [1, 2, 4]
    assert cnf.encode(sl.parse(EASY_SOLUTION), reduce=True).clauses == []


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_reduced_clash_is_unsatisfiable_without_an_empty_clause(scheme):
    formula = cnf.encode(sl.parse("55" + EASY_SOLUTION[2:]), scheme, reduce=True)
    assert all(formula.clauses)
    assert grids_of(formula) == set()


def test_decode_refuses_a_model_that_is_no_grid():
    formula = cnf.encode(EMPTY)
    with pytest.raises(sl.InputError, match="both 1 and 2 in r1c1"):
        formula.decode([1, 2])
    with pytest.raises(sl.InputError, match="leaves r1c2 blank"):
        formula.decode([1])
    with pytest.raises(sl.InputError, match="no model to decode"):
        formula.decode(None)


@pytest.mark.parametrize(
    ("side", "advice"), [(81, "would fit: amo=sequential"), (225, "No choice of amo")]
)
def test_a_huge_formula_is_refused_before_it_is_built(side, advice):
    with pytest.raises(sl.RefusedError, match=f"50 million clauses.*{advice}"):
        cnf.encode(sl.Puzzle(sl.Board.classic(side)))


@pytest.mark.parametrize("model", ["alldifferent", "dual", "boolean"])
def test_cpsat_models_need_no_backend(model):
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    encoded = cpsat.encode(sl.parse(EASY), model)
    assert solver.solve(encoded.model) == cp_model.OPTIMAL
    assert encoded.decode(solver) == digits(EASY_SOLUTION)
    encoded = cpsat.encode(sl.parse(TYPO), model)
    assert solver.solve(encoded.model) == cp_model.INFEASIBLE
    with pytest.raises(sl.InputError, match="no solution"):
        encoded.decode(solver)


def test_one_alldifferent_for_each_unit():
    constraints = cpsat.encode(sl.parse(EASY)).model.proto.constraints
    assert [constraint.has_all_diff() for constraint in constraints] == [True] * 27
