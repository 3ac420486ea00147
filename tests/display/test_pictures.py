"""A picture must not pass one rule off as another, or hide one, and no two marks may overlap."""

import re
from functools import cache
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

import sudokulab as sl
from sudokulab import rules

from rule_strategies import random_rule

SVG = "{http://www.w3.org/2000/svg}"
NINE = sl.Puzzle(sl.Board.classic(9))
ROW = [(1, column) for column in range(1, 10)]


def svg(*listed):
    return sl.write(NINE.with_rules(*listed), "svg")


def texts(*listed):
    found = ElementTree.fromstring(svg(*listed)).iter(f"{SVG}text")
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


@cache
def ink(words, weight):
    """The box of the centred words in DejaVu Sans, which comes with Matplotlib, at size 1."""
    font = FontProperties(family="DejaVu Sans", weight=weight)
    corners = TextPath((0, 0), words, size=100, prop=font).vertices[:-1] / 100
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    return (left - right) / 2, -top, (right - left) / 2, -bottom


def marks_of(puzzle):
    """The name and the box of each text on the board, and of each patch that a label lies on."""
    (board,) = ElementTree.fromstring(sl.write(puzzle, "svg")).findall(f"{SVG}g")
    written, patches = [], []
    for group in [board, *board.findall(f"{SVG}g")]:
        shift = (0, 0) if group is board else re.findall(r"\d+", group.get("transform"))
        for text in group.findall(f"{SVG}text"):
            at = [float(text.get(axis)) + float(by) for axis, by in zip("xy", shift, strict=True)]
            box, size = ink(text.text, text.get("font-weight", "normal")), text.get("font-size")
            box = [start + float(size) * edge for start, edge in zip(at * 2, box, strict=True)]
            written.append((text.text, box, group is not board))
    for patch in board.findall(f"{SVG}rect[@rx]"):
        x, y, width, height = (float(patch.get(key)) for key in ("x", "y", "width", "height"))
        patches.append(("a patch", [x, y, x + width, y + height]))
    digits = [(words, box) for words, box, is_in_cell in written if is_in_cell]
    return [(words, box) for words, box, _ in written], digits + patches


def overlaps(marks):
    marks, found = sorted(marks, key=lambda mark: mark[1]), []
    for number, (name, (_, top, right, bottom)) in enumerate(marks):
        for other, box in marks[number + 1 : number + 400]:
            if box[0] < right - 0.01 and box[1] < bottom - 0.01 and top < box[3] - 0.01:
                found.append((name, other, box))
    return found


def crowded(side, seed):
    """Two rules of each kind anywhere, and many labels around the top left corner."""
    random, board = Random(seed), sl.Board.classic(side).with_extra_cells([(1, side + 1)])
    listed = [random_rule(kind, random, board) for kind in [*rules.BUILT_IN.values()] * 2]
    square = [(1, 1), (1, 2), (2, 1), (2, 2)]
    for pair in combinations(square, 2):
        listed += [rules.Ratio(pair, 3), rules.Difference(pair), rules.XV(pair, side + 1)]
    row = [(1, column) for column in range(1, side + 1)]
    listed += [rules.Quadruple(square, [1, side - 1, side, side]), rules.Minimum([(2, 2)])]
    listed += [rules.Cage(row[1:], 10 * side), rules.Cage("r2c2 r3c2", 11), rules.Sum(row[:3], 10)]
    listed += [rules.XSum([(down, column) for _, down in row], 136) for column in (1, 2)]
    listed += [rules.Sandwich(row[::-1], 10), rules.Whispers("r3c1 r3c2 r4c3", 1)]
    random.shuffle(listed)
    givens = [side if random.random() < 0.1 else 0 for _ in board.cells]
    return sl.Puzzle(
        board.with_rules(*listed), givens, [board.digits[1:], *[board.digits] * side**2]
    )


@pytest.mark.parametrize(("side", "seed"), [(4, 1), (6, 1), (6, 2), (9, 1), (9, 2), (16, 1)])
def test_no_two_marks_overlap(side, seed):
    written, digits_and_patches = marks_of(crowded(side, seed))
    assert len(written) > side**3 / 2
    assert sum(name == "a patch" for name, _ in digits_and_patches) > 10
    assert (overlaps(written), overlaps(digits_and_patches)) == ([], [])


def test_a_killer_shows_every_sum_and_every_candidate():
    (killer,) = sl.generate(seed=1, killer=True)
    marks = [range(2, 10), *[range(1, 10)] * 80]
    written, digits_and_patches = marks_of(sl.Puzzle(killer.board, None, marks))
    assert len(written) == 728 + len(killer.board.extra_rules)
    assert (overlaps(written), overlaps(digits_and_patches)) == ([], [])


def test_a_mark_with_no_place_is_named():
    assert list(texts(rules.Difference("r1c1 r1c3"))) == ["Not drawn: Difference 1 at r1c1 r1c3."]
    nested = [rules.Cage(ROW[:length]) for length in (2, 3, 4, 5)]
    assert list(texts(*nested)) == ["Not drawn: Cage at r1c1 r1c2 r1c3 r1c4 r1c5."]


def test_the_digits_of_a_quadruple_stay_apart():
    quadruple = rules.Quadruple("r1c1 r1c2 r2c1 r2c2", [1, 2, 3])
    assert list(texts(quadruple)) == ["1 2", "3"]


def test_a_quadruple_on_other_cells_is_outlined_with_its_digits():
    assert list(texts(rules.Quadruple(ROW[:3], [1, 2]))) == [
        "1 2",
        "Purple outline, not a cage: Quadruple.",
    ]


def test_a_sum_stands_in_a_cell_that_only_its_cage_has():
    placed = texts(rules.Cage("r1c1 r1c2", 5), rules.Cage("r1c1 r2c1", 6))
    assert {words: (x // 36, y // 36) for words, (x, y) in placed.items()} == {
        "5": (1, 0),
        "6": (0, 1),
    }


def test_nested_outlines_stay_outside_the_candidates():
    cages = [rules.Cage("r1c1", value) for value in (None, 1, 2)]
    puzzle = sl.Puzzle(NINE.with_rules(*cages).board, None, [range(1, 10), *[[1, 2]] * 80])
    paths = re.findall(r'd="([^"]*)"[^>]*dasharray', sl.write(puzzle, "svg"))
    insets = [min(map(float, re.findall(r"[\d.]+", path))) for path in paths]
    boxes = [box for name, box in marks_of(puzzle)[1] if name != "a patch" and max(box) < 36]
    assert (len(set(insets)), len(boxes)) == (3, 9)
    assert all(max(insets) < edge < 36 - max(insets) for box in boxes for edge in box)


def test_a_label_too_wide_for_its_place_is_named():
    assert list(texts(rules.XV("r1c1 r1c2", 1000))) == ["Not drawn: XV 1000 at r1c1 r1c2."]


def test_a_cell_with_two_tints_shows_both():
    picture = svg(rules.Clone("r1c1 r5c5"), rules.Minimum("r1c1"))
    assert re.findall(r'<rect x="(\d+)" y="0" width="(\d+)"', picture) == [
        ("0", "18"),
        ("18", "18"),
    ]


@pytest.mark.parametrize("ringed", [rules.Arrow, rules.Between])
def test_a_bulb_lies_over_a_ring(ringed):
    picture = svg(rules.Thermometer(ROW[:3]), ringed("r1c1 r2c1 r3c1"))
    assert picture.index('r="14.5"') > picture.rindex('"#fff"')


def test_a_palindrome_shows_on_a_thermometer():
    picture = svg(rules.Thermometer(ROW[:2]), rules.Palindrome(ROW[:2]))
    assert len(set(re.findall(r'L54.0 18.0" fill="none" stroke="(.*?)"', picture))) == 2


def test_two_lines_on_one_path_both_show():
    picture = svg(rules.Whispers(ROW[:2]), rules.Renban(ROW[:2]))
    assert re.findall(r'stroke="#(?:9fe09f|eebdf2)" stroke-width="(.*?)"', picture) == ["9", "4.95"]
