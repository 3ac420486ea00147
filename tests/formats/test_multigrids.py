"""Boards of several grids: cells and units, reading and writing, and the rest of the product."""

import io
import json
import pickle
from functools import cache
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.shuffle import Shuffle
from sudokulab.encodings import cnf

from helpers import EASY

SAMURAI = sl.Board.multigrid("samurai")
TWO = sl.Board.multigrid("r1c1 r3c3", 4)
SMALL = """
1.3.
.4..
..4..2
4.....
  .4.3
  2...
"""

# name: rows, columns, cells, units
SIZES = {
    "samurai": (21, 21, 369, 131),
    "butterfly": (12, 12, 144, 88),
    "sohei": (21, 21, 288, 104),
    "windmill": (21, 21, 333, 127),
    "gattai-8": (21, 33, 576, 208),
    "shogun": (21, 45, 783, 285),
    "sumo": (33, 33, 909, 335),
    "clueless-1": (27, 27, 729, 270),
}


@cache
def made(name):
    """Half of a full grid. The tenth grid of a clueless stays blank."""
    board, random = sl.Board.multigrid(name), Random(1)
    grid = sl.solve(sl.Puzzle(board), limit=1).solution
    spread = {board.cell(*at) for rule in board.extra_rules for at in rule.cells}
    return sl.Puzzle(
        board, [d * (c not in spread and random.random() < 0.5) for c, d in enumerate(grid)]
    )


def rows_of(puzzle, blank=".", gap=" "):
    held = {puzzle.board.position(c): str(d or blank) for c, d in enumerate(puzzle.givens)}
    rows, columns = (range(1, max(axis) + 1) for axis in zip(*held, strict=True))
    return [[held.get((row, column), gap) for column in columns] for row in rows]


def text_of(rows, between=""):
    return "\n".join(between.join(row).rstrip(" ") for row in rows)


FORMS = {
    "gaps": lambda puzzle: text_of(rows_of(puzzle)),
    "gaps and spaces": lambda puzzle: text_of(rows_of(puzzle, "0"), " "),
    "dashes": lambda puzzle: text_of(rows_of(puzzle, "-")),
    "rectangle": lambda puzzle: text_of(rows_of(puzzle, ".", ".")),
    "sheet": lambda puzzle: text_of(rows_of(puzzle, "", ""), ","),
    "sheet with gaps": lambda puzzle: text_of(rows_of(puzzle, "0", ""), ";"),
    "bands": lambda puzzle: "\n\n".join(
        text_of(rows_of(puzzle)[n : n + 3]) for n in range(0, 33, 3)
    ),
    "titled line": lambda puzzle: (
        f"{puzzle.board} Sudoku 7\n" + "".join(map("".join, rows_of(puzzle, gap=".")))
    ),
    "strings": lambda puzzle: ["".join(row) for row in rows_of(puzzle)],
    "numbers": lambda puzzle: [list(map(int, row)) for row in rows_of(puzzle, "0", "0")],
}


@pytest.mark.parametrize("name", SIZES)
def test_the_size_of_each_layout(name):
    board = sl.Board.multigrid(name)
    last = [max(axis) for axis in zip(*map(board.position, board.cells), strict=True)]
    assert (*last, len(board.cells), len(board.units)) == SIZES[name]
    assert (str(board), board.is_classic, pickle.loads(pickle.dumps(board))) == (name, False, board)


def test_cells_are_numbered_row_by_row_past_the_gaps():
    assert [SAMURAI.cell(*at) for at in [(1, 9), (1, 13), (7, 10), (21, 21)]] == [8, 9, 117, 368]
    assert [SAMURAI.unit_names[unit] for unit in SAMURAI.units_of[SAMURAI.cell(7, 7)]] == [
        *("row 7 of grid 1", "column 7 of grid 1", "box 9 of grid 1"),
        *("row 1 of grid 3", "column 1 of grid 3"),
    ]
    with pytest.raises(sl.InputError, match="r1c10 is off the samurai board"):
        SAMURAI.cell(1, 10)


@pytest.mark.filterwarnings("ignore:.*by its blanks")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", [layout for layout in SIZES if layout != "clueless-1"])
def test_each_layout_in_each_form(name, form):
    assert sl.parse(FORMS[form](made(name))) == made(name)


@pytest.mark.parametrize("form", ["grid", "line", "csv", "json"])
@pytest.mark.parametrize("name", ["samurai", "butterfly", "shogun", "clueless-1", "r1c1 r1c7"])
def test_it_is_written_back_in_the_form_that_was_asked_for(name, form):
    text = sl.write(made(name), form)
    assert (sl.parse(text), text.startswith("{")) == (made(name), form == "json")


def test_any_overlap_is_read_from_its_gaps_and_drawn():
    assert sl.parse(SMALL).board == TWO
    assert sl.write(SMALL).splitlines() == [
        "# grids r1c1 r3c3",
        "┌─────┬─────┐",
        "│ 1 . │ 3 . │",
        "│ . 4 │ . . │",
        "├─────┼─────┼─────┐",
        "│ . . │ 4 . │ . 2 │",
        "│ 4 . │ . . │ . . │",
        "└─────┼─────┼─────┤",
        "      │ . 4 │ . 3 │",
        "      │ 2 . │ . . │",
        "      └─────┴─────┘",
    ]


def test_only_a_multigrid_is_version_2():
    record = json.loads(sl.write(SMALL, "json"))
    assert (record["version"], record["grids"]) == (2, [[1, 1], [3, 3]])
    assert json.loads(sl.write("." * 16, "json")) == {
        "version": 1,
        "givens": [0] * 16,
        "box": [2, 2],
    }


def spoiled(row, column, symbol, gap):
    rows = rows_of(made("samurai"), gap=gap)
    rows[row - 1][column - 1] = symbol
    return text_of(rows)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: spoiled(2, 3, "", " "), "Row 2 has 17 cells, but that row of a samurai has 18"),
        (
            lambda: "Samurai\n" + spoiled(2, 11, "5", "."),
            "r2c11 holds 5, but a samurai has no cell",
        ),
        (lambda: spoiled(2, 13, "o", " "), "r2c13 holds O, but a 9x9 has digits 1 to 9"),
        (lambda: spoiled(2, 11, "5", "."), "look like overlapping grids"),
        (lambda: text_of([["."] * 27] * 27).join(["clueless\n", ""]), "clueless-1 and clueless-2"),
        (lambda: text_of(rows_of(made("r1c1 r1c7 r7c1"))), "whether a grid starts at r1c4"),
        (lambda: "Samurai\n" + "." * 81, "'Samurai' stands above it, but this is a 9x9"),
        (lambda: spoiled(2, 13, "l", "."), "r2c13 holds L, but a 9x9 has digits 1 to 9"),
        (lambda: text_of(rows_of(made("samurai"))[1:]), "20 rows, but a samurai has 21"),
        (
            lambda: "# grids r1c1 r13c13\n" + FORMS["gaps"](made("samurai")),
            "do not fit these 21 rows",
        ),
    ],
)
def test_what_stays_ambiguous_has_its_cause(text, cause):
    with pytest.raises(sl.InputError, match=cause):
        sl.parse(text())


def test_an_ordinary_grid_stays_one():
    assert sl.parse("Butterfly\n" + "." * 81).board == sl.Board.classic(9)
    assert sl.parse(text_of([["."] * 21] * 21)).board == sl.Board.classic(21)
    assert sl.parse(text_of(rows_of(made("butterfly"))), box="3x4").board == sl.Board.classic(12)


@pytest.mark.filterwarnings("ignore")
def test_a_layout_does_not_spoil_the_entries_after_its_own():
    nine, twelve = (
        sl.Puzzle(sl.Board.classic(9)),
        sl.Puzzle(sl.Board.classic(12)).with_givens({0: 1}),
    )
    texts = [
        sl.write(puzzle)
        for puzzle in (sl.parse(SMALL), nine, made("samurai"), nine, made("butterfly"))
    ]
    texts += [text_of(rows_of(twelve)), "Sohei\n" + FORMS["rectangle"](made("sohei"))]
    texts += [FORMS["rectangle"](made("samurai"))]
    assert [str(puzzle.board) for puzzle in sl.read(io.StringIO("\n\n".join(texts)))] == [
        *("4x4 multigrid", "9x9", "samurai", "9x9", "butterfly", "12x12", "sohei", "samurai")
    ]
    assert sl.parse({"puzzle": EASY, "grids": [[1, 2], [3, 4]]}) == sl.parse(EASY)


@pytest.mark.parametrize("title", ["Samurai X", "# Samurai X", "Sohei X", "Sohei Sudoku X 12"])
def test_an_x_after_the_name_adds_the_diagonals(title):
    puzzle = made("samurai" if "Sam" in title else "sohei")
    board = sl.parse(f"{title}\n{FORMS['gaps'](puzzle)}").board
    assert set(board.extra_rules) == {rules.Diagonal(), rules.AntiDiagonal()}


def test_a_sheet_may_start_anywhere():
    rows = [[""] * 22, *(["", *row] for row in rows_of(made("samurai"), "0", ""))]
    assert sl.parse(text_of(rows, ",")) == made("samurai")


def test_a_guess_from_the_blanks_is_said():
    with pytest.warns(UserWarning, match="read as a sohei, by its blanks"):
        sl.parse(FORMS["rectangle"](made("sohei")))


@pytest.mark.parametrize("spec", ["pysat:scheme=triad", "cpsat", "dlx", "backtracking", "beliefs"])
def test_two_grids_that_share_a_box_have_3456_solutions(spec):
    """Each of the 288 grids goes with the 288 / 24 with the same box. One row is fixed here."""
    puzzle = sl.Puzzle(TWO).with_givens({0: 1, 1: 2, 2: 3, 3: 4})
    result = sl.solve(puzzle, spec, limit=200)
    assert (result.count, result.exhausted) == (3456 // 24, True)


def test_a_rule_for_the_whole_board_holds_in_each_grid_and_skips_the_gaps():
    diagonals = [cells for _, cells in TWO.with_rules(rules.Diagonal()).scopes[23:]]
    assert diagonals == [(0, 5, 10, 17), (10, 17, 22, 27)]
    assert len(TWO.with_rules(rules.AntiKing()).scopes) == 23 + 2 * 17 + 2


def test_a_shuffle_is_the_same_puzzle():
    puzzle = made("samurai")
    shuffle = Shuffle.drawn(SAMURAI, Random(3))
    grid = shuffle.undo(sl.solve(shuffle.apply(puzzle), "beliefs", limit=1).solution)
    assert (sl.check(puzzle, grid), shuffle.cells != sorted(shuffle.cells)) == (None, True)


def test_generate_crosscheck_explain_and_encode(cli, tmp_path):
    made = cli(
        "generate",
        "--grids",
        "samurai",
        "--seed",
        1,
        "--symmetry",
        "mirror",
        "--level",
        "singles",
        "--no-minimal",
    )
    puzzle = sl.parse(made.out)
    assert (puzzle.board, sl.crosscheck(puzzle).status) == (SAMURAI, "unique")
    mirrored = {(row, 22 - column) for row, column in map(SAMURAI.position, puzzle.given_cells)}
    assert mirrored == set(map(SAMURAI.position, puzzle.given_cells))
    assert " of grid " in str(sl.explain(puzzle))
    (tmp_path / "f.cnf").write_text(cnf.encode(puzzle, reduce="singles").to_dimacs())
    (tmp_path / "out").write_text("s SATISFIABLE\nv 0\n")
    assert sl.decode(tmp_path / "f.cnf", tmp_path / "out").solution == sl.solve(puzzle).solution


def test_a_comparison_takes_it_to_a_worker():
    runs = sl.compare([sl.parse(SMALL)], ["pysat", "dlx"], seeds=2)
    assert set(runs.status) == {sl.solve(SMALL, "reference").status}


def test_what_cannot_take_it_says_so():
    assert "not this samurai" in sl.solve(made("samurai"), "simd").message
    with pytest.raises(sl.RefusedError, match="no way to say a samurai"):
        sl.write(made("samurai"), "fpuzzles")
    with pytest.raises(sl.UsageError, match="windmill has no mirror symmetry"):
        sl.generate(board=sl.Board.multigrid("windmill"), symmetry="mirror")


def test_the_grids_of_a_generated_multigrid_are_no_copies_of_each_other():
    (full,) = sl.generate(board=(board := sl.Board.multigrid("samurai")), fill=1, seed=1)
    boxes = {
        tuple(full.givens[board.cell(row + r, column + c)] for r in range(3) for c in range(3))
        for row, column in map(board.position, board.cells)
        if row % 3 == column % 3 == 1
    }
    assert len(boxes) == 41
