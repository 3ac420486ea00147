"""A plain backtracking solver for any rules, against which the other solvers are cross-checked.

It shares no code with them, so that one fault cannot give the same wrong answer on both sides.

Each cell's candidates are a bit mask, with digit d at bit d - 1. Singles and the rules narrow
them, and then the search branches on the cell with the fewest candidates.
"""

from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.core.board import Grid
from sudokulab.core.puzzle import Puzzle
from sudokulab.rules import AllDifferent


class Reference(Backend):
    """Plain backtracking, short enough to be checked by reading."""

    name = "reference"

    def provenance(self) -> tuple[str, str]:
        return "Python", "nothing"

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        search = _Search(puzzle, run)
        cells = puzzle.board.cells
        start = [sum(1 << digit - 1 for digit in puzzle.allowed(cell)) for cell in cells]
        stack = [(start, [cell for cell, mask in enumerate(start) if mask.bit_count() == 1])]
        nodes = backtracks = 0
        try:
            while stack:
                candidates, placed = stack.pop()
                nodes += 1
                if not search.propagate(candidates, placed):
                    backtracks += 1
                    continue
                undecided = [(m.bit_count(), c) for c, m in enumerate(candidates) if m & (m - 1)]
                if not undecided:
                    yield _grid(candidates)
                    continue
                _, cell = min(undecided)
                for bit in reversed(_bits(candidates[cell])):
                    stack.append(([*candidates[:cell], bit, *candidates[cell + 1 :]], [cell]))
        finally:
            run.counters = {"nodes": nodes, "guesses": nodes - 1, "backtracks": backtracks}


class _Search:
    """The rules of one board, arranged for propagation."""

    def __init__(self, puzzle: Puzzle, run: Run) -> None:
        board = puzzle.board
        self.run = run
        self.every_digit = (1 << board.side) - 1
        self.units = board.units
        self.others = [(r, cells) for r, cells in board.scopes if type(r) is not AllDifferent]
        self.regions_of: list[list[tuple[int, ...]]] = [[] for _ in board.cells]
        for rule, cells in board.scopes:
            if type(rule) is AllDifferent:
                for cell in cells:
                    self.regions_of[cell].append(cells)

    def propagate(self, candidates: list[int], placed: list[int]) -> bool:
        """Narrow the candidates to a fixed point. Each method here returns False at a dead end."""
        while True:
            self.run.check_time()
            if not (self.naked_singles(candidates, placed) and self.hidden(candidates, placed)):
                return False
            if not placed and not self.other_rules(candidates, placed):
                return False
            if not placed:
                return all(candidates)

    def naked_singles(self, candidates: list[int], placed: list[int]) -> bool:
        """Eliminate each digit in `placed` from its cell's peers, until no new single appears."""
        while placed:
            cell = placed.pop()
            bit = candidates[cell]
            for region in self.regions_of[cell]:
                for peer in region:
                    if candidates[peer] & bit and peer != cell:
                        left = candidates[peer] = candidates[peer] ^ bit
                        if not left:
                            return False
                        if not left & (left - 1):
                            placed.append(peer)
        return True

    def hidden(self, candidates: list[int], placed: list[int]) -> bool:
        """Place each digit that has one cell left in a unit."""
        for unit in self.units:
            once = twice = 0
            for cell in unit:
                twice |= once & candidates[cell]
                once |= candidates[cell]
            if once != self.every_digit:
                return False
            for cell in unit:
                alone = candidates[cell] & ~twice
                if alone & (alone - 1):
                    return False
                if alone and alone != candidates[cell]:
                    candidates[cell] = alone
                    placed.append(cell)
        return True

    def other_rules(self, candidates: list[int], placed: list[int]) -> bool:
        """Eliminate each candidate that a rule does not allow, given the digits placed so far."""
        for rule, cells in self.others:
            values = list(_grid([candidates[cell] for cell in cells]))
            if not (rule.allows(values) if 0 in values else rule.holds(values)):
                return False
            for index, cell in enumerate(cells):
                if values[index]:
                    continue
                for bit in _bits(candidates[cell]):
                    self.run.check_time()
                    if not rule.allows([*values[:index], bit.bit_length(), *values[index + 1 :]]):
                        candidates[cell] ^= bit
                if not candidates[cell]:
                    return False
                if candidates[cell].bit_count() == 1:
                    placed.append(cell)
        return True


def _bits(mask: int) -> list[int]:
    return [1 << index for index in range(mask.bit_length()) if mask >> index & 1]


def _grid(candidates: list[int]) -> Grid:
    return tuple(0 if mask & (mask - 1) else mask.bit_length() for mask in candidates)
