"""Work out what a record's other fields state about its puzzle: rules, boxes and layout."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from sudokulab.core.layouts import LAYOUTS
from sudokulab.formats.multigrids import stated_boards
from sudokulab.formats.rule_names import KEYS, STEMS, is_supported, mentions_rule
from sudokulab.formats.statements import CLASSIC, StatedLayout, Statements

DETAILS = ("candidates", "alphabet", "without", "rules")  # keys of sudokulab's own JSON
MISSING = re.compile(r"(?i)|nan|n/?a|<na>|null|none")

_OFF = re.compile(rf"{MISSING.pattern}|false|no|0|0\.0|\[\]|\{{\}}")
_DESCRIBES_RULES = ("variant", "type", "rules", "ruleset", "constraints", "kind", "mode")
_LONGEST_REMARK = 100  # A longer value is prose, which may mention anything.
_STEMS = {*STEMS, "box", "alphabet", "grid", *(name.split("-")[0] for name in LAYOUTS)}
_SAME_DIGIT = str.maketrans("23456789", "11111111")


def stated_by(fields: Mapping[Any, Any], held: Collection[Any], above: Statements) -> Statements:
    """The statements for the puzzle in the fields `held`, from those above it and those beside."""
    rules, stated = [above.rule], replace(above, rule="")
    has_rule_list = is_rule_list(fields.get("rules"))
    if has_rule_list and fields["rules"] and not is_supported(above.rule):
        rules = [""]  # A name such as "Killer" only sums up the listed rules.
    for key, value in fields.items():
        is_detail = key in DETAILS and (key != "rules" or has_rule_list)
        if not value or is_detail or (isinstance(value, str) and _OFF.fullmatch(value.strip())):
            continue
        if key not in held:
            stated = _after_field(stated, str(key), value)
        elif mentions_rule(str(key)):
            stated = stated.after_key(str(key))
        if str(key).lower() in _DESCRIBES_RULES and CLASSIC.search(str(value)) and not stated.rule:
            rules[0] = ""
        if stated.rule:  # No later key may undo it.
            rules, stated = [*rules, stated.rule], replace(stated, rule="")
    stated = replace(stated, rule=", ".join(filter(None, dict.fromkeys(rules)))[:1000])
    if (grids := fields.get("grids")) and isinstance(grids, list) and all(map(_is_pair, grids)):
        named = [[*map(list, board.grids)] for board in stated_boards(stated.layout, None)]
        starts_at_one = set(map(min, zip(*grids, strict=True))) == {1}
        if starts_at_one and grids not in named:  # A name that fits is kept: it may add rules.
            corners = " ".join(f"r{row}c{column}" for row, column in grids)
            stated = replace(stated, layout=StatedLayout(corners=corners))
    return replace(stated, box=tuple(fields["box"])) if _is_pair(fields.get("box")) else stated


def states_anything(key: str, column: str) -> bool:
    """Whether some value of the column states anything of its puzzle. NULs part the values.

    Asking each value is slow. So values that differ only in their digits count as one, and under
    an ordinary key a value is asked only if it has the stem of a word that may state something.
    """
    values = set(column.translate(_SAME_DIGIT).split("\0"))
    if not is_about_rules(key):
        text = "\0".join(values).lower()
        stems = [stem for stem in _STEMS if stem in text]
        values = {value for stem in stems for value in values if stem in value.lower()}
    return any(stated_by({key: value}, [], Statements()) != Statements() for value in values)


def is_about_rules(key: str) -> bool:
    """Whether any value under this key may state a rule, as under `variant` or `diagonal`."""
    return key.lower() in _DESCRIBES_RULES or mentions_rule(key)


def is_rule_list(value: Any) -> bool:
    """Whether the value is the `rules` list of sudokulab's own JSON."""
    return is_list_of(dict, value) and all("kind" in record for record in value)


def is_list_of(kind: type, value: Any) -> bool:
    """Whether the value is a list, and each of its items has this type."""
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _after_field(stated: Statements, key: str, value: Any) -> Statements:
    name, is_text = key.lower(), isinstance(value, str)
    if is_text and name in (*_DESCRIBES_RULES, "name", "title"):
        is_title = name not in _DESCRIBES_RULES
        said = stated.after_remark(value) if is_title else stated.after_title(f"type {value}")
        said, kind = replace(said, unread=stated.unread), f"the key {key!r} with"
        return said if said.rule else said.with_unread("the title" if is_title else kind, value)
    if name in _DESCRIBES_RULES or (key in KEYS and isinstance(value, list)):
        return replace(stated, rule=name)
    if is_text and len(value) < _LONGEST_REMARK and "symmetr" not in name:  # A diagonal is no rule.
        stated = stated.after_remark(value)
    return stated.after_key(re.sub(r"(?i)^(?:is|has)[ _]", "", key) if mentions_rule(key) else key)


def _is_pair(numbers: Any) -> bool:
    return is_list_of(int, numbers) and len(numbers) == 2 and min(numbers) > 0
