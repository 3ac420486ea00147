"""The contents of a picture of a puzzle, as plain data. The `display` folder draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle

# `conflict` marks a cell that is to blame, and `open` one that is guessed or can differ.
Mark = Literal["conflict", "open"]


@dataclass(frozen=True)
class Picture:
    """A puzzle, perhaps with answers and marked cells. Givens that clash are always marked.

    If `candidates` are given, they are drawn in place of the puzzle's own pencil marks.
    """

    puzzle: Puzzle | None
    answers: Grid | None = None
    caption: str = ""
    marks: Mapping[int, Mark] = field(default_factory=dict)
    candidates: Sequence[Sequence[int]] = ()
