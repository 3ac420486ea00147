"""The SVG of a board: its grid, its regions, and each rule in the style that the rule declares."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import atan2, cos, sin
from typing import Any

from sudokulab.core import notation as styles
from sudokulab.core.board import Board
from sudokulab.core.rule import Position, Rule

CELL, INK = 36, "#1c1c1c"

Point = tuple[float, float]

_SIDES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def has_outside_clues(board: Board) -> bool:
    """Whether the picture needs a rim."""
    return any(map(_is_outside, board.extra_rules))


def board_shapes(board: Board) -> Iterator[str]:
    """Everything but the digits, from the bottom layer to the top."""
    extra = sorted(
        board.extra_rules, key=lambda rule: not isinstance(rule._notation.style, styles.Tint)
    )
    size = board.side * CELL
    yield from (shape for rule in extra for shape in _below_grid(rule, board))
    steps = range(0, size + 1, CELL)
    yield _path("".join(f"M0 {it}H{size}M{it} 0V{size}" for it in steps), "#bbb", 1)
    borders = "".join(_outline(region, 0) for region in board.regions)
    yield _path(f"M0 0H{size}V{size}H0Z{borders}", INK, 2)
    yield from (shape for rule in extra for shape in _above_grid(rule))


def _below_grid(rule: Any, board: Board) -> Iterator[str]:
    points = list(map(_centre, rule.cells))
    match rule._notation.style:
        case styles.Line(colour, width, ends):
            yield _line(points, colour, width)
            yield from [_circle(points[0], 14, colour)] * (ends == "bulb")
            rings = (points[0], points[-1]) if ends == "rings" else ()
            yield from (_circle(it, 15, "#fff", "#999") for it in rings)
        case styles.PartLine(colour):
            (part,) = rule._parts(board)
            yield _line([_centre(part.cells[0]), _centre(part.cells[-1])], colour, 2)
        case styles.Pointer():
            yield from _arrow(points[: rule.circle], points[rule.circle :])
        case styles.Tint(colour, only_at_value):
            tinted = [points[rule.value - 1]] if only_at_value else points
            yield from (_square(it, CELL / 2, colour) for it in tinted)
        case styles.Badge("cell", colour, word):
            yield _square(points[0], CELL / 2, colour)
            yield _label((points[0][0], points[0][1] - 13), word, 7)
        case styles.Badge(shape, colour):
            yield (_circle if shape == "disc" else _square)(points[0], 14, colour)


def _above_grid(rule: Any) -> Iterator[str]:
    if not (points := list(map(_centre, rule.cells))):
        return
    middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
    match rule._notation.style:
        case styles.Clue(prefix) if _is_outside(rule):
            (x, y), (next_x, next_y) = points[:2]
            yield _label((2 * x - next_x, 2 * y - next_y), f"{prefix}{rule.value}", 12)
            tick = [(x + (x - next_x) * share, y + (y - next_y) * share) for share in (0.5, 0.7)]
            yield _line(tick, INK, 1)
        case styles.Dot(is_black):
            yield _circle(middle, 4.5, INK if is_black else "#fff", INK)
            if rule.value != type(rule).value:
                yield _label((middle[0] + 8, middle[1] - 8), str(rule.value), 8)
        case styles.Letter(symbols):
            text = symbols.get(rule.value, str(rule.value))
            yield _circle(middle, 6, "#fff") + _label(middle, text, 11)
        case styles.Digits():
            text = "".join(map(str, rule.digits))
            yield _circle(middle, 10, "#fff", INK) + _label(middle, text, 7.5)
        case styles.Outline() | styles.Clue():
            yield _path(_outline(rule.cells, 3), "#555", 1, 'stroke-dasharray="3 3"')
            x, y = min(points, key=lambda point: point[::-1])
            if isinstance(value := getattr(rule, "value", None), int):
                corner = x - 11, y - 12
                yield _square(corner, 5, "#fff") + _label(corner, str(value), 8.5)


def _is_outside(rule: Rule) -> bool:
    return isinstance(rule._notation.style, styles.Clue) and _is_straight(rule.cells)


def _arrow(circle: list[Point], shaft: list[Point]) -> Iterator[str]:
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
