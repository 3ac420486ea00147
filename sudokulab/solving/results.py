"""The interface through which single results and batches are printed and tallied.

A batch of 4,096 is solved in less time than it takes to make an object for each, so whoever prints
results asks for the whole group at once.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from sudokulab.core.result import Result
from sudokulab.formats.write import as_line


class Results(ABC):
    """Results in order. A subclass may override each method with something quicker."""

    @abstractmethod
    def __iter__(self) -> Iterator[Result]: ...

    def tally(self) -> Counter[str]:
        """How many puzzles have each status."""
        return Counter(result.status for result in self)

    def remarkable(self) -> Iterator[Result]:
        """At least every result that has a message or lacks a solution."""
        return iter(self)

    def lines(self) -> str:
        """For each puzzle a line with its first solution, or else its status."""
        pairs = ((result.puzzle, result.solution, result.status) for result in self)
        return "".join(
            f"{as_line(puzzle, grid) if puzzle and grid else status}\n"
            for puzzle, grid, status in pairs
        )


class Single(Results):
    """The result of a puzzle that was solved on its own."""

    def __init__(self, result: Result) -> None:
        self._result = result

    def __iter__(self) -> Iterator[Result]:
        yield self._result


def with_caveat(result: Result) -> Result:
    """If the puzzle proved not to be unique, the message names what was not read beside it."""
    caveat = result.puzzle.caveat if result.puzzle else ""
    if not caveat or (result.count < 2 and result.status != "unsolvable"):
        return result
    return replace(result, message=f"{result.message} {caveat}".strip())
