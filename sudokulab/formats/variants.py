"""Rules from words, such as `Sudoku X`, and from our own JSON."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, unknown
from sudokulab.core.rule import BUILT_IN
from sudokulab.formats.statements import RULE_WORDS, only_rules

_OBEYED = {
    r".*\bx|x.?sudoku|sudokux|diagonals?": (rules.Diagonal, rules.AntiDiagonal),
    r"anti.?knights?": (rules.AntiKnight,),
    r"anti.?kings?": (rules.AntiKing,),
    r"non.?consecutive": (rules.NonConsecutive,),
    r"disjoint.*": (rules.DisjointGroups,),
}


def stated_rules(text: str) -> list[rules.Rule]:
    """The rules that a line names, if it says nothing else and they need no more than a name."""
    named = [it.lower().replace("_", " ") for it in RULE_WORDS.findall(text)]
    kinds = list(map(_obeyed, named))
    if not (only_rules(text) and all(kinds)) or re.search(r"(?i)\bno\b(?!\.)", text):
        raise InputError(
            f"The rule {text[:80]!r} cannot be taken from a line of text. Give the puzzle as "
            "f-puzzles JSON, or delete the line if it is a mere title."
        )
    return [kind() for kind in dict.fromkeys(kind for listed in kinds for kind in listed)]


def named_rules(name: str) -> list[rules.Rule]:
    """The rules that go by a name, such as `diagonals`."""
    if kinds := _obeyed(name.lower()):
        return [kind() for kind in kinds]
    names = ["diagonals", "anti-knight", "anti-king", "non-consecutive", "disjoint"]
    raise unknown("rule", name, names)


def is_rule_list(value: Any) -> bool:
    """Whether this is the `rules` of our own JSON."""
    return isinstance(value, list) and all(isinstance(it, dict) and "kind" in it for it in value)


def with_stored_rules(board: Board, records: list[dict[str, Any]]) -> Board:
    """The board with the `rules` of our own JSON, among which are a jigsaw's regions."""
    covered = {cell for region in board.regions for cell in region}
    found = []
    for record in records:
        rule = _rule_of({key: value for key, value in record.items() if key != "extra"})
        if (
            isinstance(rule, rules.AllDifferent)
            and rule._has_a_regions_name
            and not record.get("extra")
            and len(rule.cells) == board.side
            and covered.isdisjoint(rule.cells)
        ):
            covered.update(rule.cells)
            rule = rule._as_region()
        found.append(rule)
    return board.with_rules(*found)


def _rule_of(record: dict[str, Any]) -> rules.Rule:
    """The rule that `Rule._record` wrote."""
    if not (kind := BUILT_IN.get(str(record["kind"]))):
        raise InputError(
            f"The rule {str(record['kind'])[:80]!r} is not built in, so it cannot be read."
        )
    values = {
        key: tuple(it) if isinstance(it, list) else it
        for key, it in record.items()
        if key != "kind"
    }
    types = {field.name: str(field.type) for field in fields(kind)}
    try:
        if all(_is_of(types[key], value) for key, value in values.items() if key != "cells"):
            return kind(**values)
    except (KeyError, TypeError):
        pass
    raise InputError(f"A rule of the kind {record['kind']} is damaged.")


def _obeyed(name: str) -> Sequence[Callable[[], rules.Rule]]:
    return next((kinds for pattern, kinds in _OBEYED.items() if re.fullmatch(pattern, name)), ())


def _is_of(annotation: str, value: Any) -> bool:
    if "tuple" in annotation:
        return isinstance(value, tuple) and all(_is_of("int", it) for it in value)
    if value is None or isinstance(value, str):
        return ("None" if value is None else "str") in annotation
    return type(value) is int and 0 <= value < 10**8 and "int" in annotation
