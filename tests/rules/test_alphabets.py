"""An alphabet of numbers, such as 0 to 8, says what the digits are worth to every rule."""

import json
import pickle
from dataclasses import replace
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.shuffle import Shuffle
from sudokulab.deduction import elimination
from sudokulab.encodings import model

from helpers import all_4x4_grids

FROM_ZERO = sl.parse("." * 81, alphabet="0-8")
SMALL = sl.parse("." * 16, alphabet="0-3")
ONE, TWO, THREE = "r1c1", "r1c1 r1c2", "r1c1 r1c2 r1c3"
ROW = f"{THREE} r1c4"

# Each rule on a 4x4 with the digits 0 to 3, and every way to fill its cells, worked out by hand.
FILLINGS = [
    (rules.Cage(TWO, 3), "03 30 12 21"),
    (rules.Cage(THREE, 3), "012 021 102 120 201 210"),
    (rules.Sum("r1c1 r2c3", 1), "01 10"),
    (rules.Odd(ONE), "1 3"),
    (rules.Even(ONE), "0 2"),
    (rules.Ratio("r1c1 r2c3"), "00 12 21"),
    (rules.XV(TWO, 5), "23 32"),
    (rules.Arrow("r1c1 r1c2 r2c3"), "101 202 211 303"),
    (rules.Quadruple(TWO, (0, 3)), "03 30"),
    (rules.Sandwich(ROW, 3), "0123 0213 3120 3210"),
    (rules.Sandwich(ROW, 1), "0132 3102 2013 2310"),
    (rules.XSum(ROW, 3), "2103 2130"),
    (rules.Index(ROW, 2), "2103 2130 0213 0231 1203 1230 3201 3210 0321 1320"),
    (rules.Thermometer(THREE), "012 013 023 123"),
    (rules.WeightedSum(TWO, [10, 1], 30), "30"),
    (rules.Allowed(TWO, [(0, 1), (3, 4)]), "01"),
    (rules.Regular(TWO, {("a", 0): "b", ("b", 3): "c"}, "a", ["c"]), "03"),
    (
        rules.AnyOf(rules.Cage(TWO, 1), rules.AllOf(rules.Odd(ONE), rules.Odd("r1c2"))),
        "01 10 13 31",
    ),
]


def fillings(puzzle, rule, backend):
    cells = [puzzle.board.cell(*at) for at in rule.cells]
    result = sl.solve(puzzle.with_rules(rule), backend, limit=300)
    return {"".join(puzzle.symbol(grid[cell]) for cell in cells) for grid in result.solutions}


@pytest.mark.parametrize("backend", ["reference", "pysat", "cp"])
@pytest.mark.parametrize(("rule", "expected"), FILLINGS, ids=str)
def test_a_rule_reads_the_values_of_its_digits(rule, expected, backend):
    assert fillings(SMALL, rule, backend) == set(expected.split())


def test_a_users_rule_and_its_lowering_are_given_values():
    class Product(rules.Rule):
        def holds(self, values):
            return values[0] * values[1] == 0

    class Lowered(Product):
        pass

    model.register(Lowered)(lambda _, cells, side: [model.Table(cells, lambda a, b: a * b == 0)])
    for kind in (Product, Lowered):
        assert fillings(SMALL, kind(TWO), "pysat") == {"01", "02", "03", "10", "20", "30"}


def test_the_board_says_what_its_digits_are_worth():
    cage = rules.Cage(TWO, 3)
    puzzle = FROM_ZERO.with_rules(cage)
    assert (puzzle.board.lowest, FROM_ZERO.board) == (0, sl.Board.classic(9))
    assert puzzle != sl.parse("." * 81).with_rules(cage)
    by_board = sl.Puzzle(replace(sl.Board.classic(9), lowest=0).with_rules(cage))
    assert (by_board, by_board.alphabet) == (puzzle, tuple("012345678"))
    assert FROM_ZERO.with_rules(rules.Diagonal()).board.lowest == 0
    assert sl.Puzzle(replace(sl.Board.classic(9), lowest=0)).board.lowest == 0
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle
    assert sl.check(SMALL.with_rules(rules.Cage(TWO, 1)), all_4x4_grids()[0]) is None


def test_only_a_puzzle_that_needs_it_is_written_in_version_3():
    for rule, version in [(rules.Thermometer(TWO), 1), (rules.Cage(TWO, 3), 3)]:
        text = sl.write(puzzle := FROM_ZERO.with_rules(rule), "json")
        assert (json.loads(text)["version"], sl.parse(text)) == (version, puzzle)
    with pytest.raises(sl.RefusedError, match="do not start at 1"):
        sl.write(puzzle, "fpuzzles")


def test_a_shuffle_keeps_the_values():
    puzzle = SMALL.with_rules(
        rules.Cage(TWO, 1), rules.AnyOf(rules.Sum("r3c1", 3), rules.Diagonal())
    )
    shuffle = Shuffle.drawn(puzzle.board, Random(1))
    found = map(shuffle.undo, sl.solve(shuffle.apply(puzzle), limit=300).solutions)
    assert set(found) == set(sl.solve(puzzle, "reference", limit=300).solutions) != set()


@pytest.mark.parametrize(
    ("alphabet", "status"), [("A-I", "solved"), ("987654321", "error"), ("ABCDEFGH1", "error")]
)
def test_letters_count_from_one_and_scrambled_numbers_have_no_order(alphabet, status):
    puzzle = sl.parse("." * 81, alphabet=alphabet).with_rules(rules.Thermometer(TWO))
    assert sl.solve(puzzle, limit=1).status == status


def test_an_explanation_speaks_of_values():
    puzzle = sl.parse("." * 16, alphabet="0-3").with_rules(rules.Cage(THREE, 3))
    named = [name for name, _ in elimination.implied(puzzle.board)]
    assert "the sum of 3 that the cages and units leave for r1c4" in named
    line = rules.RegionSum("r1c1 r1c2 r1c3")
    assert [name for name, _ in elimination.stated(SMALL.with_rules(line).board)] == [str(line)]
