"""Half-filled giants with default options and one solution, beside Kissat on the same grids.

python benchmarks/half_filled.py 36:0.45 49:0.5 --seed 2025
"""

import argparse
import statistics
from math import inf

import sudokulab as sl

KISSAT = "pysat:solver=kissat404"


def summary(puzzles, spec, timeout):
    """How many were solved, and the median seconds without a worker's start-up."""
    results = sl.solve_many(puzzles, spec, limit=1, timeout=timeout)
    seconds = [result.times.wall if result.solution else inf for result in results]
    return f"{sum(spent < inf for spent in seconds)} of {len(seconds)}", statistics.median(seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", metavar="SIDE:FILL")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--peer-count", type=int, default=10, help="of those grids, for Kissat")
    parser.add_argument("--timeout", type=float, default=30)
    arguments = parser.parse_args()
    for side, fill in (kind.split(":") for kind in arguments.kinds):
        grids = list(
            sl.generate(
                size=int(side), fill=float(fill), count=arguments.count, seed=arguments.seed
            )
        )
        ours = summary(grids, "auto", arguments.timeout)
        peer = summary(grids[: arguments.peer_count], KISSAT, arguments.timeout)
        cells = [
            f"{solved}, {median:.2f} s" if median < inf else solved
            for solved, median in (ours, peer)
        ]
        ratio = f"{peer[1] / ours[1]:.1f}" if max(ours[1], peer[1]) < inf else ""
        print(f"| {side}x{side}, {float(fill):.0%} | {' | '.join(cells)} | {ratio} |", flush=True)
