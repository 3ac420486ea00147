"""Any rule at random, and its solutions on a 4x4 by brute force."""

from contextlib import suppress
from dataclasses import fields
from functools import partial
from itertools import product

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


def _some_cells(random, board, most):
    """A cell may be named twice."""
    return [board.position(cell) for cell in random.choices(board.cells, k=random.randint(1, most))]


def _values(board):
    """The board's values, and one beyond each end."""
    return range(board.lowest - 1, board.lowest + board.side + 1)


def _weighted_sum(random, board):
    cells = _some_cells(random, board, 5)
    weights = random.choices([-10, -2, -1, -1, 0, 1, 1, 1, 2, 3, 10], k=len(cells))
    total = sum(weight * random.choice(_values(board)[1:-1]) for weight in weights)
    return rules.WeightedSum(cells, weights, total)


def _allowed(random, board):
    cells = _some_cells(random, board, 4)
    count = random.randint(0, min(board.side ** len(cells), 200))
    return rules.Allowed(
        cells, [random.choices(_values(board), k=len(cells)) for _ in range(count)]
    )


def _regular(random, board):
    moves = [(state, value) for state in "abc" for value in _values(board)]
    transitions = {move: random.choice("abc") for move in moves if random.random() < 0.8}
    return rules.Regular(_some_cells(random, board, 6), transitions, "a", random.sample("abc", 2))


def _combination(kind, random, board):
    inner = [*rules.BUILT_IN.values(), rules.AnyOf, rules.AllOf, rules.AllOf]
    count = random.randint(1, 3 if kind is rules.AnyOf else 2)
    return kind(*(random_rule(random.choice(inner), random, board) for _ in range(count)))


GENERAL = {
    rules.WeightedSum: _weighted_sum,
    rules.Allowed: _allowed,
    rules.Regular: _regular,
    rules.AnyOf: partial(_combination, rules.AnyOf),
    rules.AllOf: partial(_combination, rules.AllOf),
}


def random_rule(kind, random, board=BOARD):
    """A rule of this kind, built from its fields alone: on a whole line, or on any cells."""
    if kind in GENERAL:
        return GENERAL[kind](random, board)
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
    outside = list(product(*map(puzzle.allowed, puzzle.board.cells[16:])))
    return {
        grid
        for grid in (inner + extra for inner in solutions_4x4(puzzle) for extra in outside)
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
