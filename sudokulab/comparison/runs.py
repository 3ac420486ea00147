"""Make the runs of a plan, each in a supervised worker, and turn each result into a row."""

import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from random import Random

from sudokulab.backends import Backend
from sudokulab.comparison import store
from sudokulab.comparison.study import FORMAT_VERSION, Key, Plan, Row, Study, digest, machine
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.shuffle import Shuffle
from sudokulab.core.wording import plural
from sudokulab.solving.checked_search import Limits, require_positive
from sudokulab.solving.supervisor import Runner


@dataclass(frozen=True)
class Job:
    """One run, with all that another machine needs to make it."""

    key: Key
    identity: str
    puzzle: Puzzle
    backend: Backend
    limits: Limits
    jobs: int


class Bench:
    """Idle runners for each backend. A process serves one backend, and one job at a time."""

    def __init__(self) -> None:
        self._idle: dict[str, SimpleQueue[Runner]] = {}
        self._all: list[Runner] = []
        self._closed = False

    def run(self, job: Job) -> Row:
        """Seed 0 is the puzzle as given, and any other a shuffle of it."""
        _, spec, seed = job.key
        idle = self._idle.setdefault(spec, SimpleQueue())
        try:
            runner = idle.get_nowait()
        except Empty:
            self._all.append(runner := Runner(job.backend, job.limits, isolate=True))
            if self._closed:
                runner.close()
        shuffle = (
            Shuffle.drawn(job.puzzle.board, Random(f"{job.identity} {seed}")) if seed else None
        )
        result = runner(shuffle.apply(job.puzzle) if shuffle else job.puzzle)
        idle.put(runner)
        grids = map(shuffle.undo, result.solutions) if shuffle else result.solutions
        return row_of(job, result, [digest(grid) for grid in grids])

    def close(self) -> None:
        """End every worker, busy or not."""
        self._closed = True
        for runner in self._all:
            runner.close()


def row_of(job: Job, result: Result, solutions: list[str]) -> Row:
    """The stored form of a result. What a killed worker never reported is null, not 0."""
    times = result.times

    def measured(seconds: float) -> float | None:
        return round(seconds, 7) if times.cpu or result.finished else None

    return Row(
        version=FORMAT_VERSION,
        puzzle=job.key[0],
        id=job.identity,
        backend=job.key[1],
        seed=job.key[2],
        status=result.status,
        stop=result.stop,
        count=result.count,
        solutions=solutions,
        wall=round(times.wall, 7),
        cpu=measured(times.cpu),
        encode=measured(times.encode),
        load=measured(times.load),
        solve=measured(times.solve),
        memory=result.memory,
        size=dict(result.size),
        counters=dict(result.counters),
        message=result.message,
        host=machine()["host"],
        jobs=job.jobs,
    )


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
