"""Make every run of a plan that is missing, here or on a cluster, and store each row."""

import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

from sudokulab.comparison import store
from sudokulab.comparison.bench import Bench, Job
from sudokulab.comparison.study import Plan, Row, Study
from sudokulab.core.wording import plural
from sudokulab.solving.checked_search import require_positive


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
            warnings.warn(f"{out}: Reusing stored rows for {reused}.", stacklevel=3)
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
        if scheduler:
            from sudokulab.comparison.cluster import on_cluster

            rows = on_cluster(waiting, scheduler, study.versions)
        else:
            rows = _here(waiting, jobs)
        with closing(rows):
            for row in rows:
                if append:
                    append(row)
                study.rows.append(row)
                on_progress(len(study.rows), study.planned)
    return study


def _here(waiting: Iterator[Job], jobs: int) -> Generator[Row, None, None]:
    with ThreadPoolExecutor(jobs) as threads, closing(Bench()) as bench:
        if jobs == 1:
            yield from map(bench.run, waiting)
        running: set[Future[Row]] = set()
        while running := running | {
            threads.submit(bench.run, job) for job in islice(waiting, jobs - len(running))
        }:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
