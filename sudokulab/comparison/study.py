"""A study: what is compared, on what, within which limits, and the rows measured so far."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from itertools import chain, count, product
from math import isfinite
from pathlib import Path
from typing import Any, TypedDict

import sudokulab
from sudokulab.backends import Backend
from sudokulab.backends.registry import lookup, shortened
from sudokulab.backends.spec import format_spec, parse_spec
from sudokulab.comparison.fingerprint import digest_of_file, fingerprint, is_ours
from sudokulab.core.errors import InputError, UsageError, require_positive
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.result import Stop
from sudokulab.core.rule import users_lowerings
from sudokulab.formats.read import read
from sudokulab.solving.limits import Limits

FORMAT_VERSION = 1
FAMILIES = ("pysat", "cpsat", "backtracking", "dlx")
DEFAULT_TIMEOUT, SUITE_TIMEOUT = 10.0, 2.0

_LIBRARIES = ("python-sat", "ortools", "numba", "numpy")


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
    """All of it is JSON data, so that a folder can hold it. `backends` maps SPECs to labels."""

    backends: dict[str, str]
    settings: dict[str, Any]
    versions: dict[str, str]
    machine: dict[str, Any]
    unreadable: list[str]
    puzzles: list[dict[str, Any]]
    rows: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Rankings go by label, so no two backends may share one."""
        labels: dict[str, str] = {}
        for spec, label in self.backends.items():
            labels[spec] = _numbered(label, labels.values())
        self.backends = labels

    @property
    def limits(self) -> Limits:
        """The limits of each run."""
        return Limits(self.settings["limit"], self.settings["timeout"], self.settings["memory"])

    @property
    def planned(self) -> int:
        """How many runs a complete study has."""
        seeds: int = self.settings["seeds"]
        return len(self.puzzles) * len(self.backends) * seeds

    def pending(self) -> Iterator[Key]:
        """The runs without a row. Backends take turns, and another goes first on each puzzle."""
        done, specs = {key_of(row) for row in self.rows}, list(self.backends)
        for seed, number in product(range(self.settings["seeds"]), range(len(self.puzzles))):
            turn = (seed + number) % len(specs)
            keys = ((number, spec, seed) for spec in specs[turn:] + specs[:turn])
            yield from (key for key in keys if key not in done)


@dataclass
class Plan:
    """A study, with the live objects that its runs need."""

    study: Study
    puzzles: list[Puzzle]
    backends: dict[str, Backend]


def key_of(row: Row) -> Key:
    """Which run a row is."""
    return row["puzzle"], row["backend"], row["seed"]


def make_plan(
    entries: Iterable[Puzzle | Invalid] | None,
    specs: Sequence[str | Backend] | None,
    limit: int,
    timeout: float | None,
    memory: int | str | None,
    seeds: int,
) -> Plan:
    """Check the request and fill in its defaults. Without entries, use the built-in suite."""
    if timeout is None:
        timeout = SUITE_TIMEOUT if entries is None else DEFAULT_TIMEOUT
    if not isfinite(timeout):
        raise UsageError("A comparison needs a finite timeout, since PAR-2 is counted from it.")
    limits = Limits(limit, float(timeout), parse_size(memory))
    require_positive("seeds", seeds)
    labelled = _entrants(specs or FAMILIES, limits.solutions)
    listed = list(suite() if entries is None else entries)
    puzzles = [entry for entry in listed if isinstance(entry, Puzzle)]
    unreadable = [str(entry) for entry in listed if isinstance(entry, Invalid)]
    if not puzzles:
        raise InputError(" ".join([*unreadable[:3], "There is no puzzle to compare on."]))
    backends = {spec: backend for spec, (backend, _) in labelled.items()}
    settings = {
        "limit": int(limit),
        "timeout": limits.seconds,
        "memory": limits.memory,
        "seeds": int(seeds),
    }
    study = Study(
        {spec: label for spec, (_, label) in labelled.items()},
        settings | {"custom code": _custom_code(backends, puzzles)},
        versions(),
        machine(),
        unreadable,
        [_describe(puzzle) for puzzle in puzzles],
    )
    return Plan(study, puzzles, backends)


def _entrants(specs: Sequence[str | Backend], limit: int) -> dict[str, tuple[Backend, str]]:
    """Each backend and its label, under the SPEC that really runs. Only true repeats merge."""
    entrants: dict[str, tuple[Backend, str]] = {}
    asked: list[list[Any]] = []
    for backend, label in (it for spec in specs for it in expand(spec)):
        if (recipe := [it if is_ours(it) else id(it) for it in _ingredients(backend)]) in asked:
            continue
        asked.append(recipe)
        forced = backend._forced_settings(limit)
        told = {key: backend.settings[key] for key in forced if key in backend._made_with[1]}
        if ignored := [key for key, value in told.items() if value != forced[key]]:
            label += f" (ran as {','.join(f'{key}={str(forced[key]).lower()}' for key in ignored)})"
        running = backend._recipe(**forced).build()
        entrants[_numbered(running.spec, entrants)] = running, label
    return entrants


def _ingredients(backend: Backend) -> list[Any]:
    """Its recipe as one flat list. A SPEC says less, since two functions can share a name."""
    kind, args, kwargs, attributes = backend._recipe()
    return [kind, *args, *chain(*sorted(kwargs.items()), *sorted(attributes.items()))]


def _numbered(name: str, taken: Container[str]) -> str:
    """The name, or else the first of `name #2`, `name #3` and so on that is free."""
    return next(it for it in chain([name], (f"{name} #{n}" for n in count(2))) if it not in taken)


def expand(spec: str | Backend) -> Iterator[tuple[Backend, str]]:
    """Each backend that a SPEC with alternatives stands for, and a short label for it."""
    if isinstance(spec, Backend):
        yield spec, shortened(spec.spec, type(spec))
        return
    name, listed = parse_spec(spec, alternatives=True)
    kind = lookup(name)
    for values in product(*listed.values()):
        chosen = dict(zip(listed, values, strict=True))
        yield kind(**{**kind.when_compared, **chosen}), format_spec(name, chosen)


def suite() -> Iterator[Puzzle | Invalid]:
    """The built-in puzzles, each named for its file alone."""
    for path in sorted(Path(__file__).with_name("suite").glob("*.txt")):
        for entry in read(path):
            yield replace(entry, source=entry.source.removeprefix(f"{path.parent}{os.sep}"))


def parse_size(size: int | str | None) -> int | None:
    """Bytes, from a number of them or from text such as `500M` or `2GB`."""
    if size is None:
        return None
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([KMGT]?)I?B?", str(size).strip().upper())
    value = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if value < 1 << 20:
        raise UsageError(f"memory is a size of at least 1M, such as 500M or 2G, not {size!r}.")
    return value


def digest(data: object) -> str:
    """A short identity for JSON data."""
    return hashlib.blake2b(json.dumps(data).encode(), digest_size=8).hexdigest()


@cache
def versions() -> dict[str, str]:
    """The versions of all that takes part in a run."""
    found = {"sudokulab": sudokulab.__version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def machine() -> dict[str, Any]:
    """What this computer is."""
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


def _describe(puzzle: Puzzle) -> dict[str, Any]:
    record = json.loads(json.dumps(puzzle._record()))
    group = re.sub(r":[0-9]+$|^item [0-9]+$|^<argument [0-9]+>.*", "", puzzle.source) or "(given)"
    about = {"source": puzzle.source, "file": group, "side": puzzle.board.side}
    return {"id": digest(record), **about, **record}


def _custom_code(backends: dict[str, Backend], puzzles: list[Puzzle]) -> dict[str, str]:
    """A fingerprint of all that the user brought, which may change and keep its name."""
    found = {}
    for spec, backend in backends.items():
        files = [digest_of_file(path) for path in backend._outside_files()]
        if files or not all(map(is_ours, _ingredients(backend))):
            found[spec] = fingerprint(_ingredients(backend), files)
    if rules := [rule for it in puzzles for rule in it.board.rules if not rule._is_built_in]:
        found["the puzzles' rules"] = fingerprint(rules, users_lowerings(rules))
    return found
