"""Write puzzles and grids as text that reads back as the same puzzle."""

import json
from collections.abc import Callable
from dataclasses import replace

from sudokulab.core import shown
from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.errors import unknown
from sudokulab.core.frame import Paint, framed
from sudokulab.core.picture import Picture
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import Position
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import Alphabet
from sudokulab.formats.fpuzzles.writer import as_fpuzzles
from sudokulab.formats.read import PuzzleLike, parse, read_string
from sudokulab.formats.reading import Reading
from sudokulab.formats.stored import JSON_VERSION

_LARGEST_IN_CHARACTERS = 25
_NINE = bytes.maketrans(bytes(range(10)), b".123456789")


@typed
def write(puzzle: PuzzleLike, format: str = "grid") -> str:
    """The puzzle as a `grid`, a `line`, `csv`, `json`, `fpuzzles` or `iss`, or as an `svg` picture.

    A comment gives a multigrid's layout, and any box shape or alphabet that the reader would miss.
    What a format cannot hold, such as the candidates of a 36x36, is written as JSON instead.
    """
    if format not in _WRITERS:
        raise unknown("format", format, _WRITERS)
    puzzle = parse(puzzle)
    text = _WRITERS[format](puzzle)
    if format in ("json", "fpuzzles", "iss", "svg") or _is_plain(puzzle):
        return text
    if (board := puzzle.board).extra_cells:
        return as_json(puzzle)
    box = f"box {board.box[0]}x{board.box[1]}"
    symbols = alphabets.name_of(_alphabet(puzzle, format))
    layout = board.layout_name or f"grids {' '.join(map(str, board.grids))}"
    for hints in ([], [box], [box, f"alphabet {symbols}"]):
        words = [layout, *hints] if board.is_multigrid else hints
        comment = " ".join(["#", *words])
        commented = f"{text} {comment}" if format == "line" else f"{comment}\n{text}"
        if list(read_string(written := commented if words else text, Reading())) == [puzzle]:
            return written
    return as_json(puzzle)


def filled(puzzle: Puzzle, grid: Grid) -> Puzzle:
    """The grid as a puzzle, on the same board and in the same alphabet."""
    return replace(puzzle, givens=grid, candidates=None)


def as_line(puzzle: Puzzle, grid: Grid) -> str:
    """The bare digits of a grid: characters up to 25x25, and numbers with spaces above."""
    if puzzle.board.side <= 9 and not puzzle.alphabet:
        return bytes(grid).translate(_NINE).decode()
    symbols = (".", *_alphabet(puzzle, "line"))
    gap = " " if puzzle.board.side > _LARGEST_IN_CHARACTERS else ""
    return gap.join(symbols[digit] for digit in grid)


def draw(puzzle: Puzzle, grid: Grid | None = None, paint: Paint = lambda _, text: text) -> str:
    """The puzzle, or a grid for it, with its boxes drawn."""
    texts = _texts(filled(puzzle, grid) if grid else puzzle)
    return framed(puzzle.board, texts, paint)


def _is_plain(puzzle: Puzzle) -> bool:
    return puzzle.board.is_classic_9x9 and not (puzzle.candidates or puzzle.alphabet)


def _alphabet(puzzle: Puzzle, form: str) -> Alphabet:
    side, own = puzzle.board.side, puzzle.alphabet
    if form != "line":
        return own or alphabets.numbers(side)
    if side > _LARGEST_IN_CHARACTERS:
        return alphabets.numbers(side)
    return own if own and len("".join(own)) == side else alphabets.characters(side)


def _texts(puzzle: Puzzle) -> list[str]:
    symbols = (".", *_alphabet(puzzle, "grid"))
    if puzzle.candidates:
        return [
            "".join(symbols[d] for d in puzzle.allowed(cell)) or "?" for cell in puzzle.board.cells
        ]
    return [symbols[digit] for digit in puzzle.givens]


def _as_line(puzzle: Puzzle) -> str:
    if not puzzle.candidates or puzzle.board.side > _LARGEST_IN_CHARACTERS:
        return as_line(puzzle, puzzle.givens)
    slots = list(enumerate(alphabets.characters(puzzle.board.side), 1))
    allowed = (set(puzzle.allowed(cell)) for cell in puzzle.board.cells)
    return "".join(mark if digit in digits else "." for digits in allowed for digit, mark in slots)


def _as_csv(puzzle: Puzzle) -> str:
    """The puzzle as CSV. In a multigrid an empty field is a gap, so a blank is written as 0."""
    board = puzzle.board
    blank = "0" if board.is_multigrid else ""
    texts = dict(zip(board.positions, _texts(puzzle), strict=True))
    rows, columns = (range(1, length + 1) for length in board.extent)
    fields = ((texts.get(Position(r, c), "").replace(".", blank) for c in columns) for r in rows)
    return "\n".join(map(",".join, fields))


def as_json(puzzle: Puzzle, **facts: object) -> str:
    """The puzzle as one line of JSON, with any `facts` as further keys."""
    return json.dumps({"version": JSON_VERSION, **puzzle.as_record(), **facts})


def _as_iss(puzzle: Puzzle) -> str:
    from sudokulab.formats.iss.writer import as_iss

    return as_iss(puzzle)


_WRITERS: dict[str, Callable[[Puzzle], str]] = {
    "grid": draw,
    "line": _as_line,
    "csv": _as_csv,
    "json": as_json,
    "fpuzzles": as_fpuzzles,
    "iss": _as_iss,
    "svg": lambda puzzle: shown.display.draw(Picture(puzzle)),
}
