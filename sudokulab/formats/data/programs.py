"""Find the puzzles in a JSON document, or among the statements of a program."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import InputError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.coordinates import from_coordinates, givens_in
from sudokulab.formats.data.likeness import looks_like_puzzles
from sudokulab.formats.data.literals import CLOSER, Parser, is_wanted
from sudokulab.formats.data.nested import SOLUTION_NAME, puzzles_in, without_answers
from sudokulab.formats.draft import Entry, Reading
from sudokulab.formats.statements import RULE_WORDS, Statements, split_words

_RECORD_SIZE = 200  # the entries after a program's first that are searched together for answers


def read_literals(
    chunks: Iterable[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry]:
    """The entries of the text. A program's solutions are dropped, and any line may name a rule."""
    parser = Parser(iter(chunks), line, stated)
    entries = _Reader(parser, reading).entries()
    for first in entries:
        if not parser.is_program:
            yield first
            continue
        record = [first, *islice(entries, _RECORD_SIZE)]
        for entry in without_answers([[entry] for entry in record]):
            if isinstance(entry, Puzzle):
                unread = tuple(dict.fromkeys(entry.unread + parser.stated.unread))
                entry = replace(entry, unread=unread)
            yield entry


class _Reader:
    def __init__(self, parser: Parser, reading: Reading) -> None:
        self.parser, self.reading = parser, reading
        self.has_found = False
        # `facts` has the arguments or triples under each name, and `starts` the name's first line.
        self.facts: dict[str, list[Any]] = defaultdict(list)
        self.starts: dict[str, int] = {}

    def entries(self) -> Iterator[Entry]:
        try:
            yield from self._statements()
            if not self.has_found and self.parser.is_program:
                yield from self._from_facts()
        except InputError as error:
            yield self.reading.invalid(self.parser.line, str(error))

    def _statements(self) -> Iterator[Entry]:
        parser = self.parser
        words: list[str] = []  # the tokens of this line since the last literal
        parser.advance()
        while parser.kind != "end":
            parser.size, line = 0, parser.line
            parser.is_program |= parser.text not in (*CLOSER, ",", ";")
            if parser.text in CLOSER or parser.kind == "string":
                for entry in self._literal(" ".join(words)):
                    self.has_found = True
                    yield entry
                words = []
                continue
            words = [*words[-20:], parser.text]
            parser.advance()
            if parser.line > line and words[-1] not in ("=", ",", "-"):  # These continue a line.
                self._note_line(words)
                words = []
        self._note_line(words)

    def _note_line(self, words: list[str]) -> None:
        """Note a line without literals, which may be a title or code that names a rule."""
        stated, text = self.parser.stated, " ".join(words).strip(" .:/*")
        is_title = re.fullmatch(r"(?:[^\W_]|[ .-])+", text)
        self.parser.stated = stated.after_remark(text) if is_title else stated.after_name(text)

    def _literal(self, before: str) -> Iterator[Entry]:
        """The entries of the next literal. A list too long to be one grid is streamed."""
        parser, reading = self.parser, self.reading
        line, opener, items, streaming = parser.line, parser.text, [], False
        parser.stated = parser.stated.after_name(before.rstrip(" ="))
        for item in parser.items(1) if opener in CLOSER else [(line, parser.value(0))]:
            items.append(item)
            streaming |= (
                opener == "[" and len(items) == MAX_SIDE + 1 and looks_like_puzzles(items[0][1])
            )
            if streaming:
                for line, value in items:
                    yield from puzzles_in(value, line, parser.stated, reading, depth=1)
                items, parser.size = [], 0
        value = parser.container(items) if opener in CLOSER else items[0][1]
        if streaming or (parser.is_program and not self._is_puzzle(value, before, line)):
            return
        if parser.text in ("*", "+") and not parser.is_program:
            raise InputError("Only plain lists are read. Nothing is evaluated.")
        has_all_items = isinstance(value, list) and len(value) == len(items)
        lines = [start for start, _ in items] if has_all_items else []
        yield from puzzles_in(value, line, parser.stated, reading, lines, int(parser.is_program))

    def _is_puzzle(self, value: Any, before: str, line: int) -> bool:
        """Whether to read the value now. Facts and triples are kept for later, as a fallback."""
        name = before.rstrip(" =").rpartition(" ")[2].lstrip(".")
        is_fact = re.fullmatch(r"(?:\. ?)?[a-z]\w*", before) and isinstance(value, list)
        if triples := givens_in(value) or ([value] if is_fact and not is_wanted(value) else []):
            self.facts[name] += triples
            self.starts.setdefault(name, line)
            return False
        if is_wanted(value):
            return not (self.has_found and SOLUTION_NAME.fullmatch(name))
        if isinstance(value, str):
            self.parser.stated = self.parser.stated.after_name(value)
        return False

    def _from_facts(self) -> Iterator[Entry]:
        """Read the givens from one name's facts: no rule's name, and if possible no full grid."""
        lists = {name: givens for name, facts in self.facts.items() if (givens := givens_in(facts))}
        names = [name for name in lists if not RULE_WORDS.search(split_words(name))]
        if names:
            name = min(names, key=lambda key: len(lists[key]) == max(map(max, lists[key])) ** 2)
            stated = self.parser.stated
            for other, facts in self.facts.items():
                if other != name and all(type(argument) is int for argument in facts[0]):
                    stated = stated.after_key(other)
            yield from_coordinates(lists[name], self.starts[name], stated, self.reading)
        elif not self.reading.depth:
            raise InputError("No puzzle was found among its plain lists. Nothing is evaluated.")
