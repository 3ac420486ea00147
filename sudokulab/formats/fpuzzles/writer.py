"""Write a Puzzle as f-puzzles JSON, or refuse it if the format cannot hold its rules."""

import json
from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, RefusedError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import AllDifferent, Rule
from sudokulab.formats.fpuzzles.reader import read_fpuzzles
from sudokulab.formats.fpuzzles.shapes import Item, write_shape


def as_fpuzzles(puzzle: Puzzle) -> str:
    """The puzzle, without decoration. Raises RefusedError for a rule that the format lacks."""
    if (board := puzzle.board).is_multigrid:
        raise RefusedError(f"f-puzzles has no way to say a {board}: it holds one grid.")
    if board.extra_cells or board.is_revalued:
        raise RefusedError(
            "f-puzzles has no way to say extra cells, or digits that do not start at 1."
        )
    data: Item = {
        "size": board.side,
        **({"ruleset": puzzle.prose} if puzzle.prose else {}),
        "grid": _grid(puzzle),
    }
    for rule in board.extra_rules:
        _add(rule, data, board)
    _require_round_trip(data, board)
    return json.dumps(data)


def _grid(puzzle: Puzzle) -> list[list[Item]]:
    board = puzzle.board
    own, usual = (
        {cell: index for index, region in enumerate(regions) for cell in region}
        for regions in (board.regions, Board.classic(board.side).regions)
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


def _add(rule: Any, data: Item, board: Board) -> None:
    for key in rule.rule_notation.keys:
        if key.shape == "flag":
            data[key.name] = True
        elif key.shape == "negative":
            data.setdefault("negative", []).append(key.name)
        elif item := write_shape(key.shape, rule, board):
            if key.value != "none" and rule.value is not None:
                item["value"] = (key.symbols or {}).get(rule.value, str(rule.value))
            data.setdefault(key.name, []).append(item)
        else:
            continue
        return
    raise RefusedError(f"f-puzzles has no way to say {rule}.")


def _require_round_trip(data: Item, board: Board) -> None:
    """Read the data back, and raise RefusedError unless it gives the same rules."""
    try:
        again = read_fpuzzles(data, "").board
    except InputError as error:
        raise RefusedError(f"f-puzzles cannot hold this puzzle. {error}") from None
    ours, theirs = _rules_by_key(board), _rules_by_key(again)
    for key in ours.keys() ^ theirs.keys():
        raise RefusedError(
            f"f-puzzles cannot hold this puzzle: it differs in {(ours | theirs)[key]}."
        )


def _rules_by_key(board: Board) -> dict[object, Rule]:
    """The board's rules, keyed so that an AllDifferent's name and cell order do not count."""
    return {
        frozenset(rule.cells) if type(rule) is AllDifferent else rule: rule
        for rule, _ in board.scopes
    }
