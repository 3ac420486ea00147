"""Beam search: at each number of blanks, make only the most promising decisions.

A state's entropy has an offset that grows with its blanks, so it is compared only with states that
have as many. A descent that dropped no decision has seen every solution. Any other starts again,
twice as wide.
"""

from collections.abc import Iterator
from itertools import count
from math import log
from typing import NamedTuple

import numpy as np

from sudokulab.backends.handwritten.beliefs.decisions import PLACE, REMOVE
from sudokulab.backends.handwritten.beliefs.floats import LANES
from sudokulab.backends.handwritten.beliefs.states import Space, State, space_of
from sudokulab.backends.interface import Run, Solutions
from sudokulab.core.board import Grid, require_units_only
from sudokulab.core.puzzle import Puzzle

MAX_BYTES = 500 << 20  # of the states that wait
_SWEEPS = 2  # after each decision
_TRUST = 4  # the weight of a decision's log probability, against its state's entropy
_SHRINK_AT = 0.8  # of the blanks that the graph was built for
_FEWEST_TO_SHRINK = 300  # options


class _Move(NamedTuple):
    """A decision on a state's likeliest option. The least is made first."""

    cost: float
    number: int
    state: State
    kind: int


def search(puzzle: Puzzle, seed: int, run: Run) -> Solutions:
    """Each solution once. It gives up when a beam that was too narrow had no room to be wider."""
    run.begin("encode")
    counters = dict.fromkeys(["nodes", "backtracks", "restarts"], 0)
    run.counters = counters
    require_units_only(puzzle.board, "beliefs")
    if 0 not in puzzle.givens:
        yield puzzle.givens
        return
    if not (space := space_of(puzzle)):
        return
    run.size = space.size
    run.begin("solve")
    random, found = np.random.default_rng(seed), set[Grid]()
    while True:
        descent = _Descent(space, LANES << counters["restarts"], counters)
        for grid in descent.grids(space.start(puzzle.givens, random), run):
            if grid not in found:
                found.add(grid)
                yield grid
        run.complete = not descent.has_dropped
        if run.complete or descent.was_full:
            return
        counters["restarts"] += 1


class _Descent:
    """One way down from the first state, with up to `width` decisions for each number of blanks."""

    def __init__(self, space: Space, width: int, counters: dict[str, int]) -> None:
        self.has_dropped = self.was_full = False
        self._space, self._width, self._counters = space, width, counters
        self._waiting: dict[int, list[_Move]] = {}  # by the blanks of their states
        self._numbers = count()

    def grids(self, first: State | None, run: Run) -> Iterator[Grid]:
        """The solutions that it comes to."""
        yield from self._reached([first])
        built_for = first.blanks if first else 0
        while self._waiting:
            blanks = max(self._waiting)
            if blanks < _SHRINK_AT * built_for and len(self._space.graph.cells) > _FEWEST_TO_SHRINK:
                self._shrink()
                built_for = blanks
            # A removal that places nothing leads back into this list.
            moves = self._waiting[blanks]
            for _ in range(self._width // LANES):
                if not moves:
                    break
                run.check_time()
                moves.sort()
                best = [(it.state, it.kind) for it in moves[:LANES]]
                del moves[:LANES]
                yield from self._reached(self._space.after(best, _SWEEPS))
                self._make_room()
            self.has_dropped |= bool(self._waiting.pop(blanks))

    def _reached(self, states: list[State | None]) -> Iterator[Grid]:
        """Yield the solutions among these states, and let the decisions on the others wait."""
        self._counters["nodes"] += len(states)
        for state in states:
            if state is None:
                self._counters["backtracks"] += 1
            elif not state.blanks:
                yield tuple(state.grid.tolist())
            else:
                # To remove never goes before to place, or a beam might make no headway.
                likely = min(max(state.probability, 1e-3), 1 - 1e-3)
                self._waiting.setdefault(state.blanks, []).extend(
                    _Move(-state.entropy - _TRUST * log(chance), next(self._numbers), state, kind)
                    for kind, chance in [(PLACE, likely), (REMOVE, min(likely, 1 - likely))]
                )

    def _make_room(self) -> None:
        """Drop first what this width would never get to, and then what it has no room for."""
        most, room = self._width, MAX_BYTES
        while sum(map(len, self._waiting.values())) * self._space.state_bytes > room:
            self.was_full |= most < self._width
            self._keep_best(most)
            most, room = most // 2, MAX_BYTES * 9 // 10

    def _keep_best(self, most: int) -> None:
        for moves in self._waiting.values():
            moves.sort()
            self.has_dropped |= len(moves) > most
            del moves[most:]

    def _shrink(self) -> None:
        """Go over to a graph without the options that no waiting state has."""
        self._keep_best(self._width)
        states = {id(it.state): it.state for moves in self._waiting.values() for it in moves}
        self._space, shrunk = self._space.shrunk(list(states.values()))
        moved = dict(zip(states, shrunk, strict=True))
        for moves in self._waiting.values():
            moves[:] = [it._replace(state=moved[id(it.state)]) for it in moves]
