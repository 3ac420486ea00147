"""Classify a line of text as a blank, a border, a title, a row of cells, or a record.

A record is a line that holds a whole puzzle, perhaps among other fields.
"""

import csv
import re
from dataclasses import dataclass
from math import isqrt
from typing import Literal

from sudokulab.formats import alphabets
from sudokulab.formats.draft import Token, has_boxes
from sudokulab.formats.foreign import line_refusal

BARS = "|!¦│┃║╎┆"
LONGEST_ROW = len(alphabets.CHARACTERS)  # the most cells in a row of single characters

_ERROR = (  # what a spreadsheet leaves in a cell, in some of its languages
    r"(?:#[¡¿]?(?:N/[ABD]|NV|DIV/0|REF|VALUE|NAME|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR"
    r"|NOM|VALOR|NOMBRE)[!?]?(?<=[!?ABDV])|#[\u0410-\u042f/]+[!?\u0414]|Err:5[0-9]{2})(?![^\s,;\"])"
)
_COMMENT = re.compile(
    rf"(?!{_ERROR})(?:^\s*+(?!{_ERROR})(?:[#%]|//)|(?<=[\s,;])(?:#|//)|(?<=\S{{16}})#)(.*)"
)
_SHEET_ERROR = re.compile(_ERROR)
# A line with only a LaTeX table's ruling, or only the brackets around a list's rows.
_FRAME = re.compile(
    r"(?:\s|\\(?:[hc]line|[a-z]+rule)\b(?:\{[^{}]*\})?)*+(?:[\[{(]{1,3}|[\]})]{1,3}[,;]?)?\s*"
)
_BORDER = re.compile(rf"[-+=~_*.:'`\s{BARS}\u2500-\u257f]*")
_ONLY_IN_BORDERS = re.compile(r"[+=~:'`\u2500\u2501\u2550]")
_DECORATION = re.compile(rf"[{BARS}\[\]()\"'/\\&]")
_FIELD = re.compile(r"""[^\s,;:|/"'`=\[\]()]+""")
_SHAPE = re.compile(r"\s*(?:[0-9]x[0-9]|[0-9]{2}x[0-9]{2})\s*", re.IGNORECASE)
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[./][0-9]{1,2}[./](?:19|20)[0-9]{2}")
_WORD = re.compile(r"(?![xX]{3})[^\W\d_]{3}")
_MISSING = re.compile(r"\b(?:none|null|nan|na)\b", re.IGNORECASE)
_NUMBERED_NAMES = re.compile(r"(?:\S+ )?([^\W\d]{2,})[0-9]+(?: \1[0-9]+){3,}")  # col1 col2 ...
_WRAPPING = re.compile(
    r"^(?:> ?)+|^\s*- (?=\[)|^\s*row ?[0-9]+ ?:|\[/?code\]|^```.*"
    r"|\\\\(?:\[\w+\])?|\\[hc]line\b(?:\{[^{}]*\})?|&nbsp;",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(
    r"(?<![^\s|])\*\*(\w\w?)\*\*(?![^\s|])|\\[a-z]+\{(\w{0,2})\}|\$|(?<!\S)~(?!\S)"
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
    has_second_puzzle: bool = False
    whole: str = ""  # a record's full line, with the fields beside the puzzle


def classify(number: int, text: str, letters: bool = False) -> Line:
    """Classify a line. `letters` means that the user chose an alphabet, so a word may be a row."""
    if refusal := line_refusal(text):
        return Line(number, "refused", refusal)
    remark = ""
    if comment := _COMMENT.search(text):
        text, remark = text[: comment.start()], comment[1] or " "
    if text.strip() and _FRAME.fullmatch(text):
        return Line(number, "border", text, remark)
    text = _SMALL_FLOAT.sub(lambda found: f"{float(found[0]):g}", _WRAPPING.sub("", text))
    if text.count("|") > 4 or "&" in text:
        text = _EMPHASIS.sub(lambda found: found[1] or found[2] or "", text)
    if _is_compact_row(text):
        return Line(number, "row", text, remark)
    if not text.strip():
        return Line(number, "blank", text, remark)
    if _is_border(text):
        return Line(number, "border", text, remark)
    puzzles = _puzzle_fields(text)
    error = _sheet_error(text)
    if error and not any(
        _has_blanks(field) or text.find(field) < text.find(error) for field in puzzles
    ):
        return Line(
            number, "refused", f"A spreadsheet left the error {error} in place of a puzzle."
        )
    if puzzles:
        rest = text.replace(puzzles[0], "", 1)
        unsolved = {field for field in puzzles if _has_blanks(field) and not _is_hash(field)}
        return Line(number, "record", puzzles[0], f"{rest}#{remark}", len(unsolved) > 1, text)
    return Line(number, "row" if _is_row(text, letters) else "title", text, remark)


def delimiter_of(text: str) -> str | None:
    """The comma, semicolon or tab that separates the cells of this line, or None."""
    counts = {mark: text.count(mark) for mark in ";\t,"}
    mark = next((mark for mark in ";\t" if counts[mark] >= max(3, counts[","] - 1)), ",")
    return mark if counts[mark] >= 3 else None


def fields(text: str, delimiter: str) -> list[str]:
    """The fields of a line of CSV."""
    if '"' not in text or len(text) > csv.field_size_limit():
        return text.split(delimiter)
    line = text.replace("\n", " ").replace("\r", " ")  # A string in data may have several.
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def undecorated(text: str) -> str:
    """The text without bars, brackets and quotes, and with a dot for each None or NaN."""
    return _MISSING.sub(".", _DECORATION.sub(" ", text))


def cells_of_record(text: str) -> list[Token]:
    """The cells of a one-line puzzle. A slot for each digit of each cell means pencil marks."""
    if " " in text:
        return list(text.split())
    side = round(len(text) ** (1 / 3))
    if side**3 == len(text) and side > 3:
        slots = "".join(alphabets.characters(side)) * side * side
        marks = [
            (mark.upper(), slot)
            for mark, slot in zip(text, slots, strict=False)
            if alphabets.symbol(mark).strip("0")
        ]
        in_place = sum(mark == slot for mark, slot in marks)
        if isqrt(len(text)) ** 2 != len(text) or in_place > max(0.9 * len(marks), side * side - 1):
            return _pencil_marks(text, side)
    return list(text)


def _pencil_marks(text: str, side: int) -> list[Token]:
    slots = alphabets.characters(side)
    return [
        tuple(
            mark if mark.upper() == slot else f"{mark} in place of {slot}"
            for mark, slot in zip(text[start : start + side], slots, strict=False)
            if alphabets.symbol(mark).strip("0")
        )
        for start in range(0, len(text), side)
    ]


def _sheet_error(text: str) -> str:
    """The error that a spreadsheet left in the line, unless that is a row of one grid."""
    if not (error := _SHEET_ERROR.search(text)):
        return ""
    cells = re.split("[,;\t]", _SHEET_ERROR.sub("?", text))
    return "" if has_boxes(len(cells)) and max(map(len, cells)) < 4 else error[0]


def _is_compact_row(text: str) -> bool:
    """Whether a line is a large board's row, with a character a cell and spaces for blanks."""
    symbols = text.replace(" ", "")
    if not (
        9 < len(text) <= LONGEST_ROW and " " in text and symbols.isascii() and symbols.isalnum()
    ):
        return False
    is_row = len(set(symbols)) == len(symbols) and symbols in (symbols.upper(), symbols.lower())
    return is_row and has_boxes(len(text)) and alphabets.fits(symbols.upper(), len(text))


def _is_border(text: str) -> bool:
    """Whether a line is surely a border. Dashes alone may be blanks: `rows.py` decides those."""
    if not _BORDER.fullmatch(text):
        return False
    if _ONLY_IN_BORDERS.search(text):
        return True
    return "--" in text and len(set(text) & set("-._*")) > 1


def _puzzle_fields(text: str) -> list[str]:
    """The fields that are, or nearly are, a whole puzzle: the likeliest first."""
    parts = _FIELD.findall(text)
    found = [part for part in parts if len(part) >= 14 and _is_run_of_cells(part)]
    if '"' in text or "," in text:
        found += [field.strip() for field in fields(text, ",") if _is_list_of_cells(field, text)]
    if not found or (len(parts) >= 16 and max(map(len, found)) <= LONGEST_ROW):
        return []
    longest = max(map(len, found))
    near = [field for field in found if len(field) > 0.6 * longest or " " in field]
    if not any(map(_has_blanks, near)):  # A solution, perhaps beside what is left of its puzzle.
        near = [field for field in parts if field not in near and _is_damaged_puzzle(field)] or near
    if len(near) > 3 and len(near) == len(parts) and "," not in text:
        return []  # One puzzle, with a space after each row.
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


def _is_list_of_cells(part: str, text: str) -> bool:
    """Whether a CSV field is a large puzzle, written as numbers with spaces."""
    return part.count(" ") >= 99 and part != text and not _WORD.search(part)


def _is_damaged_puzzle(part: str) -> bool:
    is_cut_short = len(part) >= 20 and not _NOT_PLAIN.search(part) and _has_blanks(part)
    return is_cut_short or bool(_HUGE_FLOAT.fullmatch(part))


def _is_hash(part: str) -> bool:
    return part.isalnum() and len(part) <= 128 and sum(map(str.isalpha, part)) > 0.15 * len(part)


def _has_blanks(part: str) -> bool:
    """Whether a field is a puzzle and not its solution. A frequent 0 or X counts as a blank."""
    if " " in part:
        return any(not alphabets.symbol(token).strip("0") for token in part.split())
    blanks = sum(map(part.count, "._*?-")) or part.count("0") * (len(part) < 100)
    return bool(blanks) or part.upper().count("X") + part.count("0") > isqrt(len(part))


def _is_row(text: str, letters: bool) -> bool:
    """Whether a line is cells and not words. In doubt it is a row, so that it gets reported."""
    words = _FIELD.findall(undecorated(re.sub(r"(?i)\brow ?", "r", text)))
    bare = "".join(words)
    if text.lstrip().startswith(("\\begin", "\\end")):
        return False
    if _SHAPE.fullmatch(text.strip(",;\t ")) or DATE.fullmatch(text.strip(",;\t ")):
        return False
    if not _WORD.search(bare) or all(sum(map(str.isalpha, word)) < 2 for word in words):
        return True
    if _NUMBERED_NAMES.fullmatch(" ".join(words)):
        return False
    if sum(not _WORD.search(word) for word in words) >= max(6, 0.75 * len(words)):
        return True  # One stray word among cells.
    cased = bare.replace("x", "")
    if not (cased.isupper() or cased.islower()):
        return False
    return _has_even_bars(text) or _could_be_digits(bare, letters)


def _has_even_bars(text: str) -> bool:
    """Whether the bars are evenly spaced, which tells a row of a grid from a header."""
    parts = re.split(f"[{BARS}]", text.strip(BARS))
    return len(parts) > 2 and len({len(part) for part in parts[:-1]}) == 1


def _could_be_digits(bare: str, letters: bool) -> bool:
    if letters:
        found = re.findall(r"[A-Za-z]", bare)
        return bare.isascii() and len(set(found)) == len(found)
    sides = [side for side in (len(bare), isqrt(len(bare))) if 9 < side <= LONGEST_ROW]
    symbols = [alphabets.symbol(character) for character in bare]
    return has_boxes(len(bare)) and any(alphabets.fits(symbols, side) for side in sides)
