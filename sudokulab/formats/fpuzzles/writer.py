"""Write the JSON of f-puzzles."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.fpuzzles import reader as fpuzzles
from sudokulab.formats.fpuzzles.reader import Item
from sudokulab.rules import Position, Rule

_TABLES = (
    fpuzzles.FLAGS,
    fpuzzles.NEGATIVES,
    fpuzzles.SINGLE_CELLS,
    fpuzzles.LINES,
    fpuzzles.OUTSIDE,
    fpuzzles.VALUED,
)
_KEYS: dict[object, str] = {kind: key for table in _TABLES for key, kind in table.items()} | {
    rules.Whispers: "whispers",
    rules.Entropic: "entropicline",
    rules.AllDifferent: "extraregion",
    rules.Sum: "littlekillersum",
    rules.XV: "xv",
    rules.Quadruple: "quadruple",
    rules.Clone: "clone",
    rules.Arrow: "arrow",
    rules.Index: "columnindexer",
}


def as_fpuzzles(puzzle: Puzzle) -> str:
    """The puzzle, without decoration. Raises RefusedError for a rule that the format lacks."""
    board = puzzle.board
    data: Item = {
        "size": board.side,
        **({"ruleset": puzzle.prose} if puzzle.prose else {}),
        "grid": _grid(puzzle),
    }
    for rule in board.extra_rules:
        if not (key := _KEYS.get(type(rule))):
            raise RefusedError(f"f-puzzles has no way to say {rule}.")
        if key == "littlekillersum" and not _is_whole_diagonal(rule.cells, board):
            raise RefusedError(f"f-puzzles has no way to say {rule}: it is not a whole diagonal.")
        if key in fpuzzles.FLAGS:
            data[key] = True
        elif type(rule) in fpuzzles.NEGATIVES.values():
            data.setdefault("negative", []).append(key)
        else:
            is_column = key == "columnindexer" and rule.cells[0].row != rule.cells[-1].row
            data.setdefault("rowindexer" if is_column else key, []).append(_item(key, rule))
    _require_faithful(data, board)
    return json.dumps(data)


def _grid(puzzle: Puzzle) -> list[list[Item]]:
    board = puzzle.board
    own, usual = (
        {cell: index for index, region in enumerate(it.regions) for cell in region}
        for it in (board, Board.classic(board.side))
    )
    cells: list[Item] = []
    for cell, given in enumerate(puzzle.givens):
        cells.append({"value": given, "given": True} if given else {})
        if own.get(at := board.position(cell)) != usual[at]:
            cells[-1]["region"] = own.get(at)
        if puzzle.candidates and len(marks := puzzle.candidates[cell]) < board.side:
            if not marks:
                raise RefusedError(f"f-puzzles has no way to say that {at} has no candidate.")
            cells[-1]["givenPencilMarks"] = sorted(marks)
    return [cells[start : start + board.side] for start in range(0, len(cells), board.side)]


def _item(key: str, rule: Any) -> Item:
    names, value = _names(rule.cells), getattr(rule, "value", None)
    valued = {} if value is None else {"value": str(value)}
    if key in fpuzzles.SINGLE_CELLS:
        return {"cell": names[0]}
    if key in (*fpuzzles.LINES, "whispers", "entropicline"):
        return {"lines": [names], **(valued if key == "whispers" else {})}
    if key in (*fpuzzles.OUTSIDE, "littlekillersum"):
        return _outside(key, rule) | valued
    if key == "arrow":
        return {"lines": [names[rule.circle - 1 :]], "cells": names[: rule.circle]}
    if key == "clone":
        return {"cells": names[: len(names) // 2], "cloneCells": names[len(names) // 2 :]}
    if key == "quadruple":
        return {"cells": names, "values": list(rule.digits)}
    if key == "columnindexer":
        return {"cells": names[rule.value - 1 : rule.value]}
    return {"cells": names, **({"value": "V" if value == 5 else "X"} if key == "xv" else valued)}


def _outside(key: str, rule: Rule) -> Item:
    """The clue stands one step before the first cell."""
    first, (down, across) = rule.cells[0], _step(rule.cells)
    item: Item = {"cell": f"R{first.row - down}C{first.column - across}"}
    if key == "littlekillersum":
        item |= {"cells": _names(rule.cells), "direction": "UD"[down > 0] + "LR"[across > 0]}
    return item


def _step(cells: Sequence[Position]) -> tuple[int, int]:
    """From the first cell to the second. A lone cell is taken to be the diagonal of a corner."""
    if len(cells) == 1:
        return (1, -1) if cells[0].row == cells[0].column else (1, 1)
    return cells[1].row - cells[0].row, cells[1].column - cells[0].column


def _is_whole_diagonal(cells: Sequence[Position], board: Board) -> bool:
    """Other programs read only a little killer's start and direction, and go on to the edge."""
    (row, column), (down, across) = cells[0], _step(cells)
    line = ((row + n * down, column + n * across) for n in range(-board.side, board.side))
    on_board = [cell for cell in line if set(cell) <= set(board.digits)]
    return abs(down) == abs(across) == 1 and on_board == list(cells)


def _names(cells: Iterable[Position]) -> list[str]:
    return [str(cell).upper() for cell in cells]


def _require_faithful(data: Item, board: Board) -> None:
    try:
        again = fpuzzles.read_fpuzzles(data, "").board
    except InputError as error:
        raise RefusedError(f"f-puzzles cannot hold this puzzle. {error}") from None
    ours, theirs = (
        {
            (type(it), frozenset(it.cells)) if type(it) is rules.AllDifferent else it: it
            for it, _ in b.scopes
        }
        for b in (board, again)
    )
    for key in ours.keys() ^ theirs.keys():
        raise RefusedError(
            f"f-puzzles cannot hold this puzzle: it differs in {(ours | theirs)[key]}."
        )
