"""Read and write the folder of a comparison.

`study.json` holds the backends, puzzles and settings, and is replaced atomically. `results.jsonl`
has a line for each run, and grows as the runs finish.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from typing import Any, get_args

from sudokulab.comparison.combine import extend
from sudokulab.comparison.study import FORMAT_VERSION, Row, Study, key_of
from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.result import Stop

STUDY, RESULTS = "study.json", "results.jsonl"
_HEADER = ("backends", "settings", "versions", "machine", "unreadable", "puzzles")
_OPTIONAL = ("provenance", "history", "incomplete")  # Earlier releases did not write all of these.


def load(folder: Path) -> Study:
    """Read the study in a folder, skipping a half-written last row. The folder is not changed."""
    path = folder / STUDY
    if not path.is_file():
        raise InputError(f"{folder}: No comparison is here: it has no {STUDY}.")
    header = _record(path.read_bytes(), _HEADER, str(path))
    study = Study(**{name: header[name] for name in (*_HEADER, *_OPTIONAL) if name in header})
    seen = set()
    for number, line in enumerate(_whole_lines(folder / RESULTS).splitlines(), 1):
        if line.strip():
            row = _row(line, study, f"{folder / RESULTS}:{number}")
            if key_of(row) in seen:
                raise InputError(
                    f"{folder / RESULTS}:{number}: This run is here twice. Delete one."
                )
            seen.add(key_of(row))
            study.rows.append(row)
    return study


@contextmanager
def opened(folder: Path, wanted: Study) -> Iterator[tuple[Study, list[int], Callable[[Row], None]]]:
    """Lock the folder, and add what is wanted to the study that it holds, if any.

    Yields the whole study, the numbers of the wanted puzzles in it, and a function to store a row.
    """
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock, results = FileLock(folder / ".lock"), folder / RESULTS
    try:
        lock.acquire(blocking=False)  # The system frees the lock however the process ends.
    except Timeout:
        raise UsageError(
            f"{folder}: Another comparison is writing here. Wait, or choose another folder."
        ) from None
    try:
        study, numbers = wanted, list(range(len(wanted.puzzles)))
        if (folder / STUDY).exists():
            numbers = extend(study := load(folder), wanted, str(folder))
            if next(study.missing(numbers, list(wanted.backends)), None) is None:
                study.history.pop()  # The history lists only commands that added runs.
        elif results.exists() and results.stat().st_size:
            raise UsageError(f"{folder}: It has {RESULTS} but no {STUDY}. Choose another folder.")
        _write_header(folder, study)
        with results.open("ab") as file:
            file.truncate(len(kept := _whole_lines(results)))
            file.write(b"\n" if kept.endswith(b"}") else b"")

            def append(row: Row) -> None:
                file.write(json.dumps(row).encode() + b"\n")
                file.flush()

            yield study, numbers, append
            os.fsync(file.fileno())
    finally:
        lock.release()


def _write_header(folder: Path, study: Study) -> None:
    """Replace study.json atomically. Each puzzle gets one line."""
    header = {
        "version": FORMAT_VERSION,
        **{name: getattr(study, name) for name in (*_OPTIONAL, *_HEADER)},
    }
    puzzles = ",\n  ".join(map(json.dumps, header.pop("puzzles")))
    text = f'{json.dumps(header, indent=1)[:-2]},\n "puzzles": [\n  {puzzles}\n ]\n}}\n'
    with (partial := folder / f".{STUDY}").open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(folder / STUDY)


def _whole_lines(path: Path) -> bytes:
    """The content of a file, without a last line that a killed process left half-written."""
    data = path.read_bytes() if path.exists() else b""
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    try:
        json.loads(data[end:])  # An editor may have dropped only the last line end.
    except ValueError:
        return data[:end]
    return data


def _record(text: bytes, needed: Iterable[str], place: str) -> Any:
    try:
        record = json.loads(text)
        version = record["version"]
        if version != FORMAT_VERSION:
            raise InputError(
                f"{place}: This is version {version!r} of the format, which needs a later release."
            )
        if missing := [name for name in needed if name not in record]:
            raise KeyError(missing[0])
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "it is not a JSON object"
        raise InputError(f"{place}: Damaged: {cause}.") from None
    return record


def _row(line: bytes, study: Study, place: str) -> Row:
    row: Row = _record(line, list(Row.__annotations__), place)
    belongs = (
        row["backend"] in list(study.backends)
        and row["seed"] in range(study.settings["seeds"])
        and row["puzzle"] in range(len(study.puzzles))
        and row["id"] == study.puzzles[int(row["puzzle"])]["id"]
    )
    is_timed = type(row["wall"]) in (int, float) and isfinite(row["wall"])
    is_numbered = type(row["puzzle"]) is type(row["seed"]) is int
    if not (belongs and is_timed and is_numbered and row["stop"] in get_args(Stop)):
        raise InputError(
            f"{place}: This is no run of this comparison. Delete the line, and resume."
        )
    return row
