"""SudokuMaker links: each type of constraint, on a 4x4 whose cells are numbered 0 to 15."""

import json

import pytest

import sudokulab as sl
from sudokulab import rules

from helpers import lz_packed
from samples import read

BOXES = {"type": 1, "regions": [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]}
EMPTY = sl.Puzzle(sl.Board.classic(4))
ROW, COLUMN = "r2c1 r2c2 r2c3 r2c4", "r1c2 r2c2 r3c2 r4c2"


def link(*constraints, **more):
    puzzle = {"size": 4, "cells": [{"value": 1}] * 16, "constraints": [BOXES, *constraints], **more}
    packed = lz_packed(json.dumps({"formatVersion": "1.5.0", "puzzle": puzzle}))
    return f"https://sudokumaker.app/?puzzle={packed.replace('/', '-')}"


def outer(kind, place, value, **more):
    return {"type": kind, "clues": [{"outerCell": place, "value": value, **more}, {"outerCell": 1}]}


@pytest.mark.parametrize(
    ("constraint", "rule"),
    [
        ({"type": 10}, rules.Diagonal()),
        ({"type": 11}, rules.AntiDiagonal()),
        ({"type": 12}, rules.AntiKing()),
        ({"type": 13}, rules.AntiKnight()),
        ({"type": 14}, rules.DisjointGroups()),
        ({"type": 15}, rules.NonConsecutive()),
        ({"type": 100, "cells": [5]}, rules.Even("r2c2")),
        ({"type": 101, "cells": [5]}, rules.Odd("r2c2")),
        ({"type": 102, "cells": [5]}, rules.Maximum("r2c2")),
        ({"type": 103, "cells": [5]}, rules.Minimum("r2c2")),
        ({"type": 200, "clues": [{"edge": 9, "value": 2}]}, rules.Difference("r2c1 r2c2", 2)),
        ({"type": 201, "clues": [{"edge": 13, "value": 2}]}, rules.Ratio("r2c2 r3c2")),
        ({"type": 202, "clues": [{"edge": 1, "value": 5}]}, rules.XV("r1c1 r1c2", 5)),
        ({"type": 300, "thermometers": [[4, 0]]}, rules.Thermometer("r2c1 r1c1")),
        ({"type": 300, "slow": True, "thermometers": [[4, 0]]}, rules.SlowThermometer("r2c1 r1c1")),
        ({"type": 301, "cages": [{"cells": [0, 6], "value": 0}]}, rules.Cage("r1c1 r2c3")),
        (
            {"type": 303, "clues": [{"corner": 7, "digits": [4]}]},
            rules.Quadruple("r1c2 r1c3 r2c2 r2c3", (4,)),
        ),
        ({"type": 305, "cells": [0, 6]}, rules.AllDifferent("r1c1 r2c3")),
        ({"type": 400, "lines": [[0, 1]]}, rules.Renban("r1c1 r1c2")),
        ({"type": 401, "lines": [[0, 1]], "minDifference": 2}, rules.Whispers("r1c1 r1c2", 2)),
        ({"type": 402, "lines": [[0, 6]]}, rules.Palindrome("r1c1 r2c3")),
        ({"type": 403, "lines": [[4, 5, 6, 7]]}, rules.Between(ROW)),
        ({"type": 404, "lines": [[4, 5, 6, 7]]}, rules.RegionSum(ROW)),
        (
            {"type": 408, "bulbsWithArrows": [{"bulbCells": [5, 4], "arrows": [[5, 6, 7]]}]},
            rules.Arrow(ROW, 2),
        ),
        ({"type": 409, "lines": [[4, 5, 6, 7]]}, rules.DoubleArrow(ROW)),
        (outer(500, 3, 5, diagonal=1), rules.Sum("r1c2 r2c1", 5)),
        (outer(500, 23, 5, diagonal=-1), rules.Sum("r2c4 r1c3", 5)),
        (outer(501, 12, 5), rules.Sandwich(ROW, 5)),
        (outer(502, 2, 5), rules.XSum(COLUMN, 5)),
        (outer(503, 32, 2), rules.Skyscraper(COLUMN.split()[::-1], 2)),
        ({"type": 600, "cells": [9]}, rules.Index(COLUMN, 3)),
        ({"type": 601, "cells": [6]}, rules.Index(ROW, 3)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_constraint_becomes_its_rule(constraint, rule):
    assert sl.parse(link(constraint)) == EMPTY.with_rules(rule)


@pytest.mark.parametrize(
    ("constraint", "rows"),
    [
        ({"type": 304, "cages": [{"cells": [0, 1], "value": "1114"}]}, "1423 1432 4123 4132"),
        ({"type": 405, "lines": [[0, 1, 2]]}, "1234 2341 3214 4321"),
        (
            {"type": 406, "lines": [[0, 1, 2]], "groups": [2, 4, 24]},
            "1234 1243 1324 1423 2134 2143 2314 2413 3124 3214 4123 4213",
        ),
        (outer(504, 6, 4), "2413 2431 3142 3241"),
    ],
)
def test_a_constraint_without_a_class_leaves_these_first_rows(constraint, rows):
    found = sl.solve(link(constraint), limit=300).solutions
    assert {"".join(map(str, grid[:4])) for grid in found} == set(rows.split())


def test_a_dot_lifts_the_negative_of_its_own_kind_and_of_the_other_if_it_says_so():
    white = {"type": 200, "clues": [{"edge": 1, "value": 1}], "negative": [1]}
    for does_lift, count in [(True, 22), (False, 23)]:
        black = {
            "type": 201,
            "clues": [{"edge": 2, "value": 2}],
            "overrideNegativeDifferences": does_lift,
        }
        found = sl.parse(link(white, black)).board.rules
        assert sum(isinstance(rule, rules.Unmarked) for rule in found) == count


def test_only_givens_and_enabled_constraints_count():
    cells = [{"given": True, "value": 0}, {"value": 2}, None]
    off = {"type": 1000, "disabled": True}
    text = link(off, {"type": 2002}, cells=cells, minDigit=0, comment="Purple is prime.")
    (puzzle,) = read(json.dumps({"name": "Killer", "link": text}))
    assert (sl.write(puzzle, "line")[:16], puzzle.board.is_classic) == ("0" + "." * 15, True)
    assert "rules in prose" in puzzle.caveat
    assert "the drawing of symbols" in puzzle.caveat


def test_a_custom_puzzle_has_rows_and_columns_only_if_it_says_so():
    sizes = [
        len(sl.parse(link(*more, type="custom", maxDigit=4)).board.units)
        for more in ([], [{"type": 2003}])
    ]
    assert sizes == [4, 12]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (link({"type": 1000, "definition": {"name": "no roping"}}), "'no roping' is a script"),
        (link({"type": 302, "groups": []}), "clone"),
        (link({"type": 777, "name": "Ropes"}), "Ropes, of type 777"),
        (link({"type": 404, "lines": [], "singleRegionTotals": True}), "singleRegionTotals"),
        (link({"type": 400, "lines": [[0, -1]]}), "In the renban lines"),
        (link({"type": 1, "regions": 5}), "not how SudokuMaker"),
        (link({"type": 200, "clues": [{"edge": 1.5, "value": 1}]}), "In the white dots"),
        (link(width=4, height=6), "rectangular"),
        (link(type="custom"), "digits 1 to 9 on a side of 4"),
        (link()[:-30], "cut off"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_stated_is_refused_by_name(text, said):
    with pytest.raises(sl.InputError, match=said):
        sl.parse(text)
