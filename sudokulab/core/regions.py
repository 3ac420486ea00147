"""Make a jigsaw's regions from labels, and tell lines and regions from a board's other rules."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal

from sudokulab.core.errors import InputError
from sudokulab.core.rule import AllDifferent, Position, Rule

Role = Literal["line", "region", "extra"]


def labelled(
    labels: Iterable[Any], positions: Sequence[Position], side: int
) -> tuple[tuple[Position, ...], ...]:
    """The positions with each label but None. The labels are flat, in rows, or a text."""
    listed = list("".join(labels.split()) if isinstance(labels, str) else labels)
    if len(listed) == side and all(isinstance(row, Iterable) for row in listed):
        listed = [label for row in listed for label in row]
    if len(listed) != (count := len(positions)):
        raise InputError(f"Regions for {len(listed)} cells, but the board has {count}.")
    regions: dict[Hashable, tuple[Position, ...]] = {}
    for cell, label in enumerate(listed):
        if label is not None:
            regions[label] = (*regions.get(label, ()), positions[cell])
    for cells in regions.values():
        if len(cells) != side:
            raise InputError(f"The region of {cells[0]} has {len(cells)} cells, not {side}.")
    return tuple(regions.values())


def roles_of(rules: Sequence[Rule], plain: Sequence[Rule]) -> tuple[tuple[Rule, Role], ...]:
    """Each rule with its role, where `plain` has the rows, columns and boxes of the board."""
    unmatched = set(plain)
    jigsaw = (rule for rule in rules if type(rule) is AllDifferent and rule.is_region)
    in_jigsaw = {cell for region in jigsaw for cell in region.cells}

    def role(rule: Rule) -> Role:
        if type(rule) is not AllDifferent:
            return "extra"
        if rule in unmatched:
            unmatched.remove(rule)
            if not rule.name.startswith("box"):
                return "line"
            return "region" if in_jigsaw.isdisjoint(rule.cells) else "extra"
        return "region" if rule.is_region else "extra"

    return tuple((rule, role(rule)) for rule in rules)
