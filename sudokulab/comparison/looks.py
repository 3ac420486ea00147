"""The styling that all plots of a comparison share: line styles, cost axes and the legend.

A backend keeps its colour, marker and dashes in every plot, and its colour in the report's tables.
Markers and dashes tell backends apart without colour.
"""

import re
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from sudokulab.comparison.analysis import Analysis
from sudokulab.core.wording import printable

WIDE = 8.0  # the usual width of a figure, in inches
FLOOR = 1e-6  # the least time that is drawn, in seconds, since a logarithmic axis has no zero
MARKERS = "os^DvPX<>*h"

_DASHES = ["-", "--", "-.", ":"]
_LEAST_ROOM = 4.0  # inches that a figure needs with 10-point text
_SMALLEST_TEXT = 7  # points


def text_scale(width: float) -> float:
    """The size of the text as a share of the usual. It shrinks in a journal's column."""
    return 1 if width >= _LEAST_ROOM else 0.8 if width >= 3 else 0.7


def room(width: float) -> float:
    """The width that would hold as many letters of the usual size."""
    return width / text_scale(width)


def look(analysis: Analysis, label: str) -> dict[str, Any]:
    """The arguments of `Axes.plot` for a backend's line."""
    place = analysis.every_label.index(label)
    return {
        "color": analysis.colour(label),
        "marker": MARKERS[place % len(MARKERS)],
        "linestyle": _DASHES[place % len(_DASHES)],
        "markerfacecolor": "white",
        "linewidth": 1.4,
    }


def scale_costs(analysis: Analysis, axes: Axes, which: str) -> None:
    """Make the x or y axis logarithmic. A counter may be 0, so its axis is linear up to 1."""
    scale = axes.set_xscale if which == "x" else axes.set_yscale
    if analysis.is_time:
        scale("log")
    else:
        scale("symlog", linthresh=1, linscale=0.4)


def label_costs(analysis: Analysis, axis: Axis) -> None:
    """Set the ticks and labels of a cost axis. Call this after setting its limits."""
    low, high = axis.get_view_interval()
    if high < 6 * low or (not analysis.is_time and high < 8):
        axis.set_major_locator(MaxNLocator(4, integer=not analysis.is_time))
    elif analysis.is_time:
        axis.set_major_locator(LogLocator(subs=(1, 3) if high < 100 * low else (1,)))
    else:
        steps = (1, 3) if high < 100 * max(low, 1) else (1,)
        ticks = [0, *(step * 10**power for power in range(15) for step in steps)]
        axis.set_ticks([tick for tick in ticks if low <= tick <= high])
    axis.set_major_formatter(FuncFormatter(lambda cost, _: analysis.show(cost)))
    axis.set_minor_formatter(NullFormatter())


def finish(figure: Figure, legend: dict[str, Any]) -> None:
    """Size the text for the figure's width, and add a legend below. The figure grows for that."""
    width, height = figure.get_size_inches()
    scale, letters = text_scale(width), int(room(width) * 11.5)
    for text in figure.findobj(Text):
        text.set_fontsize(max(float(text.get_fontsize()) * scale, _SMALLEST_TEXT))
    for axes in figure.axes:
        axes.tick_params(labelsize=10 * scale)
    for line in (line for axes in figure.axes for line in axes.lines):
        line.set_markersize(line.get_markersize() * scale**2)
    labels = [wrapped(label, letters - 8) for label in legend]
    columns = max(min(letters // (max(map(len, labels), default=0) + 8), 4), 1)
    lines = sum(label.count("\n") + 1 for label in labels)
    figure.set_size_inches(width, height + 0.22 * scale * -(-lines // columns))
    handles: Sequence[Any] = list(legend.values())
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=columns,
        handlelength=3,
        fontsize=10 * scale,
    )


def wrapped(label: str, width: int) -> str:
    """Wrap a label to a width, breaking a long SPEC after a comma or a colon."""
    return re.sub(
        "([,:]) ",
        r"\1",
        fill(re.sub("([,:])", r"\1 ", printable(label)), width, break_on_hyphens=False),
    )
