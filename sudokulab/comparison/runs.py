"""Make the runs of a plan that are not stored yet, here or on a cluster, and store each result."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from threading import Lock

from sudokulab.comparison import store
from sudokulab.comparison.bench import Bench, Job
from sudokulab.comparison.plan import Plan
from sudokulab.comparison.study import Row, Study
from sudokulab.core.errors import require_positive
from sudokulab.core.wording import plural
from sudokulab.solving.scheduler import in_order

# How many runs each job may get ahead of the oldest unfinished run. It is large, so that a run that
# times out does not keep the other jobs idle.
_AHEAD = 10_000


def carry_out(
    plan: Plan,
    jobs: int = 1,
    out: Path | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Study:
    """Make each run of the plan that `out` lacks, and return the study with all its rows.

    Each row is stored as soon as it exists.
    """
    require_positive("jobs", jobs)
    unstored = nullcontext((plan.study, list(range(len(plan.puzzles))), lambda _: None))
    with store.opened(out, plan.study) if out else unstored as (study, numbers, append):
        puzzles, lock = dict(zip(numbers, plan.puzzles, strict=True)), Lock()
        missing = list(study.missing(numbers, list(plan.backends)))
        total = len(study.rows) + len(missing)
        if study.rows:
            warnings.warn(_reuse(study, total, out), stacklevel=4)
        on_progress(len(study.rows), total)
        waiting = (
            Job(
                key,
                study.puzzles[key[0]]["id"],
                puzzles[key[0]],
                plan.backends[key[1]],
                study.limits,
                jobs,
            )
            for key in missing
        )

        def keep(row: Row) -> None:
            with lock:
                append(row)
                study.rows.append(row)
                on_progress(len(study.rows), total)

        if scheduler:
            from sudokulab.comparison.cluster import on_cluster

            with closing(on_cluster(waiting, scheduler, study.versions)) as rows:
                for row in rows:
                    keep(row)
        else:
            _run_here(waiting, jobs, keep)
    return study


def _reuse(study: Study, total: int, out: Path | None) -> str:
    text = f"{out}: Reusing stored rows for {len(study.rows):,} of {plural(total, 'run')}."
    if study.settings["custom code"] or any("code" in puzzle for puzzle in study.puzzles):
        text += " Your code is unchanged, but files and variables that it reads are not checked."
    return text


def _run_here(waiting: Iterator[Job], jobs: int, keep: Callable[[Row], None]) -> None:
    """Make the runs on this machine. Each row is kept as soon as its run ends, in any order."""
    bench = Bench()

    def run(job: Job) -> None:
        row = bench.run(job)
        if not bench.is_closed:  # After Ctrl-C the row would record only the killed worker.
            keep(row)

    deque(in_order(run, waiting, jobs, bench.close, _AHEAD), maxlen=0)
