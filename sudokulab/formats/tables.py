"""Find the header of a table from CSV or a workbook, and read its rows as records."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import isqrt
from operator import itemgetter
from statistics import mode

from sudokulab.formats import records
from sudokulab.formats.answers import ANSWER_TITLE, is_open
from sudokulab.formats.foreign import SHEET_ERROR
from sudokulab.formats.keys import MISSING, is_about_rules, stated_by, states_anything
from sudokulab.formats.reading import Block, Entry, Items, Reading, digits_of
from sudokulab.formats.records import PUZZLE_NAME
from sudokulab.formats.rule_names import mentions_rule
from sudokulab.formats.statements import Statements

Row = list[str]
Rows = tuple[Sequence[int], list[Row]]  # the line on which each row starts, and the rows

_TITLE = re.compile(r"%|\w*[^\W\d]{3}")
_CODE = re.compile(r"(?=\S*[0-9])\S{8,}")  # an id, a hash, a link or a grid
_BELOW_HEADER = re.compile(r"(?:\([^()]*\))+|[-+:| ]*--[-+:| ]*")  # units, or a ruled line
_COMMENT = re.compile(rf"(?!{SHEET_ERROR.pattern})(?:#(?![0-9]{{1,9}}\b)|//)")  # "#1" is data.


@dataclass
class Table:
    """A table's header, and the place in a row of each column's field, or of a grid's cells."""

    header: Row
    places: dict[str, int | slice]
    top: int  # the number of rows down to the header
    reading: Reading
    column: str = ""

    def record(self, row: Row) -> records.Record:
        """The row by column. A field beyond the header is named by its number."""
        width = len(self.header)
        padded = row + [""] * (width - len(row))
        beyond = {str(at + 1): row[at] for at in range(width, len(row)) if row[at]}
        return {name: padded[place] for name, place in self.places.items()} | beyond

    def entries(self, batches: Iterable[Rows]) -> Items:
        """One entry for each row below the header, but none for an empty row or a comment."""
        for lines, rows in batches:
            yield from self._entries(lines[self.top :], rows[self.top :])
            self.top = max(self.top - len(rows), 0)

    def _entries(self, lines: Sequence[int], rows: list[Row]) -> Items:
        """The rows as a Block if they can be, and else each half of them in turn."""
        if block := self._block(lines, rows):
            yield block
        elif half := len(rows) // 2:
            yield from self._entries(lines[:half], rows[:half])
            yield from self._entries(lines[half:], rows[half:])
        elif rows and _names_in(row := rows[0]) != self.header:
            if _is_data(row):
                yield self._entry(lines[0], row)
                return
            if _has_puzzle(row, self.reading):
                self.reading.at(lines[0]).notice("A grid in a comment is not read.")
            self.reading = self.reading.stating(self.reading.stated.after_remark(",".join(row)))

    def _entry(self, line: int, row: Row) -> Entry:
        """In a row of the wrong length, another field may have moved into the puzzle's column."""
        entry = records.read_record(self.record(row), (self.column,), self.reading.at(line))
        if len(row) == len(self.header) or is_open(entry):
            return entry
        text = f"This row has {len(row)} fields, but the table has {len(self.header)} columns."
        return replace(self.reading.invalid(text, line), meta=entry.meta)

    def _block(self, lines: Sequence[int], rows: list[Row]) -> Block | None:
        """The rows as a Block, if each holds a classic 9x9 and none states anything of it."""
        others = {name: place for name, place in self.places.items() if isinstance(place, int)}
        is_even = set(map(len, rows)) == {len(self.header)} == {len(others)}
        if not is_even or not self.reading.is_plain() or mentions_rule(self.column):
            return None
        digits = digits_of("\n".join([*map(itemgetter(others.pop(self.column)), rows), ""]))
        if len(digits) != 81 * len(rows):
            return None
        for name, at in others.items():
            # Codes state no rule, and are slow to search. A comment starts in the first column.
            are_codes = _CODE.fullmatch(rows[0][at]) and not is_about_rules(name)
            if are_codes and at > 0:
                continue
            column = "\0".join([row[at] for row in rows])
            may_have_comment = at == 0 and ("#" in column or "\0//" in f"\0{column}")
            if may_have_comment and not all(map(_is_data, rows)):
                return None
            if not are_codes and states_anything(name, column):
                return None
        return Block(digits, lines, self.reading, rows, others, stated_by)


def table_in(rows: list[Row], reading: Reading) -> Table | None:
    """The table whose first rows these are, or None if no column of them holds puzzles."""
    widths = [len(row) for row in rows if _is_data(row)]
    if not widths or (top := _header_end(rows, widths, reading)) is None:
        return None
    width, stated = mode(reversed(widths)), Statements()
    for title in (" ".join(row).strip() for row in rows[: max(top - 1, 0)]):
        stated = stated.after_remark(title) if title.startswith("#") else stated.after_title(title)
    header = _names_in(rows[top - 1]) if top else [""] * width
    if rows[top:] and top and _BELOW_HEADER.fullmatch("".join(rows[top])):
        top += 1
    table = Table(header, places_of(header), top, reading.stating(stated))
    body = list(filter(_is_data, rows[top:]))
    is_one_grid = len(body) in (width, width - 1) and len(table.places) < width
    is_ragged = len(body) >= 2 * widths.count(width)
    is_free_text = width == 1 and not reading.column and _is_free_text(header, body, reading)
    if not body or is_one_grid or is_ragged or is_free_text:
        return None
    sample = list(map(table.record, body))
    chosen = records.choose_column(sample, reading)
    table.column = chosen[0] if chosen else next(filter(PUZZLE_NAME.fullmatch, header), "")
    is_sure = reading.column or PUZZLE_NAME.fullmatch(table.column)
    are_long = 3 * sum(len(record.get(table.column, "")) >= 14 for record in sample) >= len(body)
    return table if table.column in table.places and (is_sure or are_long) else None


def _is_free_text(header: Row, body: list[Row], reading: Reading) -> bool:
    """Whether a single column is lines under a title: the rows of a grid, or with more titles."""
    others = [row[0] for row in body if not _has_puzzle(row[:1], reading)]
    titles = [text for text in others if _TITLE.match(text) and not MISSING.fullmatch(text)]
    say_more = any(ANSWER_TITLE.fullmatch(text) or mentions_rule(text) for text in titles)
    return say_more or 3 * len(others) > 2 * len(body) or bool(titles and header[0].istitle())


def _has_puzzle(row: Row, reading: Reading) -> bool:
    return any(records.holds_puzzles("", field, reading) for field in row)


def _header_end(rows: list[Row], widths: list[int], reading: Reading) -> int | None:
    """The number of rows down to the header. Without one: 0 for even rows, and else None."""
    ranks, width, last = [0], mode(reversed(widths)), [*filter(_is_data, rows)][-1]
    for row in (row if len(row) == width else [] for row in rows[: 20 if width > 1 else 3]):
        if _has_puzzle(row, reading):
            break
        may_be_header = row and not _resembles(row, last)
        ranks.append(_header_rank(_names_in(row), reading) if may_be_header else 0)
    has_title = any(row and row[0][:1].isalpha() and not any(row[1:]) for row in rows[:2])
    is_even = set(widths) == {width} and min(width, len(widths)) > 1 and not has_title
    return ranks.index(max(ranks)) if any(ranks) or is_even else None


def _resembles(row: Row, data: Row) -> bool:
    """Whether a row shares a word with a row of data, and no other word names the puzzle."""
    pairs = list(zip(row, data, strict=False))
    shares_word = any(a == b and a[:2].isalpha() for a, b in pairs)
    names_puzzle = any(a != b and PUZZLE_NAME.fullmatch(a.strip()) for a, b in pairs)
    return shares_word and row != data and not names_puzzle


def places_of(header: Row) -> dict[str, int | slice]:
    """Each column's place. Names such as c0 to c80 make one column, and a gap gets a number."""
    places: dict[str, int | slice] = {}
    for stem, group in groupby(range(len(header)), lambda at: re.sub("[0-9]+", "#", header[at])):
        run = list(group)
        if "#" in stem and len(run) >= 16 and isqrt(len(run)) ** 2 == len(run):
            places[f"{header[run[0]]}-{header[run[-1]]}"] = slice(run[0], run[-1] + 1)
            continue
        for at in run:
            name = header[at] or str(at + 1)
            places[f"{name} {at + 1}" if name in places else name] = at
    return places


def _header_rank(names: Row, reading: Reading) -> int:
    """How much a row looks like a header, or 0. A name for the puzzle's column counts the most."""
    if re.search(r"[={]|:$", "".join(names)):
        return 0
    if reading.column in names or any(map(PUZZLE_NAME.fullmatch, names)):
        return 1000 + sum(map(bool, names))
    words = sum(name[:1].isalpha() and not MISSING.fullmatch(name) for name in names)
    has_run = len(places_of(names)) < len(names) <= len(set(names)) + 1
    if has_run or names in (["0", "1"], ["", "0", "1"]):  # pandas numbers unnamed columns.
        return words + 1
    return words if words > 1 or names[0] == "" else 0  # pandas gives its index no name.


def _names_in(row: Row) -> Row:
    return [name.strip().strip("'\"").removeprefix("# ") for name in row]


def _is_data(row: Row) -> bool:
    """Whether a row is neither empty nor a comment. A lone "" is a missing value."""
    text = "".join(row)
    is_prompt = row and ("\n" in row[0] or (re.match(r"##+ \w", row[0]) and any(row[1:])))
    is_comment = row and _COMMENT.match(row[0]) and not is_prompt
    return row == [""] or bool(text.strip() and not is_comment)
