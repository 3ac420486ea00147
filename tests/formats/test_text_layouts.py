"""Puzzles of many sizes in randomly combined layouts, whole and damaged."""

import io
import warnings
from dataclasses import dataclass
from random import Random

import pytest

import sudokulab as sl

from helpers import thinned

CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@dataclass
class Layout:
    box: tuple
    symbols: list
    blank: str
    gap: str
    bar: str
    rule: str | None
    framed: bool
    between: str

    def text(self, rows):
        height, width = self.box
        size = max(map(len, [*self.symbols, self.blank])) if self.gap == " " else 0
        lines = []
        for number, row in enumerate(rows):
            cells = [
                (self.symbols[digit - 1] if digit else self.blank).rjust(size) for digit in row
            ]
            line = self.bar.join(
                self.gap.join(cells[at : at + width]) for at in range(0, len(cells), width)
            )
            line = f"{self.bar.lstrip()}{line}{self.bar.rstrip()}" if self.framed else line
            if self.rule is not None and number % height == 0 and (number or self.framed):
                lines.append(
                    "".join(self.rule[symbol in "|│"] for symbol in line) if self.rule else ""
                )
            lines.append(line)
        return "\n".join(lines)


def random_layout(rng):
    box = rng.choice(
        [(2, 2), (2, 3), (2, 4), (3, 3), (3, 3), (3, 3), (3, 4), (4, 4), (4, 4), (5, 5)]
    )
    side, gap = box[0] * box[1], rng.choice(["", " ", " ", ",", ";", "\t"])
    first = rng.choice([1, 1, 0, 10, None] if side > 9 and gap else [1, 0, 10] if side > 9 else [1])
    numbers = [str(digit) for digit in range(1, side + 1)]
    symbols = numbers if first is None else list(CHARACTERS[first : first + side])
    if rng.random() < 0.3:
        symbols = [symbol.lower() for symbol in symbols]
    blanks = [
        ".",
        "_",
        "-",
        "*",
        *(blank for blank in "0x" if blank not in [s.lower() for s in symbols]),
    ]
    between = rng.choice(["\n\n", "\nGrid 7\n", "\n\n\n"])
    if gap in (",", ";", "\t"):
        return Layout(
            box, symbols, rng.choice([*blanks, "", "", "-1"]), gap, gap, None, False, between
        )
    bar = rng.choice([" ", "  ", " | ", " │ "] if gap else ["", " ", "|"])
    barred = bool(bar.strip())
    rule = rng.choice([None, "-+", "=+", "─┼"] if barred else [None, ""])
    blank = rng.choice(blanks + [" "] * 3 * barred)
    return Layout(box, symbols, blank, gap, bar, rule, barred and rng.random() < 0.5, between)


def random_puzzle(rng, box):
    """Some have an empty first or last row or column."""
    puzzle = thinned(*box, rng.choice([0.3, 0.4, 0.6]), rng.randrange(10**6))
    side = puzzle.board.side
    lines = rng.sample([0, side - 1, side, 2 * side - 1], rng.choice([0, 0, 1, 2]))
    return puzzle.with_givens({cell: 0 for line in lines for cell in puzzle.board.units[line]})


def rows_of(puzzle):
    side = puzzle.board.side
    return [list(puzzle.givens[at : at + side]) for at in range(0, side * side, side)]


def damaged(rows, rng):
    row = rng.choice([row for row in rows if row[-1]] or rows[:1])
    changes = [(row.pop, 0), (row.insert, 1, 0), (rows.remove, row), (rows.insert, 1, row)]
    change, *arguments = rng.choice(changes)
    change(*arguments)
    return rows


def read(text, notices=None):
    with warnings.catch_warnings(record=True, action="always") as caught:
        found = list(sl.read(io.StringIO(text)))
    (notices if notices is not None else []).extend(str(warning.message) for warning in caught)
    return found


def case(seed):
    rng = Random(seed)
    layout = random_layout(rng)
    return rng, layout, [random_puzzle(rng, layout.box) for _ in range(rng.choice([1, 2]))]


@pytest.mark.parametrize("start", range(0, 600, 100))
def test_every_layout_is_read_right(start):
    for seed in range(start, start + 100):
        _, layout, puzzles = case(seed)
        text = layout.between.join(layout.text(rows_of(puzzle)) for puzzle in puzzles)
        assert read(text) == puzzles, text


@pytest.mark.parametrize("start", range(0, 600, 100))
def test_a_lost_or_extra_cell_or_row_is_never_passed_over(start):
    for seed in range(start, start + 100):
        rng, layout, puzzles = case(seed)
        rows = damaged(rows_of(puzzles[0]), rng)
        text = layout.between.join(map(layout.text, [rows, *map(rows_of, puzzles[1:])]))
        found = read(text, notices := [])
        if "padding" in " ".join(notices) or (layout.blank == " " and not layout.framed):
            continue  # An empty edge may be padding, and a line may have lost its last spaces.
        assert isinstance(found[0], sl.Invalid), text
        assert all(entry in puzzles[1:] for entry in found if isinstance(entry, sl.Puzzle)), text
