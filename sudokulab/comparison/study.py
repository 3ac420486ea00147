"""The data of a comparison, called a study: its backends, puzzles, limits and finished runs."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from itertools import chain, count, product
from pathlib import Path
from typing import Any, TypedDict

import sudokulab
from sudokulab.backends import Backend
from sudokulab.core.errors import RefusedError, UsageError
from sudokulab.core.result import Stop
from sudokulab.solving.limits import Limits

FORMAT_VERSION = 1

_LIBRARIES = ("python-sat", "ortools", "numba", "numpy")
_NOT_CONTENT = ("id", "source", "file", "alphabet", "meta")  # Copies may differ in these.


class Row(TypedDict):
    """One run, as it is stored. docs/compare.md says what each field means."""

    version: int
    puzzle: int
    id: str
    backend: str
    seed: int
    status: str
    stop: Stop
    count: int
    solutions: list[str]
    wall: float
    cpu: float | None
    encode: float | None
    load: float | None
    solve: float | None
    memory: int | None
    size: dict[str, int]
    counters: dict[str, int | None]
    message: str
    host: str
    jobs: int


Key = tuple[int, str, int]  # a run's puzzle, backend and seed


@dataclass
class Study:
    """A comparison's settings and results. Every field is JSON data, so a folder can hold it.

    backends    each full SPEC, with its label
    provenance  for each SPEC, what it is written in and what was tuned
    history     the date and the command of each comparison that added runs
    incomplete  the SPECs of the backends that cannot prove that they have found every solution
    caveats     what a reader must know because several studies were combined. It is not stored
    """

    backends: dict[str, str]
    settings: dict[str, Any]
    versions: dict[str, str]
    machine: dict[str, Any]
    unreadable: list[str]
    puzzles: list[dict[str, Any]]
    provenance: dict[str, list[str]] = field(default_factory=dict)
    history: list[dict[str, str]] = field(default_factory=list)
    incomplete: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        labels, self.backends = self.backends, {}
        for spec, label in labels.items():
            self.add_backend(spec, label)

    def add_backend(self, spec: str, label: str) -> None:
        """Add a backend. Rankings are keyed by label, so a label that is taken gets a number."""
        self.backends[spec] = numbered(label, self.backends.values())

    @property
    def limits(self) -> Limits:
        """The limits of each run."""
        return Limits(self.settings["limit"], self.settings["timeout"], self.settings["memory"])

    @property
    def planned(self) -> int:
        """How many runs a complete study has."""
        seeds: int = self.settings["seeds"]
        return len(self.puzzles) * len(self.backends) * seeds

    def first_copies(self) -> list[int]:
        """For each puzzle, the number of the first one with the same givens, marks and rules."""
        first: dict[str, int] = {}
        contents = map(_content, self.puzzles)
        return [first.setdefault(content, number) for number, content in enumerate(contents)]

    def missing(self, numbers: Sequence[int], specs: list[str]) -> Iterator[Key]:
        """The runs of these puzzles and SPECs that have no row yet, in the order to make them.

        The backends take turns on each puzzle, and the one that goes first rotates.
        """
        done = {key_of(row) for row in self.rows}
        for seed, number in product(range(self.settings["seeds"]), numbers):
            turn = (seed + number) % len(specs)
            keys = ((number, spec, seed) for spec in specs[turn:] + specs[:turn])
            yield from (key for key in keys if key not in done)


def key_of(row: Row) -> Key:
    """The puzzle, backend and seed of a row."""
    return row["puzzle"], row["backend"], row["seed"]


def is_program(spec: str) -> bool:
    """Whether a run's `load` is a program's start-up, which its `wall` leaves out."""
    return spec.startswith("program:")


def fill_of(puzzle: dict[str, Any]) -> float:
    """The share of a stored puzzle's cells that hold a given."""
    givens: list[int] = puzzle["givens"]
    return round(1 - givens.count(0) / len(givens), 6)


def numbered(name: str, taken: Container[str]) -> str:
    """The name, or else the first of `name #2`, `name #3` and so on that is free."""
    return next(
        free for free in chain([name], (f"{name} #{n}" for n in count(2))) if free not in taken
    )


def _content(puzzle: dict[str, Any]) -> str:
    """A digest of a puzzle that ignores the order of its rules, and of the cells in a cage."""
    content = {key: value for key, value in puzzle.items() if key not in _NOT_CONTENT}
    rules = [dict(rule) for rule in puzzle.get("rules", ())]
    for rule in rules:
        if rule["kind"] in ("AllDifferent", "Cage", "Sum", "Renban"):
            rule["cells"] = sorted(rule["cells"].split())
    return digest(sorted((content | {"rules": sorted(map(digest, rules))}).items()))


def digest(data: object) -> str:
    """A short hash of JSON data."""
    return hashlib.blake2b(json.dumps(data).encode(), digest_size=8).hexdigest()


def versions(backends: Iterable[Backend]) -> dict[str, str]:
    """The versions of the software that these backends use. UsageError says what is missing."""
    found = dict(_common_versions())
    for backend in backends:
        try:
            found |= backend.software_versions(backend.settings)
        except RefusedError as error:
            raise UsageError(str(error)) from None
    return found


@cache
def _common_versions() -> dict[str, str]:
    found = {"sudokulab": sudokulab.__version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def machine() -> dict[str, Any]:
    """This computer's name, processor, cores, memory and operating system."""
    import psutil

    processor = platform.machine()
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            processor = model[1]
    return {
        "host": platform.node(),
        "processor": processor,
        "cores": os.cpu_count(),
        "memory": psutil.virtual_memory().total,
        "system": f"{platform.system()} {platform.release()}",
    }
