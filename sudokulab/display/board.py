"""The SVG of a board: its grid, its regions, and the cages, lines and dots of its rules."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import atan2, cos, sin
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.rules import Position, Rule

CELL, INK = 36, "#1c1c1c"

Point = tuple[float, float]

_GREY = "#cfcfcf"
_LINES: dict[type, tuple[str, int]] = {
    rules.Thermometer: (_GREY, 10),
    rules.SlowThermometer: ("#b9d3f5", 10),
    rules.Palindrome: ("#b5b5b5", 5),
    rules.Between: ("#b5b5b5", 2),
    rules.Renban: ("#eebdf2", 9),
    rules.Whispers: ("#9fe09f", 9),
    rules.RegionSum: ("#9fdcf5", 9),
    rules.Entropic: ("#fbcfa6", 9),
    rules.Zipper: ("#cdbdf5", 9),
}
_OUTSIDE: dict[type, str] = {
    rules.Sandwich: "",
    rules.XSum: "X:",
    rules.Skyscraper: "▲",
    rules.Sum: "Σ",
}
_TINTS: dict[type, str] = {
    rules.AllDifferent: "#e3ecf7",
    rules.Clone: "#f5ecd2",
    rules.Index: "#fbe0e0",
}
_SIDES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def has_outside_clues(board: Board) -> bool:
    """Whether the picture needs a rim."""
    return any(type(rule) in _OUTSIDE and _is_straight(rule.cells) for rule in board.rules)


def board_shapes(board: Board) -> Iterator[str]:
    """Everything but the digits, from the bottom layer to the top."""
    extra = sorted(board.extra_rules, key=lambda rule: type(rule) not in _TINTS)
    size = board.side * CELL
    yield from (shape for rule in extra for shape in _below_grid(rule, board))
    steps = range(0, size + 1, CELL)
    yield _path("".join(f"M0 {it}H{size}M{it} 0V{size}" for it in steps), "#bbb", 1)
    borders = "".join(_outline(region, 0) for region in board.regions)
    yield _path(f"M0 0H{size}V{size}H0Z{borders}", INK, 2)
    yield from (shape for rule in extra for shape in _above_grid(rule))


def _below_grid(rule: Any, board: Board) -> Iterator[str]:
    kind, points = type(rule), list(map(_centre, rule.cells))
    if kind in _LINES:
        yield _line(points, *_LINES[kind])
    if kind in (rules.Thermometer, rules.SlowThermometer, rules.Odd):
        yield _circle(points[0], 14, _LINES.get(kind, (_GREY,))[0])
    elif kind is rules.Between:
        yield from (_circle(it, 15, "#fff", "#999") for it in (points[0], points[-1]))
    elif kind is rules.Even:
        yield _square(points[0], 14, _GREY)
    elif kind in _TINTS:
        tinted = points[rule.value - 1 : rule.value] if kind is rules.Index else points
        yield from (_square(it, CELL / 2, _TINTS[kind]) for it in tinted)
    elif kind in (rules.Minimum, rules.Maximum):
        yield _square(points[0], CELL / 2, "#e6e6e6")
        yield _label(
            (points[0][0], points[0][1] - 13), "min" if kind is rules.Minimum else "max", 7
        )
    elif kind in (rules.Diagonal, rules.AntiDiagonal):
        (part,) = rule._parts(board)
        yield _line([_centre(part.cells[0]), _centre(part.cells[-1])], "#8fc3ea", 2)
    elif kind is rules.Arrow:
        yield from _arrow(points[: rule.circle], points[rule.circle :])


def _above_grid(rule: Any) -> Iterator[str]:
    kind, points = type(rule), list(map(_centre, rule.cells))
    if not points:
        return
    middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
    if kind in _OUTSIDE and _is_straight(rule.cells):
        (x, y), (next_x, next_y) = points[:2]
        yield _label((2 * x - next_x, 2 * y - next_y), f"{_OUTSIDE[kind]}{rule.value}", 12)
        yield _line([(x + (x - next_x) * it, y + (y - next_y) * it) for it in (0.5, 0.7)], INK, 1)
    elif kind in (rules.Difference, rules.Ratio):
        yield _circle(middle, 4.5, "#fff" if kind is rules.Difference else INK, INK)
        if rule.value != kind.value:
            yield _label((middle[0] + 8, middle[1] - 8), str(rule.value), 8)
    elif kind is rules.XV:
        yield _circle(middle, 6, "#fff") + _label(
            middle, {10: "X", 5: "V"}.get(rule.value, str(rule.value)), 11
        )
    elif kind is rules.Quadruple:
        yield _circle(middle, 10, "#fff", INK) + _label(middle, "".join(map(str, rule.digits)), 7.5)
    elif kind is rules.Cage or not _has_own_picture(rule):
        yield _path(_outline(rule.cells, 3), "#555", 1, 'stroke-dasharray="3 3"')
        x, y = min(points, key=lambda point: point[::-1])
        if isinstance(value := getattr(rule, "value", None), int):
            yield _square((x - 11, y - 12), 5, "#fff") + _label((x - 11, y - 12), str(value), 8.5)


def _has_own_picture(rule: Rule) -> bool:
    """Any other rule, a user's own among them, is outlined like a cage."""
    drawn = (*_LINES, *_TINTS, rules.Odd, rules.Even, rules.Minimum, rules.Maximum, rules.Arrow)
    return type(rule) in drawn


def _arrow(circle: list[Point], shaft: list[Point]) -> Iterator[str]:
    if not (circle and shaft):
        return
    start = min(circle, key=lambda it: abs(it[0] - shaft[0][0]) + abs(it[1] - shaft[0][1]))
    (last_x, last_y), (x, y) = [start, *shaft][-2:]
    angle = atan2(y - last_y, x - last_x)
    tip = x + 12 * cos(angle), y + 12 * sin(angle)
    left, right = (
        (tip[0] - 7 * cos(angle + it), tip[1] - 7 * sin(angle + it)) for it in (-0.6, 0.6)
    )
    yield _line([start, *shaft, tip, left, tip, right], "#aaa", 2)
    yield _line(circle * 2, "#aaa", 31) + _line(circle * 2, "#fff", 27)


def _outline(cells: Iterable[Position], inset: float) -> str:
    """The edges of some cells that no other of them shares, drawn `inset` within."""
    inside, strokes = set(cells), []
    for cell in sorted(inside):
        x, y = _centre(cell)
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


def _is_straight(cells: Sequence[Position]) -> bool:
    steps = {(b.row - a.row, b.column - a.column) for a, b in pairwise(cells)}
    return len(steps) == 1 and max(map(abs, steps.pop())) == 1


def _centre(cell: Position) -> Point:
    return (cell.column - 0.5) * CELL, (cell.row - 0.5) * CELL


def _path(data: str, colour: str, width: float, more: str = "") -> str:
    style = (
        f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"'
    )
    return f'<path d="{data}" fill="none" {style} {more}/>'


def _line(points: Iterable[Point], colour: str, width: float) -> str:
    return _path("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), colour, width)


def _circle(at: Point, radius: float, fill: str, stroke: str = "none") -> str:
    return f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="{radius}" fill="{fill}" stroke="{stroke}"/>'


def _square(at: Point, half: float, fill: str) -> str:
    place = f'x="{at[0] - half:g}" y="{at[1] - half:g}" width="{2 * half:g}" height="{2 * half:g}"'
    return f'<rect {place} fill="{fill}"/>'


def _label(at: Point, text: str, size: float) -> str:
    return f'<text x="{at[0]:g}" y="{at[1] + 0.36 * size:.1f}" font-size="{size}">{text}</text>'
