"""The states of the beam search, and the calls to the kernel that derive one from another."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from sudokulab.backends.handwritten.beliefs import decisions
from sudokulab.backends.handwritten.beliefs.floats import LANES
from sudokulab.backends.handwritten.beliefs.graph import Numbers, build
from sudokulab.backends.handwritten.beliefs.messages import SUMMARY_ROWS, read_summary
from sudokulab.backends.handwritten.vectors import Array, aligned
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.passes.reduce import open_digits

MAX_OPTIONS = 2_000_000  # about 500 MB for the kernel's arrays
FIRST_SWEEPS = 50  # The first state has no parent whose messages it could start from.


class State(NamedTuple):
    """A partial grid with its beliefs. `entropy` estimates the logarithm of its solutions."""

    blanks: int
    entropy: float
    likeliest: int  # the option with the highest probability
    probability: float
    messages: Array
    counts: Array
    grid: Array


class Space:
    """A factor graph, with the arrays in which the kernel works on its states."""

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
        self.state_bytes = sum(rows[0].nbytes for rows in self._rows) + 1000

    @property
    def size(self) -> dict[str, int]:
        """The numbers of options and constraints, as `Run.size` wants them."""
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

    def after(self, moves: Sequence[tuple[State, int]], sweeps: int) -> list[State | None]:
        """The state that each decision leads to, or None for a dead end."""
        messages, counts, grids = self._rows
        for lane, (state, _) in enumerate(moves):
            messages[lane], counts[lane], grids[lane] = state.messages, state.counts, state.grid
        table = np.array([(kind, state.likeliest) for state, kind in moves])
        placed = np.zeros(len(moves), np.int64)
        decisions.step(self.graph, messages, counts, grids, table, placed, self._scratch, sweeps)
        beliefs = read_summary(self._scratch[2])
        children: list[State | None] = [None] * len(moves)
        for lane, filled in enumerate(placed.tolist()):
            if filled != decisions.FAILED:
                parent, _ = moves[lane]
                arrays = (rows[lane].copy() for rows in self._rows)
                children[lane] = State(parent.blanks - filled, *beliefs[lane], *arrays)
        return children

    def shrunk(self, states: Sequence[State]) -> tuple[Self, list[State]]:
        """A space with only the options that these states still have, and the states in it."""
        graph, size = self.graph, len(self.graph.cells)
        is_kept = np.zeros(size, np.bool_)
        for state in states:
            is_kept |= state.messages[:size] > 0
        space = type(self)(graph.cells[is_kept], graph.digits[is_kept], self._units_of, self._side)
        nodes, constraints = map(np.searchsorted, self._names, space._names)
        nodes, options = np.append(nodes, -1), np.cumsum(is_kept) - 1
        return space, [
            state._replace(
                likeliest=int(options[state.likeliest]),
                messages=state.messages[nodes],
                counts=state.counts[constraints],
            )
            for state in states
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
    cells = np.repeat(np.arange(len(masks), dtype=np.int32), sizes)
    space = Space(cells, digits, units_of, board.side)
    wanted = np.count_nonzero(sizes) + np.count_nonzero(units_of[sizes > 0] >= 0)
    return space if space.size["constraints"] == wanted else None


def _units_by_cell(board: Board) -> Numbers:
    """Each cell's units, padded with -1. The hub comes first, so hubs must partition the board."""
    rows = [board.cells[start : start + board.side] for start in board.cells[:: board.side]]
    units = dict.fromkeys(map(frozenset, board.units))
    for partition in (_regions(board), rows, _regions(board.plain)):
        parts = list(map(frozenset, partition))
        if sorted(chain(*parts)) == list(board.cells) and units.keys() >= set(parts):
            break
    else:
        raise RefusedError(f"beliefs needs all regions or all rows, and this {board} lacks some.")
    listed: list[list[int]] = [[] for _ in board.cells]
    for number, unit in enumerate(dict.fromkeys([*parts, *units])):
        for cell in unit:
            listed[cell].append(number)
    most = max(map(len, listed))
    return np.array([numbers + [-1] * (most - len(numbers)) for numbers in listed], np.int32)


def _regions(board: Board) -> Sequence[Sequence[int]]:
    return [[board.cell(*position) for position in region] for region in board.regions]
