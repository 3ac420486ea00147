"""Parse the literals of JSON and of programs, as a stream. Nothing is evaluated.

No language is known here. A program is brackets within brackets, like data, but with names and
operators among the lists. Of such a block, only the lists that look like puzzles are kept.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError
from sudokulab.formats.coordinates import givens_in
from sudokulab.formats.data.likeness import Opaque, looks_like_puzzles
from sudokulab.formats.data.nested import SOLUTION_NAME, is_answer, puzzles_in
from sudokulab.formats.draft import Entry, Reading
from sudokulab.formats.source import MAX_DEPTH, MAX_TEXT, TOO_DEEP, TOO_LONG
from sudokulab.formats.statements import RULE_WORDS, Statements, spelled_out

_TOKEN = re.compile(
    r"""(?<=[\w)\]])[^\S\n]*+(?P<operator>%|//)(?=[^\n\[{(\]})]{0,80}+[\]})])
    |[^\S\n]*+(?:(?P<newline>\n)|(?P<comment>(?:[#%]|\$\s|//|\.\.\.\ *$)[^\n]*+|/\*.{0,200}?\*/)
    |(?P<string>"{3}(?s:.{0,9999}?)"{3}|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')
    |(?P<word>[-+\w.]++)|(?P<mark>:[:=]|.)|(?P<end>\Z))""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSER = {"[": "]", "{": "}", "(": ")"}
_CONSTANTS = {"true": True, "false": False, **dict.fromkeys(["null", "none", "nan", "nil"])}
_MAKES_A_LIST = re.compile(r"(?i)c|.*(?:array|list|vec|matrix|tensor|of).*")


def read_literals(
    chunks: Iterable[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry]:
    """The puzzles in every literal of the text."""
    parser = _Parser(iter(chunks), line, stated, reading)
    try:
        yield from parser.entries()
    except InputError as error:
        yield reading.invalid(parser.line, str(error))


class _Parser:
    def __init__(
        self, chunks: Iterator[str], line: int, stated: Statements, reading: Reading
    ) -> None:
        self.chunks, self.line, self.stated, self.reading = chunks, line, stated, reading
        self.buffer, self.at = "", 0
        self.size = 0  # characters of the value that is being held
        self.kind = self.text = ""
        self.is_program = False

    def entries(self) -> Iterator[Entry]:
        """A program is one record, so a solution in it is no further puzzle."""
        last: Entry | None = None
        words: list[str] = []  # since the last literal, on this line
        self.advance()
        while self.kind != "end":
            self.size, line = 0, self.line
            if self.text in _CLOSER or self.kind == "string":
                is_solution = words[-1:] == ["="] and SOLUTION_NAME.fullmatch("".join(words[-2:-1]))
                for entry in self._top_level():
                    if not (self.is_program and last and (is_solution or is_answer(last, entry))):
                        yield (last := entry)
                words = []
                continue
            self.is_program |= self.text not in (",", ";")
            words = [*words[-20:], self.text]
            self.advance()
            if self.line > line or self.text in _CLOSER:  # These words may be a title.
                if RULE_WORDS.search(spelled_out(title := " ".join(words))):
                    self.stated = self.stated.after_remark(title)
                words = words[-2:] if self.text in _CLOSER else []
        if not last and not self.reading.depth and self.is_program:
            raise InputError("No puzzle was found among its plain lists. Nothing is evaluated.")

    def _top_level(self) -> Iterator[Entry]:
        """A list too long to be one grid is a list of puzzles, and is not kept whole."""
        line, opener = self.line, self.text
        items: list[tuple[int, Any]] = []
        streaming = False
        for item in self._items(1) if opener in _CLOSER else [(line, self._value(0))]:
            items.append(item)
            streaming = streaming or (
                opener == "[" and len(items) > MAX_SIDE and looks_like_puzzles(items[0][1])
            )
            if streaming:
                for line, value in items:
                    yield from puzzles_in(value, line, self.stated, self.reading, depth=1)
                items, self.size = [], 0
        value = self._container(items) if opener in _CLOSER else items[0][1]
        lines = [it[0] for it in items]
        is_alone = opener in _CLOSER and not self.is_program
        if streaming or not (is_alone or looks_like_puzzles(value) or givens_in(value)[9:]):
            return
        if self.text in ("*", "+"):
            raise InputError("Only plain lists are read. Nothing is evaluated.")
        is_whole = isinstance(value, list) and len(value) == len(lines)
        yield from puzzles_in(
            value, line, self.stated, self.reading, lines if is_whole else (), self.is_program
        )

    def _items(self, depth: int) -> Iterator[tuple[int, Any]]:
        """The line and the value of each item, up to the closing bracket."""
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        opener, line = self.text, self.line
        self.advance()
        while self.kind != "end" and self.text not in _CLOSER.values():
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
        if self.text != _CLOSER[opener] and not self.is_program:
            raise InputError(f"The {opener} of line {line} is never closed.")
        self.advance()

    def _value(self, depth: int) -> Any:
        kind, text = self.kind, self.text
        if text in _CLOSER:
            return self._container(list(self._items(depth + 1))) or ({} if text == "{" else [])
        self.advance()
        if kind == "string":
            return _string(text)
        if kind != "word":
            return Opaque(text)
        if self.text == "(" and not text[0].isdigit():
            arguments = self._value(depth)
            if _MAKES_A_LIST.fullmatch(text) and not looks_like_puzzles(arguments):
                return next((it for it in arguments if isinstance(it, list)), arguments)
            return arguments if looks_like_puzzles(arguments) else Opaque(f"{text}(...)")
        with suppress(ValueError):
            if len(text) < 14 and text[-1] in "0123456789.":
                return int(text) if text.lstrip("-").isdigit() else float(text)
        is_data = not text.strip("_.") or (len(text) > 13 and not re.search("[a-z]{3}", text))
        return _CONSTANTS.get(text.lower(), text if is_data else Opaque(text))

    def _container(self, items: list[tuple[int, Any]]) -> Any:
        """A dictionary, or a list. Java's `{{5, 3}, ...}` and a tuple are lists too."""
        values = [value for _, value in items]
        pairs = {it.key: it.value for it in values if isinstance(it, _Pair)}
        if len(pairs) == len(values) > 0:
            return pairs
        if not self.is_program:
            if pairs:
                raise InputError("An object repeats a key, or has a value without one.")
            return values
        values = [it.value if isinstance(it, _Pair) else it for it in values]
        data = [
            it for it in values if isinstance(it, list | dict) or (isinstance(it, str) and it[3:])
        ]
        has_names = any(isinstance(it, Opaque) for it in values)
        if not data or not (
            has_names or (len(data) < len(values) and any(map(looks_like_puzzles, data)))
        ):
            return values
        rows = [it for it in data if it]  # as in `new int[] {5, 3, ...}` or `vec![5, 3, ...]`
        is_grid = (
            len(rows) > 3
            and not any(map(looks_like_puzzles, rows[:1]))
            and Opaque("=") not in values
        )
        kept = (
            rows if is_grid and looks_like_puzzles(rows) else list(filter(looks_like_puzzles, data))
        )
        return kept[0] if len(kept) == 1 else kept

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
    inner = text[3:-3] if text.startswith('"""') else text[1:-1]
    if "\\" in inner:
        with suppress(ValueError):
            return str(json.loads(f'"{inner}"', strict=False))
    return inner
