"""Explanations that use the rules, and contradictions."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends.handwritten.marks import Marks
from sudokulab.core.rule import BUILT_IN
from sudokulab.deduction.elimination import Elimination, searched_rules
from sudokulab.deduction.oracle import Oracle
from sudokulab.deduction.words import sentence
from sudokulab.encodings import model

from helpers import HARD
from rule_strategies import BOARD, brute_force, instances

ROW = "r1c1 r1c2 r1c3 r1c4"


class Rising(rules.Rule):
    def holds(self, values):
        return list(values) == sorted(set(values))


class LoweredRising(Rising):
    pass


@model.register(LoweredRising)
def _(rule, cells, side):
    yield model.Automaton(cells, 0, lambda last, _, d: d if d > last else None, lambda _: True)


@pytest.mark.parametrize("kind", [rules.Thermometer, Rising, LoweredRising])
def test_a_thermometer_over_a_whole_row_needs_no_guess(kind):
    puzzle = sl.Puzzle(BOARD).with_rules(kind(ROW), kind("r4c4 r4c3 r4c2 r4c1"), kind("r2c3 r2c4"))
    explanation = sl.explain(puzzle.with_givens({4: 3}))
    assert (explanation.guesses, explanation.hardest) == (0, "rule")
    assert sentence(explanation.steps[0], puzzle) == (
        f"{kind.__name__} at {ROW} removes 2,4 from r1c1; 1,4 from r1c2; 1,2,4 from r1c3; "
        "1,2,3 from r1c4, as no way to fill its cells has them"
    )


@pytest.mark.parametrize("name", BUILT_IN)
@settings(max_examples=4)
@given(data=st.data())
def test_no_step_removes_a_digit_of_the_solution(name, data):
    puzzle = sl.Puzzle(BOARD).with_rules(data.draw(instances(BUILT_IN[name])))
    if not (solutions := brute_force(puzzle)):
        return
    grid, cells = (
        data.draw(st.sampled_from(sorted(solutions))),
        data.draw(st.permutations(range(16))),
    )
    puzzle = puzzle.with_givens(dict(enumerate(grid)))
    for cell in cells:
        if len(brute_force(fewer := puzzle.with_givens({cell: 0}))) == 1:
            puzzle = fewer
    steps = sl.explain(puzzle).steps
    assert all(grid[cell] != digit for step in steps for cell, digit in step.eliminations)
    assert (
        puzzle.with_givens(
            dict(placement for step in steps for placement in step.placements)
        ).givens
        == grid
    )


def peers(board, cell):
    return {other for unit in board.units if cell in unit for other in unit} - {cell}


def place(board, marks, cell, digit):
    marks[cell] = {digit}
    for peer in peers(board, cell):
        marks[peer].discard(digit)


@pytest.mark.parametrize("is_hard", [False, True])
def test_each_contradiction_follows_from_just_the_steps_that_it_shows(is_hard):
    puzzle = sl.parse(HARD) if is_hard else next(sl.generate(seed=5, level="search"))
    board, steps = puzzle.board, sl.explain(puzzle).steps
    marks, units = (
        [set(board.digits) for _ in board.cells],
        dict(zip(board.unit_names, board.units, strict=True)),
    )
    for cell in puzzle.given_cells:
        place(board, marks, cell, puzzle.givens[cell])
    for step in steps:
        if step.technique == "contradiction":
            trial = [set(candidates) for candidates in marks]
            place(board, trial, *step.eliminations[0])
            for link in step.chain:
                if link.units and link.technique != "naked pair":
                    unit = units[link.units[0]]
                    places = {cell for cell in unit if link.digits[0] in trial[cell]}
                    assert places <= set(link.cells)
                else:
                    assert all(trial[cell] <= set(link.digits) for cell in link.cells)
                for cell, digit in link.eliminations:
                    trial[cell].discard(digit)
                for cell, digit in link.placements:
                    place(board, trial, cell, digit)
            assert sentence(step, puzzle).startswith(
                f"contradiction: if {board.position(step.cells[0])} were"
            )
        for cell, digit in step.placements:
            place(board, marks, cell, digit)
        for cell, digit in step.eliminations:
            marks[cell].discard(digit)
    links = {link.technique for step in steps for link in getattr(step, "chain", ())}
    assert "naked single" in links
    assert ("locked candidates" in links) == is_hard


def test_a_solve_that_guessed_names_no_easier_technique_as_its_hardest():
    explanation = sl.explain(HARD)
    assert (explanation.guesses > 0, explanation.hardest) == (True, "guess")
    assert "hardest technique" not in str(explanation)


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        (rules.Quadruple("r1c1 r1c2 r2c1 r2c2", [1, 2, 3, 4]), (1, 2, 3, 4)),
        (rules.Nabner("r1c1 r2c2 r3c3 r4c4 r5c5"), (1, 3, 5, 7, 9)),
    ],
    ids=str,
)
def test_a_rule_of_several_primitives_strikes_all_that_no_filling_has(rule, left):
    marks = Marks(sl.Puzzle(sl.Board.classic(9)).with_rules(rule))
    (step,) = Elimination(searched_rules)(marks)
    assert set(step.eliminations) == set(product(step.cells, set(range(1, 10)) - set(left)))


def test_guesses_for_lack_of_time_are_said_to_be(monkeypatch):
    monkeypatch.setattr(Oracle, "share_left", 0.4)
    explanation = sl.explain(next(sl.generate(seed=5, level="search")))
    assert (explanation.hardest, "no time" in explanation.message) == ("guess", True)
