"""`solve` on a formula that the caller has added to."""

import shlex
import sys

import numpy as np
import pytest
from pysat.card import CardEnc

import sudokulab as sl
from sudokulab.encodings import cnf, cpsat, variables

from helpers import (
    EASY,
    EASY_SOLUTION,
    SMALL,
    SMALL_SOLUTION,
    TWO_SOLUTIONS,
    all_4x4_grids,
    digits,
    pigeonhole,
)

EMPTY = sl.Puzzle(sl.Board.classic(4))
NO_ONE_IN_A_CORNER = {grid for grid in all_4x4_grids() if 1 not in (grid[0], grid[15])}


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        *(("auto", {"variables": name}) for name in variables.registry),
        ("pysat:solver=kissat404", {"amo": "totalizer"}),
        ("auto", {"amo": "native"}),
    ],
)
def test_added_clauses_count_and_the_formula_stays_as_it_was(spec, options):
    formula = cnf.encode(EMPTY, **options)
    formula.clauses.extend([formula.x.lacks(0, 1), formula.x.lacks(15, 1)])
    formula.clauses.append([formula.x.fresh(), 5000])  # Free variables repeat no grid.
    before = [list(clause) for clause in formula.clauses]
    result = sl.solve(formula, spec, limit=300)
    assert (set(result.solutions), result.exhausted) == (NO_ONE_IN_A_CORNER, True)
    assert (formula.clauses, result.puzzle) == (before, EMPTY)
    assert all(
        f"{key}={value}" in result.backend for key, value in options.items() if value != "direct"
    )


@pytest.mark.parametrize("model", ["alldifferent", "dual", "boolean"])
def test_an_extended_cpsat_model(model):
    encoded = cpsat.encode(EMPTY, model)
    for cell in (0, 15):
        encoded.model.add(encoded.cells[cell] != 1)
    encoded.model.new_int_var(0, 10**9, "free")
    before = str(encoded.model)
    result = sl.solve(encoded, limit=300)
    assert (set(result.solutions), result.exhausted) == (NO_ONE_IN_A_CORNER, True)
    assert (str(encoded.model), f"model={model}" in result.backend) == (before, True)


def test_the_places_of_the_dual_model_are_channelled_to_the_cells():
    encoded = cpsat.encode(EMPTY, "dual")
    assert len(encoded.places) == 12 * 4
    encoded.model.add(encoded.places[5, 3] == 4)  # In column 2, the 3 is in the last cell.
    expected = {grid for grid in all_4x4_grids() if grid[13] == 3}
    assert set(sl.solve(encoded, limit=300).solutions) == expected


def test_a_large_variant_needs_no_copy_in_a_worker():
    puzzle = sl.Puzzle(sl.Board.classic(12)).with_rules(sl.rules.Sum("r1c1 r1c2", 3))
    for formula in (cpsat.encode(puzzle), cnf.encode(puzzle, variables="order")):
        assert set(sl.solve(formula, limit=1).solution[:2]) == {1, 2}


@pytest.mark.parametrize("name", variables.registry)
def test_the_constants_of_a_reduced_formula(name):
    def status(*pairs):
        formula = cnf.encode(sl.parse(TWO_SOLUTIONS), reduce=True, variables=name)
        formula.clauses.extend(formula.x.lacks(*pair) for pair in pairs)
        assert str(1 << 60) not in formula.to_dimacs()
        return sl.solve(formula).status

    assert [status((0, 1)), status((0, 3)), status((15, 4))] == ["multiple", "unsolvable", "unique"]


@pytest.mark.parametrize("reduce", [False, True])
@pytest.mark.parametrize(("bound", "count"), [(0, 0), (1, 54), (2, 72)])
def test_an_added_at_most_counts_the_givens_among_its_literals(reduce, bound, count):
    formula = cnf.encode(EMPTY.with_givens({0: 1}), amo="native", reduce=reduce)
    formula.at_most.append(([formula.x[0, 1], formula.x[15, 1]], bound))
    result = sl.solve(formula, limit=300)
    assert (result.count, result.exhausted) == (count, True)


def test_clauses_of_other_types():
    formula = cnf.encode(EMPTY)
    formula.clauses.extend([np.array([-1]), (np.int32(-61),)])
    assert set(sl.solve(formula, limit=300).solutions) == NO_ONE_IN_A_CORNER


@pytest.mark.parametrize("clause", [[1, 0], [1.5], 7, ["1"], [2**40], iter([-1])])
def test_what_is_no_clause(clause):
    formula = cnf.encode(EMPTY)
    formula.clauses.append(clause)
    with pytest.raises(sl.UsageError, match="clause"):
        sl.solve(formula)


def test_variables_that_were_numbered_by_hand_are_not_given_out_again():
    formula, cells = cnf.encode(EMPTY), (0, 6, 9, 15)
    for digit in (1, 2):
        literals = [formula.x[cell, digit] for cell in cells]
        formula.clauses += CardEnc.atmost(literals, 1, top_id=formula.variable_count).clauses
    assert (formula.variable_count, sl.solve(formula, limit=300).count) == (70, 124)
    formula.clauses.append([-99])
    assert formula.x.fresh() == 100


def test_the_checker_catches_a_loosened_formula():
    formula = cnf.encode(sl.parse(SMALL))
    formula.clauses[-1] = [-formula.clauses[-1][0]]
    del formula.clauses[-6:-1]
    assert sl.solve(formula).stop == "rejected"


def test_a_program_must_keep_the_added_clauses():
    model = " ".join(str(4 * cell + digit) for cell, digit in enumerate(digits(SMALL_SOLUTION)))
    command = shlex.join([sys.executable, "-c", f"print('s SATISFIABLE\\nv {model} 0')"])
    program, formula = sl.backends.create("external", command=command), cnf.encode(EMPTY)
    assert sl.solve(formula, program, limit=1).status == "solved"
    formula.clauses.append([-1])
    assert "breaks a clause" in sl.solve(formula, program, limit=1).message


def test_the_limits():
    assert sl.solve(cnf.encode(pigeonhole(), reduce=True), timeout=0.3).status == "timeout"
    cut_short = sl.solve(cpsat.encode(sl.parse("." * 81)), limit=10**9, timeout=0.3)
    assert (cut_short.stop, cut_short.exhausted) == ("timeout", False)
    one = sl.solve(cnf.encode(sl.parse(EASY)), limit=1)
    assert (one.status, one.solution) == ("solved", digits(EASY_SOLUTION))


def maximising():
    encoded = cpsat.encode(EMPTY)
    encoded.model.maximize(encoded.cells[0])
    return encoded


@pytest.mark.parametrize(
    ("formula", "spec", "message"),
    [
        (cnf.encode(EMPTY), "cpsat", "cpsat cannot solve a Cnf"),
        (cnf.encode(EMPTY), "dlx", "dlx cannot solve a Cnf"),
        (cpsat.encode(EMPTY), "pysat", "pysat cannot solve a CpSatModel"),
        (cnf.encode(EMPTY), "pysat:variables=log", "already encoded, so variables cannot"),
        (cnf.encode(EMPTY, variables="log"), "pysat:variables=direct", "already encoded"),
        (cpsat.encode(EMPTY), "cpsat:model=dual", "already encoded, so model cannot"),
        (cnf.encode(EMPTY, amo="native"), "pysat", "amo=native, needs"),
        (maximising(), "auto", "has an objective"),
    ],
    ids=range(8),
)
def test_what_is_refused(formula, spec, message):
    with pytest.raises(sl.UsageError, match=message):
        sl.solve(formula, spec)
