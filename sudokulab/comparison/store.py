"""The folder of a comparison: `study.json`, written once, and `results.jsonl`, appended to."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from math import isfinite
from pathlib import Path
from typing import Any, get_args

from sudokulab.comparison.fingerprint import UNKNOWN
from sudokulab.comparison.study import FORMAT_VERSION, Row, Study, key_of
from sudokulab.core.errors import InputError, UsageError
from sudokulab.core.result import Stop

STUDY, RESULTS = "study.json", "results.jsonl"
_HEADER = [field.name for field in fields(Study) if field.name != "rows"]


def load(folder: Path) -> Study:
    """The study in a folder, with every whole row. The folder is left as it is."""
    path = folder / STUDY
    if not path.is_file():
        raise InputError(f"{folder}: No comparison is here: it has no {STUDY}.")
    header = _record(path.read_bytes(), _HEADER, str(path))
    study = Study(**{name: header[name] for name in _HEADER})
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
def opened(folder: Path, study: Study) -> Iterator[Callable[[Row], None]]:
    """Lock the folder, give `study` the rows that it holds, and yield a way to add more."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock, results = FileLock(folder / ".lock"), folder / RESULTS
    try:
        lock.acquire(blocking=False)  # The system frees it however the process ends.
    except Timeout:
        raise UsageError(
            f"{folder}: Another comparison is writing here. Wait, or choose another folder."
        ) from None
    try:
        if (folder / STUDY).exists():
            stored = load(folder)
            _require_same(stored, study, folder)
            study.rows[:] = stored.rows
        elif results.exists() and results.stat().st_size:
            raise UsageError(f"{folder}: It has {RESULTS} but no {STUDY}. Choose another folder.")
        else:
            _write_header(folder, study)
        with results.open("ab") as file:
            file.truncate(len(kept := _whole_lines(results)))
            file.write(b"\n" if kept.endswith(b"}") else b"")

            def append(row: Row) -> None:
                file.write(json.dumps(row).encode() + b"\n")
                file.flush()

            yield append
            os.fsync(file.fileno())
    finally:
        lock.release()


def _write_header(folder: Path, study: Study) -> None:
    """Whole or not at all, with a line for each puzzle."""
    header = {"version": FORMAT_VERSION, **{name: getattr(study, name) for name in _HEADER}}
    puzzles = ",\n  ".join(map(json.dumps, header.pop("puzzles")))
    text = f'{json.dumps(header, indent=1)[:-2]},\n "puzzles": [\n  {puzzles}\n ]\n}}\n'
    with (partial := folder / f".{STUDY}").open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(folder / STUDY)


def _whole_lines(path: Path) -> bytes:
    """Without a last line that a kill tore off before its end."""
    data = path.read_bytes() if path.exists() else b""
    end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    try:
        json.loads(data[end:])  # An editor may have dropped only the last line end.
    except ValueError:
        return data[:end]
    return data


def _record(text: bytes, needed: list[str], place: str) -> Any:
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


def _require_same(stored: Study, wanted: Study, folder: Path) -> None:
    def facts(study: Study) -> dict[str, Any]:
        about = {"backends": sorted(study.backends), "processor": study.machine["processor"]}
        return {**study.settings, **study.versions, **about, "custom code": None}

    old, new = facts(stored), facts(wanted)
    changes = [
        f"{key} was {old.get(key)}, now {new[key]}" for key in new if old.get(key) != new[key]
    ]
    if [it["id"] for it in stored.puzzles] != [it["id"] for it in wanted.puzzles]:
        changes.append("the puzzles differ")
    before, now = stored.settings.get("custom code", {}), wanted.settings["custom code"]
    for name in [] if changes else {**before, **now}:
        if now.get(name) == UNKNOWN:
            raise UsageError(
                f"{folder} cannot be resumed: the code of {name} uses an object that cannot be "
                "pickled, so there is no telling whether it has changed. Choose another folder."
            )
        if before.get(name) != now.get(name):
            changes.append(f"the code of {name} has changed")
    if changes:
        raise UsageError(
            f"{folder} holds a comparison with different settings: {'; '.join(changes)}. "
            "Repeat the earlier command to resume it, or choose another folder."
        )
