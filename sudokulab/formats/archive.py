"""Open a zip archive as the files that it holds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from tempfile import TemporaryFile
from zipfile import ZipFile

from sudokulab.core.errors import InputError
from sudokulab.core.wording import listed
from sudokulab.formats.answers import SOLUTION_NAME
from sudokulab.formats.reading import Reading
from sudokulab.formats.records import PUZZLE_NAME
from sudokulab.formats.source import damage_named


@contextmanager
def opened(chunks: Iterator[bytes]) -> Iterator[ZipFile]:
    """The archive. Its index is at its end, so it is first copied to a temporary file."""
    with TemporaryFile() as packed:
        packed.writelines(chunks)
        with damage_named("This is no readable .xlsx or .zip"):
            archive = ZipFile(packed)
        yield archive


def is_workbook(archive: ZipFile) -> bool:
    """Whether the archive is an .xlsx."""
    return "[Content_Types].xml" in archive.namelist()


def one_array(arrays: list[str], likely: list[str], column: str | None, flag: str) -> str:
    """The array that the user chose with this flag, or else the only likely one."""
    chosen = [column] if column else likely
    if len(chosen) != 1 or chosen[0] not in arrays:
        held = listed(list(map(repr, arrays)))
        raise InputError(f"It holds the arrays {held}. Choose one with {flag}.")
    return chosen[0]


def members(archive: ZipFile, reading: Reading) -> Iterator[tuple[Iterator[bytes], Reading]]:
    """The bytes of each member, and its reading. Hidden files are left out, as in a folder.

    The arrays of an .npz are the columns of one table, so only one of them is read.
    """
    names = [name for name in archive.namelist() if not re.search(r"/$|(?:^|/)\.[^/]", name)]
    are_arrays = all(name.endswith(".npy") for name in names) and not reading.name.endswith(".zip")
    if are_arrays and (len(names) > 1 or reading.column):
        arrays = [name.removesuffix(".npy") for name in names]
        posed = [name for name in arrays if not SOLUTION_NAME.fullmatch(name)]
        named = list(filter(PUZZLE_NAME.fullmatch, posed))
        chosen = one_array(arrays, named or posed, reading.column, "--column")
        names, reading = [f"{chosen}.npy"], replace(reading, column=None)
    for name in names:
        inner = replace(reading, name=f"{reading.name}/{name}", noticed=set())
        yield _unpacked(archive, name), inner


def _unpacked(archive: ZipFile, name: str) -> Iterator[bytes]:
    with damage_named("It cannot be unpacked"), archive.open(name) as member:
        yield from iter(lambda: member.read(1 << 20), b"")
