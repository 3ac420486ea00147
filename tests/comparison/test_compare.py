import csv
import json
import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import psutil
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab.backends.handwritten.reference import Reference
from sudokulab.comparison import figures
from sudokulab.comparison.plan import make_plan, suite
from sudokulab.core.shuffle import Shuffle

from helpers import (
    COMMAND,
    EASY,
    HARD,
    SMALL,
    TWO_SOLUTIONS,
    TYPO,
    is_gone,
    pigeonhole,
    puzzles_4x4,
    solutions_4x4,
    thinned,
    wait_until,
)
from worker_code import eat

TWO = ["-b", "reference", "-b", "backtracking"]


def rows_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def misbehaving(behave):
    """The reference, except on a 4x4."""

    class Planted(Reference):
        name = "planted"

        def solutions(self, puzzle, run):
            if puzzle.board.side == 4:
                yield from behave() or ()
            else:
                yield from super().solutions(puzzle, run)

    return Planted()


def test_alternatives_expand_to_their_product_and_start_fresh():
    def planned(spec):
        plan = make_plan([sl.parse(SMALL)], [spec], 2, None, None, 1)
        return list(plan.study.backends.values()), list(plan.backends.values())

    labels, backends = planned("pysat:solver=cadical195/glucose4,scheme=extended/triad")
    assert labels[1:3] == [
        "pysat:solver=cadical195,scheme=triad",
        "pysat:solver=glucose4,scheme=extended",
    ]
    assert [backend.settings["warm"] for backend in backends] == [False] * 4
    ((warm,),) = planned("pysat:warm=true")[1:]
    assert (warm.settings["warm"], warm.settings["reduce"]) == (True, "false")


@given(puzzles_4x4(), st.integers())
def test_a_shuffle_keeps_the_solutions(puzzle, seed):
    shuffle = Shuffle.drawn(puzzle.board, Random(seed))
    assert set(map(shuffle.undo, solutions_4x4(shuffle.apply(puzzle)))) == solutions_4x4(puzzle)


def test_a_shuffle_respects_boxes_that_are_not_square():
    full = thinned(2, 3, 1)
    shuffled = {Shuffle.drawn(full.board, Random(seed)).apply(full) for seed in range(20)}
    assert len(shuffled) == 20
    assert all(sl.check(sl.Puzzle(full.board), grid.givens) is None for grid in shuffled)


@pytest.mark.usefixtures("without_figures")
def test_the_frame_and_the_folder(tmp_path):
    frame = sl.compare([HARD, TYPO, TWO_SOLUTIONS], ["pysat", "reference"], seeds=3, out=tmp_path)
    assert isinstance(frame, pd.DataFrame)
    assert Counter(frame.status) == {"unique": 6, "unsolvable": 6, "multiple": 6}
    assert (frame.disagreements, "cannot tell" in frame.verdict) == ([], True)
    assert list(frame.ranking().solved) == [9, 9, 9]
    hard = frame[(frame.puzzle == 0) & (frame.backend == "pysat")]
    assert hard.conflicts.nunique() > 1  # Each seed is another formula,
    assert (hard.load > 0).all()  # on a fresh solver.
    assert (frame.memory > 5e6).all()
    assert len({tuple(row["solutions"]) for row in rows_in(tmp_path) if row["puzzle"] == 0}) == 1
    assert [row["backend"][0] for row in rows_in(tmp_path)[:4]] == list("prrp")
    pd.testing.assert_frame_equal(sl.load_comparison(tmp_path), frame)


def test_counters_do_not_depend_on_the_order():
    first, second = (
        sl.compare(order, "pysat").sort_values("id") for order in ([HARD, EASY], [EASY, HARD])
    )
    assert list(first.conflicts) == list(second.conflicts)


@pytest.mark.parametrize(
    ("behave", "status", "stop"),
    [
        (lambda: time.sleep(999), "timeout", "timeout"),
        (os.abort, "error", "crash"),
        (eat, "error", "memory"),
    ],
)
def test_a_worker_that_is_lost_costs_one_row(behave, status, stop):
    timeout = 0.5 if stop == "timeout" else 20
    frame = sl.compare([EASY, SMALL, EASY], [misbehaving(behave)], timeout=timeout, memory="300M")
    assert list(frame.status) == ["unique", status, "unique"]
    assert (frame.stop[1], frame.finished[1]) == (stop, False)


def test_an_answer_after_the_limit_is_a_timeout():
    frame = sl.compare([SMALL], [misbehaving(lambda: time.sleep(0.15))], timeout=0.05)
    assert list(frame.status) == ["timeout"]


def test_kissat_keeps_the_time_limit():
    frame = sl.compare([pigeonhole(), EASY], "pysat:solver=kissat404", timeout=1, jobs=2)
    assert list(frame.status) == ["timeout", "unique"]


@pytest.mark.usefixtures("without_figures")
def test_a_disagreement_heads_the_report(cli, tmp_path):
    with pytest.warns(UserWarning, match="disagree"):
        sl.compare([EASY, SMALL], [misbehaving(tuple), "reference"], out=tmp_path)
    done = cli("report", tmp_path)
    assert done.code == 3
    assert done.lines[0].startswith("THE BACKENDS DISAGREE")
    assert "item 2: planted (seed 0) says unsolvable" in done.lines[1]
    page = (tmp_path / "report.html").read_text()
    assert page.index("backends disagree") < page.index("<table")
    assert "disagree" in (tmp_path / "summary.tex").read_text()


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.usefixtures("without_figures")
def test_it_resumes_after_a_kill_and_repeats_nothing(cli, tmp_path, sent):
    (tmp_path / "p").write_text(f"{HARD}\n" * 12)
    out = tmp_path / "out"
    arguments = ["compare", tmp_path / "p", *TWO, "--seeds", "2", "--out", out]
    results = out / "results.jsonl"
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: results.exists() and results.read_text().count("\n") >= 4)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(sent)
    assert wait_until(lambda: all(map(is_gone, children)), 10)
    before = results.read_text()
    assert before.count("\n") < 48
    results.write_text(before + '{"version": 1, "puzz')
    assert "Incomplete" in cli("report", out).out
    assert cli(*arguments).code == 0
    assert results.read_text().startswith(before)
    assert (
        len({(row["puzzle"], row["backend"], row["seed"]) for row in rows_in(out)})
        == len(rows_in(out))
        == 48
    )


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figures, "NAMES", ())
        sl.compare([EASY], ["reference", "backtracking"], out=folder)
    return folder


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([EASY, *TWO, "--timeout", 3], "timeout was 10.0, now 3.0"),
        ([EASY, *TWO, "--limit", 1], "limit was 2, now 1"),
        ([HARD, "-b", "dlx", "--memory", "1G"], "memory was None"),
    ],
)
def test_other_settings_are_refused(cli, stored, arguments, message):
    done = cli("compare", *arguments, "--out", stored)
    assert (done.code, message in done.err, len(rows_in(stored))) == (2, True, 2)


def test_a_second_writer_is_refused(stored):
    with FileLock(stored / ".lock"):
        done = subprocess.run(
            [*COMMAND, "compare", EASY, *TWO, "--out", stored], capture_output=True
        )
    assert (done.returncode, b"Another comparison" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("results.jsonl", lambda text: "oops\n" + text, "results.jsonl:1: Damaged"),
        ("results.jsonl", lambda text: text * 2, "results.jsonl:3: This run is here twice"),
        ("results.jsonl", lambda text: text.replace('"seed": 0', '"seed": 7'), "no run of this"),
        ("study.json", lambda text: text.replace('"version": 1', '"version": 2'), "later release"),
        ("results.jsonl", lambda text: text.replace('"seed": 0', '"seed": 0.0'), "no run of this"),
        ("study.json", lambda text: text[:50], "Damaged"),
    ],
)
def test_a_damaged_folder_says_where(cli, stored, tmp_path, name, damage, message):
    folder = shutil.copytree(stored, tmp_path / "copy")
    (folder / name).write_text(damage((folder / name).read_text()))
    done = cli("report", folder)
    assert (done.code, message in done.err) == (2, True)


@pytest.mark.parametrize("ending", ["", "\r"])
@pytest.mark.usefixtures("without_figures")
def test_a_whole_last_line_is_kept_however_it_ends(cli, stored, tmp_path, ending):
    folder = shutil.copytree(stored, tmp_path / "copy")
    first = rows_in(folder)[0]
    (folder / "results.jsonl").write_bytes((json.dumps(first) + ending).encode())
    assert cli("compare", EASY, *TWO, "--out", folder).code == 0
    assert (rows_in(folder)[0], len(rows_in(folder))) == (first, 2)


def test_version_1_of_the_folder_still_opens(request, tmp_path):
    frame = sl.load_comparison(request.path.parents[1] / "stored" / "comparison-1")
    assert list(frame.status) == ["unique"] * 4
    assert list(frame.ranking().solved) == [2, 2, 2]
    assert "not recorded" in frame.write_report(tmp_path, by="cpu").read_text()


def test_names_stay_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = r"=<script>$\input{x}_[bold]%.txt"
    (tmp_path / name).write_text(f"{EASY}\n{EASY[1:]}\n")
    monkeypatch.setitem(sl.backends.registry._registered, "_<b>$x^$", Reference)
    done = cli("compare", name, HARD, "-b", "_<b>$x^$", "-b", "backtracking", "--out", "out")
    assert (done.code, name in done.out) == (2, True)
    page = (tmp_path / "out" / "report.html").read_text()
    assert ("&lt;script&gt;" in page, "<script" in page, "<b>" in page) == (True, False, False)
    assert 'src="http' not in page
    assert (
        r"\$\textbackslash{}input\{x\}\_{[}bold{]}\%"
        in (tmp_path / "out" / "summary.tex").read_text()
    )
    cells = {cell for row in csv.reader((tmp_path / "out" / "summary.csv").open()) for cell in row}
    assert f"'{name}: 1 puzzle" in cells
    assert {path.name for path in (tmp_path / "out").glob("*.pdf")} == {
        "cactus.pdf",
        "scatter.pdf",
        "phases.pdf",
    }


def test_the_built_in_suite():
    puzzles = list(suite())
    files = Counter(puzzle.source.partition(":")[0] for puzzle in puzzles)
    assert files == {
        "9x9-random-minimal.txt": 12,
        "9x9-hardest-of-a-million.txt": 12,
        "9x9-killers.txt": 12,
        "16x16-phase-transition.txt": 12,
        "25x25-phase-transition.txt": 12,
    }
    for result in sl.solve_many(puzzles, "pysat"):
        assert result.status == "unique" if result.source.startswith("9x9") else result.solutions


@pytest.mark.parametrize(("spec", "counter"), [("dlx", "guesses"), ("pysat", "conflicts")])
def test_the_hardest_of_the_suite_are_hard_for_search_and_for_learning(spec, counter):
    def median_effort(name):
        results = sl.solve_many((puzzle for puzzle in suite() if name in puzzle.source), spec)
        return np.median([result.counters[counter] for result in results])

    assert median_effort("hardest") > 5 * median_effort("random")
