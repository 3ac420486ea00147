"""Find the layout of a multigrid, such as a samurai, from a rectangle of cells.

Gaps between the grids show the layout. If the gaps are written as blanks, a title must name the
layout, or a known layout must have no given in a gap.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, product
from math import isqrt
from typing import TypeVar

from sudokulab.core.board import Board, Box, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.core.layouts import LAYOUTS, positions_of
from sudokulab.core.rule import Position
from sudokulab.core.wording import listed
from sudokulab.formats import alphabets
from sudokulab.formats.statements import StatedLayout

GAP = " "  # the token for no cell

T = TypeVar("T")
Notice = Callable[[str], None]
Cells = dict[Position, str]  # the symbol at each position, or "" for a blank

_UP_TO_NINE = {"", "0", "X", *"123456789"}
_named = cache(Board.multigrid)
_ADVICE = 'Say where the grids are above it, as in "samurai" or "# grids r1c1 r7c7".'


def board_and_cells(
    tokens: Sequence[T], width: int, layout: StatedLayout | None, box: Box | None, notice: Notice
) -> tuple[Board | None, Sequence[T]]:
    """The multigrid's board and cells, or None and all the tokens for an ordinary grid.

    A `width` of 0 means that the tokens are a square, or one line that may leave out the gaps.
    """
    count, stated = len(tokens), stated_boards(layout, box)
    for board in stated if not width else ():
        if count == board.extent[0] * board.extent[1]:
            width = board.extent[1]
            break
        if count == len(board.cells):
            return board, tokens
    if not width and isqrt(count) ** 2 == count:
        width = isqrt(count)
    if not width or not ((layout and layout.corners) or _could_be_multigrid(tokens)):
        return None, tokens
    places = (Position(n // width + 1, n % width + 1) for n in range(count))
    cells = {at: _symbol(token) for at, token in zip(places, tokens, strict=True) if token != GAP}
    if not (found := _board_of(cells, (count // width, width), layout, box, notice)):
        return None, tokens
    return found, [tokens[(row - 1) * width + column - 1] for row, column in found.positions]


def _board_of(
    cells: Cells,
    extent: tuple[int, int],
    layout: StatedLayout | None,
    box: Box | None,
    notice: Notice,
) -> Board | None:
    """The multigrid, decided by stated corners, else gaps, else a stated name, else blanks."""
    has_gaps = len(cells) < extent[0] * extent[1]
    stated = [board for board in stated_boards(layout, box) if board.extent == extent]
    if has_gaps:
        stated = [board for board in stated if board.positions == list(cells)]
    if layout and layout.corners:
        if not stated:
            size = f"{extent[0]} rows of {extent[1]}"
            raise InputError(f"The grids {layout.corners} do not fit these {size}.")
        return _stated_board(cells, stated)
    if has_gaps:
        return stated[0] if stated else _by_gaps(cells, box)
    if box not in (None, (3, 3)):
        return None
    if layout and stated and _title_applies(cells, layout, notice):
        return _stated_board(cells, stated)
    return _by_blanks(cells, extent, notice)


def stated_boards(layout: StatedLayout | None, box: Box | None) -> list[Board]:
    """The boards that a stated layout may mean."""
    if not layout:
        return []
    if layout.corners:
        sides = [box[0] * box[1]] if box else [9, 6, 4]
        return [Board.multigrid(layout.corners, side, box) for side in sides if side >= 4]
    return _known(name for name in LAYOUTS if name.startswith(layout.name))


def known_boards(rows: int) -> list[Board]:
    """The boards of the named layouts, and of their transposes, that have this many rows."""
    spans = (
        (name, map(max, zip(*layout.corners, strict=True))) for name, layout in LAYOUTS.items()
    )
    near = (name for name, last in spans if rows - 8 in last)  # A large board is slow to build.
    return [board for board in _known(near) if board.extent[0] == rows]


def _known(names: Iterable[str]) -> list[Board]:
    """The boards of these layouts, followed by each transpose that is a different board."""
    boards = list(map(_named, names))
    turned = (Board.multigrid([at[::-1] for at in board.grids]) for board in boards)
    return boards + [new for new, old in zip(turned, boards, strict=True) if new.grids != old.grids]


def _could_be_multigrid(tokens: Sequence[object]) -> bool:
    """Whether there are gaps, or else over 100 cells with at most two that are not 1 to 9."""
    if GAP in tokens or len(tokens) <= 100:
        return GAP in tokens
    counts = Counter(tokens)
    return sum(count for token, count in counts.items() if _symbol(token) not in _UP_TO_NINE) < 3


def _repeats(cells: Cells) -> int:
    """How often a digit repeats in a whole row or column, which one grid would not allow."""
    givens = [(at, symbol) for at, symbol in cells.items() if symbol]
    return sum(len(givens) - len({(at[axis], symbol) for at, symbol in givens}) for axis in (0, 1))


def _title_applies(cells: Cells, layout: StatedLayout, notice: Notice) -> bool:
    """Whether to follow the title. If one grid fits too, only the title's first entry does."""
    rows, columns = max(cells)
    if rows != columns or _repeats(cells) > 1:
        return True
    if layout.is_used or not _UP_TO_NINE.issuperset(cells.values()):
        return False
    notice(f"This is read as a {layout.name}, as the text above it says. --box reads one grid.")
    return True


def _symbol(token: object) -> str:
    return alphabets.symbol(token).replace("X", "").lstrip("0") if isinstance(token, str) else ""


def _strays(cells: Cells, board: Board) -> list[Position]:
    """The givens that lie where this board has no cell."""
    return [at for at, symbol in cells.items() if symbol and not board.has_cell(*at)]


def _fits(cells: Cells, board: Board) -> bool:
    """Whether every given is on the board, and none in the tenth grid of a clueless."""
    spread = (at for rule in board.extra_rules for at in rule.cells)
    return not _strays(cells, board) and not any(map(cells.get, spread))


def _only(boards: list[Board]) -> Board:
    """The single board of the list. Raises InputError if there are several."""
    if len(boards) > 1:
        names = listed([board.layout_name or "its mirror image" for board in boards])
        raise InputError(
            f"The blanks fit each of the layouts {names}. Put the right name above it."
        )
    return boards[0]


def _stated_board(cells: Cells, boards: list[Board]) -> Board:
    if len(boards) > 1 and (fitting := [board for board in boards if _fits(cells, board)]):
        return _only([board for board in fitting if board.layout_name] or fitting)
    if strays := _strays(cells, _only(boards[:1])):
        raise InputError(
            f"{strays[0]} holds {cells[strays[0]]}, but a {boards[0]} has no cell there."
        )
    return _only(boards)


def _by_blanks(cells: Cells, extent: tuple[int, int], notice: Notice) -> Board | None:
    """The known layout whose gaps are all blank. A sparse square is read as one grid instead."""
    (rows, columns), repeats = extent, _repeats(cells)
    has_typo = not _UP_TO_NINE.issuperset(cells.values())
    if rows == columns and (
        sum(map(bool, cells.values())) < 2 * rows or (has_typo and repeats < 5)
    ):
        return None
    fitting = [
        board for board in known_boards(rows) if board.extent == extent and _fits(cells, board)
    ]
    if fitting and (repeats > 1 or rows != 12):
        board = _only(fitting)
        notice(f"This is read as a {board}, by its blanks. A title settles it, and so does --box.")
        return board
    if fitting:
        notice("This is read as one 12x12, though it may be a butterfly. A title settles it.")
    elif repeats >= rows and min(extent) >= 9:
        raise InputError(
            f"{rows} rows of {columns} cells in which 1 to 9 repeat look like overlapping grids, "
            f"but the blanks fit no known layout, such as a samurai. {_ADVICE}"
        )
    return None


def _by_gaps(cells: Cells, box: Box | None) -> Board:
    for board in known_boards(max(cells).row):
        if board.positions == list(cells):
            return board
    side = box[0] * box[1] if box else shortest_run(cells)
    needed, possible = grids_in(cells, side, box)
    if not needed:
        raise InputError(f"The cells between the gaps are no whole grids. {_ADVICE}")
    if others := [str(corner) for corner in possible if corner not in needed]:
        raise InputError(f"The gaps leave open whether a grid starts at {others[0]}. {_ADVICE}")
    return Board.multigrid(needed, side, box)


def grids_in(cells: Cells, side: int, box: Box | None = None) -> tuple[list[Position], ...]:
    """The corners of the grids needed to cover the cells, and of all grids aligned with boxes.

    The first list is empty if those grids together do not cover exactly these cells.
    """
    if side < 4:
        return [], []
    squares = {at: set(_square(at, side)) for at in cells if _is_corner(at, side, cells)}
    squares = {at: square for at, square in squares.items() if square <= cells.keys()}
    needed = [
        corner
        for corner, square in squares.items()
        if square.difference(*(other for at, other in squares.items() if at != corner))
    ]
    height, width = box or squarest_box(side)
    aligned = [at for at in squares if (at.row - 1) % height == (at.column - 1) % width == 0]
    return needed if positions_of(tuple({*needed, *aligned}), side) == list(cells) else [], aligned


def _is_corner(at: Position, side: int, cells: Cells) -> bool:
    ends = product((at.row, at.row + side - 1), (at.column, at.column + side - 1))
    return all(end in cells for end in ends)


def _square(corner: Position, side: int) -> Iterator[Position]:
    return (Position(corner.row + r, corner.column + c) for r in range(side) for c in range(side))


def shortest_run(cells: Cells) -> int:
    """The fewest adjacent cells in a row or a column. In a usual layout, that is a grid's side."""
    lines = (sorted(cells), sorted(at[::-1] for at in cells))
    # Along a run of adjacent cells, the position minus the index is constant.
    runs = (groupby((a, b - index) for index, (a, b) in enumerate(line)) for line in lines)
    return min(len(list(run)) for groups in runs for _, run in groups)
