"""Read plain text line by line, keeping track of what its titles and comments have stated.

A one-line puzzle is yielded at once. The rows of grids are collected until some other line follows.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.answers import ANSWER_TITLE, keeps_givens
from sudokulab.formats.coordinates import order_in
from sudokulab.formats.draft import Draft, RegionMap
from sudokulab.formats.guess import paragraphs
from sudokulab.formats.guess.lines import Line, cells_of_record, classify
from sudokulab.formats.links import LINK, is_whole_line, read_link
from sudokulab.formats.reading import Block, Entry, Items, Reading, digits_of
from sudokulab.formats.source import MAX_TEXT, TOO_LONG
from sudokulab.formats.statements import Statements


class TextReader:
    """The state between lines. `reading` has the statements, and `line` is the last line read."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.line = reading, 0
        self._open: list[Line] = []  # the rows, borders and blank lines that are not read yet
        self._used_unread: tuple[str, ...] = ()  # `stated.unread` as it was at the last entry
        self._unused_rule = 0  # the line of a rule that no puzzle has followed yet
        self._previous: Entry | None = None
        self._held: list[Puzzle] = []  # the last grid, since a map of its regions may follow
        self._answer_follows = False
        self._has_whole_link = False  # Below one, even a short ISS string is a puzzle.

    def feed(self, lines: str) -> Items:
        """The entries that these whole lines complete."""
        if len(self._open) > 100:
            yield from self._read_open(is_final=False)
        yield from self._feed(lines)

    def insert(self, entries: Iterable[Entry], lines: int = 0) -> Iterator[Entry]:
        """End the open grid, and go on with the entries of lines that were read in another way."""
        yield from self._read_open()
        yield from self._emit(entries)
        self.line += lines

    def finish(self) -> Iterator[Entry]:
        """The entries that the end of the text completes."""
        yield from self._read_open()
        yield from self._held
        if self._unused_rule:
            text = f"{self.reading.stated.rule[:80]!r} states a rule, but no puzzle follows."
            yield self.reading.invalid(f"{text} Put it above.", self._unused_rule)

    def _feed(self, lines: str) -> Items:
        """The lines as a Block if they can be, and else each half of them in turn."""
        is_busy = self._open or self._held or self._answer_follows
        if not is_busy and (digits := digits_of(lines)) and self.reading.is_plain():
            numbers = range(self.line + 1, self.line + 1 + len(digits) // 81)
            block = Block(digits, numbers, self.reading)
            self.line, self._previous = block.lines[-1], block[len(block) - 1]
            self._used_unread = self.reading.stated.unread
            yield block
        elif half := lines.find("\n", len(lines) // 2, -1) + 1 or lines.rfind("\n", 0, -1) + 1:
            yield from self._feed(lines[:half])
            yield from self._feed(lines[half:])
        elif link := LINK.match(lines):
            yield from self.insert([self._linked(link[1] or link[2])], 1)
        elif lines:
            self.line, text = self.line + 1, lines.strip("\n\x1a\f")
            yield from self._read_line(classify(self.line, text, bool(self.reading.alphabet)))

    def _linked(self, link: str) -> Entry:
        here = self.reading.at(self.line + 1)
        self._has_whole_link |= is_whole_line(link) or link[0] != "."
        if not self._has_whole_link:
            text = "This looks like a part of an ISS string. Put the whole string on one line"
            return here.invalid(f"{text}, or in a file whose other lines start with #.")
        if link[0] == "." and self._previous:
            self.reading.notice("Each ISS string on a line is read as a puzzle of its own.")
        return read_link(link, here)

    def _read_line(self, line: Line) -> Iterator[Entry]:
        stated = self.reading.stated
        if line.has_second_grid:
            self.reading.at(line.number).notice("Only the first puzzle on a line is read.")
        if line.kind == "refused":
            yield from self.insert([self.reading.invalid(line.text, line.number)])
        elif line.kind == "record" and not line.may_be_a_row:
            yield from self._read_open()
            self._answer_follows |= bool(ANSWER_TITLE.fullmatch(line.remark))
            here = self.reading.stating(self.reading.stated.after_remark(line.remark))
            draft = Draft(cells_of_record(line.text), here.at(line.number))
            meta = {} if here.is_among_data else line.fields_beside()
            yield from self._emit([replace(draft.finish(), meta=meta) if meta else draft.finish()])
        elif line.kind == "title":
            yield from self._read_open()
            self._state(self.reading.stated.after_title(line.text).after_remark(line.remark))
            self._answer_follows = bool(ANSWER_TITLE.fullmatch(line.text))
            self._open = [line] if order_in(line.text) else []
        elif line.kind == "blank" and line.remark:
            if re.search(r"[0-9.]{81}", line.remark):
                self.reading.at(line.number).notice("A grid in a comment is not read.")
            is_answer = bool(ANSWER_TITLE.fullmatch(line.remark))  # a heading in Markdown
            if is_answer or stated.after_remark(line.remark) != stated:
                yield from self._read_open()
            self._state(self.reading.stated.after_remark(line.remark))
            self._answer_follows |= is_answer
        elif self._open or line.text.strip(" "):
            self._open.append(line)

    def _state(self, stated: Statements) -> None:
        """Adopt new statements. Rules add up until a puzzle follows them."""
        if stated.rule != (before := self.reading.stated.rule):
            if self._unused_rule and stated.rule:
                stated = replace(stated, rule=f"{before}, {stated.rule}"[:1000])
            self._unused_rule = self.line if stated.rule else 0
        if new := tuple(text for text in stated.unread if text not in self._used_unread):
            stated, self._used_unread = replace(stated, unread=new), ()  # Drop earlier titles.
        self.reading = self.reading.stating(stated)

    def _read_open(self, is_final: bool = True) -> Iterator[Entry]:
        """Read the open lines. Unless they are final, keep those that later lines may continue."""
        if not self._open:
            return
        groups, self._open = paragraphs.grouped(self._open, self.reading, is_final)
        for group in groups:
            yield from self._emit(paragraphs.puzzles_in(group, self.reading), len(group) > 1)
        if sum(len(line.text) + 1 for line in self._open) > MAX_TEXT:
            yield from self._emit([self.reading.invalid(TOO_LONG, self._open[0].number)])
            self._open = []

    def _emit(self, entries: Iterable[Entry], are_grids: bool = False) -> Iterator[Entry]:
        """Yield the entries, but no answer or map of regions for the last, and update the state."""
        for entry in entries:
            grid, stated = self._held[0] if self._held else None, self.reading.stated
            if grid and isinstance(entry, RegionMap) and len(entry.labels) == len(grid.givens):
                self.reading.notice("A map of regions below a grid makes that grid a jigsaw.")
                self._held = [replace(grid, board=grid.board.with_regions(entry.labels))]
                stated = replace(stated, rule="") if self._unused_rule else stated  # "Regions:"
            elif not (self._answer_follows and keeps_givens(self._previous, entry)):
                if stated.rule and not self._unused_rule and isinstance(self._previous, Puzzle):
                    self.reading.notice(f"{stated.rule[:80]!r} holds for every puzzle below it.")
                yield from self._held
                self._held = [entry] if are_grids and isinstance(entry, Puzzle) else []
                self._previous = entry
                if not self._held:
                    yield entry
            is_multigrid = isinstance(entry, Puzzle) and entry.board.is_multigrid
            self.reading = self.reading.stating(stated.after_entry(is_multigrid))
            self._unused_rule, self._answer_follows, self._used_unread = 0, False, stated.unread
