"""Classify a line of text as a blank, a border, a title, a row of cells, or a record.

A record is a line that holds a whole puzzle, perhaps among other fields.
"""

import csv
import re
from dataclasses import dataclass
from itertools import groupby
from math import isqrt
from typing import Literal

from sudokulab.core.board import MAX_SIDE
from sudokulab.formats import alphabets
from sudokulab.formats.alphabets import BARS, DATE, LONGEST_ROW, Token, has_boxes
from sudokulab.formats.foreign import SHEET_ERROR, line_refusal

_ERROR = SHEET_ERROR.pattern
_COMMENT = re.compile(
    rf"(?!{_ERROR})(?:^\s*+(?!{_ERROR})(?:[#%]|//)|(?<=[\s,;])(?:#|//)|(?<=\S{{16}})#)(.*)"
)
# A line with only a LaTeX table's ruling, or only the brackets around a list's rows.
_FRAME = re.compile(
    r"(?:\s|\\(?:[hc]line|[a-z]+rule)\b(?:\{[^{}]*\})?)*+(?:[\[{(]{1,3}|[\]})]{1,3}[,;]?)?\s*"
)
_BORDER = re.compile(rf"[-+=~_*.:'`\s{BARS}\u2500-\u257f]*")
_ONLY_IN_BORDERS = re.compile(r"[+=~:'`\u2500\u2501\u2550]")
_DECORATION = re.compile(rf"[{BARS}\[\]()\"'/\\&]")
_FIELD = re.compile(r"""[^\s,;:|/"'`=\[\]()]+""")
_NO_ROW = re.compile(rf"(?i)[0-9]x[0-9]|[0-9]{{2}}x[0-9]{{2}}|{DATE.pattern}|\\(?:begin|end).*")
_WORD = re.compile(r"(?![xX]{3})[^\W\d_]{3}")
_MISSING = re.compile(r"\b(?:none|null|nan|na)\b", re.IGNORECASE)
_WRAPPING = re.compile(
    r"^(?:> ?)+|^\s*- (?=\[)|^\s*row ?[0-9]+ ?:|\[/?code\]|^```.*"
    r"|\\\\(?:\[\w+\])?|\\[hc]line\b(?:\{[^{}]*\})?|&nbsp;",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(
    r"(?<![^\s|])\*\*(\w\w?)\*\*(?![^\s|])|\\[a-z]+\{(\w{0,2})\}|\$|(?<!\S)~(?!\S)"
)
_IN_PROSE = re.compile(
    r"(?:\*\*|<\w+>)([0-9.]{81})(?:\*\*|</\w+>)|(?<=[a-z:] )([0-9]{81})[.?!](?!\S)"
)
_SMALL_FLOAT = re.compile(r"(?<![0-9.])[0-9]\.[0-9]{1,20}[eE]\+0[012]\b")  # as NumPy saves a digit
_HUGE_FLOAT = re.compile(r"[0-9][.,][0-9]+[eE]\+[0-9]{2}")  # what a spreadsheet makes of a puzzle
_NOT_PLAIN = re.compile(r"[^-0-9._*?xX]")

Kind = Literal["blank", "border", "title", "row", "record", "refused"]


@dataclass
class Line:
    """A classified line. `text` is the line without its comment, and `remark` is the rest.

    For a record, `text` is the puzzle. For a refused line, it is the message.
    """

    number: int
    kind: Kind
    text: str
    remark: str = ""
    has_second_grid: bool = False
    whole: str = ""  # a record's full line, with the fields beside the puzzle

    @property
    def may_be_a_row(self) -> bool:
        """Whether a record is short enough to be a row of a large grid or of a multigrid."""
        length = len(self.text)
        return length <= LONGEST_ROW + 4 or (length < 64 and length % 3 == 0)

    def fields_beside(self) -> dict[str, str]:
        """A record's other fields by their numbers, if they are ratings or ids and not prose."""
        parts = re.split(r"[\s:]+", self.whole.strip())
        if self.text not in parts or not all(re.search("[0-9]", part) for part in parts):
            return {}
        place = parts.index(self.text)
        return {str(at + 1): part for at, part in enumerate(parts) if at != place}


def classify(number: int, text: str, letters: bool = False) -> Line:
    """Classify a line. `letters` means that the user chose an alphabet, so a word may be a row."""
    if len(text) > 10 * MAX_SIDE**2:  # There is room for the largest puzzle with its solution.
        return Line(number, "refused", f"This line is too long for the limit of {MAX_SIDE} a side.")
    if refusal := line_refusal(text):
        return Line(number, "refused", refusal)
    remark = ""
    if comment := _COMMENT.search(text):
        text, remark = text[: comment.start()], comment[1] or " "
    if text.strip() and _FRAME.fullmatch(text):
        return Line(number, "border", text, remark)
    text = _SMALL_FLOAT.sub(lambda found: f"{float(found[0]):g}", _WRAPPING.sub("", text))
    text = _IN_PROSE.sub(r" \1\2 ", text)
    if text.count("|") > 4 or "&" in text:
        text = _EMPHASIS.sub(lambda found: found[1] or found[2] or "", text)
    if not text.strip():
        return Line(number, "blank", text, remark)
    if _is_border(text):
        return Line(number, "border", text, remark)
    if _is_compact_row(text):
        return Line(number, "row", text, remark)
    puzzles, error = _puzzle_fields(text), _sheet_error(text)
    is_beside = any(_has_blanks(grid) or text.find(grid) < text.find(error) for grid in puzzles)
    if error and not is_beside:
        return Line(number, "refused", f"A spreadsheet left {error} in place of a puzzle.")
    if not puzzles:
        return Line(number, "row" if _is_row(text, letters) else "title", text, remark)
    first, *others = puzzles
    has_rival = any(_differs(first, other) for other in others if not _is_hash(other))
    return Line(number, "record", first, f"{text.replace(first, '', 1)}#{remark}", has_rival, text)


def holds_a_puzzle(text: str) -> bool:
    """Whether a string among other data holds a puzzle, even a damaged one or one among words."""
    if re.fullmatch(r"[0-9.]{81}", text):
        return True
    lines = [classify(0, line) for line in text.splitlines()[: 4 * MAX_SIDE] if len(text) >= 14]
    runs = groupby(lines, lambda line: line.kind in ("row", "border", "blank"))
    grids = [",".join(line.text for line in run if line.kind == "row") for _, run in runs]
    candidates = [*grids, *(re.sub("(?<![^,])(?=,)", ".", cells) for cells in grids)]
    candidates += [line.text for line in lines if line.kind == "record"]
    return any(alphabets.spell_a_puzzle(undecorated(cells)) for cells in set(candidates))


def delimiter_of(text: str) -> str | None:
    """The comma, semicolon or tab that separates the cells of this line, or None."""
    counts = {mark: text.count(mark) for mark in ";\t,"}
    mark = next((mark for mark in ";\t" if counts[mark] >= max(3, counts[","] - 1)), ",")
    return mark if counts[mark] >= 3 else None


def fields(text: str, delimiter: str) -> list[str]:
    """The fields of a line of CSV."""
    if '"' not in text or len(text) > csv.field_size_limit():
        return text.split(delimiter)
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


def undecorated(text: str) -> str:
    """The text without bars, brackets and quotes, and with a dot for each None or NaN."""
    return _MISSING.sub(".", _DECORATION.sub(" ", text))


def cells_of_record(text: str) -> list[Token]:
    """The cells of a one-line puzzle. A slot for each digit of each cell means pencil marks."""
    side = round(len(text) ** (1 / 3))
    if side**3 != len(text) or side < 4:
        return list(text)
    slots = alphabets.characters(side)
    cells = [zip(text[at : at + side], slots, strict=False) for at in range(0, len(text), side)]
    marked = [[pair for pair in cell if alphabets.symbol(pair[0]).strip("0")] for cell in cells]
    in_place = [mark.upper() == slot for cell in marked for mark, slot in cell]
    are_in_place = sum(in_place) > max(0.9 * len(in_place), side * side - 1)
    if isqrt(len(text)) ** 2 == len(text) and not are_in_place:
        return list(text)  # 64 cells are also an 8x8, and 729 a 27x27.
    return [
        tuple(mark if mark.upper() == slot else f"{mark} in place of {slot}" for mark, slot in cell)
        for cell in marked
    ]


def _sheet_error(text: str) -> str:
    """The error that a spreadsheet left in the line, unless that is one cell among others."""
    cells = re.split("[,;\t]", SHEET_ERROR.sub("?", text))
    is_row = (len(cells) == 3 or has_boxes(len(cells))) and max(map(len, cells)) < 4
    return error[0] if (error := SHEET_ERROR.search(text)) and not is_row else ""


def _is_compact_row(text: str) -> bool:
    """Whether a line is a large board's row, with a character a cell and spaces for blanks."""
    symbols = text.replace(" ", "")
    if not (9 < len(text) <= LONGEST_ROW and re.fullmatch("[0-9A-Z ]*|[0-9a-z ]*", text)):
        return False
    is_row = len(set(symbols)) == len(symbols) < len(text) and has_boxes(len(text))
    return is_row and alphabets.fits(symbols.upper(), len(text))


def _is_border(text: str) -> bool:
    """Whether a line is surely a border. Dashes alone may be blanks: `rows.py` decides those."""
    is_mixed = "--" in text and len(set(text) & set("-._*")) > 1
    return bool(_BORDER.fullmatch(text) and (is_mixed or _ONLY_IN_BORDERS.search(text)))


def _puzzle_fields(text: str) -> list[str]:
    """The fields that are, or nearly are, a whole puzzle: the likeliest first."""
    parts = _FIELD.findall(text)
    found = [part for part in parts if len(part) >= 14 and _is_run_of_cells(part)]
    if not found or (len(parts) >= 16 and max(map(len, found)) <= LONGEST_ROW):
        return []
    longest = max(map(len, found))
    near = [field for field in found if len(field) > 0.6 * longest]
    if not any(map(_has_blanks, near)):  # A solution, perhaps beside what is left of its puzzle.
        near = [field for field in parts if field not in near and _is_damaged_puzzle(field)] or near
    return sorted(near, key=lambda field: (_is_hash(field), not _has_blanks(field)))


def _is_run_of_cells(part: str) -> bool:
    """Whether a field is digits and blanks with a few typos, or a board's letters in one case."""
    unusual = _NOT_PLAIN.findall(part)
    if len(unusual) <= 0.25 * len(part) and len(set(unusual)) < 3:
        return not DATE.match(part) and (len(part) > LONGEST_ROW or not re.fullmatch(r"-+", part))
    if len(part) > 60 and len(set(unusual)) == 1 and len(unusual) < len(part):
        return True  # Some letter stands for a blank.
    letters = "".join(unusual)
    if not (letters.isupper() or letters.islower()) or sum(not c.isalpha() for c in unusual) > 2:
        return False
    side = len(part) if len(part) <= LONGEST_ROW else isqrt(len(part)) + 1
    beyond = sum(letter.upper() >= chr(ord("A") + side) for letter in unusual)
    return beyond <= len(part) // 16 and (len(part) > 60 or has_boxes(len(part)) or "." in part)


def _is_damaged_puzzle(part: str) -> bool:
    is_cut_short = len(part) >= 20 and not _NOT_PLAIN.search(part) and _has_blanks(part)
    return is_cut_short or bool(_HUGE_FLOAT.fullmatch(part))


def _differs(puzzle: str, other: str) -> bool:
    """Whether another field on a puzzle's line is neither a copy of it nor its solution."""
    pairs = zip(re.sub(r"[\W_]", "0", puzzle), other, strict=False)
    return other != puzzle and (_has_blanks(other) or any(a not in ("0", b) for a, b in pairs))


def _is_hash(part: str) -> bool:
    return part.isalnum() and len(part) <= 128 and sum(map(str.isalpha, part)) > 0.15 * len(part)


def _has_blanks(part: str) -> bool:
    """Whether a field is a puzzle and not its solution. A frequent 0 or X counts as a blank."""
    blanks = sum(map(part.count, "._*?-")) or part.count("0") * (len(part) < 100)
    return bool(blanks) or part.upper().count("X") + part.count("0") > isqrt(len(part))


def _is_row(text: str, letters: bool) -> bool:
    """Whether a line is cells and not words. In doubt it is a row, so that it gets reported."""
    words = _FIELD.findall(undecorated(re.sub(r"(?i)\brow ?", "r", text)))
    bare = "".join(words)
    if _NO_ROW.fullmatch(text.strip(",;\t ")):
        return False
    if not _WORD.search(bare) or all(sum(map(str.isalpha, word)) < 2 for word in words):
        return True
    if sum(not _WORD.search(word) for word in words) >= max(6, 0.75 * len(words)):
        return True  # One stray word among cells.
    if not (bare.replace("x", "").isupper() or bare.islower()):
        return False
    if 3 * len(re.findall(r"(\w)(?=\1)", bare)) > len(bare):
        return True  # Runs of one letter are the labels of regions.
    parts = re.split(f"[{BARS}]", text.strip(BARS))
    if len(parts) > 2 and len(set(map(len, parts[:-1]))) == 1:
        return True  # Evenly spaced bars tell a row of a grid from a header.
    if letters:
        return bare.isascii() and not re.search(r"([A-Za-z]).*\1", bare)
    side = len(bare) if len(bare) <= LONGEST_ROW else isqrt(len(bare))
    return side > 9 and has_boxes(len(bare)) and alphabets.fits(alphabets.symbols_of(bare), side)
