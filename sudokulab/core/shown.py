"""Base classes that let an object show itself in Jupyter, though the core cannot import `display`.

`sudokulab/__init__.py` sets this module's `display` to the package that does the drawing.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol


class Display(Protocol):
    """What the other folders may ask of `sudokulab.display`."""

    def as_html(self, thing: Shown) -> str:
        """The HTML that a notebook shows for an object."""

    def as_svg(self, thing: Shown) -> str | None:
        """The first picture in an object's HTML, if there is one."""

    def draw(self, picture: Any) -> str:
        """A Picture as an SVG document."""

    def plot_tree(self, events: Iterator[Any], title: str, axes: Any) -> Any:
        """The search tree of a trace, as a matplotlib figure."""


display: Display = NotImplemented


class Shown:
    """An object that shows itself in Jupyter as HTML."""

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def _repr_svg_(self) -> str | None:
        return None


class Pictured(Shown):
    """An object whose HTML has a picture, which it also offers to Jupyter as SVG."""

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self)
