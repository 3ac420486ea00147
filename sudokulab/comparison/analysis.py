"""Rank the backends of a comparison, and collect the disagreements and caveats of its runs.

A time is ranked by PAR-2: the mean over all runs, with twice the time limit for an unsolved one.
A counter is ranked by its mean over the runs that every backend finished, and only within one size
of board.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, isinf, isnan
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np

from sudokulab.comparison import statistics
from sudokulab.comparison.sample import COUNTERS, TIMES, Entry, Sample, entries_of
from sudokulab.comparison.statistics import Floats, Score
from sudokulab.comparison.study import Study, is_program
from sudokulab.comparison.verdict import Verdict, judge
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.wording import duration, plural
from sudokulab.solving.checked_search import incomplete_message

VIRTUAL_BEST = "virtual best"
MOST_LISTED = 20  # the most disagreements that a report lists

# With more files than this, rankings are by folder. With more folders too, they are by size.
_MOST_FILES = 12
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a"]
_COLOURS += ["#8c510a", "#000000", "#a6ad00", "#b2182b", "#01665e", "#878787", "#c51b7d"]

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Ranking:
    """The backends' scores on some puzzles, lowest mean first. Times also get the virtual best."""

    name: str
    title: str
    scores: dict[str, Score]
    verdict: Verdict
    refusing: set[str]  # the backends that refused every one of these puzzles


class Analysis:
    """Some or all of a study's runs, ranked by one measure."""

    def __init__(self, study: Study, by: str = "wall", entries: list[Entry] | None = None) -> None:
        self.study, self.by, self.timeout = study, by, float(study.settings["timeout"])
        listed = entries_of(study) if entries is None else entries
        runs = {
            (entry.row["puzzle"], entry.label, entry.row["seed"]): entry
            for entry in reversed(listed)
        }
        self.entries, self._listed = list(runs.values())[::-1], listed
        self.every_label = list(
            dict.fromkeys([*study.backends.values(), *(entry.label for entry in listed)])
        )
        present = {entry.label for entry in listed}
        self.labels = [label for label in self.every_label if label in present]
        if by not in TIMES and by not in (known := self._counters()):
            if by in COUNTERS:
                raise UsageError(
                    f"None of these runs has a count of {by}. An unsolved one may have none."
                )
            raise unknown("measure", by, [*TIMES, *known])

    def ranked_by(self, by: str) -> "Analysis":
        """The same runs, ranked by this measure."""
        return self if by == self.by else Analysis(self.study, by, self._listed)

    @property
    def ceiling(self) -> float:
        """What an unsolved run costs: twice the time limit. A counter has no such bound."""
        return 2 * self.timeout if self.is_time else inf

    @property
    def is_time(self) -> bool:
        """Whether the measure is a time, and not a counter."""
        return self.by in TIMES

    @property
    def measure(self) -> str:
        """The name of the measure in text, such as "CPU time" or "conflicts"."""
        return TIMES.get(self.by, self.by)

    @property
    def mean_name(self) -> str:
        """What the mean that ranks the backends is called."""
        if not self.is_time:
            return f"mean {self.by}"
        return "PAR-2" if self.by == "wall" else f"PAR-2 of {self.measure}"

    def show(self, cost: float) -> str:
        """A cost as text."""
        if isinf(cost):
            return "unsolved"
        return duration(cost) if self.is_time else f"{cost:,.0f}" if cost >= 100 else f"{cost:.3g}"

    def colour(self, label: str) -> str:
        """A backend's colour in every plot and table, whichever runs were selected."""
        return _COLOURS[self.every_label.index(label) % len(_COLOURS)]

    def sample(self, entries: Sequence[Entry]) -> Sample:
        """The costs of these entries, on the instances where the backends can be compared."""
        sample = Sample.of(entries, self.labels, self.by)
        return sample.measured() if self.is_time else sample.finished_by_all()

    def grouped(self, key: Callable[[dict[str, Any]], K]) -> dict[K, list[Entry]]:
        """The entries, grouped by a key that is computed from their stored puzzle."""
        keys, groups = [key(puzzle) for puzzle in self.study.puzzles], defaultdict(list)
        for entry in sorted(self.entries, key=lambda entry: entry.row["puzzle"]):
            groups[keys[entry.row["puzzle"]]].append(entry)
        return groups

    @cached_property
    def by_size(self) -> dict[int, list[Entry]]:
        """The entries for each size of board, smallest first."""
        return dict(sorted(self.grouped(lambda puzzle: int(puzzle["side"])).items()))

    @cached_property
    def disagreements(self) -> list[str]:
        """One line for each puzzle on which some run, of any seed, must be wrong."""
        faults = {
            entry.row["puzzle"]: entry.fault for entry in reversed(self._listed) if entry.fault
        }
        return [
            f"{self.study.puzzles[number]['source']}: {faults[number]}" for number in sorted(faults)
        ]

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the ranking."""
        on_sample = [*self.study.caveats, *self.left_out(), *self.copies()]
        on_backends = [*self._incomplete_backends(), *self._failures()]
        return [*on_sample, *self._remarks(), *self._start_ups(), *on_backends]

    @cached_property
    def overall(self) -> Ranking | None:
        """The ranking on all puzzles, or None if that would compare a counter across sizes."""
        is_comparable = self.is_time or len(self.by_size) == 1
        return self._ranking("All puzzles", self.entries) if is_comparable else None

    @cached_property
    def of_sizes(self) -> dict[int, Ranking]:
        """A ranking for each size of board on which the backends have runs in common."""
        rankings = {
            n: self._ranking(f"Every {n}x{n}", entries) for n, entries in self.by_size.items()
        }
        return {side: ranking for side, ranking in rankings.items() if ranking}

    @cached_property
    def of_files(self) -> list[Ranking]:
        """A ranking for each input file, and for each size within one."""
        files = {self.study.puzzles[entry.row["puzzle"]]["file"] for entry in self.entries}
        names = {file: file for file in files}
        if len(files) > _MOST_FILES:
            names = {file: f"{PurePath(file).parent}{os.sep}" for file in files}
        if len(set(names.values())) > _MOST_FILES:
            return list(self.of_sizes.values())
        groups = self.grouped(lambda puzzle: (names.get(puzzle["file"], ""), puzzle["side"]))
        sizes = Counter(name for name, _ in groups)
        rankings = (
            self._ranking(name if sizes[name] == 1 else f"{name}, {side}x{side}", entries)
            for (name, side), entries in sorted(groups.items(), key=lambda group: group[0][1])
        )
        return list(filter(None, rankings))

    @cached_property
    def breakdown(self) -> list[Ranking]:
        """The rankings by file and by size, without any that repeats another."""
        shown = [self.overall] if self.overall else []
        for ranking in [*self.of_files, *self.of_sizes.values()]:
            if all(ranking.scores != other.scores for other in shown):
                shown.append(ranking)
        return shown[bool(self.overall) :]

    def _counters(self) -> list[str]:
        counters = (entry.row["counters"].items() for entry in self.entries)
        return list({name: 0 for items in counters for name, count in items if count is not None})

    def left_out(self) -> Iterator[str]:
        """Notes that say which runs are left out of the rankings, and why."""
        if (repeats := len(self._listed) - len(self.entries)) > 0:
            yield (
                f"Left out: {plural(repeats, 'run')} with the same backend, puzzle and seed as an "
                "earlier one."
            )
        made = Counter(entry.label for entry in self.entries)
        is_whole = len(self._listed) == len(self.study.rows)
        expected = len({(entry.row["puzzle"], entry.row["seed"]) for entry in self.entries})
        if is_whole:
            expected = len(self.study.puzzles) * self.study.settings["seeds"]
        if short := [
            label for label in (self.every_label if is_whole else made) if made[label] < expected
        ]:
            listed = ", ".join(f"{label} has {made[label]:,}" for label in short)
            yield (
                f"Incomplete: of {plural(expected, 'run')} each, {listed}. "
                "A table covers only the runs that all of its backends have."
            )
        measuring = {entry.label for entry in self.entries if np.isfinite(entry.cost(self.by))}
        if lacking := sum(
            entry.label in measuring and isnan(entry.cost(self.by)) for entry in self.entries
        ):
            runs = plural(lacking, "solved run")
            yield f"Left out for every backend: {runs} without {self.measure}."

    def copies(self) -> Iterator[str]:
        """A note on copies, if some of the puzzles are the same."""
        given = len({entry.row["puzzle"] for entry in self.entries})
        if (distinct := len({entry.observation for entry in self.entries})) < given:
            yield (
                f"Copies of a puzzle count as one, so the {given:,} puzzles are "
                f"{plural(distinct, 'distinct puzzle')}."
            )

    def _incomplete_backends(self) -> Iterator[str]:
        limit, specs = self.study.settings["limit"], self.study.incomplete
        advice = " To rank it on puzzles with one solution, use a limit of 1." * (limit > 1)
        labels = (entry.label for entry in self.entries if entry.row["backend"] in specs)
        if names := list(dict.fromkeys(labels)):
            subject, pronoun = ("is", "it") if len(names) == 1 else ("are", "they")
            yield (
                f"{', '.join(names)} {subject} incomplete: {pronoun} cannot prove a puzzle unique "
                f"or unsolvable. A run that gives up before it has {plural(limit, 'solution')} "
                f"counts as unsolved.{advice}"
            )

    def _start_ups(self) -> Iterator[str]:
        """A program is started for each run, while any other backend's process is kept."""
        rows = defaultdict(list)
        for entry in self.entries:
            if entry.is_solved and is_program(entry.row["backend"]):
                rows[entry.label].append((entry.row["load"], entry.row["solve"]))
        for label, times in rows.items():
            starting, solving = map(duration, np.median(np.array(times, float), axis=0))
            yield (
                f"{label} took a median of {starting} to start and {solving} to solve. Like the "
                "imports of other backends, start-up is left out of wall time. CPU time has it."
            )

    def _remarks(self) -> Iterator[str]:
        study = self.study
        if self.by == "solve" and any(
            entry.row["backend"].startswith("cpsat") for entry in self.entries
        ):
            yield "CP-SAT loads its model within its solve time. Other backends load theirs before."
        if (
            not self.is_time
            and len({entry.row["backend"].partition(":")[0] for entry in self.entries}) > 1
        ):
            yield f"Different kinds of solver do different work for one of their {self.measure}."
        if unreadable := study.unreadable:
            yield f"Unreadable entries left out: {len(unreadable):,}. {unreadable[0]}"
        if len({entry.row["jobs"] for entry in self.entries}) > 1:
            yield "The number of runs made side by side changed, which affects times."

    def _failures(self) -> Iterator[str]:
        verbs = {"memory": "ran out of memory in", "crash": "failed in", "refused": "refused"}
        messages, gave_up = defaultdict(list), incomplete_message(0)
        for entry in self.entries:
            message = entry.row["message"]
            verb = "gave up in" if message.startswith(gave_up) else verbs.get(entry.row["stop"])
            if entry.fault:
                messages[entry.label, "was wrong in"].append("")
            elif verb:
                messages[entry.label, verb].append(message.removeprefix(gave_up).strip())
        for (label, verb), listed in messages.items():
            count = f"{len(listed):,} of its runs, which count as unsolved"
            yield f"{label} {verb} {count}. {listed[0]}".strip()

    def _ranking(self, name: str, entries: list[Entry]) -> Ranking | None:
        sample = self.sample(entries)
        if not sample.costs.size:
            return None
        costs = dict(zip(sample.labels, sample.costs, strict=True))
        means = np.array(
            [statistics.by_puzzle(row, sample.puzzles, self.ceiling) for row in sample.costs]
        )
        order = [sample.labels[place] for place in np.argsort(means.mean(axis=1), kind="stable")]
        if self.is_time and len(order) > 1:
            costs[VIRTUAL_BEST], order = sample.costs.min(axis=0), [*order, VIRTUAL_BEST]
        scores = {
            label: statistics.score(costs[label], sample.puzzles, self.ceiling) for label in order
        }
        total = len({entry.observation for entry in entries})
        part = f"{means.shape[1]:,} of " * (means.shape[1] < total)
        has_copies = total < len({entry.row["puzzle"] for entry in entries})
        title = f"{name}: {part}{plural(total, 'distinct puzzle' if has_copies else 'puzzle')}"
        if not self.is_time:
            made, solved = (
                Counter(entry.label for entry in entries),
                Counter(entry.label for entry in entries if entry.is_solved),
            )
            scores = {
                label: replace(scores[label], solved=solved[label], runs=made[label])
                for label in scores
            }
            title += f", in the {plural(len(sample.puzzles), 'run')} that all of these finished"
        verdict = self._verdict(sample.labels, means, scores)
        refusing = set(order) - {entry.label for entry in entries if entry.row["stop"] != "refused"}
        return Ranking(name, title, scores, verdict, refusing)

    def _verdict(self, labels: list[str], means: Floats, scores: dict[str, Score]) -> Verdict:
        if self.disagreements:
            return Verdict("No winner is named while the backends disagree.")
        if not any(score.solved for score in scores.values()):
            return Verdict("No backend solved anything within the limits.")
        if len(labels) == 1:
            unchecked = ", and nothing cross-checked its counts" * (len(self.study.backends) == 1)
            return Verdict(f"One backend alone ranks nothing{unchecked}.")
        return judge(labels, means, scores, self.ceiling, self.mean_name)
