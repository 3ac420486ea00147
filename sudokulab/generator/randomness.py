"""Draw random orders and full grids, with random numbers that depend on no library's version.

A full grid needs no search. Which band gives a digit to which column of a stack, and then which
row of a band gives it to which column, are each a split of a regular bipartite graph into perfect
matchings. By Konig's theorem there always is one, and every grid can come about in this way.
Some come about more often than others. A random walk among grids lessens that, and for Latin
squares Jacobson and Matthews' chain removes it. All of this is in one file, since Numba's cache
watches only the file that defines a function.
"""

from functools import cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from sudokulab.backends.handwritten.jit import announcing, compiled, inner
from sudokulab.core.board import Box, Grid

Numbers = NDArray[np.int64]

_WORD = 0xFFFFFFFF
_SWAPS = 20  # swaps in the random walk, for each row and column
_LEAST_VISITS = 200  # of proper squares in the chain, which otherwise visits one for each cell


class Randomness:
    """The randomness of one attempt. It depends on the seed and the attempt's number alone."""

    def __init__(self, seed: int, number: int) -> None:
        _prepare()
        digest = blake2b(f"{seed:x} {number}".encode(), digest_size=16).digest()
        self._state = np.frombuffer(digest, "<u4").astype(np.int64)

    def order(self, size: int) -> Numbers:
        """The numbers below `size`, shuffled."""
        return _order(self._state, size)

    def grid(self, box: Box) -> Grid:
        """A full grid for the classic board with this box."""
        grid = _grid(self._state, *box)
        _walk(self._state, grid, *box)
        return tuple(grid.tolist())

    def latin_square(self, side: int) -> Grid:
        """A Latin square, each with the same chance."""
        _prepare_chain()
        square = _grid(self._state, 1, side) - 1
        _chain(self._state, square.reshape(side, side), max(side * side, _LEAST_VISITS))
        return tuple((square + 1).tolist())

    def balanced_order(self, side: int) -> Numbers:
        """The cells in a random order, of which every start is even over the rows and columns.

        It lists the cells of a Latin square digit by digit.
        """
        square, cells = np.array(self.latin_square(side)), self.order(side * side)
        return cells[np.argsort(square[cells], kind="stable")]


@cache
def _prepare() -> None:
    state = np.ones(4, np.int64)
    with announcing("the generator"):
        _walk(state, _grid(state, 1, 1), 1, 1)


@cache
def _prepare_chain() -> None:
    with announcing("the chain of Latin squares"):
        _chain(np.ones(4, np.int64), np.zeros((1, 1), np.int64), 0)


@inner
def _below(state: Numbers, bound: int) -> int:
    """One step of Blackman and Vigna's xoshiro128**, scaled to a number below `bound`."""
    word = state[1] * 5 & _WORD
    word = (word << 7 | word >> 25) * 9 & _WORD
    carried = state[1] << 9 & _WORD
    state[2] ^= state[0]
    state[3] ^= state[1]
    state[1] ^= state[2]
    state[0] ^= state[3]
    state[2] ^= carried
    state[3] = (state[3] << 11 | state[3] >> 21) & _WORD
    return int(word * bound >> 32)


@compiled
def _order(state: Numbers, size: int) -> Numbers:
    order = np.empty(size, np.int64)
    for index in range(size):
        other = _below(state, index + 1)
        order[index] = order[other]
        order[other] = index
    return order


@inner
def _split(state: Numbers, edges: Numbers) -> None:
    """Split a regular bipartite graph into random perfect matchings, in place.

    Row n of `edges` lists the neighbours of node n. Afterwards each column is a perfect matching.

    Each augmenting path is a random walk without its loops (Goel, Kapralov and Khanna).
    """
    size, degree = edges.shape
    owner, last = np.empty(size, np.int64), np.empty(size, np.int64)
    for matching in range(degree):
        owner[:] = -1
        for start in _order(state, size):
            node = start
            while node >= 0:
                last[node] = matching + _below(state, degree - matching)
                node = owner[edges[node, last[node]]]
            node = start
            while node >= 0:
                target = edges[node, last[node]]
                edges[node, last[node]] = edges[node, matching]
                edges[node, matching] = target
                owner[target], node = node, owner[target]


@compiled
def _grid(state: Numbers, height: int, width: int) -> Numbers:
    side = height * width  # There are `height` stacks and `width` bands.
    columns = np.empty((width, side, height), np.int64)  # by band, digit and stack
    slots = np.empty((side, width), np.int64)  # A column has `height` slots in every band.
    for stack in range(height):
        for column in range(width):
            for place, digit in enumerate(_order(state, side)):
                slots[digit, column] = column * height + place // width
        _split(state, slots)
        for band in range(width):
            for digit in range(side):
                columns[band, digit, stack] = stack * width + slots[digit, band] // height
    grid = np.empty(side * side, np.int64)
    for band in range(width):
        _split(state, columns[band])
        for digit in range(side):
            for row in range(height):
                grid[(band * height + row) * side + columns[band, digit, row]] = digit + 1
    return grid


@compiled
def _walk(state: Numbers, grid: Numbers, height: int, width: int) -> None:
    """Swap two rows of a band, or two columns of a stack, along one cycle of their digits.

    A swap is as likely as the one that undoes it, so the walk tends to equal chances.
    """
    side = height * width
    place_of = np.empty(side + 1, np.int64)
    for swap in range(2 * _SWAPS * side):
        group, across, along = (height, side, 1) if swap % 2 else (width, 1, side)
        line = _below(state, side)
        first, second = line * across, (line - line % group + _below(state, group)) * across
        for place in range(0, side * along, along):
            place_of[grid[first + place]] = place
        start = place = _below(state, side) * along
        while True:
            digit = grid[second + place]
            grid[second + place], grid[first + place] = grid[first + place], digit
            place = place_of[digit]
            if place == start:
                break


@compiled
def _chain(state: Numbers, symbol_at: Numbers, visits: int) -> None:
    """Run Jacobson and Matthews' chain (1996) on a Latin square of the symbols from 0, in place.

    The square is a cube by row, column and symbol, with a 1 in every line and 0 elsewhere. A move
    adds 1 at a corner of a box in the cube, and -1 and 1 in turn at its other corners. If the far
    corner falls to -1, each line through it has two 1s, and the next move starts there.

    The proper squares that the chain visits are uniform in the limit. The first proper square after
    a fixed number of moves is not, so it is the visits that are counted.
    """
    side = len(symbol_at)
    column_of, row_of = np.empty_like(symbol_at), np.empty_like(symbol_at)
    for row in range(side):
        for column in range(side):
            column_of[row, symbol_at[row, column]] = column
            row_of[column, symbol_at[row, column]] = row
    for _ in range(visits):
        row, column, symbol = _below(state, side), _below(state, side), _below(state, side)
        far_row, far_column = row_of[column, symbol], column_of[row, symbol]
        far_symbol = symbol_at[row, column]
        # Each of the three lines through the corner keeps a 1 here.
        kept_row, kept_column, kept_symbol = row, column, symbol
        while True:
            symbol_at[row, column] = kept_symbol
            column_of[row, symbol], row_of[column, symbol] = kept_column, kept_row
            symbol_at[row, far_column] = symbol_at[far_row, column] = far_symbol
            column_of[row, far_symbol] = column_of[far_row, symbol] = far_column
            row_of[column, far_symbol] = row_of[far_column, symbol] = far_row
            if symbol_at[far_row, far_column] == far_symbol:
                symbol_at[far_row, far_column] = symbol
                column_of[far_row, far_symbol], row_of[far_column, far_symbol] = column, row
                break
            rows = _shuffled_pair(state, row, row_of[far_column, far_symbol])
            columns = _shuffled_pair(state, column, column_of[far_row, far_symbol])
            symbols = _shuffled_pair(state, symbol, symbol_at[far_row, far_column])
            row, column, symbol = far_row, far_column, far_symbol
            (far_row, kept_row), (far_column, kept_column) = rows, columns
            far_symbol, kept_symbol = symbols


@inner
def _shuffled_pair(state: Numbers, first: int, second: int) -> tuple[int, int]:
    return (first, second) if _below(state, 2) else (second, first)
