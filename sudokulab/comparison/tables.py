"""Format a comparison's rankings as tables: plain text, CSV and LaTeX."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from math import isinf
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from sudokulab.comparison.analysis import VIRTUAL_BEST, Analysis, Ranking
from sudokulab.comparison.sample import Entry, Sample
from sudokulab.comparison.statistics import median
from sudokulab.core.wording import duration, escape_formula, listed, plural

_WIDEST = 60  # the most characters that the overview's backend columns may take together
_REDUCTIONS = {
    "true": ": the givens were taken out of the domains",
    "singles": ": singles were filled in first",
    "rules": ": the rules narrowed the domains first",
}
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "µ": r"\(\mu\)",
}


class Table(NamedTuple):
    """A table whose cells are plain text. The first column names the rows."""

    title: str
    header: list[str]
    rows: list[list[str]]


def overview(analysis: Analysis) -> Table:
    """Each backend's mean on each file, and the best backends for that file.

    The files are the rows, unless the backends are too many to fit as columns.
    """
    labels = [
        label
        for label in analysis.labels
        if any(label in file.scores for file in analysis.of_files)
    ]

    def cell(ranking: Ranking, label: str) -> str:
        if not (score := ranking.scores.get(label)):
            return "-"
        if not score.solved:
            return "refused" if label in ranking.refusing else "unsolved"
        share = f" ({score.solved:,}/{score.runs:,})" * (score.solved < score.runs)
        return analysis.show(score.mean) + share

    def advice(ranking: Ranking, contenders: Sequence[str]) -> str:
        if not contenders:
            return "-"
        return " or ".join(contenders) if _leaves_some_out(ranking, contenders) else "cannot tell"

    def marks(ranking: Ranking, label: str) -> str:
        questions = {"* ": ranking.verdict.typical, "+ ": ranking.verdict.total}
        return "".join(
            mark
            for mark, contenders in questions.items()
            if label in contenders and _leaves_some_out(ranking, contenders)
        )

    title, files = f"Which algorithm? By {analysis.mean_name}", analysis.of_files
    folders = {PurePath(file.name).parent for file in files}
    names = [(len(folders) == 1 and PurePath(file.name).name) or file.name for file in files]
    if sum(max(len(label), 12) for label in labels) <= _WIDEST:
        header = ["puzzles", *labels, "best typically", *["best in total"] * analysis.is_time]
        rows = [
            [
                name,
                *(cell(file, label) for label in labels),
                advice(file, file.verdict.typical),
                *[advice(file, file.verdict.total)] * analysis.is_time,
            ]
            for name, file in zip(names, files, strict=True)
        ]
        return Table(title, header, rows)
    rows = [
        [label, *(marks(file, label) + cell(file, label) for file in files)] for label in labels
    ]
    key = "* for the best on the typical puzzle" + " and + on the total" * analysis.is_time
    return Table(f"{title}, with {key}", ["backend", *names], rows)


def ranked(analysis: Analysis, ranking: Ranking) -> Table:
    """One ranking as a table, with the confidence interval of each mean."""
    show, rows = analysis.show, []
    for label, score in ranking.scores.items():
        low, high = show(score.low), show(score.high)
        if isinf(score.high):
            interval = f"{low} or more"
        elif low.partition(" ")[2] == high.partition(" ")[2]:  # A shared unit is written once.
            interval = f"{low.partition(' ')[0]} to {high}"
        else:
            interval = f"{low} to {high}"
        figures = [show(score.mean), interval, show(score.median), show(score.p95)]
        rows.append([label, f"{score.solved:,}/{score.runs:,}", *figures])
    mean = "PAR-2" if analysis.is_time else "mean"
    return Table(
        ranking.title, ["backend", "solved", mean, "95% interval", "median", "95th pct."], rows
    )


def effort(analysis: Analysis) -> Iterator[Table]:
    """For each size, a table of median effort over the runs that all of its backends finished."""
    for side, entries in analysis.by_size.items():
        labels = Sample.of(entries, analysis.labels, "wall").finished_by_all().labels
        instances: dict[tuple[int, int], dict[str, Entry]] = defaultdict(dict)
        for entry in (entry for entry in entries if entry.is_solved and entry.label in labels):
            instances[entry.row["puzzle"], entry.row["seed"]][entry.label] = entry
        if shared := [runs for runs in instances.values() if len(runs) == len(labels)]:
            rows = [[label, *_medians([runs[label] for runs in shared])] for label in labels]
            header = [
                "backend",
                "CPU time",
                "peak MB",
                "variables",
                "constraints",
                "conflicts",
                "nodes",
            ]
            yield Table(
                f"{side}x{side}: {plural(len(shared), 'run')} that all finished", header, rows
            )


def conditions(analysis: Analysis) -> str:
    """The limits and the preprocessing of the runs, in a sentence or two."""
    limits, seeds = analysis.study.settings, len({entry.row["seed"] for entry in analysis.entries})
    memory = f" and {limits['memory'] / 2**20:,.0f} MB" if limits["memory"] else ""
    wanted = f"up to {limits['limit']:,} solutions" if limits["limit"] > 1 else "one solution"
    each = f"{seeds} seeds" if seeds > 1 else "one seed"
    text = f"Each run looked for {wanted} within {limits['timeout']:g} s{memory}, {each} a puzzle."
    reductions = defaultdict(list)
    for label, spec in {entry.label: entry.row["backend"] for entry in analysis.entries}.items():
        if setting := re.search(r"[:,]reduce=(\w+)", spec):
            reductions[setting[1]].append(label)
    for value, labels in reductions.items():
        who = listed(sorted(labels)) if len(labels) < 4 else f"{len(labels)} of the backends"
        text += f" {who} had reduce={value}{_REDUCTIONS.get(value, '')}."
    return text


def as_csv(analysis: Analysis) -> str:
    """Every ranking as CSV, with times in seconds."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    mean = "par2" if analysis.is_time else "mean"
    columns = ["solved", "runs", mean, "low", "high", "median", "p95", "disagreements", "measure"]
    table.writerow(["puzzles", "backend", *columns])
    for ranking in _rankings(analysis):
        for label, score in ranking.scores.items():
            figures = [
                f"{value:.6g}" if isinstance(value, float) else value for value in astuple(score)
            ]
            facts = len(analysis.disagreements), escape_formula(analysis.by)
            table.writerow([escape_formula(ranking.title), escape_formula(label), *figures, *facts])
    return text.getvalue()


def as_latex(analysis: Analysis) -> str:
    """Every ranking in one LaTeX `tabular`, which needs no package."""

    def text(cell: str) -> str:
        return re.sub(r"\s", " ", cell).translate(str.maketrans(_LATEX))

    def across(cell: str) -> str:
        return rf"\multicolumn{{6}}{{l}}{{\emph{{{text(cell)}}}}} \\"

    tables = [ranked(analysis, ranking) for ranking in _rankings(analysis)]
    lines = [r"\begin{tabular}{lrrrrr}", r"\hline"]
    lines += [across(f"By {analysis.measure}")] * (analysis.by != "wall")
    lines += (" & ".join(map(text, table.header)) + r" \\" for table in tables[:1])
    if analysis.disagreements:
        lines.append(across("The backends disagree: some of these runs are wrong."))
    for table in tables:
        lines += [r"\hline", across(table.title)]
        lines += (" & ".join(map(text, row)) + r" \\" for row in table.rows)
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def _leaves_some_out(ranking: Ranking, contenders: Sequence[str]) -> bool:
    """Whether the test has ruled out any backend of this ranking."""
    return len(contenders) < len(ranking.scores.keys() - {VIRTUAL_BEST})


def _rankings(analysis: Analysis) -> list[Ranking]:
    """The overall ranking, and then those by file and size."""
    return [*filter(None, [analysis.overall]), *analysis.breakdown]


def _medians(entries: list[Entry]) -> list[str]:
    def middle(values: Iterable[float | None]) -> float | None:
        costs = np.array(list(values), float)
        is_known = ~np.isnan(costs)
        return median(costs[is_known], puzzles[is_known]) if is_known.any() else None

    def shown(values: Iterable[float | None], scale: float = 1) -> str:
        value = middle(values)
        return "-" if value is None else f"{value / scale:,.0f}"

    rows = [entry.row for entry in entries]
    puzzles = np.array([entry.observation for entry in entries])
    return [
        duration(middle(row["cpu"] for row in rows) or 0),
        shown((row["memory"] for row in rows), 2**20),
        *(shown(row["size"].get(name) for row in rows) for name in ("variables", "constraints")),
        *(shown(row["counters"].get(name) for row in rows) for name in ("conflicts", "nodes")),
    ]
