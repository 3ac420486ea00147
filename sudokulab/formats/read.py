"""Read puzzles from a file, folder, stream, string or array, choosing the reader by content."""

import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from sudokulab.core.arguments import typed
from sudokulab.core.board import Box
from sudokulab.core.errors import InputError, UsageError, WrongTypeError
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.formats import foreign, source
from sudokulab.formats.alphabets import parse_alphabet
from sudokulab.formats.csv_files import read_csv
from sudokulab.formats.dimacs import read_dimacs
from sudokulab.formats.documents import puzzles_in
from sudokulab.formats.guess import guess_puzzles
from sudokulab.formats.json_files import read_json
from sudokulab.formats.markup import read_xml
from sudokulab.formats.reading import Block, Entry, Items, Reading, digits_of, singly

PuzzleLike = Any  # a Puzzle, or anything that `parse` takes
Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Option = str | None

_EXACT_READERS = (read_xml, read_json, read_dimacs, read_csv)  # Each gives None for other text.


@typed
def parse(
    puzzle: PuzzleLike, *, box: Box | Option = None, alphabet: Option = None, column: Option = None
) -> Puzzle:
    """One puzzle, from text in any known form, nested lists, a record or an array.

    Raises InputError, with the place and the cause, if it is not exactly one puzzle.
    """
    if not isinstance(puzzle, Puzzle | Invalid):
        puzzle = _read_one(puzzle, start_reading("", box, alphabet, column))
    if isinstance(puzzle, Puzzle):
        return puzzle
    raise InputError(str(puzzle))


@typed
def read(
    path: Source, *, box: Box | Option = None, alphabet: Option = None, column: Option = None
) -> Iterator[Entry]:
    """Every puzzle of a file, a folder or an open file, lazily and in order.

    An entry that cannot be read is an `Invalid` in its place, and the rest go on. `column` names
    the field of a record that holds its puzzle, and `box="none"` reads Latin squares.
    """
    reading = start_reading("", box, alphabet, column)
    if not isinstance(path, str | os.PathLike):
        if not hasattr(path, "read"):
            raise WrongTypeError(f"path must be a path or an open file, not {path!r}.")
        return singly(_from_stream(path, replace(reading, name=source.name_of(path))))
    if not os.path.exists(path):
        raise InputError(f"{os.fspath(path)[:200]}: No such file or folder. For text, use parse.")
    return singly(_from_path(Path(path), reading))


def entries(puzzles: Iterable[PuzzleLike]) -> Iterator[Entry]:
    """Each item as a Puzzle, or as an Invalid that gives the item's number."""
    if isinstance(puzzles, str | bytes | os.PathLike | Puzzle):
        raise UsageError("Expected several puzzles. Use sl.read for a file, or a list for one.")
    return (
        item if isinstance(item, Entry) else _read_one(item, start_reading(f"item {number}"))
        for number, item in enumerate(puzzles, 1)
    )


def start_reading(
    name: str, box: Box | Option = None, alphabet: Option = None, column: Option = None
) -> Reading:
    """A Reading whose notices are warnings. Raises UsageError for a bad `box` or `alphabet`."""
    is_latin = isinstance(box, str) and box.lower() == "none"
    symbols = parse_alphabet(alphabet) if alphabet else None
    shape = None if is_latin else parse_box(box)
    return Reading(name, shape, is_latin, symbols, column, warnings.warn)


def parse_box(box: Box | Option) -> Box | None:
    """A box shape from `2x3` or (2, 3): the height, then the width."""
    if box is None:
        return None
    text = "x".join(map(str, box)) if isinstance(box, tuple | list) else str(box)
    if not (shape := re.fullmatch(r"([1-9][0-9]{0,2})[xX]([1-9][0-9]{0,2})", text.strip())):
        raise UsageError(f"A box is its height and width, as in 2x3, not {box!r}.")
    return int(shape[1]), int(shape[2])


def read_input(text: str, reading: Reading) -> Items:
    """The entries of a command-line INPUT: `-`, a file, a folder, or the puzzle itself."""
    if text == "-":
        if sys.stdin is None:
            return iter([Invalid("<stdin>", "It is closed.")])
        return _from_stream(sys.stdin.buffer, replace(reading, name="<stdin>"))
    if os.path.lexists(text):
        return _from_path(Path(text), reading)
    found = list(read_string(text, reading))
    cell_like = sum(character in "0123456789._-*" for character in text)
    is_like_a_path = cell_like < 0.6 * len(text) and (len(text) < 140 or "/" in text)
    is_text = re.search(r"[\n\[{]|://", text) or any(isinstance(entry, Puzzle) for entry in found)
    is_missing = is_like_a_path and not is_text
    return iter([Invalid(text[:200], "No such file or folder.")] if is_missing else found)


def read_string(text: str, reading: Reading) -> Iterator[Entry]:
    """The entries of a string."""
    reading = replace(reading, has_lines="\n" in text.strip())
    if len(digits := digits_of(f"{text}\n")) == 81 and reading.is_plain():
        return singly([Block(digits, [1], reading)])
    return singly(_at_least_one(_from_text([text], reading), reading))


def _read_one(value: object, reading: Reading) -> Entry:
    first, *others = islice(singly(_at_least_one(_from_value(value, reading), reading)), 2)
    if others and isinstance(first, Puzzle):
        several = reading.invalid("There is more than one puzzle here. Use sl.read for those.")
        return others[0] if isinstance(others[0], Invalid) else several
    return first.with_source(reading.name) if isinstance(first, Puzzle) else first


def _from_value(value: object, reading: Reading) -> Items:
    if isinstance(value, str):
        yield from read_string(value, reading)
    elif isinstance(value, bytes):
        yield from _from_stream(io.BytesIO(value), reading)
    else:
        yield from puzzles_in(source.plain_data(value), reading)


def _from_path(path: Path, reading: Reading) -> Items:
    """The entries of a file, or of every file below a folder."""
    is_latin = reading.is_latin or (path.suffix == ".pls" and not reading.box)
    here = replace(reading, name=str(path), is_latin=is_latin, noticed=set())
    try:
        if not path.is_dir():
            with path.open("rb") as stream:
                yield from _from_stream(stream, here)
        elif files := list(source.files_in(path)):
            yield from chain.from_iterable(_from_path(file, reading) for file in files)
        else:
            yield here.invalid("The folder has no files.")
    except OSError as error:
        yield here.invalid(f"{error.strerror or error}.")


def _from_stream(stream: IO[Any], reading: Reading) -> Items:
    if isinstance(stream, io.TextIOBase):
        return _at_least_one(_from_text(iter(lambda: stream.read(1 << 20), ""), reading), reading)
    return _at_least_one(read_bytes(source.byte_chunks(stream), reading), reading)


def read_bytes(chunks: Iterator[bytes], reading: Reading, is_member: bool = False) -> Items:
    """The entries of a file's bytes, once they are decompressed."""
    head = next(chunks, b"")
    foreign.refuse_file(head[:256].decode("latin-1"))
    chunks = chain([head], chunks)
    if head.startswith(source.NPY_START):
        from sudokulab.formats.arrays import read_array

        yield from read_array(source.as_stream(chunks), reading)
    elif head.startswith(source.ZIP_START):
        from sudokulab.formats import archive, workbook

        with archive.opened(chunks) as packed:
            if archive.is_workbook(packed):
                yield from workbook.read_workbook(packed, reading)
                return
            if is_member:
                raise InputError("An archive within an archive is not read. Unpack it first.")
            for member, inner in archive.members(packed, reading):
                plain = source.byte_chunks(source.as_stream(member))
                yield from _at_least_one(read_bytes(plain, inner, is_member=True), inner)
    else:
        yield from _from_text(source.decode(chunks), reading)


def _from_text(chunks: Iterable[str], reading: Reading) -> Items:
    """The entries by the first defined format that claims the text, or else by guessing."""
    text = source.Text(source.plain_text(chunks))
    foreign.refuse_file(text.head)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text.head[:4096])) > 8:
        raise InputError("This is not text, nor any other form that can hold a puzzle.")
    tries = (reader(text.rewound(), reading) for reader in _EXACT_READERS)
    if not (found := next(filter(None, tries), None)):
        reading.refuse_column()
    text.is_on_trial = False
    yield from found or guess_puzzles(text.rewound(), reading)


def _at_least_one(found: Items, reading: Reading) -> Items:
    try:
        yield next(found, None) or reading.invalid("No puzzle was found in it.")
        yield from found
    except InputError as error:
        yield reading.invalid(error)
