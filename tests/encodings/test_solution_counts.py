"""Literal counts for rules at the edges of what the model works out: implied sums, narrowed
domains, and groups that are not ordinary units.

The checker rejects any grid that breaks a rule, so the right count means the right solutions.
"""

import pytest

import sudokulab as sl
from sudokulab import rules

from helpers import full_grid

EMPTY = sl.Puzzle(sl.Board.classic(4))  # 288 solutions
CORNER = EMPTY.with_givens({0: 1, 1: 2})  # 24 solutions
QUICK = [
    "reference",
    "auto",
    "pysat:reduce=false",
    "pysat:variables=order",
    "cpsat",
    "cpsat:model=dual,reduce=rules",
]

with_quick_backends = pytest.mark.parametrize("spec", QUICK)
with_every_encoding = pytest.mark.parametrize("spec", [*QUICK, "mip", "smt", "minizinc"])


def count(puzzle, spec):
    result = sl.solve(puzzle, spec, limit=300)
    assert result.exhausted, result.message
    return result.count


@with_quick_backends
def test_cages_that_share_a_cell_outside_a_unit(spec):
    cages = rules.Cage("r1c1 r3c3", 5), rules.Cage("r1c2 r3c3", 6), rules.Cage("r1c3 r1c4", 7)
    assert count(EMPTY.with_rules(*cages), spec) == 6


@with_quick_backends
def test_regions_that_overlap_have_no_known_sum_together(spec):
    """The window and box 1 share r2c2, so their seven cells add up to 20 less its digit."""
    window = rules.AllDifferent("r2c2 r2c3 r3c2 r3c3", "region 5")
    cages = rules.Cage("r1c1 r1c2 r2c1", 6), rules.Cage("r2c2 r2c3", 5)
    assert count(EMPTY.with_rules(window, *cages), spec) == 14


class ProductCage(rules.Cage):
    def holds(self, values):
        return values[0] * values[1] == self.value


@with_quick_backends
def test_a_cage_with_its_own_definition_implies_no_sum(spec):
    assert count(EMPTY.with_rules(ProductCage("r1c1 r1c2", 4)), spec) == 48


@with_quick_backends
@pytest.mark.parametrize(("total", "expected"), [(19, 0), (20, 24), (21, 0)])
def test_a_sum_of_whole_units(spec, total, expected):
    two_rows = rules.Sum("r1c1 r1c2 r1c3 r1c4 r3c1 r3c2 r3c3 r3c4", total)
    assert count(CORNER.with_rules(two_rows), spec) == expected


def test_a_cage_with_too_many_sets_to_list():
    """There are 53,130 ways to choose five digits of 25. The givens force equal digits on twins."""
    board, grid = sl.Board.classic(25), full_grid(5, 5)
    twins = grid.index(grid[3], 25), 3
    cells = [0, 1, 2, *twins]
    puzzle = sl.Puzzle(board, grid).with_givens(dict.fromkeys(cells, 0))

    def status(caged):
        cage = rules.Cage(map(board.position, caged), sum(grid[cell] for cell in caged))
        return sl.solve(puzzle.with_rules(cage), "pysat:reduce=true").status

    assert (status(range(5)), status(cells)) == ("unique", "unsolvable")


@with_every_encoding
def test_equal_clues_on_lines_with_different_givens(spec):
    clues = rules.Skyscraper("r1c1 r1c2 r1c3 r1c4", 3), rules.Skyscraper("r3c1 r3c2 r3c3 r3c4", 3)
    assert count(EMPTY.with_givens({0: 1, 15: 1}).with_rules(*clues), spec) == 3


@with_quick_backends
def test_a_rule_counts_while_any_of_its_cells_is_open(spec):
    assert count(CORNER.with_rules(rules.Sum("r1c1 r2c3 r3c2", 6)), spec) == 6


@with_quick_backends
def test_a_group_smaller_than_a_unit_need_not_hold_every_digit(spec):
    group = rules.AllDifferent("r1c1 r2c3 r3c2")
    assert count(EMPTY.with_rules(group), spec) == 72
    assert count(EMPTY.with_givens({3: 1}).with_rules(group), spec) == 18


@with_every_encoding
def test_a_group_in_which_some_digit_has_no_place(spec):
    """The givens leave both cells only 3 and 4."""
    assert count(CORNER.with_rules(rules.AllDifferent("r1c3 r2c1")), spec) == 12


@with_quick_backends
def test_a_unit_whose_cells_are_not_in_reading_order(spec):
    assert count(CORNER.with_rules(rules.AllDifferent("r2c3 r4c1 r1c4 r3c2")), spec) == 4


@with_every_encoding
def test_a_renban_across_units_repeats_no_digit(spec):
    assert count(CORNER.with_rules(rules.Renban("r1c3 r2c1 r3c4")), spec) == 4


class TotalOfFive(rules.Rule):
    def holds(self, values):
        return sum(values) == 5

    def allows(self, partial):
        return sum(partial) <= 5


@with_quick_backends
def test_pruning_may_be_weaker_than_the_definition(spec):
    assert count(EMPTY.with_rules(TotalOfFive("r1c1 r1c2")), spec) == 96
