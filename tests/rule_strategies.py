"""Any rule at random, and its solutions on a 4x4 by brute force."""

from contextlib import suppress
from dataclasses import fields
from functools import partial

from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import model

from helpers import solutions_4x4

BOARD = sl.Board.classic(4)
ARGUMENTS = {  # by the type of a rule's field
    "int": lambda random, side: random.randint(1, random.choice([side, 3 * side])),
    "int | None": lambda random, side: random.choice([None, *range(1, 3 * side + 1), None, None]),
    "tuple[int, ...]": lambda random, side: tuple(
        random.choices(range(1, side + 2), k=random.randint(0, 3))
    ),
    "str": lambda random, side: "",
}


def random_rule(kind, random, board=BOARD):
    """A rule of this kind, built from its fields alone: on a whole line, or on any cells."""
    side = board.side
    sizes = [size for size in range(max(7, side + 1)) if size in kind.cell_counts]
    types = [
        field.type.__name__ if field.type in (int, str) else str(field.type)
        for field in fields(kind)[1:]
    ]
    for _ in range(1000):
        cells = random.sample(board.cells, random.choice(sizes))
        if side in sizes and random.random() < 0.3:
            cells = random.choice(board.units[: 2 * side])
        with suppress(sl.InputError):
            arguments = (ARGUMENTS[name](random, side) for name in types)
            rule = kind(map(board.position, cells), *arguments)
            board.with_rules(rule)
            return rule
    raise AssertionError(f"No {kind.__name__} fits a {board}.")


def instances(kind):
    """`random_rule` as a strategy."""
    return st.randoms(use_true_random=True).map(partial(random_rule, kind))


def brute_force(puzzle):
    scopes = puzzle.board.scopes[12:]
    return {
        grid
        for grid in solutions_4x4(puzzle)
        if all(rule.holds([grid[cell] for cell in cells]) for rule, cells in scopes)
    }


class Weighted(rules.Rule):
    """A user's rule: any linear equation."""

    def __init__(self, cells, weights, total):
        super().__init__(cells)
        self.weights, self.total = weights, total

    def holds(self, values):
        return sum(w * d for w, d in zip(self.weights, values, strict=True)) == self.total


@model.register(Weighted)
def _(rule, cells, side):
    yield model.Linear(cells, rule.weights, rule.total)
