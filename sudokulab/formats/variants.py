"""Build rules from their names, as in the title `Sudoku X`, or from sudokulab's own JSON."""

import re
from typing import Any

from sudokulab import rules
from sudokulab.core.board import Board
from sudokulab.core.errors import InputError, unknown
from sudokulab.formats.statements import RULE_WORDS, only_rules, pattern_of, split_words

# The rules that need no cells, so that a name is enough to state them.
_NAMED = [
    kind for kind in rules.BUILT_IN.values() if kind.rule_notation.words and 0 in kind.cell_counts
]
_NAMES = list(dict.fromkeys(kind.rule_notation.words[0] for kind in _NAMED))


def is_supported(text: str) -> bool:
    """Whether the text only names rules that need no cells, and negates none of them."""
    return only_rules(text) and all(_kinds_in(text)) and not re.search(r"(?i)\bno\b(?!\.)", text)


def stated_rules(text: str) -> list[rules.Rule]:
    """The rules that the text names. Raises InputError if a name is not enough to build them."""
    if not is_supported(text):
        raise InputError(
            f"The rule {text[:80]!r} cannot be read from this form. Give the puzzle as "
            "f-puzzles JSON, or delete those words if they are a mere title."
        )
    return [
        kind(()) for kind in dict.fromkeys(kind for listed in _kinds_in(text) for kind in listed)
    ]


def named_rules(name: str) -> list[rules.Rule]:
    """The rules with this name, such as `diagonals`. Raises UsageError for an unknown name."""
    words = re.sub(r"[\W_]+", " ", name.lower())
    if kinds := _kinds_named(words) or _kinds_named(f"sudoku {words}"):
        return [kind(()) for kind in kinds]
    raise unknown("rule", name, _NAMES)


def is_rule_list(value: Any) -> bool:
    """Whether the value is the `rules` list of sudokulab's own JSON."""
    return isinstance(value, list) and all(
        isinstance(record, dict) and "kind" in record for record in value
    )


def with_stored_rules(board: Board, records: list[dict[str, Any]]) -> Board:
    """The board with the `rules` of sudokulab's own JSON, which include a jigsaw's regions."""
    covered = {cell for region in board.regions for cell in region}
    found = []
    for record in records:
        rule = _rule_of({key: value for key, value in record.items() if key != "extra"})
        if (
            isinstance(rule, rules.AllDifferent)
            and rule.has_a_regions_name
            and not record.get("extra")
            and len(rule.cells) == board.side
            and covered.isdisjoint(rule.cells)
        ):
            covered.update(rule.cells)
            rule = rule.as_region()
        found.append(rule)
    return board.with_rules(*found)


def _rule_of(record: dict[str, Any]) -> rules.Rule:
    """The rule that `Rule.as_record` wrote."""
    if not (kind := rules.BUILT_IN.get(str(record["kind"]))):
        raise InputError(
            f"The rule {str(record['kind'])[:80]!r} is not built in, so it cannot be read."
        )
    try:
        return kind(**{key: value for key, value in record.items() if key != "kind"})
    except TypeError:
        raise InputError(f"A rule of the kind {record['kind']} is damaged.") from None


def _kinds_in(text: str) -> list[list[type[rules.Rule]]]:
    return [_kinds_named(name.lower()) for name in RULE_WORDS.findall(split_words(text))]


def _kinds_named(name: str) -> list[type[rules.Rule]]:
    return [kind for kind in _NAMED if re.fullmatch(pattern_of(kind.rule_notation.words), name)]
