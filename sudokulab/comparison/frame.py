"""The Python interface to comparisons: `compare`, and the pandas frame of runs that it returns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

import pandas as pd

from sudokulab.backends.interface import BackendLike
from sudokulab.backends.registry import listed_backends
from sudokulab.comparison import report, store
from sudokulab.comparison.analysis import Analysis, Ranking
from sudokulab.comparison.combine import combined
from sudokulab.comparison.fields import meta_columns
from sudokulab.comparison.figures import Width, inches
from sudokulab.comparison.plan import make_plan
from sudokulab.comparison.runs import carry_out
from sudokulab.comparison.sample import TIMES, Entry, entries_of
from sudokulab.comparison.study import Row, Study, digest, fill_of, key_of
from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError
from sudokulab.core.progress import progress
from sudokulab.formats.read import PuzzleLike, entries, read

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COPIED = ("seed", "status", "stop", "count", "wall", "cpu", "encode", "load", "solve", "memory")


class Comparison(pd.DataFrame):
    """A frame with a row for each run. Its rankings and plots also work on a selection of rows.

    `by` is "wall", "cpu", "solve", or a counter such as "conflicts". A figure's `width` is in
    inches, or text such as "85mm". The column `run` ties a row to the comparison that it came from,
    so keep it when filtering or concatenating.
    """

    _metadata: ClassVar = ["_studies"]
    # The studies behind the rows, keyed by the first part of `run`. It is never changed in place.
    _studies: dict[str, Study] = {}  # noqa: RUF012
    _shows_summary = False  # Only a whole comparison shows a summary. A selection shows its rows.

    @property
    def verdict(self) -> str:
        """Who wins by wall time, on the typical puzzle and on the total, if the data can tell."""
        overall = self._analysis().overall if len(self) else None
        return overall.verdict.text if overall else "Nothing has been run on every backend yet."

    @property
    def disagreements(self) -> list[str]:
        """One line for each puzzle on which one of these runs must be wrong."""
        return self._analysis().disagreements if len(self) else []

    @typed
    def ranking(self, by: str = "wall") -> pd.DataFrame:
        """For each backend, best first: runs solved, PAR-2 with its interval, median and tail.

        For a counter, the `mean` over the runs that all finished takes the place of PAR-2, and
        `high` is infinite. Runs of several sizes are then ranked apart, with `side` as the outer
        index.
        """
        if not len(self):
            return _scores(None)
        analysis = self._analysis(by)
        for message in [*analysis.study.caveats, *analysis.left_out(), *analysis.copies()]:
            warnings.warn(message, stacklevel=3)
        if analysis.is_time or len(analysis.by_size) == 1 or not analysis.of_sizes:
            return _scores(analysis.overall).rename(columns={"mean": "par2"} if by in TIMES else {})
        return pd.concat(
            {side: _scores(ranking) for side, ranking in analysis.of_sizes.items()}, names=["side"]
        )

    @typed
    def plot_cactus(self, by: str = "wall", *, width: Width = None) -> Figure:
        """Plot each backend's solved runs, sorted by cost."""
        from sudokulab.comparison import plots

        return plots.cactus(self._analysis(by), inches(width))

    @typed
    def plot_scatter(
        self,
        first: str | None = None,
        second: str | None = None,
        by: str = "wall",
        *,
        width: Width = None,
    ) -> Figure:
        """Plot each run of one backend against the same run of another, by default the best two."""
        from sudokulab.comparison import plots

        return plots.scatter(self._analysis(by), first, second, inches(width))

    @typed
    def plot_phases(self, *, width: Width = None) -> Figure:
        """Plot how each backend's time divides into encoding, loading and solving."""
        from sudokulab.comparison import plots

        return plots.phases(self._analysis(), inches(width))

    @typed
    def plot_against(self, variable: str, by: str = "wall", *, width: Width = None) -> Figure:
        """Plot each backend's cost and share of solved runs against "fill", "side" or a `meta`."""
        from sudokulab.comparison import sweep

        return sweep.against(self._analysis(by), variable, inches(width))

    @typed
    def write_report(
        self,
        folder: str | os.PathLike[str],
        by: str = "wall",
        against: str | None = None,
        *,
        width: Width = None,
    ) -> Path:
        """Write report.html, with its figures, their points and its tables, and return its path."""
        return report.write_report(
            self._analysis(by), Path(folder), against=against, width=inches(width)
        )

    @property
    def _constructor(self) -> type[Comparison]:
        return Comparison

    def __finalize__(self, other: Any, method: str | None = None, **kwargs: Any) -> Comparison:
        """pandas calls this on each derived frame. A concatenation keeps every part's studies."""
        super().__finalize__(other, method, **kwargs)  # type: ignore[misc]
        if method in ("concat", "merge"):
            parts = getattr(other, "input_objs", None) or getattr(other, "objs", None)
            frames = [
                part for part in parts or [other.left, other.right] if isinstance(part, Comparison)
            ]
            self._studies = {
                key: study for frame in frames for key, study in frame._studies.items()
            }
        return self

    def _repr_html_(self) -> str | None:
        if not self._shows_summary:
            return cast(str | None, super()._repr_html_())  # type: ignore[misc]
        summary = report.summary_html(self._analysis())
        return f'<div class="tex2jax_ignore mathjax_ignore">{summary}</div>'

    def _analysis(self, by: str = "wall") -> Analysis:
        """Analyse these rows. Answers are still checked against runs that were filtered out."""
        if not len(self):
            raise UsageError("This frame has no runs.")
        places = [str(run).partition(":")[::2] for run in self.get("run", [""])]
        used = {key for key, _ in places}
        if not used <= self._studies.keys():
            raise UsageError("Only rows of a comparison can be ranked, each with its column `run`.")
        whole = combined([study for key, study in self._studies.items() if key in used])
        studies = {
            key: study for key, study in self._studies.items() if study.limits == whole.limits
        }
        if studies.keys() != used:
            # Studies that were filtered out add no caveat, but their runs still check answers.
            whole = replace(combined(list(studies.values())), caveats=whole.caveats)
        every = entries_of(whole)
        starts = dict(
            zip(
                studies,
                accumulate([0, *(len(study.rows) for study in studies.values())]),
                strict=False,
            )
        )
        columns = [name for name in dict.fromkeys(["backend", by]) if name in self]
        chosen = []
        for (key, index), values in zip(
            places,
            self.reindex(columns=columns).to_dict("records") or [{}] * len(places),
            strict=True,
        ):
            original = studies[key].backends[studies[key].rows[int(index)]["backend"]]
            chosen.append(_edited(every[starts[key] + int(index)], original, values, by))
        return Analysis(whole, by, chosen)


@typed
def compare(
    puzzles: Iterable[PuzzleLike] | str | os.PathLike[str] | None = None,
    backends: Sequence[BackendLike] | BackendLike | None = None,
    *,
    limit: int = 2,
    timeout: float | None = None,
    memory: int | str | None = None,
    seeds: int = 1,
    jobs: int = 1,
    out: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
) -> Comparison:
    """Run every backend on every puzzle, as `sudokulab compare` does.

    `puzzles` is an iterable of them, or a file or folder. Without it the built-in suite is used.
    A backend may be a function from the givens to a grid or None. Beside such a one, or a
    `program`, every backend looks for one solution.

    If `out` holds a comparison, only the runs that it lacks are made, and all of it is returned.
    Reused rows, unreadable entries and disagreements each raise a warning.
    """
    source = "None" if puzzles is None else "puzzles"
    if isinstance(puzzles, str | os.PathLike):
        source, puzzles = repr(os.fspath(puzzles)), read(puzzles)
    specs = listed_backends(backends or ())
    named = [getattr(spec, "spec", getattr(spec, "__name__", spec)) for spec in specs] or None
    options = {"limit": limit, "timeout": timeout, "memory": memory, "seeds": seeds, "jobs": jobs}
    listed = "".join(f", {key}={value!r}" for key, value in options.items() if value is not None)
    command = f"sl.compare({source}, {named!r}{listed})"
    found = None if puzzles is None else entries(puzzles)
    plan = make_plan(found, specs, limit, timeout, memory, seeds, command)
    with progress("Comparing") as meter:
        study = carry_out(plan, jobs, Path(out) if out else None, scheduler, meter.set)
    if out:
        report.write_report(Analysis(study), Path(out), keep_figures=True)
    return _comparison(study)


@typed
def load_comparison(folder: str | os.PathLike[str], *others: str | os.PathLike[str]) -> Comparison:
    """Load the comparison in a folder, finished or not. Several folders are joined into one.

    Their limits must be the same. Different machines or versions raise a warning.
    """
    return _comparison(combined([store.load(Path(path)) for path in (folder, *others)]))


def _comparison(study: Study) -> Comparison:
    listed, key = (
        entries_of(study),
        digest([study.backends, [row["wall"] for row in study.rows]])[:8],
    )
    fills = list(map(fill_of, study.puzzles))
    order = sorted(range(len(listed)), key=lambda index: key_of(study.rows[index]))
    rows = [_flat(listed[index], study, fills) | {"run": f"{key}:{index}"} for index in order]
    metas = meta_columns(study, {name for row in rows for name in row})
    comparison = Comparison([row | metas[int(row["puzzle"])] for row in rows])
    comparison._studies, comparison._shows_summary = {key: study}, bool(listed)
    messages = list(study.caveats)
    if found := Analysis(study, entries=listed).disagreements:
        messages.append(f"The backends disagree on {len(found)} of the puzzles. {found[0]}")
    if unreadable := study.unreadable:
        messages.append(f"Unreadable entries left out: {len(unreadable)}. {unreadable[0]}")
    for message in messages:
        warnings.warn(message, stacklevel=4)
    return comparison


def _flat(entry: Entry, study: Study, fills: list[float]) -> dict[str, Any]:
    row, puzzle = cast(dict[str, Any], entry.row), study.puzzles[entry.row["puzzle"]]
    return {
        "puzzle": row["puzzle"],
        "backend": entry.label,
        **{name: row[name] for name in _COPIED},
        "finished": entry.is_solved,
        "wrong": bool(entry.fault),
        **{name: puzzle[name] for name in ("side", "file", "source", "id")},
        "fill": fills[row["puzzle"]],
        "spec": row["backend"],
        "host": row["host"],
        "message": row["message"],
        **row["size"],
        **row["counters"],
    }


def _edited(entry: Entry, original: str, values: dict[Any, Any], by: str) -> Entry:
    """The entry with the user's edits to the frame's label and measure applied."""
    label, row = str(values.get("backend", original)), entry.row
    if by in values and (by in TIMES or by in row["counters"]):
        value = (
            values[by] if isinstance(values[by], int | float) and values[by] == values[by] else None
        )
        row = cast(
            Row, row | ({by: value} if by in TIMES else {"counters": row["counters"] | {by: value}})
        )
    return entry._replace(row=row, label=entry.label if label == original else label)


def _scores(ranking: Ranking | None) -> pd.DataFrame:
    scores = ranking.scores if ranking else {}
    return pd.DataFrame(
        [asdict(score) for score in scores.values()], pd.Index(list(scores), name="backend")
    )
