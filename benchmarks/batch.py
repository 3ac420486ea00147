"""The simd backend against any peer, given as a command that solves its standard input.

python benchmarks/batch.py --peer 'qqwing --solve --one-line' --share 0.02
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import sudokulab as sl
from sudokulab.backends.handwritten.simd import lanes
from sudokulab.core.mask_arrays import masks_of_givens

import timing

SETS = {"17_clue": 2_000_000, "hardest_11plus": 300_000}  # puzzles in a file
OURS = [sys.executable, "-m", "sudokulab", "solve", "-", "--limit", "1", "--format", "line"]


def process(command, source, folder):
    """The CPU seconds and the wall seconds of a command, from file to file."""
    with source.open() as stdin, (folder / "out").open("w") as stdout:
        started = clocks()
        subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, check=True)
    return clocks() - started


def clocked(function):
    """The CPU seconds and the wall seconds of a call."""
    started = clocks()
    function()
    return clocks() - started


def clocks():
    """The CPU time of this process and its children, user and system, and the wall time."""
    times = os.times()
    children = times.children_user + times.children_system
    return np.array([time.process_time() + children, time.perf_counter()])


def compare(name, lines, arguments, folder):
    count = SETS[name]
    peer_count = int(count * arguments.share)
    for file, size in [("ours", count), ("peer", peer_count)]:
        with (folder / file).open("w") as opened:
            opened.writelines(islice(cycle(lines), size))
    givens = np.array([sl.parse(line).givens for line in lines], np.uint8)
    masks, one = masks_of_givens(givens), sl.parse(lines[0])
    contenders = {
        "peer": lambda: process(shlex.split(arguments.peer), folder / "peer", folder) / peer_count,
        "kernel": lambda: clocked(lambda: list(lanes.Search(masks, 1).slices())) / len(masks),
        "one thread": lambda: process(OURS, folder / "ours", folder) / count,
        "single": lambda: clocked(lambda: sl.solve(one, "simd", limit=1)),
    }
    if arguments.threads:
        threaded = [*OURS, "--jobs", "2"]
        contenders["two threads"] = lambda: process(threaded, folder / "ours", folder) / count
    rounds = [{key: run() for key, run in contenders.items()} for _ in range(arguments.rounds)]
    medians = {key: np.median([times[key] for times in rounds], axis=0) for key in contenders}
    cpu, wall = ({key: pair[clock] for key, pair in medians.items()} for clock in (0, 1))
    peer = Path(shlex.split(arguments.peer)[0]).name
    timing.report(f"kernel, {name}", cpu["kernel"], peer, cpu["peer"])
    timing.report(f"whole process, {name}", cpu["one thread"], peer, cpu["peer"])
    if arguments.threads:
        timing.report(f"wall, two threads, {name}", wall["two threads"], "one", wall["one thread"])
    print(f"One puzzle of {name} alone: {timing.duration(cpu['single'])}")


if __name__ == "__main__":
    parser = timing.parser(__doc__)
    parser.add_argument("--peer", required=True, help="reads a puzzle a line, finds one solution")
    parser.add_argument("--share", type=float, default=1, help="of each file, for a slow peer")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these counts")
    parser.add_argument("--threads", action="store_true", help="also time two threads against one")
    arguments = parser.parse_args()
    lanes.prepare()
    with tempfile.TemporaryDirectory() as scratch:
        for name in SETS:
            puzzles = sl.read(arguments.corpus / "classic" / f"{name}.txt")
            compare(
                name,
                [sl.write(puzzle, "line") + "\n" for puzzle in puzzles],
                arguments,
                Path(scratch),
            )
