"""Choose the options of a report's figures, and remember them in the report's folder.

When runs are added to a folder, its figures are drawn again with the options that they had.
"""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sudokulab.comparison.analysis import Analysis

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMES = ("against", "cactus", "scatter", "phases")
OPTIONS_FILE = "figures.json"


class Options(NamedTuple):
    """A figure's measure, and its arguments: the axis of `against`, or the pair of `scatter`."""

    by: str = "wall"
    arguments: tuple[str, ...] = ()


def requested(by: str, versus: Sequence[str], against: str | None) -> dict[str, Options]:
    """The options of each figure that a command asks for."""
    sweep = {"against": Options(by, (against,))} if against else {}
    usual = {"cactus": Options(by), "scatter": Options(by, tuple(versus)), "phases": Options(by)}
    return sweep | usual


def draw(name: str, options: Options, analysis: Analysis, narrow: bool = False) -> "Figure":
    """Draw one figure. UsageError says why these runs do not allow it."""
    from sudokulab.comparison import looks, plots, sweep

    analysis, width = analysis.ranked_by(options.by), looks.NARROW if narrow else looks.WIDE
    first, second = [*options.arguments, None, None][:2]
    if name == "against":
        return sweep.against(analysis, first or "", width)
    if name == "scatter":
        return plots.scatter(analysis, first, second, width)
    return plots.cactus(analysis, width) if name == "cactus" else plots.phases(analysis, width)


def as_json(drawn: dict[str, Options]) -> str:
    """The content of OPTIONS_FILE."""
    figures = {name: options._asdict() for name, options in drawn.items()}
    return json.dumps({"version": 1, "figures": figures}, indent=1) + "\n"


def remembered(folder: Path) -> dict[str, Options]:
    """The options that the figures in a folder were drawn with."""
    path = folder / OPTIONS_FILE
    if not path.exists():
        return {}
    try:
        return {
            name: Options(str(options["by"]), tuple(map(str, options["arguments"])))
            for name, options in json.loads(path.read_bytes())["figures"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        warnings.warn(f"{path} is damaged, so the figures lose their options.", stacklevel=2)
        return {}
