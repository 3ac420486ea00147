"""Measure the overhead of `compare` for each run: its total time, less start-up and solving."""

import tempfile
import time
from pathlib import Path

from sudokulab.comparison.plan import make_plan
from sudokulab.comparison.runs import carry_out

import timing

if __name__ == "__main__":
    puzzles = timing.sample(
        timing.parser(__doc__).parse_args().corpus / "classic" / "17_clue.txt", 1000
    )
    plan = make_plan(puzzles, ["dlx", "backtracking"], limit=2, timeout=10, memory="2G", seeds=2)
    clock = []
    with tempfile.TemporaryDirectory() as folder:
        study = carry_out(
            plan, out=Path(folder), on_progress=lambda *_: clock.append(time.perf_counter())
        )
    rows = study.rows[2:]  # The first run of each backend starts its worker.
    added = (clock[-1] - clock[2] - sum(row["wall"] for row in rows)) / len(rows)
    print(f"The harness adds {timing.duration(added)} to a run, over {len(rows):,} runs.")
