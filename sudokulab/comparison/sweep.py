"""Plot each backend's cost and share of solved runs against the puzzles' fill or size.

Against the fill, which is the share of cells that are given, this shows the phase transition.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sudokulab.comparison import looks
from sudokulab.comparison.analysis import Analysis
from sudokulab.comparison.looks import FLOOR, WIDE
from sudokulab.comparison.sample import AXES, Entry, Sample
from sudokulab.comparison.statistics import Floats, Integers, by_puzzle, median, quantile
from sudokulab.comparison.study import fill_of
from sudokulab.core.errors import UsageError, unknown
from sudokulab.display.charts import blank_figure, style

_MOST_POINTS = 20  # Beyond this many different fills, they are put into bins.

Points = dict[float, list[Entry]]


@style()
def against(analysis: Analysis, variable: str, width: float = WIDE) -> Figure:
    """Plot the median cost with a band between the quartiles, above the share of solved runs.

    Against `fill`, each size gets its own pair of panels, since the transition moves with size.
    """
    if variable not in AXES:
        raise unknown("axis", variable, AXES)
    if not analysis.entries:
        raise UsageError("There is nothing to plot: no run is left.")
    if variable == "side":
        sweeps: dict[str, Points] = {
            "": {float(n): entries for n, entries in analysis.by_size.items()}
        }
    else:
        sweeps = {
            f"{n}x{n}": _by_fill(analysis, entries) for n, entries in analysis.by_size.items()
        }
    figure, legend = blank_figure(width, min(1.15 * width, 5.2) * len(sweeps)), dict[str, Any]()
    panels = figure.subplots(2 * len(sweeps), height_ratios=[2.6, 1] * len(sweeps))
    for (title, points), costs, shares in zip(
        sweeps.items(), panels[::2], panels[1::2], strict=True
    ):
        shares.sharex(costs)
        legend |= _draw_shares(analysis, points, shares) | _draw_costs(analysis, points, costs)
        costs.set_title(title, loc="left", fontsize=10)
        costs.tick_params(labelbottom=False)
        shares.set_xlabel(AXES[variable])
        if variable == "fill":
            shares.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        if variable == "side" or len(points) <= 1.5 * width:
            shares.set_xticks(list(points))
    looks.add_legend(figure, legend)
    return figure


def _by_fill(analysis: Analysis, entries: Sequence[Entry]) -> Points:
    numbers = {entry.row["puzzle"] for entry in entries}
    fills = {number: fill_of(analysis.study.puzzles[number]) for number in numbers}
    if len(distinct := set(fills.values())) > _MOST_POINTS:
        low, step = min(distinct), (max(distinct) - min(distinct)) / 11
        fills = {number: low + step * round((fill - low) / step) for number, fill in fills.items()}
    points = defaultdict(list)
    for entry in entries:
        points[fills[entry.row["puzzle"]]].append(entry)
    return dict(sorted(points.items()))


def _runs_of(label: str, samples: dict[float, Sample]) -> dict[float, tuple[Floats, Integers]]:
    """At each point where a backend has runs, their costs and their puzzles."""
    return {
        x: (sample.row(label), sample.puzzles)
        for x, sample in samples.items()
        if label in sample.labels and sample.costs.size
    }


def _draw_costs(analysis: Analysis, points: Points, axes: Axes) -> dict[str, Any]:
    """Draw the cost panel. An unsolved run is drawn at the time limit, which is a lower bound."""
    samples = {x: analysis.sample(entries) for x, entries in points.items()}
    for label in analysis.labels:
        runs = _runs_of(label, samples)
        quartiles = np.array(
            [
                [quantile(costs, puzzles, 25), median(costs, puzzles), quantile(costs, puzzles, 75)]
                for costs, puzzles in runs.values()
            ]
        )
        if analysis.is_time:
            quartiles = np.where(
                np.isinf(quartiles), analysis.timeout, np.maximum(quartiles, FLOOR)
            )
        low, middle, high = quartiles.reshape(-1, 3).T
        axes.fill_between(
            list(runs), low, high, color=analysis.colour(label), alpha=0.15, linewidth=0
        )
        axes.plot(list(runs), middle, **looks.look(analysis, label))
    lines = {}
    if any(np.isinf(sample.costs).any() for sample in samples.values()):
        lines["time limit"] = axes.axhline(analysis.timeout, color="black", linewidth=0.7)
    looks.scale_costs(analysis, axes, "y")
    low, high = np.nan_to_num(axes.dataLim.intervaly, posinf=1, neginf=1)
    high = max(high, analysis.timeout * bool(lines))
    axes.set_ylim(low / 1.4 or -0.2, max(high, FLOOR) * 1.4 if analysis.is_time else 2 * high + 1)
    for x, sample in samples.items() if not analysis.is_time else ():
        count = f"n={len(set(sample.puzzles))}"  # The number of puzzles differs between points.
        axes.text(
            x, 0.99, count, transform=axes.get_xaxis_transform(), ha="center", va="top", size=7
        )
    looks.label_costs(analysis, axes.yaxis)
    axes.set_ylabel(f"{analysis.measure}: median, quartiles")
    axes.grid()
    return lines


def _draw_shares(analysis: Analysis, points: Points, axes: Axes) -> dict[str, Any]:
    samples = {x: Sample.of(entries, analysis.labels, "wall") for x, entries in points.items()}
    lines = {}
    for label in analysis.labels:
        runs = _runs_of(label, samples)
        shares = [
            by_puzzle(np.isfinite(costs).astype(float), puzzles, 0).mean()
            for costs, puzzles in runs.values()
        ]
        (lines[label],) = axes.plot(list(runs), shares, **looks.look(analysis, label))
    axes.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], ylabel="solved")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    return lines
