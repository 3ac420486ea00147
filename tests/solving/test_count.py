"""Counting: exact when it says so, and a lower bound otherwise."""

import json
import time

import pytest

import sudokulab as sl
from sudokulab.backends import Backend
from sudokulab.encodings import model

from helpers import SMALL, SMALL_SOLUTION, TWO_SOLUTIONS, TYPO, digits

LOOSE = ".................1.....2.3......3.....1.4......5....6..3......4.7..8...962...7..."
QUARTER = "12" + "." * 14


@pytest.mark.parametrize("spec", ["simd", "cp"])
def test_a_classic_with_many_solutions(spec):
    result = sl.count(LOOSE, spec)
    assert (result.count, result.exhausted, str(result)) == (283_581, True, "283,581 solutions")


def test_auto_counts_a_classic_with_simd_and_the_rest_with_cp():
    classic, small = sl.count(TWO_SOLUTIONS), sl.count("." * 16)
    assert (classic.backend, classic.count) == ("simd", 2)
    assert (small.backend[:3], small.count) == ("cp:", 288)
    assert sl.count(SMALL, "auto:solver=glucose4").backend.startswith("pysat:solver=glucose4")


@pytest.mark.parametrize("spec", sorted({*sl.backends.names()} - {"external", "program", "simd"}))
def test_every_backend_counts(spec):
    result = sl.count("1234" + "." * 12, spec)
    assert (result.count, result.exhausted) == (12, True)


@pytest.mark.parametrize("spec", ["simd", "cp", "dlx"])
def test_a_count_that_is_cut_short_is_a_lower_bound(spec):
    assert str(sl.count(LOOSE, spec, limit=1000)) == "at least 1,000 solutions"
    assert not sl.count(TWO_SOLUTIONS, spec, limit=2).exhausted
    result = sl.count("." * 81, spec, timeout=0.1)
    assert (result.stop, str(result)[:8], result.seconds < 2) == ("timeout", "at least", True)


class Own(Backend):
    name = "own"
    answers = (SMALL_SOLUTION,)

    def solutions(self, puzzle, run):
        yield from map(digits, self.answers)


@pytest.mark.parametrize(
    ("attributes", "stop", "text"),
    [
        ({"complete": False}, "timeout", "at least 1 solution"),
        ({"answers": (SMALL_SOLUTION,) * 2}, "rejected", "error"),
        ({"answers": ("1" * 16,)}, "rejected", "error"),
    ],
)
def test_a_backend_is_not_trusted(attributes, stop, text):
    result = sl.count(SMALL, type("Changed", (Own,), attributes)())
    assert (result.stop, str(result), result.exhausted) == (stop, text, False)


@pytest.mark.parametrize("interruptible", [True, False])
def test_a_backend_that_hangs_keeps_what_it_has_counted(interruptible):
    def solutions(self, puzzle, run):
        yield tuple(map(int, "1234432131422413"))
        time.sleep(60)

    members = {"name": "hangs", "solutions": solutions, "interruptible": interruptible}
    result = sl.count(SMALL, type("Hangs", (Backend,), members)(), timeout=0.3)
    assert (result.stop, result.count) == ("timeout", 1)


def test_the_command_has_a_line_for_each_entry(cli):
    done = cli("count", QUARTER, "123", TYPO, SMALL)
    assert done.out.splitlines() == ["24 solutions", "invalid", "0 solutions", "1 solution"]
    assert (done.code, "<argument 2>" in done.err) == (2, True)
    done = cli("count", QUARTER, SMALL, "--limit", "5", "--format", "json")
    records = list(map(json.loads, done.out.splitlines()))
    assert [(each["count"], each["exhausted"]) for each in records] == [(5, False), (1, True)]
    assert (done.code, cli("count", QUARTER, "-b", "simd").code) == (0, 1)


@pytest.mark.parametrize(("blanks", "name"), [(36, "cp"), (81, "simd")])
def test_solve_with_a_large_limit_takes_the_same_route(blanks, name):
    result = sl.solve("." * blanks, limit=20_000)
    assert (result.backend.partition(":")[0], result.count) == (name, 20_000)


def test_every_grid_is_checked_if_a_lowering_is_the_users(monkeypatch):
    class NotThisRow(sl.rules.Rule):
        def holds(self, values):
            return values != (4, 3, 2, 1)

    model.register(NotThisRow)(lambda rule, cells, side: [])
    monkeypatch.setattr(
        "sudokulab.encodings.lowering.agreement._Trial.fillings", lambda *_, **__: []
    )
    result = sl.count(sl.parse("." * 16).with_rules(NotThisRow("r1c1 r1c2 r1c3 r1c4")))
    assert (result.stop, "Does your lowering" in result.message) == ("rejected", True)


def test_a_loop_over_solve_comes_to_use_cp():
    puzzles = [sl.parse(SMALL).with_rules(sl.rules.Sum("r1c2 r2c1", n)) for n in range(2, 9)] * 5
    names = [sl.solve(puzzle).backend.partition(":")[0] for puzzle in puzzles]
    assert names == ["pysat"] * 29 + ["cp"] * 6
    assert next(reversed(list(sl.solve_many(puzzles[:1] * 2)))).backend.startswith("pysat")
