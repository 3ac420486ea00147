"""Decide whether a text is bracketed data or a program, or else plain lines of cells."""

import re

_CELL = r"""["']?+(?:-?[0-9]{1,3}(?:\.0*)?|None|null|[\w.*? -]?)["']?+"""
_OPENERS = r"\s*+(?:[\[{(]\s*+){0,3}+"
_LIST = re.compile(rf"[\[{{(](?>{_OPENERS}{_CELL}(?:[\s\]}})]{{0,99}}[,;\]}})]|\s)){{16}}")
_NESTED = re.compile(r"(?<!\[)\[\s*\[")
_OPENING = re.compile(
    r"""(?:[\w.]+\()?[\[{(]\s*(?:[\[{("'|\]}-]|[0-9_.*]+\s*[,\s]|n(?:ull|an)|None|$)"""
)
_PROGRAM = re.compile(
    r"^(?:[^\n=#%]{1,80}(?:=|<-)| *return)\s*"  # an assignment, and how its value begins
    r"""(?:[\[{(]|[\w.]+[(!]|new |[rf]?["']{3}|`$)"""
    r"|^letting \w+ be\s*\[|^\w+\([^\n\[]*+\s*\[\s*\["  # Essence and Prolog
    r"|^ *[a-z]\w*\( *\d+, *\d+, *\d+ *\)(?:\.| [a-z]\w*\()"  # a fact
    r"|^#include|^(?:public |final )*class \w+(?:\(.*\):|:|.*\{)$|^def \w+\(",
    re.MULTILINE,
)
_BARE_CELLS = re.compile(r"^(?=.*[0-9])[-0-9._*?|,;\t ]{9,}$", re.MULTILINE)
_SPANS_LINES = re.compile(
    r"""["']{3}|["'`]\\?$|/\*|%\{""", re.MULTILINE
)  # opens a string or comment


def has_list(text: str) -> bool:
    """Whether some bracket is followed by the cells of at least a 4x4."""
    return any(re.search("[0-9._*]", found[0]) for found in _LIST.finditer(text))


def has_whole_grid(line: str) -> bool:
    """Whether a line holds a list of rows, among words or other fields."""
    return bool(_NESTED.search(line) and re.search(r"\]\s*\]", line)) and has_list(line)


def is_literal(head: str) -> bool:
    """Whether a text is one literal or a program. In Markdown, only a fenced block can be."""
    head = head[:8192]
    lines = re.findall(r"^[^\S\n]*+(?![#%]|//)(\S.*)", head, re.MULTILINE)
    if not lines or not _OPENING.match(lines[0]):
        if len(lines) == 1 and has_whole_grid(lines[0]):
            return True
        return bool(_PROGRAM.search(head)) and not _is_plainly_text(head)
    closed = list(map(_is_closed, lines[:2]))
    if len(lines) > 1 and lines[0].startswith('{"') and lines[1].startswith('{"') and closed[1]:
        return False  # JSON Lines whose first line is broken.
    return len(lines) == 1 or not closed[0]


def _is_plainly_text(head: str) -> bool:
    """Whether the text has a Markdown fence, or has no list but a line of cells outside code."""
    if re.search(r"(?m)^ *```", head):
        return True
    before, *after = _BARE_CELLS.split(head, maxsplit=1)
    is_outside = bool(after) and _is_closed(before) and not _SPANS_LINES.search(before)
    return is_outside and not any(map(has_list, [before, *after]))


def _is_closed(text: str) -> bool:
    return sum(map(text.count, "[{(")) == sum(map(text.count, "]})"))
