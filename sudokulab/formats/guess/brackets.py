"""Decide whether a text is a program or bracketed data, or else plain lines of cells."""

import re

_CELL = r"""["']?+(?:-?[0-9]{1,3}(?:\.0*)?|None|null|[\w.*? -]?)["']?+"""
_OPENERS = r"\s*+(?:[\[{(]\s*+){0,3}+"
_LIST = re.compile(rf"[\[{{(](?>{_OPENERS}{_CELL}(?:[\s\]}})]{{0,99}}[,;\]}})]|\s)){{16}}")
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
BARE_CELLS = re.compile(r"(?m)^(?=.*[0-9])[-0-9._*?|,;\t ]{9,}$")
_SPANS_LINES = re.compile(r"""(?m)["']{3}|["'`]\\?$|/\*|%\{""")  # opens a string or a comment


def has_list(text: str) -> bool:
    """Whether some bracket is followed by the cells of at least a 4x4."""
    return any(re.search("[0-9._*]", found[0]) for found in _LIST.finditer(text))


def is_program_line(line: str) -> bool:
    """Whether a line among others is an object, or holds a list of rows."""
    is_nested = re.search(r"(?<!\[)\[\s*[\[{]", line) and re.search(r"[\]}]\s*\]", line)
    return bool(re.match(r"""\s*\{\s*["']""", line) or (is_nested and has_list(line)))


def is_program(head: str) -> bool:
    """Whether a text is a program or one literal. In Markdown, only a fenced block can be."""
    head = head[:8192]
    lines = re.findall(r"(?m)^[^\S\n]*+(?![#%]|//)(\S.*)", head)
    if lines and _OPENING.match(lines[0]):
        return len(lines) == 1 or not _is_closed(lines[0])
    if re.search(r"(?m)^ *```", head) or not _PROGRAM.search(head):
        return False
    # A title may look like code, but then there is no list, and a line of cells stands outside.
    before, *after = BARE_CELLS.split(head, maxsplit=1)
    is_outside = after and _is_closed(before) and not _SPANS_LINES.search(before)
    return not is_outside or any(map(has_list, [before, *after]))


def _is_closed(text: str) -> bool:
    return sum(map(text.count, "[{(")) == sum(map(text.count, "]})"))
