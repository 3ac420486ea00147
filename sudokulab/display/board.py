"""The SVG of a board: its grids, its regions, and each rule in the style that the rule declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from math import atan2, cos, sin
from typing import Any

from sudokulab.core import notation as styles
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.rule import Rule
from sudokulab.display.shapes import (
    CELL,
    INK,
    Point,
    centre,
    circle,
    diamond,
    label,
    line,
    outline,
    path,
    square,
)
from sudokulab.rules.logic import flattened

_NO_CAGE = "#a050c8"  # the outline of cells whose digits may repeat
_GENERAL = "#d3aee6"  # a lighter purple, for a line behind the digits
_MOST_SPELT_OUT = 6
_ARROWS = {(-1, -1): "↖", (-1, 0): "↑", (-1, 1): "↗", (0, -1): "←", (0, 1): "→"}
_ARROWS |= {(1, -1): "↙", (1, 0): "↓", (1, 1): "↘"}


def has_outside_clues(board: Board) -> bool:
    """Whether some clue stands outside the grid, so that the picture needs a margin for it."""
    return any(_inward(rule, board) for rule in flattened(board.extra_rules))


def legend(board: Board) -> list[str]:
    """What the shapes do not show, as short sentences."""
    unmarked, outlined, general = [], [], list[Rule]()
    for rule in flattened(board.extra_rules):
        if isinstance(style := rule.rule_notation.style, styles.Legend):
            unmarked.append(style.words)
        elif isinstance(style, styles.General):
            general.append(rule)
        elif _is_outlined(rule, board) and style != styles.Outline(is_cage=True):
            outlined.append(type(rule.unshuffled).__name__)
    if outlined:
        unmarked.append(f"Purple outline, not a cage: {', '.join(dict.fromkeys(outlined))}")
    if general:
        unmarked.append(f"In purple: {'; '.join(_described(general))}")
    return [f"{sentence}." for sentence in dict.fromkeys(unmarked)]


def board_shapes(board: Board) -> Iterator[str]:
    """Everything but the digits, from the bottom layer to the top."""
    extra = sorted(
        flattened(board.extra_rules),
        key=lambda rule: not isinstance(rule.rule_notation.style, styles.Tint),
    )
    yield from (shape for rule in extra for shape in _below_grid(rule, board))
    size, lines, borders = board.side * CELL, "", ""
    for top, left in (((row - 1) * CELL, (column - 1) * CELL) for row, column in board.grids):
        steps = range(0, size + 1, CELL)
        lines += "".join(
            f"M{left} {top + step}h{size}M{left + step} {top}v{size}" for step in steps
        )
        borders += f"M{left} {top}h{size}v{size}h{-size}Z"
    yield path(lines + "".join(outline([cell], 0) for cell in board.extra_cells), "#bbb", 1)
    yield path(borders + "".join(outline(region, 0) for region in board.regions), INK, 2)
    yield from (shape for rule in extra if rule.cells for shape in _above_grid(rule, board))
    yield from _outside_clues(extra, board)
    yield from _corner_values(extra, board)


def _described(rules: list[Any]) -> list[str]:
    """A few general rules in full. Of more, the names, with a cell if that tells them apart."""
    if len(rules) <= _MOST_SPELT_OUT:
        return list(map(str, rules))
    names = Counter(rule.name or type(rule).__name__ for rule in rules)
    first = {
        rule.name: f" at {rule.cells[0]}" for rule in rules if rule.cells and not rule.inner_rules
    }
    return [
        name + (first.get(name, "") if count == 1 else f" ({count})")
        for name, count in names.items()
    ]


def _below_grid(rule: Any, board: Board) -> Iterator[str]:
    points = list(map(centre, rule.cells))
    match rule.rule_notation.style:
        case styles.Line(colour, width, ends):
            yield line(points, colour, width)
            yield from _line_ends(points, colour, ends)
        case styles.General(is_line=True):
            yield line(points, _GENERAL, 2) + circle(points[0], 4, _GENERAL)
        case styles.PartLine(colour):
            for part in rule.parts_on_board(board):
                yield line([centre(part.cells[0]), centre(part.cells[-1])], colour, 2)
        case styles.Pointer():
            yield from _arrow(points[: rule.circle], points[rule.circle :])
        case styles.Tint(colour, only_at_value):
            tinted = [points[rule.value - 1]] if only_at_value else points
            yield from (square(point, CELL / 2, colour) for point in tinted)
        case styles.Badge("cell", colour, word):
            yield square(points[0], CELL / 2, colour)
            yield label((points[0][0], points[0][1] - 13), word, 7)
        case styles.Badge(shape, colour):
            yield (circle if shape == "disc" else square)(points[0], 14, colour)


def _line_ends(points: list[Point], colour: str, ends: str) -> Iterator[str]:
    if ends == "bulb":
        yield circle(points[0], 14, colour)
    for end in (points[0], points[-1]):
        if ends == "rings":
            yield circle(end, 15, "#fff", colour)
        elif ends == "diamonds":
            yield diamond(end, 17, colour)


def _above_grid(rule: Any, board: Board) -> Iterator[str]:
    points = list(map(centre, rule.cells))
    middle = _middle(points)
    match rule.rule_notation.style:
        case styles.Line(colour) if _has_unusual_value(rule, board):
            at = _middle([*points[:2], *points[1:2]])  # clear of a shape on the end
            yield circle(at, 6.5, "#fff", colour) + label(at, str(rule.value), 9)
        case styles.Dot(is_black):
            yield circle(middle, 4.5, INK if is_black else "#fff", INK)
            if rule.value != type(rule).value:
                yield label((middle[0] + 8, middle[1] - 8), str(rule.value), 8)
        case styles.Letter(symbols):
            text = symbols.get(rule.value, str(rule.value))
            yield circle(middle, 6, "#fff") + label(middle, text, 11)
        case styles.Digits():
            text = "".join(map(str, rule.digits))
            yield circle(middle, 10, "#fff", INK) + label(middle, text, 7.5)
        case styles.Outline(is_cage=True):
            yield path(outline(rule.cells, 3), "#555", 1, 'stroke-dasharray="3 3"')
        case styles.General(is_line=False):
            yield path(outline(rule.cells, 5), _NO_CAGE, 1.2)
        case _ if _is_outlined(rule, board):
            yield path(outline(rule.cells, 5), _NO_CAGE, 1.2)


def _outside_clues(rules: list[Any], board: Board) -> Iterator[str]:
    """Clues that stand in one place are stacked, each with an arrow along its line."""
    places = defaultdict(list)
    for rule in rules:
        if step := _inward(rule, board):
            (x, y), (down, across) = centre(rule.cells[0]), step
            text = f"{rule.rule_notation.style.prefix}{rule.value}"
            places[x - across * CELL, y - down * CELL].append((text, _ARROWS[step]))
            tick = [(x - across * CELL * offset, y - down * CELL * offset) for offset in (0.5, 0.6)]
            yield line(tick, INK, 1)
    for (x, y), clues in places.items():
        size = 12 if len(clues) == 1 else min(10, 28 / len(clues))
        for number, (text, arrow) in enumerate(clues):
            at = x, y + size * (number - (len(clues) - 1) / 2)
            yield label(at, text + arrow * (len(clues) > 1), round(size, 1))


def _corner_values(rules: list[Any], board: Board) -> Iterator[str]:
    """The values of outlines that start in one cell stand side by side."""
    corners = defaultdict(list)
    for rule in rules:
        if _is_outlined(rule, board) and isinstance(value := getattr(rule, "value", None), int):
            corners[min(rule.cells)].append(
                f"{getattr(rule.rule_notation.style, 'prefix', '')}{value}"
            )
    for cell, values in corners.items():
        (x, y), text = centre(cell), "/".join(values)
        half = max(2.6 * len(text), 5)
        at = x - 16 + half, y - 12
        yield line([(x - 11, at[1]), (at[0] + half - 5, at[1])], "#fff", 10) + label(at, text, 8.5)


def _inward(rule: Rule, board: Board) -> tuple[int, int] | None:
    """For a clue whose cells run straight from edge to edge, the step from each to the next."""
    if not isinstance(rule.rule_notation.style, styles.Clue):
        return None
    steps = {(b.row - a.row, b.column - a.column) for a, b in pairwise(rule.cells)}
    if len(steps) != 1 or (step := steps.pop()) not in _ARROWS:
        return None
    ends = [(rule.cells[0], -1), (rule.cells[-1], 1)]
    goes_on = any(
        board.plain.has_cell(row + n * step[0], column + n * step[1]) for (row, column), n in ends
    )
    return None if goes_on else step


def _is_outlined(rule: Rule, board: Board) -> bool:
    style = rule.rule_notation.style
    return isinstance(style, styles.Outline | styles.Clue) and not _inward(rule, board)


def _has_unusual_value(rule: Any, board: Board) -> bool:
    with suppress(InputError):  # This board has no usual value.
        return any(
            key.default and key.default(board.side) != rule.value for key in rule.rule_notation.keys
        )
    return True


def _middle(points: list[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def _arrow(ring: list[Point], shaft: list[Point]) -> Iterator[str]:
    start = min(ring, key=lambda point: abs(point[0] - shaft[0][0]) + abs(point[1] - shaft[0][1]))
    (last_x, last_y), (x, y) = [start, *shaft][-2:]
    angle = atan2(y - last_y, x - last_x)
    tip = x + 12 * cos(angle), y + 12 * sin(angle)
    left, right = (
        (tip[0] - 7 * cos(angle + turn), tip[1] - 7 * sin(angle + turn)) for turn in (-0.6, 0.6)
    )
    yield line([start, *shaft, tip, left, tip, right], "#aaa", 2)
    yield line(ring * 2, "#aaa", 31) + line(ring * 2, "#fff", 27)
