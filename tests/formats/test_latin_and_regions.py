"""Grids that have no boxes: Latin squares, and jigsaws with a map of their regions."""

import json

import pytest

import sudokulab as sl

from helpers import EASY, HARD
from samples import BARE, NESTED, OTHER, PUZZLE, notices, read


def square(side, first=1, blank="."):
    """A cyclic Latin square with a blank diagonal. Its givens clash in any boxes."""
    rows = [[blank if r == c else (r + c) % side + first for c in range(side)] for r in range(side)]
    return "\n".join(" ".join(map(str, row)) for row in rows)


def has_no_boxes(puzzle):
    return len(puzzle.board.units) == 2 * puzzle.board.side


@pytest.mark.parametrize("side", [3, 4, 5, 9, 10, 17, 21])
def test_box_none_reads_any_side(cli, side):
    (puzzle,) = read(square(side), box="none")
    assert (has_no_boxes(puzzle), puzzle.givens[:3]) == (True, (0, 2, 3))
    assert (
        cli("solve", square(side), "--box", "none", "-f", "json").records[0]["status"] == "unique"
    )


@pytest.mark.parametrize(
    "text",
    [
        f"order 6\n{square(6, 0, -1)}",
        f"Latin square no. 4\n{square(6)}",
        f"% quasigroup with holes\nN = 6;\nstart = [{square(6, blank=0)}];",
        json.dumps({"type": "latin square", "puzzle": square(6)}),
    ],
)
def test_a_file_that_says_so_is_a_latin_square(text):
    (puzzle,), said = notices(text)
    assert (has_no_boxes(puzzle), puzzle.givens[:3], "Latin" in said) == (True, (0, 2, 3), True)


def test_a_pls_file_counts_from_zero(tmp_path):
    (path := tmp_path / "a.pls").write_text(square(7, 0, -1))
    (puzzle,) = sl.read(path)
    assert (has_no_boxes(puzzle), puzzle.alphabet) == (True, tuple("0123456"))


@pytest.mark.filterwarnings("error")
def test_a_sudoku_keeps_its_boxes():
    assert read(f"order 3\n{BARE}") == read(f"order 9\n{BARE}", box="3x3") == [PUZZLE]
    assert read(f"% adapted from my Latin square model\nboard = {NESTED}") == [PUZZLE]


@pytest.mark.parametrize("backend", ["auto", "simd"])
def test_givens_that_clash_only_in_boxes_get_the_advice(backend):
    assert "Latin square, give --box none" in sl.solve(square(9), backend).message
    assert "Latin" not in sl.solve("11" + "." * 79, backend).message


REGIONS = (
    "111222333 111222333 114222333 144555666 444555666 444555666 777888999 777888999 777888999"
)


@pytest.mark.parametrize("between", ["\n", "\n\n", "\nRegions:\n"])
@pytest.mark.parametrize("labels", ["123456789", "012345678", "ABCDEFGHI"])
def test_a_map_of_regions_below_a_grid_makes_it_a_jigsaw(between, labels):
    drawn = REGIONS.replace(" ", "\n").translate(str.maketrans("123456789", labels))
    (jigsaw, last), said = notices(f"{BARE}{between}{drawn}\n\n{HARD}")
    assert (jigsaw.givens, last, "regions" in said) == (PUZZLE.givens, OTHER, True)
    assert sorted(map(str, jigsaw.board.regions[0]))[-3:] == ["r3c1", "r3c2", "r4c1"]


def test_a_map_of_regions_elsewhere_is_no_puzzle():
    assert "map of regions" in read(f"{EASY}\n{REGIONS.replace(' ', '')}\n")[1].message
    assert "Only the first" in notices(f"{EASY} {REGIONS.replace(' ', '')}")[1]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{EASY}\n#2 {HARD}", "A grid in a comment is not read"),
        (f"board = {NESTED}\nprint(board)\n\n{BARE}", "outside any list or string"),
    ],
)
def test_a_grid_that_is_passed_over_is_mentioned(text, said):
    found, notice = notices(text)
    assert (found, said in notice) == ([PUZZLE], True)
