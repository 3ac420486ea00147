"""A comparison from Python: a pandas frame with a row for each run."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from sudokulab.backends import Backend
from sudokulab.comparison import report, store
from sudokulab.comparison.analysis import Analysis, is_finished
from sudokulab.comparison.runs import carry_out
from sudokulab.comparison.study import Row, Study, key_of, make_plan
from sudokulab.core.progress import progress
from sudokulab.formats.read import PuzzleLike, entries, read

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COPIED = ("seed", "status", "stop", "count", "wall", "cpu", "encode", "load", "solve", "memory")


class Comparison(pd.DataFrame):
    """The runs, with ways to rank and draw them. Whatever is derived from it is a plain frame."""

    _metadata: ClassVar = ["_analysis"]
    _analysis: Analysis

    @property
    def verdict(self) -> str:
        """Who wins, or that the data cannot tell."""
        overall = self._analysis.overall
        return overall.verdict if overall else "Nothing has been run on every backend yet."

    @property
    def disagreements(self) -> list[str]:
        """One line for each puzzle on which some run must be wrong."""
        return list(self._analysis.disagreements)

    def ranking(self) -> pd.DataFrame:
        """For each backend, best first: runs solved, PAR-2 with its interval, median and tail."""
        overall = self._analysis.overall
        scores = overall.scores if overall else {}
        return pd.DataFrame(
            [asdict(it) for it in scores.values()], pd.Index(list(scores), name="backend")
        )

    def plot_cactus(self) -> Figure:
        """How many runs each backend finished within each time."""
        from sudokulab.comparison import plots

        return plots.cactus(self._analysis)

    def plot_scatter(self, first: str | None = None, second: str | None = None) -> Figure:
        """Two backends, by label, run against run. By default, the best two."""
        from sudokulab.comparison import plots

        return plots.scatter(self._analysis, first, second)

    def plot_phases(self) -> Figure:
        """How each backend's time divides into encoding, loading and solving."""
        from sudokulab.comparison import plots

        return plots.phases(self._analysis)

    def write_report(self, folder: str | os.PathLike[str]) -> Path:
        """Write report.html, with its pictures and tables, and return its path."""
        return report.write_report(self._analysis, Path(folder))

    def _repr_html_(self) -> str:
        summary = report.summary_html(self._analysis)
        return f'<div class="tex2jax_ignore mathjax_ignore">{summary}</div>'


def compare(
    puzzles: Iterable[PuzzleLike] | str | os.PathLike[str] | None = None,
    backends: Sequence[str | Backend] | str | None = None,
    *,
    limit: int = 2,
    timeout: float | None = None,
    memory: int | str | None = None,
    seeds: int = 1,
    jobs: int = 1,
    out: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> Comparison:
    """Run every backend on every puzzle, as `sudokulab compare` does.

    `puzzles` is an iterable of them, or a file or folder. Without it the built-in suite is used.
    Unreadable entries and disagreements each raise a warning.
    """
    if isinstance(puzzles, str | os.PathLike):
        puzzles = read(puzzles)
    specs = [backends] if isinstance(backends, str) else backends
    plan = make_plan(
        None if puzzles is None else entries(puzzles), specs, limit, timeout, memory, seeds
    )
    with progress("Comparing") as meter:
        study = carry_out(plan, jobs, Path(out) if out else None, scheduler, meter.set)
    comparison = _comparison(study)
    if out:
        comparison.write_report(out)
    return comparison


def load_comparison(folder: str | os.PathLike[str]) -> Comparison:
    """The comparison that was stored in a folder, finished or not."""
    return _comparison(store.load(Path(folder)))


def _comparison(study: Study) -> Comparison:
    comparison = Comparison([_flat(row, study) for row in sorted(study.rows, key=key_of)])
    comparison._analysis = Analysis(study)
    if found := comparison.disagreements:
        warnings.warn(
            f"The backends disagree on {len(found)} of the puzzles. {found[0]}", stacklevel=3
        )
    if study.unreadable:
        warnings.warn(
            f"Unreadable entries left out: {len(study.unreadable)}. {study.unreadable[0]}",
            stacklevel=3,
        )
    return comparison


def _flat(row: Row, study: Study) -> dict[str, Any]:
    puzzle, values = study.puzzles[row["puzzle"]], dict(row)
    return {
        "puzzle": row["puzzle"],
        "backend": study.backends[row["backend"]],
        **{name: values[name] for name in _COPIED},
        "finished": is_finished(row),
        **{name: puzzle[name] for name in ("side", "file", "source", "id")},
        "spec": row["backend"],
        "host": row["host"],
        "message": row["message"],
        **row["size"],
        **row["counters"],
    }
