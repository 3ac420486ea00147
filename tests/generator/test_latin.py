"""Latin squares are drawn with equal chances, and balanced holes are even over the lines."""

from collections import Counter
from itertools import combinations, product

import pytest

import sudokulab as sl


def has_subsquare(square, side):
    pairs = list(combinations(range(side), 2))
    return any(
        (square[a * side + c], square[a * side + d]) == (square[b * side + d], square[b * side + c])
        for (a, b), (c, d) in product(pairs, pairs)
    )


def squares(side, count):
    return [puzzle.givens for puzzle in sl.generate(side, latin=True, fill=1, count=count, seed=1)]


def test_order_5_has_the_known_share_without_a_2x2_subsquare():
    """Of the 161,280 squares, 17,280 have none. The margin is three standard errors."""
    share = sum(not has_subsquare(square, 5) for square in squares(5, 6000)) / 6000
    assert share == pytest.approx(17_280 / 161_280, abs=0.012)


def test_the_576_squares_of_order_4_are_equally_likely():
    """Chi-squared on 575 degrees of freedom passes 685 once in a thousand times."""
    counts = Counter(squares(4, 5760))
    assert len(counts) == 576
    assert sum((count - 10) ** 2 / 10 for count in counts.values()) < 685


@pytest.mark.parametrize(
    ("side", "latin", "holes"), [(7, True, 19), (30, True, 351), (9, False, 32)]
)
def test_balanced_holes(side, latin, holes):
    first, second = sl.generate(side, latin=latin, balanced=True, fill=0.61, count=2, seed=1)
    blank = [cell for cell, digit in enumerate(first.givens) if not digit]
    assert len(blank) == holes
    for lines in (Counter(cell // side for cell in blank), Counter(cell % side for cell in blank)):
        assert (len(lines), set(lines.values())) == (side, {holes // side, holes // side + 1})
    assert first.given_cells != second.given_cells


def test_what_is_written_reads_back_without_boxes(cli):
    for size in (5, 9, 30):
        made = cli("generate", "--latin", "--balanced", "--size", size, "--fill", 0.8, "--seed", 1)
        puzzle = sl.parse(made.out)
        assert (puzzle.board.box, sl.solve(puzzle, limit=1).status) == ((1, size), "solved")
    unique = cli("generate", "--box", "none", "--size", 5, "--seed", 1).out
    assert unique == cli("generate", "--latin", "--size", 5, "--seed", 1).out
    assert sl.solve(unique).status == "unique"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"balanced": True}, "needs fill"),
        ({"balanced": True, "fill": 0.5, "symmetry": "mirror"}, "symmetry"),
        ({"balanced": True, "fill": 0.5, "board": sl.Board.multigrid("samurai")}, "one square"),
        ({"latin": True, "box": "2x3"}, "without boxes"),
    ],
)
def test_options_that_do_not_go_together(options, message):
    with pytest.raises(sl.UsageError, match=message):
        sl.generate(**options)
