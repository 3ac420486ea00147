"""The state of a search or a deduction: the digits placed and each cell's candidates, with undo."""

from sudokulab.core.masks import mask_of
from sudokulab.core.puzzle import Puzzle


class Marks:
    """Pencil marks as bit masks, with digit d at bit d - 1. A filled cell has no candidates."""

    def __init__(self, puzzle: Puzzle) -> None:
        board = self.board = puzzle.board
        self.digits = [0] * len(board.cells)
        self.candidates = [(1 << board.side) - 1] * len(board.cells)
        self.placed = [0] * len(board.units)  # the digits that each unit holds
        self._trail: list[tuple[int, int]] = []  # each changed cell, with its candidates before
        for cell, digits in enumerate(puzzle.candidates or ()):
            self.candidates[cell] = mask_of(digits)
        for cell in puzzle.given_cells:
            self.place(cell, puzzle.givens[cell])
            self._trail.clear()

    def place(self, cell: int, digit: int) -> None:
        """Put a digit in a cell, and eliminate it from the cell's peers."""
        bit, candidates, trail = 1 << digit - 1, self.candidates, self._trail
        trail.append((cell, candidates[cell]))
        self.digits[cell], candidates[cell] = digit, 0
        for unit in self.board.units_of[cell]:
            self.placed[unit] |= bit
            for peer in self.board.units[unit]:
                if candidates[peer] & bit:
                    trail.append((peer, candidates[peer]))
                    candidates[peer] ^= bit

    def eliminate(self, cell: int, digit: int) -> None:
        """Remove a candidate from a cell, if the cell still has it."""
        if self.candidates[cell] >> digit - 1 & 1:
            self._trail.append((cell, self.candidates[cell]))
            self.candidates[cell] ^= 1 << digit - 1

    def checkpoint(self) -> int:
        """The length of the trail, to pass to `undo` later."""
        return len(self._trail)

    def removed_since(self, checkpoint: int) -> dict[int, int]:
        """For each cell that changed, the candidates that it lost."""
        before = dict(reversed(self._trail[checkpoint:]))
        return {cell: mask ^ self.candidates[cell] for cell, mask in before.items()}

    def undo(self, checkpoint: int) -> None:
        """Take back every change since the checkpoint."""
        for cell, candidates in reversed(self._trail[checkpoint:]):
            self.candidates[cell] = candidates
            if digit := self.digits[cell]:
                self.digits[cell] = 0
                for unit in self.board.units_of[cell]:
                    self.placed[unit] ^= 1 << digit - 1
        del self._trail[checkpoint:]

    def empty_cells(self) -> list[int]:
        """The cells that hold no digit yet, in reading order."""
        return [cell for cell, digit in enumerate(self.digits) if not digit]
