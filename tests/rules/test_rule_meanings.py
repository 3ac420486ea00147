"""A rule means what it says: by literal examples, and whatever a user derives from it."""

import json
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from random import Random

import numpy as np
import pytest
from ortools.sat.python import cp_model
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import BUILT_IN
from sudokulab.core.shuffle import Shuffle
from sudokulab.encodings import cnf, cpsat, variables

from helpers import SMALL, all_4x4_grids, digits
from rule_examples import EXAMPLES, first_example

EMPTY = sl.Puzzle(sl.Board.classic(4))
LAYOUT = "aaab cabb ccdb cddd"
DIAGONAL = "r1c1 r2c2 r3c3 r4c4"


def cases(example):
    """Each filling as a puzzle on a board with these rules and no others, and its verdict."""
    classic = sl.Board.classic(9)
    parts = [rule for rule, _ in classic.with_rules(*example.rules).scopes[27:]]
    cells = [classic.cell(*at) for at in rules.at(example.cells)]
    bare = sl.Puzzle(sl.Board(9, (3, 3), tuple(parts)))
    for verdict, texts in [(True, example.hold), (False, example.fail)]:
        for text in texts.split():
            yield text, bare.with_givens(dict(zip(cells, digits(text), strict=True))), verdict


def by_definition(puzzle):
    read = [(rule, [puzzle.givens[c] for c in cells]) for rule, cells in puzzle.board.scopes]
    return all(rule.allows(values) if 0 in values else rule.holds(values) for rule, values in read)


@lru_cache(1)
def loaded(kind, board):
    formula = cnf.encode(sl.Puzzle(board), variables=kind)
    return formula, Glucose4(bootstrap_with=formula.clauses)


def by_cnf(kind, puzzle):
    """The fillings of one example share a formula, and are assumptions."""
    formula, solver = loaded(kind, puzzle.board)
    given = (formula.x.holds(cell, puzzle.givens[cell]) for cell in puzzle.given_cells)
    return solver.solve(list(chain(*given)))


def by_cpsat(puzzle):
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal, solver.parameters.num_workers = False, 1
    return solver.solve(cpsat.encode(puzzle).model) == cp_model.OPTIMAL


@pytest.mark.parametrize(
    "judge", [by_definition, by_cpsat, *(partial(by_cnf, name) for name in variables.registry)]
)
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: str(example.rules[0]))
def test_the_literal_examples(example, judge):
    assert [text for text, puzzle, holds in cases(example) if judge(puzzle) != holds] == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_rule_has_examples_that_hold_and_that_fail(name):
    assert type(first_example(BUILT_IN[name])).__name__ == name


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rules.EqualSums("r1c1 r1c2 r1c3", -1), "split must be a whole number from 1 to 2"),
        (lambda: rules.EqualSums("r1c1 r1c2 r1c3", 3), "from 1 to 2, not 3"),
        (lambda: rules.Arrow("r1c1 r1c2", 0), "circle must be"),
        (lambda: rules.Arrow("r1c1 r1c2", 2), "circle must be"),
        (lambda: rules.Index("r1c1 r1c2", 3), "from 1 to 2"),
        (lambda: rules.Cage("r1c1 r1c2 r1c1", 5), "has a cell twice"),
        (lambda: rules.Renban("r1c1 r1c2 r1c1"), "has a cell twice"),
        (lambda: rules.Thermometer("r1c1 r1c2 r1c1"), "has a cell twice"),
        (lambda: rules.XV("r1c1 r1c1"), "has a cell twice"),
        (lambda: rules.Cage("r1c1", 0), "at least 1, not 0"),
        (lambda: rules.Sum("r1c1", "3"), "not '3'"),
        (lambda: rules.Sum("r1c1", 2.5), "not 2.5"),
        (lambda: rules.Sum("r1c1", float("inf")), "not inf"),
        (lambda: rules.Sum("r1c1", 10**400), "whole number"),
        (lambda: rules.Cage(5, "r1c1"), "Expected cells"),
        (lambda: rules.Sum("r1c1", None), "not None"),
        (lambda: rules.Ratio("r1c1 r1c2", 0), "at least 1"),
        (lambda: rules.Difference("r1c1 r1c2", -1), "at least 0"),
        (lambda: rules.Entropic("r1c1 r1c2", 0), "at least 1"),
        (lambda: rules.Quadruple("r1c1 r1c2", (-1,)), "each of digits"),
        (lambda: rules.Quadruple("r1c1 r1c2", 12), "a list of numbers"),
        (lambda: rules.Quadruple("r1c1", (1, 2)), "more digits than cells"),
        (lambda: rules.Unmarked("r1c1 r1c2", sums="5"), "each of sums"),
        (lambda: rules.Unmarked("r1c1"), "cannot have 1 cells"),
        (lambda: rules.AllDifferent("r1c1 r1c2", 3), "is text"),
        (lambda: EMPTY.with_rules(rules.Sandwich("r1c1 r1c2 r1c3", 2)), "whole line of 4"),
    ],
)
def test_nonsense_is_refused_when_the_rule_is_made(make, message):
    with pytest.raises(sl.InputError, match=message):
        make()


def test_numbers_of_any_type_become_plain():
    made = rules.Cage("r1c1 r1c2", np.int64(3)), rules.Quadruple("r2c1 r2c2", [3.0, np.uint8(4)])
    assert made == (rules.Cage("r1c1 r1c2", 3), rules.Quadruple("r2c1 r2c2", (3, 4)))
    assert sl.parse(sl.write(EMPTY.with_rules(*made), "json")).board.extra_rules == made


class Product:
    def holds(self, values):
        return values[0] * values[1] == np.sum(self.product)


class InAnAttribute(Product, rules.Cage):
    def __init__(self, cells, product):
        super().__init__(cells)
        self.product = product


class InASlot(InAnAttribute):
    __slots__ = ("product",)


class InAnArray(InAnAttribute):
    def __init__(self, cells, product):
        super().__init__(cells, np.array([product, 0]))


@dataclass(frozen=True)
class InAFieldThatIsNotCompared(Product, rules.Rule):
    product: int = field(compare=False)


@pytest.mark.parametrize("kind", [InAnAttribute, InASlot, InAnArray, InAFieldThatIsNotCompared])
def test_rules_that_differ_share_no_cache(kind):
    puzzles = [EMPTY.with_rules(kind("r1c1 r1c2", product)) for product in (2, 12, 5)]
    assert puzzles[0].board != puzzles[1].board
    results = sl.solve_many(puzzles, limit=99)
    found = [{grid[:2] for grid in result.solutions} for result in results]
    assert found == [{(1, 2), (2, 1)}, {(3, 4), (4, 3)}, set()]
    assert [sl.check(puzzle, digits("1234341221434321")) is None for puzzle in puzzles[:2]] == [
        True,
        False,
    ]


class AtMostFive:
    def holds(self, values):
        return sum(values) <= 5


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_subclass_with_its_own_definition_inherits_nothing_that_depends_on_the_old(name):
    parent = first_example(BUILT_IN[name])
    given = [value for key, value in vars(parent).items() if key not in ("cells", "name")]
    arguments = ["r1c1 r2c3 r3c2", *(1 if type(value) is int else value for value in given)]
    if parent.inner_rules:
        arguments = [rules.Renban(arguments[0])]
    rule = type("Mine", (AtMostFive, type(parent)), {})(*arguments)
    expected = {grid for grid in all_4x4_grids() if grid[0] + grid[6] + grid[9] <= 5}
    for spec in ("pysat", "cpsat", "reference"):
        assert set(sl.solve(EMPTY.with_rules(rule), spec, limit=300).solutions) == expected


def test_pruning_is_inherited_where_it_was_written_for_the_definition():
    class Template(rules.Rule):
        def allows(self, partial):
            return 9 not in partial

    class First(Template):
        def holds(self, values):
            return max(values) < 5

    class Renamed(First):
        pass

    class Redefined(First):
        def holds(self, values):
            return True

    verdicts = [kind("r1c1 r1c2").allows([9, 0]) for kind in (First, Renamed, Redefined)]
    assert verdicts == [False, False, True]


def test_pruning_is_not_inherited_from_a_mixin_with_another_definition():
    class Mixin(AtMostFive):
        def allows(self, partial):
            return sum(partial) <= 5

    class Any(Mixin, rules.Rule):
        def holds(self, values):
            return True

    assert sl.solve(EMPTY.with_rules(Any("r1c1 r1c2 r1c3")), limit=300).count == 288


class NotItsRow(rules.Rule):
    def holds(self, values):
        return all(digit != cell.row for digit, cell in zip(values, self.cells, strict=True))


@pytest.mark.parametrize("spec", ["pysat", "reference"])
def test_a_shuffle_keeps_the_meaning_of_a_rule_that_reads_its_positions(spec):
    puzzle = EMPTY.with_rules(NotItsRow("r1c2 r2c2"))
    expected = {grid for grid in all_4x4_grids() if grid[1] != 1 and grid[5] != 2}
    for seed in range(6):
        shuffle = Shuffle.drawn(puzzle.board, Random(seed))
        found = sl.solve(shuffle.apply(puzzle), spec, limit=300).solutions
        assert set(map(shuffle.undo, found)) == expected


@pytest.mark.parametrize("name", ["region 1", "box 1", "row 1", "column 9"])
@pytest.mark.parametrize("layout", [LAYOUT, [None] * 16])
def test_a_name_does_not_make_a_rule_part_of_the_layout(name, layout):
    mine, jigsaw = rules.AllDifferent(DIAGONAL, name), EMPTY.board.with_regions(layout)
    for board in (EMPTY.board.with_rules(mine).with_regions(layout), jigsaw.with_rules(mine)):
        stored = sl.parse(sl.write(sl.Puzzle(board), "json")).board
        for each in (board, stored):
            assert (each.extra_rules, each.regions) == ((mine,), jigsaw.regions)
            assert mine in each.with_regions("aabb aabb ccdd ccdd").rules
        assert "extraregion" in sl.write(sl.Puzzle(board), "fpuzzles")


def test_a_usual_box_beside_a_jigsaw_is_an_extra_rule():
    box = rules.AllDifferent("r1c1 r1c2 r2c1 r2c2", "box 1")
    board = EMPTY.board.with_regions(LAYOUT).with_rules(box)
    assert (len(board.regions), board.extra_rules) == (4, (box,))
    assert sl.solve(sl.Puzzle(board.with_regions([None] * 16)), limit=999).count == 288
    assert sl.parse(sl.write(sl.Puzzle(board), "json")).board == board


def test_a_region_sum_does_not_pass_over_regions_that_are_only_named():
    latin = sl.Puzzle(EMPTY.board.with_regions([None] * 16))
    with pytest.raises(sl.InputError, match="A name makes no region"):
        latin.with_rules(rules.AllDifferent(DIAGONAL, "region 1"), rules.RegionSum("r1c1 r1c2"))


def test_without_takes_the_unit_and_leaves_its_namesake():
    mine = rules.AllDifferent(DIAGONAL, "row 1")
    board = EMPTY.board.with_rules(mine)
    assert board.without("row 1").rules == (*EMPTY.board.rules[1:], mine)
    assert board.without("row 1").without("row 1").extra_rules == ()
    assert sl.implied(board, "row 1")


def test_a_jigsaw_that_was_stored_with_a_namesake_keeps_its_regions():
    record = json.loads(sl.write(sl.Puzzle(EMPTY.board.with_regions(LAYOUT)), "json"))
    record["rules"].append({"kind": "AllDifferent", "cells": DIAGONAL, "name": "region 1"})
    board = sl.parse(record).board
    assert (len(board.regions), len(board.extra_rules)) == (4, 1)


def fpuzzle(side, **keys):
    return {"size": side, "grid": [[{} for _ in range(side)] for _ in range(side)], **keys}


def test_nonconsecutive_bans_a_difference_of_one_whatever_the_dots_say():
    dots = [{"cells": ["R1C1", "R1C2"], "value": "2"}]
    assert sl.solve(fpuzzle(6, nonconsecutive=True, difference=dots), limit=99).count == 32


def test_a_region_sum_skips_cells_that_lie_in_no_region():
    def count(line):
        data = fpuzzle(4, regionsumline=[{"lines": [line.split()]}])
        for row in data["grid"][:2]:
            row[2:] = [{"region": None}] * 2
        return sl.solve(data, limit=999).count

    assert count("R1C2 R1C3") == count("R1C2 R1C3 R2C3 R2C2") == 288
    assert count("R2C2 R2C3 R3C3") == sum(grid[5] == grid[10] for grid in all_4x4_grids())


@pytest.mark.parametrize(
    ("cells", "clue"),
    [
        ("r1c2 r2c1", ("R0C3", "DL")),
        ("r4c2 r3c3 r2c4", ("R5C1", "UR")),
        ("r4c4", ("R3C5", "DL")),
        ("r1c4", ("R0C3", "DR")),
        ("r1c1 r2c2 r3c3", None),
        ("r2c2 r3c3 r4c4", None),
        ("r1c1 r1c2 r1c3 r1c4", None),
        ("r1c1 r3c3", None),
        ("r1c3 r2c2 r3c3", None),
        ("r1c2", None),
    ],
)
def test_only_a_whole_diagonal_is_written_as_a_little_killer(cells, clue):
    puzzle = sl.parse(SMALL).with_rules(rules.Sum(cells, 4))
    if clue:
        (item,) = json.loads(sl.write(puzzle, "fpuzzles"))["littlekillersum"]
        assert (item["cell"], item["direction"]) == clue
    else:
        with pytest.raises(sl.RefusedError, match="not a whole diagonal"):
            sl.write(puzzle, "fpuzzles")


def test_whispers_without_a_difference_get_half_the_side():
    for value in (None, "", 0):
        data = fpuzzle(6, whispers=[{"lines": [["R1C1", "R1C2"]], "value": value}])
        assert sl.parse(data).board.extra_rules == (rules.Whispers("r1c1 r1c2", 3),)
