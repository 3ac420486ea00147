"""Place the small marks of the rules, such as dots and cage sums, where they cover nothing.

A label lies in the band along the borders of the cells, and the digits have the room inside that
band. Each label has a list of places, and takes the first that is free.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product
from math import ceil, floor
from typing import Any, NamedTuple

from sudokulab.core import notation as styles
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.rule import Position
from sudokulab.display.shapes import (
    CELL,
    INK,
    PAPER,
    Area,
    Point,
    centre,
    pill,
    stacked,
    text_width,
)

ROOM = Area(6, 9, 30, 31)  # what the labels and the outlines leave of a cell

_RING = 14  # the diameter of a quadruple's ring


class Label(NamedTuple):
    """Lines of text on a rounded patch. `places` has the centres that it may take, best first."""

    lines: list[str]
    font_size: float
    width: float
    height: float
    places: list[Point]
    ink: str = INK
    fill: str = PAPER
    border: str = "none"


class Band:
    """The band along the borders of all cells, with the labels that it holds so far."""

    def __init__(self) -> None:
        self.shapes: list[str] = []
        self._taken: set[tuple[int, int]] = set()

    def place(self, label: Label) -> bool:
        """Put the label in its first free place, and say whether it had one."""
        for x, y in label.places:
            pixels = set(product(_span(x, label.width), _span(y, label.height)))
            if pixels.isdisjoint(self._taken) and not any(map(_is_in_a_room, pixels)):
                self._taken |= pixels
                self.shapes += _shapes(label, x, y)
                return True
        return False


def label_of(rule: Any, board: Board) -> Label | None:
    """The label that the rule has whether or not it is outlined."""
    match rule.rule_notation.style:
        case styles.Badge(word=word) if word:
            return in_corner(word, rule.cells, INK)
        case styles.Line(colour) if _has_unusual_value(rule, board):
            places = [place for step in pairwise(rule.cells) for place in _between(step)]
            return _token(str(rule.value), places)._replace(border=colour)
        case styles.Dot(is_black):
            words = "" if rule.value == type(rule).value else str(rule.value)
            ink, fill = (PAPER, INK) if is_black else (INK, PAPER)
            return _token(words, _between(rule.cells))._replace(ink=ink, fill=fill, border=INK)
        case styles.Letter(symbols):
            words = symbols.get(rule.value, str(rule.value))
            return _token(words, _between(rule.cells), font_size=7.5)
        case styles.Digits() if is_square(rule.cells):
            return _ring(list(map(str, rule.digits)), rule.cells)
    return None


def in_corner(words: str, cells: Sequence[Position], ink: str) -> Label:
    """A label at the top of the first cell, or of a later one if that is crowded."""
    font_size = 6.5
    width = text_width(words, font_size) + 2.5
    places = [
        (x - CELL / 2 + left + width / 2, y - CELL / 2 + 6)
        for x, y in map(centre, cells)
        for left in range(1, ceil(CELL - width))
    ]
    return Label([words], font_size, width, 6, places, ink)


def is_square(cells: Sequence[Position]) -> bool:
    """Whether these are the four cells around one corner."""
    top, left = min(cells)
    return set(cells) == set(product((top, top + 1), (left, left + 1)))


def _token(words: str, places: list[Point], font_size: float = 6) -> Label:
    height = 8 if words else 6
    return Label([words], font_size, max(height, text_width(words, font_size) + 2), height, places)


def _ring(digits: list[str], cells: tuple[Position, ...]) -> Label:
    """A ring on the corner that four cells share."""
    top, left = min(cells)
    lines = [" ".join(digits[start : start + 2]) for start in range(0, len(digits), 2)]
    font_size = min([5.2, *((_RING - 2.5) / text_width(line, 1) for line in lines)])
    return Label(lines, font_size, _RING, _RING, [(left * CELL, top * CELL)], border=INK)


def _between(cells: tuple[Position, ...]) -> list[Point]:
    """The places on the edge that two cells share, from its middle outwards, or their corner."""
    (x, y), (other_x, other_y) = map(centre, cells)
    across, down = abs(x - other_x) / CELL, abs(y - other_y) / CELL
    if max(across, down) != 1:
        return []
    shifts = [0] if across == down else sorted(range(-9, 10), key=abs)
    return [((x + other_x) / 2 + down * by, (y + other_y) / 2 + across * by) for by in shifts]


def _has_unusual_value(rule: Any, board: Board) -> bool:
    with suppress(InputError):  # This board has no usual value.
        return any(
            key.default and key.default(board.side) != rule.value for key in rule.rule_notation.keys
        )
    return True


def _span(middle: float, length: float) -> range:
    return range(floor(middle - length / 2), ceil(middle + length / 2))


def _is_in_a_room(pixel: tuple[int, int]) -> bool:
    """The corners of a room stay empty, so a ring's bounding box may reach one pixel into it."""
    x, y = pixel[0] % CELL, pixel[1] % CELL
    return ROOM.left < x < ROOM.right - 1 and ROOM.top <= y < ROOM.bottom


def _shapes(label: Label, x: float, y: float) -> Iterator[str]:
    yield pill((x, y), label.width, label.height, label.fill, label.border)
    yield from stacked((x, y), label.lines, label.font_size, f'fill="{label.ink}"')
