"""Check a request for a comparison, and work out which backends, puzzles and limits it means."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, product
from math import isfinite
from pathlib import Path
from typing import Any

from sudokulab.backends import Backend
from sudokulab.backends.adapters.function import common_limit
from sudokulab.backends.interface import BackendLike
from sudokulab.backends.registry import create, lookup, shortened
from sudokulab.backends.spec import format_spec, parse_spec
from sudokulab.comparison.study import Study, digest, machine, numbered, versions
from sudokulab.core.errors import InputError, UsageError, require_positive
from sudokulab.core.fingerprint import digest_of_file, fingerprint, is_ours
from sudokulab.core.puzzle import Invalid, Puzzle
from sudokulab.core.rule import users_lowerings
from sudokulab.formats.read import read
from sudokulab.solving.limits import Limits

FAMILIES = ("pysat", "cpsat", "backtracking", "dlx")
DEFAULT_TIMEOUT, SUITE_TIMEOUT = 10.0, 0.5


@dataclass
class Plan:
    """A study that has no rows yet, with the Puzzle and Backend objects that its runs need."""

    study: Study
    puzzles: list[Puzzle]
    backends: dict[str, Backend]


def make_plan(
    entries: Iterable[Puzzle | Invalid] | None,
    specs: Sequence[BackendLike] | None,
    limit: int,
    timeout: float | None,
    memory: int | str | None,
    seeds: int,
    command: str = "",
) -> Plan:
    """Check the request and fill in its defaults. Without entries, use the built-in suite."""
    if timeout is None:
        timeout = SUITE_TIMEOUT if entries is None else DEFAULT_TIMEOUT
    if not isfinite(timeout):
        raise UsageError("A comparison needs a finite timeout, since PAR-2 is counted from it.")
    require_positive("limit", limit)
    require_positive("seeds", seeds)
    asked = [entrant for spec in specs or FAMILIES for entrant in expand(spec)]
    limit = common_limit((backend for backend, _ in asked), limit)
    limits = Limits(limit, float(timeout), parse_size(memory))
    entrants = _entrants(asked, limit)
    listed = list(suite() if entries is None else entries)
    puzzles = [entry for entry in listed if isinstance(entry, Puzzle)]
    unreadable = [str(entry) for entry in listed if isinstance(entry, Invalid)]
    if not puzzles:
        raise InputError(" ".join([*unreadable[:3], "There is no puzzle to compare on."]))
    backends = {spec: backend for spec, (backend, _) in entrants.items()}
    settings = {
        "limit": int(limit),
        "timeout": limits.seconds,
        "memory": limits.memory,
        "seeds": int(seeds),
        "custom code": {
            spec: code for spec, backend in backends.items() if (code := _code_of(backend))
        },
    }
    study = Study(
        {spec: label for spec, (_, label) in entrants.items()},
        settings,
        versions(backends.values()),
        machine(),
        unreadable,
        [_describe(puzzle) for puzzle in puzzles],
        {spec: list(backend.provenance()) for spec, backend in backends.items()},
        [{"date": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "command": command}],
        [spec for spec, backend in backends.items() if not backend.complete],
    )
    return Plan(study, puzzles, backends)


def expand(spec: BackendLike) -> Iterator[tuple[Backend, str]]:
    """Each backend that a SPEC with alternatives stands for, and a short label for it."""
    if isinstance(spec, Backend):
        yield spec, shortened(spec.spec, type(spec))
        return
    if callable(spec):
        yield (backend := create(spec)), backend.name
        return
    name, listed = parse_spec(spec, alternatives=True)
    for values in product(*listed.values()):
        chosen = dict(zip(listed, values, strict=True))
        yield lookup(name)(**chosen), format_spec(name, chosen)


def suite() -> Iterator[Puzzle | Invalid]:
    """The built-in puzzles. Their sources name the file without its folder."""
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


def _entrants(listed: list[tuple[Backend, str]], limit: int) -> dict[str, tuple[Backend, str]]:
    """Each backend and its label, keyed by the SPEC that really runs.

    A backend that is listed twice runs once. Different backends with one SPEC are numbered.
    """
    entrants: dict[str, tuple[Backend, str]] = {}
    seen: list[list[Any]] = []
    for asked, label in listed:
        backend = asked.as_recipe(**asked.compared_settings()).build()
        if (
            recipe := [part if is_ours(part) else id(part) for part in _ingredients(backend)]
        ) in seen:
            continue
        seen.append(recipe)
        forced = backend.forced_settings(limit)
        ignored = [key for key in forced if key in asked.made_with[1]]
        if ran := [f"{key}={forced[key]}" for key in ignored if asked.settings[key] != forced[key]]:
            label += f" (ran as {','.join(ran).lower()})"
        running = backend.as_recipe(**forced).build()
        entrants[numbered(running.spec, entrants)] = running, label
    return entrants


def _ingredients(backend: Backend) -> list[Any]:
    """A backend's class, arguments and attributes. Unlike a SPEC, they tell namesakes apart."""
    kind, args, kwargs, attributes = backend.as_recipe()
    return [kind, *args, *chain(*sorted(kwargs.items()), *sorted(attributes.items()))]


def _code_of(backend: Backend) -> str:
    """A fingerprint of the user's code and files in a backend, or "" if it has none."""
    files = [digest_of_file(path) for path in backend.outside_files()]
    is_custom = files or not all(map(is_ours, _ingredients(backend)))
    return fingerprint(_ingredients(backend), files) if is_custom else ""


def _describe(puzzle: Puzzle) -> dict[str, Any]:
    record = json.loads(json.dumps(puzzle.as_record()))
    unnamed = r":[0-9]+$|^item [0-9]+$|^<argument [0-9]+>.*|, puzzle [0-9]+$"
    about = {
        "source": puzzle.source,
        "file": re.sub(unnamed, "", puzzle.source) or "(given)",
        "side": puzzle.board.side,
    }
    if puzzle.meta:
        about["meta"] = json.loads(json.dumps(puzzle.meta, default=str, skipkeys=True))
    if rules := [rule for rule in puzzle.board.rules if not rule.is_built_in]:
        about["code"] = fingerprint(rules, users_lowerings(rules))
    return {"id": digest(record), **about, **record}
