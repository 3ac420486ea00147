"""Write the built-in suite of `sudokulab compare`. It takes about ten minutes.

No file is chosen by a backend that the default comparison ranks. The hardest 9x9 are those on which
simd guesses most, averaged over shuffles, so that luck with one order of cells plays no part.
"""

import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np

import sudokulab as sl
from sudokulab.backends import BatchRun
from sudokulab.core.mask_arrays import masks_of_givens
from sudokulab.core.shuffle import Shuffle

FOLDER = Path(sl.__file__).parent / "comparison" / "suite"
COUNT = 12
COMMANDS = {
    "9x9-random-minimal.txt": "--seed 1",
    "9x9-killers.txt": "--killer --seed 3",
    "16x16-phase-transition.txt": "--size 16 --fill 0.4 --seed 4",
    "25x25-phase-transition.txt": "--size 25 --fill 0.45 --seed 5",
}


def generate(options):
    command = [sys.executable, "-m", "sudokulab", "generate", *options.split()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def guesses(givens, shuffles, random):
    """For each row of givens, simd's guesses to prove it unique, summed over shuffles."""
    total = np.zeros(len(givens), np.int64)
    for _ in range(shuffles):
        shuffle = Shuffle.drawn(sl.Board.classic(9), random)
        masks = masks_of_givens(np.array(shuffle.digits, np.uint8)[givens[:, shuffle.cells]])
        list(sl.backends.create("simd").batch_solutions(masks, run := BatchRun(2, None, None)))
        total += run.counters["guesses"]
    return total


def hardest(lines):
    digits = "".join(lines).replace(".", "0").encode()
    givens, random = np.frombuffer(digits, np.uint8).reshape(-1, 81) - ord("0"), Random(1)
    kept = np.arange(len(lines))
    for shuffles, count in [(4, 5000), (200, COUNT)]:
        kept = kept[np.argsort(-guesses(givens[kept], shuffles, random), kind="stable")[:count]]
    return [lines[index] for index in kept]


def write(name, comment, text):
    (FOLDER / name).write_text(f"# {comment}\n{text}")


if __name__ == "__main__":
    for name, options in COMMANDS.items():
        options += f" --count {COUNT}"
        write(name, f"sudokulab generate {options}", generate(options))
    options = "--seed 2 --count 1000000"
    write(
        "9x9-hardest-of-a-million.txt",
        f"benchmarks/make_suite.py chose these from: sudokulab generate {options}",
        "".join(f"{line}\n" for line in hardest(generate(options).split())),
    )
