"""A picture must not pass one rule off as another, or hide one."""

from xml.etree import ElementTree

import sudokulab as sl
from sudokulab import rules

NINE = sl.Puzzle(sl.Board.classic(9))
ROW = [(1, column) for column in range(1, 10)]


def svg(*listed):
    return sl.write(NINE.with_rules(*listed), "svg")


def texts(*listed):
    found = ElementTree.fromstring(svg(*listed)).iter("{http://www.w3.org/2000/svg}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found}


def test_rules_without_a_mark_are_named():
    assert list(texts(rules.AntiKnight(), rules.AllXVMarked())) == [
        "Anti-knight. Every X and V is shown."
    ]


def test_a_sum_whose_digits_may_repeat_is_no_cage():
    cage, total = (kind("r3c1 r3c2 r4c1", 12) for kind in (rules.Cage, rules.Sum))
    assert ("dasharray" in svg(cage), "dasharray" in svg(total)) == (True, False)
    assert (list(texts(cage)), list(texts(total))) == (
        ["12"],
        ["Σ12", "Purple outline, not a cage: Sum."],
    )


def test_a_sum_that_stops_short_of_the_edge_is_no_outside_clue():
    assert texts(rules.Sum(ROW, 45))["Σ45"][0] < 0 < texts(rules.Sum(ROW[:3], 9))["Σ9"][0]


def test_two_clues_in_one_place_do_not_overprint():
    placed = texts(rules.Sandwich(ROW, 12), rules.XSum(ROW, 20))
    assert placed["X:20→"][1] - placed["12→"][1] >= 10


def test_a_line_shows_its_value_only_if_that_is_unusual():
    assert [list(texts(rules.Whispers(ROW[:3], value))) for value in (5, 4)] == [[], ["4"]]


def test_a_samurai_is_as_large_as_its_grids():
    picture = ElementTree.fromstring(sl.write(sl.Puzzle(sl.Board.multigrid("gattai-8")), "svg"))
    assert (picture.get("width"), picture.get("height")) == (str(33 * 36 + 16), str(21 * 36 + 16))
