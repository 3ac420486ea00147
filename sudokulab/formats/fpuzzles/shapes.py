"""Convert between f-puzzles items and a rule's arguments, for each shape: cell, lines, arrow..."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.notation import Shape
from sudokulab.core.rule import Position, at

Item = dict[str, Any]
Arguments = tuple[Any, ...]


def read_shape(shape: Shape, item: Item, board: Board) -> Iterable[Arguments]:
    """The arguments of each rule that an item stands for: the cells, and others except `value`."""
    side = board.side
    match shape:
        case "cell":
            return [(at([item["cell"]]),)]
        case "lines":
            return [(at(line),) for line in item["lines"]]
        case "groups":
            return [(dict.fromkeys(at(line)),) for line in item["lines"]]
        case "outside":
            return [(_line_beside(item["cell"], side),)]
        case "arrow":
            return _arrows(item, side)
        case "clone":
            return [(_halves(item),)]
        case "quadruple":
            return [(at(item["cells"]), list(map(number_of, item.get("values", ()))))]
        case "column index" | "row index" | "box index":
            return [_indexed(shape, cell, board) for cell in at(item["cells"])]
        case "diagonal" if not item.get("cells"):
            return [(_diagonal_from(item["cell"], item["direction"], board),)]
    return [(at(item["cells"]),)]


def write_shape(shape: Shape, rule: Any, board: Board) -> Item | None:
    """The item for a rule, without its `value`, or None if the rule needs another shape."""
    names = [str(cell).upper() for cell in rule.cells]
    match shape:
        case "cell":
            return {"cell": names[0]}
        case "lines" | "groups":
            return {"lines": [names]}
        case "outside":
            return {"cell": _before(rule.cells)}
        case "diagonal":
            return {
                "cell": _before(rule.cells),
                "cells": names,
                "direction": _direction(rule, board.side),
            }
        case "arrow":
            return {"lines": [names[rule.circle - 1 :]], "cells": names[: rule.circle]}
        case "clone":
            return {"cells": names[: len(names) // 2], "cloneCells": names[len(names) // 2 :]}
        case "quadruple":
            return {"cells": names, "values": list(rule.digits)}
        case "column index" | "row index" | "box index":
            suits = _indexed(shape, rule.cells[rule.value - 1], board)[0] == rule.cells
            return {"cells": [names[rule.value - 1]]} if suits else None
    return {"cells": names}


def number_of(value: object) -> int:
    """A whole number, which f-puzzles may write as text."""
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if not (str(value).strip().isdecimal() and len(str(value)) < 8):
        raise InputError(f"{str(value)[:40]!r} is not a whole number.")
    return int(str(value))


def _line_beside(clue: str, side: int) -> list[Position]:
    ((row, column),) = at([clue])
    places = range(1, side + 1)
    if (row in places) == (column in places) or max(row, column) > side + 1:
        raise InputError(f"{clue} is not beside a row or a column.")
    line = [Position(row, n) if row in places else Position(n, column) for n in places]
    return line[::-1] if side + 1 in (row, column) else line


def _indexed(shape: Shape, cell: Position, board: Board) -> Arguments:
    """The cells that an indexer points into, and its own place among them."""
    board.cell(*cell)
    if shape == "box index":
        cells = next((tuple(sorted(region)) for region in board.regions if cell in region), (cell,))
    elif shape == "column index":
        cells = tuple(Position(cell.row, n) for n in board.digits)
    else:
        cells = tuple(Position(n, cell.column) for n in board.digits)
    if len(cells) < board.side:
        raise InputError(f"{cell} lies in no region.")
    return cells, cells.index(cell) + 1


def _diagonal_from(clue: str, direction: str, board: Board) -> list[Position]:
    ((row, column),) = at([clue])
    down, across = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}[direction.upper()]
    line = (Position(row + n * down, column + n * across) for n in range(board.side + 1))
    if not (board.has_cell(row, column) or board.has_cell(row + down, column + across)):
        raise InputError(f"One step from {clue} in the direction {direction} is not on the board.")
    return [cell for cell in line if board.has_cell(*cell)]


def _arrows(item: Item, side: int) -> Iterator[Arguments]:
    """The arguments of each arrow. A circle of several cells is read from the left or the top."""
    circle = tuple(sorted(at(item["cells"])))
    if len(circle) > 1 and side > 9:
        raise InputError("A circle of several cells is read only up to 9x9.")
    return ((circle + at(line)[1:], len(circle)) for line in item["lines"] if len(line) > 1)


def _halves(item: Item) -> tuple[Position, ...]:
    if len(item["cloneCells"]) != len(item["cells"]):
        raise InputError("Its two parts differ in size.")
    return at(item["cells"]) + at(item["cloneCells"])


def _before(cells: Sequence[Position]) -> str:
    """The position of an outside clue, which is one step before the first cell."""
    down, across = _step(cells)
    return f"R{cells[0].row - down}C{cells[0].column - across}"


def _step(cells: Sequence[Position]) -> tuple[int, int]:
    """The step from the first cell to the second. A lone cell counts as a corner's diagonal."""
    if len(cells) == 1:
        return (1, -1) if cells[0].row == cells[0].column else (1, 1)
    return cells[1].row - cells[0].row, cells[1].column - cells[0].column


def _direction(rule: Any, side: int) -> str:
    """A little killer's direction. Other programs go on to the edge, so the cells must too."""
    (row, column), (down, across) = rule.cells[0], _step(rule.cells)
    line = ((row + n * down, column + n * across) for n in range(-side, side))
    on_board = tuple(cell for cell in line if min(cell) >= 1 and max(cell) <= side)
    if not (abs(down) == abs(across) == 1 and on_board == rule.cells):
        raise RefusedError(f"f-puzzles has no way to say {rule}: it is not a whole diagonal.")
    return "UD"[down > 0] + "LR"[across > 0]
