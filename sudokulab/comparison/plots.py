"""The pictures of a comparison. Markers, dashes and hatching tell things apart without colour."""

from itertools import cycle
from textwrap import fill

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from sudokulab.comparison.analysis import VIRTUAL_BEST, Analysis, is_finished
from sudokulab.core.errors import unknown
from sudokulab.core.wording import duration
from sudokulab.display.charts import new_figure, style

_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a"]
_MARKERS = "os^DvPX<>*h"
_DASHES = ["-", "--", "-.", ":"]
_PHASES = {
    "encode": ("#f2f2f2", "////"),
    "load": ("#9ecae1", "...."),
    "solve": ("#2b5d8a", ""),
    "checker and rest": ("#ffffff", ""),
}
_FLOOR = 1e-6  # seconds; a logarithmic axis has no zero


@style()
def cactus(analysis: Analysis) -> Figure:
    """For each time, how many runs finished within it. Lower and further right is better."""
    figure, axes = new_figure(8, 4.6 + 0.2 * len(analysis.labels))
    times = dict(zip(analysis.labels, analysis.times, strict=True))
    ranked, lines = _ranked(analysis), []
    looks = dict(
        zip(analysis.labels, zip(cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES)), strict=False)
    )
    for index, label in enumerate(ranked):
        colour, marker, dashes = looks[label]
        solved = _solved(times[label])
        step = max(len(solved) // 9, 1)
        every = (index * step // len(ranked), step)  # Staggered, so that none hides another.
        lines += axes.plot(
            np.arange(1, len(solved) + 1),
            solved,
            color=colour,
            marker=marker,
            linestyle=dashes,
            markevery=every,
            markerfacecolor="white",
            linewidth=1.4,
        )
    if len(ranked) > 1:
        best = _solved(analysis.times.min(axis=0))
        lines += axes.plot(
            np.arange(1, len(best) + 1), best, color="#c8c8c8", linewidth=5, zorder=1
        )
        ranked.append(VIRTUAL_BEST)
    runs = analysis.times[0].size
    axes.set(
        yscale="log",
        xlim=(0, runs * 1.02 + 0.3),
        xlabel=f"runs finished, of {runs:,}",
        ylabel="wall time of a run",
    )
    if np.isinf(analysis.times).any():
        lines.append(axes.axhline(analysis.timeout, color="black", linewidth=0.7))
        ranked.append("time limit")
        axes.set_ylim(top=1.4 * analysis.timeout)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _in_durations(axes.yaxis)
    axes.grid()
    columns = 3 if max(map(len, ranked)) < 22 else 2 if max(map(len, ranked)) < 42 else 1
    figure.legend(
        lines,
        [_wrapped(it, 90) for it in ranked],
        loc="outside lower center",
        ncols=columns,
        handlelength=3.5,
    )
    return figure


@style()
def scatter(analysis: Analysis, first: str | None = None, second: str | None = None) -> Figure:
    """Each run of one backend against the same run of another. By default, the best two."""
    ranked = _ranked(analysis)
    for label in (first, second):
        if label is not None and label not in ranked:
            raise unknown("backend", label, ranked)
    first = first or next((it for it in ranked if it != second), ranked[0])
    second = second or next((it for it in ranked if it != first), first)
    pair = analysis.times[[analysis.labels.index(first), analysis.labels.index(second)]]
    x, y = np.where(np.isinf(pair), 2 * analysis.timeout, np.maximum(pair, _FLOOR))
    low, high = min(x.min(), y.min()) / 1.6, max(x.max(), y.max()) * 1.6
    figure, axes = new_figure(6.4, 6.2)
    sides = np.array([analysis.study.puzzles[number]["side"] for number in analysis.numbers])
    for side, colour, marker in zip(np.unique(sides), cycle(_COLOURS), cycle(_MARKERS)):
        at = sides == side
        axes.scatter(
            x[at],
            y[at],
            28 if x.size < 500 else 9,
            marker=marker,
            facecolors="none",
            edgecolors=colour,
            linewidths=0.9,
            alpha=0.9 if x.size < 500 else 0.4,
            label=f"{side}x{side}",
            rasterized=x.size > 2000,
        )
    axes.plot([low, high], [low, high], color="black", linewidth=0.8, label="equal time")
    if np.isinf(pair).any():
        axes.axvline(2 * analysis.timeout, color="grey", linestyle=":", label="unsolved")
        axes.axhline(2 * analysis.timeout, color="grey", linestyle=":")
    axes.set(xscale="log", yscale="log", xlim=(low, high), ylim=(low, high), aspect="equal")
    axes.set_xlabel(f"{_wrapped(first, 60)}\nfaster in {(x < y).sum():,} runs, above the line")
    axes.set_ylabel(f"{_wrapped(second, 60)}\nfaster in {(y < x).sum():,} runs, below the line")
    _in_durations(axes.xaxis, axes.yaxis)
    axes.grid()
    figure.legend(loc="outside lower center", ncols=5)
    return figure


@style()
def phases(analysis: Analysis) -> Figure:
    """Where each backend's time went, over the runs that it finished."""
    ranked, study = _ranked(analysis), analysis.study
    totals, counts = np.zeros((len(ranked), 4)), np.zeros(len(ranked))
    for row in filter(is_finished, study.rows):
        parts = [row["encode"] or 0, row["load"] or 0, row["solve"] or 0]
        index = ranked.index(study.backends[row["backend"]])
        totals[index] += [*parts, max(row["wall"] - sum(parts), 0)]
        counts[index] += 1
    wall = totals.sum(axis=1)
    shares = totals / np.maximum(wall, _FLOOR)[:, None]
    figure, axes = new_figure(8, 1.3 + 0.45 * len(ranked))
    places = np.arange(len(ranked))
    for index, (name, (colour, hatch)) in enumerate(_PHASES.items()):
        left = shares[:, :index].sum(axis=1)
        axes.barh(
            places,
            shares[:, index],
            0.65,
            left,
            color=colour,
            hatch=hatch,
            edgecolor="#333333",
            linewidth=0.6,
            label=name,
            clip_on=False,
        )
    for place, (seconds, count) in enumerate(zip(wall, counts, strict=True)):
        axes.text(
            1.02,
            place,
            f"mean {duration(seconds / count)}" if count else "none finished",
            va="center",
        )
    axes.set_yticks(places, [_wrapped(label, 36) for label in ranked])
    axes.set(
        xlim=(0, 1), ylim=(len(ranked) - 0.5, -0.5), xlabel="share of wall time in finished runs"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _wrapped(label: str, width: int) -> str:
    """A long SPEC is broken after a comma."""
    return fill(label.replace(",", ", "), width).replace(", ", ",")


def _ranked(analysis: Analysis) -> list[str]:
    ranking = analysis.overall
    return [it for it in ranking.scores if it != VIRTUAL_BEST] if ranking else analysis.labels[:]


def _solved(times: np.ndarray) -> np.ndarray:
    return np.sort(np.maximum(times[np.isfinite(times)], _FLOOR))


def _in_durations(*axes: Axis) -> None:
    for axis in axes:
        low, high = axis.get_view_interval()
        by_decades = LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,))
        axis.set_major_locator(MaxNLocator(5) if high < 6 * low else by_decades)
        axis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
        axis.set_minor_formatter(NullFormatter())
