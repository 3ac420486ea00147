"""Read the JSON that a SudokuMaker link holds. A script in it is never run.

Cells are numbered from 0 by rows, and so are the edges, the corners, and the places of the frame
around the grid.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from operator import index
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, faults_named
from sudokulab.core.layouts import rows_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import Position, Rule
from sudokulab.rules import recipes

Item = dict[str, Any]
Line = tuple[Position, ...]

_GIVENS, _REGIONS, _SCRIPT, _LINES = 0, 1, 1000, 2003
_DRAWINGS = {2000: "lines", 2001: "cages", 2002: "symbols", 4000: "fog", 4001: "fog"}
_EXEMPTS = {200: (201, "overrideNegativeDifferences"), 201: (200, "overrideNegativeRatios")}


@dataclass(frozen=True)
class _Element:
    """One constraint of the link, with the board, its values and all the enabled constraints."""

    data: Item
    board: Board
    values: range
    others: list[Item]

    def cells(self, numbers: Iterable[int]) -> Line:
        return tuple(self.board.position(self.board.cells.index(number)) for number in numbers)

    def lines(self, key: str = "lines") -> Iterator[Line]:
        return map(self.cells, self.data[key])

    def groups(self) -> list[list[int]]:
        return [
            [value for value in self.values if mask >> value & 1] for mask in self.data["groups"]
        ]

    def edge(self, number: int) -> tuple[Position, Position]:
        """Each row numbers the edges left of its cells, and then those below them."""
        row, place = divmod(index(number), 2 * self.board.side)
        is_below, column = divmod(place, self.board.side)
        other = Position(row + 2, column + 1) if is_below else Position(row + 1, column)
        return min(other, own := Position(row + 1, column + 1)), max(other, own)

    def outside(self) -> Iterator[tuple[Line, int]]:
        """The line and the value of each outside clue that has a value."""
        side = self.board.side
        for clue in (clue for clue in self.data["clues"] if clue.get("value") is not None):
            row, column = divmod(index(clue["outerCell"]), side + 2)
            down, across = ((place == 0) - (place == side + 1) for place in (row, column))
            if self.data["type"] == 500:  # A diagonal of 1 rises to the right.
                slope = {1: -1, -1: 1}[clue["diagonal"]]
                down, across = (down, slope * down) if down else (slope * across, across)
            line = (Position(row + n * down, column + n * across) for n in range(1, side + 1))
            if not (
                cells := tuple(at for at in line if self.board.has_cell(*at) and (down or across))
            ):
                raise InputError(f"The clue {clue['value']} points at no cell.")
            yield cells, clue["value"]


def read_sudokumaker(blob: Item, source: str) -> Puzzle:
    """The puzzle, without the digits that are no givens."""
    with faults_named("the link", "SudokuMaker"):
        data = blob["puzzle"]
        enabled = [element for element in data["constraints"] if not element.get("disabled")]
        for script in (element for element in enabled if element["type"] == _SCRIPT):
            name = str(script.get("name") or script["definition"]["name"])[:80]
            raise InputError(f"The constraint {name!r} is a script, which is never run.")
        values = _values(data)
        board = _board(data, enabled, len(values))
        found = list(_further_regions(board, enabled))
        cells = [cell or {} for cell in data["cells"]]
        cells += [{}] * (len(board.cells) - len(cells))
        givens = [values.index(cell["value"]) + 1 if cell.get("given") else 0 for cell in cells]
    for element in enabled:
        if (kind := element["type"]) not in (_GIVENS, _REGIONS, _LINES, *_DRAWINGS):
            found += _rules(_Element(element, board, values, enabled), kind)
    drawn = (_DRAWINGS[element["type"]] for element in enabled if element["type"] in _DRAWINGS)
    return Puzzle(
        board.with_rules(*found),
        givens,
        source=source,
        alphabet=tuple(map(str, values)) if values.start != 1 else None,
        prose=str(data.get("comment") or ""),
        unread=tuple(f"the drawing of {name}" for name in dict.fromkeys(drawn)),
    )


def _values(data: Item) -> range:
    """A custom puzzle has digits up to 9 unless it says otherwise, whatever its size."""
    width, height = (data.get(key, data.get("size", 9)) for key in ("width", "height"))
    lowest = data.get("minDigit", 1)
    usual = 9 if data.get("type") == "custom" else lowest + width - 1
    values = range(lowest, data.get("maxDigit", usual) + 1)
    if width != height:
        raise InputError(f"It is {width} by {height}, and rectangular grids have no board.")
    if len(values) != width or not 0 <= lowest < 100:
        digits = f"the digits {lowest} to {values.stop - 1}"
        raise InputError(
            f"It has {digits} on a side of {width}. A row must have a cell for each digit."
        )
    return values


def _board(data: Item, enabled: list[Item], side: int) -> Board:
    """The board with the first map of regions, as far as they have a cell for each digit."""
    labels = next((each["regions"] for each in enabled if each["type"] == _REGIONS), [-1] * side**2)
    whole = {label for label in set(labels) if label >= 0 and labels.count(label) == side}
    board = Board.classic(side).with_regions(n if n in whole else None for n in labels)
    lines = [element for element in enabled if element["type"] == _LINES]
    if any(element.get("areas") for element in lines):
        raise InputError("Rows and columns within areas of the grid cannot be read.")
    if data.get("type") == "custom" and not lines:
        return replace(board, rules=tuple(rule for rule, role in board.roles if role != "line"))
    return board


def _further_regions(board: Board, enabled: list[Item]) -> Iterator[Rule]:
    """The regions of another size, and those of any later map."""
    for labels in (element["regions"] for element in enabled if element["type"] == _REGIONS):
        for label in sorted(set(labels) - {-1}):
            cells = tuple(
                at for at, own in zip(board.positions, labels, strict=True) if own == label
            )
            if cells not in board.regions:
                yield rules.AllDifferent(cells)


def _rules(element: _Element, kind: Any) -> list[Rule]:
    if type(kind) is not int or kind not in _MEANINGS:
        name = "clone" if kind == 302 else str(element.data.get("name") or "constraint")[:80]
        raise InputError(f"SudokuMaker's {name}, of type {str(kind)[:20]}, cannot be read.")
    name, meaning = _MEANINGS[kind]
    with faults_named(f"the {name}", "SudokuMaker"):
        found = list(meaning(element))
        element.board.with_rules(*found)  # A cell off the board is reported with its constraint.
    return found


def _dots(element: _Element, kind: Callable[[Line, int], Rule], negated: str) -> Iterator[Rule]:
    """The marks on edges, and on each other edge the lack of the `negative` values."""
    own = element.data["type"]
    yield from (kind(element.edge(clue["edge"]), clue["value"]) for clue in element.data["clues"])
    if negative := tuple(element.data.get("negative", ())):
        other, flag = _EXEMPTS.get(own, (own, ""))
        exempting = [
            e for e in element.others if e["type"] == own or (e["type"] == other and e.get(flag))
        ]
        marked = {element.edge(clue["edge"]) for each in exempting for clue in each["clues"]}
        unmarked = (
            pair for pair in recipes.adjacent_pairs(element.board.positions) if pair not in marked
        )
        yield from (rules.Unmarked(pair, **{negated: negative}) for pair in unmarked)


def _non_consecutive(element: _Element) -> Iterable[Rule]:
    has_dots = any(each["type"] in _EXEMPTS for each in element.others)
    return recipes.never_consecutive(element.board, has_dots)


def _quadruples(element: _Element) -> Iterator[Rule]:
    for clue in element.data["clues"]:
        around = recipes.square(Position(*divmod(index(clue["corner"]), element.board.side + 1)))
        yield rules.Quadruple(
            tuple(at for at in around if element.board.has_cell(*at)), clue["digits"]
        )


def _arrows(element: _Element) -> Iterator[Rule]:
    """A bulb of several cells is read from the left or the top. An arrow starts in its bulb."""
    for item in element.data["bulbsWithArrows"]:
        bulb = element.cells(sorted(item["bulbCells"]))
        shafts = (element.cells(arrow[1:]) for arrow in item["arrows"] if len(arrow) > 1)
        yield from (rules.Arrow(bulb + shaft, len(bulb)) for shaft in shafts)


def _group_lines(element: _Element) -> Iterator[Rule]:
    groups = element.groups()
    if sorted(value for group in groups for value in group) != list(element.values):
        raise InputError("Its groups do not have each digit once.")
    return (
        rule
        for line in element.lines()
        for rule in recipes.group_line(line, element.values, groups)
    )


def _x_sum(line: Line, value: int) -> Rule:
    return rules.XSum(line, value) if value else recipes.one_of(line[0], [0])


def _indexers(element: _Element, by_rows: bool) -> Iterator[Rule]:
    rows = rows_of(Position(1, 1), element.board.side)
    for row, column in element.cells(element.data["cells"]):
        line = tuple(each[column - 1] for each in rows) if by_rows else rows[row - 1]
        yield rules.Index(line, row if by_rows else column)


def _only(is_settled: bool, case: str, found: Iterable[Rule]) -> Iterable[Rule]:
    if not is_settled:
        raise InputError(f"Its meaning is not known {case}.")
    return found


def _each(kind: type[Rule]) -> Callable[[_Element], Iterable[Rule]]:
    return lambda element: (kind((cell,)) for cell in element.cells(element.data["cells"]))


def _along(kind: type[Rule]) -> Callable[[_Element], Iterable[Rule]]:
    return lambda element: map(kind, element.lines())


_MEANINGS: dict[int, tuple[str, Callable[[_Element], Iterable[Rule]]]] = {
    10: ("diagonal", lambda _: [rules.Diagonal()]),
    11: ("anti-diagonal", lambda _: [rules.AntiDiagonal()]),
    12: ("anti-king", lambda _: [rules.AntiKing()]),
    13: ("anti-knight", lambda _: [rules.AntiKnight()]),
    14: ("disjoint groups", lambda _: [rules.DisjointGroups()]),
    15: ("non-consecutive", _non_consecutive),
    16: (
        "groups in squares",
        lambda e: recipes.groups_in_squares(e.board.side, e.values, e.groups()),
    ),
    100: ("even cells", _each(rules.Even)),
    101: ("odd cells", _each(rules.Odd)),
    102: ("maximum cells", _each(rules.Maximum)),
    103: ("minimum cells", _each(rules.Minimum)),
    200: ("white dots", lambda e: _dots(e, rules.Difference, "differences")),
    201: ("black dots", lambda e: _dots(e, rules.Ratio, "ratios")),
    202: ("XV marks", lambda e: _dots(e, rules.XV, "sums")),
    300: (
        "thermometers",
        lambda e: map(
            rules.SlowThermometer if e.data.get("slow") else rules.Thermometer,
            e.lines("thermometers"),
        ),
    ),
    301: (
        "cages",
        lambda e: (
            rules.Cage(e.cells(cage["cells"]), cage.get("value") or None)
            for cage in e.data["cages"]
        ),
    ),
    303: ("quadruples", _quadruples),
    304: (
        "look-and-say cages",
        lambda e: (
            rule
            for cage in e.data["cages"]
            for rule in recipes.look_and_say(e.cells(cage["cells"]), e.values, cage["value"])
        ),
    ),
    305: (
        "extra region",
        lambda e: [rules.AllDifferent(e.cells(e.data["cells"]))] if e.data["cells"] else [],
    ),
    400: (
        "renban lines",
        lambda e: (rules.Renban(tuple(dict.fromkeys(line))) for line in e.lines()),
    ),
    401: (
        "whispers",
        lambda e: (rules.Whispers(line, e.data["minDifference"]) for line in e.lines()),
    ),
    402: ("palindromes", _along(rules.Palindrome)),
    403: ("between lines", _along(rules.Between)),
    404: (
        "region sum lines",
        lambda e: _only(
            not e.data.get("singleRegionTotals"),
            "with singleRegionTotals",
            map(rules.RegionSum, e.lines()),
        ),
    ),
    405: ("sequence lines", lambda e: (recipes.sequence(line, e.values) for line in e.lines())),
    406: ("lines of groups", _group_lines),
    407: (
        "lockout lines",
        lambda e: _only(e.board.side == 9, "on this size", map(rules.Lockout, e.lines())),
    ),
    408: ("arrows", _arrows),
    409: ("double arrows", _along(rules.DoubleArrow)),
    500: ("little killers", lambda e: (recipes.plain_sum(*clue) for clue in e.outside())),
    501: ("sandwiches", lambda e: (rules.Sandwich(*clue) for clue in e.outside())),
    502: ("X-sums", lambda e: (_x_sum(*clue) for clue in e.outside())),
    503: (
        "skyscrapers",
        lambda e: _only(
            0 not in e.values, "with a 0", (rules.Skyscraper(*clue) for clue in e.outside())
        ),
    ),
    504: (
        "numbered rooms",
        lambda e: (recipes.numbered_room(line, e.values, value) for line, value in e.outside()),
    ),
    600: ("row indexers", lambda e: _indexers(e, by_rows=True)),
    601: ("column indexers", lambda e: _indexers(e, by_rows=False)),
}
