"""How long the analysis and the report take for many rows, with few seeds and with many."""

import json
import tempfile
import time
from pathlib import Path
from random import Random

import sudokulab as sl

import timing


def enlarged(folder, puzzles, seeds):
    """A real comparison of two backends, with its rows repeated under random times."""
    sl.compare(["1.3...2..1...4.3"], ["reference", "backtracking"], out=folder)
    study, random = json.loads((folder / "study.json").read_text()), Random(1)
    rows = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
    study["puzzles"] *= puzzles
    study["settings"]["seeds"] = seeds
    (folder / "study.json").write_text(json.dumps(study))
    with (folder / "results.jsonl").open("w") as file:
        for row, run in ((row, run) for row in rows for run in range(puzzles * seeds)):
            place = {"puzzle": run // seeds, "seed": run % seeds, "wall": random.expovariate(100)}
            print(json.dumps(row | place), file=file)


if __name__ == "__main__":
    for puzzles, seeds in [(5000, 1), (5, 1000), (50_000, 1), (5, 10_000)]:
        with tempfile.TemporaryDirectory() as scratch:
            enlarged(Path(scratch), puzzles, seeds)
            started = time.process_time()
            sl.load_comparison(scratch).write_report(scratch)
            spent = timing.duration(time.process_time() - started)
            print(
                f"{2 * puzzles * seeds:,} rows, {seeds:,} for each puzzle and backend: {spent}",
                flush=True,
            )
