"""The usual pictures of a solver comparison: a cactus plot, a scatter plot, and time by phase."""

from collections import defaultdict
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sudokulab.comparison import looks
from sudokulab.comparison.analysis import VIRTUAL_BEST, Analysis
from sudokulab.comparison.looks import FLOOR, WIDE
from sudokulab.comparison.sample import Sample
from sudokulab.comparison.statistics import Floats
from sudokulab.comparison.study import is_program
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.wording import plural
from sudokulab.display.charts import Chart, blank_figure, new_figure, style

_PHASES = {"encode": (0.25, "////"), "load": (0.55, "||"), "solve": (1, ""), "the rest": (0, "")}


@style()
def cactus(analysis: Analysis, width: float | None = None) -> Chart:
    """Plot each backend's solved runs, sorted by cost. A counter gets a panel for each size."""
    groups = {0: analysis.entries} if analysis.is_time else analysis.by_size
    samples = {side: analysis.sample(entries) for side, entries in groups.items()}
    samples = {side: sample for side, sample in samples.items() if sample.costs.size}
    if not samples:
        raise UsageError("There is nothing to plot: the backends have no runs in common.")
    width = width or WIDE
    height = min(0.85 * width, 4.4) if len(samples) == 1 else 2.6 * len(samples)
    figure, legend = blank_figure(width, height), dict[str, Any]()
    figure.columns = ["side"] * (not analysis.is_time) + ["backend", "runs", analysis.by]
    for axes, (side, sample) in zip(
        figure.subplots(len(samples), squeeze=False)[:, 0], samples.items(), strict=True
    ):
        curves = _cactus_curves(analysis, sample)
        legend |= _cactus_panel(analysis, sample, curves, axes)
        for label, costs in curves.items():
            figure.points += (
                [side] * bool(side) + [label, *point] for point in enumerate(costs, 1)
            )
        axes.set_title(f"{side}x{side}" if side else "", loc="left", fontsize=10)
    looks.finish(figure, legend)
    return figure


@style()
def scatter(
    analysis: Analysis,
    first: str | None = None,
    second: str | None = None,
    width: float | None = None,
) -> Chart:
    """Plot each run of one backend against the same run of another, by default the best two."""
    for label in (first, second):
        if label is not None and label not in analysis.labels:
            raise unknown("backend", label, analysis.labels)
    ranked = _best_first(analysis)
    first = first or next((label for label in ranked if label != second), ranked[0])
    second = second or next((label for label in ranked if label != first), first)
    sample = analysis.sample(
        [entry for entry in analysis.entries if entry.label in (first, second)]
    )
    if not sample.costs.size or not {first, second} <= set(sample.labels):
        raise UsageError(f"{first} and {second} have no runs in common with {analysis.measure}.")
    pair = np.array([sample.row(first), sample.row(second)])
    x, y = np.where(np.isinf(pair), 2 * analysis.timeout, _floored(analysis, pair))
    figure, axes = new_figure(size := width or 6.2, max(size - 0.2, 3))
    figure.columns = [
        "puzzle",
        "source",
        "seed",
        *(f"{analysis.by} of {n}" for n in (first, second)),
    ]
    figure.points = [
        [number, analysis.study.puzzles[number]["source"], seed, *costs]
        for (number, seed), costs in zip(sample.instances.tolist(), pair.T, strict=True)
    ]
    sides = np.array([analysis.study.puzzles[number]["side"] for number in sample.puzzles])
    legend: dict[str, Any] = {}
    # Sizes are in grey, since colours stand for backends.
    for side, grey, marker in zip(
        np.unique(sides), cycle(["0", ".55", ".3"]), cycle(looks.MARKERS)
    ):
        legend[f"{side}x{side}"] = axes.scatter(
            x[sides == side],
            y[sides == side],
            (28 if x.size < 500 else 9) * looks.text_scale(size) ** 3,
            marker=marker,
            facecolors="none",
            edgecolors=grey,
            linewidths=0.9,
            alpha=0.9 if x.size < 500 else 0.4,
            rasterized=x.size > 2000,
        )
    low, high = min(x.min(), y.min()) / 1.6 or -0.3, max(x.max(), y.max()) * 1.6 or 1
    legend["equal"] = axes.plot([low, high], [low, high], color="black", linewidth=0.8)[0]
    if np.isinf(pair).any():
        legend["unsolved"] = axes.axvline(2 * analysis.timeout, color="grey", linestyle=":")
        axes.axhline(2 * analysis.timeout, color="grey", linestyle=":")
    for which, axis, label, wins in [
        ("x", axes.xaxis, first, x < y),
        ("y", axes.yaxis, second, y < x),
    ]:
        looks.scale_costs(analysis, axes, which)
        axes.set(**{f"{which}lim": (low, high)})
        looks.label_costs(analysis, axis)
        lower = f"{analysis.measure}: lower in {plural(wins.sum(), 'run')}"
        axis.set_label_text(
            f"{looks.wrapped(label, int(7 * looks.room(size)))}\n{lower}",
            color=analysis.colour(label),
        )
    axes.grid()
    looks.finish(figure, legend)
    return figure


@style()
def phases(analysis: Analysis, width: float | None = None) -> Chart:
    """Plot the share of each phase in each backend's wall time, over the runs that it solved."""
    width = width or WIDE
    ranked, parts = _best_first(analysis), defaultdict(list)
    for row, label in ((entry.row, entry.label) for entry in analysis.entries if entry.is_solved):
        load = 0 if is_program(row["backend"]) else row["load"]
        known = [row["encode"] or 0, load or 0, row["solve"] or 0]
        parts[label].append([*known, max(row["wall"] - sum(known), 0)])
    names = [
        f"{looks.wrapped(label, int(5 * looks.room(width)))}\n{len(parts[label]):,} solved"
        for label in ranked
    ]
    lines = len(ranked) * (2 + max(name.count("\n") for name in names))
    figure, axes = new_figure(width, (0.8 + 0.2 * lines) * looks.text_scale(width))
    figure.columns = ["backend", "solved", "phase", "seconds", "share"]
    for place, label in enumerate(ranked):
        totals = np.sum(parts[label] or [[0] * 4], axis=0)
        shares = totals / max(totals.sum(), FLOOR)
        for point in zip(_PHASES, totals, shares, strict=True):
            figure.points.append([label, len(parts[label]), *point])
        for share, left, phase in zip(shares, shares.cumsum() - shares, _PHASES, strict=True):
            axes.barh(
                place, share, 0.65, left, clip_on=False, **_shading(analysis.colour(label), phase)
            )
    axes.set_yticks(range(len(ranked)), names)
    axes.set(
        xlim=(0, 1),
        ylim=(len(ranked) - 0.5, -0.5),
        xlabel=looks.wrapped("share of wall time in solved runs", int(6 * looks.room(width))),
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    looks.finish(figure, {phase: Patch(**_shading("#666666", phase)) for phase in _PHASES})
    return figure


def _cactus_curves(analysis: Analysis, sample: Sample) -> dict[str, Floats]:
    """The sorted costs of each backend's solved runs, and for times those of the virtual best."""
    costs = {label: sample.row(label) for label in _best_first(analysis) if label in sample.labels}
    if analysis.is_time and len(costs) > 1:
        costs[VIRTUAL_BEST] = sample.costs.min(axis=0)
    return {label: np.sort(row[np.isfinite(row)]) for label, row in costs.items()}


def _cactus_panel(
    analysis: Analysis, sample: Sample, curves: dict[str, Floats], axes: Axes
) -> dict[str, Any]:
    """Draw one panel's lines, and return them keyed by their names in the legend."""
    runs, lines = len(sample.puzzles), dict[str, Any]()
    for place, (label, costs) in enumerate(curves.items()):
        step = max(len(costs) // 9, 1)
        # The backends' markers are staggered, so that none hides another.
        every = place * step // len(analysis.labels), step
        look: dict[str, Any] = {"color": "#c8c8c8", "linewidth": 5, "zorder": 1}
        if label in sample.labels:
            look = {"markevery": every, **looks.look(analysis, label)}
        (lines[label],) = axes.plot(np.arange(1, len(costs) + 1), _floored(analysis, costs), **look)
    looks.scale_costs(analysis, axes, "y")
    xlabel = f"runs solved, of {runs:,}" if analysis.is_time else "runs that all finished"
    axes.set(xlim=(0, runs * 1.02 + 0.3), xlabel=xlabel, ylabel=f"{analysis.measure} of a run")
    if np.isinf(sample.costs).any():
        lines["time limit"] = axes.axhline(analysis.timeout, color="black", linewidth=0.7)
        axes.set_ylim(
            top=1.4 * sample.costs[np.isfinite(sample.costs)].max(initial=analysis.timeout)
        )
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    looks.label_costs(analysis, axes.yaxis)
    axes.grid()
    return lines


def _best_first(analysis: Analysis) -> list[str]:
    rankings = [analysis.overall] if analysis.overall else list(analysis.of_sizes.values())[::-1]
    ranked = [label for ranking in rankings for label in ranking.scores if label != VIRTUAL_BEST]
    if not analysis.labels:
        raise UsageError("There is nothing to plot: no run is left.")
    return list(dict.fromkeys([*ranked, *analysis.labels]))


def _floored(analysis: Analysis, costs: Floats) -> Floats:
    return np.maximum(costs, FLOOR) if analysis.is_time else costs


def _shading(colour: str, phase: str) -> dict[str, Any]:
    strength, hatch = _PHASES[phase]
    return {
        "facecolor": to_rgba(colour, strength),
        "hatch": hatch,
        "edgecolor": "#333333",
        "linewidth": 0.6,
    }
