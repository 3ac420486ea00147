"""Estimate a formula's size, rules included, and refuse a large one before it is built."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import copy
from functools import cache
from itertools import accumulate, count
from math import log2, prod

from sudokulab.core.board import Board
from sudokulab.core.clock import check_time, in_time
from sudokulab.core.errors import RefusedError
from sudokulab.encodings import amo as amos
from sudokulab.encodings.cardinality import AtMostOne, Exactly
from sudokulab.encodings.constraints.automata import as_automaton
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.model import (
    Automaton,
    Distinct,
    Linear,
    Model,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.passes.reduce import open_digits
from sudokulab.encodings.schemes import Scheme, minimal

MAX_CLAUSES = 50_000_000
_ALWAYS_FITS = 36  # The units of a classic board up to this side need at most 3.3 million clauses.
_LONGEST_COUNTED = 400  # A longer at-most-one is sized by extrapolation.

AmoSize = Callable[[int], int]  # from a number of literals to a number of clauses


def require_room(
    model: Model, x: CellVariables, scheme: Scheme, amo: amos.Encoding, translation: str
) -> None:
    """Raise RefusedError, naming options that would fit, if there would be too many clauses.

    `x` has direct variables. With others, the units take as many conflict clauses as `minimal`
    has pairwise ones.
    """
    board, room = x.board, MAX_CLAUSES
    if board.side <= _ALWAYS_FITS and board.is_classic and not model.beyond_units:
        return
    amo_size, advice = _amo_size(amo), "The cpsat backend needs no clauses."
    too_large = f"The formula for this {board} would pass the limit of 50 million clauses"
    for primitive in in_time(model.beyond_units):
        if (room := room - _primitive_size(primitive, translation, x, amo_size)) < 0:
            raise RefusedError(f"{too_large}, by its rules alone. {advice}")
    if translation == "conflict":
        scheme, amo_size = minimal, _pairs
    estimate = _units_size(board, (len(x.of_cell(cell)) for cell in board.cells), amo_size)
    if estimate < room / 20:
        return
    if estimate < MAX_CLAUSES * 4:  # Near the limit the scheme matters, so count its clauses.
        sizes = (_constraint_size(constraint, amo_size) for constraint in scheme(copy(x), board))
        if all(total <= room for total in accumulate(sizes)):
            return
    if not model.beyond_units:
        advice = _fitting_options(model, "variables=direct," if translation == "conflict" else "")
    raise RefusedError(f"{too_large}. {advice}")


def _fitting_options(model: Model, prefix: str) -> str:
    board = model.puzzle.board
    reduced = [mask.bit_count() for mask in open_digits(model.puzzle)]
    fitting = [
        f"{prefix}amo={name},reduce={reduce}"
        for name in ("pairwise", "sequential")
        for reduce, lengths in [("true", reduced), ("false", [board.side] * len(reduced))]
        if _units_size(board, lengths, _amo_size(amos.registry[name])) <= MAX_CLAUSES
    ]
    if not fitting:
        return "No choice of amo and reduce would fit; the cpsat backend needs no clauses."
    return f"These options would fit: {' or '.join(fitting)}."


def _units_size(board: Board, lengths: Iterable[int], amo_size: AmoSize) -> int:
    """Clauses of the extended scheme, if a digit has as many places as a cell has digits."""
    of_cells = sum(n * (1 + amo_size(length)) for length, n in Counter(lengths).items())
    return of_cells + of_cells * len(board.units) // board.side


def _constraint_size(constraint: object, amo_size: AmoSize) -> int:
    if isinstance(constraint, Exactly):
        return 4 * max(constraint.count, 1) * len(constraint.literals)
    return 1 + amo_size(len(constraint.literals)) if isinstance(constraint, AtMostOne) else 1


def _primitive_size(
    primitive: Primitive, translation: str, x: CellVariables, amo_size: AmoSize
) -> int:
    side, cells, is_conflict = x.board.side, primitive.cells, translation == "conflict"
    of_digit = _pairs if is_conflict else amo_size  # clauses that give a digit at most one place
    match primitive:
        case Table((_, _)):
            return prod(len(x.digits_in(cell)) for cell in cells) if is_conflict else 2 * side
        case Distinct():
            return sum(of_digit(len(places)) for places in x.by_digit(cells))
        case OneOfSets(_, sets):
            size = 1 + side * (len(sets) + 3 + of_digit(len(cells) + 1))
            if is_conflict and (total := primitive.shared_total):
                linear = Linear(cells, [1] * len(cells), total)
                size += _primitive_size(linear, translation, x, amo_size)
            units = len(x.board.units_of[cells[0]]) if translation == "compact" else 0
            return size + units * side * (1 + amo_size(side))
    automaton = (
        as_automaton(primitive, side) if isinstance(primitive, Linear | Table) else primitive
    )
    assert isinstance(automaton, Automaton)
    layers = automaton.layer_sizes(list(map(x.digits_in, cells)))
    if is_conflict:
        return sum(2 * (side + 1) * (states + 1) + amo_size(states) for _, states in layers)
    if translation == "compact" and isinstance(primitive, Linear):
        return sum(2 * edges + states + 4 * side for edges, states in layers)
    return sum(edges + 4 * states + 2 * side + amo_size(states) for edges, states in layers)


def _pairs(length: int) -> int:
    return length * (length - 1) // 2


def _amo_size(amo: amos.Encoding) -> AmoSize:
    @cache
    def size(length: int) -> int:
        if amo is amos.pairwise or length < 2:
            return _pairs(length)
        if amo is amos.native:
            return 1
        if length > _LONGEST_COUNTED:
            longest, half = size(_LONGEST_COUNTED), size(_LONGEST_COUNTED // 2)
            return int(longest * (length / _LONGEST_COUNTED) ** log2(max(longest / (half or 1), 1)))
        check_time()
        return sum(1 for _ in amo(list(range(1, length + 1)), count(length + 1).__next__))

    return size
