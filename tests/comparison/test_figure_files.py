"""Plots against a field of the puzzles, the CSV of each figure, and a chosen width."""

import csv
import re

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import sudokulab as sl

RATINGS = ["1.5", "1.5", "3", "n/a"]


@pytest.fixture(scope="module")
def runs():
    made = sl.generate(4, count=4, seed=1)
    rated = [
        sl.Puzzle(
            puzzle.board, puzzle.givens, meta={"rating": rating, "count": {"n": 7}, "by": "A"}
        )
        for puzzle, rating in zip(made, RATINGS, strict=True)
    ]
    frame = sl.compare(rated, ["reference", "backtracking"])
    frame["wall"] = (frame.puzzle + 1) * frame.backend.map({"reference": 0.5, "backtracking": 0.25})
    return frame


def table(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_each_figure_has_its_points(runs, tmp_path):
    runs.write_report(tmp_path, against="rating")
    assert (tmp_path / "against.csv").read_text().splitlines()[:3] == [
        "size,backend,measure,rating,bin_from,bin_to,runs,share_solved,puzzles,"
        "lower_quartile,median,upper_quartile",
        "4x4,reference,wall,1.5,1.5,1.5,2,1,2,0.5,0.75,1",
        "4x4,reference,wall,3,3,3,1,1,1,1.5,1.5,1.5",
    ]
    cactus = table(tmp_path / "cactus.csv")
    assert cactus[:2] == [["backend", "runs", "wall"], ["backtracking", "1", "0.25"]]
    assert cactus[-1] == ["virtual best", "4", "1"]
    assert table(tmp_path / "scatter.csv")[4][2:] == ["0", "1", "2"]
    assert [row[2] for row in table(tmp_path / "phases.csv")[1:4]] == ["encode", "load", "solve"]
    runs.write_report(tmp_path)
    assert not (tmp_path / "against.csv").exists()
    (tmp_path / "against.csv").write_text("mine")
    runs.write_report(tmp_path)
    assert (tmp_path / "against.csv").read_text() == "mine"


def test_bins_follow_a_long_tail():
    rated = [sl.Puzzle(sl.Board.classic(4), meta={"nodes": 2**power}) for power in range(24)]
    figure = sl.compare(rated, "backtracking").plot_against("nodes")
    assert figure.axes[1].get_xlabel() == "nodes, in 12 bins"
    assert [point[3:7] for point in figure.points[:2]] == [[1.5, 1, 2, 2], [6, 4, 8, 2]]


def test_the_axis_says_what_it_leaves_out(runs):
    assert (
        runs.plot_against("rating").axes[1].get_xlabel() == "rating (left out: 1 puzzle with none)"
    )
    assert list(runs.plot_against("count.n").axes[0].lines[0].get_xdata()) == [7]
    with pytest.raises(sl.UsageError, match="'by' holds no numbers"):
        runs.plot_against("by")
    with pytest.raises(sl.UsageError, match="Did you mean 'rating'"):
        runs.plot_against("ratin")


@pytest.mark.parametrize(("width", "inches"), [("2.5in", 2.5), ("85mm", 3.3465), ("252pt", 3.487)])
def test_text_stays_legible_and_inside_a_narrow_figure(runs, width, inches):
    long_name = 'program:command="qqwing --solve --one-line"'
    runs = runs.assign(backend=runs.backend.replace("reference", long_name))
    plots = runs.plot_cactus, runs.plot_scatter, runs.plot_phases
    for figure in [
        *(plot(width=width) for plot in plots),
        runs.plot_against("rating", width=width),
    ]:
        FigureCanvasAgg(figure).draw()
        box = figure.get_tightbbox()
        assert figure.get_figwidth() == pytest.approx(inches, abs=1e-3)
        assert -0.01 < box.x0 < box.x1 < inches + 0.01
        assert -0.01 < box.y0 < box.y1 < figure.get_figheight() + 0.01
        assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 7


def test_a_folder_keeps_its_width_and_a_bad_request_wastes_no_run(cli, tmp_path):
    (rated := tmp_path / "rated.txt").write_text(
        "".join(f"a{n} {'.' * 80}{n} 7.{n}\n" for n in (1, 2))
    )
    command = ["compare", rated, "-b", "backtracking", "--out", out := tmp_path / "out"]
    for bad in (["--width", "85"], ["--against", "rating"]):
        assert (cli(*command, *bad).code, out.exists()) == (2, False)
    assert cli(*command, "--width", "3in", "--against", "3").code == 0
    assert cli(*command).code == 0
    assert re.search(r'<svg[^>]* width="216pt"', (out / "against.svg").read_text())
    assert [row[3] for row in table(out / "against.csv")] == ["3", "7.1", "7.2"]
