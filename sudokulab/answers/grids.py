"""Turn an answer, as text, a list, rows or an array, into a grid of its puzzle's digits."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sudokulab.answers.text import Cells, last_grid
from sudokulab.core.board import Grid
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats import alphabets
from sudokulab.formats.keys import is_list_of
from sudokulab.formats.source import plain_data

REASONING = re.compile(r"(?i)reasoning|thinking|thought|logprob")  # keys beside a model's answer
_REPLIERS = ("assistant", "model", "gpt", "ai", "bot")
_ANSWER_KEYS = ("answer", "final_answer", "solution", "grid")


def grid_of(answer: Any, puzzle: Puzzle, skips_damage: bool = False) -> Grid:
    """The answer's grid, right or wrong, with 0 for a blank. InputError says why there is none.

    With `skips_damage`, a whole grid counts even if a damaged one follows it.
    """
    answer = plain_data(answer)
    if _is_several(answer, puzzle):
        raise InputError(f"It is a list of {len(answer)} answers. Give each a record of its own.")
    texts = list(_texts(answer))
    are_cells = isinstance(answer, list) and len(texts) > 1 and max(map(len, texts)) <= 3
    cells = texts if are_cells else last_grid("\n".join(texts), puzzle, skips_damage)
    if not cells:
        is_empty = not "".join(texts).strip()
        raise InputError("It is empty." if is_empty else f"No grid is in {reprlib.repr(answer)}.")
    if len(cells) != len(puzzle.givens):
        raise InputError(f"Its grid has {len(cells)} cells, not {len(puzzle.givens)}.")
    return _digits(cells, puzzle)


def grid_if_any(answer: Any, puzzles: Sequence[Puzzle]) -> Grid | None:
    """The answer's grid, if it has one of the size of any of these puzzles."""
    for puzzle in {len(puzzle.givens): puzzle for puzzle in puzzles}.values():
        with suppress(InputError):
            return grid_of(answer, puzzle)
    return None


def is_chat(value: Any) -> bool:
    """Whether the value is a list of turns, each with its speaker."""
    return bool(value) and is_list_of(dict, value) and all(map(_speaker, value))


def _speaker(turn: dict[Any, Any]) -> Any:
    return turn.get("role") or turn.get("from")


def _is_several(answer: Any, puzzle: Puzzle) -> bool:
    if not isinstance(answer, list) or is_chat(answer):
        return False
    long_ones = (item for item in answer if len(str(item)) >= len(puzzle.givens))
    return sum(bool(grid_if_any(item, [puzzle])) for item in long_ones) > 1


def _texts(value: Any) -> Iterator[str]:
    """The value's texts and numbers in order, with an object's keys between them.

    Of a chat, only the last reply is taken.
    """
    if is_chat(value):
        replies = [turn for turn in value if str(_speaker(turn)).lower() in _REPLIERS]
        yield from _texts(replies[-1] if replies else None)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        for key in _answering_keys(value):
            yield from [f"{key}:", *_texts(value[key])]
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        yield str(int(value))
    else:
        yield "" if value is None else str(value)


def _answering_keys(value: dict[Any, Any]) -> list[Any]:
    """A key such as `answer` if there is one, and else all that do not hold a model's reasoning."""
    if REASONING.search(str(value.get("type"))) or value.get("thought") is True:
        return []
    named = [key for key in _ANSWER_KEYS if value.get(key)]
    return named[:1] or [key for key in value if not REASONING.search(str(key))]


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
