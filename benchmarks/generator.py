"""Time the generator against `qqwing --generate` and on large boards, and test its uniformity.

python benchmarks/generator.py
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections import Counter

import sudokulab as sl

import timing

OURS = [sys.executable, "-m", "sudokulab", "generate"]


def process(*command, text=None):
    """The wall seconds and the output of a command."""
    started = time.perf_counter()
    words = list(map(str, command))
    done = subprocess.run(words, input=text, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, done.stdout


def against_qqwing(count):
    """Each fifth of qqwing's run follows a whole run of ours, so that noise hits both alike."""
    ours = peer = 0
    for _ in range(5):
        seconds, lines = process(*OURS, "--count", count, "--seed", 1)
        ours += seconds / 5
        peer += process("qqwing", "--generate", count // 5, "--one-line")[0]
    timing.report(f"{count:,} minimal 9x9", ours, "qqwing", peer)
    _, verdicts = process("qqwing", "--solve", "--count-solutions", "--nosolution", text=lines)
    print("qqwing says:", dict(Counter(verdicts.splitlines())))
    print(f"Mean givens: {statistics.mean(81 - line.count('.') for line in lines.split()):.2f}")


def large(side, seeds):
    runs = [process(*OURS, "--size", side, "--seed", seed) for seed in range(1, seeds + 1)]
    results = [sl.solve(text, "pysat") for _, text in runs]
    times = [seconds for seconds, _ in runs]
    givens = [len(result.puzzle.given_cells) for result in results]
    statuses = dict(Counter(result.status for result in results))
    print(
        f"{side}x{side}: median {timing.duration(statistics.median(times))}, "
        f"longest {timing.duration(max(times))}, "
        f"{min(givens)} to {max(givens)} givens, {statuses}"
    )


def evenness(draws):
    counts = Counter(puzzle.givens for puzzle in sl.generate(4, fill=1, count=draws, seed=1))
    expected = draws / 288
    spread = sum((count - expected) ** 2 / expected for count in counts.values())
    print(f"{draws:,} full 4x4: {len(counts)} of 288 grids, chi-squared {spread:.0f} on 287")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="of 9x9 puzzles")
    arguments = parser.parse_args()
    for side in (9, 4):  # Compile first.
        process(*OURS, "--size", side)
    against_qqwing(arguments.count)
    large(16, 20)
    large(25, 5)
    large(100, 1)
    evenness(100_000)
