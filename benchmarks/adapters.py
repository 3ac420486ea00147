"""The pysat and cpsat backends against CPMpy's routes to the same solvers. Needs `cpmpy`."""

import statistics
import subprocess
import sys
import time

import cpmpy
import numpy as np

import sudokulab as sl

import timing


def through_cpmpy(solver):
    def run(puzzles):
        for puzzle in puzzles:
            givens = np.reshape(puzzle.givens, (9, 9))
            cells = cpmpy.intvar(1, 9, shape=(9, 9))
            boxes = [cells[r : r + 3, c : c + 3] for r in (0, 3, 6) for c in (0, 3, 6)]
            model = cpmpy.Model(cells[givens > 0] == givens[givens > 0])
            model += [cpmpy.AllDifferent(unit) for unit in [*cells, *cells.T, *boxes]]
            if not model.solve(solver=solver):
                raise SystemExit("CPMpy did not solve every puzzle")

    return run


def whole_process(puzzle):
    started = time.perf_counter()
    command = [sys.executable, "-m", "sudokulab", "solve", sl.write(puzzle, "line")]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


if __name__ == "__main__":
    corpus = timing.parser(__doc__).parse_args().corpus
    for name in ("17_clue", "hardest_11plus"):
        puzzles = timing.sample(corpus / "classic" / f"{name}.txt", 2000)
        seconds = timing.race(
            {
                "pysat": (timing.ours("pysat"), puzzles),
                "peer pysat": (through_cpmpy("pysat"), puzzles[::100]),
                "cpsat": (timing.ours("cpsat"), puzzles[::20]),
                "peer cpsat": (through_cpmpy("ortools"), puzzles[::80]),
            }
        )
        for spec in ("pysat", "cpsat"):
            timing.report(f"`{spec}`, {name}", seconds[spec], "CPMpy", seconds[f"peer {spec}"])
    median = statistics.median(whole_process(puzzle) for puzzle in puzzles[:15])
    print(f"One hard puzzle as a whole process: {timing.duration(median)}")
