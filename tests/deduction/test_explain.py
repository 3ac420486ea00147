from itertools import combinations

import pytest
from hypothesis import given

import sudokulab as sl
from sudokulab.backends.handwritten.techniques import Step
from sudokulab.deduction.words import sentence

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    TWO_SOLUTIONS,
    TYPO,
    digits,
    pigeonhole,
    puzzles_4x4,
    solutions_4x4,
)


def without(puzzle, cells):
    return puzzle.with_givens(dict.fromkeys(cells, 0))


def test_the_steps_lead_to_the_solution():
    explanation = sl.explain(EASY)
    placed = dict(pair for step in explanation.steps for pair in step.placements)
    assert sl.parse(EASY).with_givens(placed).givens == digits(EASY_SOLUTION)
    assert (explanation.hardest, explanation.guesses) == ("naked single", 0)


def test_a_step_in_words():
    step = Step("naked pair", (2, 7), (27, 29), ("row 4",), (), ((34, 7),))
    assert sentence(step, sl.parse(EASY)) == "naked pair 2,7 in r4c1 and r4c3 removes 7 from r4c8"


def test_it_says_where_the_techniques_run_out(cli):
    done = cli("explain", HARD)
    assert done.code == 0
    assert ". the techniques run out, so guess: r8c7 is one of 3,9" in done.out
    (record,) = cli("explain", HARD, "--format", "json").records
    assert record["guesses"] == done.out.count("so guess") > 0
    assert (record["hardest"], f"needs {record['guesses']} guesses" in done.out) == ("guess", True)


def test_a_typo_is_among_the_repairs(cli):
    puzzle, explanation = sl.parse(TYPO), sl.explain(TYPO)
    assert (2,) in explanation.repairs
    conflicting = without(puzzle, set(puzzle.given_cells) - set(explanation.conflict))
    assert sl.solve(conflicting, "dlx").status == "unsolvable"
    assert all(sl.solve(without(conflicting, [cell]), "dlx").count for cell in explanation.conflict)
    done = cli("explain", TYPO)
    assert (done.code, "  1 in r1c3" in done.lines) == (1, True)


def test_two_solutions(cli):
    (record,) = cli("explain", TWO_SOLUTIONS, "--format", "json").records
    assert record["varying"] == ["r2c7", "r2c8", "r2c9", "r4c7", "r4c8", "r4c9"]
    assert len(record["extra_givens"]) == 1


@given(puzzles_4x4())
def test_diagnoses_against_brute_force(puzzle):
    explanation, solutions = sl.explain(puzzle), solutions_4x4(puzzle)
    if len(solutions) > 1:
        assert explanation.varying == tuple(
            c for c in range(16) if len({grid[c] for grid in solutions}) > 1
        )
        extra = dict(explanation.extra_givens)
        unique = puzzle.with_givens(extra)
        assert len(solutions_4x4(unique)) == 1
        assert all(len(solutions_4x4(without(unique, [cell]))) > 1 for cell in extra)
    elif not solutions:
        core = without(puzzle, set(puzzle.given_cells) - set(explanation.conflict))
        assert not solutions_4x4(core)
        assert all(solutions_4x4(without(core, [cell])) for cell in explanation.conflict)
        by_size = (
            [
                cells
                for cells in combinations(puzzle.given_cells, size)
                if solutions_4x4(without(puzzle, cells))
            ]
            for size in range(9)
        )
        assert list(explanation.repairs) == next(filter(None, by_size), [])
    else:
        assert explanation.result.status == "unique"


def test_several_mistakes_need_larger_repairs():
    explanation = sl.explain("11" + "." * 68 + "22" + "." * 7 + "33")
    assert (len(explanation.repairs), {len(repair) for repair in explanation.repairs}) == (8, {3})


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_timeout_explains_nothing(cli, form):
    done = cli("explain", sl.write(pigeonhole(), "line"), "--timeout", 0.3, "--format", form)
    assert (done.code, "No answer in 0.3 s" in done.out) == (1, True)
