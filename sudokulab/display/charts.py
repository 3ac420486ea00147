"""What every matplotlib figure of ours has in common."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from sudokulab.core.wording import printable_lines


class _Chart(Figure):
    def draw(self, renderer: Any) -> None:
        """Titles and labels may hold a user's text, so control characters are spelled out."""
        for text in self.findobj(Text):
            text.set_text(printable_lines(text.get_text()))
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """A plain Figure shows itself in a notebook only once pyplot has been used there."""
        data = io.BytesIO()
        with style():
            self.savefig(data, format="png", metadata={"Software": None})
        return data.getvalue()


@contextmanager
def style() -> Iterator[None]:
    """Names stay text, even with a dollar sign, and the same data gives the same file."""
    settings: Any = {
        "text.parse_math": False,
        "text.usetex": False,
        "svg.hashsalt": "sudokulab",
        "pdf.fonttype": 42,
        "font.size": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
    }
    with mpl.rc_context(settings):
        yield


def blank_figure(width: float, height: float) -> Figure:
    """On white, and unknown to pyplot."""
    return _Chart((width, height), layout="constrained", facecolor="white")


def new_figure(width: float, height: float) -> tuple[Figure, Axes]:
    """The same, with one pair of axes."""
    figure = blank_figure(width, height)
    return figure, figure.add_subplot()
