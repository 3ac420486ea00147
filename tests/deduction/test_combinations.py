"""Steps that use a rule's combinations together with the units that it lies in."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import Step
from sudokulab.core.rule import BUILT_IN
from sudokulab.deduction import fillings, ladder
from sudokulab.deduction.contradiction import Contradiction
from sudokulab.deduction.words import sentence
from sudokulab.encodings import model

from rule_strategies import BOARD, brute_force, instances

NINE = sl.Puzzle(sl.Board.classic(9))
TECHNIQUES = ["combinations", "needed digit", "confined digit", "spared digit", "two rules"]


class AtMostSeven(rules.Rule):
    """Its lowering has an auxiliary variable, with more values than there are digits."""

    def holds(self, values):
        return sum(values) <= 7


@model.register(AtMostSeven)
def _(rule, cells, side):
    total = model.Auxiliary(0, 30)
    yield model.Linear((*cells, total), [1] * len(cells) + [-1], 0)
    yield model.Linear((total,), [1], 7, "<=")


def said(technique, stated, candidates=(), **options):
    """The technique's steps on an empty 9x9, after each rule has been propagated alone."""
    puzzle = NINE.with_rules(*stated)
    marks, techniques = Marks(puzzle), ladder.techniques(**options)
    for cell, digits in dict(candidates).items():
        for digit in set(range(1, 10)) - set(digits):
            marks.eliminate(cell, digit)
    for step in techniques["rule"](marks):
        for candidate in step.eliminations:
            marks.eliminate(*candidate)
    return [sentence(step, puzzle) for step in techniques[technique](marks)]


def test_an_arrow_repeats_no_digit_in_a_box():
    assert said("combinations", [rules.Arrow("r1c4 r1c3 r2c2 r3c1")]) == [
        "Arrow 1 at r1c4 r1c3 r2c2 r3c1 removes 3,4,5 from r1c4; 7 from r1c3, r2c2 and r3c1, "
        "as no way to fill its cells has them without a repeat in row 1 or box 1"
    ]


def test_a_sum_may_repeat_a_digit_where_no_group_forbids_it():
    total = rules.Sum("r1c3 r2c4", 4)
    assert said("combinations", [total]) == []
    assert said("combinations", [total, rules.Cage("r1c3 r1c4 r2c4")]) == [
        "Sum 4 at r1c3 r2c4 removes 2 from r1c3 and r2c4, as no way to fill its cells has them "
        "without a repeat in Cage at r1c3 r1c4 r2c4"
    ]


def test_a_digit_that_every_combination_needs_leaves_the_rest_of_the_row():
    assert said("needed digit", [rules.Cage("r1c3 r1c4 r1c5", 8)]) == [
        "needed digit: every way to fill Cage 8 at r1c3 r1c4 r1c5 has 1 in r1c3, r1c4 or r1c5, "
        "which removes 1 from r1c1, r1c2, r1c6, r1c7, r1c8 and r1c9"
    ]


def test_a_rule_with_an_auxiliary_variable_needs_digits_too():
    assert said("needed digit", [AtMostSeven("r1c3 r1c4 r1c5")]) == [
        "needed digit: every way to fill AtMostSeven at r1c3 r1c4 r1c5 has each of 1,2 in "
        "r1c3, r1c4 or r1c5, which removes 1,2 from r1c1, r1c2, r1c6, r1c7, r1c8 and r1c9"
    ]


def test_a_digit_with_no_other_place_picks_the_combination():
    no_nine = dict.fromkeys(range(2, 9), range(1, 9))
    assert said("confined digit", [rules.Cage("r1c1 r1c2", 14)], no_nine) == [
        "confined digit: 9 in row 1 lies in r1c1 and r1c2, so Cage 14 at r1c1 r1c2 must have it "
        "there, which removes 6,8 from r1c1 and r1c2"
    ]


def test_a_combination_may_not_empty_a_cell_that_sees_it():
    assert said("spared digit", [rules.Cage("r1c1 r1c2", 5)], {8: (1, 4)}) == [
        "spared digit: Cage 5 at r1c1 r1c2 must leave one of 1,4 for r1c9, "
        "which removes 1,4 from r1c1 and r1c2"
    ]


def test_two_cages_in_a_row_are_filled_together():
    assert said("two rules", [rules.Cage("r1c1 r1c2", 5), rules.Cage("r1c8 r1c9", 6)]) == [
        "two rules: Cage 5 at r1c1 r1c2 and Cage 6 at r1c8 r1c9 together remove 1,4 from r1c1 and "
        "r1c2; 2,4 from r1c8 and r1c9, as no way to fill the cells of both has them without a "
        "repeat in row 1"
    ]


def test_a_rule_on_many_open_cells_is_not_searched():
    row = " ".join(f"r1c{column}" for column in range(1, 10))
    assert said("combinations", [rules.Sum(f"{row} r2c1", 46)]) == []


def test_a_search_that_gives_up_removes_nothing(monkeypatch):
    monkeypatch.setattr(fillings, "_MOST_NODES", 0)
    cages = [rules.Cage("r1c1 r1c2", 5), rules.Cage("r1c8 r1c9", 6)]
    assert [said(technique, cages) for technique in TECHNIQUES] == [[]] * 5


def test_the_techniques_stop_when_there_is_no_time():
    assert said("needed digit", [rules.Cage("r1c1 r1c2", 3)], has_time=lambda: False) == []


def test_the_links_of_a_contradiction_in_words():
    step = Contradiction("contradiction", (1,), (80,), (), (), ((80, 1),))
    step.chain = (
        Step("locked candidates", (2,), (0, 1), ("box 1", "row 1"), (), ((5, 2),)),
        Step("naked pair", (3, 4), (5, 6), ("row 1",), (), ((7, 3),)),
        Step("combinations", (), (7, 8), ("the arrow", "row 1"), (), ((8, 5),)),
        Step("combinations", (), (8, 17), ("the sum", "box 3")),
    )
    assert sentence(step, NINE) == (
        "contradiction: if r9c9 were 1, then 2 in box 1 lies in row 1, which removes 2 from r1c6; "
        "the pair 3,4 in r1c6 and r1c7 removes 3 from r1c8; "
        "the arrow, without a repeat in row 1, removes 5 from r1c9; "
        "the sum cannot be kept without a repeat in box 3. So r9c9 is not 1"
    )


@pytest.mark.parametrize("name", BUILT_IN)
@settings(max_examples=6)
@given(data=st.data())
def test_no_technique_removes_a_digit_of_any_solution(name, data):
    other = BUILT_IN[data.draw(st.sampled_from(["Cage", "Arrow", "Renban", "Sum"]))]
    stated = data.draw(instances(BUILT_IN[name])), data.draw(instances(other))
    puzzle = sl.Puzzle(BOARD).with_rules(*stated)
    if not (solutions := sorted(brute_force(puzzle))):
        return
    kept = data.draw(st.lists(st.sampled_from(solutions), min_size=1, max_size=4))
    marks = Marks(puzzle)
    for cell, digit in product(BOARD.cells, BOARD.digits):
        if all(grid[cell] != digit for grid in kept) and data.draw(st.booleans()):
            marks.eliminate(cell, digit)
    techniques = ladder.techniques()
    for step in (step for technique in TECHNIQUES for step in techniques[technique](marks)):
        assert all(grid[cell] != digit for grid in kept for cell, digit in step.eliminations)
