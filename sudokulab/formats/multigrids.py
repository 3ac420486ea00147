"""Which multigrid a rectangle of cells is, if any.

Gaps show it. In a full rectangle, where the gaps are written as blanks, it takes a title, or else
a known layout that has no given in a gap.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, product

from sudokulab.core.board import Board, Box, squarest_box
from sudokulab.core.errors import InputError
from sudokulab.core.layouts import LAYOUTS, positions_of
from sudokulab.core.rule import Position
from sudokulab.core.wording import listed
from sudokulab.formats import alphabets

GAP = " "  # the token for no cell

Cells = dict[Position, str]  # the symbol in each, which is empty for a blank

_UP_TO_NINE = {"", "0", "X", *"123456789"}
_ADVICE = 'Say where the grids are above it, as in "samurai" or "# grids r1c1 r7c7".'


def find_board(
    tokens: Sequence[object],
    width: int,
    layout: str,
    box: Box | None,
    notice: Callable[[str], None],
) -> Board | None:
    """The board that these rows show, given what was stated. None means an ordinary grid."""
    if not layout[1:2].isdigit() and not _could_be_multigrid(tokens, width):
        return None
    places = (Position(n // width + 1, n % width + 1) for n in range(len(tokens)))
    cells = {at: _symbol(it) for at, it in zip(places, tokens, strict=True) if it != GAP}
    extent = len(tokens) // width, width
    stated = [it for it in stated_boards(layout, box) if it._extent == extent]
    if layout[1:2].isdigit() and not stated:
        raise InputError(f"The grids {layout} do not span {extent[0]} rows of {width} cells.")
    if len(cells) < len(tokens):
        return _by_gaps(cells, stated, box)
    if stated:
        return _stated(cells, stated)
    return None if box and box != (3, 3) else _by_blanks(cells, extent, notice)


def stated_boards(layout: str, box: Box | None) -> list[Board]:
    """The boards that a stated layout may mean."""
    if layout[1:2].isdigit():
        sides = [box[0] * box[1]] if box else [9, 6, 4]
        return [Board.multigrid(layout, side, box) for side in sides]
    return [board for name, board in _known() if layout and name.startswith(layout)]


def known_boards(rows: int) -> list[Board]:
    """Those with a name and so many rows."""
    return [board for _, board in _known() if board._extent[0] == rows]


@cache
def _known() -> list[tuple[str, Board]]:
    """Each named layout, and also turned over its diagonal where that makes another."""
    boards = [(name, Board.multigrid(name)) for name in LAYOUTS]
    turned = [(name, Board.multigrid([at[::-1] for at in it.grids])) for name, it in boards]
    return boards + [
        new for new, old in zip(turned, boards, strict=True) if new[1].grids != old[1].grids
    ]


def _could_be_multigrid(tokens: Sequence[object], width: int) -> bool:
    """Without gaps, only if it has no digit above 9. What is no digit at all is reported later."""
    if GAP in tokens or len(tokens) <= 100:
        return GAP in tokens
    others = {_symbol(it) for it in set(tokens)} - _UP_TO_NINE
    return len(others) < 3 and not any(alphabets.fits([it], max(width, 10)) for it in others)


def _symbol(token: object) -> str:
    return alphabets.symbol(token).replace("X", "").lstrip("0") if isinstance(token, str) else ""


def _strays(cells: Cells, board: Board) -> list[Position]:
    """The givens that lie where this board has no cell."""
    return [at for at, symbol in cells.items() if symbol and not board._has(*at)]


def _fits(cells: Cells, board: Board) -> bool:
    """The tenth grid of a clueless has no givens."""
    spread = (at for rule in board.extra_rules for at in rule.cells)
    return not _strays(cells, board) and not any(map(cells.get, spread))


def _only(boards: list[Board]) -> Board:
    if len(boards) > 1:
        names = listed([it._layout or "its mirror image" for it in boards])
        raise InputError(
            f"The blanks fit each of the layouts {names}. Put the right name above it."
        )
    return boards[0]


def _stated(cells: Cells, boards: list[Board]) -> Board:
    if len(boards) > 1 and (fitting := [it for it in boards if _fits(cells, it)]):
        return _only([it for it in fitting if it._layout] or fitting)
    if strays := _strays(cells, _only(boards[:1])):
        raise InputError(
            f"{strays[0]} holds {cells[strays[0]]}, but a {boards[0]} has no cell there."
        )
    return _only(boards)


def _by_blanks(
    cells: Cells, extent: tuple[int, int], notice: Callable[[str], None]
) -> Board | None:
    """A sparse square may be an ordinary grid that happens to have no digit above 9."""
    (rows, columns), givens = extent, {at: it for at, it in cells.items() if it}
    if rows == columns and len(givens) < 2 * rows:
        return None
    repeats = sum(len(givens) - len({(at[n], it) for at, it in givens.items()}) for n in (0, 1))
    fitting = [it for it in known_boards(rows) if it._extent == extent and _fits(cells, it)]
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


def _by_gaps(cells: Cells, stated: list[Board], box: Box | None) -> Board:
    for board in [*stated, *known_boards(max(cells).row)]:
        if board._positions == list(cells):
            return board
    side = box[0] * box[1] if box else shortest_run(cells)
    needed, possible = grids_in(cells, side, box)
    if not needed:
        raise InputError(f"The cells between the gaps are no whole grids. {_ADVICE}")
    if others := [str(it) for it in possible if it not in needed]:
        raise InputError(f"The gaps leave open whether a grid starts at {others[0]}. {_ADVICE}")
    return Board.multigrid(needed, side, box)


def grids_in(cells: Cells, side: int, box: Box | None = None) -> tuple[list[Position], ...]:
    """The corners of the grids that cover these cells, and of others that would fit their boxes.

    The first list is empty if no such grids cover just these cells.
    """
    if side < 4:
        return [], []
    squares = {it: set(_square(it, side)) for it in cells if _is_corner(it, side, cells)}
    squares = {it: square for it, square in squares.items() if square <= cells.keys()}
    needed = [
        corner
        for corner, square in squares.items()
        if square.difference(*(it for other, it in squares.items() if other != corner))
    ]
    height, width = box or squarest_box(side)
    aligned = [it for it in squares if (it.row - 1) % height == 0 == (it.column - 1) % width]
    return needed if positions_of(tuple({*needed, *aligned}), side) == list(cells) else [], aligned


def _is_corner(at: Position, side: int, cells: Cells) -> bool:
    ends = product((at.row, at.row + side - 1), (at.column, at.column + side - 1))
    return all(it in cells for it in ends)


def _square(corner: Position, side: int) -> Iterator[Position]:
    return (Position(corner.row + r, corner.column + c) for r in range(side) for c in range(side))


def shortest_run(cells: Cells) -> int:
    """Of cells side by side in a row or a column. In any usual layout, that is a grid's side."""
    lines = (sorted(cells), sorted(at[::-1] for at in cells))
    runs = (groupby(enumerate(it), lambda n: (n[1][0], n[1][1] - n[0])) for it in lines)
    return min(len(list(run)) for groups in runs for _, run in groups)
