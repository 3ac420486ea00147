"""The `check` command: its verdicts, its summary, and the files that it takes answers from."""

import csv
import gzip
import io
import json

import numpy as np
import openpyxl
import pytest

import sudokulab as sl
from sudokulab.research.scoring import wilson_interval

from helpers import EASY, EASY_SOLUTION, HARD, HARD_SOLUTION, SMALL, TYPO, digits

SWAPPED = EASY_SOLUTION[:2] + "64" + EASY_SOLUTION[4:]  # r1c3 and r1c4 have traded places.
PUZZLES = [EASY, HARD, EASY, HARD]
REPLIES = [f"Sure, it is {EASY_SOLUTION}.", "Sorry, no", SWAPPED, HARD_SOLUTION]
VERDICTS = ["right", "unreadable", "wrong", "right"]


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(puzzles, answers, *options):
        text = puzzles if isinstance(puzzles, str) else "\n".join(puzzles)
        (tmp_path / "puzzles").write_text(text)
        if answers is not None:
            content = answers if isinstance(answers, bytes) else answers.encode()
            (tmp_path / "replies").write_bytes(content)
            options = ("--answers", "replies", *options)
        return cli("check", "puzzles", *options)

    return run


def verdicts(done):
    return [record["verdict"] for record in done.records]


def as_csv(header, *columns, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([header, *zip(*columns, strict=True)])
    return text.getvalue()


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def chat(puzzle, reply):
    return [{"role": "user", "content": puzzle}, {"role": "assistant", "content": reply}]


def test_verdicts_causes_and_summary(check):
    changed = "6" + EASY_SOLUTION[1:]
    other_4x4 = "4321214334121234"
    puzzles = [EASY, EASY, EASY, EASY, EASY, "." * 16, TYPO]
    replies = [EASY_SOLUTION, changed, SWAPPED, EASY_SOLUTION[:-3] + ".79", "", other_4x4, changed]
    done = check(puzzles, "\n".join(replies))
    assert done.lines == [
        "puzzles:1: right",
        "puzzles:2: wrong: r1c1 holds 6, not the given 5.",
        "puzzles:3: wrong: r1c3 and r5c3 both hold 6 in column 3.",
        "puzzles:4: wrong: r9c7 is blank.",
        "puzzles:5: unreadable: It is empty.",
        "puzzles:6: right",
        "puzzles:7: wrong: r1c1 holds 6, not the given 5.",
        "7 answers: 2 right, 4 wrong, 1 unreadable.",
        "Right: 28.6% (95% interval 8.2% to 64.1%).",
        "Blanks filled rightly: 78.8% (201 of 255, in the 5 puzzles with a unique solution).",
        "Puzzles with no solution, whose answers cannot be right: 1.",
    ]
    assert done.code == 1


def test_a_broken_rule_is_named(check):
    killer = sl.parse("." * 16).with_rules(sl.rules.Cage("r1c1 r1c2", 7))
    done = check([sl.write(killer, "json")] * 2, "4321214334121234\n1234432131422413", "-f", "json")
    assert verdicts(done) == ["right", "wrong"]
    assert "Cage 7" in done.records[1]["message"]
    assert done.records[1]["blanks_right"] is None


SOLUTIONS = [EASY_SOLUTION, HARD_SOLUTION] * 2
FILES = {
    "lines": "\n".join(REPLIES) + "\n\n\n",
    "double spaced": "\n\n".join(REPLIES),
    "a comment": "# run 3\n" + "\n".join(REPLIES),
    "Windows": "\r\n".join(REPLIES).encode("utf-16"),
    "gzip": gzip.compress("\n".join(REPLIES).encode()),
    "one column": as_csv(["answer"], REPLIES),
    "an unknown name": as_csv(["id", "llama"], range(4), REPLIES, delimiter="\t"),
    "beside the truth": as_csv(["puzzle", "solution", "reply"], PUZZLES, SOLUTIONS, REPLIES),
    "beside an answer": as_csv(["answer", "model_solution"], SOLUTIONS, REPLIES),
    "a blank in one column": "\n".join(["answer", EASY_SOLUTION, "", SWAPPED, HARD_SOLUTION, ""]),
    "pandas": json.dumps({"id": dict(enumerate("abcd")), "output": dict(enumerate(REPLIES))}),
    "an empty row": as_csv(
        ["time (in s)", "output"], [1, "", 1, 1], [REPLIES[0], "", *REPLIES[2:]]
    ),
    "two lists": json.dumps({"puzzles": PUZZLES, "outputs": REPLIES}),
    "chats that retract": as_lines(
        {"chat": chat(*pair[:2]) + chat("Sure?", pair[2])}
        for pair in zip(PUZZLES, SOLUTIONS, REPLIES, strict=True)
    ),
    "a list": json.dumps(REPLIES, indent=1),
    "a list in an object": json.dumps({"model": "m", "outputs": REPLIES}),
    "strings on lines": as_lines(REPLIES),
    "records": as_lines({"id": 1, "output": {"text": reply, "tokens": 9}} for reply in REPLIES),
    "chats": as_lines({"messages": chat(*pair)} for pair in zip(PUZZLES, REPLIES, strict=True)),
    "a broken line": as_lines({"output": reply} for reply in REPLIES).replace('no"}', "no"),
    "drawn": "\n\n".join(
        map(sl.write, [EASY_SOLUTION, EASY_SOLUTION, SWAPPED, HARD_SOLUTION])
    ).replace("\n\n", "\n\n1", 1),
}


@pytest.mark.parametrize("name", FILES)
def test_each_record_of_a_file_is_one_answer(check, name):
    assert verdicts(check(PUZZLES, FILES[name], "-f", "json")) == VERDICTS


@pytest.mark.parametrize("reply", ["I give up", None, EASY_SOLUTION[1:]])
def test_the_outputs_are_judged_even_if_none_has_a_grid(check, reply):
    failed = as_lines({"answer": solution, "response": reply} for solution in SOLUTIONS)
    done = check(PUZZLES, failed, "-f", "json")
    assert (verdicts(done), "read from 'response'" in done.err) == (["unreadable"] * 4, True)


def test_the_puzzles_beside_the_answers_are_not_judged(check, tmp_path):
    answers = [EASY_SOLUTION, HARD_SOLUTION, SWAPPED, HARD_SOLUTION]
    book = openpyxl.Workbook()
    for row in [("puzzle", "solution", "output"), *zip(PUZZLES, SOLUTIONS, answers, strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    np.savez(tmp_path / "a.npz", puzzles=[*map(digits, PUZZLES)], preds=[*map(digits, answers)])
    pairs = zip(map(sl.write, PUZZLES), map(sl.write, answers), strict=True)
    (tmp_path / "a.txt").write_text("".join(f"Puzzle\n{p}\nSolution\n{a}\n" for p, a in pairs))
    (tmp_path / "a.csv").write_text(as_csv(range(81), *zip(*answers, strict=True)))
    for name in ("a.xlsx", "a.npz", "a.txt", "a.csv"):
        done = check(PUZZLES, None, "--answers", name, "-f", "json")
        assert verdicts(done) == ["right", "right", "wrong", "right"], done.err


def test_answers_in_another_order_are_remarked_on(check):
    assert "may belong to other puzzles: 4." in check(PUZZLES, "\n".join(SOLUTIONS[::-1])).out


def test_an_array_and_a_folder(check, tmp_path):
    np.save(tmp_path / "a.npy", np.array([digits(EASY_SOLUTION), digits(SWAPPED)]).reshape(2, 9, 9))
    assert verdicts(check([EASY] * 2, None, "--answers", "a.npy", "-f", "json")) == VERDICTS[::2]
    (tmp_path / "run").mkdir()
    for number, reply in zip([1, 2, 10, 11], REPLIES, strict=True):
        (tmp_path / "run" / f"{number}.md").write_text(f"Let me think.\n\n{reply}\n")
    assert verdicts(check(PUZZLES, None, "--answers", "run", "-f", "json")) == VERDICTS
    for file, reply in zip(
        sorted((tmp_path / "run").iterdir()), [REPLIES[n] for n in (0, 2, 3, 1)], strict=True
    ):
        file.write_text(json.dumps({"mine": reply, "solution": EASY_SOLUTION}))
    done = check(PUZZLES, None, "--answers", "run", "--answers-column", "mine", "-f", "json")
    assert verdicts(done) == VERDICTS


@pytest.mark.parametrize("form", ["line", "json", "csv", "grid"])
def test_what_solve_writes_is_right(check, cli, form):
    solved = cli("solve", EASY, SMALL, HARD, "-f", form).out
    done = check([EASY, SMALL, HARD], solved, "-f", "json")
    assert (verdicts(done), done.code) == (["right"] * 3, 0)


@pytest.mark.parametrize(
    "reply",
    [
        f"Start from\n{sl.write(EASY)}\nand get\n{sl.write(EASY_SOLUTION)}",
        str(list(EASY_SOLUTION)),
        json.dumps(list(digits(EASY_SOLUTION))),
        EASY_SOLUTION,
    ],
)
def test_one_puzzle_and_one_reply(check, reply):
    assert verdicts(check([EASY], reply, "-f", "json")) == ["right"]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (as_csv(["puzzle", "solution", "mine"], PUZZLES, SOLUTIONS, REPLIES), "mine"),
        (as_lines({"q": p, "m": {"out": r}} for p, r in zip(PUZZLES, REPLIES, strict=True)), "out"),
        (as_lines({"chat": chat(*pair)} for pair in zip(PUZZLES, REPLIES, strict=True)), "chat"),
    ],
)
def test_a_column_of_the_same_file(check, content, column):
    assert verdicts(check(content, None, "--answers", column, "-f", "json")) == VERDICTS


def test_the_solution_in_our_own_json(check, cli):
    made = cli("generate", "--size", 4, "--count", 2, "--seed", 1, "-f", "json").out
    assert verdicts(check(made, None, "--answers", "solution", "-f", "json")) == ["right"] * 2


def test_unfinished_answers_are_not_taken_for_the_puzzles(check):
    content = as_csv(["a", "b"], ["." + EASY_SOLUTION[1:]] * 3, [EASY] * 3)
    done = check(content, None, "--answers", "a", "-f", "json")
    assert [record["blanks"] for record in done.records] == [51] * 3


def test_a_puzzle_that_cannot_be_read_keeps_its_place_and_is_not_scored(check):
    done = check([EASY, EASY[1:], HARD], "\n".join([EASY_SOLUTION] * 2 + [HARD_SOLUTION]))
    assert done.lines[1].startswith("puzzles:2: unreadable: The puzzle cannot be read: 80 cells")
    assert "2 answers: 2 right" in done.out
    assert (done.lines[-1].endswith("left out: 1."), done.code) == (True, 2)


@pytest.mark.parametrize(
    ("puzzles", "answers", "options", "message"),
    [
        (PUZZLES, "\n".join(REPLIES[:3]), [], "4 puzzles but 3 answers"),
        (PUZZLES, "\n".join(REPLIES[:3]) + "\n", [], "4 puzzles but 3 answers"),
        ([EASY] * 2, f"{SWAPPED},{EASY_SOLUTION}\n" * 2, [], "two full grids"),
        ([EASY] * 2, "answer,b\n" + f"{EASY_SOLUTION},{SWAPPED[1:]}\n" * 2, [], "Each of"),
        (PUZZLES[:2], "", [], "replies: It is empty"),
        (PUZZLES[:2], "\n".join(REPLIES), [], "2 puzzles but 4 answers"),
        ([EASY], f"{EASY_SOLUTION}\n{EASY_SOLUTION}", [], "1 puzzle but 2 answers"),
        (PUZZLES, as_csv(["answer", "b"], SOLUTIONS, REPLIES), [], "Each of 'answer' and 'b' may"),
        (PUZZLES, FILES["lines"], ["--answers-column", "b"], "no header or key that is called 'b'"),
        (as_csv(["puzzle", "reply"], PUZZLES, REPLIES), None, ["--answers", "repl"], "'reply'?"),
    ],
)
def test_what_cannot_be_paired_gets_no_score(check, puzzles, answers, options, message):
    done = check(puzzles, answers, *options)
    assert (done.code, "Right" in done.out) == (2, False)
    assert message in done.err


def test_the_interval_has_newcombes_published_values():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)
