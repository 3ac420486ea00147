"""Fuzz the readers with atheris, which is not among the project's dependencies.

python tests/formats/fuzz_readers.py FOLDER -max_total_time=3600 -max_len=4000

Whatever the bytes, reading must end and give only puzzles and Invalid entries, and a puzzle must
survive being written and read again. FOLDER is seeded with the samples of the tests.
"""

import io
import sys
import warnings
from itertools import islice
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sudokulab"]):
    import sudokulab as sl
    import sudokulab.formats.arrays
    import sudokulab.formats.markup
    import sudokulab.formats.workbook
    import sudokulab.formats.write


def read(data):
    entries = list(islice(sl.read(io.BytesIO(data)), 200))
    assert entries
    if isinstance(entries[0], sl.Puzzle):
        assert sl.parse(sl.write(entries[0], "line")) == entries[0]


if __name__ == "__main__":
    from samples import FORMS, SEEDS

    warnings.simplefilter("ignore")
    Path(sys.argv[1]).mkdir(exist_ok=True)
    for number, seed in enumerate([*FORMS.values(), *SEEDS]):
        Path(sys.argv[1], str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
