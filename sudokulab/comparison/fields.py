"""The puzzles' own numbers that runs can be plotted against: fill, side, and fields of `meta`."""

import json
import re
from collections.abc import Container
from contextlib import suppress
from math import isfinite
from typing import Any

from sudokulab.comparison.study import Study, fill_of
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.wording import by_column

BUILT_IN = {"fill": "share of the cells that are given", "side": "side of the board"}

# An id such as 007 and a grid of 16 digits stay text.
_NUMBER = re.compile(r" *(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)? *")


def meta_columns(study: Study, taken: Container[str]) -> list[dict[str, Any]]:
    """Each puzzle's `meta` by column. A column of text that is all numbers becomes numbers."""
    metas = [by_column(puzzle.get("meta", {}), taken) for puzzle in study.puzzles]
    for name in {name for meta in metas for name in meta}:
        holders = [meta for meta in metas if name in meta]
        if all(isinstance(meta[name], str) and _NUMBER.fullmatch(meta[name]) for meta in holders):
            for meta in holders:
                meta[name] = json.loads(meta[name].strip() or "null")
    return metas


def values_of(study: Study, variable: str) -> dict[int, float]:
    """The value for each puzzle that has one, by its number. UsageError if none has."""
    if variable in BUILT_IN:
        value_of = fill_of if variable == "fill" else lambda puzzle: puzzle["side"]
        return dict(enumerate(map(value_of, study.puzzles)))
    metas = [by_column(puzzle.get("meta", {}), BUILT_IN) for puzzle in study.puzzles]
    names = list(dict.fromkeys(name for meta in metas for name in meta))
    # The frame gives a prefix to a field whose name it uses itself.
    name = variable if variable in names else variable.removeprefix("meta_")
    if name not in names:
        numeric = [name for name in names if _numbers(metas, name)]
        raise unknown("axis", variable, [*BUILT_IN, *numeric[:30]])
    if not (values := _numbers(metas, name)):
        example = str(next(meta[name] for meta in metas if name in meta))[:40]
        raise UsageError(f"The field {variable!r} holds no numbers, but such as {example!r}.")
    return values


def _numbers(metas: list[dict[str, Any]], name: str) -> dict[int, float]:
    numbers = {}
    for place, meta in enumerate(metas):
        with suppress(ValueError):
            if isfinite(number := float(str(meta.get(name)))):
                numbers[place] = number
    return numbers
