"""Turn files and bytes into plain text, a chunk at a time: decompress, decode and normalise."""

import codecs
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sudokulab.core.errors import InputError, describe

MAX_TEXT = 16 * 1024 * 1024
MAX_DEPTH = 64
TOO_LONG = "One puzzle's text is above the limit of 16 MB."
TOO_DEEP = f"The nesting is deeper than the limit of {MAX_DEPTH}."

_CHUNK = 1 << 20
_HEAD = 4096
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


def files_in(folder: Path) -> Iterator[Path]:
    """Every file below a folder except hidden ones, in natural order: 2 comes before 10."""

    def natural(path: Path) -> list[Any]:
        parts = re.split(r"([0-9]+)", path.name.lower())
        return [[int(part) if index % 2 else part for index, part in enumerate(parts)], path.name]

    for path in sorted(folder.iterdir(), key=natural):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # Skip a link to an ancestor.
            yield from files_in(path)


def byte_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The bytes of a stream, decompressed. The first chunk is long enough to tell the format."""
    head = _head(stream)
    for magic, module in _COMPRESSION.items():
        if head.startswith(magic):
            try:
                with import_module(module).open(as_stream(_chunks(head, stream))) as plain:
                    yield from _chunks(_head(plain), plain)
            except Exception as error:  # gzip, lzma and bz2 raise different exceptions.
                raise InputError(f"The compressed data is damaged: {describe(error)}.") from None
            return
    yield from _chunks(head, stream)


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


def clean(chunks: Iterable[str]) -> Iterator[str]:
    """The text with its digits, spaces, dashes, quotes and line ends normalised to ASCII."""
    carried = ""
    for chunk in chunks:
        text, carried = carried + chunk, ""
        if "\r" in text:
            text, carried = (text[:-1], "\r") if text.endswith("\r") else (text, "")
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\x1b" in text:
            text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # a terminal's colours
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
        if text:
            yield text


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


def name_of(stream: IO[Any]) -> str:
    """The name of an open file, for messages."""
    name = getattr(stream, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes) else "<stream>"


def _share_of_cells(text: str) -> float:
    """A score for a decoding. The library's own favours prose, and reads `1_3_` as UTF-16."""
    return sum(map(text.count, "0123456789.\n")) / (len(text) or 1)


def _head(stream: IO[bytes]) -> bytes:
    """Enough bytes to tell the format. A one-line puzzle is enough, so a pipe need not wait."""
    head = b""
    while len(head) < _HEAD and not re.match(rb"[.0-9]{81}\r?\n", head):
        if not (more := _read_some(stream)):
            break
        head += more
    return head


def _chunks(head: bytes, stream: IO[bytes]) -> Iterator[bytes]:
    while head:
        yield head
        head = _read_some(stream)


def _read_some(stream: IO[bytes]) -> bytes:
    data: bytes = getattr(stream, "read1", stream.read)(_CHUNK)
    return data


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (count := self._rest.readinto(buffer)):
            self._rest = io.BytesIO(next(self._chunks, b""))
        return count or self._rest.readinto(buffer)
