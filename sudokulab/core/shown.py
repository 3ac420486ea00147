"""How things are shown, without the core knowing how to draw.

`sudokulab/__init__.py` plugs the `display` folder in here, as `display`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol


class Display(Protocol):
    """What the other folders may ask of `sudokulab.display`."""

    def as_html(self, thing: Shown) -> str:
        """A thing's whole view in a notebook."""

    def as_svg(self, thing: Shown) -> str | None:
        """The first picture of that view, if it has one."""

    def draw(self, picture: Any) -> str:
        """A Picture as an SVG document."""

    def plot_tree(self, events: Iterator[Any], title: str, axes: Any) -> Any:
        """The search tree of a trace, as a matplotlib figure."""


display: Display = NotImplemented


class Shown:
    """Shows itself in Jupyter."""

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def _repr_svg_(self) -> str | None:
        return None


class Pictured(Shown):
    """Its view has a picture, which it also offers alone."""

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self)
