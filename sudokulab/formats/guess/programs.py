"""Find the puzzles among the lists, strings and facts of a program, or of data that is not JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any

from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.formats.answers import SOLUTION_NAME, completes, is_open
from sudokulab.formats.coordinates import from_coordinates, givens_in
from sudokulab.formats.guess.brackets import BARE_CELLS, has_list
from sudokulab.formats.guess.lines import holds_a_puzzle
from sudokulab.formats.guess.literals import Group, Parser
from sudokulab.formats.guess.text import TextReader
from sudokulab.formats.lists import read_list, resembles_puzzle
from sudokulab.formats.reading import Entry, Reading, singly
from sudokulab.formats.rule_names import mentions_rule
from sudokulab.formats.statements import Statements
from sudokulab.formats.stored import is_stored, read_stored

Facts = dict[str, list[Any]]  # the triples, or the arguments of the facts, under each name

_NEAR = 100  # the most entries between a puzzle and its solution


def read_program(source: str, reading: Reading) -> list[Entry]:
    """The entries of the source, without their solutions. Any name in it may be that of a rule."""
    parser, facts = Parser(source, reading), defaultdict[str, list[Any]](list)
    data: Any = None
    with suppress(ValueError, RecursionError):
        data = json.loads(source)
    try:
        if is_stored(data):
            return [read_stored(data, reading)]
        named = list(_entries(parser.group(), facts))
    except (InputError, UsageError) as error:
        return [reading.invalid(error)]
    if BARE_CELLS.search(re.sub(r"""(?s)(["']{3}|`).*?\1|[\[{(].*[\]})]|\S{14}""", "", source)):
        reading.notice("Lines of cells outside any list or string are not read.")
    posed = [entry for name, entry in named if not _is_solution(name, entry)]
    found = posed or [entry for _, entry in named] or _from_facts(facts, parser.reading)
    unread = parser.reading.stated.unread
    return [
        replace(entry, unread=unread) if unread and isinstance(entry, Puzzle) else entry
        for at, entry in enumerate(found)
        if not completes(entry, found[max(at - _NEAR, 0) : at + _NEAR])
    ]


def _is_solution(name: str, entry: Entry) -> bool:
    """Whether the name is a solution's, and the entry is no puzzle with givens and blanks."""
    return bool(SOLUTION_NAME.fullmatch(name)) and not (is_open(entry) and any(entry.givens))


def _entries(group: Group, facts: Facts) -> Iterator[tuple[str, Entry]]:
    """Each entry in a group, with the name before it. Triples are kept in `facts`."""
    for value, (name, reading) in zip(group, group.places, strict=True):
        if isinstance(value, str) and re.search("[0-9A-Za-z]", value):
            yield from ((name, entry) for entry in _in_string(value, reading.within()))
        if not isinstance(value, Group):
            continue
        lines = [place.line for _, place in value.places]
        is_fact = len(value) < 4 and all(type(argument) is int for argument in value)
        if triples := [value] if is_fact else givens_in(value):
            facts[name] += triples
        elif resembles_puzzle(value) and (entry := read_list(value, lines, reading)):
            yield name, entry
        else:
            yield from ((inner or name, entry) for inner, entry in _entries(value, facts))


def _in_string(text: str, reading: Reading) -> list[Entry]:
    if has_list(text):
        return read_program(text, reading)
    reader = TextReader(reading)
    return [*singly(reader.feed(f"{text}\n")), *reader.finish()] if holds_a_puzzle(text) else []


def _from_facts(facts: Facts, reading: Reading) -> list[Entry]:
    """Read the givens from one name's facts: no rule's name, and if possible no full grid."""
    lists = {name: givens_in(facts[name]) for name in facts if not mentions_rule(name)}
    lists = {name: givens for name, givens in lists.items() if givens}
    if not lists:
        return []
    name = min(lists, key=lambda key: len(lists[key]) == max(map(max, lists[key])) ** 2)
    stated = reduce(Statements.after_key, sorted(facts.keys() - {name, ""}), reading.stated)
    return [from_coordinates(lists[name], reading.stating(stated))]
