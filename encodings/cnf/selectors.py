"""One formula for many related puzzles, in which each rule's clauses count only on request.

A primitive's clauses each get one more literal, the negation of its selector. Assuming the selector
turns them on (Eén and Sörensson, Temporal Induction by Incremental SAT Solving, 2003).
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from sudokulab.core.board import Board
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo, model, schemes
from sudokulab.encodings.cnf import _clauses_of, lean
from sudokulab.encodings.cnf.size import require_room
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.primitives import Distinct, Linear, OneOfSets, Primitive


def without_extras(board: Board) -> Board:
    """The part of a board that is never turned off: its lines and regions."""
    return replace(board, rules=tuple(rule for rule, role in board.roles if role != "extra"))


class Selectors:
    """The selectors for a formula of `without_extras`, whose variables are `x`."""

    def __init__(self, x: CellVariables) -> None:
        self._x = x
        self._known: dict[Hashable, tuple[int, Primitive]] = {}
        self._last: tuple[Board, list[int]] = x.board, []

    def serves(self, board: Board) -> bool:
        """Whether the board differs from the formula's only in its extra rules."""
        return board is self._last[0] or without_extras(board) == self._x.board

    def select(self, board: Board, add: Callable[[list[list[int]]], object]) -> list[int]:
        """The assumptions that make it this board. Clauses that are new go to `add`."""
        if board is self._last[0]:
            return self._last[1]
        x = self._x
        units = [Distinct(it) for it in board.units if it not in x.board.units]
        keyed = dict(_keyed([*units, *model._beyond_units(board, is_lean=True)]))
        new = {key: primitive for key, primitive in keyed.items() if key not in self._known}
        require_room(
            Puzzle(board),
            list(new.values()),
            x,
            schemes.extended,
            amo.auto,
            is_direct=True,
            is_lean=True,
        )
        for key, primitive in new.items():
            clauses = _clauses_of(lean.Translation().constraints(primitive, x), amo.auto, x)
            selector = x.fresh()
            add([[*clause, -selector] for clause in clauses])
            self._known[key] = selector, primitive
        self._last = board, [self._known[key][0] for key in keyed]
        return self._last[1]


def _keyed(primitives: list[Primitive]) -> Iterator[tuple[Hashable, Primitive]]:
    """Equal keys mean equal constraints. A function is known by its rule, and its place in that."""
    seen = Counter[Hashable]()
    for it in primitives:
        meaning: Hashable = None
        if isinstance(it, OneOfSets):
            meaning = frozenset(it.sets)
        elif isinstance(it, Linear):
            meaning = tuple(it.weights), it.total
        elif not isinstance(it, Distinct):  # `_known` keeps the rule alive, and so its id.
            meaning = it.rule if it.rule and it.rule.is_built_in else id(it.rule)
        seen[key := (type(it).__name__, it.cells, meaning)] += 1
        yield (key, seen[key]), it
