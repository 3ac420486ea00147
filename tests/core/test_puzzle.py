import pickle
from importlib import import_module
from itertools import product

import numpy as np
import pytest

import sudokulab as sl
from sudokulab.encodings import cnf

from helpers import EASY, EASY_SOLUTION, all_4x4_grids, digits


@pytest.mark.parametrize(
    ("side", "box"),
    [(4, (2, 2)), (6, (2, 3)), (8, (2, 4)), (9, (3, 3)), (12, (3, 4)), (16, (4, 4)), (25, (5, 5))],
)
def test_boxes_are_squarest_and_wider_than_high(side, box):
    board = sl.Board.classic(side)
    assert board.box == box
    assert len(board.units) == 3 * side
    assert all(len(units) == 3 for units in board.units_of)


def test_geometry_of_a_6x6():
    board = sl.Board.classic(6)
    assert board.units[12:15] == (
        (0, 1, 2, 6, 7, 8),
        (3, 4, 5, 9, 10, 11),
        (12, 13, 14, 18, 19, 20),
    )
    assert (board.cell(2, 3), str(board.position(8))) == (8, "r2c3")


def test_6x6_with_a_fixed_first_row_has_the_published_count():
    result = sl.solve("123456" + "." * 30, "reference", limit=50_000)
    assert (result.count, result.exhausted) == (39_168, True)


def test_boards_are_cache_keys_and_travel():
    board = sl.Board.classic(6, (3, 2))
    assert pickle.loads(pickle.dumps(board)) is board
    assert len({board, sl.Board.classic(6), sl.Board.classic(6, (2, 3))}) == 2


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sl.Board.classic(401), "limit of 1 to 400"),
        (lambda: sl.Board.classic(10**12), "limit of 1 to 400"),
        (lambda: sl.parse(EASY).with_givens({(1, 3): 4}), "is no cell"),
        (lambda: sl.Board.classic(9, (2, 4)), "do not fit"),
        (lambda: sl.Puzzle(sl.Board.classic(4), [0] * 15), "15 cells, but a 4x4 needs 16"),
        (lambda: sl.Puzzle(sl.Board.classic(4), [0] * 15 + [5]), "r4c4 holds 5"),
        (lambda: sl.Puzzle(sl.Board.classic(4), [1.5] * 16), "whole numbers"),
        (lambda: sl.Puzzle(sl.Board.classic(4), None, [[0, 1]] * 16), "r1c1 holds 0"),
    ],
)
def test_what_is_no_puzzle(build, message):
    with pytest.raises(sl.InputError, match=message):
        build()


def test_numpy_integers_become_plain_ones():
    puzzle = sl.Puzzle(sl.Board.classic(9), np.array(digits(EASY), np.uint8))
    assert {type(digit) for digit in puzzle.givens} == {int}


def test_a_puzzle_has_one_form():
    board, every = sl.Board.classic(4), range(1, 5)
    assert sl.Puzzle(board, None, [[2]] + [every] * 15) == sl.Puzzle(board, [2] + [0] * 15)
    assert list(sl.Puzzle(board, [2] + [0] * 15, [[1, 3]] + [every] * 15).allowed(0)) == []


def test_the_checker_accepts_exactly_the_288_grids():
    empty = sl.Puzzle(sl.Board.classic(4))
    tops, bottoms = ({grid[half] for grid in all_4x4_grids()} for half in (slice(8), slice(8, 16)))
    accepted = {a + b for a, b in product(tops, bottoms) if sl.check(empty, a + b) is None}
    assert accepted == set(all_4x4_grids())
    assert len(accepted) == 288


@pytest.mark.parametrize(
    ("grid", "fault"),
    [
        (EASY_SOLUTION[:80], "80 cells"),
        ("0" + EASY_SOLUTION[1:], "r1c1 holds 0, which is not a digit"),
        (EASY_SOLUTION.translate(str.maketrans("12", "21")), "not the given"),
        ("536478" + EASY_SOLUTION[6:], "r1c3 and r5c3 both hold 6 in column 3"),
    ],
)
def test_the_checker_names_the_fault(grid, fault):
    assert fault in sl.check(sl.parse(EASY), digits(grid))


def test_the_checker_knows_boxes_and_candidates():
    board = sl.Board.classic(4)
    assert "box 1" in sl.check(sl.Puzzle(board), digits("1234234134124123"))
    marked = sl.Puzzle(board, None, [[2, 3]] + [range(1, 5)] * 15)
    assert "not a candidate" in sl.check(marked, digits("1234432131422413"))


@pytest.mark.parametrize(
    ("text", "alphabet"), [("00" + "." * 254, "0-F"), ("WW" + "." * 14, "WORD")]
)
def test_a_clash_is_named_in_the_puzzles_own_symbols(text, alphabet):
    assert f"both hold {text[0]} in row 1" in sl.solve(sl.parse(text, alphabet=alphabet)).message


def test_regions_may_come_in_rows():
    rows, board = ["aaab", "cabb", "ccdb", "cddd"], sl.Board.classic(4)
    flat = board.with_regions("".join(rows))
    assert board.with_regions(rows) == board.with_regions(map(list, rows)) == flat != board


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: import_module("sudokulab.encodings.cnf").encode("." * 16),
        lambda: import_module("sudokulab.encodings.cpsat").encode("." * 16),
        lambda: import_module("sudokulab.encodings.exact_cover").encode(sl.Board.classic(4)),
        lambda: sl.check("." * 16, [1] * 16),
        lambda: sl.parse("." * 16, box=2),
        lambda: sl.solve("." * 16, None),
        lambda: sl.Board.classic(4).with_rules([sl.rules.Diagonal()]),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_a_message(mistake):
    with pytest.raises(sl.UsageError):
        mistake()


@pytest.mark.parametrize("box", ["1x10", "10x1"])
def test_boxes_that_are_lines_state_nothing_twice(box):
    puzzle = sl.parse("." * 100, box=box)
    assert (len(puzzle.board.units), len(cnf.encode(puzzle).clauses)) == (20, 13_800)
    assert len(puzzle.board.without("row 1", "column 1").units) == 19
    assert sl.implied(puzzle.board, "box 1")
