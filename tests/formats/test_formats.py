"""Each form in which people save a puzzle, written out here for one known puzzle."""

import gzip
import io
import json
import tracemalloc
import zipfile
from itertools import islice

import numpy as np
import pytest

import sudokulab as sl

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    SMALL,
    SMALL_SOLUTION,
    TWO_SOLUTIONS,
    digits,
    full_grid,
    thinned,
)
from samples import (
    BARE,
    FORMS,
    NESTED,
    OTHER,
    PUZZLE,
    ROWS,
    SIXTEEN,
    ZEROS,
    drawn,
    notices,
    read,
    spelled,
    table,
    workbook,
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_one_puzzle_in_every_form(form):
    assert read(FORMS[form]) == [PUZZLE]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n========\n", "\nGrid 02\n", "\n\n2.\n"])
@pytest.mark.parametrize("style", [{}, {"gap": "", "bar": "", "rule": "#"}])
def test_several_grids(between, style):
    assert read(drawn(**style) + between + drawn(HARD, **style)) == [PUZZLE, OTHER]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([EASY, HARD]),
        json.dumps([digits(EASY), digits(HARD)]),
        json.dumps({"puzzles": [{"board": NESTED}, {"board": HARD}]}),
        f'{{"puzzle": "{EASY}"}}\n{{"puzzle": "{HARD}"}}',
        f"{NESTED}\n{HARD}",
        table() + "\n,,,,,,,,\n" + spelled(OTHER, "123456789", "", ","),
    ],
)
def test_collections(text):
    assert read(text) == [PUZZLE, OTHER]


def test_sizes_mix_in_one_file():
    six = thinned(2, 3, 0.6)
    lines = [SMALL, sl.write(six, "line"), EASY, sl.write(SIXTEEN, "line"), SMALL]
    assert read("\n".join(lines)) == [sl.parse(SMALL), six, PUZZLE, SIXTEEN, sl.parse(SMALL)]


@pytest.mark.parametrize(
    "value", [NESTED, np.array(NESTED), np.array(NESTED, float), np.array(NESTED).ravel(), ROWS]
)
def test_parse_takes_lists_and_arrays(value):
    assert sl.parse(value) == PUZZLE


def test_pencil_marks():
    marks = [
        "124" if cell == 2 else symbol.replace(".", "123456789") for cell, symbol in enumerate(EASY)
    ]
    expected = sl.Puzzle(PUZZLE.board, None, map(digits, marks))
    line = "".join(d if d in candidates else "." for candidates in marks for d in "123456789")
    grid = "\n".join(" ".join(marks[at : at + 9]) for at in range(0, 81, 9))
    assert list(expected.allowed(2)) == [1, 2, 4]
    for text in (line, grid, grid.replace("5 3", "u5 <3>", 1)):
        assert read(text) == [expected]


@pytest.mark.parametrize("per_line", [16, 256])
@pytest.mark.parametrize(
    ("symbols", "blank"),
    [
        ("123456789ABCDEFG", "."),
        ("123456789abcdefg", "0"),
        ("0123456789ABCDEF", "."),
        ("ABCDEFGHIJKLMNOP", "-"),
        ("abcdefghijklmnop", "0"),
    ],
)
def test_answers_come_back_in_the_alphabet(cli, symbols, blank, per_line):
    text = spelled(SIXTEEN, symbols, blank, per_line=per_line)
    assert read(text) == [SIXTEEN]
    assert set(cli("solve", text, "--format", "line", "--limit", 1).out.strip()) == set(symbols)


@pytest.mark.parametrize("per_line", [4, 8, 12, 16, 256])
def test_numbers_and_wrapped_rows(per_line):
    assert read(spelled(SIXTEEN, [str(n) for n in range(1, 17)], ".", " ", per_line)) == [SIXTEEN]


def test_sixteen_lines_of_4x4_or_one_16x16():
    assert read(f"{SMALL}\n" * 16) == [sl.parse(SMALL)] * 16
    sparse = "12..............\n" + "..3.............\n" * 15
    found, said = notices(sparse)
    assert (len(found), "`box=` settles" in said) == (16, True)
    assert [puzzle.board.side for puzzle in read(sparse, box="4x4")] == [16]


def test_an_alphabet_that_the_file_leaves_open_is_said():
    text = "1A" + "." * 254
    (puzzle,), said = notices(text)
    assert (puzzle.givens[:2], "1-G. `alphabet=`" in said) == ((1, 10), True)
    assert read(text, alphabet="0-F")[0].givens[:2] == (2, 11)
    assert "needs 9" in read(EASY, alphabet="0-F")[0].message


def test_which_way_boxes_lie():
    tall = sl.Puzzle(sl.Board.classic(6, (3, 2)), full_grid(3, 2))
    (found,), said = notices(spelled(tall, "123456"))
    assert (found, "clash the other way" in said) == (tall, True)
    either = "1" + "." * 35
    (found,), said = notices(either)
    assert (found.board.box, "`box=` settles" in said) == ((2, 3), True)
    assert read(either, box="3x2")[0].board.box == (3, 2)
    assert read("3x2\n" + either)[0].board.box == (3, 2)
    assert read("1.|..|..\n" + "..|..|..\n" * 5)[0].board.box == (3, 2)


@pytest.mark.parametrize(
    ("bad", "line", "message"),
    [
        (EASY[:80], 3, "80 cells, but a 9x9 needs 81. Is one missing?"),
        (EASY + "1", 3, "82 cells"),
        (EASY[:40], 3, "40 cells"),
        (f"{ZEROS[2:]},{EASY_SOLUTION}", 3, "79 cells"),
        ("5.3007E+80,5.34679E+80", 3, "cells"),
        (EASY.replace(".", "o"), 3, "r1c3 holds O"),
        (f"{EASY[:45]} {EASY_SOLUTION}", 3, "45 cells"),
        (f"5.3007E+80,{EASY_SOLUTION}", 3, "cells"),
        (table(" ", " ").replace("5 3     7", "5 3   7"), 3, "cells"),
        ("O" + EASY[1:], 3, "r1c1 holds O"),
        (SMALL[:15], 3, "15 cells, but a 4x4 needs 16"),
        ("\n".join(ROWS[:8]), 3, "8 rows of 9 cells"),
        (BARE + "\n" + ROWS[0], 3, "10 rows of 9 cells"),
        (BARE.replace("6..195...", "6..195.."), 4, "This row has 8 cells"),
        (BARE.replace("6..195...\n", "6..195..\n."), 4, "This row has 8 cells"),
        (drawn().replace("8", "12", 1), 5, "r3c3 holds 12"),
        (drawn().replace("8", "q", 1), 5, "r3c3 holds Q"),
        (drawn().replace("8 . . | . 6 . | . . 3\n", ""), 3, "8 rows"),
        (table().replace("9,5", "9,5.5"), 4, "r2c6 holds '5.5'"),
        (f'{{"puzzle": [{ZEROS[0]}, ', 3, "never closed"),
    ],
)
def test_a_near_miss_is_reported_and_the_rest_go_on(bad, line, message):
    first, invalid, last = read(f"{HARD}\n\n{bad}\n\n{drawn()}")
    assert (first, last) == (OTHER, PUZZLE)
    assert invalid.source == f"<stream>:{line}"
    assert message in invalid.message


@pytest.mark.parametrize(
    "text",
    [
        f"Killer Sudoku no. 4\n{BARE}",
        f"# killer\n{EASY}",
        f"No diagonals\n{BARE}",
        f"{EASY},jigsaw",
        json.dumps({"puzzle": EASY, "cages": [[1, 2]]}),
        f"<opensudoku><name>Killer</name><game data='{ZEROS}'/></opensudoku>",
    ],
)
def test_a_rule_is_never_skipped(text):
    (entry,) = read(text)
    assert "The rule" in entry.message


@pytest.mark.parametrize(
    "title", ["Sudoku X", "X-Sudoku 12", "Sudoku (X)", "Type: X", "# diagonal"]
)
def test_a_rule_that_needs_only_its_name_is_obeyed(title):
    expected = PUZZLE.with_rules(sl.rules.Diagonal(), sl.rules.AntiDiagonal())
    assert (
        read(f"{title}\n{BARE}") == read(json.dumps({"puzzle": EASY, "variant": "x"})) == [expected]
    )
    assert read(f"{title}\n{EASY}\nClassic\n{EASY}") == [expected, PUZZLE]


def test_a_rule_below_the_puzzle_is_reported():
    assert "Put it above" in read(f"{BARE}\nSudoku X")[-1].message


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "No puzzle"),
        ("Hello, world", "No puzzle"),
        (bytes(range(256)) * 3, "not text"),
        (gzip.compress(BARE.encode())[:-12], "damaged"),
        (b"PK\x03\x04 nothing", "no readable .xlsx"),
        ("board = [[0] * 9] * 9", "Nothing is evaluated"),
        (str(NESTED).replace("5", "__import__('os')", 1), "r1c1 holds"),
        (json.dumps(NESTED).replace("5", "true", 1), "r1c1 holds TRUE"),
        (json.dumps([*NESTED[:8], [0] * 8]), "Row 9 has 8 cells"),
        (json.dumps({"version": 4, "givens": digits(EASY)}), "later release"),
        ("[" * 100_000, "limit of 64"),
        ("<a>" * 100, "limit of 64"),
        ('<!DOCTYPE a [<!ENTITY b "1">]><a>&b;</a>', "entities"),
        ("<a><game", "Broken XML"),
        (("1 " * 402 + "\n") * 402, "limit of 400"),
        (gzip.compress(b"1 " * 7_000_000), "limit of 400"),
        (gzip.compress(b"1" * 17_000_000), "limit of 16 MB"),
        (gzip.compress(b'["' + b"1" * 17_000_000), "limit of 16 MB"),
        (gzip.compress(b'<a b="' + b"1" * 18_000_000), "limit of 16 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_refused(data, message):
    (entry,) = read(data)
    assert message in entry.message


def test_a_line_that_is_too_long_costs_only_itself():
    found = read(f"{EASY}\n{'1' * 18_000_000}\n{HARD}\n")
    assert [found[0], found[1].source, found[2], found[2].source] == [
        PUZZLE,
        "<stream>:2",
        OTHER,
        "<stream>:3",
    ]


@pytest.mark.parametrize("damaged", ["", "NaN", EASY[:40], "4.30021E+78"])
def test_a_solution_never_stands_in_for_its_puzzle(damaged):
    first, second = read(f"solution,puzzle\n{EASY_SOLUTION},{damaged}\n{EASY_SOLUTION},{EASY}")
    assert (type(first), second) == (sl.Invalid, PUZZLE)


def test_our_own_output_reads_back(cli):
    assert [puzzle.givens for puzzle in read(cli("solve", TWO_SOLUTIONS).out)] == list(
        sl.solve(TWO_SOLUTIONS).solutions
    )
    assert [type(entry) for entry in read(cli("solve", EASY[1:], EASY, "-f", "csv").out)] == [
        sl.Invalid,
        sl.Puzzle,
    ]


def test_a_compact_16x16_with_spaces():
    for symbols in ("123456789ABCDEFG", "ABCDEFGHIJKLMNOP"):
        assert read(spelled(SIXTEEN, symbols, " ")) == [SIXTEEN]


def test_a_first_row_that_may_be_a_header_is_said_to_be():
    assert "looks like a header" in notices("1,2,3,4,5,6,7,8,9\n" + table().partition("\n")[2])[1]


def test_where_a_grid_with_an_empty_edge_lies_in_a_sheet():
    puzzle = PUZZLE.with_givens(dict.fromkeys(range(8, 81, 9), 0))
    cells = [[None, *(digit or None for digit in row[:8])] for row in NESTED]
    assert "taken to start at A1" in notices(workbook(cells))[1]
    assert "taken to start at A1" in notices(workbook([[], *cells]))[1]
    assert notices(workbook([["Monday"], *cells], ruled="B2:J10")) == ([puzzle], "")


def test_workbooks():
    cells = [[digit or None for digit in row] for row in NESTED]
    assert read(workbook(cells)) == [PUZZLE]
    assert read(workbook([["Monday"], [], *([None, *row] for row in cells)])) == [PUZZLE]
    assert read(workbook([["quizzes"], [ZEROS], [HARD]])) == [PUZZLE, OTHER]
    assert isinstance(read(workbook([["=2+3", *cells[0][1:]], *cells[1:]]))[0], sl.Invalid)
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", " " * 17_000_000)
    assert "16 MB" in read(bomb.getvalue())[0].message


def test_folders_are_read_in_natural_order(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ["p10.json", "p2", "sub/p1", ".hidden"]:
        (tmp_path / name).write_text(EASY)
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    names = [entry.source.removeprefix(f"{tmp_path}/") for entry in sl.read(tmp_path)]
    assert names == ["p2:1", "p10.json:1", "sub/p1:1"]


@pytest.mark.parametrize(
    ("start", "item"),
    [
        ("", f"{EASY}\n"),
        ("", f"{BARE}\n"),
        ("", f"{SMALL},{SMALL_SOLUTION}\n"),
        ("[\n", f'"{EASY}",\n'),
        ("<a>", f'<game data="{ZEROS}"/>'),
    ],
)
def test_an_endless_file_is_streamed(start, item):
    class Endless(io.RawIOBase):
        pending = start

        def read(self, size=-1):
            text, self.pending = self.pending + item * 100, ""
            return text.encode()

    entries = sl.read(Endless())
    assert all(isinstance(entry, sl.Puzzle) for entry in islice(entries, 2500))
    tracemalloc.start()
    assert sum(1 for _ in islice(entries, 500)) == 500
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000
