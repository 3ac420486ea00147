"""Find the layout of a multigrid, such as a samurai, from a rectangle of cells.

Gaps between the grids show the layout. If the gaps are written as blanks, a title must name the
layout, or a known layout must have no given in a gap.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby, product
from math import isqrt

from sudokulab.core.board import MAX_SIDE, Board, Box, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.core.layouts import LAYOUTS, positions_of
from sudokulab.core.rule import Position
from sudokulab.core.wording import listed
from sudokulab.formats.alphabets import Token, symbol
from sudokulab.formats.reading import Reading
from sudokulab.formats.statements import StatedLayout

GAP = " "  # the token for no cell

Cells = dict[Position, str]  # the symbol at each position, or "" for a blank

_UP_TO_NINE = {"", *"123456789"}
_ADVICE = 'Say where the grids are above it, as in "samurai" or "# grids r1c1 r7c7".'


def board_and_cells(
    tokens: Sequence[Token], width: int, reading: Reading
) -> tuple[Board | None, Sequence[Token]]:
    """The multigrid's board and cells, or None and all the tokens for an ordinary grid.

    A `width` of 0 means that the tokens are a square, or one line that may leave out the gaps.
    """
    count, layout, box = len(tokens), reading.stated.layout, reading.box or reading.stated.box
    stated = stated_boards(layout, box)
    for board in stated if not width else ():
        if count == board.extent[0] * board.extent[1]:
            width = board.extent[1]
            break
        if count == len(board.cells):
            return board, tokens
    width = width or (isqrt(count) if isqrt(count) ** 2 == count else 0)
    is_large = 100 < count <= MAX_SIDE**2 and not reading.is_latin and _count_above_nine(tokens) < 3
    if not (width and (is_large or GAP in tokens or (layout and layout.corners))):
        return None, tokens
    places = (Position(n // width + 1, n % width + 1) for n in range(count))
    cells = {at: _symbol(token) for at, token in zip(places, tokens, strict=True) if token != GAP}
    if not (found := _board_of(cells, (count // width, width), stated, box, reading)):
        return None, tokens
    return found, [tokens[(row - 1) * width + column - 1] for row, column in found.positions]


def _board_of(
    cells: Cells, extent: Box, stated: list[Board], box: Box | None, reading: Reading
) -> Board | None:
    """The multigrid, decided by stated corners, else gaps, else a stated name, else blanks."""
    layout, has_gaps = reading.stated.layout or StatedLayout(), len(cells) < extent[0] * extent[1]
    stated = [board for board in stated if board.extent == extent]
    stated = [board for board in stated if not has_gaps or board.positions == list(cells)]
    if layout.is_used:  # It was stated for an earlier entry, and holds here only if it fits.
        stated = [board for board in stated if not _strays(cells, board)]
    if layout.corners and not (stated or layout.is_used or len(cells) == 81):
        size = f"{extent[0]} rows of {extent[1]}"
        raise InputError(f"The grids {layout.corners} do not fit these {size}.")
    if has_gaps:
        return stated[0] if stated else _by_gaps(cells, box)
    if stated and layout.corners:
        return _among(cells, stated)
    if box not in (None, (3, 3)) or len(cells) <= 100:
        return None
    # A digit that repeats in a whole row or column shows that this is not one grid.
    givens = [(at, symbol) for at, symbol in cells.items() if symbol]
    repeats = sum(len(givens) - len({(at[axis], s) for at, s in givens}) for axis in (0, 1))
    is_square, has_typo = extent[0] == extent[1], _count_above_nine(list(cells.values()))
    if stated and (repeats > 1 or not is_square):
        return _among(cells, stated)
    if stated and not (layout.is_used or has_typo):
        reading.notice(f"This is read as a {layout.name}, by its title. --box reads one grid.")
        return _among(cells, stated)
    is_one_grid = is_square and (len(givens) < 2 * extent[0] or (has_typo and repeats < 5))
    return None if is_one_grid else _by_blanks(cells, extent, repeats, reading)


def stated_boards(layout: StatedLayout | None, box: Box | None) -> list[Board]:
    """The boards that a stated layout may mean."""
    if layout and layout.corners:
        sides = [box[0] * box[1]] if box else [9, 6, 4]
        return [Board.multigrid(layout.corners, side, box) for side in sides if side >= 4]
    return _known(*(name for name in LAYOUTS if layout and name.startswith(layout.name)))


def known_boards(rows: int) -> list[Board]:
    """The boards of the named layouts, and of their transposes, that have this many rows."""
    spans = {name: map(max, zip(*layout.corners, strict=True)) for name, layout in LAYOUTS.items()}
    near = (name for name in spans if rows - 8 in spans[name])  # A large board is slow to build.
    return [board for board in _known(*near) if board.extent[0] == rows]


@cache
def _known(*names: str) -> list[Board]:
    """The boards of these layouts, followed by each transpose that is a different board."""
    boards = list(map(Board.multigrid, names))
    turned = (Board.multigrid([at[::-1] for at in board.grids]) for board in boards)
    return boards + [new for new, old in zip(turned, boards, strict=True) if new.grids != old.grids]


def _symbol(token: Token) -> str:
    return symbol(token).replace("X", "").lstrip("0") if isinstance(token, str) else ""


def _count_above_nine(tokens: Sequence[Token]) -> int:
    return sum(n for token, n in Counter(tokens).items() if _symbol(token) not in _UP_TO_NINE)


def _strays(cells: Cells, board: Board) -> list[Position]:
    """The givens that lie where this board has no cell."""
    return [at for at, symbol in cells.items() if symbol and not board.has_cell(*at)]


def _fits(cells: Cells, board: Board) -> bool:
    """Whether every given is on the board, and none in the tenth grid of a clueless."""
    spread = (at for rule in board.extra_rules for at in rule.cells)
    return not _strays(cells, board) and not any(map(cells.get, spread))


def _among(cells: Cells, boards: list[Board]) -> Board:
    """The one of these boards that the givens fit. A named layout goes before its mirror image."""
    fitting = [board for board in boards if _fits(cells, board)]
    if not fitting and (strays := _strays(cells, boards[0])):
        at = strays[0]
        raise InputError(f"{at} holds {cells[at]}, but a {boards[0]} has no cell there.")
    first, *others = [board for board in fitting if board.layout_name] or fitting or boards
    if others:
        names = listed([board.layout_name or "its mirror image" for board in [first, *others]])
        raise InputError(f"The blanks fit the layouts {names}. Put the right name above it.")
    return first


def _by_blanks(cells: Cells, extent: Box, repeats: int, reading: Reading) -> Board | None:
    """The known layout whose gaps are all blank, or None for one grid."""
    boards = [board for board in known_boards(extent[0]) if board.extent == extent]
    fitting = [board for board in boards if _fits(cells, board)]
    if fitting and (repeats > 1 or extent[0] != 12):
        board = _among(cells, fitting)
        reading.notice(f"This is read as a {board}, by its blanks. A title or --box settles it.")
        return board
    if fitting:
        reading.notice("This is read as one 12x12, but may be a butterfly. A title settles it.")
    elif repeats >= extent[0] and min(extent) >= 9:
        raise InputError(
            f"{extent[0]} rows of {extent[1]} cells in which 1 to 9 repeat look like overlapping "
            f"grids, but the blanks fit no known layout, such as a samurai. {_ADVICE}"
        )
    return None


def _by_gaps(cells: Cells, box: Box | None) -> Board:
    for board in known_boards(max(cells).row):
        if board.positions == list(cells):
            return board
    side, needed, possible = grids_in(cells, box)
    if not needed:
        raise InputError(f"The cells between the gaps are no whole grids. {_ADVICE}")
    if others := [str(corner) for corner in possible if corner not in needed]:
        raise InputError(f"The gaps leave open whether a grid starts at {others[0]}. {_ADVICE}")
    return Board.multigrid(needed, side, box)


def grids_in(cells: Cells, box: Box | None = None) -> tuple[int, list[Position], list[Position]]:
    """The grids' side, the corners needed to cover the cells, and all that line up with boxes.

    None is needed if they do not cover just these cells. The side is the shortest run of cells.
    """
    lines = (sorted(cells), sorted(at[::-1] for at in cells))
    # Along a run of adjacent cells, the position minus the index is constant.
    runs = (groupby((a, b - index) for index, (a, b) in enumerate(line)) for line in lines)
    side = box[0] * box[1] if box else min(len(list(run)) for groups in runs for _, run in groups)
    if side < 4:
        return side, [], []
    spans = {at: [range(start, start + side) for start in at] for at in cells}
    corners = (at for at in cells if all(cell in cells for cell in product(*spans[at])))
    squares = {at: set(product(*spans[at])) for at in corners}
    covers = Counter(cell for square in squares.values() for cell in square)
    needed = [at for at, square in squares.items() if 1 in map(covers.get, square)]
    height, width = box or squarest_box(side)
    aligned = [at for at in squares if (at.row - 1) % height == (at.column - 1) % width == 0]
    is_exact = positions_of(tuple({*needed, *aligned}), side) == list(cells)
    return side, needed if is_exact else [], aligned


@lru_cache(maxsize=32)
def row_lengths(board: Board) -> list[int]:
    """How many cells each row of the board has. The list is shared, so it must not be changed."""
    return list(Counter(at.row for at in board.positions).values())
