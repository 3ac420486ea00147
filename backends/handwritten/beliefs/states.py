"""The states of the search, and the Python side of the kernel that makes one from another."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from sudokulab.backends.handwritten.beliefs import decisions
from sudokulab.backends.handwritten.beliefs.floats import LANES
from sudokulab.backends.handwritten.beliefs.graph import Numbers, build
from sudokulab.backends.handwritten.beliefs.messages import (
    LIKELIEST,
    OVERLAPS,
    PROBABILITY,
    STRENGTH,
    SUMMARY_ROWS,
    TOTALS,
)
from sudokulab.backends.handwritten.jit import compiled_with_folder
from sudokulab.backends.handwritten.vectors import aligned
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.reduction import open_digits

Array = Any

MAX_OPTIONS = 2_000_000  # about 500 MB for the kernel's arrays
FIRST_SWEEPS = 50

_step = compiled_with_folder(decisions.step)


class State(NamedTuple):
    """A partial grid with its beliefs. `entropy` estimates the logarithm of its solutions."""

    blanks: int
    entropy: float
    likeliest: int  # option
    probability: float
    messages: Array
    counts: Array
    grid: Array


class Space:
    """The states on one graph."""

    def __init__(self, cells: Numbers, digits: Numbers, units_of: Numbers, side: int) -> None:
        self._units_of, self._side = units_of, side
        self.graph, self._names = build(cells, digits, units_of, side)
        nodes, constraints = len(self._names.nodes) + 1, len(self._names.constraints)
        self._rows = (
            np.zeros((LANES, nodes), np.float32),
            np.zeros((LANES, constraints), np.int16),
            np.zeros((LANES, len(units_of)), np.int16),
        )
        vectors = (aligned(rows, LANES, np.float32) for rows in (nodes, nodes, SUMMARY_ROWS))
        self._scratch: Any = *vectors, np.zeros(constraints + 1, np.int32)
        self.state_bytes = sum(it[0].nbytes for it in self._rows) + 1000

    @property
    def size(self) -> dict[str, int]:
        """Its options as `variables`, and its `constraints`."""
        return {"variables": len(self.graph.cells), "constraints": len(self._names.constraints)}

    def start(
        self, givens: Sequence[int], random: np.random.Generator | None, sweeps: int = FIRST_SWEEPS
    ) -> State | None:
        """The first state, after singles. With `random`, noise in its messages breaks ties."""
        messages = np.ones(len(self._names.nodes) + 1)
        if random:
            messages[:-1] = random.uniform(0.9, 1.1, len(messages) - 1)
        counts, grid = np.diff(self.graph.member_starts), np.array(givens)
        before = State(givens.count(0), 0, 0, 0, messages, counts, grid)
        return self.after([(before, decisions.START)], sweeps)[0]

    def probabilities(self, state: State) -> Array:
        """For each cell and digit: the option's share of its hub, scaled to add up to 1 by cell."""
        graph, messages = self.graph, state.messages.astype(np.float64)
        weights = messages[: len(graph.cells)] * messages[graph.segments].prod(axis=1)
        totals = np.bincount(graph.constraints[:, 0], weights)[graph.constraints[:, 0]]
        table = np.eye(self._side + 1)[state.grid]
        table[graph.cells, graph.digits] += weights / np.maximum(totals, 1e-300)
        return table[:, 1:] / table[:, 1:].sum(axis=1, keepdims=True)

    def after(self, moves: Sequence[tuple[State, int]], sweeps: int) -> list[State | None]:
        """What each decision on a state's likeliest option leads to: None if to a dead end."""
        messages, counts, grids = self._rows
        for lane, (state, _) in enumerate(moves):
            messages[lane], counts[lane], grids[lane] = state.messages, state.counts, state.grid
        table = np.array([(kind, state.likeliest) for state, kind in moves])
        placed = np.zeros(len(moves), np.int64)
        _step(self.graph, messages, counts, grids, table, placed, self._scratch, sweeps)
        summary = self._scratch[2].astype(np.float64)
        totals, overlaps = (summary[it] + np.log2(summary[it + 1]) for it in (TOTALS, OVERLAPS))
        entropies = ((totals - overlaps / STRENGTH) * np.log(2)).tolist()
        likeliest, probabilities = (
            summary[LIKELIEST].astype(int).tolist(),
            summary[PROBABILITY].tolist(),
        )
        return [
            None
            if filled == decisions.FAILED
            else State(
                state.blanks - filled,
                entropies[lane],
                likeliest[lane],
                probabilities[lane],
                *(rows[lane].copy() for rows in self._rows),
            )
            for lane, ((state, _), filled) in enumerate(zip(moves, placed.tolist(), strict=True))
        ]

    def shrunk(self, states: Sequence[State]) -> tuple[Self, list[State]]:
        """The space of just the options that some of these states have, and the states in it."""
        graph, size = self.graph, len(self.graph.cells)
        is_kept = np.zeros(size, np.bool_)
        for state in states:
            is_kept |= state.messages[:size] > 0
        space = type(self)(graph.cells[is_kept], graph.digits[is_kept], self._units_of, self._side)
        nodes, constraints = map(np.searchsorted, self._names, space._names)
        nodes, options = np.append(nodes, -1), np.cumsum(is_kept) - 1
        return space, [
            it._replace(
                likeliest=int(options[it.likeliest]),
                messages=it.messages[nodes],
                counts=it.counts[constraints],
            )
            for it in states
        ]


def space_of(puzzle: Puzzle) -> Space | None:
    """The space of a puzzle with blanks, or None if a cell or a digit is left with no option."""
    board, masks = puzzle.board, open_digits(puzzle)
    units_of = _units_by_cell(board)
    sizes = np.array([mask.bit_count() for mask in masks])
    if sizes.sum() > MAX_OPTIONS:
        raise RefusedError(f"This {board} passes the limit of 2 million candidates for beliefs.")
    if np.count_nonzero(sizes) < puzzle.givens.count(0):
        return None
    digits = np.fromiter(chain.from_iterable(map(digits_of, masks)), np.int32)
    space = Space(
        np.repeat(np.arange(len(masks), dtype=np.int32), sizes), digits, units_of, board.side
    )
    wanted = np.count_nonzero(sizes) + np.count_nonzero(units_of[sizes > 0] >= 0)
    return space if space.size["constraints"] == wanted else None


def _units_by_cell(board: Board) -> Numbers:
    """The hubs' units must partition the board: the regions do, or else the rows or the boxes."""
    regions, boxes = (
        [[board.cell(*at) for at in region] for region in it.regions] for it in (board, board.plain)
    )
    rows = [board.cells[at : at + board.side] for at in board.cells[:: board.side]]
    units = dict.fromkeys(map(frozenset, board.units))
    for parts in (list(map(frozenset, it)) for it in (regions, rows, boxes)):
        if sorted(chain(*parts)) == list(board.cells) and units.keys() >= set(parts):
            break
    else:
        raise RefusedError(f"beliefs needs all regions or all rows, and this {board} lacks some.")
    listed: list[list[int]] = [[] for _ in board.cells]
    for number, unit in enumerate(dict.fromkeys([*parts, *units])):
        for cell in unit:
            listed[cell].append(number)
    most = max(map(len, listed))
    return np.array([it + [-1] * (most - len(it)) for it in listed], np.int32)
