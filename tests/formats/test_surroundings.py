"""What stands beside a puzzle: rules, answers, metadata, and what is not read at all."""

import json
import pickle
from math import isqrt

import numpy as np
import pytest

import sudokulab as sl

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, SMALL_SOLUTION, TWO_SOLUTIONS, digits, thinned
from samples import BARE, GIVENS, NESTED, OTHER, PUZZLE, ZEROS, notices, npy, read, table, workbook

ONE_HOT = np.eye(10, dtype=int)[NESTED]
SOLVED = sl.parse(EASY_SOLUTION)
SUDOKU_X = PUZZLE.with_rules(sl.rules.Diagonal(), sl.rules.AntiDiagonal())


@pytest.mark.parametrize(
    "text",
    [
        *(f"{title}\n{EASY}" for title in ["Zipper sudoku", "KILLERSUDOKU", "Clone Sudoku 3"]),
        *(json.dumps({"name": title, "p": EASY}) for title in ["JigsawSudoku", "thermo_sudoku"]),
        *(json.dumps({"p": EASY, key: [[1]]}) for key in ["killercage", "regionSumLine", "odd"]),
        f"Killer sudoku\nboard = {NESTED}",
    ],
)
def test_a_rule_is_known_in_any_spelling(text):
    (entry,) = read(text)
    assert "The rule" in entry.message


@pytest.mark.parametrize("kind", sl.rules.BUILT_IN.values())
def test_every_key_of_fpuzzles_is_a_rule_beside_any_grid(kind):
    for key in kind.rule_notation.keys:
        assert read(json.dumps({"puzzle": EASY, key.name: [{"cell": "R1C1"}]})) != [PUZZLE]


@pytest.mark.parametrize("title", ["Minimum sudoku", "Even harder", "Sum of 45", "Index 7"])
def test_an_everyday_word_is_no_rule(title):
    assert read(f"{title}\n{EASY}") == [PUZZLE]


@pytest.mark.parametrize(
    "title", ["Difficulty = (hard)", "level=hard!", "class A:", "size = (9, 9)"]
)
def test_a_title_that_looks_like_code_makes_no_program(title):
    assert read(f"{title}\n{table(',', '0')}\n\n{EASY}\n{title}") == [PUZZLE] * 2


@pytest.mark.parametrize(
    "text",
    ['s = """\n{}\n"""', "s = f('''{}''')", "let s = `\n{}`;", "f = g(1)\n/*\n{}\n*/\nb = {}"],
)
def test_a_program_may_have_lines_of_cells(text):
    assert read(text.format(BARE, NESTED)) == [PUZZLE]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("blank", "_□·?")
def test_a_few_bytes_that_are_no_prose_are_decoded(blank, encoding):
    assert read(SMALL.replace(".", blank).encode(encoding)) == [sl.parse(SMALL)]


def test_a_rule_that_needs_only_its_name_is_obeyed_in_any_spelling():
    assert read(f"AntiKingSudoku\n{SMALL}") == [sl.parse(SMALL).with_rules(sl.rules.AntiKing())]


JIGSAW = "1|. . .\n. .|. .\n. . .|.\n.|. .|."
DRAWN = {"size": 4, "grid": [[{}] * 4] * 4, "circle": [{"cells": ["R1C1"]}]}


@pytest.mark.parametrize("backend", ["backtracking", "simd"])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"Wombat lines\nGrid 1\n{EASY}\nGrid 2\n{TWO_SOLUTIONS}", "the title 'Wombat lines'"),
        (f"Otter\n{EASY}\nWombat\n{TWO_SOLUTIONS}", "the title 'Wombat'"),
        (f"# Wombat sudoku\n{TWO_SOLUTIONS}", "the remark 'Wombat sudoku'"),
        (f"Wombat\n11{'.' * 79}", "the title 'Wombat'"),
        (json.dumps({"p": TWO_SOLUTIONS, "adj": True, "off": False, "id": 3}), "the key 'adj'"),
        (json.dumps({"dots": [1], "all": [{"p": TWO_SOLUTIONS}]}), "the key 'dots'"),
        (f"<a><game dots='1' data='{TWO_SOLUTIONS}'/></a>", "the key 'dots'"),
    ],
)
def test_what_was_not_read_is_named_when_it_may_matter(cli, tmp_path, text, named, backend):
    (path := tmp_path / "p").write_text(text)
    said = cli("solve", path, "-b", backend, "-f", "line").err
    assert said.count("Not read") == said.count(f"Not read, and perhaps a rule: {named}.") == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [(JIGSAW, "the borders drawn in the grid"), (json.dumps(DRAWN), "the drawing 'circle'")],
)
def test_a_drawing_that_was_not_read_is_named(text, named):
    assert named in sl.solve(text).message


def test_nothing_is_named_for_no_reason(cli):
    assert sl.solve(f"Wombat\n{EASY}").message == ""
    assert sl.solve(f"Grid 01, easy\n# from my aunt\n{TWO_SOLUTIONS}").message == ""
    assert sl.solve(cli("solve", TWO_SOLUTIONS, "-f", "json").out).message == ""


@pytest.mark.parametrize(
    "record",
    [
        {"input": EASY, "output": EASY_SOLUTION},
        {"labels": digits(EASY_SOLUTION), "x": NESTED},
        {"question": f"Fill in: {ZEROS}", "ground_truth": EASY_SOLUTION, "copy": EASY_SOLUTION},
        {"messages": [{"content": EASY}, {"content": f"It is {EASY_SOLUTION}"}]},
        [[EASY, EASY_SOLUTION]],
    ],
)
def test_a_full_grid_that_completes_the_puzzle_is_its_answer(record):
    assert read(json.dumps(record)) == [PUZZLE]


def test_answers_in_a_list_of_their_own():
    record = {"x": [EASY, SMALL], "y": [EASY_SOLUTION, SMALL_SOLUTION]}
    assert read(json.dumps(record)) == [PUZZLE, sl.parse(SMALL)]


def test_any_other_full_grid_is_a_puzzle():
    assert read(json.dumps({"a": HARD, "b": EASY_SOLUTION})) == [OTHER, SOLVED]
    assert read(json.dumps([EASY, EASY_SOLUTION])) == [PUZZLE, SOLVED]
    assert read(f'{{"a": "{EASY}"}}\n{{"a": "{EASY_SOLUTION}"}}') == [PUZZLE, SOLVED]


def test_the_answer_to_a_damaged_puzzle_does_not_stand_in_for_it():
    (entry,) = read(json.dumps({"input": EASY[1:], "output": EASY_SOLUTION}))
    assert "80 cells" in entry.message


@pytest.mark.parametrize(
    "value",
    [
        "2031-03-04 09:08:07",
        "2021-01-01T10:11:12.123Z",
        "12x12_r0.40_0007",
        "550e8400-e29b-41d4-a716-446655440000",
        "9f86d081884c7d65" * 4,
        "1766691234567890",
        "https://example.org/1/2/3/4/5/6/7/8/9?x=1",
        list(range(100, 140)),
        [0.25] * 20,
        [[int(bool(digit)) for digit in row] for row in NESTED],
        ["singles", "pairs", "x-wing", "chains"],
        ["2031-03-04"] * 4,
    ],
    ids=str,
)
def test_metadata_is_no_broken_puzzle(value):
    assert read(json.dumps({"extra": value, "p": EASY})) == [PUZZLE]


@pytest.mark.parametrize(
    "near", [EASY[1:], SMALL[1:], digits(EASY)[1:], NESTED[1:], "o" + EASY[1:]]
)
@pytest.mark.parametrize("form", ['{{"a": {}, "b": "{}"}}', 'x = 1\na = {}\nb = ["{}"]'])
def test_a_near_miss_among_data_keeps_its_place(near, form):
    first, second = read(form.format(json.dumps(near), HARD))
    assert (type(first), second) == (sl.Invalid, OTHER)


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#WERT!"])
@pytest.mark.parametrize(
    ("header", "row"),
    [("", "{}"), ("puzzle,id", "{},1"), ("id;puzzle", "1;{}"), ("puzzle,solution", "{},#N/A")],
)
def test_a_spreadsheets_error_keeps_its_row(error, header, row):
    found = read("\n".join([header, *map(row.format, [EASY, error, error, HARD])]))
    assert [found[0], found[1].source, found[2].source, found[3]] == [
        PUZZLE,
        "<stream>:3",
        "<stream>:4",
        OTHER,
    ]


def test_an_error_in_a_workbook_or_in_one_grid():
    assert "#REF!" in read(workbook([[ZEROS], ["#REF!"], [ZEROS]]))[1].message
    (entry,) = read(table().replace("5", "#N/A", 1))
    assert "r1c1 holds" in entry.message


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("c mine\np cnf 999 2\n111 0\n111 112 0\n", "DIMACS formula"),
        ("111 112 0\n-111 -112 0\n", "DIMACS formula"),
        ("5 0\n12 0\n47 0\n700 0\n", "DIMACS clauses"),
        ('<?xml version="1.0"?>\n<instance format="XCSP3" type="CSP"></instance>', "XCSP3"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ff8a\nsize 4096\n", "Git LFS"),
        ("3x3:a5b3_1c9d2e7f4_8g6zb", "Solo"),
        ("https://example.org/solo.html#3x3k:zzzc,_c_a___b__ba,6_25c20", "Solo"),
        (json.dumps({"game": "3x3:a5b3_1c9d2e7f4_8g6zb"}), "Solo"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (pickle.dumps(NESTED), "pickle"),
        (npy(np.array([{}], object)), "pickle"),
        (npy(NESTED)[:-9], "cut short"),
        (npy(NESTED)[:40], "damaged"),
        *((json.dumps(array.tolist()), "one-hot") for array in [ONE_HOT, ONE_HOT[..., 1:].ravel()]),
        (json.dumps({"x": ONE_HOT[..., 1:].tolist(), "y": EASY_SOLUTION}), "one-hot"),
        (npy(ONE_HOT[None, ..., 1:].astype(bool)), "one-hot"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_read_is_named(data, name):
    (entry,) = read(data)
    assert name in entry.message


def test_a_line_of_another_program_costs_only_itself():
    first, _, last = read(f"{EASY}\n3x3:a5b3_1c9d2e7f4_8g6zb\n9x9:{HARD}")
    assert (first, last) == (PUZZLE, OTHER)


def test_advice_names_the_flag_or_the_argument(cli):
    assert "--box 1x5 reads it" in cli("solve", "." * 25).err
    assert '`box="1x5"` reads it' in read("." * 25)[0].message
    assert "use `alphabet=`." in read("q" + EASY[1:])[0].message


def listed(form, givens=GIVENS):
    return "".join(form.format(*given) for given in givens)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (listed("{} {} {}\n"), "row, column and digit"),
        ("30\n" + listed("{}\t{}\t{}\n", GIVENS[::-1]), "row, column and digit"),
        ("row,col,value\n" + listed("{},{},{}\n"), "row, column and digit"),
        (listed("{} {} {}\n", [(r - 1, c - 1, d) for r, c, d in GIVENS]), "count from 0"),
        ("value,col,row\n" + listed('"{2}.0",{1},{0}\n'), "count from 1"),
        (listed("\n\n{} {} {}") + "\n0 0 0", "count from 1"),
        (
            "box(1,3,1).\n" + listed("at({},{},{}).") + "\n1 { at(X,Y,D) } 1 :-\n at(1,3,1), b.",
            "count",
        ),
        (listed("{},{},{},\n"), "count from 1"),
        (listed("{},{},{}\n,,\n"), "count from 1"),
        (listed("{2} {0} {1}\n"), "digit, row and column"),
        ("% mine\nn(1..9).\n" + listed("at({}, {}, {}).\n\n") + ":- at(X,Y,0).", "row, column"),
        (json.dumps(GIVENS), "row, column and digit"),
        (f"givens = {GIVENS}", "row, column and digit"),
        ("B = [" + listed("{},{},{};\n") + "];", "row, column and digit"),
        (f"e = 0\ngrid = np.array({str(NESTED).replace('0', 'e')})", "e is read as a blank"),
    ],
    ids=lambda value: value[:20],
)
def test_a_convention_is_applied_and_said(text, said):
    found, notice = notices(text)
    assert (found, said in notice) == ([PUZZLE], True)


def test_clauses_of_other_sizes():
    assert read("111 0\n133 0\n232 0\n321 0\n424 0\n443 0\n") == [sl.parse(SMALL)]
    (puzzle,) = notices("307 0\n351 0\n4912 0\n")[0]
    assert [puzzle.givens[cell] for cell in (0, 2, 255)] == [1, 11, 16]


def test_several_lists_of_givens_and_a_damaged_one():
    whole = listed("{} {} {}\n")
    first, second, third = notices("\n".join([whole, whole.replace("2 1 6", "2 1"), whole]))[0]
    assert (first, second.source, third) == (PUZZLE, "<stream>:35", PUZZLE)
    assert notices("9 3 3\n" + whole)[0] == [PUZZLE]
    assert "0 may be a digit" in read(whole.replace(" 1\n", " 0\n"))[0].message
    assert [type(entry) for entry in read(whole.replace("2 1 6", "2,#N/A,6"))] == [sl.Invalid]
    assert "two digits" in read(whole + "1 1 4")[0].message


def test_a_long_array_is_read_in_order():
    found = read(npy(np.array([NESTED, np.reshape(digits(HARD), (9, 9))] * 300, np.int8)))
    assert (found, found[-1].source) == ([PUZZLE, OTHER] * 300, "<stream>:600")


def test_a_character_that_a_chunk_cuts_in_two():
    for shift in range(4):
        assert set(read("#" + "x" * shift + "─" * 400_000 + "\n" + BARE.replace(".", "·"))) == {
            PUZZLE
        }


@pytest.mark.parametrize("gap", [",", "\t"])
def test_a_grid_with_three_givens_in_each_row_is_no_list_of_triples(gap):
    rows = ["1,2,3,", "3,4,1,", "2,1,4,", "4,3,2,"]
    assert notices("\n".join(rows).replace(",", gap))[0] == [sl.parse("123.341.214.432.")]


def test_what_stands_beside_coordinates_counts():
    facts, triples = listed("at({},{},{}).\n"), listed("{} {} {}\n")
    assert "The rule" in notices(facts + "cage(1,4,2).")[0][0].message
    assert "The rule" in notices(f"Killer no. 4 of the week\n{triples}")[0][0].message
    assert notices(facts + "even(1,3).")[0][0].unread == ("the key 'even'",)
    assert notices(f"{triples}\n{HARD}")[0] == [PUZZLE, OTHER]
    assert isinstance(read(triples.replace("2 1 6", "r2 c1 6"))[0], sl.Invalid)


@pytest.mark.parametrize(
    "other",
    [
        f"colours = {[(n, 2 * n, 9) for n in range(1, 12)]}",
        'print("-------------------------")\nprint("................")',
        'line = "................" + x',
        f"solution = {list(digits(EASY_SOLUTION))}",
    ],
)
def test_the_rest_of_a_program_is_passed_over(other):
    assert read(f"{other}\nboard = {NESTED}\n{other}") == [PUZZLE]


def test_a_puzzle_may_be_named_after_its_answer():
    assert read(f"a = {NESTED}\nno_solution = ['{HARD}']") == [PUZZLE, OTHER]
    assert read(json.dumps({"one_solution": EASY, "to_be_solved": HARD})) == [PUZZLE, OTHER]


def test_a_rule_counts_wherever_it_stands_in_a_record():
    for last in ({"type": "standard"}, {"variant": "x"}):
        assert "The rule" in read(json.dumps({"p": EASY, "killercage": [1]} | last))[0].message
    assert read(f"board = {NESTED}\ncages = [[1, 2]]")[0].unread == ("the name 'cages'",)
    assert read(f"class A {{\n b = {NESTED}; arrows = f(); }}")[0].unread == ("the name 'arrows'",)


def test_a_list_of_records_keeps_every_place():
    records = [{"puzzle": line} for line in (EASY, EASY_SOLUTION, HARD)]
    assert read(json.dumps({"puzzles": records})) == [PUZZLE, SOLVED, OTHER]


@pytest.mark.parametrize(
    "text",
    [
        f'input,output\n"{NESTED}","{np.reshape(digits(EASY_SOLUTION), (9, 9)).tolist()}"',
        f"## Puzzle\n{BARE}\n## Solution\n{EASY_SOLUTION}",
        f"Input\n{EASY}\nOutput\n{EASY_SOLUTION}\n",
        f"#HARD!\n#NUM\n{EASY},#N/A",
        f"class A puzzles:\nSolve it and return (as text) the grid\n{BARE}",
    ],
)
def test_more_that_stands_around_one_puzzle(text):
    assert read(text) == [PUZZLE]


@pytest.mark.parametrize(("side", "between"), [(16, "\n\n"), (64, "\n")])
def test_the_givens_of_a_large_grid(side, between):
    puzzle = thinned(isqrt(side), isqrt(side), 0.6)
    lines = (
        f"{cell // side + 1} {cell % side + 1} {puzzle.givens[cell]}" for cell in puzzle.given_cells
    )
    assert notices(between.join(lines))[0] == [puzzle]


@pytest.mark.parametrize(
    "beside", ["diagonal = True", "ANTI_KNIGHT = 1", 'kind = "killer"', '"""A Sudoku X"""']
)
def test_code_that_names_a_rule_is_unread(beside):
    for text in (f"{beside}\nboard = {NESTED}", f"board = {NESTED}\n{beside}"):
        (puzzle,) = read(text)
        assert puzzle == PUZZLE
        assert len(puzzle.unread) == 1
        assert puzzle.unread[0].split("'")[1] in beside


@pytest.mark.parametrize("title", ["Sudoku X:", "/* Sudoku X\n*/"])
def test_a_title_above_a_program_is_obeyed(title):
    assert read(f"{title}\nboard = {NESTED}") == [SUDOKU_X]


def test_a_long_string_of_a_program_loses_nothing():
    lines = f"{HARD}\n" * 300
    assert read(f'easy = {NESTED}\nmore = """\\\n{lines}"""') == [PUZZLE, *[OTHER] * 300]
    assert read(f'easy = r"""\n{table(",", "")}\n"""') == [PUZZLE]


def test_output_pasted_below_a_program_is_no_puzzle():
    assert read(f"board = {NESTED}\nprint(board)\n\n{EASY_SOLUTION}") == [PUZZLE]


@pytest.mark.parametrize("solution", ["", ",solution", " ,"])
def test_a_column_states_its_rule_row_by_row(solution):
    header = f"puzzle,is_diagonal,anti_king,symmetry{solution}"
    rows = ["False,,diagonal", "True,0,none", "1,yes,none"]
    found = read("\n".join([header, *(f"{EASY},{row}{solution and ','}" for row in rows)]))
    assert found[:2] == [PUZZLE, SUDOKU_X]
    assert set(found[2].board.extra_rules) == {*SUDOKU_X.board.extra_rules, sl.rules.AntiKing()}


def test_a_title_that_looks_like_a_header_still_states_its_rule():
    assert read(f"Sudoku,diagonal\n{EASY}") == [SUDOKU_X]


@pytest.mark.parametrize("missing", ['""', "NaN", "NA"])
@pytest.mark.parametrize(("header", "row"), [("puzzle", "{}"), ("id,puzzle", "7,{}")])
def test_a_missing_value_keeps_its_place(header, row, missing):
    first, lost, last = read("\n".join([header, *map(row.format, [EASY, missing, HARD])]))
    assert (first, lost.message, last) == (PUZZLE, "The puzzle is missing here.", OTHER)


def test_an_error_in_the_first_given_spoils_the_puzzle():
    (entry,) = read("1,1,#N/A\n" + "".join("{},{},{}\n".format(*given) for given in GIVENS[1:]))
    assert "#N/A" in entry.message


def test_givens_as_objects():
    assert read(json.dumps([{"value": d, "row": r, "col": c} for r, c, d in GIVENS])) == [PUZZLE]


def test_a_chat_is_one_record():
    turns = {"system": "Solve it.", "user": f"Fill each 3x3 region:\n{BARE}", "bot": EASY_SOLUTION}
    messages = [{"role": role, "content": content} for role, content in turns.items()]
    assert read(json.dumps({"messages": messages})) == [PUZZLE]


def test_a_puzzle_in_backticks():
    assert read(f"| id | grid |\n|--|--|\n| 1 | `{EASY}` |") == [PUZZLE]


@pytest.mark.parametrize("end", "\n\r")
def test_notes_with_quotes_and_line_ends_are_passed_over(end):
    assert read(json.dumps({"p": EASY, "notes": [f'Say "yes",{end}or no'] * 4})) == [PUZZLE]


def test_a_column_whose_name_mentions_a_rule_counts_as_a_key_does():
    caged, plain = read(f"puzzle,cage_data\n{EASY},r1c3 r1c4=10\n{EASY},")
    assert "The rule 'cage data' cannot be read" in caged.message
    assert plain == PUZZLE


@pytest.mark.parametrize(("side", "ones"), [(4, range(16)), (8, [0, 12, 17, 29])])
def test_our_own_json_is_neither_a_mask_nor_one_hot(side, ones):
    givens = [int(cell in ones) for cell in range(side**2)]
    stored = {"version": 1, "givens": givens, "box": [2, side // 2]}
    assert read(json.dumps(stored)) == [sl.Puzzle(sl.Board.classic(side), givens)]
