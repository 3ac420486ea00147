"""Make a Puzzle of an ISS string: its board first, and then a rule for each constraint."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, faults_named
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import Position, Rule
from sudokulab.formats.iss.automata import set_bits
from sudokulab.formats.iss.clues import Clue, Written, constraints_in
from sudokulab.formats.iss.meanings import MEANINGS
from sudokulab.rules import AllOf, Allowed, AnyOf
from sudokulab.rules.logic import flattened

MAX_SIDE, MAX_CELLS = 16, 1000  # as in ISS
_MOST_COPIES = 100_000  # that the Replicates of one puzzle make

_CHAOS = "regions that are found while solving"
_NOT_READ = {
    **dict.fromkeys(["ChaosConstruction", "ChaosArrow", "ChaosCount"], _CHAOS),
    "ConnectedValues": "connected cells",
    "Doppelganger": "more digits than a row has cells",
}
_SHAPES_THE_BOARD = ("Shape", "NoBoxes", "Var", "RegionSize")
_NO_RULES = (*_SHAPES_THE_BOARD, "RegionSameValues", "SearchPriority")
_MAY_SAY_NOTHING = ("FullRankTies", "Jigsaw", "Modular", "RegionSumLine", "DisjointSets", "Windoku")


def read_iss(text: str, source: str) -> Puzzle:
    """The puzzle. Raises InputError, with its name, for a constraint that cannot be stated."""
    written = constraints_in(text)
    for name in filter(_NOT_READ.__contains__, re.findall(r"\.(\w+)", re.sub("#.*", "", text))):
        raise InputError(f"ISS's {name} cannot be read: there is no rule for {_NOT_READ[name]}.")
    _refuse_misplaced(written)
    top = _top_level(written)
    candidates, found = [set(top.values) for _ in top.board.cells], []
    for rule in flattened(_rules_in(written, top)):
        if isinstance(rule, Allowed) and len(rule.cells) == 1:
            candidates[top.board.cell(*rule.cells[0])] &= {value for (value,) in rule.tuples}
        elif rule.cells not in top.board.regions or not top.board.is_unit(rule):
            found.append(rule)
    digits = ([value + 1 - top.values.start for value in values] for values in candidates)
    alphabet = tuple(map(str, top.values)) if top.values.start != 1 else None
    return Puzzle(top.board.with_rules(*found), None, digits, source, alphabet)


def _top_level(written: list[Written]) -> Clue:
    """The board, its values and its extra cells, as the setting of every clue."""
    settings = {each.name: each.arguments for each in written}
    if sum(each.name == "Shape" for each in written) > 1:
        raise InputError("There is a second .Shape. Put each puzzle on one line of its own.")
    values, is_raw = _shape("~".join(settings.get("Shape", ["9x9"])))
    board, extra = Board.classic(len(values)), _extra_cells(written, len(values))
    if settings.get("RegionSize", [str(board.side)]) != [str(board.side)]:
        raise InputError("ISS's RegionSize cannot be read: a region has as many cells as a row.")
    top = Clue(Written("And", [], written), board, values, extra, settings)
    if is_raw:
        board = replace(board, rules=())
    elif "NoBoxes" in settings or 1 in board.box:
        pieces = enumerate(_rules_in([each for each in written if each.name == "Jigsaw"], top))
        labels = {cell: number for number, piece in pieces for cell in piece.cells}
        board = board.with_regions(map(labels.get, board.positions))
    return replace(top, board=board.with_extra_cells(extra.values()) if extra else board)


def _shape(text: str) -> tuple[range, bool]:
    """The values of the digits, and whether rows, columns and boxes are without a rule."""
    shape = re.fullmatch(r"(\d\d?)x(\d\d?)(?:~(?:(\d\d?)-)?(\d\d?)?(?:~(Raw|Sudoku))?)?", text)
    if not shape or not 0 < int(shape[1]) <= MAX_SIDE:
        raise InputError(f"ISS's Shape {text[:30]!r} is not known.")
    values = range(int(shape[3] or 1), int(shape[4] or shape[1]) + 1)
    if shape[1] != shape[2]:
        raise InputError(f"ISS's Shape {text} cannot be read: rectangular grids have no board.")
    if len(values) != int(shape[1]):
        raise InputError(
            f"ISS's Shape {text} cannot be read: a row must have a cell for each digit."
        )
    return values, shape[5] == "Raw"


def _extra_cells(written: list[Written], side: int) -> dict[str, Position]:
    """The cells of each Var, in rows below the grid, with an empty row before each group."""
    places, top = dict[str, Position](), side + 2
    for each in (each for each in written if each.name == "Var"):
        prefix, _, size, *_ = [*each.arguments, "", "", ""]
        if not (shape := re.fullmatch(r"(?:([1-9]\d{0,3})x)?([1-9]\d{0,3})", size or "1")):
            raise InputError(f"{each} has no size such as 8 or 3x3.")
        count, width = int(shape[1] or 1) * int(shape[2]), int(shape[2]) if shape[1] else side
        if side * side + len(places) + count > MAX_CELLS:
            raise InputError(f"{each} passes ISS's limit of {MAX_CELLS} cells.")
        for number in range(count):
            name = f"V{prefix}{number + 1 if count > 1 else ''}"
            places[name] = Position(top + number // width, 1 + number % width)
        top += (count - 1) // width + 2
    return places


def _refuse_misplaced(written: list[Written]) -> None:
    """Refuse a board's setting inside a block, and a clue that makes ISS drop an earlier one."""
    seen: dict[tuple[str, str, int], object] = {}
    for each in written:
        places: dict[tuple[str, int], object] = {}
        match each.name, each.arguments:
            case (("LittleKiller" | "Sandwich"), [number, place]):
                places = {(place, 0): number}
            case (("Quad" | "Var"), [place, *rest]):
                places = {(place, 0): rest}
            case (
                ("XSum" | "Skyscraper" | "HiddenSkyscraper" | "NumberedRoom" | "FullRank"),
                [place, *ends],
            ):
                places = {(place, end): number for end, number in enumerate(ends) if number}
        if any(seen.setdefault((each.name, *at), said) != said for at, said in places.items()):
            raise InputError(f"{each} stands in the place of another. ISS would drop that one.")
        for block in [[inner] for inner in each.inside] if each.name == "Or" else [each.inside]:
            _refuse_misplaced(block)
        if stray := next((inner for inner in each.inside if inner.name in _SHAPES_THE_BOARD), None):
            raise InputError(f"{stray} cannot stand inside {each}.")


def _rules_in(written: list[Written], outer: Clue, room: int = _MOST_COPIES) -> Iterator[Rule]:
    """A rule for each constraint of a block. Each may be copied `room` times."""
    for each in written:
        clue = replace(outer, written=each)
        if each.name == "Or":
            branches = (_rules_in([inner], clue, room) for inner in each.inside)
            yield AnyOf(*(_single(branch) for branch in branches))
        elif each.name in ("And", "Replicate"):
            copies = _copies(clue) if each.name == "Replicate" else [clue]
            if not (left := room // max(len(copies) * len(each.inside), 1)) and each.name != "And":
                raise InputError(f"{each} passes the limit of {_MOST_COPIES:,} copies.")
            yield AllOf(*(rule for copy in copies for rule in _rules_in(each.inside, copy, left)))
        elif each.name not in _NO_RULES:
            yield from _meaning(clue)


def _meaning(clue: Clue) -> list[Rule]:
    if clue.written.name not in MEANINGS:
        raise InputError(f"ISS's constraint {clue.written.name[:40]!r} is not known.")
    with faults_named(str(clue.written), "ISS"):
        found = list(MEANINGS[clue.written.name](clue))
        if not (list(flattened(found)) or clue.written.name in _MAY_SAY_NOTHING):
            raise InputError("It says nothing. Is the string cut off?")
        for cell in (cell for rule in found for cell in rule.cells):
            clue.board.cell(*cell)
    return found


def _copies(clue: Clue) -> list[Clue]:
    """The clue moved from its origin to each target. The targets are counted from the origin."""
    with faults_named(str(clue.written), "ISS"):
        origin = replace(clue, shift=(0, 0)).cell([*clue.arguments, "R1C1"][1])
        first = clue.board.cell(*origin)
        targets = [clue.board.positions[first + bit] for bit in set_bits(clue.arguments[0])]
    down, across = clue.shift[0] - origin.row, clue.shift[1] - origin.column
    return [replace(clue, shift=(row + down, column + across)) for row, column in targets]


def _single(found: Iterable[Rule]) -> Rule:
    first, *others = parts = list(flattened(found)) or [AllOf()]
    return AllOf(*parts) if others else first
