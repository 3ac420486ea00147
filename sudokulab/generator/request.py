"""Check the generator's options, fill in their defaults, and hold them as a `Request`."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from numbers import Real
from typing import Any

from sudokulab.core.board import Board, Box, Cells, a_board
from sudokulab.core.errors import RefusedError, UsageError, require_positive, unknown
from sudokulab.formats.read import parse_box
from sudokulab.generator.work import MILLION

SYMMETRIES = ("rotational", "mirror")
LEVELS = ("singles", "subsets", "search")

_MINIMAL_UP_TO = 12
_BARE_KILLERS_UP_TO = 9
_LEAST_MARGIN = 7  # givens
# Thinning leaves about 36% of a 16x16, and more of any larger grid.
_LARGE_FROM, _LEAST_SHARE_IF_LARGE = 16, 0.3
_FEWEST_GIVENS = {4: 4, 6: 8, 9: 17}  # by side, for the usual boxes: each found by exhaustion


@dataclass(frozen=True)
class Request:
    """The checked options. `givens` is an exact number or None, and `budget` is in steps."""

    board: Board
    seed: int
    count: int
    jobs: int
    symmetry: str | None
    level: str | None
    givens: int | None
    minimal: bool
    unique: bool  # If false, the givens are a plain sample of a full grid.
    unsolvable: bool
    killer: bool
    budget: int
    latin: bool  # Full grids come from the chain of Latin squares.
    balanced: bool

    def partner(self, cell: int) -> int:
        """The cell that the symmetry pairs with this one, which may be itself."""
        return _partner(self.board, self.symmetry, cell)

    @cached_property
    def orbits(self) -> list[Cells]:
        """The cells in groups that are given or blank together."""
        pairs = ((cell, self.partner(cell)) for cell in self.board.cells)
        return [(a,) if a == b else (a, b) for a, b in pairs if a <= b]

    @cached_property
    def orbit_size(self) -> int:
        """The size of most orbits."""
        return max(map(len, self.orbits))

    @cached_property
    def target(self) -> int | None:
        """How many givens to leave. A near miss aims lower, as it then gains an orbit."""
        return None if self.givens is None else self.givens - self.unsolvable * self.orbit_size

    @cached_property
    def reach(self) -> int | None:
        """The most givens that a typical attempt may leave while a lucky one could meet the target.

        The margin is six standard deviations or more. Cages and symmetry spread the counts.
        """
        if self.target is None:
            return None
        margin = (_LEAST_MARGIN + isqrt(self.target)) * (3 if self.killer else 1)
        return self.target + (margin * 3 // 2 if self.symmetry else margin)

    @cached_property
    def in_lanes(self) -> bool:
        """Whether `simd` can do the thinning."""
        return self.unique and not self.killer and self.board == Board.classic(9)


def _partner(board: Board, symmetry: str | None, cell: int) -> int:
    if not symmetry:
        return cell
    (rows, columns), (row, column) = board.extent, board.position(cell)
    image = row if symmetry == "mirror" else rows + 1 - row, columns + 1 - column
    if not board.has_cell(*image):
        extra = " with these extra cells" if board.extra_cells else ""
        raise UsageError(f"A {board}{extra} has no {symmetry} symmetry.")
    return board.cell(*image)


def board_of(size: int | None, box: Box | str | None, board: Board | None, latin: bool) -> Board:
    """The board that these options describe. Options that are given must agree."""
    shape = None if box == "none" else parse_box(box)
    if size is not None:
        require_positive("size", size)
    if board is None:
        side = int(size or (shape[0] * shape[1] if shape else 9))
        return Board.classic(side, shape or ((1, side) if latin else None))
    if not isinstance(board, Board):
        raise UsageError(f"board must be a Board, such as puzzle.board, not {board!r}.")
    if size not in (None, board.side) or shape not in (None, board.box):
        raise UsageError(f"The size or box does not fit the board, which is {a_board(board.side)}.")
    return board


def make_requests(
    board: Board, seed: int | None, count: int, jobs: int, *, fill: Any, **options: Any
) -> list[Request]:
    """One request, or one for each of several fills. Each takes the next seed, for other grids."""
    fills = list(fill) if isinstance(fill, Iterable) and not isinstance(fill, str) else [fill]
    if not fills:
        raise UsageError("fill needs at least one share.")
    seeds = enumerate(fills, _seed(seed))
    return [_request(board, seed, count, jobs, fill=fill, **options) for seed, fill in seeds]


def _request(
    board: Board,
    seed: int,
    count: int,
    jobs: int,
    *,
    symmetry: str | None,
    level: str | None,
    givens: int | None,
    minimal: bool | None,
    fill: float | None,
    unsolvable: bool,
    killer: bool,
    budget: int | None,
    latin: bool,
    balanced: bool,
) -> Request:
    """Raise UsageError for what is known to be impossible before any work."""
    require_positive("count", count)
    require_positive("jobs", jobs)
    for kind, name, known in [("symmetry", symmetry, SYMMETRIES), ("level", level, LEVELS)]:
        if name is not None and name not in known:
            raise unknown(kind, name, known)
    _check_board(board, killer, latin)
    if balanced:
        _check_balanced(board, fill, symmetry)
    if killer and board.lowest != 1:
        board = replace(board, lowest=1)
    if budget is None:
        budget = min(max(len(board.cells), 100), 2500)
    require_positive("budget", budget)
    unpaired = [cell for cell in board.cells if _partner(board, symmetry, cell) == cell]
    step = 1 if unpaired else 2
    needs_givens = killer and level in ("singles", "subsets")
    if fill is not None:
        others = {"level": level, "givens": givens, "minimal": minimal or None}
        _check_fill(fill, others | {"unsolvable": unsolvable or None})
        givens = step * round(float(fill) * len(board.cells) / step)
    elif givens is not None:
        _check_givens(givens, board, step)
    elif killer and board.side <= _BARE_KILLERS_UP_TO and not (needs_givens or unsolvable):
        givens = 0
    if minimal is None:
        minimal = board.side <= _MINIMAL_UP_TO and not (givens or needs_givens or fill is not None)
    request = Request(
        board,
        seed,
        count,
        jobs,
        symmetry,
        level,
        None if givens is None else int(givens),
        bool(minimal),
        fill is None,
        bool(unsolvable),
        bool(killer),
        int(budget) * MILLION,
        bool(latin),
        bool(balanced),
    )
    _check_enough_givens(request)
    _check_large_board(request)
    return request


def _seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(10**9)  # short enough to type
    if not hasattr(seed, "__index__"):
        raise UsageError(f"seed must be a whole number, not {seed!r}.")
    return int(seed)


def _check_board(board: Board, killer: bool, latin: bool) -> None:
    if board.side < 4:
        raise UsageError(f"The smallest board to generate on is 4x4, not {board}.")
    if killer and (board.is_revalued or board.extra_cells):
        raise UsageError("Cages are generated only for digits from 1, and without extra cells.")
    if latin and not (1 in board.box and board.has_usual_boxes):
        raise UsageError("latin makes squares without boxes or regions, but this board has some.")


def _check_balanced(board: Board, fill: float | None, symmetry: str | None) -> None:
    if fill is None:
        raise UsageError("balanced spreads the holes that fill leaves, so it needs fill.")
    if symmetry:
        raise UsageError("balanced does not go with symmetry.")
    if board.is_multigrid or board.extra_cells:
        raise UsageError("balanced needs a board that is one square grid.")


def _check_fill(fill: object, others: dict[str, object]) -> None:
    if not (isinstance(fill, Real) and 0 <= float(fill) <= 1):
        raise UsageError(f"fill is a share from 0 to 1, as in 0.45, not {fill!r}.")
    if used := [name for name, value in others.items() if value is not None]:
        raise UsageError(f"fill keeps cells without solving, so it does not go with {used[0]}.")


def _check_givens(givens: int, board: Board, step: int) -> None:
    if not hasattr(givens, "__index__") or not 0 <= givens <= len(board.cells):
        raise UsageError(
            f"givens must be a whole number from 0 to {len(board.cells)}, not {givens!r}."
        )
    if givens % step:
        raise UsageError(f"On this {board} symmetry pairs every cell, so givens is even.")


def _check_enough_givens(request: Request) -> None:
    board, fewest = request.board, 0
    if request.target is None or not request.unique:
        return
    if not request.killer and board.treats_digits_alike:
        fewest = board.side - 1  # Two digits that are never given could trade places.
        if board.is_classic and min(board.box) > 1:
            fewest = _FEWEST_GIVENS.get(board.side, fewest)
    if request.target < fewest and request.unsolvable:
        least = fewest + request.orbit_size
        raise UsageError(f"A near miss adds to a unique puzzle, so it has {least} givens or more.")
    if request.target < fewest:
        raise UsageError(
            f"No {board} puzzle with {request.givens} givens has a unique solution: "
            f"it takes at least {fewest}."
        )


def _check_large_board(request: Request) -> None:
    """Refuse far too few givens at once, since each attempt on a large board takes long."""
    board = request.board
    if request.givens is None or not request.unique or request.killer:
        return
    if board.side >= _LARGE_FROM and board == board.plain:
        in_one_grid = sum(len(units) <= 3 for units in board.units_of)
        if request.givens < (fewest := int(_LEAST_SHARE_IF_LARGE * in_one_grid)):
            raise RefusedError(
                f"{request.givens:,} givens are out of reach: removing givens from a full {board} "
                f"leaves well over {fewest:,}. Ask for more, or leave the number open."
            )
