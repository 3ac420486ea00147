"""Turn files and bytes into plain text, a chunk at a time: decompress, decode and normalise."""

import codecs
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sudokulab.core.errors import InputError, describe

MAX_TEXT = 16 * 1024 * 1024
MAX_DEPTH = 64
TOO_LONG = "One puzzle's text is above the limit of 16 MB."
TOO_DEEP = f"The nesting is deeper than the limit of {MAX_DEPTH}."
NPY_START, ZIP_START = b"\x93NUMPY", b"PK\x03\x04"

_CHUNK = 1 << 20
_COMPRESSION = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\x00": "lzma", b"BZh": "bz2"}
_ENCODINGS = [
    *("utf_8", "cp1252", "cp437"),
    *("utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"),
]
_PLAIN = {
    **dict.fromkeys([0xAD, 0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF]),  # invisible
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys([0xB7, 0x2022, 0x2219, 0x22C5, 0x25A1, 0x30FB], "."),
    **dict.fromkeys([0x2018, 0x2019], "'"),
    **dict.fromkeys([0x201C, 0x201D], '"'),
    **dict.fromkeys([0x85, 0x2028, 0x2029], "\n"),
    **dict.fromkeys([0xAA, 0xB3], "|"),  # The bar of cp437 or cp1252, decoded as the other.
    0xD7: "x",
}


class Text(Iterator[str]):
    """Chunks of text that one reader after another may try from the start."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self.head = next(chunks, "\n")
        while re.fullmatch(r"\[.*\n?", self.head[:MAX_TEXT]) and len(self.head) < MAX_TEXT:
            if not (more := next(chunks, "")):  # The second line tells JSON lines from one list.
                break
            self.head += more
        self.is_on_trial = True  # Chunks are kept for rewinding until a reader claims the text.
        self._rest, self._seen = chain([self.head], chunks), list[str]()

    def __next__(self) -> str:
        chunk = next(self._rest)
        if self.is_on_trial:
            self._seen.append(chunk)
        return chunk

    def rewound(self) -> "Text":
        self._rest, self._seen = chain(self._seen, self._rest), []
        return self


def natural_key(name: object) -> list[Any]:
    """A key that sorts names by the values of their numbers, so that 2 comes before 10."""
    parts = re.split(r"([0-9]+)", str(name).lower())
    return [[int(part) if index % 2 else part for index, part in enumerate(parts)], str(name)]


def files_in(folder: Path) -> Iterator[Path]:
    """Every file below a folder except hidden ones, in natural order."""
    for path in sorted(folder.iterdir(), key=lambda path: natural_key(path.name)):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # Skip a link to an ancestor.
            yield from files_in(path)


def byte_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The bytes of a stream, decompressed. The first chunk is long enough to tell the format."""
    chunks, head = iter(partial(getattr(stream, "read1", stream.read), _CHUNK), b""), b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 4096 or re.match(rb"[.0-9]{81}\r?\n", head):  # A pipe need not wait.
            break
    module = next((name for magic, name in _COMPRESSION.items() if head.startswith(magic)), None)
    if not module:
        yield from chain([head], chunks)
        return
    with damage_named("The compressed data is damaged"):
        plain = import_module(module).open(as_stream(chain([head], chunks)))
        yield from iter(partial(plain.read, _CHUNK), b"")


@contextmanager
def damage_named(cause: str) -> Iterator[None]:
    """Turn any error into an InputError. A library can raise nearly anything for a damaged file."""
    try:
        yield
    except Exception as error:
        said = error if isinstance(error, InputError) else f"{cause} ({describe(error)[:120]})."
        raise InputError(str(said)) from None


def as_stream(chunks: Iterator[bytes]) -> IO[bytes]:
    """The chunks as an open file."""
    return io.BufferedReader(_Joined(chunks))


def decode(chunks: Iterable[bytes]) -> Iterator[str]:
    """The text of the bytes, in whichever encoding the first chunk shows."""
    from charset_normalizer import from_bytes

    chunks = iter(chunks)
    head = next(chunks, b"")
    ends = (end for end in reversed(range(4, len(head), 4)) if head[end] & 0xC0 != 0x80)
    sample = head[: next(ends, None)]  # whole characters, as a chunk may end inside one
    # A grid is no prose, so no amount of what the library calls "mess" rules an encoding out.
    found = from_bytes(sample, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    best = max(found, key=lambda match: _share_of_cells(str(match)))
    decoder = codecs.getincrementaldecoder(best.encoding)("replace")
    yield from map(decoder.decode, chain([head], chunks))
    yield decoder.decode(b"", final=True)


def plain_text(chunks: Iterable[str]) -> Iterator[str]:
    """The text with one kind of line end, and with no byte-order mark or fence around it all."""
    decoder = io.IncrementalNewlineDecoder(None, translate=True)
    for chunk in chunks:
        text = decoder.decode(chunk).replace("\ufeff", "")
        if text.startswith("```") and (fenced := re.fullmatch(r"```.*(\n[^`]*)```\s*", text)):
            text = fenced[1]
        yield from filter(None, [text])


def clean(text: str) -> str:
    """The text with its digits, spaces, dashes and quotes as ASCII, and no terminal colours."""
    if "\x1b" in text or "\r" in text:
        text = re.sub(r"\r\n?", "\n", re.sub(r"\x1b\[[0-9;]*m", "", text))
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)


def joined(chunks: Iterable[str]) -> str | None:
    """The chunks as one text, or None if that is too long."""
    text = ""
    for chunk in chunks:
        if len(text := text + chunk) > MAX_TEXT:
            return None
    return text


def whole_lines(chunks: Iterable[str]) -> Iterator[str | None]:
    """Runs of whole lines, each ending in a newline. None stands for a line that is too long."""
    parts: list[str] = []
    length = 0
    for chunk in chain(chunks, "\n"):
        first, last = chunk.find("\n") + 1, chunk.rfind("\n") + 1
        length += first or len(chunk)
        if length > MAX_TEXT:
            if parts != [""]:
                yield None
            parts, chunk, last = [""], chunk[first:] if first else "", last - first
        if first:
            yield "".join([*parts, chunk[:last]])
            parts, length = [], len(chunk) - last
        if chunk[last:]:
            parts.append(chunk[last:])


def plain_data(value: Any, depth: int = 0) -> Any:
    """The value with arrays, frames, tuples and sets as lists, and NumPy's numbers as Python's."""
    if hasattr(value, "to_numpy") and hasattr(value, "shape"):
        value = value.to_numpy(na_value=None, dtype=object)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(value, dict):
        return {key: plain_data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [item if type(item) is int else plain_data(item, depth + 1) for item in value]
    return value


def name_of(stream: IO[Any]) -> str:
    """The name of an open file, for messages."""
    name = getattr(stream, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes) else "<stream>"


def _share_of_cells(text: str) -> float:
    """A score for a decoding. The library's own favours prose, and reads `1_3_` as UTF-16."""
    return sum(map(text.count, "0123456789.\n")) / (len(text) or 1)


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (count := self._rest.readinto(buffer)):
            self._rest = io.BytesIO(next(self._chunks, b""))
        return count or self._rest.readinto(buffer)
