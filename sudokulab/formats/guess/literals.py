"""Parse the source of a program into nested lists of numbers, strings and names.

The parser knows no particular language, and evaluates nothing. Every kind of bracket makes a list.
"""

import json
import re
from contextlib import suppress
from typing import Any

from sudokulab.core.errors import InputError
from sudokulab.formats.lists import Name
from sudokulab.formats.reading import Reading
from sudokulab.formats.source import MAX_DEPTH, TOO_DEEP

# A remark is a comment, or the body of a rule in a logic program.
_TOKEN = re.compile(
    r"""(?<=[\w)\]])[^\S\n]*+(?P<operator>%|//)(?=[^\n\[{(\]})]{0,80}+[\]})])
    |[^\S\n]*+(?:(?P<remark>:-\s[^.]*+|(?:[#%]|\$\s|//|\.\.\.\ *$)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<string>(?P<quotes>"{3}|'{3}|`)(?s:.*?)(?:(?P=quotes)|\Z)
    |"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
    |(?P<word>[-+\w.]++)|(?P<mark>(?s:.)))""",
    re.VERBOSE | re.MULTILINE,
)
_TITLE = re.compile(r"(?m)^(?=[^\W\d_](?:[^\W_]|[ .-])++:?$)")
_CONSTANTS = {"true": True, "false": False, **dict.fromkeys(["null", "none", "nan", "nil"])}


class Group(list[Any]):
    """The values in a bracket. `places` has the name before each, and the reading at it."""

    def __init__(self) -> None:
        self.places: list[tuple[str, Reading]] = []


class Parser:
    """Parses a whole source. `reading` gathers what its comments, titles and names state."""

    def __init__(self, source: str, reading: Reading) -> None:
        self._tokens, self.reading = _TOKEN.finditer(_TITLE.sub("#", source)), reading
        self._is_data = source.lstrip()[:1] in "[{("  # In code, brackets may only seem unbalanced.

    def group(self, depth: int = 0) -> Group:
        """The values up to the closing bracket. The name of a call or a type is left out."""
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        group, name, names, start = Group(), "", 0, self.reading.line
        for token in self._tokens:
            here, kind = self.reading, str(token.lastgroup)
            if "\n" in (text := token[kind]):
                self.reading = here.at(here.line + text.count("\n"))
            if kind == "remark":
                stated = here.stated.after_remark(text.strip("#%/*$ :\n"))
                self.reading = self.reading.stating(stated)
            elif text in "]})" and depth:
                return group
            elif text in ",;|\n":
                names = 0
            else:
                value = self._value(kind, text, depth)
                if text in "[{(" and names:
                    del group[-names:], group.places[-names:]
                names = names + 1 if isinstance(value, Name) else 0
                if value != []:
                    group.append(value)
                    group.places.append((name, here))
                name = text.strip("\"'.") if re.match(r"""["'.]?[^\W\d]""", text) else name
        if depth and self._is_data:
            raise InputError(f"The bracket of line {start} is never closed.")
        return group

    def _value(self, kind: str, text: str, depth: int) -> Any:
        if text in "[{(":
            return inner[0] if len(inner := self.group(depth + 1)) == 1 else inner
        with suppress(ValueError):
            if len(text) < 14 and text[-1] in "0123456789.":
                return int(text) if text.lstrip("-").isdigit() else float(text)
        self.reading = self.reading.stating(self.reading.stated.after_name(text.strip("\"'")))
        if kind == "string":
            return _string(text)
        is_data = not text.strip("_.") or (len(text) > 13 and not re.search("[a-z]{3}", text))
        return _CONSTANTS.get(text.lower(), text if is_data else Name(text))


def _string(text: str) -> str:
    quotes = text[:3] if text.startswith(('"""', "'''")) else text[0]
    inner = text.removeprefix(quotes).removesuffix(quotes).replace("\\\n", "")
    with suppress(ValueError):
        return str(json.loads(f'"{inner}"', strict=False))
    return inner
