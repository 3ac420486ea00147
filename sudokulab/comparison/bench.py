"""Run one backend on one puzzle in a worker process, and turn the result into a stored row."""

from dataclasses import dataclass
from queue import Empty, SimpleQueue
from random import Random

from sudokulab.backends import Backend
from sudokulab.comparison.study import FORMAT_VERSION, Key, Row, digest, machine
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.core.shuffle import Shuffle
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor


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
    """A pool of supervised workers. Each serves one backend, and runs one job at a time."""

    def __init__(self) -> None:
        self._idle: dict[str, SimpleQueue[Supervisor]] = {}
        self._all: list[Supervisor] = []
        self.is_closed = False

    def run(self, job: Job) -> Row:
        """Make one run. Seed 0 uses the puzzle as given, and any other seed a shuffle of it."""
        _, spec, seed = job.key
        idle = self._idle.setdefault(spec, SimpleQueue())
        try:
            supervisor = idle.get_nowait()
        except Empty:
            self._all.append(supervisor := Supervisor(job.backend, job.limits, isolate=True))
            if self.is_closed:
                supervisor.close()
        shuffle = (
            Shuffle.drawn(job.puzzle.board, Random(f"{job.identity} {seed}")) if seed else None
        )
        result = supervisor(shuffle.apply(job.puzzle) if shuffle else job.puzzle)
        idle.put(supervisor)
        grids = map(shuffle.undo, result.solutions) if shuffle else result.solutions
        return row_of(job, result, [digest(grid) for grid in grids])

    def close(self) -> None:
        """End every worker, busy or not."""
        self.is_closed = True
        for supervisor in self._all:
            supervisor.close()


def row_of(job: Job, result: Result, solutions: list[str]) -> Row:
    """The stored form of a result. A time that a killed worker never reported is null, not 0."""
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
