"""A setter's questions, against brute force."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import BUILT_IN
from sudokulab.deduction.oracle import Oracle

from helpers import EASY, HARD, TYPO, all_4x4_grids
from rule_strategies import BOARD, brute_force, instances


@st.composite
def drafts(draw):
    """Rules that some grid keeps, and some of that grid's digits."""
    puzzle = sl.Puzzle(BOARD)
    for kind in draw(st.lists(st.sampled_from(list(BUILT_IN.values())), max_size=4)):
        if brute_force(more := puzzle.with_rules(draw(instances(kind)))):
            puzzle = more
    grid = draw(st.sampled_from(sorted(brute_force(puzzle))))
    cells = draw(st.permutations(range(16)))[: draw(st.integers(0, 7))]
    return puzzle.with_givens({cell: grid[cell] for cell in cells})


def without(puzzle, place):
    listed = puzzle.board.rules
    return replace(puzzle, board=replace(puzzle.board, rules=listed[:place] + listed[place + 1 :]))


@pytest.mark.parametrize(("head_start", "backend"), [(60, "pysat"), (0, "cp")])
@settings(max_examples=40)
@given(drafts())
def test_it_equals_brute_force(head_start, backend, puzzle):
    with patch("sudokulab.backends.plan.ANALYSIS_TRY", head_start):
        solutions, analysis = brute_force(puzzle), sl.analyse(puzzle, limit=20)
    assert analysis.result.backend.startswith(f"{backend}:")
    assert analysis.candidates == tuple(
        tuple(sorted(set(column))) for column in zip(*solutions, strict=True)
    )
    assert (analysis.result.count, analysis.message) == (min(len(solutions), 20), "")
    spare = [
        cell
        for cell in puzzle.given_cells
        if brute_force(puzzle.with_givens({cell: 0})) == solutions
    ]
    listed = list(enumerate(puzzle.board.rules))[12:]
    spare += [rule for place, rule in listed if brute_force(without(puzzle, place)) == solutions]
    assert analysis.redundant == (tuple(spare) if len(solutions) == 1 else ())


def test_a_cage_that_the_others_imply_is_redundant_but_its_innies_do_not_outlive_it():
    cages = [rules.Cage("r1c1 r1c2", 3), rules.Cage("r1c3 r1c4", 7), rules.Cage("r2c1", 3)]
    analysis = sl.analyse(sl.parse("1..4.." + "1." + ".1..4...").with_rules(*cages))
    assert analysis.result.status == "unique"
    assert [clue for clue in analysis.redundant if clue in cages] == [
        cage
        for n, cage in enumerate(cages, 12)
        if len(brute_force(without(analysis.puzzle, n))) == 1
    ]
    assert set(cages[:2]) <= set(analysis.redundant)


def test_a_dot_is_needed_if_the_solution_changes_without_it():
    """The dot gives 1 2 in r1c1 r1c2. Without it the negative rule forbids that, and gives 5 2."""
    dot = rules.Ratio("r1c1 r1c2")
    undotted = sl.parse(".26.43.34.62341625265431652314413256").with_rules(rules.AllRatiosMarked())
    other, analysis = sl.solve(undotted), sl.analyse(undotted.with_rules(dot))
    assert (other.status, other.solution[:2]) == ("unique", (5, 2))
    assert (analysis.result.status, analysis.result.solution[:2]) == ("unique", (1, 2))
    assert [clue for clue in analysis.redundant if isinstance(clue, rules.Rule)] == [
        rules.AllRatiosMarked()
    ]


def test_pencil_marks_count_and_a_limit_of_one_still_settles_uniqueness():
    marks = [[1, 2]] + [[1, 2, 3, 4]] * 15
    analysis = sl.analyse(sl.Puzzle(BOARD, None, marks), limit=300)
    assert (analysis.candidates[0], analysis.result.count) == ((1, 2), len(all_4x4_grids()) // 2)
    assert sl.analyse(HARD, limit=1).result.status == "unique"


def test_text_and_json(cli):
    assert cli("analyse", "1.3...2..1......").out.splitlines()[:4] == [
        "There are exactly 3 solutions.",
        "The digits that each cell holds in some solution:",
        "┌─────────┬─────────┐",
        "│   1   2 │   3   4 │",
    ]
    (record,) = cli("analyse", "1234341221434.21", "-f", "json").records
    assert (record["candidates"][13], record["redundant"][:2]) == ([3], ["r1c1", "r1c2"])
    assert (record["status"], record["complete"]) == ("unique", True)
    assert cli("analyse", TYPO).out.startswith("There is no solution.")


def test_the_picture_has_the_candidates():
    svg = sl.analyse("1.3...2..1......")._repr_svg_()
    assert svg.count('fill="#444"') == 15


@pytest.mark.parametrize("puzzle", [EASY, "." * 81])
def test_what_is_not_settled_in_time_is_unknown(puzzle, monkeypatch):
    ask, questions = Oracle.ask, iter(range(3))

    def slow(self, *arguments):
        result = ask(self, *arguments)
        return (
            result
            if next(questions, None) is not None
            else replace(result, stop="timeout", solutions=())
        )

    monkeypatch.setattr(Oracle, "ask", slow)
    analysis = sl.analyse(puzzle)
    assert ("not worked out" in analysis.message, "unknown" in str(analysis)) == (True, True)
    if puzzle == EASY:
        assert analysis.unknown_redundant == tuple(analysis.puzzle.given_cells[2:])
    else:
        for found, unknown in zip(analysis.candidates, analysis.unknown_candidates, strict=True):
            assert sorted(found + unknown) == list(range(1, 10))


def test_with_no_time_nothing_is_claimed(cli):
    done = cli("analyse", HARD, "--timeout", 1e-6, "-f", "json")
    (record,) = done.records
    assert (done.code, record["status"], record["complete"]) == (1, "timeout", False)
    assert (record["redundant"], len(record["unknown_redundant"])) == ([], 81 - HARD.count("."))
