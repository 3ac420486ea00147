"""Turn the JSON data that `Rule.as_record` writes back into rules."""

from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.rule import BUILT_IN, AllDifferent, Rule
from sudokulab.rules.logic import Combination


def with_records(board: Board, records: list[dict[str, Any]]) -> Board:
    """The board with these rules, which include a jigsaw's regions."""
    covered = {cell for region in board.regions for cell in region}
    found = []
    for record in records:
        rule = _rule_of(record)
        is_free = not record.get("extra") and covered.isdisjoint(rule.cells)
        may_be_region = is_free and len(rule.cells) == board.side
        if may_be_region and isinstance(rule, AllDifferent) and rule.has_a_regions_name:
            covered.update(rule.cells)
            rule = rule.as_region()
        found.append(rule)
    return board.with_rules(*found)


def _rule_of(record: dict[str, Any]) -> Rule:
    if not (kind := BUILT_IN.get(name := str(record["kind"]))):
        raise InputError(f"The rule {name[:80]!r} is not built in, so it cannot be read.")
    arguments = {key: value for key, value in record.items() if key not in ("kind", "extra")}
    try:
        if issubclass(kind, Combination):
            return kind(*map(_rule_of, arguments.pop("rules")), **arguments)
        return kind(**arguments)
    except (TypeError, KeyError):
        raise InputError(f"A rule of the kind {name} is damaged.") from None
