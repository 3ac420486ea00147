"""Random killer cages for a full grid."""

from collections.abc import Iterable

from sudokulab.core.board import Board, Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.generator.chance import Chance
from sudokulab.generator.prover import Prover
from sudokulab.generator.request import Request
from sudokulab.generator.work import PER_CELL, Work
from sudokulab.rules import Cage

_LARGEST = 5

Layout = dict[int, frozenset[int]]  # the cage of each cell


def caged(request: Request, grid: Grid, chance: Chance, work: Work) -> Board:
    """The board with cages that cover it, and have its symmetry.

    Random cages seldom leave just one solution. If no given is wanted, a few are drawn again
    where another solution differs, until no other solution is left.
    """
    painter = _Painter(request, grid, chance)
    layout = painter.redrawn({cell: frozenset([cell]) for cell in request.board.cells}, [])
    rivals: list[Grid] = []
    while True:
        bare = Puzzle(request.board.with_rules(*_cages(layout, request.board, grid)))
        if request.target != 0 or not request.unique:
            return bare.board
        rival = Prover(bare, grid, work).other_solution(bare.givens, work.left)
        if rival is None:
            return bare.board
        rivals.append(rival)
        before = layout
        while any(_admits(layout, grid, it) for it in rivals):
            work.spend(PER_CELL * len(grid))
            layout = painter.redrawn(before, painter.near_a_difference(rival))


def _cages(layout: Layout, board: Board, grid: Grid) -> list[Cage]:
    return [
        Cage(tuple(map(board.position, sorted(cage))), sum(grid[cell] for cell in cage))
        for cage in dict.fromkeys(layout.values())
    ]


def _admits(layout: Layout, grid: Grid, rival: Grid) -> bool:
    return not any(sum(grid[cell] - rival[cell] for cell in cage) for cage in layout.values())


class _Painter:
    """Draws layouts for one grid."""

    def __init__(self, request: Request, grid: Grid, chance: Chance) -> None:
        self._partner, self._grid, self._chance = request.partner, grid, chance
        board = request.board
        self._neighbours = [
            (cell, board.cell(at.row + down, at.column + across))
            for down, across in [(0, 1), (1, 0)]
            for cell, at in enumerate(board.positions)
            if board.has_cell(at.row + down, at.column + across)
        ]

    def near_a_difference(self, rival: Grid) -> tuple[int, int]:
        """Two neighbours, in at least one of which the rival differs."""
        pairs = [it for it in self._neighbours if any(rival[c] != self._grid[c] for c in it)]
        return pairs[int(self._chance.order(len(pairs))[0])]

    def redrawn(self, layout: Layout, cells: Iterable[int]) -> Layout:
        """Break up these cells' cages. Then, in random order, lone cells join their neighbours."""
        loose = [member for cell in cells for member in layout[cell]]
        layout = layout | {it: frozenset([it]) for it in [*loose, *map(self._partner, loose)]}
        for index in self._chance.order(len(self._neighbours)):
            first, second = (layout[cell] for cell in self._neighbours[index])
            if min(len(first), len(second)) == 1:
                joined = first | second
                image = frozenset(map(self._partner, joined))
                cages = [joined | image] if joined & image else [joined, image]
                if all(len({self._grid[c] for c in it}) == len(it) <= _LARGEST for it in cages):
                    layout |= {cell: cage for cage in cages for cell in cage}
        return layout
