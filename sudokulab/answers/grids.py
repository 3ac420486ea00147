"""Turn an answer, as text, a list, rows or an array, into a grid of its puzzle's digits."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sudokulab.answers.text import Cells, grids_from_the_end
from sudokulab.core.board import Grid
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.source import plain_data


def grid_of(answer: Any, puzzle: Puzzle) -> Grid:
    """The answer's grid, right or wrong, with 0 for a blank. InputError says why there is none.

    Of a text's grids it is the last, but a mere copy of the puzzle comes after any other.
    """
    grid: Grid = ()
    for cells in _grids(plain_data(answer), puzzle):
        if len(cells) != len(puzzle.givens):
            raise InputError(f"Its grid has {len(cells)} cells, not {len(puzzle.givens)}.")
        if (grid := _digits(cells, puzzle)) != puzzle.givens:
            break
    if not grid:
        is_empty = answer is None or not str(answer).strip()
        raise InputError("It is empty." if is_empty else f"No grid is in {reprlib.repr(answer)}.")
    return grid


def grid_if_any(answer: Any, puzzles: Sequence[Puzzle]) -> Grid | None:
    """The answer's grid, if it has one of the size of any of these puzzles."""
    for puzzle in {len(puzzle.givens): puzzle for puzzle in puzzles}.values():
        with suppress(InputError):
            return grid_of(answer, puzzle)
    return None


def _grids(answer: Any, puzzle: Puzzle) -> Iterator[Cells]:
    """A list's items are its cells, unless they are longer texts, such as rows or a reply."""
    texts = list(_texts(answer))
    if isinstance(answer, list) and texts and all(len(text) <= 3 for text in texts):
        return iter([texts])
    return grids_from_the_end("\n".join(texts), puzzle.board, puzzle.alphabet or ())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        yield str(int(value))
    else:
        yield "" if value is None else str(value)


def _digits(cells: Cells, puzzle: Puzzle) -> Grid:
    """Read the cells in the puzzle's alphabet, or else as the numbers or characters from 1."""
    side, symbols = puzzle.board.side, list(map(alphabets.symbol, cells))
    numbers = alphabets.numbers(side)
    choices = [puzzle.alphabet or numbers, numbers, alphabets.characters(side)]
    if choices[0][0] == "0":
        choices.insert(1, alphabets.numbers(side, 0))
    digit_of = min(map(alphabets.values, choices), key=lambda known: len(set(symbols) - set(known)))
    for cell, symbol in enumerate(symbols):
        if symbol not in digit_of and not (symbol.isdecimal() and choices[0] == numbers):
            raise InputError(f"{puzzle.board.position(cell)} holds {cells[cell]!r}, not a digit.")
    return tuple(digit_of[symbol] if symbol in digit_of else int(symbol) for symbol in symbols)
