"""Read the records of a CSV table whose header names a column of puzzles."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from sudokulab.formats.statements import RULE_WORDS, Statements, split_words
from sudokulab.formats.text.lines import Line, fields

_PUZZLE = re.compile(
    r"\W*(?:puzzle|quiz(?:ze)?|question|given|clue|sudoku|unsolved)s?\W*", re.IGNORECASE
)
SOLUTION = re.compile(r"\W*(?:solution|answer|solved|state)s?\W*", re.IGNORECASE)
# A title after which the content decides whether a grid is the answer to the puzzle above.
ANSWER = re.compile(rf"{SOLUTION.pattern}|\W*(?:output|result|target|label)s?\W*", re.IGNORECASE)
_MISSING = re.compile(r"|nan|n/?a|<na>|null", re.IGNORECASE)
_OFF = re.compile(rf"{_MISSING.pattern}|false|no|none|0|0\.0|\[\]", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """A table's header. With a column of solutions, only the column of puzzles is read."""

    header: str
    delimiter: str
    names: list[str]
    puzzle: int
    has_solutions: bool

    @staticmethod
    def of_header(text: str) -> "Columns | None":
        """The columns, if this line is such a header."""
        delimiter = max(",;\t", key=text.count)
        names = fields(text, delimiter)
        puzzles = [index for index, name in enumerate(names) if _PUZZLE.fullmatch(name)]
        is_title = text.endswith(":") or not all(map(str.strip, names[1:-1]))
        has_solutions = any(map(SOLUTION.fullmatch, names))
        if not puzzles or (is_title and not has_solutions):
            return None
        return Columns(text.strip(), delimiter, names, puzzles[0], has_solutions)

    def record(self, number: int, text: str) -> Line | None:
        """The line as a record of this table, or None to read it as any other line."""
        values = fields(text, self.delimiter)
        is_empty = not "".join(values).strip() and text != '""'
        if len(values) != len(self.names) or text.startswith("#") or is_empty:
            return None
        if _MISSING.fullmatch(values[self.puzzle].strip()) and not re.search("[0-9.]{14}", text):
            return Line(number, "record", "")
        cells = values[self.puzzle].partition("#")[0]
        if _PUZZLE.fullmatch(cells) or not self.has_solutions:
            return None
        return Line(number, "record", cells.strip(" '"), whole=text)

    def stated_in(self, text: str, above: Statements) -> Statements | None:
        """The statements for a row's puzzle, or None if the text is no row of this table.

        A column named for a rule states that rule unless its field is empty or false. A column of
        symmetries is skipped, since `diagonal` is no rule there.
        """
        values = fields(text, self.delimiter)
        if len(values) != len(self.names) or len(values) == 1:
            return None
        rules, said = [], []
        for name, value in zip(self.names, values, strict=True):
            if (rule := _rule_in(name)) and not _OFF.fullmatch(value.strip()):
                rules.append(rule)
            elif value.strip("0123456789.") and "symmetr" not in name.lower():
                said.append(value)
        remark = "#".join(sorted(said, key=len))  # Only the start of a remark is searched.
        return reduce(Statements.after_key, rules, self.without_header(above).after_remark(remark))

    def without_header(self, stated: Statements) -> Statements:
        """Drop the rule that the header seemed to state while it was taken for a title."""
        return replace(stated, rule="") if stated.rule == self.header else stated


@lru_cache(256)
def _rule_in(name: str) -> str:
    words = re.sub(r"(?i)^(?:is|has) ", "", split_words(name))
    return words if RULE_WORDS.search(words) else ""
