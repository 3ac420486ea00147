"""Any rule on a 4x4, and its solutions by brute force."""

from dataclasses import fields

from hypothesis import reject
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import model

from helpers import all_4x4_grids

BOARD = sl.Board.classic(4)
VALUES = {
    "int": st.one_of(st.integers(1, 4), st.integers(1, 12)),
    "int | None": st.one_of(st.none(), st.integers(1, 12)),
    "tuple[int, ...]": st.lists(st.integers(1, 5), max_size=3).map(tuple),
    "str": st.just(""),
}


@st.composite
def instances(draw, kind):
    """A rule of this kind, built from its fields alone: on a whole line, or on any cells."""
    size = draw(st.sampled_from([size for size in range(7) if size in kind.cell_counts]))
    cells = st.lists(st.integers(0, 15), min_size=size, max_size=size, unique=True)
    if 4 in kind.cell_counts:
        cells |= st.sampled_from(BOARD.units[:8])
    types = [
        getattr(it.type, "__name__", it.type) if it.type in (int, str) else str(it.type)
        for it in fields(kind)[1:]
    ]
    try:
        rule = kind(map(BOARD.position, draw(cells)), *(draw(VALUES[it]) for it in types))
        BOARD.with_rules(rule)
    except sl.InputError:
        reject()
    return rule


def brute_force(puzzle):
    scopes = puzzle.board.scopes[12:]
    grids = (
        it
        for it in all_4x4_grids()
        if all(g in (0, d) for g, d in zip(puzzle.givens, it, strict=True))
    )
    return {it for it in grids if all(rule.holds([it[c] for c in cells]) for rule, cells in scopes)}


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
