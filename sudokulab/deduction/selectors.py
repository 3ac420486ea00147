"""Selector literals, which turn each extra rule on or off in one loaded CNF formula.

A primitive's clauses each get one more literal, the negation of its selector. Assuming the selector
turns them on (Eén and Sörensson, Temporal Induction by Incremental SAT Solving, 2003).
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from sudokulab.core.board import Board
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo, schemes
from sudokulab.encodings.cardinality import clauses_of
from sudokulab.encodings.cnf.size import require_room
from sudokulab.encodings.cnf.translations import translatable, translated
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.model import Distinct, Linear, OneOfSets, Primitive, lower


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

    def select(self, board: Board, add: Callable[[list[list[int]]], object]) -> list[int] | None:
        """The assumptions that make the formula this board's. Clauses that are new go to `add`.

        The formula has no auxiliary variables, so a board whose rules need some gives None.
        """
        if board is self._last[0]:
            return self._last[1]
        x, model = self._x, lower(Puzzle(board), implied="short")
        if model.auxiliaries:
            return None
        units = [Distinct(unit) for unit in board.units if unit not in x.board.units]
        keyed = dict(_keyed([*units, *model.beyond_units]))
        new = {key: primitive for key, primitive in keyed.items() if key not in self._known}
        model = replace(model, beyond_units=tuple(new.values()))
        require_room(model, x, schemes.extended, amo.auto, "compact")
        for key, primitive in zip(new, translatable(model, "compact", x), strict=True):
            # Another primitive's order literals hold only under that primitive's selector.
            x.order_literals.clear()
            clauses = clauses_of(translated(primitive, "compact", x), amo.auto, x.fresh)
            selector = x.fresh()
            add([[*clause, -selector] for clause in clauses])
            self._known[key] = selector, primitive
        self._last = board, [self._known[key][0] for key in keyed]
        return self._last[1]


def _keyed(primitives: list[Primitive]) -> Iterator[tuple[Hashable, Primitive]]:
    """Each primitive with a key. Equal keys mean equal constraints.

    Functions cannot be compared, so a Table or an Automaton is known by its rule and its place
    among that rule's primitives.
    """
    seen = Counter[Hashable]()
    for primitive in primitives:
        rule = primitive.rule
        meaning: Hashable = None
        if isinstance(primitive, OneOfSets):
            meaning = frozenset(primitive.sets)
        elif isinstance(primitive, Linear):
            meaning = tuple(primitive.weights), primitive.relation, primitive.total
        elif not isinstance(primitive, Distinct):  # `_known` keeps the rule alive, and so its id.
            meaning = rule if rule and rule.is_built_in else id(rule)
        seen[key := (type(primitive).__name__, primitive.cells, meaning)] += 1
        yield (key, seen[key]), primitive
