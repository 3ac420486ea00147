"""Dancing Links against xcover, and the nodes that each classic algorithm needs. Needs `xcover`."""

import statistics

import xcover

import sudokulab as sl
from sudokulab.encodings import exact_cover

import timing

SETTINGS = [
    *(
        f"backtracking:order={order},propagate=none"
        for order in ["first", "degree", "mrv", "mrv+degree"]
    ),
    "backtracking:order=mrv,propagate=singles",
    "backtracking:order=mrv+degree,propagate=subsets",
    "dlx",
]


def through_xcover(puzzles):
    """Solve with xcover, on the same reduced matrix as `dlx` gets. The answer is not checked."""
    for puzzle in puzzles:
        problem = exact_cover.encode(puzzle)
        problem.decode(next(xcover.covers(problem.rows, primary=problem.primary)))


def effort(spec, puzzles):
    results = list(sl.solve_many(puzzles, spec, limit=1, timeout=2))
    nodes = statistics.median(result.counters["nodes"] for result in results)
    seconds = statistics.median(result.times.cpu for result in results)
    solved = sum(result.finished for result in results)
    return f"{solved}/{len(results)} | {nodes:,.0f} | {timing.duration(seconds)}"


if __name__ == "__main__":
    corpus = timing.parser(__doc__).parse_args().corpus
    for name in ("17_clue", "top1465"):
        puzzles = timing.sample(corpus / "classic" / f"{name}.txt", 500)
        seconds = timing.race(
            {"ours": (timing.ours("dlx"), puzzles), "peer": (through_xcover, puzzles)}
        )
        timing.report(f"`dlx`, {name}", seconds["ours"], "xcover", seconds["peer"])
    easy = timing.sample(corpus / "formats" / "euler96.txt", 5)
    for spec in SETTINGS:
        print(f"| `{spec}` | {effort(spec, easy)} | {effort(spec, puzzles[::100])} |", flush=True)
