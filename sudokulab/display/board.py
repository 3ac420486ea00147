"""The SVG of a board: its grids, its regions, and each rule in the style that the rule declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import atan2, cos, sin
from typing import Any

from sudokulab.core import notation as styles
from sudokulab.core.board import Board
from sudokulab.core.rule import Position, Rule
from sudokulab.display.labels import Band, in_corner, is_square, label_of
from sudokulab.display.shapes import (
    CELL,
    INK,
    PAPER,
    Point,
    centre,
    circle,
    diamond,
    line,
    outline,
    path,
    square,
    stacked,
    text_width,
)
from sudokulab.rules.logic import flattened

_NO_CAGE = "#9040b8"  # the outline of cells whose digits may repeat
_GENERAL_LINE = styles.Line("#dcbfec", 2)  # a lighter purple, since it lies behind the digits
_INSETS = (2.2, 3.6, 5)  # Outlines that share a cell lie one inside the other.
_MOST_SPELT_OUT = 6
_ARROWS = {(-1, -1): "↖", (-1, 0): "↑", (-1, 1): "↗", (0, -1): "←", (0, 1): "→"}
_ARROWS |= {(1, -1): "↙", (1, 0): "↓", (1, 1): "↘"}


class Drawing:
    """Everything of a board but its digits. A rule that finds no free place is only named.

    below      The shapes that lie under the digits, from the bottom layer to the top.
    above      The labels, which lie over a cell's coloured mark.
    outside    The clues beside the board, which need a margin.
    uses_band  Whether a line, a label or an outline is drawn. Digits then keep to `labels.ROOM`.
    """

    def __init__(self, board: Board) -> None:
        self._board, self._rules = board, list(flattened(board.extra_rules))
        self._band, self._not_drawn = Band(), set[Rule]()
        self._insets_taken: defaultdict[Position, set[float]] = defaultdict(set)
        for rule in self._rules:
            if (label := label_of(rule, board)) and not self._band.place(label):
                self._not_drawn.add(rule)
        outlined = [rule for rule in self._rules if _is_outlined(rule, board)]
        self._outlines_at = Counter(cell for rule in outlined for cell in rule.cells)
        outlines = list(map(self._outline, outlined))
        drawn = [rule for rule in self._rules if rule not in self._not_drawn]
        lines = list(_lines(drawn, board))
        self.below = [*_tints(drawn), *lines, *_grid(board), *outlines]
        self.above = self._band.shapes
        self.outside = list(_outside_clues(drawn, board))
        self.uses_band = bool(lines or outlines or self.above)

    def legend(self) -> list[str]:
        """What the shapes do not show, as short sentences."""
        sentences, outlined, general, not_drawn = [], [], list[Rule](), []
        for rule in self._rules:
            if isinstance(style := rule.rule_notation.style, styles.Legend):
                sentences.append(style.words)
            elif rule in self._not_drawn:
                not_drawn.append(rule)
            elif isinstance(style, styles.General):
                general.append(rule)
            elif _is_outlined(rule, self._board) and not _is_cage(rule):
                outlined.append(type(rule.unshuffled).__name__)
        if outlined:
            sentences.append(f"Purple outline, not a cage: {', '.join(dict.fromkeys(outlined))}")
        if general:
            sentences.append(f"In purple: {'; '.join(_described(general))}")
        if not_drawn:
            sentences.append(f"Not drawn: {'; '.join(_described(not_drawn))}")
        return [f"{sentence}." for sentence in dict.fromkeys(sentences)]

    def _outline(self, rule: Any) -> str:
        """The rule's outline, inside those that share a cell with it. Its value joins the band."""
        taken = {inset for cell in rule.cells for inset in self._insets_taken[cell]}
        inset = next((inset for inset in _INSETS if inset not in taken), None)
        if inset is None or not self._place_value(rule):
            self._not_drawn.add(rule)
            return ""
        for cell in rule.cells:
            self._insets_taken[cell].add(inset)
        if _is_cage(rule):
            return path(outline(rule.cells, inset), "#555", 0.7, 'stroke-dasharray="2 2"')
        return path(outline(rule.cells, inset), _NO_CAGE, 0.8)

    def _place_value(self, rule: Any) -> bool:
        """The value goes to a cell that no other outline has, if there is one."""
        style = rule.rule_notation.style
        if isinstance(style, styles.Digits):
            words = " ".join(map(str, rule.digits))
        elif isinstance(value := getattr(rule, "value", None), int):
            words = f"{getattr(style, 'prefix', '')}{value}"
        else:
            return True
        cells = sorted(rule.cells, key=lambda cell: (self._outlines_at[cell], cell))
        return self._band.place(in_corner(words, cells, INK if _is_cage(rule) else _NO_CAGE))


def _described(rules: list[Any]) -> list[str]:
    """A few rules in full. Of more, the names, with a cell if that tells them apart."""
    if len(rules) <= _MOST_SPELT_OUT:
        return list(dict.fromkeys(map(str, rules)))
    by_name = defaultdict(list)
    for rule in rules:
        by_name[getattr(rule, "name", "") or type(rule.unshuffled).__name__].append(rule)
    descriptions = []
    for name, (first, *others) in by_name.items():
        place = f" at {first.cells[0]}" if first.cells and not first.inner_rules else ""
        descriptions.append(f"{name} ({1 + len(others)})" if others else f"{name}{place}")
    return descriptions


def _grid(board: Board) -> Iterator[str]:
    size, lines, borders = board.side * CELL, "", ""
    for top, left in (((row - 1) * CELL, (column - 1) * CELL) for row, column in board.grids):
        steps = range(0, size + 1, CELL)
        lines += "".join(
            f"M{left} {top + step}h{size}M{left + step} {top}v{size}" for step in steps
        )
        borders += f"M{left} {top}h{size}v{size}h{-size}Z"
    yield path(lines + "".join(outline([cell], 0) for cell in board.extra_cells), "#bbb", 1)
    yield path(borders + "".join(outline(region, 0) for region in board.regions), INK, 2)


def _tints(rules: list[Any]) -> Iterator[str]:
    """A cell with several background colours has a stripe of each."""
    colours: defaultdict[Position, dict[str, None]] = defaultdict(dict)
    for rule in rules:
        match rule.rule_notation.style:
            case styles.Tint(colour, only_at_value):
                for cell in [rule.cells[rule.value - 1]] if only_at_value else rule.cells:
                    colours[cell][colour] = None
            case styles.Badge("cell", colour):
                colours[rule.cells[0]][colour] = None
    for cell, own in colours.items():
        (x, y), width = centre(cell), CELL / len(own)
        for number, colour in enumerate(own):
            place = f'x="{x - CELL / 2 + number * width:g}" y="{y - CELL / 2:g}"'
            yield f'<rect {place} width="{width:g}" height="{CELL}" fill="{colour}"/>'


def _lines(rules: list[Any], board: Board) -> Iterator[str]:
    """The wide lines, then the thin ones with their rings, and last what fits inside a ring."""
    yield from _coloured_lines(rules)
    for rule in rules:
        points = list(map(centre, rule.cells))
        match rule.rule_notation.style:
            case styles.PartLine(colour):
                for part in rule.parts_on_board(board):
                    yield line([centre(part.cells[0]), centre(part.cells[-1])], colour, 1.2)
            case styles.Pointer():
                yield from _arrow(points[: rule.circle], points[rule.circle :])
            case styles.General(is_line=True):
                yield circle(points[0], 4, _GENERAL_LINE.colour)
    for rule in rules:
        if isinstance(style := rule.rule_notation.style, styles.Line) and style.ends == "bulb":
            yield circle(centre(rule.cells[0]), 14.5, style.colour)
    for rule in rules:
        if isinstance(style := rule.rule_notation.style, styles.Badge) and style.shape != "cell":
            shape = circle if style.shape == "disc" else square
            yield shape(centre(rule.cells[0]), 12.5, style.colour, PAPER)


def _coloured_lines(rules: list[Any]) -> Iterator[str]:
    """A step that lines of several colours share is narrower for each, so that all of them show."""
    lines: list[tuple[styles.Line, tuple[Position, ...]]] = []
    for rule in rules:
        style = rule.rule_notation.style
        if isinstance(style, styles.Line):
            lines.append((style, rule.cells))
        elif isinstance(style, styles.General) and style.is_line:
            lines.append((_GENERAL_LINE, rule.cells))
    widths: defaultdict[frozenset[Position], dict[str, float]] = defaultdict(dict)
    for (colour, width, ends), cells in sorted(lines, key=lambda entry: -entry[0].width):
        for step in pairwise(cells):
            beneath = widths[frozenset(step)]
            narrower = min([width, *(0.55 * other for other in beneath.values())])
            yield line(map(centre, step), colour, beneath.setdefault(colour, narrower))
        yield from _line_ends(list(map(centre, cells)), colour, ends)


def _line_ends(points: list[Point], colour: str, ends: str) -> Iterator[str]:
    for end in (points[0], points[-1]):
        if ends == "rings":
            yield circle(end, 16.8, PAPER, colour)
        elif ends == "diamonds":
            yield diamond(end, 17, colour)


def _arrow(ring: list[Point], shaft: list[Point]) -> Iterator[str]:
    start = min(ring, key=lambda point: abs(point[0] - shaft[0][0]) + abs(point[1] - shaft[0][1]))
    (last_x, last_y), (x, y) = [start, *shaft][-2:]
    angle = atan2(y - last_y, x - last_x)
    tip = x + 15 * cos(angle), y + 15 * sin(angle)
    left, right = (
        (tip[0] - 6 * cos(angle + turn), tip[1] - 6 * sin(angle + turn)) for turn in (-0.6, 0.6)
    )
    yield line([start, *shaft, tip, left, tip, right], "#bbb", 1.2)
    yield line(ring * 2, "#bbb", 34.8) + line(ring * 2, PAPER, 32.4)


def _outside_clues(rules: list[Any], board: Board) -> Iterator[str]:
    """Clues that stand in one place are stacked, each with an arrow along its line."""
    places = defaultdict(list)
    for rule in rules:
        if step := _inward(rule, board):
            (x, y), (down, across) = centre(rule.cells[0]), step
            words = f"{rule.rule_notation.style.prefix}{rule.value}"
            places[x - across * CELL, y - down * CELL].append((words, _ARROWS[step]))
            tick = [(x - across * CELL * offset, y - down * CELL * offset) for offset in (0.5, 0.6)]
            yield line(tick, INK, 1)
    for (x, y), clues in places.items():
        lines = [words + arrow * (len(clues) > 1) for words, arrow in clues]
        size = min(12, 28 / len(lines), *(35 / text_width(words, 1) for words in lines))
        yield from stacked((x, y), lines, size)


def _inward(rule: Rule, board: Board) -> tuple[int, int] | None:
    """For a clue whose cells run straight from edge to edge, the step from each to the next."""
    if not isinstance(rule.rule_notation.style, styles.Clue):
        return None
    steps = {(b.row - a.row, b.column - a.column) for a, b in pairwise(rule.cells)}
    if len(steps) != 1 or (step := steps.pop()) not in _ARROWS:
        return None
    first, last = rule.cells[0], rule.cells[-1]
    is_place_taken = board.has_cell(first.row - step[0], first.column - step[1])
    goes_on = board.plain.has_cell(last.row + step[0], last.column + step[1])
    return None if is_place_taken or goes_on else step


def _is_outlined(rule: Rule, board: Board) -> bool:
    style = rule.rule_notation.style
    if isinstance(style, styles.General):
        return not style.is_line
    if isinstance(style, styles.Digits):
        return not is_square(rule.cells)
    return isinstance(style, styles.Outline | styles.Clue) and not _inward(rule, board)


def _is_cage(rule: Rule) -> bool:
    style = rule.rule_notation.style
    return isinstance(style, styles.Outline) and style.is_cage
