"""Write the built-in suite of `sudokulab compare`. It takes about a quarter of an hour.

Four files are just what a `generate` command gives. The hardest 9x9 must be hard for every family
of solver alike, and under many shuffles, as a puzzle that trips one heuristic is easy for others.
"""

import io
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np

import sudokulab as sl
from sudokulab.core.shuffle import Shuffle

FOLDER = Path(sl.__file__).parent / "comparison" / "suite"
COUNT = 12
COMMANDS = {
    "9x9-random-minimal.txt": "--seed 1",
    "9x9-killers.txt": "--killer --seed 3",
    "16x16-phase-transition.txt": "--size 16 --fill 0.4 --seed 4",
    "25x25-phase-transition.txt": "--size 25 --fill 0.45 --seed 5",
}
ROUNDS = [  # backends, shuffles, and how many puzzles stay
    (["simd"], 2, 30_000),
    (["dlx", "pysat"], 2, 400),
    (["dlx", "backtracking", "pysat:warm=false,reduce=true", "cpsat"], 12, COUNT),
]


def generate(options):
    command = [sys.executable, "-m", "sudokulab", "generate", *options.split()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def effort(puzzles, spec, shuffles):
    """For each puzzle, the logarithm of its mean guesses or conflicts over shuffles."""
    total = np.zeros(len(puzzles))
    for seed in range(shuffles):
        shuffle = Shuffle.drawn(sl.Board.classic(9), Random(f"{spec} {seed}"))
        results = sl.solve_many(map(shuffle.apply, puzzles), spec)
        total += [
            result.counters.get("conflicts") or result.counters.get("guesses", 0)
            for result in results
        ]
    return np.log1p(total / shuffles)


def hardest(puzzles):
    """Each round keeps those with the highest geometric mean of the solvers' efforts."""
    for specs, shuffles, count in ROUNDS:
        scores = sum(effort(puzzles, spec, shuffles) for spec in specs)
        puzzles = [puzzles[index] for index in np.argsort(-scores, kind="stable")[:count]]
    return puzzles


def write(name, comment, text):
    (FOLDER / name).write_text(f"# {comment}\n{text}")


if __name__ == "__main__":
    for name, options in COMMANDS.items():
        options += f" --count {COUNT}"
        write(name, f"sudokulab generate {options}", generate(options))
    options = "--seed 2 --count 1000000"
    million = list(sl.read(io.StringIO(generate(options))))
    write(
        "9x9-hardest-of-a-million.txt",
        f"benchmarks/make_suite.py chose these from: sudokulab generate {options}",
        "".join(sl.write(puzzle, "line") + "\n" for puzzle in hardest(million)),
    )
