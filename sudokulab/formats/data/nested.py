"""Find the puzzles in nested lists and dictionaries, from JSON, a program or a Python caller."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from math import isqrt
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.brackets import has_list
from sudokulab.formats.coordinates import from_coordinates, givens_in
from sudokulab.formats.data.likeness import Opaque, are_cells, is_one_hot, looks_like_puzzles
from sudokulab.formats.draft import Draft, Entry, Reading, Token, keeps_givens, not_square
from sudokulab.formats.foreign import line_refusal
from sudokulab.formats.fpuzzles.reader import is_fpuzzles, read_fpuzzles
from sudokulab.formats.multigrids import stated_boards
from sudokulab.formats.source import MAX_DEPTH, TOO_DEEP
from sudokulab.formats.statements import (
    CLASSIC,
    KEYS,
    RULE_WORDS,
    StatedLayout,
    Statements,
    split_words,
)
from sudokulab.formats.text.gaps import multigrid_in
from sudokulab.formats.text.lines import LONGEST_ROW, cells_of_record
from sudokulab.formats.variants import is_rule_list, is_supported, stated_rules, with_stored_rules

JSON_VERSION = 1  # A multigrid's record overrides this with version 2.
_LATEST_VERSION = 2

# Names such as `no_solution` describe a puzzle, so they do not count as a solution's name.
SOLUTION_NAME = re.compile(
    r"(?i)(?!no|un|to|one|two|many|multi|single|has|with).*(?:solution|answer|(?<!un)solved).*"
)
_NOT_A_PUZZLE = re.compile(
    rf"{SOLUTION_NAME.pattern}|(?:.*_|uu)?id|columns|index|source|message|results"
)
_GIVENS = re.compile(r"(?i)given|clue|puzzle")  # Other triples may be moves or cages.
_DETAILS = ("candidates", "alphabet", "without", "rules")  # keys of sudokulab's own JSON
_DESCRIBES_RULES = ("variant", "type", "rules", "ruleset", "constraints", "kind", "mode")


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
        elif all(isinstance(item, dict) and "role" in item for item in value):
            turns = {f"{turn['role']} {number}": turn for number, turn in enumerate(value, 1)}
            yield from _in_mapping(turns, line, stated, reading, depth)  # A chat is one record.
        elif is_one_hot(value):
            raise InputError("This is a one-hot array. Give a digit for each cell, 0 for a blank.")
        elif entry := _one_puzzle(value, lines or [line] * len(value), line, stated, reading):
            yield entry
        else:
            parts = (
                list(puzzles_in(item, at, stated, reading, (), depth + 1))
                for item, at in zip(value, lines or repeat(line), strict=False)
            )
            # An inner list may be a record, such as a puzzle and its answer.
            is_record = depth and len(value) < 4
            found = list(parts) if is_record else []
            if sum(not _is_full(entry) for part in found for entry in part) == 1:
                found = [without_answers(found)]
            yield from chain.from_iterable(found if is_record else parts)
    except (InputError, UsageError) as error:
        yield reading.invalid(line, str(error))


def without_answers(fields: list[list[Entry]]) -> list[Entry]:
    """The entries of a record, less each full grid that completes a puzzle in another field.

    Where fields are lists, an answer has the same place in its list as the puzzle has.
    """

    def is_answer(grid: Entry, place: int) -> bool:
        beside = (field[place] for field in fields if place < len(field))
        return any(not _is_full(other) and keeps_givens(other, grid) for other in beside)

    entries = ((entry, place) for field in fields for place, entry in enumerate(field))
    return [entry for entry, place in entries if not (_is_full(entry) and is_answer(entry, place))]


def _is_full(entry: Entry) -> bool:
    return isinstance(entry, Puzzle) and all(entry.givens)


def _one_puzzle(
    items: list[Any], lines: Sequence[int], line: int, stated: Statements, reading: Reading
) -> Entry | None:
    """The entry if the items are one puzzle's givens, cells or rows, or else None."""
    if givens := givens_in(items):
        return from_coordinates(givens, line, stated, reading)
    if are_cells(items):
        return _draft(items, [line], stated, reading)
    if multigrid := _multigrid(items, lines, stated, reading):
        return multigrid
    return _grid(items, lines, stated, reading) if _is_grid(items) else None


def _draft(cells: list[Any], lines: Sequence[int], stated: Statements, reading: Reading) -> Entry:
    """The entry for these cells. A name such as `e` that fills every non-digit is the blank."""
    tokens = list(map(_token, cells))
    names = [cell for cell in cells if isinstance(cell, Opaque)]
    if (
        len(names) > 3
        and len(set(names)) == 1
        and names[0].text.isidentifier()
        and not {"", "0"} & {*tokens}
    ):
        reading.notice(lines[0], f"The name {names[0].text[:20]} is read as a blank.")
        tokens = ["" if token == _token(names[0]) else token for token in tokens]
    return Draft(tokens, lines, stated).finish(reading)


def _multigrid(
    rows: list[Any], lines: Sequence[int], stated: Statements, reading: Reading
) -> Entry | None:
    """The entry if the rows are a multigrid. They are read as CSV, so null may be a gap."""
    if not 4 <= len(rows) <= MAX_SIDE or not all(isinstance(row, str | list) for row in rows):
        return None
    if len(rows[0]) > 160 or (isinstance(rows[0], list) and len(rows) == len(rows[0]) <= 9):
        return None
    texts = [
        row if isinstance(row, str) else ",".join(str(_token(cell)) for cell in row) for row in rows
    ]
    return multigrid_in(texts, lines, stated, reading)


def _in_text(text: str, line: int, stated: Statements, reading: Reading) -> Iterator[Entry]:
    entries = list(replace(reading, name=reading.place(line)).read_nested(text, 1, stated))
    if not entries:
        raise InputError(f"Expected a puzzle, but found {_brief(text)}.")
    entries = without_answers([[entry] for entry in entries]) if len(entries) < 4 else entries
    return (replace(entry, source=reading.place(line)) for entry in entries)


def _in_mapping(
    data: dict[Any, Any], line: int, stated: Statements, reading: Reading, depth: int
) -> Iterator[Entry]:
    is_ours = "givens" in data and isinstance(data.get("version"), int)
    if is_ours and data["version"] > _LATEST_VERSION:
        raise InputError(f"This is version {data['version']} of the format, from a later release.")
    if is_fpuzzles(data):
        yield read_fpuzzles(data, reading.place(line))
        return
    if is_ours and "box" in data and _is_list_of(int, data["givens"]):  # whatever they look like
        stated = _statements(data, ["givens"], stated)
        yield _with_details(_draft(data["givens"], [line], stated, reading), data)
        return
    held = [key for key, value in data.items() if _holds_puzzles(str(key), value)]
    stated = _statements(data, held, stated)
    if not held:
        if stated.rule:
            stated_rules(stated.rule)  # An unsupported rule is the more useful error.
        refusals = (line_refusal(str(value)[:999]) for value in data.values())
        refusal = next(filter(None, refusals), "")
        raise InputError(
            refusal or f"No puzzle is in this object, whose keys are {_brief(list(data))}."
        )
    found = [list(puzzles_in(data[key], line, stated, reading, (), depth + 1)) for key in held]
    entries = without_answers(found)
    if len(entries) == len(held) and not all(isinstance(entry, Puzzle) for entry in entries):
        # A full grid beside a damaged puzzle is that puzzle's answer.
        entries = [entry for entry in entries if not _is_full(entry)]
    yield from (_with_details(entry, data) for entry in entries)


def _holds_puzzles(key: str, value: Any) -> bool:
    if key in _DETAILS or _NOT_A_PUZZLE.fullmatch(key):
        return False
    return looks_like_puzzles(value) or bool(_GIVENS.search(key) and givens_in(value))


def _statements(data: dict[Any, Any], held: list[Any], stated: Statements) -> Statements:
    inherited, stated = stated.rule, replace(stated, rule="")
    if data.get("rules") and is_rule_list(data["rules"]) and not is_supported(inherited):
        inherited = ""  # A name such as "Killer" only sums up the listed rules.
    rules: list[str] = []
    for key, value in data.items():
        name = str(key).lower()
        if not value or (key in _DETAILS and (key != "rules" or is_rule_list(value))):
            continue
        if name in (*_DESCRIBES_RULES, "name", "title") and isinstance(value, str):
            is_title = name in ("name", "title")
            said = stated.after_remark(value) if is_title else stated.after_title(f"type {value}")
            stated = replace(said, unread=stated.unread)
            if not said.rule:
                stated = stated.with_unread(
                    "the title" if is_title else f"the key {key!r} with", value
                )
                inherited = "" if not is_title and CLASSIC.search(value) else inherited
        elif name in _DESCRIBES_RULES or (key in KEYS and isinstance(value, list)):
            stated = replace(stated, rule=name)
        elif RULE_WORDS.search(split_words(str(key))) or not (
            key in held or _NOT_A_PUZZLE.fullmatch(name)
        ):
            stated = stated.after_key(str(key))
        if stated.rule:  # No later key may undo it.
            rules, stated = [*rules, stated.rule], replace(stated, rule="")
    stated = replace(
        stated, rule=", ".join(filter(None, dict.fromkeys([inherited, *rules])))[:1000]
    )
    corners = data.get("grids")
    if corners and _is_list_of(list, corners) and all(map(_is_pair, corners)):
        stated = _with_corners(stated, " ".join(f"r{row}c{column}" for row, column in corners))
    box = data.get("box")
    if isinstance(box, list) and _is_pair(box) and all(box):
        stated = replace(stated, box=(box[0], box[1]))
    return stated


def _is_pair(numbers: list[Any]) -> bool:
    return len(numbers) == 2 and all(type(number) is int and number >= 0 for number in numbers)


def _with_corners(stated: Statements, corners: str) -> Statements:
    """State these corners, unless the stated layout has them: its name may add rules."""
    named = stated_boards(stated.layout, None)
    is_same = any(" ".join(map(str, board.grids)) == corners for board in named)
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
    return replace(
        entry,
        board=with_stored_rules(board, listed),
        candidates=candidates or entry.candidates,
        alphabet=tuple(alphabet or ()) if is_alphabet else entry.alphabet,
    )


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _may_be_a_row(row: Any) -> bool:
    if isinstance(row, str):
        is_short = len(row) <= (2 * LONGEST_ROW if " " in row else LONGEST_ROW)
        return is_short and not (has_list(row) or line_refusal(row))
    return isinstance(row, list) and not any(isinstance(cell, dict) for cell in row)


def _is_grid(items: list[Any]) -> bool:
    """Whether the items are the rows of one puzzle, and not a puzzle each."""
    if not all(map(_may_be_a_row, items)):
        return False
    first = items[0]
    if isinstance(first, list) and any(
        isinstance(cell, list) or (isinstance(cell, str) and len(cell) > 3) for cell in first
    ):
        return len(items) == len(first) and _has_pencil_marks(items)
    side = isqrt(len(first))
    if side < 4 or (len(first) > MAX_SIDE and len(items) != len(first)):
        return side < 4
    symbols = [
        alphabets.symbol(token)
        for row in items[:MAX_SIDE]
        for cell in _row(row)
        if isinstance(token := _token(cell), str)
    ]
    given = [symbol for symbol in symbols if symbol.strip("0")]
    if len(items) == len(first) and len(given) <= side * len(items):
        return True  # So few givens fit one sparse grid better than a puzzle in each row.
    return not alphabets.fits(given, side if side * side == len(first) else side + 1)


def _has_pencil_marks(rows: list[Any]) -> bool:
    """Whether lists nested three deep are one grid of pencil marks, and not a list of grids.

    In a list of grids the innermost lists are rows: all of full length, or with a 0 for a blank.
    """
    lists = [cell for row in rows for cell in row if isinstance(cell, list)]
    if not lists or not all(type(mark) is int and mark > 0 for cell in lists for mark in cell):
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
    return _draft([cell for row in cells for cell in row], lines, stated, reading)


def _row(row: str | list[Any]) -> list[Any]:
    if not isinstance(row, str):
        return row
    if (
        "  " in row
        or row != row.strip()
        or (" " in row and not re.fullmatch(r"\S{1,3}(?: \S{1,3})+", row))
    ):
        return list(row.replace(" ", "."))
    return cells_of_record(row)


def _token(cell: Any) -> Token:
    if type(cell) is int and abs(cell) < 1000:
        return str(cell)
    if isinstance(cell, list | tuple):
        return cell if isinstance(cell, tuple) else tuple(map(_brief, cell))
    if cell is None or cell != cell:  # NaN
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, str):
        return cell.strip()
    return f"{cell}?" if isinstance(cell, Opaque) else _brief(cell)


def _brief(value: Any) -> str:
    """A short form of any value, for a message."""
    import reprlib

    return str(value)[:40] if isinstance(value, Opaque) else reprlib.repr(value)
