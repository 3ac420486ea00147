"""Read NumPy's .npy files, a puzzle at a time. An array of objects is a pickle, and is refused."""

import sys
import warnings
from collections.abc import Iterator
from math import prod
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from sudokulab.core.errors import InputError
from sudokulab.formats.documents import puzzles_in_list
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.source import MAX_TEXT, TOO_LONG, damage_named


def read_array(stream: IO[bytes], reading: Reading) -> Iterator[Entry]:
    """The entries of the array. Messages give a row's number in place of a line number."""
    with damage_named("This .npy file is damaged"), warnings.catch_warnings(action="ignore"):
        is_version_1 = npy.read_magic(stream) == (1, 0)
        header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
        shape, by_columns, dtype = header(stream)
    shape = tuple(length for length in shape if length != 1) or (1,)
    if dtype.kind not in "biufSU" or min(*shape, dtype.itemsize) < 1:
        raise InputError("This .npy file holds no numbers or text. A pickle is never loaded.")

    def take(part: tuple[int, ...]) -> Any:
        if (size := prod(part) * dtype.itemsize) > MAX_TEXT:
            raise InputError(f"{TOO_LONG} Save a large array in C order.")
        with damage_named("This .npy file is damaged or cut short"):
            array = np.frombuffer(stream.read(size), dtype)
            if dtype.kind == "U" and array.view(f"{dtype.byteorder}u4").max() > sys.maxunicode:
                raise ValueError("a character beyond Unicode")
            array = array.reshape(part, order="F" if by_columns else "C")
            return (array.astype(str) if dtype.kind == "S" else array).tolist()

    is_whole = by_columns or (len(shape) == 1 and dtype.kind not in "SU")
    rows = take(shape) if is_whole else (take(shape[1:]) for _ in range(shape[0]))
    return puzzles_in_list(enumerate(rows, 1), reading)
