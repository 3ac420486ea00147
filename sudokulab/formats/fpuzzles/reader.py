"""Build a Puzzle from f-puzzles JSON. An unknown key is refused, since it may be a rule."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, faults_named
from sudokulab.core.notation import Key
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.fpuzzles.shapes import Item, number_of, read_shape
from sudokulab.rules import BUILT_IN, Rule

_KEYS = [(key, kind) for kind in BUILT_IN.values() for key in kind.rule_notation.keys]
_NEGATIVES = {key.name: kind for key, kind in _KEYS if key.shape == "negative"}
_RULES = {key.name: (key, kind) for key, kind in _KEYS if key.shape != "negative"}
_FLAGS = {"norowcol", *(key.name for key, _ in _KEYS if key.shape == "flag")}  # in metadata

_DRAWINGS = ("line", "text", "circle", "rectangle", "cage")
_DECORATION = {
    *("size", "grid", "title", "author", "ruleset", "solution", "successMessage", *_DRAWINGS),
    *("highlightConflicts", "disabledlogic", "truecandidatesoptions", "metadata", "metaData"),
    *("fogofwar", "foglight", "triggereffect"),
}
# In SudokuPad, a cage with such a value is no rule: it lights the fog, or holds metadata.
_NO_RULE = re.compile(r"(?i)fow|foglight|(?:title|author|rules|solution|msg[a-z]*): .*", re.DOTALL)
_CELL_KEYS = {
    *("value", "given", "region", "givenPencilMarks", "parity"),
    *("c", "cArray", "highlight", "centerPencilMarks", "cornerPencilMarks", "candidates"),
}
_ITEM_KEYS = {
    *("cell", "cells", "cloneCells", "lines", "value", "values", "direction"),
    *("outlineC", "fontC", "baseC", "width"),
}

_within = partial(faults_named, program="f-puzzles")


def is_fpuzzles(data: Item) -> bool:
    """Whether an object is f-puzzles JSON: it has a `size`, and a `grid` of objects."""
    grid = data.get("grid")
    return (
        "size" in data
        and isinstance(grid, list)
        and any(isinstance(cell, dict) for row in grid[:1] if isinstance(row, list) for cell in row)
    )


def read_fpuzzles(data: Item, source: str) -> Puzzle:
    """The puzzle that the JSON describes, without the digits that a player entered."""
    with _within("size"):
        side = number_of(data["size"])
        board = Board.classic(side)
    with _within("grid"):
        if len(data["grid"]) != side or any(len(row) != side for row in data["grid"]):
            raise InputError(f"It is not {side} rows of {side} cells.")
        cells = [cell for row in data["grid"] for cell in row]
        board, givens, marks = _regions(board, cells), [], []
    for number, cell in enumerate(cells):
        with _within(str(board.position(number))):
            _refuse_unknown(cell, _CELL_KEYS)
            givens.append(number_of(cell.get("value") or 0) if cell.get("given") else 0)
            marks.append([number_of(mark) for mark in cell.get("givenPencilMarks") or board.digits])
    notes = _notes(data)
    stated = data | {key: True for key in notes if key in _FLAGS and notes[key] in (True, "true")}
    found = [rule for key, value in stated.items() if value for rule in _rules(key, value, board)]
    prose = str(data.get("ruleset") or notes.get("rules") or "")
    drawn = tuple(f"the drawing {key!r}" for key in _DRAWINGS if data.get(key))
    return Puzzle(board.with_rules(*found), givens, marks, source, prose=prose, unread=drawn)


def _notes(data: Item) -> Item:
    """SudokuPad's metadata, which may hold the rules in prose or a rule's flag."""
    listed = [cages for key in ("cage", "killercage") if isinstance(cages := data.get(key), list)]
    values = (
        str(cage.get("value")) for cages in listed for cage in cages if isinstance(cage, dict)
    )
    notes: Item = dict(value.split(": ", 1) for value in values if ": " in value)
    for key in ("metadata", "metaData"):
        notes |= data[key] if isinstance(data.get(key), dict) else {}
    return notes


def _rules(name: str, value: Any, board: Board) -> Iterator[Rule]:
    if name == "negative":
        with _within(name):
            _refuse_unknown(dict.fromkeys(value, True), _NEGATIVES)
            yield from (_NEGATIVES[negated](()) for negated in value)
    elif name not in _DECORATION:
        _refuse_unknown({name: value}, _RULES)
        key, kind = _RULES[name]
        if key.shape == "flag":
            yield kind(())
            return
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            with _within(f"{name} {number}"):
                if name == "killercage" and _NO_RULE.fullmatch(str(item.get("value"))):
                    continue
                _refuse_unknown(item, _ITEM_KEYS)
                listed = list(read_shape(key.shape, item, board))
                values = [] if _is_hidden(item, key, kind) else _values(key, item, board.side)
                for arguments in listed if values or key.value != "required" else ():
                    rule = kind(*arguments, *values)
                    board.with_rules(rule)  # A cell off the board is reported with its place.
                    yield rule


def _is_hidden(item: Item, key: Key, kind: type[Rule]) -> bool:
    """Whether the value is "?", and the rule has no default that would then stand in for it."""
    has_default = key.default or getattr(kind, "value", None) is not None
    return set(str(item.get("value")).strip()) == {"?"} and not has_default


def _values(key: Key, item: Item, side: int) -> list[int]:
    """The rule's `value` argument as a list of one, or [] if it has none."""
    if key.default and (key.value == "none" or not item.get("value")):
        return [key.default(side)]
    if key.value == "none" or item.get("value") in (None, ""):
        return []
    if key.symbols:
        return [{symbol: number for number, symbol in key.symbols.items()}[item["value"].upper()]]
    return [number_of(item["value"])]


def _regions(board: Board, cells: list[Item]) -> Board:
    """The board with the cells' regions. No `region` means the usual box, and null means none."""
    usual = {cell: index for index, box in enumerate(board.regions) for cell in box}
    placed = zip(board.positions, cells, strict=True)
    return board.with_regions([cell.get("region", usual[at]) for at, cell in placed])


def _refuse_unknown(item: Item, known: Iterable[str]) -> None:
    for key, value in item.items():
        if value and key not in known:
            raise InputError(
                f"The key {key!r} is not known. It may be a rule, so it cannot be ignored."
            )
