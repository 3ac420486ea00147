"""Read the JSON objects that describe one puzzle: sudokulab's own, and those of f-puzzles."""

from dataclasses import replace
from typing import Any

from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import at
from sudokulab.formats import alphabets
from sudokulab.formats.draft import Draft
from sudokulab.formats.fpuzzles.reader import is_fpuzzles, read_fpuzzles
from sudokulab.formats.keys import DETAILS, is_list_of, is_rule_list, stated_by
from sudokulab.formats.reading import Entry, Reading
from sudokulab.rules.records import with_records

JSON_VERSION = 1  # The record of a puzzle that needs a later version overrides this.
_LATEST_VERSION = 3
_OUR_KEYS = {
    *(
        "version",
        "givens",
        "box",
        "grids",
        "extra_cells",
        "lowest",
        *DETAILS,
        "meta",
        "minimal",
        "source",
        "message",
    ),
    *("status", "count", "stop", "solution", "other_solutions", "backend"),
    *("times", "counters", "size"),
}


def is_stored(data: Any) -> bool:
    """Whether a value is an object in one of the two formats."""
    if not isinstance(data, dict):
        return False
    if "givens" not in data or type(data.get("version")) is not int:
        return is_fpuzzles(data)
    return data["version"] > _LATEST_VERSION or ("box" in data and is_list_of(int, data["givens"]))


def read_stored(data: dict[Any, Any], reading: Reading) -> Entry:
    """The puzzle of such an object. A user's own keys join its `meta`."""
    if is_fpuzzles(data):
        return read_fpuzzles(data, reading.place())
    if data["version"] > _LATEST_VERSION:
        raise InputError(f"This is version {data['version']} of the format, from a later release.")
    added = {key: value for key, value in data.items() if key not in _OUR_KEYS}
    shape = {key: data[key] for key in ("box", "grids", "rules") if key in data}
    reading = reading.stating(stated_by(shape | added, [], reading.stated))
    extra = at(data.get("extra_cells") or "") if data["version"] >= 3 else ()
    in_grid = len(data["givens"]) - len(extra)
    entry = Draft(list(map(str, data["givens"][:in_grid])), reading).finish()
    if isinstance(entry, Puzzle) and extra:
        board = entry.board.with_extra_cells(extra)
        entry = replace(entry, board=board, givens=(*entry.givens, *data["givens"][in_grid:]))
    entry = with_details(entry, data)
    if isinstance(entry, Puzzle) and data["version"] >= 3:
        if type(lowest := data.get("lowest", 1)) is not int:
            raise InputError("lowest must be a whole number.")
        entry = replace(entry, board=replace(entry.board, lowest=lowest))
    meta = data["meta"] if isinstance(data.get("meta"), dict) else {}
    return replace(entry, meta=meta | added)


def with_details(entry: Entry, data: dict[Any, Any]) -> Entry:
    """Add the candidates, alphabet and rules that sudokulab's own JSON has beside the givens."""
    listed = {key: data[key] for key in DETAILS if isinstance(data.get(key), list) and data[key]}
    if not (listed and isinstance(entry, Puzzle)):
        return entry
    candidates, alphabet, without, records = (listed.get(key, []) for key in DETAILS)
    if not is_list_of(list, candidates):
        raise InputError("candidates must be a list of digits for each cell.")
    if not is_list_of(str, without):
        raise InputError("without must be a list of the names of units.")
    is_alphabet = is_list_of(str, alphabet) and alphabets.is_valid(alphabet, entry.board.side)
    return replace(
        entry,
        board=with_records(entry.board.without(*without), records if is_rule_list(records) else []),
        candidates=candidates or entry.candidates,
        alphabet=tuple(alphabet) if is_alphabet else entry.alphabet,
    )
