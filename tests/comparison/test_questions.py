"""Asking stored runs new questions, and adding to them."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sudokulab as sl
from sudokulab.comparison import store, tables
from sudokulab.comparison.analysis import Analysis

from helpers import EASY, HARD, SMALL, TWO_SOLUTIONS

pytestmark = pytest.mark.filterwarnings("ignore:.*(Reusing stored rows|Incomplete|Left out)")

SAMPLE = Path(__file__).parents[1] / "stored" / "comparison-1"


def invented(folder, runs, machine="one", timeout=10.0):
    """A folder of made-up runs. Each is a backend, a side, a number of givens, and its figures."""
    study = json.loads((SAMPLE / "study.json").read_text())
    usual = json.loads((SAMPLE / "results.jsonl").read_text().splitlines()[0])
    keys = list(dict.fromkeys((side, givens) for _, side, givens, _ in runs))
    study["backends"] = {name: name for name, *_ in runs}
    study["settings"] |= {
        "timeout": timeout,
        "seeds": 1 + max(entry[3].get("seed", 0) for entry in runs),
    }
    study["machine"]["host"] = machine
    study["puzzles"] = [
        {"id": f"{side} {givens}", "source": f"{side}.txt:{givens}", "file": f"{side}.txt"}
        | {"side": side, "givens": [1] * givens + [0] * (side * side - givens)}
        for side, givens in keys
    ]
    folder.mkdir()
    (folder / "study.json").write_text(json.dumps(study))
    with (folder / "results.jsonl").open("w") as file:
        for name, side, givens, figures in runs:
            place = {"puzzle": keys.index((side, givens)), "id": f"{side} {givens}"}
            print(json.dumps(usual | {"backend": name, "seed": 0} | place | figures), file=file)
    return folder


def run(wall, conflicts=None, **more):
    figures = {"wall": wall, "cpu": wall / 2, "solve": 1 - wall / 10}
    return figures | {"counters": {"conflicts": conflicts}} | more


TIMEOUT = {"stop": "timeout", "status": "timeout", "solutions": [], "count": 0}


@pytest.fixture
def folder(tmp_path):
    """On 4x4, `quick` takes the least time and `lean` the fewest conflicts where it finishes."""
    runs = [("quick", 4, n, run(1, 100 * n)) for n in range(1, 9)]
    runs += [("lean", 4, n, run(2, n)) for n in range(1, 8)] + [
        ("lean", 4, 8, run(10, 5, **TIMEOUT))
    ]
    runs += [("mute", 4, n, run(3)) for n in range(1, 9)]
    runs += [(name, 9, 30, run(4, n)) for name, n in [("quick", 7), ("lean", 9), ("mute", None)]]
    return invented(tmp_path / "a", runs)


def test_ranking_by_each_time(folder):
    runs = sl.load_comparison(folder)
    small = runs[runs.side == 4]
    assert dict(small.ranking().par2) == {"quick": 1, "mute": 3, "lean": 4.25, "virtual best": 1}
    assert small.ranking(by="cpu").par2["lean"] == (7 * 1 + 20) / 8
    assert small.ranking(by="solve").index[0] == "mute"
    assert small.verdict == (
        "quick wins on the typical puzzle, by a factor of 2.00 over lean. On the total, quick has "
        "the lowest PAR-2, but the data cannot tell it from the others without more puzzles or a "
        "lower timeout. A sample of 8 puzzles can miss timeouts that occur on up to 31% of puzzles."
    )


def test_a_counter_is_compared_within_a_size_on_runs_that_all_finished(folder):
    runs = sl.load_comparison(folder)
    small = runs[runs.side == 4].ranking(by="conflicts")
    assert (dict(small["mean"]), list(small.solved)) == ({"lean": 4, "quick": 400}, [7, 8])
    assert dict(runs.ranking(by="conflicts")["mean"]) == {
        (4, "lean"): 4,
        (4, "quick"): 400,
        (9, "quick"): 7,
        (9, "lean"): 9,
    }
    with pytest.raises(sl.UsageError, match="Did you mean 'conflicts'"):
        runs.ranking(by="conflict")


def test_the_report_command_by_a_counter(cli, folder):
    done = cli("report", folder, "--by", "conflicts")
    assert "7 of 8 puzzles, in the 7 runs that all of these finished" in done.out
    assert [line.split() for line in done.lines[-2:]] == [
        ["4.txt", "400", "4", "(7/8)", "lean"],
        ["9.txt", "7", "9", "cannot", "tell"],
    ]
    assert "lean,7,8,4," in (folder / "summary.csv").read_text()


@pytest.mark.usefixtures("without_figures")
def test_the_effort_table_leaves_out_what_some_backend_did_not_finish(folder):
    page = sl.load_comparison(folder).write_report(folder).read_text()
    effort = page[page.index("4x4: 7 runs that all finished") : page.index("9x9: 1 run that")]
    assert re.findall(r'"conflicts"><span>([^<]*)', effort) == ["400", "4", "-"]


def test_a_wrong_answer_is_unsolved_even_once_its_witness_is_filtered_out(tmp_path):
    liar = run(0.1, stop="exhausted", status="unsolvable", solutions=[], count=0)
    rows = [("liar", 4, 1, liar), ("honest", 4, 1, run(1)), ("other", 4, 1, run(2))]
    with pytest.warns(UserWarning, match="disagree"):
        runs = sl.load_comparison(invented(tmp_path / "a", rows))
    assert dict(runs.ranking().par2) == {"honest": 1, "other": 2, "liar": 20, "virtual best": 1}
    assert (list(runs.backend[runs.wrong]), runs.finished.sum()) == (["liar"], 2)
    assert list(runs[runs.backend == "liar"].ranking().solved) == [0]
    assert runs[runs.backend != "liar"].disagreements == []


@pytest.mark.parametrize(
    "select",
    [
        lambda frame: frame.query("backend != 'mute'"),
        lambda frame: frame[frame.finished],
        lambda frame: frame.sort_values("wall").reset_index(drop=True).copy(),
        lambda frame: next(part for _, part in frame.groupby("side")),
        lambda frame: pd.concat([frame[frame.backend == "lean"], frame[frame.backend == "quick"]]),
        lambda frame: frame.merge(pd.DataFrame({"side": [4], "name": ["small"]})),
        lambda frame: frame[["run"]],
    ],
)
def test_a_derived_frame_ranks_and_plots(folder, select):
    runs = select(sl.load_comparison(folder))
    assert runs.ranking().index[0] == "quick"
    assert runs.plot_cactus("conflicts").axes[0].get_title("left") == "4x4"
    assert "verdict" not in runs._repr_html_()


def test_a_frame_that_has_lost_its_runs_says_so(folder):
    runs = sl.load_comparison(folder)
    assert (runs[runs.side == 5].ranking().empty, runs[runs.side == 5].disagreements) == (True, [])
    for derived in (runs.drop(columns="run"), runs.assign(run="edited")):
        with pytest.raises(sl.UsageError, match="column `run`"):
            derived.ranking()


def test_a_backend_keeps_its_colour_whatever_is_selected(folder):
    def colours(figure):
        (legend,) = figure.legends
        pairs = zip(legend.texts, legend.legend_handles, strict=True)
        return {text.get_text(): line.get_color() for text, line in pairs}

    runs = sl.load_comparison(folder)
    rest = runs[runs.backend != "quick"]
    figures = [runs.plot_cactus(), rest.plot_cactus("conflicts"), rest.plot_against("side")]
    assert [colours(figure)["lean"] for figure in figures] == ["#d55e00"] * 3
    assert rest.plot_scatter("lean").axes[0].xaxis.label.get_color() == "#d55e00"


def test_a_sweep_draws_the_median_and_the_share_solved(cli, folder, monkeypatch):
    monkeypatch.setattr("sudokulab.comparison.figures.NAMES", ("against",))
    runs = sl.load_comparison(folder)
    costs, shares = runs[runs.backend == "lean"].plot_against("side").axes
    assert costs.lines[0].get_xydata().tolist() == [[4, 2], [9, 4]]
    assert shares.lines[0].get_xydata().tolist() == [[4, 7 / 8], [9, 1]]
    costs, _ = runs[runs.side == 4].plot_against("fill", by="conflicts").axes
    assert costs.lines[1].get_xydata().tolist()[:2] == [[1 / 16, 1], [2 / 16, 2]]
    assert cli("report", folder, "--against", "fill").code == 0
    assert (folder / "against.pdf").read_bytes().startswith(b"%PDF")
    cli("report", folder)
    assert not (folder / "against.pdf").exists()
    assert "Unknown axis 'size'" in cli("report", folder, "--against", "size").err


def test_a_backend_that_is_quick_but_sometimes_stuck_wins_only_the_typical_puzzle(tmp_path):
    rows = [("steady", 25, n, run(1.25)) for n in range(300)]
    rows += [("stuck", 25, n, run(1) if n % 5 else run(10, **TIMEOUT)) for n in range(300)]
    folder = invented(tmp_path / "a", rows)
    assert sl.load_comparison(folder).verdict == (
        "stuck wins on the typical puzzle, by a factor of 1.25 over steady, but left 60 runs "
        "unsolved. steady wins on the total, by a factor of 3.84 in PAR-2 over stuck. A sample of "
        "300 puzzles can miss timeouts that occur on up to 0.99% of puzzles."
    )
    assert tables.overview(Analysis(store.load(folder))).rows[0][-2:] == ["stuck", "steady"]


def test_a_counter_has_no_upper_bound_and_no_winner_on_the_total(folder):
    runs = sl.load_comparison(folder)
    assert list(runs[runs.side == 4].ranking("conflicts").high) == [float("inf")] * 2
    analysis = Analysis(store.load(folder), "conflicts")
    text = analysis.of_sizes[4].verdict.text
    assert tables.ranked(analysis, analysis.of_sizes[4]).rows[0][3].endswith(" or more")
    assert "wins on the total" not in text
    assert "lean wins on the typical puzzle, by a factor of 100 over quick" in text


@pytest.mark.usefixtures("without_figures")
def test_copies_of_one_puzzle_give_no_winner(tmp_path):
    letters = SMALL.translate(str.maketrans("1234", "ABCD"))
    (tmp_path / "one.txt").write_text(f"{SMALL}\n" * 4)
    (tmp_path / "two.txt").write_text(f"{SMALL.replace('.', '0')}\n" * 3)
    copies = [*sl.read(tmp_path / "one.txt"), *sl.read(tmp_path / "two.txt")]
    copies.append(sl.parse(letters, alphabet="ABCD"))
    runs = sl.compare(copies, ["reference", "pysat"], out=tmp_path / "out")
    assert (len(runs), "wins" in runs.verdict, "of 1 puzzle " in runs.verdict) == (16, False, True)
    text = sl.load_comparison(tmp_path / "out")._repr_html_()
    assert ("the 8 puzzles are 1 distinct puzzle." in text, "wins" in text) == (True, False)


@pytest.mark.usefixtures("without_figures")
def test_copies_weigh_as_much_as_one_puzzle_in_every_figure(tmp_path):
    """Seven copies of a puzzle take 1 s, another puzzle takes 4 s, and a third is unsolved."""
    rows = [("a", 4, n, run(1, 10)) for n in range(1, 8)]
    folder = invented(
        tmp_path / "a", [*rows, ("a", 4, 8, run(4, 40)), ("a", 4, 9, run(9, **TIMEOUT))]
    )
    study = json.loads((folder / "study.json").read_text())
    for puzzle in study["puzzles"][:7]:
        puzzle["givens"] = study["puzzles"][0]["givens"]
    (folder / "study.json").write_text(json.dumps(study))
    runs = sl.load_comparison(folder)
    with pytest.warns(UserWarning, match="the 9 puzzles are 3 distinct puzzles"):
        assert list(runs.ranking().loc["a", ["par2", "median"]]) == [25 / 3, 4]
    costs, shares = runs.plot_against("side").axes
    assert (costs.lines[0].get_ydata()[0], shares.lines[0].get_ydata()[0]) == (4, 2 / 3)
    assert runs.plot_against("side", "conflicts").axes[0].texts[0].get_text() == "n=2"
    assert '"conflicts"><span>25<' in runs.write_report(folder).read_text()


def test_adding_a_backend_redraws_each_figure_with_its_options(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sudokulab.comparison.figures.NAMES", ("against", "cactus", "scatter"))

    def drawn(name):
        return (tmp_path / f"{name}.svg").read_text()

    puzzles = [SMALL, "." * 16]
    cli("compare", *puzzles, "-b", "reference", "-b", "backtracking:order=first", "--out", tmp_path)
    cli("report", tmp_path, "--by", "cpu", "--against", "fill", "--scatter", "reference")
    before = (tmp_path / "against.pdf").read_bytes()
    sl.compare(puzzles, "pysat", out=tmp_path)
    assert (tmp_path / "against.pdf").read_bytes() != before
    assert all(word in drawn("against") for word in ("pysat", "order=first", "CPU time", "given"))
    assert "reference" in drawn("scatter")
    assert json.loads((tmp_path / "figures.json").read_text())["figures"]["scatter"] == {
        "by": "wall",
        "arguments": ["reference"],
    }
    assert "CPU time" not in drawn("cactus")  # It shows the measure that the tables rank by.
    (tmp_path / "figures.json").write_text("[")
    done = cli("compare", *puzzles, "-b", "pysat", "--out", tmp_path)
    assert (done.code, "against.pdf could not be redrawn" in done.err) == (0, True)
    assert "pysat" in drawn("against")


def test_a_sweep_is_drawn_by_the_command_that_runs_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sudokulab.comparison.figures.NAMES", ("against",))
    command = ["compare", "1.3...2..1...4.3", "." * 16, "-b", "reference", "--against"]
    assert "needs --out" in cli(*command, "fill").err
    assert "Unknown axis 'size'" in cli(*command, "size", "--out", tmp_path).err
    assert not list(tmp_path.iterdir())
    assert cli(*command, "fill", "--out", tmp_path).code == 0
    assert (tmp_path / "against.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.usefixtures("without_figures")
def test_several_folders_are_one_comparison(cli, folder, tmp_path):
    rows = [("new", 4, n, run(0.5, 1)) for n in reversed(range(1, 9))] + [("quick", 4, 1, run(9))]
    other = invented(tmp_path / "b", rows, machine="two")
    with pytest.warns(UserWarning, match=r"different machines.*one \(.*two \("):
        together = sl.load_comparison(folder, other)
    apart = pd.concat([sl.load_comparison(folder), sl.load_comparison(other)])
    for runs in (together, apart):
        with pytest.warns(UserWarning, match="different machines"):
            assert list(runs.ranking().par2.items())[:2] == [("new", 0.5), ("quick", 1)]
    page = apart.write_report(tmp_path / "c").read_text()
    assert ("different machines" in page, "1 run with the same backend, puzzle" in page) == (
        True,
        True,
    )
    assert "different machines" in cli("report", folder, other).out
    assert (folder / "combined" / "report.html").exists()


def test_relabelled_runs_are_ranked_apart(folder, tmp_path):
    later = invented(tmp_path / "b", [("quick", 4, n, run(0.5)) for n in range(1, 9)])
    runs = pd.concat([sl.load_comparison(folder), sl.load_comparison(later).assign(backend="v2")])
    assert runs.verdict.startswith("v2 wins on the typical puzzle, by a factor of 2.00 over quick.")


def test_folders_with_other_limits_are_refused(cli, folder, tmp_path):
    other = invented(tmp_path / "b", [("new", 4, 1, run(1))], timeout=5.0)
    done = cli("report", folder, other)
    assert (done.code, "timeout 10.0 and 5.0" in done.err) == (2, True)
    with pytest.raises(sl.UsageError, match="limits differ"):
        pd.concat([sl.load_comparison(folder), sl.load_comparison(other)]).ranking()


@pytest.mark.usefixtures("without_figures")
def test_adding_to_a_finished_folder_runs_only_what_is_missing(cli, tmp_path):
    def rows_after(*arguments):
        before = results.read_text() if results.exists() else ""
        done = cli("compare", *arguments, "--out", tmp_path)
        assert (done.code, results.read_text().startswith(before)) == (0, True)
        return results.read_text().count("\n")

    results, two = tmp_path / "results.jsonl", ["-b", "reference", "-b", "backtracking"]
    assert rows_after(EASY, SMALL, *two) == 4
    assert rows_after(SMALL, EASY, *two, "--seeds", 2) == 8
    assert rows_after(EASY, SMALL, "-b", "pysat") == 12  # It gets the folder's two seeds.
    assert rows_after(TWO_SOLUTIONS, EASY, *two, "-b", "pysat") == 18
    assert rows_after(EASY, *two) == 18
    runs = sl.load_comparison(tmp_path)
    assert (list(runs.ranking().solved), runs.disagreements) == ([6] * 4, [])
    assert list(runs.groupby("puzzle").status.first()) == ["unique", "unique", "multiple"]
    page = (tmp_path / "report.html").read_text()
    assert len(re.findall(r"\d{4}-\d\d-\d\d \d\d:\d\d UTC: sudokulab compare ", page)) == 4
    assert page.index("Which algorithm?") < page.index("<table") < page.index("All puzzles")


@pytest.mark.usefixtures("without_figures")
def test_a_folder_of_release_0_1_is_reported_on_but_not_added_to(cli, tmp_path):
    old = shutil.copytree(SAMPLE, tmp_path / "old")
    assert "sudokulab was 0.1.0" in cli("compare", HARD, "-b", "reference", "--out", old).err
    cli("compare", SMALL, "-b", "pysat", "--seeds", 2, "--out", tmp_path / "new")
    done = cli("report", old, tmp_path / "new")
    assert (done.code, "different versions of sudokulab: 0.1.0" in done.out) == (0, True)
    assert "pysat had reduce=auto. pysat #2 had reduce=true" in done.out
    assert (old / "study.json").read_bytes() == (SAMPLE / "study.json").read_bytes()


def test_a_measure_that_is_mistyped_costs_no_runs(cli):
    done = cli("compare", SMALL, "--by", "confilcts")
    assert (done.code, done.out, "Did you mean 'conflicts'" in done.err) == (2, "", True)
    done = cli("compare", SMALL, "-b", "reference", "--by", "conflicts")
    assert (done.code, "1/1" in done.out, "has a count of conflicts" in done.err) == (2, True, True)


def test_a_witness_from_another_comparison_counts_after_it_is_filtered_out(tmp_path):
    lie = run(0.1, stop="exhausted", status="unsolvable", solutions=[], count=0)
    parts = [
        (name, [(name, 4, 1, outcome)]) for name, outcome in [("liar", lie), ("honest", run(1))]
    ]
    runs = pd.concat(sl.load_comparison(invented(tmp_path / name, rows)) for name, rows in parts)
    assert list(runs[runs.backend == "liar"].ranking().solved) == [0]


@pytest.mark.parametrize(
    ("select", "message"),
    [
        (lambda frame: frame[frame.finished], "Incomplete: of 9 runs each, lean has 8"),
        (lambda frame: pd.concat([frame, frame[:2]]), "Left out: 2 runs with the same backend"),
        (
            lambda frame: frame.assign(wall=frame.wall.where(frame.index > 0)),
            "1 solved run without wall time",
        ),
    ],
)
def test_a_ranking_says_which_rows_it_leaves_out(folder, select, message):
    with pytest.warns(UserWarning, match=message):
        assert select(sl.load_comparison(folder)).ranking().par2["quick"] < 2


@pytest.mark.usefixtures("without_figures")
def test_many_backends_become_the_rows_of_the_overview(cli, tmp_path):
    rows = [(f"backend-{k}", 4, n, run(k)) for k in range(1, 9) for n in range(1, 11)]
    lines = cli("report", invented(tmp_path / "a", rows)).lines
    assert [line.split() for line in lines[-8:-6]] == [
        ["backend-1", "*", "1", "s"],
        ["backend-2", "2", "s"],
    ]


def test_a_report_of_nothing_but_timeouts(cli, tmp_path):
    folder = invented(tmp_path / "a", [(name, 4, 1, run(10, **TIMEOUT)) for name in "ab"])
    done = cli("report", folder, "--by", "cpu", "--against", "side")
    assert (done.code, done.err.count("\n"), "solved anything" in done.out) == (0, 1, True)


def test_the_overview_names_folders_only_if_they_differ(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a/one.txt", "a/two.txt", "b/one.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1.3...2..1...4.3")

    def named(*files):
        lines = cli("compare", *files, "-b", "reference").out.splitlines()
        return [line.split()[0] for line in lines[-2:]]

    assert named("a/one.txt", "a/two.txt") == ["one.txt", "two.txt"]
    assert named("a/one.txt", "b/one.txt") == ["a/one.txt", "b/one.txt"]
    for number in range(30):  # So many files count as their folder.
        (tmp_path / f"b/{number}.txt").write_text("1.3...2..1...4.3")
    assert named("a", "b") == ["a", "b"]
