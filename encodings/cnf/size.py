"""Estimate a formula's size, rules included, and refuse a large one before it is built."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, count
from math import log2, prod

from sudokulab.core.board import Board
from sudokulab.core.clock import check_time, in_time
from sudokulab.core.errors import RefusedError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo as amos
from sudokulab.encodings.cardinality import AtMostOne, Exactly
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.primitives import Automaton, Distinct, Linear, OneOfSets, Primitive, Table
from sudokulab.encodings.reduction import open_digits
from sudokulab.encodings.schemes import Scheme, minimal

MAX_CLAUSES = 50_000_000
_ALWAYS_FITS = 36  # The largest classic board that needs no estimate: 3.3 million clauses.
_LONGEST_COUNTED = 400  # A longer at-most-one is sized by extrapolation.

AmoSize = Callable[[int], int]  # from a number of literals to a number of clauses


def require_room(
    puzzle: Puzzle,
    primitives: Sequence[Primitive],
    x: CellVariables,
    scheme: Scheme,
    amo: amos.Encoding,
    is_direct: bool,
    is_lean: bool,
) -> None:
    """Raise RefusedError, naming options that would fit, if there would be too many clauses.

    `x` has direct variables. With others, the units take as many conflict clauses as `minimal`
    has pairwise ones.
    """
    board, amo_size, room = puzzle.board, _amo_size(amo), MAX_CLAUSES
    if board.side <= _ALWAYS_FITS and board.is_classic:
        return
    too_large = f"The formula for this {board} would pass the limit of 50 million clauses"
    size = (_lean_size if is_lean else _support_size) if is_direct else _conflict_size
    for primitive in in_time(primitives):
        room -= size(primitive, x, amo_size)
        if room < 0:
            raise RefusedError(
                f"{too_large}, by its rules alone. The cpsat backend needs no clauses."
            )
    if not is_direct:
        scheme, amo_size = minimal, _amo_size(amos.pairwise)
    estimate = _estimate(board, (len(x.of_cell(cell)) for cell in board.cells), amo_size)
    if estimate < room / 20:
        return
    if estimate < MAX_CLAUSES * 4:  # Near the limit the scheme matters, so count.
        totals = accumulate(_size(it, amo_size) for it in scheme(x._copy(), board))
        if all(total <= room for total in totals):
            return
    advice = "The cpsat backend needs no clauses."
    raise RefusedError(f"{too_large}. {advice if primitives else _advice(puzzle, is_direct)}")


def _advice(puzzle: Puzzle, is_direct: bool) -> str:
    full = [puzzle.board.side] * len(puzzle.givens)
    reduced = [mask.bit_count() for mask in open_digits(puzzle)]
    fitting = [
        f"{'' if is_direct else 'variables=direct,'}amo={name},reduce={reduce}"
        for name in ("pairwise", "sequential")
        for reduce, lengths in [("true", reduced), ("false", full)]
        if _estimate(puzzle.board, lengths, _amo_size(amos.registry[name])) <= MAX_CLAUSES
    ]
    if not fitting:
        return "No choice of amo and reduce would fit; the cpsat backend needs no clauses."
    return f"These options would fit: {' or '.join(fitting)}."


def _estimate(board: Board, lengths: Iterable[int], amo_size: AmoSize) -> int:
    """Clauses of the extended scheme, if a digit has as many places as a cell has digits."""
    of_cells = sum(n * (1 + amo_size(length)) for length, n in Counter(lengths).items())
    return of_cells + of_cells * len(board.units) // board.side


def _size(constraint: object, amo_size: AmoSize) -> int:
    if isinstance(constraint, Exactly):
        return 4 * max(constraint._count, 1) * len(constraint._literals)
    return 1 + amo_size(len(constraint._literals)) if isinstance(constraint, AtMostOne) else 1


def _support_size(primitive: Primitive, x: CellVariables, amo_size: AmoSize) -> int:
    side = x.board.side
    match primitive:
        case Table():
            return 2 * side
        case Distinct(cells):
            return sum(amo_size(len(places)) for places in x.by_digit(cells))
        case OneOfSets(cells, sets):
            return 1 + side * (len(sets) + 3 + amo_size(len(cells) + 1))
    layers = _layers(primitive, x)
    return sum(edges + 4 * states + 2 * side + amo_size(states) for edges, states in layers)


def _lean_size(primitive: Primitive, x: CellVariables, amo_size: AmoSize) -> int:
    side = x.board.side
    if isinstance(primitive, Linear):
        return sum(2 * edges + states + 4 * side for edges, states in _layers(primitive, x))
    units = len(x.board.units_of[primitive.cells[0]]) if isinstance(primitive, OneOfSets) else 0
    return _support_size(primitive, x, amo_size) + units * side * (1 + amo_size(side))


def _conflict_size(primitive: Primitive, x: CellVariables, amo_size: AmoSize) -> int:
    """At most this many, whether or not the variables are ordered."""
    side, cells = x.board.side, primitive.cells
    match primitive:
        case Table():
            return prod(len(x._digits(cell)) for cell in cells)
        case Distinct():
            return _support_size(primitive, x, _amo_size(amos.pairwise))
        case OneOfSets(_, sets):
            parts: list[Primitive] = [Distinct(cells)]
            parts += [Linear(cells, [1] * len(cells), total)] if (total := primitive._total) else []
            own = 1 + side * (len(sets) + len(cells) + 1)
            return own + sum(_conflict_size(it, x, amo_size) for it in parts)
    return sum(
        2 * (side + 1) * (states + 1) + amo_size(states) for _, states in _layers(primitive, x)
    )


def _layers(primitive: Primitive, x: CellVariables) -> Iterator[tuple[int, int]]:
    """How many edges and new states each cell adds to an automaton or a sum."""
    if isinstance(primitive, Linear):
        return _layers_of_sum(primitive, x)
    assert isinstance(primitive, Automaton)
    unrolled = primitive.unrolled([x._digits(cell) for cell in primitive.cells])
    return ((len(edges), len({to for _, _, to in edges})) for edges in unrolled)


def _layers_of_sum(linear: Linear, x: CellVariables) -> Iterator[tuple[int, int]]:
    """At most how many edges and new states each cell adds. Unrolling would take far longer."""
    least, most = linear._bounds(x.board.side)
    states, low, high = 1, linear.total, linear.total
    for place, (cell, weight) in enumerate(zip(linear.cells, linear.weights, strict=True), 1):
        terms = [weight * digit for digit in x._digits(cell)] or [0]
        low, high = max(low - max(terms), least[place]), min(high - min(terms), most[place])
        edges = states * len(terms)
        states = max(min(edges, high - low + 1), 0)
        yield edges, states


def _amo_size(amo: amos.Encoding) -> AmoSize:
    @cache
    def size(length: int) -> int:
        if amo is amos.pairwise or length < 2:
            return length * (length - 1) // 2
        if amo is amos.native:
            return 1
        if length > _LONGEST_COUNTED:
            longest, half = size(_LONGEST_COUNTED), size(_LONGEST_COUNTED // 2)
            return int(longest * (length / _LONGEST_COUNTED) ** log2(max(longest / (half or 1), 1)))
        check_time()
        return sum(1 for _ in amo(list(range(1, length + 1)), count(length + 1).__next__))

    return size
