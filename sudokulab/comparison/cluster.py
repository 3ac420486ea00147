"""Make the runs of a comparison on a Dask cluster.

A Dask task only supervises. The solver runs in a separate process on the same host, so the limits
hold, and neither an abort nor a solver that keeps the GIL can harm the Dask worker.
"""

import pickle
import threading
import time
import uuid
import warnings
from asyncio import CancelledError
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from sudokulab.comparison.bench import Bench, Job, row_of
from sudokulab.comparison.study import Row, versions
from sudokulab.core.errors import SudokulabError, UsageError, describe
from sudokulab.core.result import Result
from sudokulab.solving.workers.transport import dump_request

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 3.0  # A host ends a command's processes after this long without a job.


def on_cluster(
    waiting: Iterator[Job], address: str, expected: dict[str, str]
) -> Generator[Row, None, None]:
    """Yield the row of each job as it finishes. If a host is lost, Dask runs its jobs again."""
    try:
        import distributed
    except ImportError:
        raise UsageError(
            "A scheduler needs Dask: install sudokulab with the extra [cluster]."
        ) from None
    try:
        client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {describe(error)}") from None
    try:
        with client, client.as_current():
            yield from _rows(client, waiting, expected)
    except SudokulabError:
        raise
    except (Exception, CancelledError) as error:
        text = f"The cluster failed ({describe(error)}). A comparison in a folder can be resumed."
        raise SudokulabError(text) from None


def _rows(client: Any, waiting: Iterator[Job], expected: dict[str, str]) -> Iterator[Row]:
    from distributed import KilledWorker, wait

    token = uuid.uuid4().hex
    running: dict[Any, Job] = {}
    if not client.nthreads():
        warnings.warn("The scheduler has no worker. Waiting for one.", stacklevel=1)
    while True:
        room = 4 * max(sum(client.nthreads().values()), 2) - len(running)
        for job in islice(waiting, max(room, 0)):
            running[client.submit(_run, dump_request(job), token, expected, pure=False)] = job
        if not running:
            break
        for future in wait(list(running), return_when="FIRST_COMPLETED").done:
            job = running.pop(future)
            try:
                yield future.result()
            except KilledWorker:
                lost = Result(None, job.key[1], "crash", message="Each host that ran it was lost.")
                yield {**row_of(job, lost, []), "host": ""}
    client.run(_release, token, on_error="ignore")


# The code below runs on the cluster's hosts.

_lock = threading.Lock()
# For each command's token: its bench, and the numbers of jobs started and still running.
_benches: dict[str, tuple[Bench, list[int]]] = {}


def _run(pickled: bytes, token: str, expected: dict[str, str]) -> Row:
    from distributed import get_worker

    job: Job = pickle.loads(pickled)
    try:
        here = {
            name: version for name, version in versions([job.backend]).items() if name != "python"
        }
    except UsageError as error:
        raise UsageError(f"{get_worker().address}: {error}") from None
    if differing := [
        f"{name} {version}" for name, version in here.items() if expected.get(name) != version
    ]:
        raise UsageError(
            f"{get_worker().address} has other versions than we do: {', '.join(differing)}."
        )
    with _bench(token) as bench:
        row = bench.run(job)
    return {
        **row,
        "host": f"{row['host']} ({get_worker().name})",
        "jobs": get_worker().state.nthreads,
    }


@contextmanager
def _bench(token: str) -> Iterator[Bench]:
    with _lock:
        if token not in _benches:
            _benches[token] = Bench(), [0, 0]
            threading.Thread(target=_release_when_idle, args=[token], daemon=True).start()
        bench, counts = _benches[token]
        counts[:] = counts[0] + 1, counts[1] + 1
    try:
        yield bench
    finally:
        with _lock:
            counts[1] -= 1


def _release_when_idle(token: str) -> None:
    """End a command's workers once it stops sending jobs, since it may have been killed."""
    before: list[int] = []
    while True:
        time.sleep(_IDLE_SECONDS)
        with _lock:
            if token not in _benches:
                return
            if _benches[token][1] == before and not before[1]:
                _benches.pop(token)[0].close()
                return
            before = list(_benches[token][1])


def _release(token: str) -> None:
    with _lock:
        if token in _benches:
            _benches.pop(token)[0].close()
