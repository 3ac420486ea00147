"""Parse the lists, dictionaries and strings in JSON or program source, without evaluating it.

The parser streams, and knows no particular language: it treats a program as nested brackets with
names and operators among them. Of a block of code it keeps only the values that look like puzzles.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sudokulab.core.errors import InputError
from sudokulab.formats.data.likeness import Opaque, looks_like_puzzles
from sudokulab.formats.source import MAX_DEPTH, MAX_TEXT, TOO_DEEP, TOO_LONG
from sudokulab.formats.statements import Statements

_TOKEN = re.compile(
    r"""(?<=[\w)\]])[^\S\n]*+(?P<operator>%|//)(?=[^\n\[{(\]})]{0,80}+[\]})])
    |[^\S\n]*+(?:(?P<newline>\n)|(?P<comment>(?:[#%]|\$\s|//|\.\.\.\ *$)[^\n]*+|/\*.{0,200}?\*/)
    |(?P<string>(?P<quotes>"{3}|'{3}|`)(?s:.*?)(?:(?P=quotes)|\Z)
    |"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
    |(?P<word>[-+\w.]++)|(?P<mark>:[:=]|.)|(?P<end>\Z))""",
    re.VERBOSE | re.MULTILINE,
)
CLOSER = {"[": "]", "{": "}", "(": ")"}
_CONSTANTS = {"true": True, "false": False, **dict.fromkeys(["null", "none", "nan", "nil"])}
_MAKES_A_LIST = re.compile(r"(?i)c|.*(?:array|list|vec|matrix|tensor|of).*")


def is_wanted(value: Any) -> bool:
    """Whether a program's value looks like puzzles. A string of punctuation alone does not."""
    is_decoration = isinstance(value, str) and not re.search("[0-9A-Za-z]", value)
    return not is_decoration and looks_like_puzzles(value)


class Parser:
    """A recursive-descent parser. `kind` and `text` are its token; comments go to `stated`."""

    def __init__(self, chunks: Iterator[str], line: int, stated: Statements) -> None:
        self.chunks, self.line, self.stated = chunks, line, stated
        self.buffer, self.at = "", 0
        self.size = 0  # characters read of the current value
        self.kind = self.text = ""
        self.is_program = False

    def items(self, depth: int) -> Iterator[tuple[int, Any]]:
        """The line and the value of each item, up to the closing bracket."""
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        opener, line = self.text, self.line
        self.advance()
        while self.kind != "end" and self.text not in CLOSER.values():
            if self.text in (",", ";", "|"):
                separator = self.text
                self.advance()
                if separator == self.text == "," and not self.is_program:
                    raise InputError("A value is missing between two commas.")
                continue
            start, value = self.line, self.value(depth)
            if opener == "{" and self.text == ":":
                self.advance()
                value = _Pair(str(value), self.value(depth))
            yield start, value
        if self.text != CLOSER[opener] and not self.is_program:
            raise InputError(f"The {opener} of line {line} is never closed.")
        self.advance()

    def value(self, depth: int) -> Any:
        """Parse the next value. A call that may build a grid is replaced by its arguments."""
        kind, text = self.kind, self.text
        if text in CLOSER:
            return self.container(list(self.items(depth + 1))) or ({} if text == "{" else [])
        self.advance()
        if kind == "string":
            return _string(text)
        if kind != "word":
            return Opaque(text)
        if self.text == "(" and not text[0].isdigit():
            arguments = self.value(depth)
            if _MAKES_A_LIST.fullmatch(text) and not looks_like_puzzles(arguments):
                lists = (argument for argument in arguments if isinstance(argument, list))
                return next(lists, arguments)
            return arguments if is_wanted(arguments) else Opaque(f"{text}(...)")
        with suppress(ValueError):
            if len(text) < 14 and text[-1] in "0123456789.":
                return int(text) if text.lstrip("-").isdigit() else float(text)
        is_data = not text.strip("_.") or (len(text) > 13 and not re.search("[a-z]{3}", text))
        return _CONSTANTS.get(text.lower(), text if is_data else Opaque(text))

    def container(self, items: list[tuple[int, Any]]) -> Any:
        """The dictionary or list of these items. Java's `{{5, 3}, ...}` and tuples are lists."""
        values = [value for _, value in items]
        pairs = {value.key: value.value for value in values if isinstance(value, _Pair)}
        if len(pairs) == len(values) > 0:
            return pairs
        if not self.is_program:
            if pairs:
                raise InputError("An object repeats a key, or has a value without one.")
            return values
        for name in [*pairs, *(value.text for value in values if isinstance(value, Opaque))]:
            self.stated = self.stated.after_name(name)
        values = [value.value if isinstance(value, _Pair) else value for value in values]
        if len(values) == 1 and isinstance(values[0], str) and not is_wanted(values[0]):
            return []  # as in print("----------------")
        data = [
            value
            for value in values
            if isinstance(value, list | dict) or (isinstance(value, str) and len(value) > 3)
        ]
        has_names = any(isinstance(value, Opaque) for value in values)
        if not data or not (
            has_names or (len(data) < len(values) and any(map(looks_like_puzzles, data)))
        ):
            return values
        rows = list(filter(None, data))  # as in `new int[] {5, 3, ...}` or `vec![5, 3, ...]`
        is_grid = (
            len(rows) > 3
            and not any(map(looks_like_puzzles, rows[:1]))
            and Opaque("=") not in values
        )
        kept = rows if is_grid and looks_like_puzzles(rows) else list(filter(is_wanted, data))
        return kept[0] if len(kept) == 1 else kept

    def advance(self) -> None:
        """Move to the next token, reading more input if the token may go on past the buffer."""
        while True:
            token = _TOKEN.match(self.buffer, self.at)
            assert token and token.lastgroup  # noqa: PT018
            kind, text = token.lastgroup, token[token.lastgroup]
            open_quote = text in ("'", '"') and self.buffer.find("\n", token.end()) < 0
            if self.size + (len(self.buffer) if open_quote else token.end()) - self.at > MAX_TEXT:
                raise InputError(TOO_LONG)
            unfinished = open_quote or token.end() == len(self.buffer)
            if unfinished and (more := next(self.chunks, "")):
                self.buffer, self.at = self.buffer[self.at :] + more, 0
                continue
            self.size += token.end() - self.at
            self.at = token.end()
            self.line += text.count("\n")
            if kind == "comment":
                self.stated = self.stated.after_remark(text.strip("#%/*$"))
            elif kind != "newline":
                self.kind, self.text = kind, text
                return


class _Pair(NamedTuple):
    key: str
    value: Any


def _string(text: str) -> str:
    quotes = text[:3] if text.startswith(('"""', "'''")) else text[0]
    inner = text.removeprefix(quotes).removesuffix(quotes).replace("\\\n", "")
    if "\\" in inner:
        with suppress(ValueError):
            return str(json.loads(f'"{inner}"', strict=False))
    return inner
