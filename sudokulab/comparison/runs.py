"""Make every run of a plan that is missing, here or on a cluster, and store each row."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from pathlib import Path
from threading import Lock

from sudokulab.comparison import store
from sudokulab.comparison.bench import Bench, Job
from sudokulab.comparison.study import Plan, Row, Study
from sudokulab.core.errors import require_positive
from sudokulab.core.wording import plural
from sudokulab.solving.scheduler import in_order

_AHEAD = 10_000  # runs for each job, so that one that times out does not keep the other jobs idle


def carry_out(
    plan: Plan,
    jobs: int = 1,
    out: Path | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Study:
    """Make every run that `out` does not hold yet. Each row is stored as soon as it exists."""
    require_positive("jobs", jobs)
    study = plan.study
    with store.opened(out, study) if out else nullcontext() as append:
        if study.rows:
            reused = f"{len(study.rows):,} of {plural(study.planned, 'run')}"
            caveat = (
                " Your code is unchanged. Files and the environment that it reads are not checked."
            )
            own = caveat if study.settings["custom code"] else ""
            warnings.warn(f"{out}: Reusing stored rows for {reused}.{own}", stacklevel=3)
        on_progress(len(study.rows), study.planned)
        waiting = (
            Job(
                key,
                study.puzzles[key[0]]["id"],
                plan.puzzles[key[0]],
                plan.backends[key[1]],
                study.limits,
                jobs,
            )
            for key in study.pending()
        )
        lock = Lock()

        def keep(row: Row) -> None:
            with lock:
                if append:
                    append(row)
                study.rows.append(row)
                on_progress(len(study.rows), study.planned)

        if scheduler:
            from sudokulab.comparison.cluster import on_cluster

            with closing(on_cluster(waiting, scheduler, study.versions)) as rows:
                for row in rows:
                    keep(row)
        else:
            _run_here(waiting, jobs, keep)
    return study


def _run_here(waiting: Iterator[Job], jobs: int, keep: Callable[[Row], None]) -> None:
    """A row is kept as soon as its run ends, whether or not earlier runs have."""
    bench = Bench()

    def run(job: Job) -> None:
        row = bench.run(job)
        if not bench.is_closed:  # Else Ctrl-C killed the worker, and the row says nothing.
            keep(row)

    deque(in_order(run, waiting, jobs, bench.close, _AHEAD), maxlen=0)
