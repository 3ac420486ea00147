"""Time the generator against `qqwing --generate` and on large boards, and test its uniformity.

python benchmarks/generator.py
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections import Counter
from itertools import combinations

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


def subsquares(grid, side):
    """How many pairs of rows and pairs of columns cross in cells that hold only two digits."""
    rows = [grid[start : start + side] for start in range(0, len(grid), side)]
    columns = list(combinations(range(side), 2))
    return sum(
        upper[a] == lower[b] and upper[b] == lower[a]
        for upper, lower in combinations(rows, 2)
        for a, b in columns
    )


def bias(board, draws, **options):
    """Compare draws with all grids. Those with one first row stand for all, by relabelling."""
    side = board.side
    first_row = sl.Puzzle(board, [*board.digits, *[0] * (side * side - side)])
    every = sl.solve(first_row, "dlx", limit=10**6).solutions
    exact = Counter(subsquares(grid, side) for grid in every)
    made = sl.generate(board=board, fill=1, count=draws, seed=1, **options)
    drawn = Counter(subsquares(puzzle.givens, side) for puzzle in made)
    shares = {n: (exact[n] / len(every), drawn[n] / draws) for n in sorted(exact)}
    print(f"{board!r} {options}: 2x2 subsquares, share of all grids, share of {draws:,} draws")
    for count, (true, seen) in shares.items():
        print(f"  {count:2} {true:6.2%} {seen:6.2%}")
    print(f"  total variation {sum(abs(true - seen) for true, seen in shares.values()) / 2:.2%}")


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
    bias(sl.Board.classic(6), 200_000)
    for latin in (False, True):
        bias(sl.Board.classic(5, (1, 5)), 200_000, latin=latin)
