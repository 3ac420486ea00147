"""Plot each backend's cost and share of solved runs against the puzzles' fill, size or `meta`.

Against the fill, which is the share of cells that are given, this shows the phase transition.
"""

from collections import defaultdict
from collections.abc import Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sudokulab.comparison import fields, looks
from sudokulab.comparison.analysis import Analysis
from sudokulab.comparison.looks import FLOOR, WIDE
from sudokulab.comparison.sample import Entry, Sample
from sudokulab.comparison.statistics import by_puzzle, median, quantile
from sudokulab.core.errors import UsageError
from sudokulab.core.wording import plural, printable
from sudokulab.display.charts import Chart, blank_figure, style

_MOST_POINTS = 20  # Beyond this many different values, they are put into bins.
_BINS = 12

Groups = dict[tuple[float, float, float], list[Entry]]  # by their median, lowest and highest value


class Point(NamedTuple):
    """One backend at one value. The quartiles are NaN if it has no run there that is compared."""

    x: float
    bin_from: float
    bin_to: float
    runs: int
    share_solved: float
    puzzles: int  # behind the quartiles
    lower_quartile: float
    median: float
    upper_quartile: float


Curves = dict[str, list[Point]]


@style()
def against(analysis: Analysis, variable: str, width: float | None = None) -> Chart:
    """Plot the median cost with a band between the quartiles, above the share of solved runs.

    Unless the variable is `side`, each size gets its own pair of panels.
    """
    values, width = fields.values_of(analysis.study, variable), width or WIDE
    sweeps = _sweeps(analysis, variable, values)
    figure, legend = blank_figure(width, min(1.15 * width, 5.2) * len(sweeps)), dict[str, Any]()
    figure.columns = ["size", "backend", "measure", *Point._fields]
    figure.columns[3] = f"meta_{variable}" if variable in figure.columns else variable
    panels = figure.subplots(2 * len(sweeps), height_ratios=[2.6, 1] * len(sweeps))
    for (title, groups), costs, shares in zip(
        sweeps.items(), panels[::2], panels[1::2], strict=True
    ):
        curves = _curves(analysis, groups)
        for label, points in curves.items():
            figure.points += ([title or "all", label, analysis.by, *point] for point in points)
        shares.sharex(costs)
        legend |= _draw_shares(analysis, curves, shares) | _draw_costs(analysis, curves, costs)
        costs.set_title(title, loc="left", fontsize=10)
        costs.tick_params(labelbottom=False)
        shares.set_xlabel(_axis_label(analysis, variable, values, groups, width))
        if variable == "fill":
            shares.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        # A tick at each value needs room for its label, even between the two closest.
        gaps = np.diff(places := [x for x, _, _ in groups])
        if variable == "side" or (gaps.sum() < 1.5 * looks.room(width) * gaps.min(initial=np.inf)):
            shares.set_xticks(places)
    looks.finish(figure, legend)
    return figure


def _sweeps(analysis: Analysis, variable: str, values: dict[int, float]) -> dict[str, Groups]:
    """The runs at each value, under the title of each pair of panels."""
    by_size = {f"{side}x{side}": entries for side, entries in analysis.by_size.items()}
    sweeps = {}
    for title, entries in ({"": analysis.entries} if variable == "side" else by_size).items():
        if valued := [entry for entry in entries if entry.row["puzzle"] in values]:
            sweeps[title] = _grouped(valued, values, may_bin=variable != "side")
    if not sweeps:
        raise UsageError(f"There is nothing to plot: no run is left that has a {variable}.")
    return sweeps


def _grouped(entries: Sequence[Entry], values: dict[int, float], may_bin: bool) -> Groups:
    """Each bin has about as many different values, so a long tail does not crowd the rest."""
    distinct = sorted({values[entry.row["puzzle"]] for entry in entries})
    count = _BINS if may_bin and len(distinct) > _MOST_POINTS else len(distinct)
    parts = np.array_split(distinct, count)
    bin_of = {value: place for place, part in enumerate(parts) for value in part.tolist()}
    bins, groups = defaultdict(list), Groups()
    for entry in entries:
        bins[bin_of[values[entry.row["puzzle"]]]].append(entry)
    for _, members in sorted(bins.items()):
        held = [values[entry.row["puzzle"]] for entry in members]
        groups[float(np.median(held)), min(held), max(held)] = members
    return groups


def _axis_label(
    analysis: Analysis, variable: str, values: dict[int, float], groups: Groups, width: float
) -> str:
    label = fields.BUILT_IN.get(variable, f"field {variable}" if variable.isdecimal() else variable)
    if any(lowest < highest for _, lowest, highest in groups):
        label += f", in {len(groups)} bins"
    if lacking := len({entry.row["puzzle"] for entry in analysis.entries} - values.keys()):
        label += f" (left out: {plural(lacking, 'puzzle')} with none)"
    return fill(printable(label), int(9 * looks.room(width)))


def _curves(analysis: Analysis, groups: Groups) -> Curves:
    curves: Curves = {label: [] for label in analysis.labels}
    for (x, lowest, highest), entries in groups.items():
        timed, compared = Sample.of(entries, analysis.labels, "wall"), analysis.sample(entries)
        for label in timed.labels if timed.costs.size else ():
            is_solved = np.isfinite(timed.row(label)).astype(float)
            share = float(by_puzzle(is_solved, timed.puzzles, 0).mean())
            curves[label].append(
                Point(x, lowest, highest, len(is_solved), share, *_quartiles(compared, label))
            )
    return curves


def _quartiles(sample: Sample, label: str) -> tuple[int, float, float, float]:
    """The number of distinct puzzles, and the three quartiles of a backend's costs on them."""
    if label not in sample.labels or not sample.costs.size:
        return 0, np.nan, np.nan, np.nan
    costs, puzzles = sample.row(label), sample.puzzles
    lower, upper = quantile(costs, puzzles, 25), quantile(costs, puzzles, 75)
    return len(set(puzzles)), lower, median(costs, puzzles), upper


def _draw_costs(analysis: Analysis, curves: Curves, axes: Axes) -> dict[str, Any]:
    """Draw the cost panel. An unsolved run is drawn at the time limit, which is a lower bound."""
    counts, lines = dict[float, int](), {}
    for label, points in curves.items():
        measured = [point for point in points if point.puzzles]
        places, quartiles = [point.x for point in measured], np.array([p[-3:] for p in measured])
        if analysis.is_time:
            quartiles = np.where(
                np.isinf(quartiles), analysis.timeout, np.maximum(quartiles, FLOOR)
            )
        low, middle, high = quartiles.reshape(-1, 3).T
        axes.fill_between(places, low, high, color=analysis.colour(label), alpha=0.15, linewidth=0)
        axes.plot(places, middle, **looks.look(analysis, label))
        counts |= {point.x: point.puzzles for point in measured}
    if analysis.is_time and any(p.share_solved < 1 for points in curves.values() for p in points):
        lines["time limit"] = axes.axhline(analysis.timeout, color="black", linewidth=0.7)
    looks.scale_costs(analysis, axes, "y")
    low, high = np.nan_to_num(axes.dataLim.intervaly, posinf=1, neginf=1)
    high = max(high, analysis.timeout * bool(lines))
    axes.set_ylim(low / 1.4 or -0.2, max(high, FLOOR) * 1.4 if analysis.is_time else 2 * high + 1)
    if not analysis.is_time:  # The number of puzzles differs between points.
        _draw_counts(counts, axes)
    looks.label_costs(analysis, axes.yaxis)
    axes.set_ylabel(f"{analysis.measure}: median, quartiles")
    axes.grid()
    return lines


def _draw_counts(counts: dict[float, int], axes: Axes) -> None:
    """Write each point's number of puzzles above it, where there is room for that."""
    inches = axes.figure.bbox.width / axes.figure.dpi
    least_gap = (max(counts, default=0) - min(counts, default=0)) * 0.4 / (inches - 1)
    last = -np.inf
    for x, count in sorted(counts.items()):
        if x - last >= least_gap:
            above = axes.get_xaxis_transform()
            axes.text(last := x, 0.99, f"n={count}", transform=above, ha="center", va="top", size=7)


def _draw_shares(analysis: Analysis, curves: Curves, axes: Axes) -> dict[str, Any]:
    lines = {}
    for label, points in curves.items():
        places, shares = [point.x for point in points], [point.share_solved for point in points]
        (lines[label],) = axes.plot(places, shares, **looks.look(analysis, label))
    axes.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], ylabel="solved")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    return lines
