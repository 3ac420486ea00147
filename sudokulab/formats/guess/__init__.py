"""Find the puzzles in free text: lines, grids as people draw them, and arrays in programs.

This is the only place where the layout of a text is guessed. Other readers call `guess_puzzles`.
"""

import re
from collections.abc import Iterable
from itertools import chain

from sudokulab.core.errors import InputError
from sudokulab.formats.guess.brackets import has_list, is_program, is_program_line
from sudokulab.formats.guess.lines import holds_a_puzzle
from sudokulab.formats.guess.programs import read_program
from sudokulab.formats.guess.text import TextReader
from sudokulab.formats.links import HOLDS_A_PUZZLE, is_one_iss_puzzle, read_link
from sudokulab.formats.reading import Items, Reading
from sudokulab.formats.source import TOO_LONG, clean, joined, whole_lines

_OBJECT = re.compile(r"\s*\{.*(?:givens|grid)")
_SIGNS_OF_A_PUZZLE = (holds_a_puzzle, has_list, _OBJECT.match, HOLDS_A_PUZZLE.match)
# A fenced block of Markdown, or a line with a bracket.
_MAY_BE_CODE = re.compile(r"(?m)^(?: *```.*\n((?:(?! *```).*\n)*+)(?: *```.*\n|\Z)|.*?[\[{].*\n)")


def guess_puzzles(chunks: Iterable[str], reading: Reading) -> Items:
    """Every puzzle of the text, and an Invalid for anything that looks like a damaged puzzle."""
    chunks = map(clean, chunks)
    head = next(chunks, "")
    if reading.is_among_data and not any(test(head) for test in _SIGNS_OF_A_PUZZLE):
        return
    if is_one_iss_puzzle(head):
        yield read_link(_whole(head, chunks).strip(), reading.at(1))
        return
    if is_program(head):
        yield from (found := read_program(_whole(head, chunks), reading.at(1)))
        if not (found or reading.is_among_data):
            raise InputError("No puzzle was found among its plain lists. Nothing is evaluated.")
        return
    reader = TextReader(reading)
    for lines in whole_lines(chain([head], chunks)):
        if lines is None:
            yield from reader.insert([reading.invalid(TOO_LONG, reader.line + 1)], 1)
        else:
            yield from _lines_and_code(lines, reader)
    yield from reader.finish()


def _whole(head: str, chunks: Iterable[str]) -> str:
    if (text := joined(chain([head], chunks))) is None:
        raise InputError(f"{TOO_LONG} A longer list must be JSON.")
    return text


def _lines_and_code(lines: str, reader: TextReader) -> Items:
    """Give each block or line of code to `read_program`, and the lines between to the reader."""
    done = start = 0
    has_code = any(mark in lines for mark in "[{`")
    while has_code and (found := _MAY_BE_CODE.search(lines, start)):
        start, is_fenced = lines.index("\n", found.start()) + 1, found[1] is not None
        if is_program(found[1]) if is_fenced else is_program_line(found[0]):
            yield from reader.feed(lines[done : found.start()])
            here = reader.reading.at(reader.line + 1 + is_fenced)
            yield from reader.insert(read_program(found[1] or found[0], here), found[0].count("\n"))
            done = start = found.end()
    yield from reader.feed(lines[done:])
