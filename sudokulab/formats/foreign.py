"""What people take for a puzzle but is not read, so that a refusal can say what it is."""

import re

from sudokulab.core.errors import InputError

_EXPORT = "Give the digits as a grid, or a variant as f-puzzles JSON."
_FORMULA = "A formula is not read back as a puzzle."

# How a file begins, with its bytes as Latin-1 if it is not text; what it is; and what to do.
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
    (r"PK\x03\x04(?s:.{26,200}?)\.npy", "an .npz archive", "Unzip it, and give the .npy files."),
    (r"\x80[\x02-\x05]", "a Python pickle", "It could run code, so it is not loaded."),
)

# The same for a line, which may end a link. The other lines of its file are read as usual.
_LINES = (
    (
        r"\d\d?(?:x\d\d?|j)[a-z0-9]{0,9}:(?![0-9a-g]*0[0-9a-g]*\s*$)(?=[\d_]*[a-wyz])[\w,]{8,}\s*$",
        "a game ID of Simon Tatham's Solo",
        _EXPORT,
    ),
    (r"\.[A-Za-z]*~[\w-]", "a string of Interactive Sudoku Solver", _EXPORT),
    (r"\d\d?x\d\d?:d?:k:\d", "a killer string of JSudoku", _EXPORT),
    (r"N4Ig[\w+/=]{40}", "packed f-puzzles data", "Put f-puzzles.com/?load= in front of it."),
)
_ANY_LINE = re.compile(rf"\s*+(?:https?://[^\s#=]*[#=])?(?:({')|('.join(it[0] for it in _LINES)}))")


def refuse_file(head: str) -> None:
    """Raise InputError if a file that begins so is of a known form that is not read."""
    for sign, what, advice in _FILES:
        if re.match(sign, head[: 1 << 16], re.MULTILINE):
            raise InputError(f"This is {what}. {advice}")


def line_refusal(text: str) -> str:
    """The message for a line of a known form that is not read, or else nothing."""
    found = _ANY_LINE.match(text)
    return (
        "This is {1}. {2}".format(*_LINES[found.lastindex - 1]) if found and found.lastindex else ""
    )
