"""The search of the beliefs backend: a beam search that makes only the most promising decisions.

Entropy has an offset that grows with the number of blanks, so only states with equally many blanks
compete. A descent that dropped no decision has seen every solution. Otherwise the search restarts
with a beam twice as wide.
"""

from collections.abc import Iterator
from math import log
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sudokulab.backends.handwritten.beliefs.decisions import PLACE, REMOVE
from sudokulab.backends.handwritten.beliefs.floats import LANES
from sudokulab.backends.handwritten.beliefs.states import Space, State, space_of
from sudokulab.backends.interface import Run, Solutions
from sudokulab.core.board import Grid, require_units_only
from sudokulab.core.puzzle import Puzzle

MAX_BYTES = 500 << 20  # the memory for all waiting states
_SWEEPS = 2  # rounds of belief propagation after each decision
_TRUST = 4  # the weight of a decision's log probability, against its state's entropy
_SHRINK_AT = 0.8  # The graph is rebuilt when this share of its blanks is left,
_FEWEST_TO_SHRINK = 300  # unless it has no more options than this.
_COST = attrgetter("cost")


class _Move(NamedTuple):
    """A decision to place or remove a state's likeliest option. The cheapest is made first."""

    cost: float
    state: State
    kind: int


def search(puzzle: Puzzle, seed: int, run: Run) -> Solutions:
    """Yield each solution once. The search gives up, incomplete, if the beam outgrows MAX_BYTES."""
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
    """One pass of beam search, with up to `width` decisions for each number of blanks."""

    def __init__(self, space: Space, width: int, counters: dict[str, int]) -> None:
        self.has_dropped = self.was_full = False
        self._space, self._width, self._counters = space, width, counters
        self._waiting: dict[int, list[_Move]] = {}  # by the blanks of their states

    def grids(self, first: State | None, run: Run) -> Iterator[Grid]:
        """The solutions that the beam reaches from the first state."""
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
                moves.sort(key=_COST)
                best = [(move.state, move.kind) for move in moves[:LANES]]
                del moves[:LANES]
                yield from self._reached(self._space.after(best, _SWEEPS))
                self._make_room()
            self.has_dropped |= bool(self._waiting.pop(blanks))

    def _reached(self, states: list[State | None]) -> Iterator[Grid]:
        """Yield the solutions among these states, and queue both decisions for each open one."""
        self._counters["nodes"] += len(states)
        for state in states:
            if state is None:
                self._counters["backtracks"] += 1
            elif not state.blanks:
                yield tuple(state.grid.tolist())
            else:
                # A placement never costs more than its removal, or the beam might fill no cell.
                likely = min(max(state.probability, 1e-3), 1 - 1e-3)
                self._waiting.setdefault(state.blanks, []).extend(
                    _Move(-state.entropy - _TRUST * log(chance), state, kind)
                    for kind, chance in [(PLACE, likely), (REMOVE, min(likely, 1 - likely))]
                )

    def _make_room(self) -> None:
        """Keep within MAX_BYTES: drop the moves beyond the width, then halve the rest as needed."""
        most, room = self._width, MAX_BYTES
        while sum(map(len, self._waiting.values())) * self._space.state_bytes > room:
            self.was_full |= most < self._width
            self._keep_best(most)
            most, room = most // 2, MAX_BYTES * 9 // 10

    def _keep_best(self, most: int) -> None:
        for moves in self._waiting.values():
            moves.sort(key=_COST)
            self.has_dropped |= len(moves) > most
            del moves[most:]

    def _shrink(self) -> None:
        """Rebuild the graph without the options that no waiting state has."""
        self._keep_best(self._width)
        states = {id(move.state): move.state for moves in self._waiting.values() for move in moves}
        self._space, shrunk = self._space.shrunk(list(states.values()))
        moved = dict(zip(states, shrunk, strict=True))
        for moves in self._waiting.values():
            moves[:] = [move._replace(state=moved[id(move.state)]) for move in moves]
