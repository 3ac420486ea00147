"""Recognise formats that are not read, such as PDF or Parquet, so that a refusal names them."""

import re

from sudokulab.core.errors import InputError

_EXPORT = "Give the digits as a grid, or a variant as f-puzzles JSON."
_FORMULA = "A formula is not read back as a puzzle."

SHEET_ERROR = re.compile(  # what a spreadsheet leaves in a cell, in some of its languages
    r"(?:#[¡¿]?(?:N/[ABD]|NV|DIV/0|REF|VALUE|NAME|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR"
    r"|NOM|VALOR|NOMBRE)[!?]?(?<=[!?ABDV])|#[\u0410-\u042f/]+[!?\u0414]|Err:5[0-9]{2})(?![^\s,;\"])"
)

# Each row is a pattern for a file's start (binary as Latin-1), the format's name, and advice.
_FILES = (
    (r"version https://git-lfs", "a Git LFS pointer", "`git lfs pull` fetches the file itself."),
    (
        r"(?>(?s:.*?)^p cnf .*)(?s:.*?)^ *(?:-\d+|\d+ +-?[1-9])|(?s:.*?)^-\d\d+ -\d+ 0 *$",
        "a DIMACS formula",
        "Only its givens are read, in a file of their own, as in `168 0`.",
    ),
    (r"\s*(?:<[?!][^<]*)*<instance [^<>]*XCSP3", "an XCSP3 model", _EXPORT),
    (r"(?:;.*\n|\n)*\((?:set-logic|set-info|declare-)", "an SMT-LIB formula", _FORMULA),
    (r"SAVEFILE:41:Simon Tatham", "a saved game of Simon Tatham's Solo", _EXPORT),
    (r"\* #variable=", "an OPB formula", _FORMULA),
    (r"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-", "a picture or a PDF", _EXPORT),
    (r"PAR1\x15", "a Parquet file", "Save it as CSV."),
    (r"PK\x03\x04(?s:.{26})mimetype", "an OpenDocument file", "Save it as .xlsx or CSV."),
    (r"\x80[\x02-\x05]", "a Python pickle", "It could run code, so it is not loaded."),
)

# These formats are one line, perhaps the end of a link. The file's other lines are still read.
_LINES = (
    (
        r"\d\d?(?:x\d\d?|j)[a-z0-9]{0,9}:(?![0-9a-g]*0[0-9a-g]*\s*$)(?=[\d_]*[a-wyz])[\w,]{8,}\s*$",
        "a game ID of Simon Tatham's Solo",
        _EXPORT,
    ),
    (r"\d\d?x\d\d?:d?:k:\d", "a killer string of JSudoku", _EXPORT),
    (r"N4Ig[\w+/=]{40}", "packed f-puzzles data", "Put f-puzzles.com/?load= in front of it."),
)
_ANY_LINE = [(re.compile(rf"\s*+(?:https?://[^\s#=]*[#=])?{row[0]}"), *row[1:]) for row in _LINES]


def refuse_file(head: str) -> None:
    """Raise InputError if the start of a file shows a known format that is not read."""
    for pattern, what, advice in _FILES:
        if re.match(pattern, head[: 1 << 16], re.MULTILINE):
            raise InputError(f"This is {what}. {advice}")


def line_refusal(text: str) -> str:
    """The refusal for a line in a known format that is not read, or "" for any other line."""
    matches = (f"This is {what}. {advice}" for line, what, advice in _ANY_LINE if line.match(text))
    return next(matches, "")
