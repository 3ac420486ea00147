"""Equivalent puzzles: a random one, and the one that stands for them all.

A classic puzzle becomes a coloured graph whose isomorphisms are just the symmetries of Sudoku. A
canonical labelling of that graph, by BLISS (Junttila and Kaski, 2007), then orders the bands,
stacks, lines and digits in the same way for every puzzle of a class.
"""

from collections.abc import Sequence
from operator import index
from random import Random
from typing import Any, NamedTuple

from sudokulab.core.arguments import typed
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.shuffle import Shuffle
from sudokulab.formats.read import PuzzleLike, parse

_DIGIT, _AXIS, _GROUP, _LINE, _CELL = range(5)  # the colours of the vertices


@typed
def shuffled(puzzle: PuzzleLike, seed: int | None = None) -> Puzzle:
    """A random equivalent puzzle, with other digits and its bands, stacks and lines permuted.

    It may be transposed if the boxes are square. A variant's rules move with their cells, and it
    keeps its digits if a rule depends on their values. The same seed gives the same shuffle.
    """
    puzzle = parse(puzzle)
    random = Random(None if seed is None else index(seed))
    return Shuffle.drawn(puzzle.board, random).apply(puzzle)


@typed
def canonical(puzzle: PuzzleLike) -> Puzzle:
    """The puzzle that stands for all those that are equivalent to this one.

    Two classic puzzles have the same result just when one is the other with its digits relabelled,
    its bands, stacks and the lines within them permuted, or transposed. Raises RefusedError for a
    variant. It needs the extra [symmetry].
    """
    puzzle = parse(puzzle)
    _require_classic(puzzle.board)
    side = puzzle.board.side
    graph = _Graph()
    # Along the first axis are the rows, in bands, and along the second the columns, in stacks.
    sizes = (1, 1) if 1 in puzzle.board.box else puzzle.board.box
    axes = [_add_axis(graph, side, size) for size in sizes]
    digits = [graph.add(_DIGIT) for _ in range(side)]
    _add_cells(graph, puzzle, axes, digits)
    label = graph.canonical_labels()

    rows, columns = (axis.lines_in_order(label) for axis in axes)
    if (sizes[0], label[axes[0].vertex]) < (sizes[1], label[axes[1].vertex]):
        cells = [row * side + column for row in rows for column in columns]
    else:
        cells = [row * side + column for column in columns for row in rows]
    ranks = sorted(label[digit] for digit in digits)
    renamed = [0, *(ranks.index(label[digit]) + 1 for digit in digits)]
    board = Board.classic(side, (min(puzzle.board.box), max(puzzle.board.box)))
    bare = Puzzle(puzzle.board, puzzle.givens, puzzle.candidates)
    return Shuffle(board, cells, renamed).apply(bare)


def load_igraph() -> Any:
    """The library, or a UsageError that says how to install it."""
    try:
        import igraph
    except ImportError:
        advice = "install sudokulab with the extra [symmetry], or `pip install igraph`"
        raise UsageError(f"Telling equivalent puzzles needs igraph: {advice}.") from None
    return igraph


class _Graph:
    """An undirected graph whose vertices have colours."""

    def __init__(self) -> None:
        self._colours: list[int] = []
        self._edges: list[tuple[int, int]] = []

    def add(self, colour: int, *neighbours: int) -> int:
        """Add a vertex, and return its number."""
        vertex = len(self._colours)
        self._colours.append(colour)
        self._edges += [(vertex, neighbour) for neighbour in neighbours]
        return vertex

    def canonical_labels(self) -> dict[int, int]:
        """Each vertex's number in a relabelled graph that is the same for all isomorphic ones."""
        graph = load_igraph().Graph(len(self._colours), self._edges)
        order = graph.canonical_permutation(color=self._colours)
        return {vertex: label for label, vertex in enumerate(order)}


class _Axis(NamedTuple):
    """The vertices of the rows or of the columns: one for all, and each line's group and own."""

    vertex: int
    groups: list[int]
    lines: list[int]

    def lines_in_order(self, label: dict[int, int]) -> list[int]:
        """The numbers of the lines, by the label of their band or stack and then by their own."""
        pairs = zip(self.groups, self.lines, strict=True)
        keys = [(label[group], label[line]) for group, line in pairs]
        return sorted(range(len(keys)), key=keys.__getitem__)


def _add_axis(graph: _Graph, side: int, group_size: int) -> _Axis:
    """Both axes have the same colours, so they trade places if their groups have one size."""
    vertex = graph.add(_AXIS)
    distinct = [graph.add(_GROUP, vertex) for _ in range(side // group_size)]
    groups = [distinct[line // group_size] for line in range(side)]
    return _Axis(vertex, groups, [graph.add(_LINE, group) for group in groups])


def _add_cells(graph: _Graph, puzzle: Puzzle, axes: Sequence[_Axis], digits: list[int]) -> None:
    """Join each cell to its row, its column and the digits that it allows, unless it allows all."""
    side, (rows, columns) = puzzle.board.side, (axis.lines for axis in axes)
    for cell in puzzle.board.cells if puzzle.candidates else puzzle.given_cells:
        if len(allowed := [digits[digit - 1] for digit in puzzle.allowed(cell)]) < side:
            graph.add(_CELL, rows[cell // side], columns[cell % side], *allowed)


def _require_classic(board: Board) -> None:
    if board.is_classic:
        return
    if board.is_multigrid:
        cause = f"is a {board}"
    elif board.extra_rules:
        cause = f"has the rule {board.extra_rules[0]}"
    elif board.extra_cells:
        cause = "has cells outside the grid"
    elif board.regions and not set(board.regions) <= set(board.plain.regions):
        cause = "has the regions of a jigsaw"
    elif lacking := board.differences_from_plain()["without"]:
        cause = f"lacks {lacking[0]}"
    else:
        return
    raise RefusedError(f"Only a classic puzzle has a canonical form, and this one {cause}.")
