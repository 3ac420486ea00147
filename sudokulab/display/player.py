"""Show a trace in a notebook as a player that steps through the search.

The HTML holds a few stills, which player.js replaces with the player where scripts may run.
"""

import json
from hashlib import blake2b
from importlib.resources import files
from itertools import islice
from typing import Any

from sudokulab.core.masks import digits_of
from sudokulab.core.picture import Mark, Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import plural, printable
from sudokulab.deduction.replay import Frame, dead_end, replay
from sudokulab.deduction.trace import Trace
from sudokulab.display.board import Drawing
from sudokulab.display.digits import Pen
from sudokulab.display.markup import drawn, image, paragraph
from sudokulab.display.svg import draw
from sudokulab.events import Backtrack, Cover, Eliminate, Guess, Place, Solved

_MOST_STEPS, _MOST_STEPS_ABOVE_9X9 = 20_000, 2000
_CANDIDATES_UP_TO = 16
_STILLS, _STILL_WIDTH = 4, 200


def player(trace: Trace) -> str:
    """The player's HTML. It holds all its data, so it needs no kernel and no extension."""
    puzzle = trace.puzzle
    if isinstance(too_large := drawn(Picture(puzzle)), str):
        return too_large
    events = trace.fresh_events()
    most = _MOST_STEPS if len(puzzle.givens) <= 81 else _MOST_STEPS_ABOVE_9X9
    frames = list(replay(puzzle, islice(events, most)))
    cut = " The search goes on after them." if next(events, None) else ""
    about = paragraph(f"{plural(len(frames) - 1, 'step')} of {trace.backend.spec}.{cut}")
    data = json.dumps(_film(puzzle, frames), separators=(",", ":")).replace("<", r"\u003c")
    key = blake2b(data.encode(), digest_size=6).hexdigest()
    script = (files(__package__) / "player.js").read_text(encoding="utf-8")
    stills = f'<div class="sudokulab-{key}">{_stills(puzzle, frames)}</div>'
    return f'{stills}{about}<script>(\n{script})("sudokulab-{key}", {data})</script>'


def _stills(puzzle: Puzzle, frames: list[Frame]) -> str:
    last, parts = len(frames) - 1, []
    for step in sorted({last * number // (_STILLS - 1) for number in range(_STILLS)}):
        frame = frames[step]
        caption = f"Step {step:,}, depth {len(frame.guessed)}"
        still = Picture(puzzle, frame.digits, caption, _marks(frame, puzzle))
        parts.append(image(still, _STILL_WIDTH if len(puzzle.givens) <= 81 else 2 * _STILL_WIDTH))
    return " ".join(parts) + paragraph("Run this cell in Jupyter to play every step.")


def _film(puzzle: Puzzle, frames: list[Frame]) -> dict[str, Any]:
    """The data that player.js plays.

    A step is a sentence, the cell in focus, and each changed cell with its new look.

    Sentences and looks repeat, so a step holds only their numbers.
    """
    pen = Pen(puzzle, Drawing(puzzle.board).uses_band)
    with_candidates = puzzle.board.side <= _CANDIDATES_UP_TO
    looks: dict[tuple[int, bool, Mark | None, int], int] = {}
    sentences: dict[str, int] = {}
    shown, steps = [-1] * len(puzzle.givens), []
    for frame in frames:
        marks, changes = _marks(frame, puzzle), list[int]()
        for cell, given in enumerate(puzzle.givens):
            mask = frame.candidates[cell] * with_candidates
            look = frame.digits[cell], bool(given), marks.get(cell), mask
            if (number := looks.setdefault(look, len(looks))) != shown[cell]:
                shown[cell] = number
                changes += cell, number
        sentence = sentences.setdefault(printable(_words(frame, puzzle)), len(sentences))
        steps.append([sentence, getattr(frame.event, "cell", -1), *changes])
    drawings = [pen.digit(*look[:3]) + pen.candidates(digits_of(look[3])) for look in looks]
    return {
        "board": draw(Picture(puzzle)),
        "looks": drawings,
        "words": [*sentences],
        "steps": steps,
    }


def _marks(frame: Frame, puzzle: Puzzle) -> dict[int, Mark]:
    marks: dict[int, Mark] = dict.fromkeys(frame.guessed, "open")
    if isinstance(frame.event, Backtrack):
        marks |= dict.fromkeys(dead_end(frame, puzzle)[1], "conflict")
    return marks


def _words(frame: Frame, puzzle: Puzzle) -> str:
    position = puzzle.board.position
    match frame.event:
        case Place(cell, digit, reason):
            return f"{position(cell)} is {puzzle.symbol(digit)}: {reason}"
        case Eliminate(cell, digit, reason):
            return f"{position(cell)} is not {puzzle.symbol(digit)}: {reason}"
        case Guess(cell, digit, depth):
            return f"Guess that {position(cell)} is {puzzle.symbol(digit)}, at depth {depth}"
        case Backtrack(depth):
            return f"A dead end, at depth {depth}: {dead_end(frame, puzzle)[0]}"
        case Cover(column, rows):
            return f"Cover the column “{column}”; rows left in it: {rows}"
        case Solved():
            return "Solved"
    return "The givens"
