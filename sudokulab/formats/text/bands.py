"""Join short paragraphs into one grid, when blank lines separate its bands or rows."""

from sudokulab.formats.text.grids import width_of
from sudokulab.formats.text.rows import Row


class Bands:
    """Consecutive short paragraphs, which are read together so that a missing row is noticed."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._heights: list[int] = []
        self._width = self._gap = 0

    def continued_by(self, paragraph: list[Row]) -> bool:
        """Whether a paragraph is the next band: as wide, as short, and after no larger a gap."""
        if not self.rows or len(paragraph) >= (width := width_of(paragraph)):
            return False
        widest = max(width, *(len(row.cells) for row in self.rows[:64]))
        if width != self._width and not (len(paragraph) == 3 and width % 3 == 0 and widest >= 15):
            return False  # Only the bands of a multigrid differ in width.
        return len(self._heights) == 1 or self._gap_to(paragraph) <= self._gap

    def add(self, paragraph: list[Row]) -> None:
        """Append a paragraph as the next band."""
        if len(self._heights) == 1:
            self._gap = self._gap_to(paragraph)
        paragraph[0].after_border = True
        self.rows += paragraph
        self._heights.append(len(paragraph))
        self._width = width_of(paragraph)

    def are_uneven(self) -> bool:
        """Whether the bands differ in height and exceed one grid, so no grid's start is certain."""
        return len(set(self._heights)) > 1 and len(self.rows) > self._width

    def _gap_to(self, paragraph: list[Row]) -> int:
        return paragraph[0].line.number - self.rows[-1].line.number
