"""Schemes: the ways to say "this grid is a Sudoku" in Boolean variables.

A scheme is a function of the variables and the board that yields constraints, or plain clauses.
Clause counts are for an empty 9x9 with the pairwise encoding, duplicates included, as published.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board, Cells
from sudokulab.core.registry import Registry
from sudokulab.encodings.cardinality import AtLeastOne, AtMostOne, Constraint, Exactly, ExactlyOne
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables

__all__ = [
    "AtLeastOne",
    "AtMostOne",
    "CellVariables",
    "Constraint",
    "Exactly",
    "ExactlyOne",
    "Scheme",
    "efficient",
    "extended",
    "minimal",
    "register",
    "registry",
    "triad",
    "triad_count",
]

Scheme = Callable[[CellVariables, Board], Iterable[Constraint | Iterable[int]]]


@typed
def minimal(x: CellVariables, board: Board) -> Iterator[Constraint]:
    """Lynce and Ouaknine's minimal encoding (2006): 8,829 clauses.

    A cell has at least one digit, and a unit has each digit at most once. By counting, no cell
    of a unit can then have two digits. A cell that lies in no unit has to be told.
    """
    yield from _filled_without_repeats(x, board)
    for cell in board.cells:
        if not board.units_of[cell]:
            yield AtMostOne(x.of_cell(cell))


@typed
def efficient(x: CellVariables, board: Board) -> Iterator[Constraint]:
    """Weber's encoding (2005): minimal, and a cell has at most one digit. 11,745 clauses."""
    yield from _filled_without_repeats(x, board)
    for cell in board.cells:
        yield AtMostOne(x.of_cell(cell))


@typed
def extended(x: CellVariables, board: Board) -> Iterator[Constraint]:
    """Lynce and Ouaknine's extended encoding: 11,988 clauses.

    Unit propagation on it finds naked and hidden singles.
    """
    for cell in board.cells:
        yield ExactlyOne(x.of_cell(cell))
    for unit in board.units:
        for places in x.by_digit(unit):
            yield ExactlyOne(places)


@typed
def triad(x: CellVariables, board: Board) -> Iterator[Constraint]:
    """Dillon's triad encoding. Unit propagation on it also finds locked candidates.

    A triad is the cells that a row or column shares with a box. It has a variable for each
    digit, and a line or a box has each digit in exactly one of its parallel triads.
    """
    return _triads(x, board, {})


@typed
def triad_count(x: CellVariables, board: Board) -> Iterator[Constraint]:
    """The triad encoding, and a triad has exactly as many digits as cells."""
    has: dict[Cells, list[int]] = {}
    yield from _triads(x, board, has)
    for cells, digits in has.items():
        yield Exactly(len(cells), digits)


def _filled_without_repeats(x: CellVariables, board: Board) -> Iterator[Constraint]:
    for cell in board.cells:
        yield AtLeastOne(x.of_cell(cell))
    for unit in board.units:
        for places in x.by_digit(unit):
            yield AtMostOne(places)


def _triads(x: CellVariables, board: Board, has: dict[Cells, list[int]]) -> Iterator[Constraint]:
    """Fills in `has`: for each triad and digit, the literal that says the triad has the digit."""
    partitions = list(_partitions(board))
    for cell in board.cells:
        yield ExactlyOne(x.of_cell(cell))
    for cells in dict.fromkeys(cells for triads in partitions for cells in triads):
        has[cells] = []
        for places in x.by_digit(cells):
            has[cells].append(_any_of(places, x))
            yield ExactlyOne([-has[cells][-1], *places])
    for triads in partitions:
        for parallel in zip(*(has[cells] for cells in triads), strict=True):
            yield ExactlyOne(parallel)


def _any_of(literals: Sequence[int], x: CellVariables) -> int:
    return TRUE if TRUE in literals else x.fresh() if literals else FALSE


def _partitions(board: Board) -> Iterator[list[Cells]]:
    """Each unit cut into triads: a line once, and a box both across and down."""
    height, width = board.box
    for unit in board.units:
        across: dict[tuple[int, int], Cells] = {}
        down: dict[tuple[int, int], Cells] = {}
        for cell in unit:
            row, column = (line - 1 for line in board.position(cell))
            across[row, column // width] = (*across.get((row, column // width), ()), cell)
            down[row // height, column] = (*down.get((row // height, column), ()), cell)
        cuts = [list(cut.values()) for cut in (across, down) if len(cut) < len(unit)]
        yield from cuts or [list(across.values())]


registry: Registry[Scheme] = Registry("scheme", minimal, efficient, extended, triad, triad_count)
register = registry.register
