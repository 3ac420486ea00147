import shlex

import pytest

import sudokulab as sl
from sudokulab.encodings import schemes

from helpers import EASY, TWO_SOLUTIONS, TYPO, pigeonhole


@pytest.fixture(autouse=True)
def planted(monkeypatch):
    def loose(x, board):
        """Forgets the boxes."""
        yield from schemes.extended(
            x, sl.Board(board.side, board.box, board.rules[: 2 * board.side])
        )

    def tight(x, board):
        """Forbids a 4 in r1c3, and in r2c7."""
        yield from schemes.extended(x, board)
        yield schemes.AtLeastOne([-x[2, 4]])
        yield schemes.AtLeastOne([-x[15, 4]])

    monkeypatch.setitem(schemes.registry._functions, "loose", loose)
    monkeypatch.setitem(schemes.registry._functions, "tight", tight)


@pytest.mark.parametrize(
    ("puzzle", "status"),
    [(EASY, "unique"), (TYPO, "unsolvable"), (TWO_SOLUTIONS, "multiple"), ("." * 81, "multiple")],
)
def test_agreement(puzzle, status):
    checked = sl.crosscheck(puzzle)
    assert (checked.verdict, checked.status, len(checked.results)) == ("agree", status, 3)


def test_different_valid_solutions_are_no_disagreement():
    checked = sl.crosscheck("." * 81, limit=1)
    assert len({result.solution for result in checked.results}) > 1
    assert checked.verdict == "agree"


@pytest.mark.parametrize(
    ("scheme", "puzzle", "message"),
    [
        ("loose", EASY, "failed the checker"),
        ("tight", EASY, "says unsolvable"),
        (
            "tight",
            TWO_SOLUTIONS,
            "says unique",
        ),
    ],
)
def test_a_planted_fault_is_caught_shrunk_and_repeated(cli, scheme, puzzle, message):
    first = cli("crosscheck", puzzle, "-b", f"pysat:scheme={scheme}", "-b", "reference")
    assert first.code == 3
    assert message in first.out
    (command,) = [shlex.split(line) for line in first.lines if "sudokulab crosscheck" in line]
    assert command[2].count(".") > puzzle.count(".")
    assert cli(*command[1:]).code == 3


def test_solve_also_exits_3_on_a_wrong_answer(cli):
    done = cli("solve", EASY, "-b", "pysat:scheme=loose", "--format", "line")
    assert (done.code, done.out) == (3, "error\n")


def test_a_timeout_is_unconfirmed(cli):
    done = cli(
        "crosscheck",
        sl.write(pigeonhole(), "line"),
        "-b",
        "cpsat:cp_model_presolve=true",
        "--timeout",
        0.5,
    )
    assert done.code == 1
    assert "unconfirmed" in done.out
    assert "agree" not in done.out


def test_summary_with_jobs_and_a_bad_line(cli, tmp_path):
    (tmp_path / "p").write_text("\n".join([EASY, TYPO, EASY]))
    done = cli("crosscheck", tmp_path / "p", "-b", "pysat", "--jobs", 2)
    assert done.code == 0
    assert (
        done.out == "3 puzzles: 2 unique, 1 unsolvable. All 2 backends agree: pysat, reference.\n"
    )
    assert cli("crosscheck", EASY[1:], EASY).code == 2


def test_one_backend_is_checked_against_the_reference_and_only_agreement_is_true():
    checked = sl.crosscheck("." * 16, "dlx")
    assert (bool(checked), [result.backend for result in checked.results]) == (
        True,
        ["dlx", "reference"],
    )
    assert not sl.crosscheck("." * 16, "simd")
