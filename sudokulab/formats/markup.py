"""Read puzzles from XML, such as OpenSudoku's, as a stream. Entities are never expanded."""

import re
from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from sudokulab.core.errors import InputError
from sudokulab.formats.documents import puzzles_in
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.records import holds_puzzles
from sudokulab.formats.source import MAX_DEPTH, MAX_TEXT, TOO_DEEP, TOO_LONG, Text

_HOLDERS = ("data", "puzzle", "givens", "grid", "board", "game", "sudoku")
_DESCRIPTIONS = ("name", "type", "variant", "rules", "description")


def read_xml(text: Text, reading: Reading) -> Iterator[Entry] | None:
    """The puzzles in attributes and elements with a name such as `grid`, or None for other text."""
    return _Parser(reading).entries(text) if re.match(r"\s*<[?!A-Za-z]", text.head) else None


class _Parser:
    def __init__(self, reading: Reading) -> None:
        self._found: list[Entry] = []
        self._since_tag = 0  # characters since the last tag
        self._readings = [reading]  # for each open element, with what it has stated
        self._text: list[str] = []
        self._expat = expat.ParserCreate("utf-8")
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.EntityDeclHandler = self._entity

    def entries(self, chunks: Iterator[str]) -> Iterator[Entry]:
        try:
            for chunk in chain([next(chunks).lstrip()], chunks, [""]):
                self._since_tag += len(chunk)
                self._expat.Parse(chunk.encode(errors="replace"), not chunk)
                if self._since_tag > MAX_TEXT:
                    raise InputError(TOO_LONG)
                yield from self._found
                self._found = []
        except (expat.ExpatError, InputError) as error:
            cause = f"Broken XML: {error}." if isinstance(error, expat.ExpatError) else error
            yield from self._found
            yield self._readings[0].invalid(cause, self._expat.CurrentLineNumber)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._readings) > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        self._readings.append(self._readings[-1])
        self._since_tag = 0
        self._text.clear()
        for key in sorted(attributes, key=lambda key: key.lower() in _HOLDERS):
            is_opensudoku = (name, key) == ("game", "data")
            self._value(key.lower(), attributes[key], self._readings[-1], is_opensudoku)

    def _end(self, name: str) -> None:
        text, own = "".join(self._text).strip(), self._readings.pop()
        if text or own.stated.unread != self._readings[-1].stated.unread:
            self._value(name.lower(), text, own, False)  # It applies to the later siblings.
        self._text.clear()

    def _value(self, name: str, text: str, own: Reading, is_sure: bool) -> None:
        above = self._readings[-1]
        if name in _DESCRIPTIONS:
            self._readings[-1] = above.stating(above.stated.after_title(text))
        elif name not in _HOLDERS:
            self._readings[-1] = above.stating(above.stated.with_unread("the key", name))
        elif is_sure or holds_puzzles("", text, own):
            self._found += puzzles_in(text, own.at(self._expat.CurrentLineNumber))

    def _entity(self, *_: object) -> None:
        raise InputError("This XML declares entities, which are not expanded.")
