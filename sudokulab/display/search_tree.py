"""Plot the search tree of a trace, with a branch for each guess and a leaf for each outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sudokulab.core.arguments import typed
from sudokulab.core.wording import printable
from sudokulab.display.charts import new_figure, style
from sudokulab.events import Backtrack, Event, Guess, Solved

_MOST_EVENTS = 300_000


@dataclass
class _Node:
    depth: int
    children: list["_Node"] = field(default_factory=list)
    outcome: type | None = None
    place: float = 0


@style()
@typed
def plot_tree(events: Iterator[Event], title: str, axes: Axes | None) -> Figure:
    """Leaves lie from left to right in the order in which the search reached them."""
    nodes = _nodes(islice(events, _MOST_EVENTS))
    axes = axes or new_figure(8, 3.4)[1]
    leaves = [node for node in nodes if not node.children]
    for number, leaf in enumerate(leaves):
        leaf.place = number
    for node in reversed(nodes):
        if node.children:
            node.place = (node.children[0].place + node.children[-1].place) / 2
    branches = [
        [(node.place, node.depth), (child.place, child.depth)]
        for node in nodes
        for child in node.children
    ]
    weight = 1 if len(leaves) < 150 else 0.35
    axes.add_collection(LineCollection(branches, colors="#666666", linewidths=weight))
    dead = [leaf for leaf in leaves if leaf.outcome is Backtrack]
    solved = [leaf for leaf in leaves if leaf.outcome is Solved]
    for ends, marker, colour, size in [
        (dead, "x", "#d55e00", 22 * weight**2),
        (solved, "o", "#009e73", 60),
    ]:
        places, depths = [leaf.place for leaf in ends], [leaf.depth for leaf in ends]
        axes.scatter(places, depths, size, colour, marker=marker, linewidths=weight, zorder=2)
    counts = f"guesses: {len(nodes) - 1:,}, dead ends: {len(dead):,}, solutions: {len(solved):,}"
    cut = " so far" if next(events, None) else ""
    deepest = max(max(node.depth for node in nodes), 1)
    axes.set(ylim=(deepest * 1.08, -deepest * 0.08), xticks=[], ylabel="depth of guesses")
    axes.set_title(f"{printable(title)}\n{counts}{cut}", loc="left", fontsize=10)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    for side in ("top", "right", "bottom"):
        axes.spines[side].set_visible(False)
    return cast(Figure, axes.figure)


def _nodes(events: Iterator[Event]) -> list[_Node]:
    """The root, and then a node for each guess."""
    nodes = [_Node(0)]
    path = nodes[:]
    for event in events:
        if isinstance(event, Guess):
            nodes.append(_Node(event.depth))
            path[event.depth :] = nodes[-1:]
            path[-2].children.append(nodes[-1])
        elif isinstance(event, Backtrack | Solved):
            path[-1].outcome = type(event)
    return nodes
