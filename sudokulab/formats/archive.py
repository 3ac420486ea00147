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
from sudokulab.formats.source import damage_named


@contextmanager
def opened(chunks: Iterator[bytes]) -> Iterator[ZipFile]:
    """The archive. Its index is at its end, so it is first copied to a temporary file."""
    with TemporaryFile() as packed:
        packed.writelines(chunks)
        with damage_named("This is no readable .xlsx or .zip"):
            archive = ZipFile(packed)
        yield archive


def members(archive: ZipFile, reading: Reading) -> Iterator[tuple[Iterator[bytes], Reading]]:
    """The bytes of each member, and its reading. Hidden files are left out, as in a folder.

    The arrays of an .npz are the columns of one table, so only one of them is read.
    """
    names = [name for name in archive.namelist() if not re.search(r"/$|(?:^|/)\.[^/]", name)]
    if len(names) > 1 and all(name.endswith(".npy") for name in names):
        arrays = listed([repr(name.removesuffix(".npy")) for name in names])
        posed = [name for name in names if not SOLUTION_NAME.fullmatch(name)]
        names = list({f"{reading.column}.npy"} & {*names}) if reading.column else posed
        if len(names) != 1:
            raise InputError(f"It holds the arrays {arrays}. Choose one with --column.")
    for name in names:
        inner = replace(reading, name=f"{reading.name}/{name}", noticed=set())
        yield _unpacked(archive, name), inner


def _unpacked(archive: ZipFile, name: str) -> Iterator[bytes]:
    with damage_named("It cannot be unpacked"), archive.open(name) as member:
        yield from iter(lambda: member.read(1 << 20), b"")
