"""The result of one backend on one puzzle.

A result records why the search stopped and which solutions it found. The status follows from those.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.shown import Pictured

Status = Literal["unique", "multiple", "solved", "unsolvable", "timeout", "invalid", "error"]

# Why a search ended. Only the first two answer the question that was asked.
Stop = Literal[
    "exhausted",  # there are no more solutions
    "limit",  # as many were found as were asked for
    "timeout",
    "memory",  # the memory limit was passed
    "crash",  # the backend raised an error, or its process died
    "refused",  # the backend cannot take this puzzle
    "rejected",  # the backend gave a wrong answer
    "invalid",  # there was no puzzle to solve
]
FINISHED = ("exhausted", "limit")


def status_of(stop: Stop, count: int) -> Status:
    """The status of a search. Only an exhausted search can be unique or unsolvable."""
    if stop == "invalid":
        return "invalid"
    if stop not in (*FINISHED, "timeout"):
        return "error"
    if count > 1:
        return "multiple"
    if stop == "exhausted":
        return "unique" if count else "unsolvable"
    return "solved" if count else "timeout"


class Times(NamedTuple):
    """Seconds spent on a puzzle. `wall` and `cpu` cover every phase, and the checker too."""

    encode: float = 0.0
    load: float = 0.0
    solve: float = 0.0
    wall: float = 0.0
    cpu: float = 0.0


@dataclass(frozen=True, repr=False)
class Result(Pictured):
    """The solutions found, each passed by the checker, and why the search stopped.

    `counters` holds the solver's own counts, with None for one that it does not keep, and
    `size` the variables and constraints of the model, where there is one. `memory` is the peak
    resident bytes of the worker, if it ran in one.
    """

    puzzle: Puzzle | None
    backend: str
    stop: Stop
    solutions: tuple[Grid, ...] = ()
    message: str = ""
    source: str = ""
    times: Times = field(default=Times())
    counters: Mapping[str, int | None] = field(default_factory=dict)
    size: Mapping[str, int] = field(default_factory=dict)
    memory: int | None = None
    unreadable: Invalid | None = None  # the entry, if it was no puzzle

    @property
    def meta(self) -> Mapping[str, Any]:
        """The other fields of the record that the puzzle came from, even if it was unreadable."""
        entry = self.puzzle or self.unreadable
        return entry.meta if entry else {}

    @property
    def status(self) -> Status:
        """The verdict, such as `unique`, that follows from `stop` and `count`."""
        return status_of(self.stop, self.count)

    @property
    def exhausted(self) -> bool:
        """Whether `solutions` is proved to be all of them."""
        return self.stop == "exhausted"

    @property
    def finished(self) -> bool:
        """Whether the backend did all that was asked: it reached the limit or ran out of grids."""
        return self.stop in FINISHED

    @property
    def count(self) -> int:
        """How many solutions were found. It is exact if the search was `exhausted`."""
        return len(self.solutions)

    @property
    def solution(self) -> Grid | None:
        """The first solution, if there is one."""
        return self.solutions[0] if self.solutions else None

    def __str__(self) -> str:
        if self.status == "multiple":
            return f"multiple, {'exactly' if self.exhausted else 'at least'} {self.count} solutions"
        return self.status

    def __repr__(self) -> str:
        return f"<Result {self}{': ' + self.message if self.message else ''} ({self.backend})>"
