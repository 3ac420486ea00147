"""What the benchmarks share: samples, interleaved timing, and a table of ratios."""

import argparse
import os
import statistics
import time
from pathlib import Path

import sudokulab as sl


def parser(description):
    """Every benchmark takes the folder of public puzzles, by flag or from SUDOKULAB_CORPUS."""
    made = argparse.ArgumentParser(description=description)
    folder = os.environ.get("SUDOKULAB_CORPUS")
    made.add_argument("--corpus", type=Path, default=folder, required=not folder)
    return made


def sample(path, count):
    """About `count` puzzles, spread evenly over a file or folder."""
    puzzles = list(sl.read(path))
    return puzzles[:: max(len(puzzles) // count, 1)][:count]


def race(contenders, rounds=3):
    """Each contender's median CPU seconds an item. They take turns, so noise hits all alike.

    A contender is a function of a list of items, and that list.
    """
    seconds = {name: [] for name in contenders}
    for run, items in contenders.values():
        run(items[:1])
    for _ in range(rounds):
        for name, (run, items) in contenders.items():
            started = time.process_time()
            run(items)
            seconds[name].append((time.process_time() - started) / len(items))
    return {name: statistics.median(values) for name, values in seconds.items()}


def ours(spec, limit=1):
    """A contender that solves through the public interface, checker included."""

    def run(puzzles):
        results = sl.solve_many(puzzles, spec, limit=limit)
        if not all(result.finished and result.solutions for result in results):
            raise SystemExit(f"{spec} did not solve every puzzle")

    return run


def duration(seconds):
    """Three significant digits, in a fitting unit."""
    units = [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")]
    scale, unit = next((scale, unit) for scale, unit in units if seconds * scale >= 1)
    return f"{seconds * scale:.3g} {unit}"


def report(what, our_seconds, peer, peer_seconds):
    """One row of a Markdown table."""
    ratio = peer_seconds / our_seconds
    times = f"{duration(our_seconds)} | {peer} | {duration(peer_seconds)}"
    print(f"| {what} | {times} | {ratio:.{1 if ratio >= 1 else 2}f} |", flush=True)
