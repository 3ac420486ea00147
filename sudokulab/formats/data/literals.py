"""Parse JSON, Python and MiniZinc literals, as a stream. Nothing is evaluated."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError
from sudokulab.formats.data.nested import Opaque, looks_like_puzzles, puzzles_in
from sudokulab.formats.draft import Entry, Reading
from sudokulab.formats.source import MAX_DEPTH, MAX_TEXT, TOO_DEEP, TOO_LONG
from sudokulab.formats.statements import Statements

_TOKEN = re.compile(
    r"""[^\S\n]*+(?:(?P<newline>\n)|(?P<comment>(?:[#%]|//)[^\n]*+)
    |(?P<string>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
    |(?P<word>[-+\w.]++)|(?P<mark>.)|(?P<end>\Z))""",
    re.VERBOSE,
)
_CLOSER = {"[": "]", "{": "}", "(": ")"}
_CONSTANTS = {"true": True, "false": False, **dict.fromkeys(["null", "none", "nan", "nil"])}
_ARRAY = re.compile(r"(?:\w+\.)*(?:array|asarray|array2d|array1d|matrix|tensor)", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"^[^\n=#%]{1,80}=\s*(?:[\[{(]|[\w.]+\(|new )", re.MULTILINE)
_OPENING = re.compile(
    r"""(?:[\w.]+\()?[\[{(]\s*(?:[\[{("'|\]}-]|[0-9_.]+\s*[,\s]|n(?:ull|an)|None|$)"""
)


def is_literal(head: str) -> bool:
    """Whether a text is one literal or a program, rather than lines that stand alone."""
    lines = re.findall(r"^[^\S\n]*+(?![#%]|//)(\S.*)", head[:8192], re.MULTILINE)
    if not lines or not _OPENING.match(lines[0]):
        return bool(_ASSIGNMENT.search(head[:8192]))
    closed = [sum(map(it.count, "[{(")) == sum(map(it.count, "]})")) for it in lines[:2]]
    if len(lines) > 1 and lines[0].startswith('{"') and lines[1].startswith('{"') and closed[1]:
        return False  # JSON Lines whose first line is broken.
    return len(lines) == 1 or not closed[0]


def read_literals(chunks: Iterable[str], reading: Reading) -> Iterator[Entry]:
    """The puzzles in every literal of the text."""
    return _Parser(iter(chunks), 1, Statements(), reading).entries()


def read_line(text: str, number: int, stated: Statements, reading: Reading) -> Iterator[Entry]:
    """The puzzles in a literal that has a line to itself."""
    return _Parser(iter([text]), number, stated, reading).entries()


class _Parser:
    def __init__(
        self, chunks: Iterator[str], line: int, stated: Statements, reading: Reading
    ) -> None:
        self.chunks, self.line, self.stated, self.reading = chunks, line, stated, reading
        self.buffer, self.at = "", 0
        self.size = 0  # characters of the value that is being held
        self.kind = self.text = ""

    def entries(self) -> Iterator[Entry]:
        """Literals are read, and the program around them is passed over."""
        before = ["", ""]
        found = False
        try:
            self.advance()
            while self.kind != "end":
                self.size = 0
                if self.text in ("[", "{") or (self.text == "(" and before[1] in ("", "=")):
                    name = before[0] if before[1] == "=" else ""
                    for entry in self._top_level(
                        before[1] == "" or name.lower() in ("board", "grid", "puzzle")
                    ):
                        if not (found and name.lower().startswith(("sol", "answer"))):
                            found = True
                            yield entry
                    before = ["", ";"]
                else:
                    before = (
                        [before[1], self.text]
                        if not _ARRAY.fullmatch(self.text) and self.text != "("
                        else before
                    )
                    if self.text != "(" and _ARRAY.fullmatch(self.text):
                        self.advance()
                    self.advance()
        except InputError as error:
            yield self.reading.invalid(self.line, str(error))

    def _top_level(self, expected: bool) -> Iterator[Entry]:
        """A list too long to be one grid is a list of puzzles, and is not kept whole."""
        line, opener = self.line, self.text
        items: list[tuple[int, Any]] = []
        streaming = False
        for item in self._items(1):
            items.append(item)
            streaming = streaming or (
                opener == "[" and len(items) > MAX_SIDE and looks_like_puzzles(items[0][1])
            )
            if streaming:
                for line, value in items:
                    yield from puzzles_in(value, line, self.stated, self.reading)
                items, self.size = [], 0
        value = _container(items)
        if not streaming and (expected or looks_like_puzzles(value)):
            if self.text in ("*", "+"):
                raise InputError("Only plain lists are read. Nothing is evaluated.")
            yield from puzzles_in(value, line, self.stated, self.reading, [it[0] for it in items])

    def _items(self, depth: int) -> Iterator[tuple[int, Any]]:
        """The line and the value of each item, up to the closing bracket."""
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        opener, line = self.text, self.line
        self.advance()
        while self.text != _CLOSER[opener]:
            if self.kind == "end" or self.text in _CLOSER.values():
                raise InputError(f"The {opener} of line {line} is never closed.")
            if self.text in (",", ";", "|"):
                separator = self.text
                self.advance()
                if separator == self.text == ",":
                    raise InputError("A value is missing between two commas.")
                continue
            start, value = self.line, self._value(depth)
            if opener == "{" and self.text == ":":
                self.advance()
                value = _Pair(str(value), self._value(depth))
            yield start, value
        self.advance()

    def _value(self, depth: int) -> Any:
        kind, text = self.kind, self.text
        if text in _CLOSER:
            return _container(list(self._items(depth + 1))) or ({} if text == "{" else [])
        self.advance()
        if kind == "string":
            return _string(text)
        if kind != "word":
            return Opaque(text)
        if self.text == "(" and not text[0].isdigit():
            arguments = self._value(depth)
            lists = [it for it in arguments if isinstance(it, list)]
            return lists[0] if lists and _ARRAY.fullmatch(text) else Opaque(f"{text}(...)")
        with suppress(ValueError):
            if len(text) < 14 and text[-1] in "0123456789.":
                return int(text) if text.lstrip("-").isdigit() else float(text)
        return _CONSTANTS.get(
            text.lower(), text if len(text) > 13 or not text.strip("_.") else Opaque(text)
        )

    def advance(self) -> None:
        """Move to the next token. One that touches the end of the buffer may be unfinished."""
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
            self.line += kind == "newline"
            if kind == "comment":
                self.stated = self.stated.after_remark(text.lstrip("#%/"))
            elif kind != "newline":
                self.kind, self.text = kind, text
                return


class _Pair:
    def __init__(self, key: str, value: Any) -> None:
        self.key, self.value = key, value


def _container(items: list[tuple[int, Any]]) -> Any:
    """A dictionary, or a list. Java's `{{5, 3}, ...}` and a tuple are lists too."""
    pairs = [it for _, it in items if isinstance(it, _Pair)]
    if not pairs:
        return [value for _, value in items]
    mapping = {pair.key: pair.value for pair in pairs}
    if len(mapping) < len(items):
        raise InputError("An object repeats a key, or has a value without one.")
    return mapping


def _string(text: str) -> str:
    if "\\" in text:
        with suppress(ValueError):
            return str(json.loads(f'"{text[1:-1]}"', strict=False))
    return text[1:-1]
