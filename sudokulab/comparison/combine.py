"""Put studies together: a request into a stored study, or several stored ones into one.

A puzzle is the same if its content and its custom rules are, wherever it was read from. A backend
is the same if its full SPEC and its custom code are.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from sudokulab.comparison.fingerprint import UNKNOWN
from sudokulab.comparison.study import Study, numbered
from sudokulab.core.errors import UsageError


def extend(stored: Study, wanted: Study, name: str) -> list[int]:
    """Add the wanted backends, puzzles and seeds to a stored study, and give each puzzle's number.

    Raises UsageError, and changes nothing, unless the new runs would be like the stored ones.
    """
    if changes := [*_changes(_conditions(stored), _conditions(wanted)), *_edits(stored, wanted)]:
        raise UsageError(
            f"{name} holds a comparison with different settings: {'; '.join(changes)}. "
            "Keep those as they were to add to it, or choose another folder."
        )
    return _absorb(stored, wanted)[0]


def combined(studies: Sequence[Study]) -> Study:
    """One study with the rows of all, in their order. A run may then be there more than once."""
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
    renamed = set(whole.backends.values()).difference(*(it.backends.values() for it in studies))
    whole.caveats = list(_caveats(studies))
    whole.caveats += (
        f"{it} shares its name with a backend that has another SPEC or other code."
        for it in sorted(renamed)
    )
    return whole


def _absorb(whole: Study, part: Study) -> tuple[list[int], dict[str, str]]:
    """Add all but the rows. Returns what the part's puzzles and SPECs are called in the whole."""
    known = {identity: number for number, identity in enumerate(_identities(whole))}
    numbers = []
    for identity, puzzle in zip(_identities(part), part.puzzles, strict=True):
        numbers.append(known.get(identity, len(whole.puzzles)))
        whole.puzzles += [puzzle] * (identity not in known)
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
    whole.unreadable += [it for it in part.unreadable if it not in whole.unreadable]
    whole.versions |= {name: it for name, it in part.versions.items() if name not in whole.versions}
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
    """A solver that takes part for the first time is no change."""
    return [f"{key} was {old[key]}, now {it}" for key, it in new.items() if old.get(key, it) != it]


def _edits(stored: Study, wanted: Study) -> list[str]:
    """The user's code that the stored runs share with the wanted ones, and may have changed."""
    shared = [spec for spec in wanted.backends if spec in stored.backends]
    pairs = [(spec, [_codes(stored).get(spec)], _codes(wanted).get(spec)) for spec in shared]
    before: dict[str, list[str | None]] = {}
    for puzzle in stored.puzzles:
        before.setdefault(puzzle["id"], []).append(puzzle.get("code"))
    for puzzle in (it for it in wanted.puzzles if it["id"] in before):
        pairs.append(("the puzzles' rules", before[puzzle["id"]], puzzle.get("code")))
    unknown = "uses an object that cannot be pickled, so there is no telling whether it has changed"
    edits = (
        f"the code of {name} {unknown if new == UNKNOWN else 'has changed'}"
        for name, old, new in pairs
        if new == UNKNOWN or new not in old
    )
    return list(dict.fromkeys(edits))


def _caveats(studies: Sequence[Study]) -> Iterator[str]:
    machines = dict.fromkeys(f"{it.machine['host']} ({it.machine['processor']})" for it in studies)
    if len(machines) > 1:
        yield f"The runs come from different machines, which affects times: {', '.join(machines)}."
    for name in dict.fromkeys(name for it in studies for name in it.versions):
        found = dict.fromkeys(it.versions[name] for it in studies if name in it.versions)
        if len(found) > 1:
            yield f"The runs come from different versions of {name}: {', '.join(found)}."
