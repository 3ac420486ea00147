"""A user's lowering is compared with `holds`, and edited code is never served from a cache."""

import importlib
import re
import sys
import time
from itertools import pairwise

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import amo, cnf, model, schemes, variables

EMPTY, NINE = sl.parse("." * 16), sl.parse("." * 81)
APART = "r1c1 r2c3 r3c2 r4c4"
LONG = "r1c1 r2c4 r3c7 r4c2 r5c5 r6c8 r7c3 r8c6 r9c9"


def define(holds, lowering=None, **more):
    """As a notebook's cell would, always under the same name."""
    kind = type("Mine", (rules.Rule,), {"holds": lambda _, values: holds(values), **more})
    if lowering:
        model.register(kind)(lambda rule, cells, side: lowering(cells))
    return kind


def never_falls(values):
    return all(a <= b for a, b in pairwise(values))


def rises(cells):
    return [model.Table(pair, lambda a, b: a < b) for pair in pairwise(cells)]


def adds_up_to(total):
    return lambda cells: [model.Linear(cells, [1] * len(cells), total)]


def mirrored(cells):
    return [model.Table((cells[n], cells[-1 - n]), lambda a, b: a == b) for n in range(4)]


@pytest.mark.parametrize("spec", ["auto", "pysat", "cpsat", "mip"])
def test_a_lowering_that_is_too_tight_is_an_error_with_the_filling(spec):
    result = sl.solve(EMPTY.with_rules(define(never_falls, rises)(APART)), spec)
    assert (result.status, result.stop) == ("error", "rejected")
    assert "forbids the digits [1, 1, 1, 1], but its `holds` is True" in result.message


@pytest.mark.parametrize(
    ("holds", "lowering", "verdict"),
    [
        (never_falls, rises, "forbids"),
        (lambda values: sum(values) in (11, 12), adds_up_to(11), "forbids"),
        (lambda values: sum(values) == 12, adds_up_to(100), "forbids"),
        (lambda values: sum(values) == 12, adds_up_to(45), "forbids|allows"),
        (lambda values: values[:3] == values[:-4:-1], mirrored, "forbids"),
        (lambda values: values == values[::-1] and values[4] != 7, mirrored, "allows"),
    ],
)
def test_a_long_rule_is_sampled_where_it_holds(holds, lowering, verdict):
    with pytest.raises(sl.WrongAnswerError, match=f"lowering of Mine .* ({verdict}) the") as raised:
        model.lower(NINE.with_rules(define(holds, lowering)(LONG)))
    digits = tuple(map(int, re.search(r"\[(.*)\]", str(raised.value))[1].split(",")))
    assert holds(digits) == ("forbids" in str(raised.value))


def test_a_lowering_may_rely_on_the_units():
    kind = define(never_falls, rises)
    assert sl.solve(EMPTY.with_rules(kind("r1c1 r1c2 r1c3")), limit=999).count == 48
    assert sl.solve(EMPTY.with_rules(kind("r1c1 r1c2 r2c3"))).status == "error"


def test_an_allows_that_is_too_tight_is_an_error():
    kind = define(lambda values: sum(values) == 5, allows=lambda _, partial: partial[0] != 4)
    result = sl.solve(EMPTY.with_rules(kind("r1c1 r2c3")))
    assert "`allows` of Mine at r1c1 r2c3 forbids the digits [4, 1]" in result.message


class Counted(rules.Rule):
    def holds(self, values):
        sys.calls.append(values)  # No fingerprint looks into the standard library.
        return sum(values) == 5


def test_a_lowering_is_tested_once(monkeypatch):
    monkeypatch.setattr(sys, "calls", [], raising=False)
    model.register(Counted)(lambda rule, cells, side: adds_up_to(5)(cells))
    for givens in ({}, {5: 1}):
        model.lower(EMPTY.with_givens(givens).with_rules(Counted("r1c1 r2c3")))
    assert len(sys.calls) == 16


def test_the_test_of_a_lowering_does_not_count_against_the_time_limit():
    def slowly(values):
        time.sleep(0.004)
        return sum(values) == 10

    puzzle = EMPTY.with_rules(define(slowly, adds_up_to(10))(APART))
    runs = sl.compare([puzzle], "pysat", timeout=0.7, seeds=2)
    assert list(runs["status"]) == ["multiple"] * 2


def test_a_module_that_is_edited_and_reloaded_is_tested_again(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    header = "from sudokulab import rules\nfrom sudokulab.encodings import model\n"
    for total, status in [("3", "multiple"), ("2 + 2", "error")]:
        (tmp_path / "own_rules.py").write_text(f"{header}TOTAL = {total}\n{CELL}")
        module = importlib.reload(importlib.import_module("own_rules"))
        assert sl.solve(EMPTY.with_rules(module.Total("r1c1 r1c2"))).status == status


CELL = """
class Total(rules.Rule):
    def holds(self, values):
        return sum(values) == TOTAL

@model.register(Total)
def _(rule, cells, side):
    yield model.Linear(cells, [1, 1], 3)
"""


def test_a_value_that_only_holds_reads_is_noticed_when_it_changes():
    notebook = {"__name__": "__main__", "rules": rules, "model": model, "TOTAL": 3}
    exec(CELL, notebook)
    puzzle = EMPTY.with_rules(notebook["Total"]("r1c1 r1c2"))
    assert sl.solve(puzzle, limit=999).count == 48
    notebook["TOTAL"] = 4
    assert "allows the digits [1, 2]" in sl.solve(puzzle).message


ASK = {
    "auto": lambda puzzle: sl.solve(puzzle, limit=999).count,
    "warm": lambda puzzle: list(sl.solve_many([puzzle] * 2, "pysat", limit=999))[1].count,
    "reference": lambda puzzle: sl.solve(puzzle, "reference", limit=999).count,
    "analyse": lambda puzzle: sl.analyse(puzzle, limit=999).result.count,
}


@pytest.mark.parametrize("is_lowered", [False, True])
@pytest.mark.parametrize("way", ASK)
def test_an_edited_rule_is_not_served_from_the_old_one(way, is_lowered):
    for total, count in [(3, 48), (5, 96), (3, 48)]:
        kind = define(
            lambda values, total=total: sum(values) == total, is_lowered and adds_up_to(total)
        )
        assert ASK[way](EMPTY.with_rules(kind("r1c1 r1c2"))) == count


def test_the_checker_and_the_generator_follow_an_edited_rule():
    grid = (1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1)
    for total in (3, 7):
        board = EMPTY.board.with_rules(define(lambda v, total=total: sum(v) == total)("r1c1 r1c2"))
        assert (sl.check(sl.Puzzle(board), grid) is None) == (total == 3)
        (puzzle,) = sl.generate(board=board, seed=1)
        assert sum(sl.solve(puzzle, "reference").solution[:2]) == total


def test_a_lowering_that_is_registered_again_replaces_the_old_one():
    kind = define(lambda values: sum(values) == 3, adds_up_to(3))
    puzzle = EMPTY.with_rules(kind("r1c1 r1c2"))
    assert sl.solve(puzzle).status == "multiple"
    model.register(kind)(lambda rule, cells, side: adds_up_to(4)(cells))
    assert sl.solve(puzzle).status == "error"


@pytest.mark.parametrize(
    ("option", "registry", "sizes"),
    [
        ("amo", amo.registry, {"pairwise": 448, "sequential": 576}),
        ("scheme", schemes.registry, {"minimal": 304, "efficient": 400}),
        ("variables", variables.registry, {"order": 320, "log": 288}),
    ],
)
def test_an_edited_encoding_is_not_served_from_the_old_one(option, registry, sizes, monkeypatch):
    monkeypatch.setattr(registry, "_functions", dict(registry._functions))
    for name, size in sizes.items():
        registry.register(lambda *arguments, name=name: registry[name](*arguments), "edited")
        assert len(cnf.encode(EMPTY, **{option: "edited"}).clauses) == size
        assert sl.solve(EMPTY, f"pysat:{option}=edited").size["constraints"] == size
