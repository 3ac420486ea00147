"""Choose the options of a report's figures, and remember them in the report's folder.

When runs are added to a folder, its figures are drawn again with the options that they had.
"""

import csv
import io
import json
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sudokulab.comparison.analysis import Analysis
from sudokulab.core.errors import UsageError
from sudokulab.core.wording import escape_formula, printable

if TYPE_CHECKING:
    from sudokulab.display.charts import Chart

NAMES = ("against", "cactus", "scatter", "phases")
OPTIONS_FILE = "figures.json"

Width = float | str | None

_PER_INCH = {"": 1, "in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}  # TeX's points
_NARROWEST, _WIDEST = 2.5, 20  # inches


class Options(NamedTuple):
    """A figure's measure, its arguments, and its width in inches if that was chosen.

    The arguments are the axis of `against`, or the pair of `scatter`.
    """

    by: str = "wall"
    arguments: tuple[str, ...] = ()
    width: float | None = None


def inches(width: Width) -> float | None:
    """A width in inches, from a number of them or from text such as `85mm`."""
    if width is None:
        return None
    match = re.fullmatch(r"([0-9]*\.?[0-9]+) ?(|in|cm|mm|pt)", str(width).strip().lower())
    if not (match and _NARROWEST <= (value := float(match[1]) / _PER_INCH[match[2]]) <= _WIDEST):
        raise UsageError(
            f"A width is from {_NARROWEST} to {_WIDEST} inches, written as in 3.5, 3.5in, 8.5cm, "
            f"85mm or 252pt, not {width!r}."
        )
    return value


def requested(by: str, versus: Sequence[str], against: str | None) -> dict[str, Options]:
    """The options of each figure that a command asks for."""
    sweep = {"against": Options(by, (against,))} if against else {}
    usual = {"cactus": Options(by), "scatter": Options(by, tuple(versus)), "phases": Options(by)}
    return sweep | usual


def draw(name: str, options: Options, analysis: Analysis) -> "Chart":
    """Draw one figure. UsageError says why these runs do not allow it."""
    from sudokulab.comparison import plots, sweep

    analysis, width = analysis.ranked_by(options.by), options.width
    first, second = [*options.arguments, None, None][:2]
    if name == "against":
        return sweep.against(analysis, first or "", width)
    if name == "scatter":
        return plots.scatter(analysis, first, second, width)
    return plots.cactus(analysis, width) if name == "cactus" else plots.phases(analysis, width)


def points_as_csv(figure: "Chart") -> str:
    """The points of a figure, with times in seconds."""

    def field(value: object) -> object:
        if isinstance(value, float):
            return f"{value:.10g}"
        return escape_formula(printable(value)) if isinstance(value, str) else value

    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(map(field, figure.columns))
    table.writerows(map(field, point) for point in figure.points)
    return text.getvalue()


def as_json(drawn: dict[str, Options]) -> str:
    """The content of OPTIONS_FILE."""
    figures = {
        name: {key: value for key, value in options._asdict().items() if value is not None}
        for name, options in drawn.items()
    }
    return json.dumps({"version": 1, "figures": figures}, indent=1) + "\n"


def remembered(folder: Path) -> dict[str, Options]:
    """The options that the figures in a folder were drawn with."""
    path = folder / OPTIONS_FILE
    if not path.exists():
        return {}
    try:
        return {
            name: Options(
                str(options["by"]),
                tuple(map(str, options["arguments"])),
                inches(options.get("width")),
            )
            for name, options in json.loads(path.read_bytes())["figures"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        warnings.warn(f"{path} is damaged, so the figures lose their options.", stacklevel=2)
        return {}
