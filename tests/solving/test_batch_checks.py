"""Each puzzle of a batch is judged by its own digits, pencil marks and rules."""

import numpy as np
import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends import Backend

from helpers import EASY, EASY_SOLUTION, digits


@pytest.mark.parametrize("number", [-1, -256])
def test_a_row_with_a_negative_number_is_invalid(number):
    """As a byte, -256 would be a blank."""
    givens = np.array([digits(EASY)] * 2)
    givens[0, 2] = number
    result = sl.solve_array(givens)
    assert (result.statuses.tolist(), result.counts.tolist()) == (["invalid", "unique"], [0, 1])


class IgnoresPencilMarks(Backend):
    name = "careless"

    def solutions(self, puzzle, run):
        yield digits(EASY_SOLUTION)

    def batch_solutions(self, masks, run):
        yield np.arange(len(masks)), np.array([digits(EASY_SOLUTION)] * len(masks))


def test_an_answer_of_a_batch_must_keep_the_pencil_marks():
    """The solution has a 4 in r1c3."""
    every = range(1, 10)
    puzzles = [
        sl.Puzzle(sl.Board.classic(9), digits(EASY), [every, every, marks, *[every] * 78])
        for marks in ([1, 2], [1, 4])
    ]
    results = sl.solve_many(puzzles, IgnoresPencilMarks())
    assert [(result.stop, result.count) for result in results] == [
        ("rejected", 0),
        ("exhausted", 1),
    ]


@pytest.mark.parametrize("spec", ["auto", "pysat", "pysat:reduce=false"])
def test_no_rule_carries_over_to_the_next_puzzle(spec):
    """Each comes twice, since a solver may keep a board only once it is repeated."""
    plain = sl.parse("." * 16)
    odd, caged = (plain.with_rules(rule) for rule in (rules.Odd("r1c1"), rules.Cage("r1c1", 2)))
    results = sl.solve_many([caged, caged, odd, odd, plain, plain], spec, limit=300)
    assert [result.count for result in results] == [72, 72, 144, 144, 288, 288]
