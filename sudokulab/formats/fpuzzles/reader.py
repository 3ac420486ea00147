"""Read the JSON of f-puzzles. A key is a rule, or known decoration, or else refused by name."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.rules import Position, Rule, at

Item = dict[str, Any]

FLAGS: dict[str, type[Rule]] = {
    "diagonal-": rules.Diagonal,
    "diagonal+": rules.AntiDiagonal,
    "disjointgroups": rules.DisjointGroups,
    "antiknight": rules.AntiKnight,
    "antiking": rules.AntiKing,
    "nonconsecutive": rules.NonConsecutive,
}
NEGATIVES: dict[str, type[Rule]] = {"ratio": rules.AllRatiosMarked, "xv": rules.AllXVMarked}
SINGLE_CELLS: dict[str, type[Rule]] = {
    "odd": rules.Odd,
    "even": rules.Even,
    "minimum": rules.Minimum,
    "maximum": rules.Maximum,
}
LINES: dict[str, type[Rule]] = {
    "thermometer": rules.Thermometer,
    "slowthermometer": rules.SlowThermometer,
    "palindrome": rules.Palindrome,
    "betweenline": rules.Between,
    "renban": rules.Renban,
    "regionsumline": rules.RegionSum,
    "zipperline": rules.Zipper,
}
OUTSIDE: dict[str, Callable[..., Rule]] = {
    "sandwichsum": rules.Sandwich,
    "xsum": rules.XSum,
    "skyscraper": rules.Skyscraper,
}
VALUED: dict[str, Callable[..., Rule]] = {
    "killercage": rules.Cage,
    "difference": rules.Difference,
    "ratio": rules.Ratio,
}

_DECORATION = {
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "solution",
    "highlightConflicts",
    "line",
    "text",
    "circle",
    "rectangle",
    "cage",
    "disabledlogic",
    "truecandidatesoptions",
    "successMessage",
}
_CELL_KEYS = {
    "value",
    "given",
    "region",
    "givenPencilMarks",
    "parity",
    "c",
    "cArray",
    "highlight",
    "centerPencilMarks",
    "cornerPencilMarks",
    "candidates",
}
_ITEM_KEYS = {
    "cell",
    "cells",
    "cloneCells",
    "lines",
    "value",
    "values",
    "direction",
    "outlineC",
    "fontC",
    "baseC",
    "width",
}


def is_fpuzzles(data: Item) -> bool:
    """Whether an object has f-puzzles' size, and its grid of objects."""
    grid = data.get("grid")
    return (
        "size" in data
        and isinstance(grid, list)
        and any(isinstance(cell, dict) for row in grid[:1] if isinstance(row, list) for cell in row)
    )


def read_fpuzzles(data: Item, source: str) -> Puzzle:
    """The puzzle. Digits that a player entered are left out."""
    with _within("size"):
        side = _number(data["size"])
        board = Board.classic(side)
    with _within("grid"):
        if len(data["grid"]) != side or any(len(row) != side for row in data["grid"]):
            raise InputError(f"It is not {side} rows of {side} cells.")
        cells = [cell for row in data["grid"] for cell in row]
        board, givens, marks = _regions(board, cells), [], []
    for number, cell in enumerate(cells):
        with _within(str(board.position(number))):
            _refuse_unknown(cell, _CELL_KEYS)
            givens.append(_number(cell.get("value") or 0) if cell.get("given") else 0)
            marks.append([_number(it) for it in cell.get("givenPencilMarks") or board.digits])
    found = [rule for key, value in data.items() if value for rule in _rules(key, value, board)]
    return Puzzle(
        board.with_rules(*found), givens, marks, source, prose=str(data.get("ruleset") or "")
    )


def _rules(key: str, value: Any, board: Board) -> Iterator[Rule]:
    if key in FLAGS:
        yield FLAGS[key](())
    elif key == "negative":
        with _within(key):
            _refuse_unknown(dict.fromkeys(value, True), NEGATIVES)
            yield from (NEGATIVES[name](()) for name in value)
    elif key not in _DECORATION:
        _refuse_unknown({key: value}, _READERS)
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            with _within(f"{key} {number}"):
                _refuse_unknown(item, _ITEM_KEYS)
                for rule in _READERS[key](key, item, board.side):
                    board.with_rules(rule)  # A cell off the board is reported with its place.
                    yield rule


def _regions(board: Board, cells: list[Item]) -> Board:
    """A cell without the key is in its usual box, and one with null in none."""
    usual = {cell: index for index, box in enumerate(board.regions) for cell in box}
    labels = [
        cell.get("region", usual[board.position(number)]) for number, cell in enumerate(cells)
    ]
    return board.with_regions(labels)


def _single_cell(key: str, item: Item, side: int) -> Iterator[Rule]:
    yield SINGLE_CELLS[key](at([item["cell"]]))


def _lines(key: str, item: Item, side: int) -> Iterator[Rule]:
    for line in map(at, item["lines"]):
        if key == "whispers":
            yield rules.Whispers(line, _number(item.get("value") or (side + 1) // 2))
        elif key == "entropicline":
            if side % 3:
                raise InputError("Entropic lines need a side that three divides.")
            yield rules.Entropic(line, side // 3)
        else:
            yield LINES[key](tuple(dict.fromkeys(line)) if key == "renban" else line)


def _valued(key: str, item: Item, side: int) -> Iterator[Rule]:
    cells = at(item["cells"])
    yield VALUED[key](cells, *([_number(item["value"])] if _has_value(item) else []))


def _outside(key: str, item: Item, side: int) -> Iterator[Rule]:
    """A clue beside the board reads its row or column from there."""
    ((row, column),) = at([item["cell"]])
    places = range(1, side + 1)
    if (row in places) == (column in places) or max(row, column) > side + 1:
        raise InputError(f"{item['cell']} is not beside a row or a column.")
    line = [Position(row, n) if row in places else Position(n, column) for n in places]
    if _has_value(item):
        yield OUTSIDE[key](
            line[::-1] if side + 1 in (row, column) else line, _number(item["value"])
        )


def _other(key: str, item: Item, side: int) -> Iterator[Rule]:
    cells, places = at(item["cells"]), range(1, side + 1)
    if key == "extraregion":
        yield rules.AllDifferent(cells)
    elif key == "littlekillersum" and _has_value(item):
        yield rules.Sum(cells, _number(item["value"]))
    elif key == "xv" and _has_value(item):
        yield rules.XV(cells, {"X": 10, "V": 5}[item["value"].upper()])
    elif key == "quadruple":
        yield rules.Quadruple(cells, tuple(map(_number, item.get("values", ()))))
    elif key == "clone":
        if len(item["cloneCells"]) != len(cells):
            raise InputError("Its two parts differ in size.")
        yield rules.Clone(cells + at(item["cloneCells"]))
    elif key == "columnindexer":
        yield from (rules.Index(at((r, n) for n in places), c) for r, c in cells)
    elif key == "rowindexer":
        yield from (rules.Index(at((n, c) for n in places), r) for r, c in cells)


def _arrows(key: str, item: Item, side: int) -> Iterator[Rule]:
    """Each line starts in the circle, which is read from the left or from the top."""
    circle = tuple(sorted(at(item["cells"])))
    if len(circle) > 1 and side > 9:
        raise InputError("A circle of several cells is read only up to 9x9.")
    return (
        rules.Arrow(circle + at(line)[1:], len(circle)) for line in item["lines"] if len(line) > 1
    )


_READERS: dict[str, Callable[[str, Item, int], Iterator[Rule]]] = {
    **dict.fromkeys(SINGLE_CELLS, _single_cell),
    **dict.fromkeys([*LINES, "whispers", "entropicline"], _lines),
    **dict.fromkeys(VALUED, _valued),
    **dict.fromkeys(OUTSIDE, _outside),
    **dict.fromkeys(
        [
            "extraregion",
            "littlekillersum",
            "xv",
            "quadruple",
            "clone",
            "columnindexer",
            "rowindexer",
        ],
        _other,
    ),
    "arrow": _arrows,
}


def _has_value(item: Item) -> bool:
    return item.get("value") not in (None, "")


def _number(value: object) -> int:
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if not (str(value).strip().isdecimal() and len(str(value)) < 8):
        raise InputError(f"{str(value)[:40]!r} is not a whole number.")
    return int(str(value))


def _refuse_unknown(item: Item, known: Iterable[str]) -> None:
    for key, value in item.items():
        if value and key not in known:
            raise InputError(
                f"The key {key!r} is not known. It may be a rule, so it cannot be ignored."
            )


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        lacking = f": {error} is missing or unknown" if isinstance(error, KeyError) else ""
        raise InputError(f"In {place}: This is not how f-puzzles writes it{lacking}.") from None
