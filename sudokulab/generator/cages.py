"""Cover a full grid with random killer cages."""

from collections.abc import Iterable

from sudokulab.core.board import Board, Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.generator.prover import Prover
from sudokulab.generator.randomness import Randomness
from sudokulab.generator.request import Request
from sudokulab.generator.work import PER_CELL, Work
from sudokulab.rules import Cage

_LARGEST = 5

Layout = dict[int, frozenset[int]]  # the cage of each cell


def caged(request: Request, grid: Grid, randomness: Randomness, work: Work) -> Board:
    """The board with cages that cover it, and have its symmetry.

    Random cages seldom leave just one solution. If no given is wanted, a few are drawn again
    where another solution differs, until no other solution is left.
    """
    drawer = _CageDrawer(request, grid, randomness)
    layout = drawer.redrawn({cell: frozenset([cell]) for cell in request.board.cells}, [])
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
        while any(_admits(layout, grid, other) for other in rivals):
            work.spend(PER_CELL * len(grid))
            layout = drawer.redrawn(before, drawer.near_a_difference(rival))


def _cages(layout: Layout, board: Board, grid: Grid) -> list[Cage]:
    return [
        Cage(tuple(map(board.position, sorted(cage))), sum(grid[cell] for cell in cage))
        for cage in dict.fromkeys(layout.values())
    ]


def _admits(layout: Layout, grid: Grid, rival: Grid) -> bool:
    """Whether the rival solution has the same cage sums as the grid."""
    return not any(sum(grid[cell] - rival[cell] for cell in cage) for cage in layout.values())


class _CageDrawer:
    """Draws random layouts of cages for one grid."""

    def __init__(self, request: Request, grid: Grid, randomness: Randomness) -> None:
        self._partner, self._grid, self._randomness = request.partner, grid, randomness
        board = request.board
        self._neighbours = [
            (cell, board.cell(at.row + down, at.column + across))
            for down, across in [(0, 1), (1, 0)]
            for cell, at in enumerate(board.positions)
            if board.has_cell(at.row + down, at.column + across)
        ]

    def near_a_difference(self, rival: Grid) -> tuple[int, int]:
        """Two neighbours, in at least one of which the rival differs."""
        pairs = [
            pair
            for pair in self._neighbours
            if any(rival[cell] != self._grid[cell] for cell in pair)
        ]
        return pairs[int(self._randomness.order(len(pairs))[0])]

    def redrawn(self, layout: Layout, cells: Iterable[int]) -> Layout:
        """Break up these cells' cages. Then, in random order, lone cells join their neighbours."""
        loose = [member for cell in cells for member in layout[cell]]
        layout = layout | {cell: frozenset([cell]) for cell in [*loose, *map(self._partner, loose)]}
        for index in self._randomness.order(len(self._neighbours)):
            first, second = (layout[cell] for cell in self._neighbours[index])
            if min(len(first), len(second)) == 1:
                joined = first | second
                image = frozenset(map(self._partner, joined))
                cages = [joined | image] if joined & image else [joined, image]
                if all(map(self._is_valid, cages)):
                    layout |= {cell: cage for cage in cages for cell in cage}
        return layout

    def _is_valid(self, cage: frozenset[int]) -> bool:
        """Whether the cage is small enough and repeats no digit."""
        return len({self._grid[cell] for cell in cage}) == len(cage) <= _LARGEST
