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
from sudokulab.formats.statements import RULE_WORDS, Statements, spelled_out

_RECORD = 200  # entries of a program that are looked at together


def read_literals(
    chunks: Iterable[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry]:
    """A program is one record: its solutions are no puzzles, and any of it may state a rule."""
    parser = Parser(iter(chunks), line, stated)
    entries = _Reader(parser, reading).entries()
    for first in entries:
        if not parser.is_program:
            yield first
            continue
        for entry in without_answers([[it] for it in (first, *islice(entries, _RECORD))]):
            if isinstance(entry, Puzzle):
                entry = replace(
                    entry, unread=(*dict.fromkeys(entry.unread + parser.stated.unread),)
                )
            yield entry


class _Reader:
    def __init__(self, parser: Parser, reading: Reading) -> None:
        self.parser, self.reading = parser, reading
        self.has_found = False
        # By name, the arguments of facts and the items of lists of triples; and where each starts.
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
        parser, words = self.parser, list[str]()  # since the last literal, on this line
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
            if parser.line > line and words[-1] not in ("=", ",", "-"):  # These go on.
                self._hear(words)
                words = []
        self._hear(words)

    def _hear(self, words: list[str]) -> None:
        """A line without literals may be a title, or code that names a rule."""
        stated, text = self.parser.stated, " ".join(words).strip(" .:/*")
        is_title = re.fullmatch(r"(?:[^\W_]|[ .-])+", text)
        self.parser.stated = stated.after_remark(text) if is_title else stated.after_name(text)

    def _literal(self, before: str) -> Iterator[Entry]:
        """A list too long to be one grid is a list of puzzles, and is not kept whole."""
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
        lines = (
            [it[0] for it in items] if isinstance(value, list) and len(value) == len(items) else []
        )
        yield from puzzles_in(value, line, parser.stated, reading, lines, int(parser.is_program))

    def _is_puzzle(self, value: Any, before: str, line: int) -> bool:
        """Facts and triples are put aside, since many a program has some that are no givens."""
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
        """One name has the givens: not a rule's, and if possible not one that covers every cell."""
        lists = {name: it for name, facts in self.facts.items() if (it := givens_in(facts))}
        names = [name for name in lists if not RULE_WORDS.search(spelled_out(name))]
        if names:
            name = min(names, key=lambda it: len(lists[it]) == max(map(max, lists[it])) ** 2)
            stated = self.parser.stated
            for other, facts in self.facts.items():
                if other != name and all(type(it) is int for it in facts[0]):
                    stated = stated.after_key(other)
            yield from_coordinates(lists[name], self.starts[name], stated, self.reading)
        elif not self.reading.depth:
            raise InputError("No puzzle was found among its plain lists. Nothing is evaluated.")
