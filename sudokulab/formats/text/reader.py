"""Read plain text line by line, and yield its puzzles in order.

A one-line puzzle is yielded at once. The rows of a grid are collected until their paragraph ends.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.alphabets import are_nearly_a_puzzle
from sudokulab.formats.brackets import has_whole_grid, is_literal
from sudokulab.formats.draft import Block, Draft, Entry, Reading, keeps_givens
from sudokulab.formats.fpuzzles.links import LINK, unpack
from sudokulab.formats.source import MAX_TEXT, TOO_LONG, whole_lines
from sudokulab.formats.statements import Statements
from sudokulab.formats.text import grids, rows
from sudokulab.formats.text.bands import Bands
from sudokulab.formats.text.columns import ANSWER, Columns
from sudokulab.formats.text.gaps import multigrid_in
from sudokulab.formats.text.givens import DIMACS_COMMENT, Givens, lists_givens
from sudokulab.formats.text.lines import LONGEST_ROW, Line, cells_of_record, classify
from sudokulab.formats.text.rows import Row

_PLAIN = re.compile(r"(?:[.1-9]{81}\n|[0-9]{81}\n){1,4096}+")
_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))
_MANY_LINES = 500  # from which NumPy is worth loading; a full pipe holds 799
_LITERAL = re.compile(r"""\s*(?:\{\s*["']|\[\s*[\[{].*[\]}]\s*\]\s*$)""")
_FENCED = re.compile(r" *```.*\n((?:(?! *```).*\n)*+)(?: *```.*\n|\Z)")
_LONGEST_PARAGRAPH = 2000  # lines, before whole puzzles are taken off its front
_LONGEST_LINE = 10 * MAX_SIDE**2  # room for the largest puzzle with its solution
_NOTHING_STATED = Statements()


def read_text(
    chunks: Iterable[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry | Block]:
    """Every puzzle of the text, and an Invalid for anything that looks like a damaged puzzle."""
    reader = _TextReader(line, stated, reading)
    for lines in whole_lines(chunks):
        yield from reader.too_long() if lines is None else reader.feed(lines)
    yield from reader.finish()


class _TextReader:
    """The state between lines: the open paragraph, and what titles and comments have stated."""

    def __init__(self, line: int, stated: Statements, reading: Reading) -> None:
        self.reading, self.number, self.stated = reading, line - 1, stated
        self._used_unread: tuple[str, ...] = ()  # `stated.unread` as it was at the last entry
        self._unused_rule = 0  # the line of a rule that no puzzle has followed yet
        self._paragraph: list[Line] = []
        self._size = 0
        self._bands, self._givens = Bands(), Givens()
        self._previous: Entry | Block | None = None
        self._answer_follows = False
        self._columns: Columns | None = None

    def _is_plain(self) -> bool:
        """Whether a line of 81 digits would now be a classic 9x9 and nothing more."""
        chosen = self.reading.box or self.reading.alphabet
        is_open = self._paragraph or self._bands.rows or self._givens.rows or self._answer_follows
        return not (is_open or chosen) and self.stated == _NOTHING_STATED

    def feed(self, lines: str) -> Iterator[Entry | Block]:
        """The entries that these whole lines complete."""
        start = 0
        while start < len(lines):
            if self._is_plain() and (digits := _plain_run(lines, start)):
                block = Block(digits, self.number + 1, self.reading, self.stated.unread)
                self._used_unread, self._previous = self.stated.unread, block
                self.number += len(block)
                start += 82 * len(block)
                yield block
                continue
            if (fenced := _FENCED.match(lines, start)) and is_literal(fenced[1]):
                yield from self._literal(fenced[1], self.number + 2)
                self.number, start = self.number + fenced[0].count("\n"), fenced.end()
                continue
            end = lines.index("\n", start)
            text, start = lines[start:end], end + 1
            self.number += 1
            if (
                self._columns
                and len(text) < _LONGEST_LINE
                and (line := self._columns.record(self.number, text))
            ):
                yield from self._record(line)
            elif link := LINK.match(text):
                yield from self._end_grid()
                yield from self._linked(link[1])
            elif _LITERAL.match(text) or has_whole_grid(text):
                yield from self._literal(text, self.number)
            elif len(text) > _LONGEST_LINE:
                yield from self._end_grid()
                yield self.reading.invalid(
                    self.number, f"This line is too long for the limit of {MAX_SIDE} on a side."
                )
            else:
                text = text.strip("\x1a\f")
                yield from self._read_line(classify(self.number, text, bool(self.reading.alphabet)))

    def too_long(self) -> Iterator[Entry]:
        """Yield the Invalid for a line that was dropped for its length."""
        yield from self._end_grid()
        self.number += 1
        yield self.reading.invalid(self.number, TOO_LONG)

    def finish(self) -> Iterator[Entry]:
        """The entries that the end of the text completes."""
        yield from self._end_grid()
        if self._unused_rule:
            text = f"{self.stated.rule[:80]!r} states a rule, but no puzzle follows. Put it above."
            yield self.reading.invalid(self._unused_rule, text)

    def _read_line(self, line: Line) -> Iterator[Entry]:
        if line.has_second_puzzle:
            self.reading.notice(line.number, "Only the first puzzle on a line is read.")
        if line.kind == "refused" and lists_givens(rows.cut(self._paragraph)):
            yield from self._extend(replace(line, kind="row"))  # Only this list of givens fails.
        elif line.kind == "refused":
            yield from self._end_grid()
            yield from self._emit([self.reading.invalid(line.number, line.text)])
            self._givens.damaged_start = line.number + 1
        elif line.kind == "title" and DIMACS_COMMENT.match(line.text):
            yield from self._end_paragraph()
            self._set_stated(self.stated.after_title(line.text))
        elif line.kind == "title":
            yield from self._end_grid()
            self._givens = Givens(line.text)
            self._set_stated(self.stated.after_title(line.text).after_remark(line.remark))
            self._answer_follows = bool(ANSWER.fullmatch(line.text))
            self._columns = Columns.of_header(line.text) or self._columns
        elif line.kind == "record" and not _may_be_a_row(line.text):
            self._answer_follows |= bool(ANSWER.fullmatch(line.remark))
            yield from self._record(line)
        elif line.kind != "blank" or self._is_row_of_spaces(line):
            yield from self._extend(line if line.kind != "blank" else replace(line, kind="row"))
        elif not line.remark:
            yield from self._end_paragraph()
        else:
            is_answer = bool(ANSWER.fullmatch(line.remark))  # a heading in Markdown
            if is_answer or self.stated.after_remark(line.remark) != self.stated:
                yield from self._end_grid()  # This may change what is stated.
            self._set_stated(self.stated.after_remark(line.remark))
            self._answer_follows |= is_answer

    def _literal(self, text: str, number: int) -> Iterator[Entry]:
        yield from self._end_grid()
        yield from self._emit(self.reading.read_nested(text, number, self.stated))

    def _linked(self, link: str) -> Iterator[Entry]:
        try:
            unpacked = unpack(link).replace("\n", " ")
            found = list(self.reading.read_nested(unpacked, self.number, self.stated))
        except InputError as error:
            found = [self.reading.invalid(self.number, str(error))]
        yield from found or [self.reading.invalid(self.number, "The link holds no puzzle.")]

    def _record(self, line: Line) -> Iterator[Entry]:
        yield from self._end_grid()
        if self._columns and (stated := self._columns.stated_in(line.whole, self.stated)):
            self.stated = self._columns.without_header(self.stated)
        else:
            stated = self.stated.after_remark(line.remark)
        if line.text.startswith(("{", "[")):
            yield from self.reading.read_nested(line.text, line.number, stated)
            return
        draft = Draft(cells_of_record(line.text), [line.number], stated)
        yield from self._emit([draft.finish(self.reading)])

    def _is_row_of_spaces(self, line: Line) -> bool:
        """Whether a blank line is an empty row: all tabs, or as long as a row of spaces above."""
        if line.text.count("\t") >= 3:
            return True
        above = self._paragraph[-1].text if self._paragraph else ""
        return len(line.text) == len(above) > 3 and not re.search(r"[0._*|+-]", above)

    def _set_stated(self, stated: Statements) -> None:
        """Adopt new statements. Rules add up until a puzzle follows them."""
        if stated.rule != self.stated.rule:
            if self._unused_rule and stated.rule:
                stated = replace(stated, rule=f"{self.stated.rule}, {stated.rule}"[:1000])
            self._unused_rule = self.number if stated.rule else 0
        if new := tuple(text for text in stated.unread if text not in self._used_unread):
            stated, self._used_unread = replace(stated, unread=new), ()  # Drop earlier titles.
        self.stated = stated

    def _extend(self, line: Line) -> Iterator[Entry]:
        """Add a line to the paragraph. A long one is read in parts, to bound the memory."""
        self._paragraph.append(line)
        self._size += len(line.text) + 1
        if len(self._paragraph) % _LONGEST_PARAGRAPH and self._size <= MAX_TEXT:
            return
        found = rows.cut(self._without_headings())
        if lists_givens(found):
            yield from self._end_paragraph()
            return
        if not found or grids.is_wrapped(found):
            if found and self._size > MAX_TEXT:
                yield self.reading.invalid(found[0].line.number, TOO_LONG)
            if self._size > MAX_TEXT or not found:
                self._paragraph, self._size = [], 0
            return
        whole = grids.are_whole_puzzles(found, self.reading)
        spare = 0 if whole else len(found) % max(grids.width_of(found), 1) % len(found)
        last = found[-spare - 1].line.number
        self._paragraph = [line for line in self._paragraph if line.number > last]
        self._size = sum(len(line.text) + 1 for line in self._paragraph)
        yield from self._read(found[: len(found) - spare])

    def _without_headings(self) -> list[Line]:
        """The paragraph's lines, without numbers above them that are a count, a name or a size."""
        lines = self._paragraph
        start = 0
        while start < min(len(lines), 3) and _is_heading(
            lines[start], lines[start + 1 : start + 5]
        ):
            self.stated = self.stated.after_title(lines[start].text)
            start += 1
        return lines[start:]

    def _end_paragraph(self) -> Iterator[Entry]:
        found = rows.cut(lines := self._without_headings())
        self._paragraph, self._size = [], 0
        if not found or _holds_nothing(found):
            return
        if lists_givens(found):
            yield from self._end_bands()
            if not self._givens.continued_by(found):
                yield from self._end_givens()
            self._givens.add(found)
            return
        yield from self._end_givens()
        if multigrid := self._multigrid(lines):
            yield from self._end_bands()
            yield from self._emit([multigrid])
            return
        if not self._bands.continued_by(found):
            yield from self._end_bands()
            has_gap = len(found) == 3 and "   " in found[0].line.text.strip()
            if len(found) >= grids.width_of(found) or (
                not has_gap and grids.are_whole_puzzles(found, self.reading)
            ):
                yield from self._read(found)
                return
        self._bands.add(found)
        length = len(self._bands.rows)
        if length >= _LONGEST_PARAGRAPH * (1 if length % grids.width_of(found) == 0 else 2):
            yield from self._end_bands()

    def _end_bands(self) -> Iterator[Entry]:
        bands, self._bands = self._bands, Bands()
        if multigrid := self._multigrid([row.line for row in bands.rows]):
            yield from self._emit([multigrid])
        elif bands.are_uneven():
            text = (
                "Blank lines cut these rows into uneven bands. Is a row missing, or one too many?"
            )
            yield from self._emit([self.reading.invalid(bands.rows[0].line.number, text)])
        elif bands.rows:
            yield from self._read(bands.rows)

    def _end_givens(self) -> Iterator[Entry]:
        yield from self._emit(self._givens.take(self.stated, self.reading))

    def _end_grid(self) -> Iterator[Entry]:
        if self._paragraph or self._bands.rows or self._givens.rows:
            yield from self._end_paragraph()
            yield from self._end_bands()
            yield from self._end_givens()

    def _multigrid(self, lines: list[Line]) -> Entry | None:
        lines = [line for line in lines if line.kind != "border"]
        texts = [line.whole or line.text for line in lines]
        numbers = [line.number for line in lines]
        return multigrid_in(texts, numbers, self.stated, self.reading)

    def _read(self, found: list[Row]) -> Iterator[Entry]:
        cells = (cell if isinstance(cell, str) else "" for row in found for cell in row.cells)
        if self.reading.depth and not are_nearly_a_puzzle(list(cells)):
            return iter(())  # In a string, such as a prompt, stray numbers belong to the prose.
        return self._emit(grids.puzzles_in(found, self.stated, self.reading))

    def _emit(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yield the entries, except an answer to the previous puzzle, and update the state."""
        for entry in entries:
            if isinstance(self._previous, Block):
                self._previous = self._previous[len(self._previous) - 1]
            if self.stated.rule and not self._unused_rule and isinstance(self._previous, Puzzle):
                self.reading.notice(
                    self.number,
                    f"{self.stated.rule[:80]!r} is taken to hold for every puzzle below it.",
                )
            self.stated = self.stated.after_entry(
                isinstance(entry, Puzzle) and entry.board.is_multigrid
            )
            is_answer = self._answer_follows and keeps_givens(self._previous, entry)
            self._unused_rule, self._answer_follows, self._used_unread = (
                0,
                False,
                self.stated.unread,
            )
            if not is_answer:
                self._previous = entry
                yield entry


def _plain_run(lines: str, start: int) -> bytes:
    """The digits of the consecutive 81-character puzzles from `start`, with 0 for a blank."""
    if not start and len(lines) >= 82 * _MANY_LINES and (digits := _all_plain(lines)):
        return digits
    run = _PLAIN.match(lines, start)
    return run[0].encode().translate(_DIGITS, b"\n") if run else b""


def _all_plain(lines: str) -> bytes:
    """The digits, if every line is a puzzle with the same blank. NumPy is far quicker than `re`."""
    import numpy as np

    if len(lines) % 82 or not lines.isascii() or ("." in lines and "0" in lines):
        return b""
    characters = np.frombuffer(lines.encode(), np.uint8).reshape(-1, 82)
    digits = characters[:, :81] - np.uint8(ord("0"))  # Any character before 0 wraps round.
    digits *= (digits != (ord(".") - ord("0")) % 256).view(np.uint8)
    is_plain = digits.max() <= 9 and (characters[:, 81] == ord("\n")).all()
    return digits.tobytes() if is_plain else b""


def _may_be_a_row(text: str) -> bool:
    """Whether a record is short enough to be a row of a large grid or of a multigrid."""
    return len(text) <= LONGEST_ROW + 4 or (len(text) < 64 and len(text) % 3 == 0)


def _is_heading(line: Line, below: list[Line]) -> bool:
    """Whether a line is a heading such as `1465` or `No. 7`, and shorter than the lines below."""
    text = line.text.strip(",;\t ")
    if line.kind != "row" or not re.fullmatch(
        r"[0-9]{1,7}|[0-9]{1,3}[.):]|[^\W\dxX]{1,2}\.? ?[0-9]+|[0-9]{1,2} [0-9]{1,2}", text
    ):
        return False
    if (
        line.text.count(",") + line.text.count(";") + line.text.count("\t") > 2
        and not text[0].isalpha()
    ):
        return False
    longest = max((len(other.text.strip()) for other in below if other.kind != "border"), default=0)
    return longest == 0 or longest > len(text) + 2 or (len(text) < 3 and longest > 3)


def _holds_nothing(found: list[Row]) -> bool:
    """Whether the rows are a few lines without cells, such as a spreadsheet's bare delimiters."""
    return (
        len(found) < 4
        and not any(
            re.search(r"[0-9._*?xX-]|[^\W_](?:\W+[^\W_]){3}", row.line.text) for row in found
        )
        and not any(row.line.kind == "record" for row in found)
    )
