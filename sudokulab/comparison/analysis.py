"""What the rows of a study amount to: disagreements, rankings, and who wins."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import isinf
from pathlib import PurePath

import numpy as np

from sudokulab.comparison import statistics
from sudokulab.comparison.statistics import Floats, Score
from sudokulab.comparison.study import Row, Study
from sudokulab.core.result import FINISHED, Result
from sudokulab.core.wording import duration, plural
from sudokulab.solving.crosscheck import judge

VIRTUAL_BEST = "virtual best"
HEADER = ("backend", "solved", "PAR-2", "95% interval", "median", "95th pct.")
MOST_LISTED = 20  # disagreements

_MOST_FILES = 12  # Beyond this, files are grouped by folder.


@dataclass(frozen=True)
class Ranking:
    """The backends on some of the puzzles, best first, and then the virtual best."""

    title: str
    scores: dict[str, Score]
    verdict: str


class Analysis:
    """It covers the seeds and puzzles that every backend has run, which at the end is all."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.timeout: float = study.settings["timeout"]
        self.labels = list(study.backends.values())
        specs = list(study.backends)
        times = np.full((len(specs), len(study.puzzles), study.settings["seeds"]), np.nan)
        for row in study.rows:
            seconds = row["wall"] if is_finished(row) else np.inf
            times[specs.index(row["backend"]), row["puzzle"], row["seed"]] = seconds
        made = np.asarray(~np.isnan(times).any(axis=0))
        seeds = max(int(made.all(axis=0).cumprod().sum()), 1)
        self.numbers: list[int] = np.flatnonzero(made[:, :seeds].all(axis=1)).tolist()
        self.times: Floats = times[:, self.numbers, :seeds]

    @cached_property
    def disagreements(self) -> list[str]:
        """One line for each puzzle on which some run, of any seed, must be wrong."""
        results = defaultdict(list)
        for row in self.study.rows:
            who = f"{self.study.backends[row['backend']]} (seed {row['seed']})"
            grids = tuple((int(digest, 16),) for digest in row["solutions"])
            results[row["puzzle"]].append(Result(None, who, row["stop"], grids, row["message"]))
        verdicts = {number: judge(results[number]) for number in sorted(results)}
        return [
            f"{self.study.puzzles[number]['source']}: {message}"
            for number, (verdict, message) in verdicts.items()
            if verdict == "disagree"
        ]

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the ranking."""
        study, notes = self.study, []
        if len(study.rows) < study.planned:
            covered = f"The figures cover the {self.times.size:,} that every backend has made."
            notes.append(f"Incomplete: {len(study.rows):,} of {study.planned:,} runs. {covered}")
        if study.unreadable:
            notes.append(
                f"Unreadable entries left out: {len(study.unreadable):,}. {study.unreadable[0]}"
            )
        failed = [row for row in study.rows if row["stop"] in ("memory", "crash", "refused")]
        first = {(row["backend"], row["stop"]): row["message"] for row in reversed(failed)}
        for (spec, stop), count in Counter((it["backend"], it["stop"]) for it in failed).items():
            what = {"memory": "ran out of memory", "crash": "failed", "refused": "refused"}[stop]
            notes.append(
                f"{study.backends[spec]} {what} in {count:,} of its runs, "
                f"which count as unsolved. {first[spec, stop]}"
            )
        if len({row["jobs"] for row in study.rows}) > 1:
            notes.append("The number of runs made side by side changed, which affects times.")
        return notes

    @cached_property
    def overall(self) -> Ranking | None:
        """The ranking on every puzzle, or None if there is nothing to rank yet."""
        return (
            self._ranking("All puzzles", list(range(len(self.numbers)))) if self.numbers else None
        )

    @cached_property
    def breakdown(self) -> list[Ranking]:
        """A ranking for each input file and for each size, where those split the puzzles."""
        puzzles = [self.study.puzzles[number] for number in self.numbers]
        files = [puzzle["file"] for puzzle in puzzles]
        if len(set(files)) > _MOST_FILES:
            files = [f"{PurePath(file).parent}/" for file in files]
        by_file, by_size = defaultdict(list), defaultdict(list)
        for index, (file, puzzle) in enumerate(zip(files, puzzles, strict=True)):
            by_file[file].append(index)
            by_size[puzzle["side"]].append(index)
        groups: dict[tuple[int, ...], str] = {tuple(it): file for file, it in by_file.items()}
        for side, members in sorted(by_size.items()):
            same = groups.get(tuple(members))
            groups[tuple(members)] = (
                f"{same} (every {side}x{side})" if same else f"Every {side}x{side}"
            )
        return [
            self._ranking(title, list(it)) for it, title in groups.items() if len(it) < len(puzzles)
        ]

    def table(self, ranking: Ranking) -> list[list[str]]:
        """A ranking as text, under HEADER."""

        def quantile(seconds: float) -> str:
            return "unsolved" if isinf(seconds) else duration(seconds)

        return [
            [
                label,
                f"{it.solved:,}/{it.runs:,}",
                duration(it.par2),
                _interval(it.low, it.high),
                quantile(it.median),
                quantile(it.p95),
            ]
            for label, it in ranking.scores.items()
        ]

    def _ranking(self, title: str, members: list[int]) -> Ranking:
        times = dict(zip(self.labels, self.times[:, members], strict=True))
        scores = {label: statistics.score(it, self.timeout) for label, it in times.items()}
        scores = dict(sorted(scores.items(), key=lambda item: item[1].par2))
        verdict = self._verdict(scores, times)
        if len(scores) > 1:
            scores[VIRTUAL_BEST] = statistics.score(
                self.times[:, members].min(axis=0), self.timeout
            )
        return Ranking(f"{title}: {plural(len(members), 'puzzle')}", scores, verdict)

    def _verdict(self, scores: dict[str, Score], times: dict[str, Floats]) -> str:
        best, *others = scores
        if self.disagreements:
            return "No winner is named while the backends disagree."
        if not scores[best].solved:
            return "No backend solved anything within the limits."
        if not others:
            return "One backend alone ranks nothing, and nothing cross-checked its counts."
        if len(times[best]) < statistics.FEWEST_PUZZLES:
            return f"{best} has the lowest PAR-2, but with so few puzzles the data cannot tell."
        close = [it for it in others if not statistics.beats(times[best], times[it], self.timeout)]
        if close:
            rivals = " or ".join(close)
            return f"{best} has the lowest PAR-2, but the data cannot tell it from {rivals}."
        ratio = scores[others[0]].par2 / max(scores[best].par2, 1e-9)
        times_as_much = f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"
        return f"{best} wins. The next, {others[0]}, has {times_as_much} times its PAR-2."


def is_finished(row: Row) -> bool:
    """Whether the run answered the whole question within the limits."""
    return row["stop"] in FINISHED


def _interval(low: float, high: float) -> str:
    """A unit that both ends share is written once."""
    (number, unit), upper = duration(low).split(), duration(high)
    return f"{number} to {upper}" if upper.endswith(f" {unit}") else f"{number} {unit} to {upper}"


def conditions(study: Study) -> str:
    """The limits of a study, in a sentence."""
    it = study.settings
    memory = f" and {it['memory'] / 2**20:,.0f} MB" if it["memory"] else ""
    seeds = f"{it['seeds']} seeds" if it["seeds"] > 1 else "one seed"
    wanted = f"up to {it['limit']:,} solutions" if it["limit"] > 1 else "one solution"
    return f"Each run looked for {wanted} within {it['timeout']:g} s{memory}, {seeds} a puzzle."
