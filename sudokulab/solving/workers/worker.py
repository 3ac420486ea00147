"""The parent's side of one long-lived worker process.

It is a plain subprocess, not one of `multiprocessing`, so it starts from a notebook, from a
script with no main guard, and from a daemonic Dask worker. Unlike a library's pool, it also
watches memory, and leaves no busy solver behind if the parent is killed.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import IO, Any, Protocol

from sudokulab.core.errors import SudokulabError, describe, describe_exit
from sudokulab.solving.workers.session import kill_session
from sudokulab.solving.workers.transport import dump_request

_POLL = 0.02  # seconds between two looks at a busy worker
_START_UP = 300.0  # seconds for imports and compilation

_CHILD = """
import sys
sys.setrecursionlimit(int(sys.argv[1]))
sys.path[:] = sys.argv[2:]
from sudokulab.solving.workers.child import main
main()
"""

# The guardian waits on a pipe from the parent. If that closes, the parent has died, however it
# died, and the worker goes too, with whatever it started, even from deep inside a solver.
_GUARDIAN = """
import os, sys
os.read(0, 1)
try:
    import site
    site.main()
    sys.path[:] = sys.argv[3:]
    from sudokulab.solving.workers.session import kill_session
    kill_session(int(sys.argv[1]))
finally:
    import shutil
    shutil.rmtree(sys.argv[2], ignore_errors=True)
"""


class Service(Protocol):
    """What a worker runs. It is pickled once, and keeps its state from call to call."""

    def prepare(self) -> None:
        """Import and compile."""

    def serve(self, request: Any, report: Callable[[Any], None]) -> Any:
        """Answer a request. What is passed to `report` survives a kill."""


class WorkerError(SudokulabError):
    """The worker gave no answer. The next call starts a new one."""


class WorkerTimeoutError(WorkerError):
    """The worker was killed for taking too long."""


class WorkerMemoryError(WorkerError):
    """The worker was killed for taking too much memory."""


class Worker:
    """Runs a service in a process that is started on demand and replaced when it is lost."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._process: _Process | None = None
        self._closed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        """Have the process running and the service prepared."""
        with self._lock:
            if self._closed:
                raise WorkerError("The worker was stopped.")
            if self._process and self._process.alive():
                return
        self.stop()
        try:
            payload = dump_request(self._service)
        except Exception as error:
            raise WorkerError(f"This cannot be sent to a worker: {describe(error)}") from error
        with self._lock:
            self._process = None if self._closed else _Process()
        self._exchange(payload, lambda _: None, _START_UP, None)

    def call(
        self,
        request: object,
        on_report: Callable[[Any], None] = lambda _: None,
        timeout: float | None = None,
        memory: int | None = None,
    ) -> Any:
        """The service's answer, within `timeout` seconds and `memory` resident bytes."""
        self.start()
        return self._exchange(dump_request(request), on_report, timeout, memory)

    def stop(self) -> None:
        """Kill the process, if there is one."""
        with self._lock:
            process, self._process = self._process, None
            if process:
                process.kill()

    def close(self) -> None:
        """Stop for good. A call that waits in another thread ends with WorkerError."""
        self._closed = True
        self.stop()

    def _exchange(
        self,
        payload: bytes,
        on_report: Callable[[Any], None],
        timeout: float | None,
        memory: int | None,
    ) -> Any:
        if not (process := self._process):
            raise WorkerError("The worker was stopped.")
        deadline = float("inf") if timeout is None else perf_counter() + timeout
        try:
            process.send(payload)
            while (message := process.receive(deadline, memory))[0] == "report":
                on_report(message[1])
            if message[0] == "error":
                raise WorkerError(message[1])
        except BaseException:  # Ctrl-C too: a worker is never left in the middle of a call.
            self.stop()
            raise
        return message[1]


class _Process:
    """A running worker, its guardian, its scratch folder and the thread that reads from it."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="sudokulab-"))
        path = list(map(os.path.abspath, sys.path))
        with (self._folder / "stderr").open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _CHILD, str(sys.getrecursionlimit()), *path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, "TMPDIR": str(self._folder), "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        guarded = str(self._child.pid), self._folder
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARDIAN, *guarded, *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._messages: SimpleQueue[tuple[str, Any] | None] = SimpleQueue()
        self._next_look = 0.0
        threading.Thread(target=self._read, args=[self._child.stdout], daemon=True).start()

    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, payload: bytes) -> None:
        assert self._child.stdin
        with suppress(OSError, ValueError):  # `receive` will say how it died.
            self._child.stdin.write(payload)
            self._child.stdin.flush()
        self._next_look = perf_counter() + _POLL

    def receive(self, deadline: float, memory: int | None) -> tuple[str, Any]:
        while True:
            if (now := perf_counter()) > deadline and self._messages.empty():
                raise WorkerTimeoutError("The worker was killed at the time limit.")
            if memory and now > self._next_look:
                self._next_look = now + _POLL
                if self._resident_bytes() > memory:
                    raise WorkerMemoryError("The worker was killed at the memory limit.")
            with suppress(Empty):
                if message := self._messages.get(timeout=_POLL):
                    return message
                raise WorkerError(self._cause_of_death())

    def kill(self) -> None:
        kill_session(self._child.pid)
        for process in (self._guardian, self._child):
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, stream: IO[bytes]) -> None:
        with stream, suppress(EOFError, pickle.UnpicklingError):
            try:
                while True:
                    self._messages.put(pickle.load(stream))
            finally:
                self._messages.put(None)

    def _resident_bytes(self) -> int:
        import psutil

        with suppress(psutil.Error):
            worker = psutil.Process(self._child.pid)
            return sum(p.memory_info().rss for p in [worker, *worker.children(recursive=True)])
        return 0

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        errors = []
        with suppress(OSError):
            errors = (self._folder / "stderr").read_text(errors="replace").strip().splitlines()
        how = describe_exit(self._child.returncode)
        return f"The worker {how}" + (f": {errors[-1][:300]}" if errors else ".")
