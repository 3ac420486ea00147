"""Give a small variant to MiniCard first, and to the general solver if that is not soon done.

MiniCard takes at-most-one constraints whole, so its formula is far quicker to build and load, and
most variants need little search. On a long search CaDiCaL is several times as fast.
"""

from dataclasses import replace
from math import inf
from typing import Any

from sudokulab.backends import Backend, create
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result
from sudokulab.solving.checked_search import timeout_message
from sudokulab.solving.limits import Limits
from sudokulab.solving.race import Race
from sudokulab.solving.supervisor import Supervisor

_FIRST_LEG = 1.0  # seconds, or a quarter of the time limit if that is less


class Relay:
    """It stands in for the general solver's supervisor."""

    def __init__(self, general: Backend, limits: Limits, is_free: bool | None = None) -> None:
        """It is not free to choose if the user set an option. A worker cannot tell, so is told."""
        self._general, self.limits = general, limits
        self._is_free = not general._made_with[1] if is_free is None else is_free
        self._last = Race(general, limits)
        self._first: Supervisor | None = None

    def __call__(self, puzzle: Puzzle | Invalid) -> Result:
        if isinstance(puzzle, Invalid) or not self._suits(puzzle):
            return self._last(puzzle)
        if not self._first:
            leg = replace(self.limits, seconds=min(_FIRST_LEG, (self.limits.seconds or inf) / 4))
            self._first = Supervisor(create("pysat", solver="minicard", amo="native"), leg)
        if (first := self._first(puzzle)).stop != "timeout":
            return first
        last = self._last(puzzle, replace(self.limits, spent=first.times.wall))
        if last.stop == "timeout" and last.count < first.count:
            return replace(first, message=timeout_message(first.count, self.limits.seconds))
        return last

    def _suits(self, puzzle: Puzzle) -> bool:
        return self._is_free and puzzle.board.side <= 9 and not puzzle.board.is_classic

    def failure(self, puzzle: Puzzle | Invalid, error: Exception) -> Result:
        """The result for a puzzle that was lost with its process."""
        return self._last.failure(puzzle, error)

    def close(self) -> None:
        """Release the solvers and the workers."""
        self._last.close()
        if self._first:
            self._first.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Relay, (self._general, self.limits, self._is_free)
