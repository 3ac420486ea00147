"""Read puzzles from XML, such as OpenSudoku's, as a stream. Entities are never expanded."""

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from sudokulab.core.errors import InputError
from sudokulab.formats.data.likeness import looks_like_puzzles
from sudokulab.formats.data.nested import puzzles_in
from sudokulab.formats.draft import Entry, Reading
from sudokulab.formats.source import MAX_DEPTH, MAX_TEXT, TOO_DEEP, TOO_LONG
from sudokulab.formats.statements import Statements

_HOLDERS = ("data", "puzzle", "givens", "grid", "board", "game", "sudoku")
_DESCRIPTIONS = ("name", "type", "variant", "rules", "description")


def read_xml(chunks: Iterable[str], reading: Reading) -> Iterator[Entry]:
    """The puzzles in attributes and elements with a name such as `puzzle`, `grid` or `data`."""
    handler = _Handler(reading)
    try:
        for chunk in chunks:
            handler.since_tag += len(chunk)
            handler.parser.Parse(chunk.encode(errors="replace"), False)
            if handler.since_tag > MAX_TEXT:
                raise InputError(TOO_LONG)
            yield from handler.take()
        handler.parser.Parse(b"", True)
    except (expat.ExpatError, InputError) as error:
        cause = (
            f"Broken XML: {expat.ErrorString(error.code)}."
            if isinstance(error, expat.ExpatError)
            else str(error)
        )
        handler.found.append(reading.invalid(handler.parser.CurrentLineNumber, cause))
    yield from handler.take()


class _Handler:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.found: list[Entry] = []
        self.since_tag = 0  # characters since the last tag
        self._stated = [Statements()]  # the statements of each open element
        self._text: list[str] = []
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append
        self.parser.EntityDeclHandler = self._entity

    def take(self) -> list[Entry]:
        found, self.found = self.found, []
        return found

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._stated) > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        self._stated.append(self._stated[-1])
        self.since_tag = 0
        self._text.clear()
        for key in sorted(attributes, key=lambda key: key.lower() in _HOLDERS):
            self._value(key.lower(), attributes[key], certain=(name, key) == ("game", "data"))

    def _end(self, name: str) -> None:
        text = "".join(self._text).strip()
        own = self._stated.pop()  # An element's text applies to its later siblings.
        if name.lower() in _HOLDERS:
            self._puzzles(text, own, certain=False)
        elif text or own.unread != self._stated[-1].unread:
            self._value(name.lower(), text, certain=False)
        self._text.clear()

    def _value(self, name: str, text: str, certain: bool) -> None:
        stated = self._stated[-1]
        if name in _DESCRIPTIONS:
            self._stated[-1] = stated.after_title(text)
        elif name in _HOLDERS:
            self._puzzles(text, stated, certain)
        else:
            self._stated[-1] = stated.with_unread("the key", name)

    def _puzzles(self, text: str, stated: Statements, certain: bool) -> None:
        if certain or looks_like_puzzles(text):
            self.found += puzzles_in(text, self.parser.CurrentLineNumber, stated, self.reading)

    def _entity(self, *_: object) -> None:
        raise InputError("This XML declares entities, which are not expanded.")
