"""Render our objects as the HTML and SVG that Jupyter shows.

A picture goes into HTML as an image, and no view depends on a style sheet or a script. That is
what survives on GitHub, and in a notebook that JupyterLab does not trust yet.
"""

from sudokulab.core.picture import Picture
from sudokulab.display.markup import drawn, image
from sudokulab.display.svg import draw
from sudokulab.display.views import View, view


def as_html(thing: object) -> str:
    """The whole view. The CSS classes keep MathJax away from a dollar sign in a file's name."""
    parts = (image(part) if isinstance(part, Picture) else part for part in _parts(thing))
    return '<div class="tex2jax_ignore mathjax_ignore">\n{}\n</div>'.format("\n".join(parts))


def as_svg(thing: object) -> str | None:
    """The first picture of the view, if it has one."""
    return next((draw(part) for part in _parts(thing) if isinstance(part, Picture)), None)


def _parts(thing: object) -> View:
    return (drawn(part) if isinstance(part, Picture) else part for part in view(thing))
