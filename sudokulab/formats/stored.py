"""Read the JSON objects that describe one puzzle: sudokulab's own, and those of f-puzzles."""

from dataclasses import replace
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.draft import Draft
from sudokulab.formats.fpuzzles.reader import is_fpuzzles, read_fpuzzles
from sudokulab.formats.keys import DETAILS, is_list_of, is_rule_list, stated_by
from sudokulab.formats.reading import Entry, Reading

JSON_VERSION = 1  # A multigrid's record overrides this with version 2.
_LATEST_VERSION = 2
_OUR_KEYS = {
    *("version", "givens", "box", "grids", *DETAILS, "meta", "minimal", "source", "message"),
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
    entry = Draft(list(map(str, data["givens"])), reading).finish()
    meta = data["meta"] if isinstance(data.get("meta"), dict) else {}
    return replace(with_details(entry, data), meta=meta | added)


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
        board=_with_rules(entry.board.without(*without), records if is_rule_list(records) else []),
        candidates=candidates or entry.candidates,
        alphabet=tuple(alphabet) if is_alphabet else entry.alphabet,
    )


def _with_rules(board: Board, records: list[dict[str, Any]]) -> Board:
    """The board with the `rules` of sudokulab's own JSON, which include a jigsaw's regions."""
    covered = {cell for region in board.regions for cell in region}
    found = []
    for record in records:
        rule = _rule_of({key: value for key, value in record.items() if key != "extra"})
        is_free = not record.get("extra") and covered.isdisjoint(rule.cells)
        may_be_region = is_free and len(rule.cells) == board.side
        if may_be_region and isinstance(rule, rules.AllDifferent) and rule.has_a_regions_name:
            covered.update(rule.cells)
            rule = rule.as_region()
        found.append(rule)
    return board.with_rules(*found)


def _rule_of(record: dict[str, Any]) -> rules.Rule:
    """The rule that `Rule.as_record` wrote."""
    if not (kind := rules.BUILT_IN.get(name := str(record["kind"]))):
        raise InputError(f"The rule {name[:80]!r} is not built in, so it cannot be read.")
    try:
        return kind(**{key: value for key, value in record.items() if key != "kind"})
    except TypeError:
        raise InputError(f"A rule of the kind {name} is damaged.") from None
