"""Create matplotlib figures in the style that all our charts share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from sudokulab.core.wording import printable_lines


class Chart(Figure):
    """A figure that can keep what it shows as a table: `points` has a row for each."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.columns: list[str] = []
        self.points: list[list[object]] = []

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
    """Apply our chart settings.

    A name with a dollar sign is not read as mathematics, and the same data gives the same file.
    """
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


def blank_figure(width: float, height: float) -> Chart:
    """A white figure that is not registered with pyplot."""
    return Chart((width, height), layout="constrained", facecolor="white")


def new_figure(width: float, height: float) -> tuple[Chart, Axes]:
    """A blank figure with one pair of axes."""
    figure = blank_figure(width, height)
    return figure, figure.add_subplot()
