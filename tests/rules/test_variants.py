"""Variants through the rest of the product: files, pictures, shuffles and commands."""

import json
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import BUILT_IN
from sudokulab.core.shuffle import Shuffle

from helpers import EASY, EASY_SOLUTION, all_4x4_grids, lz_codes, lz_packed
from rule_strategies import BOARD, brute_force, instances


@pytest.mark.parametrize("name", BUILT_IN)
@settings(max_examples=12)
@given(data=st.data())
def test_every_rule_can_be_stored_drawn_and_shuffled(name, data):
    listed = data.draw(st.lists(instances(BUILT_IN[name]), min_size=1, max_size=2))
    puzzle = sl.Puzzle(BOARD).with_givens({data.draw(st.integers(0, 15)): 2}).with_rules(*listed)
    expected = brute_force(puzzle)
    assert sl.parse(sl.write(puzzle, "json")) == puzzle
    assert ElementTree.fromstring(sl.write(puzzle, "svg")).tag.endswith("svg")
    shuffle = Shuffle.drawn(puzzle.board, Random(data.draw(st.integers())))
    assert set(map(shuffle.undo, sl.solve(shuffle.apply(puzzle), limit=300).solutions)) == expected


@pytest.mark.parametrize(
    "name",
    [name for name, kind in BUILT_IN.items() if kind.parts_on_board is rules.Rule.parts_on_board],
)
@given(data=st.data())
def test_allows_never_rejects_part_of_what_holds(name, data):
    rule = data.draw(instances(BUILT_IN[name]))
    scope, hidden = [BOARD.cell(*at) for at in rule.cells], data.draw(st.sets(st.integers(0, 5)))
    for values in {tuple(grid[cell] for cell in scope) for grid in all_4x4_grids()}:
        assert rule.allows(values) == rule.holds(values)
        assert not rule.holds(values) or rule.allows(
            [0 if i in hidden else d for i, d in enumerate(values)]
        )


@settings(max_examples=15)
@given(
    st.sampled_from(all_4x4_grids()),
    st.lists(st.integers(0, 7), min_size=16, max_size=16),
    st.booleans(),
)
def test_the_sums_that_cages_imply_lose_no_solution(grid, labels, overlap):
    cages = [
        [cell for cell in range(16) if (labels[cell // 2 * 2], cell // 8) == pair]
        for pair in [(a, b) for a in range(7) for b in (0, 1)]
    ]
    cages += [[0, 4], [5, 6, 7]] * overlap
    cages = [cage for cage in cages if cage and len({grid[cell] for cell in cage}) == len(cage)]
    puzzle = sl.Puzzle(BOARD).with_rules(
        *(rules.Cage(map(BOARD.position, cage), sum(grid[c] for c in cage)) for cage in cages)
    )
    for spec in ("pysat", "cpsat"):
        assert set(sl.solve(puzzle, spec, limit=300).solutions) == brute_force(puzzle) >= {grid}


def test_known_counts():
    latin = sl.Puzzle(BOARD.with_regions([None] * 16))
    diagonals = sl.parse("Sudoku X\n" + "." * 16)
    for spec in ("pysat:scheme=triad", "cpsat", "dlx", "backtracking", "reference"):
        assert [result.count for result in sl.solve_many([latin, diagonals], spec, limit=999)] == [
            576,
            48,
        ]


def test_dlx_takes_what_is_an_exact_cover_and_the_rest_refuse_by_name():
    knights = sl.Puzzle(BOARD).with_rules(rules.AntiKnight())
    assert set(sl.solve(knights, "dlx", limit=99).solutions) == brute_force(knights) != set()
    assert "AntiKnight" in sl.solve(knights, "backtracking").message
    killer = sl.parse(EASY).with_rules(rules.Cage("r1c3 r1c4", 10))
    for spec in ("dlx", "simd", "backtracking"):
        result = sl.solve(killer, spec)
        assert (result.stop, "Cage 10 at r1c3 r1c4" in result.message) == ("refused", True)
    assert sl.crosscheck(killer).status == "unique"


class Product(rules.Rule):
    def __init__(self, cells, value):
        super().__init__(cells)
        self.value = value

    def holds(self, values):
        return values[0] * values[1] * values[2] == self.value


def test_ones_own_rule_needs_only_holds():
    for value in (6, 24):  # The two boards differ in nothing but this attribute.
        puzzle = sl.Puzzle(BOARD).with_rules(Product("r1c1 r1c2 r1c3", value))
        assert sl.crosscheck(puzzle, limit=99).results[0].count == len(brute_force(puzzle)) == 72
    with pytest.raises(sl.InputError, match="Product 24"):
        sl.parse(sl.write(puzzle, "json"))
    with pytest.raises(sl.RefusedError, match="no way to say Product"):
        sl.write(puzzle, "fpuzzles")


def fpuzzle(side=4, **keys):
    return {"size": side, "grid": [[{} for _ in range(side)] for _ in range(side)], **keys}


def test_fpuzzles_in_and_out():
    data = fpuzzle(
        killercage=[{"cells": ["R1C1", "R1C2"], "value": "3"}],
        sandwichsum=[{"cell": "R2C5", "value": "0"}],
        littlekillersum=[
            {"cell": "R0C3", "cells": ["R1C2", "R2C1"], "direction": "DL", "value": "5"}
        ],
        ratio=[{"cells": ["R3C1", "R4C1"], "value": "2"}],
        negative=["ratio"],
        antiking=True,
    )
    data["grid"][0][0] = {"value": 1, "given": True}
    data["grid"][1][1], data["grid"][0][2] = {"region": 1}, {"region": 0}
    puzzle = sl.parse(json.dumps(data))
    assert json.loads(sl.write(puzzle, "fpuzzles")) == data
    assert rules.Sandwich("r2c4 r2c3 r2c2 r2c1", 0) in puzzle.board.rules
    data["grid"][3][3] = {"value": 4, "c": "#fff", "centerPencilMarks": [1]}
    assert (
        sl.parse(data | {"title": "Mine", "line": [{"lines": []}], "antiknight": False}) == puzzle
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (fpuzzle(nosuchrule=[{"lines": []}]), "'nosuchrule' is not known"),
        (fpuzzle(negative=["fog"]), "In negative: The key 'fog'"),
        (fpuzzle(odd=[{"cell": "R1C1", "unless": 3}]), "In odd 1: The key 'unless'"),
        (
            fpuzzle(killercage=[{"cells": ["R1C1"]}, {"cells": ["R4C5"]}]),
            "In killercage 2: r4c5 is off",
        ),
        (fpuzzle(killercage=[{"cells": ["R1C1"], "value": "<9"}]), "'<9' is not a whole number"),
        (fpuzzle(thermometer=[{"cells": []}]), "In thermometer 1: .*'lines' is missing"),
        (fpuzzle(xv=[{"cells": ["R1C1"], "value": "X"}]), "cannot have 1 cells"),
        (
            fpuzzle() | {"grid": [[{"region": 3}, {}, {}, {}]] + [[{}] * 4] * 3},
            "region of r1c1 has 5 cells",
        ),
        (fpuzzle() | {"size": 500}, "limit of 1 to 400"),
    ],
)
def test_what_fpuzzles_may_not_hide(data, message):
    with pytest.raises(sl.InputError, match=message):
        sl.parse(json.dumps(data))


def test_prose_that_was_not_read_is_mentioned(cli):
    done = cli("solve", json.dumps(fpuzzle(ruleset="Digits in the corners are prime.")))
    assert "prose, which were not read" in done.err


def cells(text):
    return text.upper().split()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"fogofwar": ["R1C1"], "foglight": ["R2C2"], "metadata": {"title": "T"}}, []),
        ({"killercage": [{"cells": ["R1C1", "R4C4"], "value": "FOGLIGHT"}]}, []),
        ({"metadata": {"antiking": True}}, [rules.AntiKing()]),
        ({"killercage": [{"cells": cells("r1c1 r1c2"), "value": "?"}]}, [rules.Cage("r1c1 r1c2")]),
        ({"littlekillersum": [{"cell": "R0C1", "direction": "DR", "value": "?"}]}, []),
        (
            {"littlekillersum": [{"cell": "R0C1", "direction": "DR", "value": "7"}]},
            [rules.Sum("r1c2 r2c3 r3c4", 7)],
        ),
        (
            {"littlekillersum": [{"cell": "R5C3", "direction": "UL", "value": "4", "cells": []}]},
            [rules.Sum("r4c2 r3c1", 4)],
        ),
        ({"lockout": [{"lines": [cells("r1c1 r1c2 r1c3")]}]}, [rules.Lockout("r1c1 r1c2 r1c3", 2)]),
        ({"boxindexer": [{"cells": ["R4C1"]}]}, [rules.Index("r3c1 r3c2 r4c1 r4c2", 3)]),
    ],
)
def test_what_sudokupad_and_the_user_scripts_add(keys, expected):
    puzzle = sl.parse(fpuzzle(**keys))
    assert list(puzzle.board.extra_rules) == expected
    assert sl.parse(sl.write(puzzle, "fpuzzles")) == puzzle


@pytest.mark.parametrize(
    "keys",
    [
        {"killercage": [{"cells": ["R1C1", "R1C2"], "value": "Sum: 3"}]},
        {"metadata": {"norowcol": True}},
        {"littlekillersum": [{"cell": "R7C7", "direction": "UL", "value": "4"}]},
    ],
)
def test_what_may_be_a_rule_is_not_taken_for_display(keys):
    with pytest.raises(sl.InputError, match=r"not a whole number|'norowcol'|not on the board"):
        sl.parse(fpuzzle(**keys))


def test_a_name_above_a_record_that_lists_its_rules_is_no_further_rule():
    puzzle = sl.Puzzle(BOARD).with_rules(rules.EqualSums("r1c1 r1c4 r1c2 r1c3", 2))
    record = json.loads(sl.write(puzzle, "json"))
    assert sl.parse({"name": "Double arrow", "puzzle": record}) == puzzle
    assert rules.AntiKing() in sl.parse({"name": "Anti-king", "puzzle": record}).board.rules


def test_a_hidden_value_does_not_become_the_default():
    with pytest.raises(sl.InputError, match=r"In difference 1: '\?' is not a whole number"):
        sl.parse(fpuzzle(difference=[{"cells": ["R1C1", "R1C2"], "value": "?"}]))


def link(packed):
    return f"https://www.f-puzzles.com/?load={packed}"


def test_links():
    whole = link(lz_packed(json.dumps(data := fpuzzle(antiknight=True))))
    assert sl.parse(whole) == sl.parse(whole.replace("+", "%2B")) == sl.parse(data)
    packed = whole.partition("load=")[2]
    for start in (
        "sudokupad.app/fpuz",
        "sudokupad.app/fpuzzles",
        "sudokupad.app/sudoku/?puzzleid=fpuz",
    ):
        assert sl.parse(f"https://{start}{packed}") == sl.parse(data)
    bomb = link(lz_codes([(0, 2), (32, 8), *((n, n.bit_length()) for n in range(4, 7000))]))
    for text, message in [
        (whole[:-40], "cut off"),
        (bomb, "16 MB"),
        ("https://f-puzzles.com/?id=abc", "does not hold"),
        ("https://sudokupad.app/fpuz1abc2d", "short id"),
        ("https://sudokupad.app/setter/a-title", "short id"),
        (f"https://sudokupad.app/scl{packed}", "SudokuPad scl link"),
        (f"https://sudokumaker.app/?puzzle={packed}", "not how SudokuMaker writes it"),
    ]:
        with pytest.raises(sl.InputError, match=message):
            sl.parse(text)


def test_the_other_commands_take_variants(cli, tmp_path):
    puzzle = sl.parse("." * 27 + EASY_SOLUTION[27:]).with_rules(
        rules.Thermometer("r1c2 r1c3 r1c1"), rules.Cage("r2c1 r2c2", 13)
    )
    puzzle = puzzle.with_givens(dict(sl.explain(puzzle).extra_givens))
    text = sl.write(puzzle, "fpuzzles")
    assert sl.parse(cli("solve", text, "--format", "csv").out) == puzzle
    assert cli("prove", text, "--out", tmp_path).code == 0
    assert cli("compare", text, "-b", "pysat", "-b", "reference", "--seeds", 3).code == 0
    assert "Thermometer at r1c2 r1c3 r1c1 removes" in cli("explain", text).out
    cli("encode", text, "-o", tmp_path / "p.cnf")
    model = " ".join(str(9 * cell + digit) for cell, digit in enumerate(sl.solve(puzzle).solution))
    (tmp_path / "out").write_text(f"SAT\n{model} 0")
    assert sl.decode(tmp_path / "p.cnf", tmp_path / "out").puzzle == puzzle


def test_a_conflict_names_rules():
    culprits = rules.Thermometer("r1c1 r1c2 r1c3"), rules.Cage("r1c3 r2c3", 5)
    puzzle = sl.Puzzle(BOARD).with_givens({6: 3, 15: 1}).with_rules(rules.Odd("r4c1"), *culprits)
    explanation = sl.explain(puzzle)
    assert (explanation.conflict, explanation.conflicting_rules) == ((6,), culprits)
    assert "  Cage 5 at r1c3 r2c3" in str(explanation)
