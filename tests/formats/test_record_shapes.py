"""Tables, records and collections that look like one another. No puzzle is lost or made up."""

import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import sudokulab as sl
from sudokulab.formats.csv_files import read_csv
from sudokulab.formats.reading import Reading, singly
from sudokulab.formats.source import Text

from helpers import EASY
from samples import PUZZLE, ZEROS, notices, npy, read

ONE, TWO, FULL = "1030002001000302", "0200003000010400", "1234342121434312"
GRID = "1 . 3 .\n. . 2 .\n. 1 . .\n. 3 . 2"
FULL_GRID = "1 2 3 4\n3 4 2 1\n2 1 4 3\n4 3 1 2"


def lines(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


def turns(*texts, system=False):
    first = [{"role": "system", "content": "Be brief."}] * system
    return {"messages": [*first, *({"role": "user", "content": text} for text in texts)]}


def found_in(entries):
    return [
        "".join(map(str, entry.givens)) if isinstance(entry, sl.Puzzle) else None
        for entry in entries
    ]


CASES = {
    "a grid under a column's name": (f"Sudoku\n{GRID}", [ONE]),
    "lines under titles": (f"Puzzles\n{ONE}\nHard\n% by hand\n{TWO}\n", [ONE, TWO]),
    "one column": (f"puzzle\n{ONE}\noops\n{TWO}\n", [ONE, None, TWO]),
    "a puzzle named like an output": ("predicted,grid\n" + f"{ONE},{FULL}\n" * 2, [ONE] * 2),
    "lists by name": (lines({"easy": [ONE] * 2, "generated": [TWO] * 2}), [ONE, ONE, TWO, TWO]),
    "lists of one length": (lines({"puzzles": [ONE] * 2, "more": [TWO] * 2}), [ONE, ONE, TWO, TWO]),
    "puzzles by name": (lines({"easy": ONE, "evil_puzzle": TWO}), [ONE, TWO]),
    "from is no speaker": (lines({"data": [{"puzzle": ONE, "from": "NYT"}] * 4}), [ONE] * 4),
    "role is no speaker": (lines({"puzzle": [ONE] * 4, "role": ["test"] * 4}), [ONE] * 4),
    "quotes in prose": (f'puzzle\tnote\n{ONE}\t"a\n{TWO}\tb\n{ONE}\t5 in"\n', [ONE, TWO, ONE]),
    "a first row like a header": (
        f"task,board,level\nsudoku,,easy\nsudoku,{ONE},easy\nsudoku,{TWO},hard\n",
        [None, ONE, TWO],
    ),
    "a value like its column's name": (f"puzzle,easy\n{ONE},hard\n{TWO},easy\n", [ONE, TWO]),
    "a heading between rows": (f"id,puzzle\n1,{ONE}\n## Hard ones\n2,{TWO}\n", [ONE, TWO]),
    "a heading that starts a row": (f"title,puzzle\nA,{ONE}\n## Day 2,{TWO}\n", [ONE, TWO]),
    "a number sign": (f"title,puzzle\nA,{ONE}\n#1 of the week,{TWO}\n", [ONE, TWO]),
    "a heading in a field": (f'prompt,id\n"# Sudoku\n{GRID}",1\n"Solve\n{GRID}",2\n', [ONE] * 2),
    "a ruled header": (f"id | puzzle\n---|---\n1 | {ONE}\n2 | {TWO}\n", [ONE, TWO]),
    "one ruled column": (f"puzzle\n------\n{ONE}\n", [ONE]),
    "dashes for a lost row": (f"id,puzzle\n1,{ONE}\n-,-\n", [ONE, None]),
    "many empty rows": ("id,puzzle\n" + "7,\n" * 55 + f"8,{ONE}\n", [None] * 55 + [ONE]),
    "an example in each prompt": (
        lines(*[{"prompt": f"Like\n{TWO}\nSolve\n{GRID}"}] * 2),
        [None] * 2,
    ),
    "several responses": (lines({"puzzle": ONE, "responses": [FULL_GRID] * 2}), [ONE]),
    "a log": ("starting\n" + lines(*[{"prompt": GRID, "puzzle": ONE}] * 2), [None, ONE, ONE]),
    "rows as lists": (json.dumps([[1, ONE, FULL, 2.5], [2, ONE, FULL, 1]]), [ONE] * 2),
    "an optional system turn": (lines(turns(ONE), turns(TWO, system=True)), [ONE, TWO]),
    "a puzzle named as a solution": (
        f"a = {[*map(int, ONE)]}\nsolution = solve({[*map(int, TWO)]})\n",
        [ONE, TWO],
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_each_record_gives_its_entry(text, expected):
    assert found_in(read(text)) == expected


@pytest.mark.parametrize("prompt", ["Solve this: {}. Be brief.", "**{}**", "Is <p>{}</p> hard?"])
def test_a_puzzle_may_end_a_sentence_or_be_marked_up(prompt):
    assert read(lines(*[{"prompt": prompt.format(ZEROS)}] * 2)) == [PUZZLE] * 2


def test_a_commented_row_is_named_and_not_read():
    found, notice = notices(f"id,puzzle\n1,{EASY}\n# 2,{EASY}\n3,{EASY}\n")
    assert ([entry.meta["id"] for entry in found], "comment" in notice) == (["1", "3"], True)


def test_one_row_among_many_may_state_a_rule():
    rows = [f"note {number:x},{EASY}\n" for number in range(200)]
    found = read("".join(["note,puzzle\n", *rows, f"anti-knight,{EASY}\n", *rows]))
    assert [at for at, puzzle in enumerate(found) if puzzle != PUZZLE] == [200]


def test_a_title_that_is_not_understood_stays_with_its_row():
    found = read(f"title,puzzle\nFoggy,{EASY}\nEasy,{EASY}\n")
    assert [puzzle.unread for puzzle in found] == [("the title 'Foggy'",), ()]


@pytest.mark.parametrize("text", [json.dumps([ONE, TWO]), sl.write(ONE, "json"), ONE])
def test_a_column_is_never_ignored(text):
    first = next(sl.read(io.StringIO(text), column="solution"))
    assert "this is neither" in first.message


def test_a_field_may_hold_any_value():
    assert sl.parse({"puzzle": ONE, "when": pd.Timestamp(0)}).meta == {"when": pd.Timestamp(0)}
    with pytest.raises(sl.InputError, match="regions"):
        sl.parse({"grid": ONE, "regions": [[1, 1, 1, 2], [1, 2, 2, 2], [3, 3, 4, 4], [3, 3, 4, 4]]})


def test_long_lists_on_a_pipe_are_json_lines():
    class Pipe(io.BytesIO):
        def read1(self, size):
            return super().read1(4096)

    chat = [{"role": "system", "content": "Think. " * 2000}, {"role": "user", "content": ONE}]
    assert found_in(sl.read(Pipe(lines(chat, chat, chat).encode()))) == [ONE] * 3


def test_a_zip_may_hold_arrays_and_compressed_files(tmp_path):
    array = npy(np.array([*map(int, ONE)]))
    for members in (
        {"1.npy": array, "2.npy": array},
        {"a.gz": gzip.compress(lines(ONE).encode()), "b": ONE},
    ):
        with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        assert found_in(sl.read(tmp_path / "set.zip")) == [ONE] * 2


def test_a_full_latin_square_may_count_from_zero():
    (square,) = read("order 4\n0 1 2 3\n1 2 3 0\n2 3 0 1\n3 0 1 2\n")
    assert (square.givens[:4], square.alphabet) == ((1, 2, 3, 4), tuple("0123"))


@pytest.mark.parametrize(
    ("name", "plain", "stating"),
    [
        ("note", "2023", "anti-knight"),
        ("note", "v2", "anti-knight"),
        ("antiknight", "0.0", "1.0"),
        ("variant", "classic-9x9", "anti-knight"),
    ],
)
def test_a_column_that_starts_with_a_number_may_state_a_rule(name, plain, stating):
    found = read(f"{name},puzzle\n{plain},{EASY}\n{stating},{EASY}\n")
    assert [len(puzzle.board.extra_rules) for puzzle in found] == [0, 1]


def test_the_name_of_the_puzzles_column_may_state_a_rule():
    found = read(f"id,anti_knight\n1,{EASY}\n2,{EASY}\n")
    assert [len(puzzle.board.extra_rules) for puzzle in found] == [1, 1]


def test_a_remark_in_a_table_does_not_reach_the_rows_above():
    text = f"id,puzzle\n1,{EASY}\n# a foggy sudoku\n2,{EASY}\n"
    blocks = list(read_csv(Text(iter([text])), Reading()))
    assert [bool(puzzle.unread) for puzzle in singly(blocks)] == [False, True]


def test_a_heading_between_rows_may_state_a_rule():
    found = read(f"id,puzzle\n1,{EASY}\n## anti-knight\n2,{EASY}\n")
    assert [len(puzzle.board.extra_rules) for puzzle in found] == [0, 1]


def test_a_long_chat_beside_a_puzzle_is_kept():
    log = [{"role": "user", "content": "Go on."}] * 20_000
    assert sl.parse({"puzzle": ONE, "log": log}).meta == {"log": log}
