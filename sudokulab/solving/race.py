"""On a giant grid, run `beliefs` beside the complete solver, and take the first to finish.

Half-filled giants are out of clause learning's reach, and `beliefs` can seldom show that there is
no further solution. Each runs in a worker, and the loser is killed.
"""

from dataclasses import replace
from math import inf
from time import perf_counter

from sudokulab.backends import Backend, create
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Result
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor

_SMALLEST = 26  # side. Up to 25x25, loading Numba takes longer than the complete solver.
_DENSE = 0.6  # With a larger share of givens, singles mostly do the work.
_MANY_BLANKS = 450  # after singles. With fewer, clause learning is quick.
_HEAD_START = 3.0  # seconds that the complete solver has alone on a grid that looks easy


class Race:
    """It stands in for the complete solver's supervisor."""

    def __init__(self, complete: Backend, limits: Limits) -> None:
        self.limits = limits
        beliefs = create("beliefs", seed=complete.settings["seed"])
        self._sides = [Supervisor(complete, limits), Supervisor(beliefs, limits)]

    def __call__(self, puzzle: Puzzle | Invalid, limits: Limits | None = None) -> Result:
        """The first result that answers the question, or else the one that came nearest.

        Other `limits` may be given for a board that is too small to race on.
        """
        if (
            isinstance(puzzle, Puzzle)
            and puzzle.board.side >= _SMALLEST
            and puzzle.board.has_only_units
        ):
            return self._race(puzzle)
        return self._sides[0](puzzle, limits)

    def _race(self, puzzle: Puzzle) -> Result:
        from concurrent.futures import ThreadPoolExecutor, as_completed, wait

        complete, beliefs = self._sides
        with ThreadPoolExecutor(2) as threads:
            running = [threads.submit(complete, puzzle)]
            try:
                started, half = perf_counter(), (self.limits.seconds or inf) / 2
                delay = 0 if _looks_hard(puzzle) else min(_HEAD_START, half)
                if not wait(running, delay).done or running[0].result().status == "error":
                    left = replace(self.limits, spent=perf_counter() - started)
                    running.append(threads.submit(beliefs, puzzle, left))
                for future in as_completed(running):
                    if (result := future.result()).finished or result.stop == "rejected":
                        return result
                return _nearest([future.result() for future in running])
            finally:
                for place, future in enumerate(running):
                    if not future.done():
                        self._sides[place].close()
                        self._sides[place] = Supervisor(self._sides[place].backend, self.limits)

    def failure(self, puzzle: Puzzle | Invalid, error: Exception) -> Result:
        """The result for a puzzle that was lost with its process."""
        return self._sides[0].failure(puzzle, error)

    def close(self) -> None:
        """End both workers."""
        for side in self._sides:
            side.close()


def _looks_hard(puzzle: Puzzle) -> bool:
    """Singles leave many blanks, and none without a candidate."""
    from sudokulab.encodings.reduction import after_singles

    if len(puzzle.given_cells) > _DENSE * len(puzzle.givens):
        return False
    masks, decided = after_singles(puzzle)
    return sum(map(bool, masks)) == decided.count(0) >= _MANY_BLANKS


def _nearest(results: list[Result]) -> Result:
    """Of results that are not finished. If the complete solver failed, the message says why."""
    complete, best = results[0], max(results, key=lambda it: (it.count, it.status != "error"))
    if best is complete or complete.status != "error":
        return best
    return replace(best, message=f"{best.message} No complete search was made: {complete.message}")
