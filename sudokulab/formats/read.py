"""Read puzzles from a file, folder, stream, string or array, choosing the reader by content."""

import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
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
from sudokulab.formats.brackets import is_literal
from sudokulab.formats.data.nested import puzzles_in
from sudokulab.formats.data.programs import read_literals
from sudokulab.formats.draft import Block, Entry, Reading, singly
from sudokulab.formats.statements import Statements
from sudokulab.formats.text.reader import read_text

PuzzleLike = Any  # a Puzzle, or anything that `parse` takes
Source = str | os.PathLike[str] | IO[bytes] | IO[str]


@typed
def parse(
    puzzle: PuzzleLike, *, box: Box | str | None = None, alphabet: str | None = None
) -> Puzzle:
    """One puzzle, from text in any known form, nested lists or an array.

    Raises InputError, with the place and the cause, if it is not exactly one puzzle.
    """
    found = (
        puzzle
        if isinstance(puzzle, Puzzle | Invalid)
        else _read_one(puzzle, start_reading("", box, alphabet))
    )
    if isinstance(found, Invalid):
        raise InputError(str(found))
    return found


@typed
def read(
    path: Source, *, box: Box | str | None = None, alphabet: str | None = None
) -> Iterator[Entry]:
    """Every puzzle of a file, a folder or an open file, lazily and in order.

    An entry that cannot be read is an `Invalid` in its place, and the rest go on.
    """
    reading = start_reading("", box, alphabet)
    if not isinstance(path, str | os.PathLike):
        if not hasattr(path, "read"):
            raise WrongTypeError(f"path must be a path or an open file, not {path!r}.")
        return singly(read_stream(path, replace(reading, name=source.name_of(path))))
    if not os.path.exists(path):
        raise InputError(f"{os.fspath(path)[:200]}: No such file or folder. For text, use parse.")
    return singly(read_path(Path(path), reading))


def entries(puzzles: Iterable[PuzzleLike]) -> Iterator[Entry]:
    """Each item as a Puzzle, or as an Invalid that gives the item's number."""
    if isinstance(puzzles, str | bytes | os.PathLike | Puzzle):
        raise UsageError(
            "Expected several puzzles. Use sl.read for a file, or a list for one puzzle."
        )
    return (
        item
        if isinstance(item, Puzzle | Invalid)
        else _read_one(item, start_reading(f"item {number}"))
        for number, item in enumerate(puzzles, 1)
    )


def start_reading(
    name: str,
    box: Box | str | None = None,
    alphabet: str | None = None,
    on_notice: Callable[[str], None] = warnings.warn,
    has_flags: bool = False,
) -> Reading:
    """A new Reading. Raises UsageError for a bad `box` or `alphabet`."""
    symbols = parse_alphabet(alphabet) if alphabet else None
    return Reading(_from_text, name, parse_box(box), symbols, on_notice, has_flags)


def parse_box(box: Box | str | None) -> Box | None:
    """A box shape from `2x3` or (2, 3): the height, then the width."""
    if box is None:
        return None
    text = "x".join(map(str, box)) if isinstance(box, tuple | list) else str(box)
    if not (shape := re.fullmatch(r"([1-9][0-9]{0,2})[xX]([1-9][0-9]{0,2})", text.strip())):
        raise UsageError(f"A box is its height and width, as in 2x3, not {box!r}.")
    return int(shape[1]), int(shape[2])


def read_input(text: str, reading: Reading) -> Iterator[Entry | Block]:
    """The entries of a command-line INPUT: `-`, a file, a folder, or the puzzle itself."""
    if text == "-":
        if sys.stdin is None:
            return iter([Invalid("<stdin>", "It is closed.")])
        return read_stream(sys.stdin.buffer, replace(reading, name="<stdin>"))
    if os.path.lexists(text):
        return read_path(Path(text), reading)
    reading = replace(reading, is_one_line="\n" not in text.strip())
    found = list(singly(read_chunks([text], reading)))
    if not any(isinstance(entry, Puzzle) for entry in found) and _is_like_a_path(text):
        return iter([Invalid(text[:200], "No such file or folder.")])
    return iter(found)


def _is_like_a_path(text: str) -> bool:
    if re.search(r"[\n\[{]|://", text):
        return False
    cell_like = sum(character in "0123456789._-*" for character in text)
    return cell_like < 0.6 * len(text) and (len(text) < 140 or "/" in text)


def read_path(path: Path, reading: Reading) -> Iterator[Entry | Block]:
    """The entries of a file, or of every file below a folder."""
    name, found = str(path), False
    try:
        for file in source.files_in(path) if path.is_dir() else [path]:
            found = True
            yield from _read_file(file, replace(reading, name=str(file), noticed=set()))
    except OSError as error:
        yield Invalid(name, f"{error.strerror or error}.")
        return
    if not found:
        yield Invalid(name, "The folder has no files.")


def _read_file(path: Path, reading: Reading) -> Iterator[Entry | Block]:
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream, reading)
    except OSError as error:
        yield reading.invalid(0, f"{error.strerror or error}.")


def read_stream(stream: IO[Any], reading: Reading) -> Iterator[Entry | Block]:
    """The entries of an open file, in text or binary mode."""
    if isinstance(stream, io.TextIOBase):
        return read_chunks(iter(lambda: stream.read(1 << 20), ""), reading)
    return _at_least_one(_from_bytes(source.byte_chunks(stream), reading), reading)


def read_chunks(chunks: Iterable[str], reading: Reading) -> Iterator[Entry | Block]:
    """The entries of text that is already decoded."""
    return _at_least_one(_from_file(chunks, reading), reading)


def _from_bytes(chunks: Iterator[bytes], reading: Reading) -> Iterator[Entry | Block]:
    head = next(chunks, b"")
    foreign.refuse_file(head[:256].decode("latin-1"))
    if head.startswith(b"PK\x03\x04"):
        from sudokulab.formats.data.workbook import read_workbook

        yield from read_workbook(chain([head], chunks), reading)
    elif head.startswith(b"\x93NUMPY"):
        from sudokulab.formats.data.arrays import read_array

        yield from read_array(source.as_stream(chain([head], chunks)), reading)
    else:
        yield from _from_file(source.decode(chain([head], chunks)), reading)


def _from_file(chunks: Iterable[str], reading: Reading) -> Iterator[Entry | Block]:
    cleaned = source.clean(chunks)
    head = next(cleaned, "")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", head[:4096])) > 8:
        raise InputError("This is not text, nor any other form that can hold a puzzle.")
    foreign.refuse_file(head)
    if re.match(r"\s*<[?!A-Za-z]", head):
        from sudokulab.formats.data.markup import read_xml

        yield from read_xml(chain([head.lstrip()], cleaned), reading)
    else:
        yield from _from_text(chain([head], cleaned), 1, Statements(), reading)


def _from_text(
    chunks: Iterator[str], line: int, stated: Statements, reading: Reading
) -> Iterator[Entry | Block]:
    """The entries of a file's text, or of a self-contained part such as a fenced block."""
    head = next(chunks, "")
    reader = read_literals if is_literal(head) else read_text
    return reader(chain([head], chunks), line, stated, reading)


def _at_least_one(found: Iterator[Entry | Block], reading: Reading) -> Iterator[Entry | Block]:
    try:
        yield next(found, None) or reading.invalid(0, "No puzzle was found in it.")
        yield from found
    except InputError as error:
        yield reading.invalid(0, str(error))


def _read_one(value: object, reading: Reading) -> Entry:
    if isinstance(value, str):
        found = read_chunks([value], replace(reading, is_one_line="\n" not in value.strip()))
    elif isinstance(value, bytes):
        found = read_stream(io.BytesIO(value), reading)
    else:
        found = puzzles_in(_plain(value), 0, Statements(), reading)
    first, *others = islice(singly(found), 2)
    if others and isinstance(first, Puzzle):
        several = reading.invalid(0, "There is more than one puzzle here. Use sl.read for those.")
        return others[0] if isinstance(others[0], Invalid) else several
    return replace(first, source=reading.name) if isinstance(first, Puzzle) else first


def _plain(value: Any, depth: int = 0) -> Any:
    """The value with arrays, frames, tuples and sets as lists, and NumPy's numbers as Python's."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy(na_value=None, dtype=object)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if depth > source.MAX_DEPTH:
        return None
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [item if type(item) is int else _plain(item, depth + 1) for item in value]
    return value
