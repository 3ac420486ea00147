"""The SVG elements that a board is drawn with. A point is in pixels from the board's corner."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sudokulab.core.rule import Position
from sudokulab.core.wording import printable

CELL, INK, PAPER = 36, "#1c1c1c", "#fff"

Point = tuple[float, float]

_SIDES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


class Area(NamedTuple):
    """A part of a cell, in pixels from the cell's top left corner."""

    left: float
    top: float
    right: float
    bottom: float


def outline(cells: Iterable[Position], inset: float) -> str:
    """SVG path data for the border of a group of cells, drawn `inset` pixels inside it."""
    inside, strokes = set(cells), []
    for cell in sorted(inside):
        x, y = centre(cell)
        for down, across in _SIDES:
            if (cell.row + down, cell.column + across) in inside:
                continue
            out, ends = CELL / 2 - inset, []
            for turn in (-1, 1):
                beside = cell.row + turn * across, cell.column + turn * down
                is_corner = beside not in inside
                is_inner = (beside[0] + down, beside[1] + across) in inside
                along = turn * (CELL / 2 + (-inset if is_corner else inset if is_inner else 0))
                ends.append(
                    f"{x + across * out + down * along:g} {y + down * out + across * along:g}"
                )
            strokes.append("M{}L{}".format(*ends))
    return "".join(strokes)


def centre(cell: Position) -> Point:
    return (cell.column - 0.5) * CELL, (cell.row - 0.5) * CELL


def path(data: str, colour: str, width: float, more: str = "") -> str:
    style = (
        f'stroke="{colour}" stroke-width="{width:g}" stroke-linecap="round" stroke-linejoin="round"'
    )
    return f'<path d="{data}" fill="none" {style} {more}/>'


def line(points: Iterable[Point], colour: str, width: float) -> str:
    return path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), colour, width)


def circle(at: Point, radius: float, fill: str, stroke: str = "none") -> str:
    return f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="{radius}" fill="{fill}" stroke="{stroke}"/>'


def diamond(at: Point, half: float, fill: str) -> str:
    corners = " ".join(f"{at[0] + half * x:g},{at[1] + half * y:g}" for x, y in _SIDES)
    return f'<polygon points="{corners}" fill="{fill}"/>'


def square(at: Point, half: float, fill: str, stroke: str) -> str:
    place = f'x="{at[0] - half:g}" y="{at[1] - half:g}" width="{2 * half:g}" height="{2 * half:g}"'
    return f'<rect {place} fill="{fill}" stroke="{stroke}"/>'


def pill(at: Point, width: float, height: float, fill: str, stroke: str) -> str:
    """A rectangle with round ends, which is a circle if it is as wide as it is high."""
    place = f'x="{at[0] - width / 2:g}" y="{at[1] - height / 2:g}" rx="{height / 2:g}"'
    style = f'fill="{fill}" stroke="{stroke}" stroke-width=".7"'
    return f'<rect {place} width="{width:g}" height="{height:g}" {style}/>'


def escape(text: str) -> str:
    """Any text as it may stand in SVG or HTML. Every picture and page writes text through this."""
    return html.escape(printable(text))


def text(at: Point, words: str, size: float, style: str = "") -> str:
    """The words, centred on a point."""
    place = f'x="{round(at[0], 1):g}" y="{round(at[1] + 0.36 * size, 1):g}" font-size="{size:.3g}"'
    return f"<text {place} {style}>{escape(words)}</text>"


def stacked(at: Point, lines: Sequence[str], size: float, style: str = "") -> Iterator[str]:
    """Lines of text one below the other, centred on a point. An empty line is left out."""
    for number, words in enumerate(lines):
        if words:
            yield text((at[0], at[1] + size * (number - (len(lines) - 1) / 2)), words, size, style)


def text_width(words: str, size: float) -> float:
    """The width of the words in DejaVu Sans, the widest of the usual fonts, or a little more."""
    return size * sum(0.35 if sign in " :i" else 0.64 if sign.isdigit() else 0.9 for sign in words)
