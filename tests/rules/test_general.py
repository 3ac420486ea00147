"""The general rules and extra cells: their arguments, JSON, names and pictures."""

import json
import re
from functools import reduce

import pytest

import sudokulab as sl
from sudokulab import rules

EMPTY = sl.Puzzle(sl.Board.classic(4))
TWO = "r1c1 r1c2"
OUTSIDE = EMPTY.with_givens({0: 1, 1: 2}).with_extra_cells("r6c1 r6c2")  # 24 grids
NESTED = rules.AnyOf(
    rules.WeightedSum(TWO, [10, 1], 12),
    rules.AllOf(rules.Allowed(TWO, [(4, 3)], name="<b>"), rules.AntiKnight()),
    rules.Regular(TWO, {((0, 0), 2): None, (None, 1): (0, 0)}, (0, 0), [(0, 0)]),
)


class Low(rules.Rule):
    def holds(self, values):
        return values[0] < 3


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: rules.WeightedSum(TWO, [1], 3), "1 weights for 2 cells"),
        (lambda: rules.WeightedSum(TWO, [1, 0.5], 3), "whole number, not 0.5"),
        (lambda: rules.Allowed(TWO, [(1, 2, 3)]), r"2 cells, but the tuple \(1, 2, 3\)"),
        (lambda: rules.Allowed(TWO, [1, 2]), "a list of tuples"),
        (lambda: rules.Regular(TWO, {1: 2}, 1, [2]), "needs transitions"),
        (lambda: rules.Regular(TWO, [(0, 1, 0), (0, 1, 1)], 0, [1]), "two transitions"),
        (lambda: rules.Regular(TWO, {}, "start", "start"), "a list of states"),
        (lambda: rules.Regular(TWO, {(0, 1): 1}, 0, [2]), "leads to an accepting state"),
        (lambda: rules.AnyOf([rules.Odd("r1c1")]), "is a rule"),
        (lambda: reduce(lambda rule, _: rules.AnyOf(rule), range(99), NESTED), "limit of 24"),
        (lambda: EMPTY.with_rules(rules.AnyOf(rules.Odd("r5c1"))), "r5c1 is off"),
        (lambda: EMPTY.with_extra_cells("r1c1"), "r1c1 is no free place"),
    ],
)
def test_nonsense_is_named(make, said):
    with pytest.raises(sl.InputError, match=said):
        make()


@pytest.mark.parametrize("backend", ["reference", "pysat", "cp"])
@pytest.mark.parametrize(
    ("rule", "count"),
    [
        (rules.AnyOf(), 0),
        (rules.AllOf(), 288),
        (rules.AnyOf(rules.AllOf(), rules.Odd("r1c1")), 288),
        (rules.AnyOf(rules.Diagonal(), rules.Diagonal()), 48),  # A grid counts once.
        (rules.AllOf(rules.Minimum("r1c1"), rules.Minimum("r1c2")), 66),
        (rules.AnyOf(Low("r1c1"), Low("r1c2")), 240),
    ],
    ids=str,
)
def test_counts(rule, count, backend):
    assert sl.solve(EMPTY.with_rules(rule), backend, limit=300).count == count


def test_they_are_stored_whole_in_version_3():
    puzzle = OUTSIDE.with_rules(NESTED).with_givens({17: 3})
    record = json.loads(sl.write(puzzle, "json"))
    assert (record["version"], record["extra_cells"], record["givens"][16:]) == (
        3,
        "r6c1 r6c2",
        [0, 3],
    )
    assert record["rules"][0]["rules"][0] == {
        "kind": "WeightedSum",
        "cells": TWO,
        "weights": [10, 1],
        "total": 12,
    }
    for form in ("json", "grid", "line", "csv"):
        assert sl.parse(sl.write(puzzle, form)) == puzzle


def test_a_users_rule_inside_one_is_not_read_back():
    with pytest.raises(sl.InputError, match="not built in"):
        sl.parse(sl.write(EMPTY.with_rules(rules.AnyOf(Low("r1c1"))), "json"))


def test_extra_cells_are_part_of_a_solution():
    assert sl.count(OUTSIDE).count == 24 * 16
    puzzle = OUTSIDE.with_rules(rules.Arrow("r6c1 r1c1 r1c2"), rules.Thermometer("r6c1 r6c2"))
    assert {grid[16:] for grid in sl.solve(puzzle, limit=99).solutions} == {(3, 4)}
    assert "cells outside the grid" in sl.solve(OUTSIDE, "backtracking").message


def test_rules_of_the_whole_board_leave_extra_cells_alone():
    beside = EMPTY.with_extra_cells("r1c5").with_rules(rules.AntiKnight(), rules.Maximum("r1c4"))
    assert {grid[16] for grid in sl.solve(beside, limit=99).solutions} == {1, 2, 3, 4}


def test_the_command_prints_extra_cells_below_the_grid(cli):
    puzzle = OUTSIDE.with_givens({16: 4, 17: 3})
    assert cli("solve", sl.write(puzzle, "json"), "--limit", "1").lines[-1] == "r6c1=4  r6c2=3"


def test_the_picture_says_what_they_are():
    picture = re.sub("</text>\n<text [^>]*>", " ", sl.write(EMPTY.with_rules(*NESTED.rules), "svg"))
    assert ("10 r1c1 + r1c2 = 12" in picture, "&lt;b&gt;" in picture, "<b>" in picture) == (
        True,
        True,
        False,
    )
