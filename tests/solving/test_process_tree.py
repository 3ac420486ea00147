"""A time limit ends all that an outside solver started, with sessions and without."""

import os
import subprocess
import sys

import psutil
import pytest

from sudokulab.solving.workers.worker import Worker, WorkerTimeoutError

from helpers import is_gone, wait_until

SLEEPER = "import time; time.sleep(90)"
SOLVER = f"""
import subprocess, sys
helper = subprocess.Popen([sys.executable, "-c", {SLEEPER!r}], process_group=0)
print(helper.pid, flush=True)
helper.wait()
"""


@pytest.mark.parametrize("missing", [(), ("killpg", "getsid")], ids=["posix", "windows"])
def test_a_solver_and_its_own_child_end_at_the_limit(monkeypatch, missing):
    class Outside:
        def prepare(self):
            self.solver = subprocess.Popen([sys.executable, "-c", SOLVER], stdout=subprocess.PIPE)
            self.pids = [os.getpid(), self.solver.pid, int(self.solver.stdout.readline())]

        def serve(self, request, report):
            return self.pids if request == "pids" else self.solver.wait()

    for name in missing:
        monkeypatch.delattr(os, name)
    worker = Worker(Outside())
    processes = [psutil.Process(pid) for pid in worker.call("pids")]
    assert not any(map(is_gone, processes))
    with pytest.raises(WorkerTimeoutError):
        worker.call("solve", timeout=0.05)
    wait_until(lambda: all(map(is_gone, processes)), seconds=20)
