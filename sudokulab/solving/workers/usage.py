"""The CPU time of this process and its finished children, and its own peak memory."""

import os
import re
import time
from contextlib import suppress


def cpu_seconds() -> float:
    """The time of every thread, and of the programs that were run and waited for."""
    try:
        import resource
    except ImportError:
        return time.process_time()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def reset_peak_memory() -> None:
    """Have Linux start its high-water mark again."""
    with suppress(OSError), open("/proc/self/clear_refs", "wb", buffering=0) as file:
        file.write(b"5")


def peak_memory() -> int:
    """The most resident bytes since the reset. Where that is not kept, those resident now."""
    with suppress(OSError), open("/proc/self/status", "rb", buffering=0) as file:
        if peak := re.search(rb"VmHWM:\s*([0-9]+)", file.read(4096)):
            return int(peak[1]) * 1024
    import psutil

    return psutil.Process(os.getpid()).memory_info().rss
