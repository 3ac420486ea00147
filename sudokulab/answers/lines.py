"""Cut free text into answers: one a line, one for each drawn grid, or all of it as one reply."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, islice
from typing import Any, NamedTuple, TypeVar

from sudokulab.answers.grids import grid_if_any
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats.guess import guess_puzzles
from sudokulab.formats.reading import Entry, Reading, singly
from sudokulab.formats.source import TOO_LONG, Text, joined, whole_lines

T = TypeVar("T")

_LINES_SEEN = 1000  # at the start of a text, which decide how it is cut
_PROSE = re.compile(r"(?m)^(?!#).*[^\W\dA-Z_]{2}")
_TITLE = re.compile(r"(?m)^(?!.*[0-9]{2}).*[a-z]{3}.*$")


class Answer(NamedTuple):
    """An answer's place, and its text or data. The value is an Invalid if it cannot be read."""

    source: str
    value: Any


def answers_in_text(text: Text, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """The answers of a text that is no table and no JSON."""
    if reading.column:
        raise InputError(f"It has no header or key that is called {reading.column!r}.")
    top = text.head.split("\n", _LINES_SEEN)[:-1] or [text.head]
    with_grids = [bool(grid_if_any(line, puzzles)) for line in top if line.strip()]
    if len(puzzles) == 1 and not all(with_grids) and _PROSE.search(text.head):
        return iter([whole_text(text, reading)])
    if not any(with_grids) and _has_drawn_grid(top, puzzles):
        return _drawn(text, puzzles, reading)
    if any(_has_two_solutions(line, puzzles) for line in top):
        raise InputError("A line has two full grids. Add a header, and give --answers-column.")
    is_double_spaced = len(with_grids) > 1 and not any(line.strip() for line in top[1::2])
    return _by_line(text, puzzles, is_double_spaced, reading)


def whole_text(text: Iterable[str], reading: Reading) -> Answer:
    """All of a text as one answer."""
    whole = joined(text)
    return Answer(reading.name, reading.invalid(TOO_LONG) if whole is None else whole)


def as_answer(entry: Entry) -> Answer:
    """A grid that the reader of puzzles has read, as the symbols of its cells."""
    if isinstance(entry, Invalid):
        return Answer(entry.source, entry)
    return Answer(entry.source, [entry.symbol(digit) if digit else "." for digit in entry.givens])


def without_last_blank(lines: Iterable[T], is_blank: Callable[[T], bool]) -> Iterator[T]:
    """The lines or rows, less the blank one that follows a file's last line end."""
    held: list[T] = []
    for line in lines:
        yield from held
        held = [line]
    yield from filterfalse(is_blank, held)


def _by_line(
    text: Text, puzzles: Sequence[Puzzle], is_double_spaced: bool, reading: Reading
) -> Iterator[Answer]:
    for number, line in enumerate(without_last_blank(_lines(text), lambda line: line == ""), 1):
        if line is None:
            yield Answer(reading.place(number), reading.invalid(TOO_LONG))
            continue
        is_comment = line.startswith("#") and not grid_if_any(line, puzzles)
        if not is_comment and (line.strip() or not is_double_spaced):
            yield Answer(reading.place(number), line)


def _lines(text: Text) -> Iterator[str | None]:
    """Each line, or None for one that is too long."""
    for run in whole_lines(text):
        yield from [None] if run is None else run.split("\n")[:-1]


def _has_two_solutions(line: str, puzzles: Sequence[Puzzle]) -> bool:
    """Whether the line is a row of a table with two different full grids."""
    fields = (field for field in re.split("[,;\t]", line) if field.strip('" ').isalnum())
    grids = {grid_if_any(field, puzzles) for field in fields if len(field) >= 16}
    return sum(bool(grid and all(grid)) for grid in grids) > 1


def _has_drawn_grid(lines: list[str], puzzles: Sequence[Puzzle]) -> bool:
    """Whether some first few lines end with a grid. A later grid may well be damaged."""
    ends = range(1, min(len(lines), 10 * max(puzzle.board.extent[0] for puzzle in puzzles)) + 1)
    return any(grid_if_any("\n".join(lines[:end]), puzzles) for end in ends)


def _drawn(text: Text, puzzles: Sequence[Puzzle], reading: Reading) -> Iterator[Answer]:
    """Each grid, or every second one if each follows its puzzle.

    Titles are taken out first, since the reader of puzzles skips a grid below `Solution`.
    """
    untitled = (_TITLE.sub("", run or "\n") for run in whole_lines(text))
    drawn = replace(reading.for_trial(), is_latin=not puzzles[0].board.is_multigrid)
    grids = singly(guess_puzzles(untitled, drawn))
    head = list(islice(grids, 2))
    givens = [grid.givens for grid in head if isinstance(grid, Puzzle)]
    starts = [puzzle.givens for puzzle in puzzles[:2]]
    follows_puzzles = len(head) == 2 and givens[:1] == starts[:1] and givens != starts
    grids = chain(head, grids)
    return map(as_answer, islice(grids, 1, None, 2) if follows_puzzles else grids)
