"""End a worker together with all that it started."""

import os
import signal
from contextlib import suppress


def kill_session(leader: int) -> None:
    """Its process group is not enough: minizinc, for one, puts its solver in a group of its own."""
    if not hasattr(os, "killpg"):
        _kill_tree(leader)
        return
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    import psutil

    for pid in psutil.pids():
        with suppress(OSError):
            if pid and os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


def _kill_tree(root: int) -> None:
    """Windows has no sessions. The descendants are listed first, while their parents live."""
    import psutil

    with suppress(psutil.Error):
        worker = psutil.Process(root)
        for process in [worker, *worker.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
