"""Merge comparisons: add a new request to a stored study, or join several stored studies.

Two studies share a puzzle if its content and the code of its custom rules are the same, wherever it
was read from. They share a backend if its full SPEC and its custom code are the same.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sudokulab.comparison.study import Study, numbered
from sudokulab.core.errors import UsageError
from sudokulab.core.fingerprint import UNKNOWN


def extend(stored: Study, wanted: Study, name: str) -> list[int]:
    """Add the wanted backends, puzzles and seeds to a stored study. Return the puzzles' numbers.

    Raises UsageError, and changes nothing, if the limits, versions, processor or code differ.
    """
    if changes := [*_changes(_conditions(stored), _conditions(wanted)), *_edits(stored, wanted)]:
        has_one_answer = stored.incomplete or wanted.incomplete
        limits = {stored.settings["limit"], wanted.settings["limit"]}
        advice = " A function or a program shares a folder only with runs of --limit 1."
        raise UsageError(
            f"{name} holds a comparison with different settings: {'; '.join(changes)}. "
            "Keep those as they were to add to it, or choose another folder."
            + (advice if has_one_answer and limits == {1, 2} else "")
        )
    return _absorb(stored, wanted)[0]


def combined(studies: Sequence[Study]) -> Study:
    """Join studies into one, with their rows in order. A run that two hold appears twice."""
    first, *others = studies
    if not others:
        return first
    whole = replace(deepcopy(replace(first, rows=[])), rows=list(first.rows))
    for study in others:
        ours, theirs = _limits(first), _limits(study)
        if differing := [key for key in ours if ours[key] != theirs[key]]:
            both = "; ".join(f"{key} {ours[key]} and {theirs[key]}" for key in differing)
            raise UsageError(f"These comparisons cannot be combined: their limits differ ({both}).")
        numbers, specs = _absorb(whole, study)
        whole.rows += (
            {**row, "puzzle": numbers[row["puzzle"]], "backend": specs[row["backend"]]}
            for row in study.rows
        )
    renamed = set(whole.backends.values()).difference(
        *(study.backends.values() for study in studies)
    )
    whole.caveats = list(_caveats(studies))
    whole.caveats += (
        f"{label} shares its name with a backend that has another SPEC or other code."
        for label in sorted(renamed)
    )
    return whole


def _absorb(whole: Study, part: Study) -> tuple[list[int], dict[str, str]]:
    """Add everything in `part` except its rows to `whole`.

    Returns the numbers that its puzzles have in `whole`, and the names that its SPECs have there.
    """
    known = {identity: number for number, identity in enumerate(_identities(whole))}
    numbers = []
    for identity, puzzle in zip(_identities(part), part.puzzles, strict=True):
        numbers.append(known.get(identity, len(whole.puzzles)))
        if identity not in known:
            whole.puzzles.append(puzzle)
        elif "meta" in puzzle:  # The newer fields hold, and make no run stale.
            whole.puzzles[numbers[-1]] = whole.puzzles[numbers[-1]] | {"meta": puzzle["meta"]}
    specs, codes = {}, whole.settings.setdefault("custom code", {})
    for spec, label in part.backends.items():
        code = _codes(part).get(spec)
        is_known = spec in whole.backends and codes.get(spec) == code != UNKNOWN
        specs[spec] = new = spec if is_known else numbered(spec, whole.backends)
        if not is_known:
            whole.add_backend(new, label)
            codes |= {new: code} if code else {}
        if spec in part.incomplete and new not in whole.incomplete:
            whole.incomplete.append(new)
        if spec in part.provenance:
            whole.provenance[new] = part.provenance[spec]
    whole.settings["seeds"] = max(whole.settings["seeds"], part.settings["seeds"])
    whole.unreadable += [message for message in part.unreadable if message not in whole.unreadable]
    whole.versions |= {
        name: version for name, version in part.versions.items() if name not in whole.versions
    }
    whole.history += part.history
    return numbers, specs


def _identities(study: Study) -> Iterator[tuple[Any, ...]]:
    """A key for each puzzle. Copies get different keys, since each has runs of its own.

    Rules without a fingerprint may have been edited, so such a puzzle matches no other.
    """
    seen: Counter[tuple[Any, ...]] = Counter()
    for puzzle in study.puzzles:
        code = object() if puzzle.get("code") == UNKNOWN else puzzle.get("code")
        seen[content := (puzzle["id"], code)] += 1
        yield *content, seen[content]


def _codes(study: Study) -> dict[str, str]:
    return dict(study.settings.get("custom code", {}))


def _limits(study: Study) -> dict[str, Any]:
    return {key: study.settings[key] for key in ("limit", "timeout", "memory")}


def _conditions(study: Study) -> dict[str, Any]:
    return {**_limits(study), **study.versions, "processor": study.machine["processor"]}


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Describe each condition that differs. A new key, such as a new solver, is no change."""
    return [
        f"{key} was {old[key]}, now {value}"
        for key, value in new.items()
        if old.get(key, value) != value
    ]


def _edits(stored: Study, wanted: Study) -> list[str]:
    """Describe each piece of the user's code that may have changed since the stored runs."""
    shared = [spec for spec in wanted.backends if spec in stored.backends]
    pairs = [(spec, [_codes(stored).get(spec)], _codes(wanted).get(spec)) for spec in shared]
    before: dict[str, list[str | None]] = {}
    for puzzle in stored.puzzles:
        before.setdefault(puzzle["id"], []).append(puzzle.get("code"))
    for puzzle in (puzzle for puzzle in wanted.puzzles if puzzle["id"] in before):
        pairs.append(("the puzzles' rules", before[puzzle["id"]], puzzle.get("code")))
    unknown = "uses an object that cannot be pickled, so there is no telling whether it has changed"
    edits = (
        f"the code of {name} {unknown if new == UNKNOWN else 'has changed'}"
        for name, old, new in pairs
        if new == UNKNOWN or new not in old
    )
    return list(dict.fromkeys(edits))


def _caveats(studies: Sequence[Study]) -> Iterator[str]:
    machines = dict.fromkeys(
        f"{study.machine['host']} ({study.machine['processor']})" for study in studies
    )
    if len(machines) > 1:
        yield f"The runs come from different machines, which affects times: {', '.join(machines)}."
    for name in dict.fromkeys(name for study in studies for name in study.versions):
        found = dict.fromkeys(study.versions[name] for study in studies if name in study.versions)
        if len(found) > 1:
            yield f"The runs come from different versions of {name}: {', '.join(found)}."
