"""Tell a puzzle from the solutions and attempts beside it, by their names and their content."""

import re
from collections.abc import Iterable
from typing import TypeGuard, TypeVar

from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats.reading import Entry

Key = TypeVar("Key")

# Names such as `no_solution` describe a puzzle, so they do not count as a solution's name.
SOLUTION_NAME = re.compile(
    r"(?i)(?!no|un|to|one|two|many|multi|single|has|with).*(?:solution|answer|(?<!un)solved).*"
)
OUTPUT_NAME = re.compile(
    r"(?i)output|respon|repl[yi]|completion|generation|generated.text|pred|attempt|target|truth"
    r"|(?<![a-z])labels?(?![a-z])|assistant|gpt"
)
# After such a title, the content decides whether a grid is the answer to the puzzle above.
ANSWER_TITLE = re.compile(r"(?i)\W*(solution|answer|solved|state|output|result|target|label)s?\W*")


def without_answers(fields: dict[Key, Entry]) -> dict[Key, Entry]:
    """The fields of a record, less the full grids that answer another, and the outputs."""
    kept = {key: entry for key, entry in fields.items() if not completes(entry, fields.values())}
    kept = {key: kept[key] for key in kept if not OUTPUT_NAME.search(str(key))} or kept
    has_damage = any(isinstance(entry, Invalid) for entry in kept.values())
    return {key: entry for key, entry in kept.items() if not (has_damage and is_full(entry))}


def completes(grid: Entry, others: Iterable[Entry]) -> bool:
    """Whether the grid is full, and keeps the givens of some puzzle among the others."""
    return is_full(grid) and any(is_open(other) and keeps_givens(other, grid) for other in others)


def is_full(entry: Entry) -> bool:
    """Whether the entry is a grid with no blank."""
    return isinstance(entry, Puzzle) and all(entry.givens)


def is_open(entry: Entry) -> TypeGuard[Puzzle]:
    """Whether the entry is a grid with a blank."""
    return isinstance(entry, Puzzle) and not all(entry.givens)


def keeps_givens(puzzle: Entry | None, answer: Entry) -> bool:
    """Whether `answer` has the size of `puzzle` and keeps all of its givens."""
    if not (isinstance(puzzle, Puzzle) and isinstance(answer, Puzzle)):
        return False
    pairs = zip(puzzle.givens, answer.givens, strict=False)
    return len(puzzle.givens) == len(answer.givens) and all(a in (0, b) for a, b in pairs)
