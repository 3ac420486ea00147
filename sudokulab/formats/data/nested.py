"""Find the puzzles in nested lists and dictionaries, wherever those came from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.draft import Draft, Entry, Reading, Token, not_square, singly
from sudokulab.formats.fpuzzles.reader import is_fpuzzles, read_fpuzzles
from sudokulab.formats.multigrids import stated_boards
from sudokulab.formats.source import MAX_DEPTH, TOO_DEEP
from sudokulab.formats.statements import RULE_WORDS, StatedLayout, Statements
from sudokulab.formats.text.gaps import multigrid_in
from sudokulab.formats.text.lines import LONGEST_ROW, cells_of_record, classify
from sudokulab.formats.text.reader import TextReader
from sudokulab.formats.variants import is_obeyed, is_rule_list, with_stored_rules

JSON_VERSION = 1  # A multigrid says itself that it is version 2.
_LATEST_VERSION = 2

_NOT_A_PUZZLE = re.compile(
    r"(?i).*(?:solution|answer|(?<!un)solved).*|columns|index|candidates|alphabet|without|rules|source|message|results"
)
_DESCRIBES_RULES = ("variant", "type", "rules", "ruleset", "constraints", "kind", "mode")


@dataclass(frozen=True)
class Opaque:
    """A name or an expression where data was expected."""

    text: str

    def __str__(self) -> str:
        return self.text


def looks_like_puzzles(value: Any, depth: int = 0) -> bool:
    """Whether there is a puzzle in `value`, or a near miss that deserves a message."""
    if isinstance(value, str):
        return len(value) >= 16 and classify(0, value.replace("\n", " ")).kind in ("record", "row")
    if depth > MAX_DEPTH:
        return True
    if isinstance(value, dict):
        return "grid" in value or any(looks_like_puzzles(it, depth + 1) for it in value.values())
    if not isinstance(value, list):
        return False
    if _are_cells(value):
        return len(value) >= 16
    if len(value) >= 4 and all(_is_row(row) and len(row) >= 4 for row in value[:3]):
        return True
    return any(looks_like_puzzles(it, depth + 1) for it in value)


def puzzles_in(
    value: Any,
    line: int,
    stated: Statements,
    reading: Reading,
    lines: Sequence[int] = (),
    depth: int = 0,
) -> Iterator[Entry]:
    """Every puzzle in `value`, or at least one Invalid. `lines` has the line of each item."""
    try:
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if isinstance(value, str):
            yield from _in_text(value, line, stated, reading)
        elif isinstance(value, dict):
            yield from _in_mapping(value, line, stated, reading, depth)
        elif not isinstance(value, list) or not value:
            raise InputError(f"Expected a puzzle, but found {_brief(value)}.")
        elif _are_cells(value):
            yield Draft([_token(it) for it in value], [line], stated).finish(reading)
        elif multigrid := _multigrid(value, lines or [line] * len(value), stated, reading):
            yield multigrid
        elif _is_grid(value):
            yield _grid(value, lines or [line] * len(value), stated, reading)
        else:
            for index, item in enumerate(value):
                yield from puzzles_in(
                    item, lines[index] if lines else line, stated, reading, (), depth + 1
                )
    except (InputError, UsageError) as error:
        yield reading.invalid(line, str(error))


def _multigrid(
    rows: list[Any], lines: Sequence[int], stated: Statements, reading: Reading
) -> Entry | None:
    """Rows of cells are written out as lines, in which null is a gap or a blank."""
    if not 4 <= len(rows) <= MAX_SIDE or not all(isinstance(it, str | list) for it in rows):
        return None
    if len(rows[0]) > 160 or (isinstance(rows[0], list) and len(rows) == len(rows[0]) <= 9):
        return None
    texts = [it if isinstance(it, str) else ",".join(map(str, _row(it))) for it in rows]
    return multigrid_in(texts, lines, stated, reading)


def _in_text(text: str, line: int, stated: Statements, reading: Reading) -> Iterator[Entry]:
    if re.search(r"[\[{]", text):
        raise InputError("Expected a puzzle, but found brackets inside a string.")
    reader = TextReader(replace(reading, name=reading.place(line)))
    reader.stated = stated
    entries = [*singly(reader.feed(text + "\n")), *reader.finish()]
    if not entries:
        raise InputError(f"Expected a puzzle, but found {_brief(text)}.")
    return (replace(entry, source=reading.place(line)) for entry in entries)


def _in_mapping(
    data: dict[Any, Any], line: int, stated: Statements, reading: Reading, depth: int
) -> Iterator[Entry]:
    if (
        "givens" in data
        and isinstance(data.get("version"), int)
        and data["version"] > _LATEST_VERSION
    ):
        raise InputError(f"This is version {data['version']} of the format, from a later release.")
    if is_fpuzzles(data):
        yield read_fpuzzles(data, reading.place(line))
        return
    stated = _statements(data, stated)
    held = [
        it
        for key, it in data.items()
        if not _NOT_A_PUZZLE.fullmatch(str(key)) and looks_like_puzzles(it)
    ]
    if not held:
        raise InputError(f"No puzzle is in this object, whose keys are {_brief(list(data))}.")
    for value in held:
        for entry in puzzles_in(value, line, stated, reading, (), depth + 1):
            yield _with_details(entry, data)


def _statements(data: dict[Any, Any], stated: Statements) -> Statements:
    if data.get("rules") and is_rule_list(data["rules"]) and not is_obeyed(stated.rule):
        stated = replace(stated, rule="")  # A name such as "Killer" only sums up the listed rules.
    for key, value in data.items():
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", str(key))
        if key == "rules" and is_rule_list(value):
            continue
        if value and RULE_WORDS.search(name):
            stated = replace(stated, rule=f"{stated.rule}, {name}".strip(", "))
        elif value and name.lower() in _DESCRIBES_RULES:
            stated = (
                stated.after_title(f"type {value}")
                if isinstance(value, str)
                else replace(stated, rule=name)
            )
        elif isinstance(value, str) and name.lower() in ("name", "title"):
            stated = stated.after_remark(value)
    if (
        (corners := data.get("grids"))
        and _is_list_of(list, corners)
        and all(map(_is_pair, corners))
    ):
        stated = _with_corners(stated, " ".join(f"r{row}c{column}" for row, column in corners))
    box = data.get("box")
    if isinstance(box, list) and _is_pair(box) and all(box):
        stated = replace(stated, box=(box[0], box[1]))
    return stated


def _is_pair(numbers: list[Any]) -> bool:
    return len(numbers) == 2 and all(type(it) is int and it >= 0 for it in numbers)


def _with_corners(stated: Statements, corners: str) -> Statements:
    """A name that has the same corners may say more, as a clueless does."""
    named = stated_boards(stated.layout, None)
    is_same = any(" ".join(map(str, it.grids)) == corners for it in named)
    return stated if is_same else replace(stated, layout=StatedLayout(corners=corners))


def _with_details(entry: Entry, data: dict[Any, Any]) -> Entry:
    """Add the candidates, alphabet and rules that sudokulab's own JSON has beside the givens."""
    if not isinstance(entry, Puzzle):
        return entry
    candidates, alphabet, without = (data.get(key) for key in ("candidates", "alphabet", "without"))
    if candidates and not _is_list_of(list, candidates):
        raise InputError("candidates must be a list of digits for each cell.")
    if without and not _is_list_of(str, without):
        raise InputError("without must be a list of the names of units.")
    is_alphabet = _is_list_of(str, alphabet) and alphabets.is_valid(
        alphabet or (), entry.board.side
    )
    board = entry.board.without(*without) if without else entry.board
    listed = data["rules"] if is_rule_list(data.get("rules")) else []
    return Puzzle(
        with_stored_rules(board, listed),
        entry.givens,
        candidates or entry.candidates,
        entry.source,
        tuple(alphabet or ()) if is_alphabet else entry.alphabet,
    )


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _are_cells(items: list[Any]) -> bool:
    return not any(
        isinstance(it, list | dict) or (isinstance(it, str) and len(it) > 3) for it in items
    )


def _is_row(row: Any) -> bool:
    if isinstance(row, str):
        return len(row) <= 2 * LONGEST_ROW and (len(row) <= LONGEST_ROW or " " in row)
    return isinstance(row, list) and not any(isinstance(it, dict) for it in row)


def _is_grid(items: list[Any]) -> bool:
    """Whether the items are the rows of one puzzle, and not a puzzle each."""
    if not all(map(_is_row, items)):
        return False
    first = items[0]
    if isinstance(first, list) and any(
        isinstance(it, list) or (isinstance(it, str) and len(it) > 3) for it in first
    ):
        return len(items) == len(first) and _has_pencil_marks(items)
    side = isqrt(len(first))
    if side < 4 or (len(first) > MAX_SIDE and len(items) != len(first)):
        return side < 4
    symbols = [
        alphabets.symbol(it) for row in items[:MAX_SIDE] for it in _row(row) if isinstance(it, str)
    ]
    given = [it for it in symbols if it.strip("0")]
    if len(items) == len(first) and len(given) <= side * len(items):
        return True  # So few givens fit one sparse grid better than a puzzle in each row.
    return not alphabets.fits(given, side + (side * side != len(first)))


def _has_pencil_marks(rows: list[Any]) -> bool:
    """Whether lists nested three deep are one grid of pencil marks, and not a list of grids.

    In a list of grids the innermost lists are rows: all of full length, or with a 0 for a blank.
    """
    lists = [cell for row in rows for cell in row if isinstance(cell, list)]
    if not lists or not all(type(it) is int and it > 0 for cell in lists for it in cell):
        return False
    return len(lists) < len(rows) ** 2 or any(len(cell) != len(rows) for cell in lists)


def _grid(rows: list[Any], lines: Sequence[int], stated: Statements, reading: Reading) -> Entry:
    if len(rows) > MAX_SIDE:
        raise InputError(f"A side of {len(rows)} is above the limit of {MAX_SIDE}.")
    cells = [_row(row) for row in rows]
    if len({len(row) for row in cells}) == 1 and len(cells[0]) != len(rows):
        raise InputError(not_square(len(rows), len(cells[0])))
    for index, row in enumerate(cells):
        if len(row) != len(rows):
            text = f"Row {index + 1} has {len(row)} cells, but there are {len(rows)} rows."
            return reading.invalid(lines[index], text)
    return Draft([cell for row in cells for cell in row], lines, stated).finish(reading)


def _row(row: str | list[Any]) -> list[Token]:
    if not isinstance(row, str):
        return [_token(cell) for cell in row]
    if (
        "  " in row
        or row != row.strip()
        or (" " in row and not re.fullmatch(r"\S{1,3}(?: \S{1,3})+", row))
    ):
        return list(row.replace(" ", "."))
    return cells_of_record(row)


def _token(cell: Any) -> Token:
    if isinstance(cell, list):
        return tuple(map(_brief, cell))
    if cell is None or cell != cell:  # NaN
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return (
        cell.strip()
        if isinstance(cell, str)
        else f"{cell}?"
        if isinstance(cell, Opaque)
        else _brief(cell)
    )


def _brief(value: Any) -> str:
    import reprlib

    return str(value)[:40] if isinstance(value, Opaque) else reprlib.repr(value)
