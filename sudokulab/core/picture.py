"""What a picture shows. `display` draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle

Mark = Literal["conflict", "open"]  # a cell that is to blame, and one that is guessed or can differ


@dataclass(frozen=True)
class Picture:
    """A puzzle, perhaps with answers and marked cells. Givens that clash are always marked.

    `candidates` stand in for the puzzle's own pencil marks.
    """

    puzzle: Puzzle | None
    answers: Grid | None = None
    caption: str = ""
    marks: Mapping[int, Mark] = field(default_factory=dict)
    candidates: Sequence[Sequence[int]] = ()
