"""Puzzles, strategies and oracles that share no code with the product."""

import json
import random
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np
import psutil
import pytest
from hypothesis import strategies as st
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab.cli.main import main

EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
EASY_SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
HARD_SOLUTION = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
TWO_SOLUTIONS = "349618572782359...651742389273895...195476238864231957527164893918523764436987125"
TYPO = "531" + EASY[3:]  # No clash is visible, and there is no solution.
SMALL = "1.3...2..1...4.3"
SMALL_SOLUTION = "1234432131422413"
SMALL_TYPO = "143...2..1.....3"
COMMAND = [sys.executable, "-m", "sudokulab"]


def digits(text):
    return tuple(int(character.replace(".", "0"), 36) for character in text)


@cache
def all_4x4_grids():
    """By brute force."""
    grids = [()]
    for _ in range(4):
        grids = [
            grid + row
            for grid in grids
            for row in permutations(range(1, 5))
            if all(row[column] not in grid[column::4] for column in range(4))
        ]
    corners = (0, 2, 8, 10)
    return [
        g for g in grids if all(len({g[c], g[c + 1], g[c + 4], g[c + 5]}) == 4 for c in corners)
    ]


def lz_codes(codes):
    """lz-string's packing of a list of (number, width in bits)."""
    bits = "".join(f"{number:0{width}b}"[::-1] for number, width in codes) + "0" * 5
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    return "".join(letters[int(bits[at : at + 6], 2)] for at in range(0, len(bits) - 5, 6))


def lz_packed(text):
    """The text as lz-string reads it, with each character given anew."""
    codes, size = [], 3
    for character in text:
        codes += [(0, size.bit_length()), (ord(character), 8)]
        size += 1 if size == 3 else 2
    return lz_codes([*codes, (2, size.bit_length())])


def solutions_4x4(puzzle):
    grids = all_4x4_grids()
    for cell in range(16):
        if len(allowed := set(puzzle.allowed(cell))) < 4:
            grids = [grid for grid in grids if grid[cell] in allowed]
    return set(grids)


def grids_of(formula):
    found = set()
    with Glucose4(bootstrap_with=formula.clauses) as solver:
        while solver.solve():
            grid = formula.decode(solver.get_model())
            assert grid not in found
            found.add(grid)
            solver.add_clause(formula.blocking_clause(grid))
    return found


def random_4x4(random):
    """With none, one or many solutions, and sometimes pencil marks."""
    grid, kept = random.choice(all_4x4_grids()), random.sample(range(16), random.randint(2, 7))
    givens = [digit if cell in kept else 0 for cell, digit in enumerate(grid)]
    if random.random() < 0.4:
        givens[random.randrange(16)] = random.randint(1, 4)
    struck = {(random.randrange(16), random.randint(1, 4)) for _ in range(random.randint(0, 5))}
    candidates = [[d for d in range(1, 5) if (cell, d) not in struck] for cell in range(16)]
    return sl.Puzzle(sl.Board.classic(4), givens, candidates)


def puzzles_4x4():
    """`random_4x4` as a strategy."""
    return st.randoms(use_true_random=True).map(random_4x4)


def full_grid(height, width, seed=0):
    side = height * width
    labels = random.Random(seed).sample(range(1, side + 1), side)
    shifts = [width * (row % height) + row // height for row in range(side)]
    return tuple(labels[(shift + column) % side] for shift in shifts for column in range(side))


def thinned(height, width, kept, seed=0):
    """A solvable puzzle with about this share of its cells given."""
    rng = random.Random(seed)
    givens = [digit if rng.random() < kept else 0 for digit in full_grid(height, width, seed)]
    return sl.Puzzle(sl.Board.classic(height * width, (height, width)), givens)


def random_givens(count, seed):
    """Rows of 81 with 24 to 45 givens. A third have one given changed, and mostly no solution."""
    rng = np.random.default_rng(seed)
    starts = np.zeros((count, 81), np.uint8)
    for box in sl.Board.classic(9).units[18::4]:
        starts[:, box] = rng.permuted(np.tile(np.arange(1, 10), (count, 1)), axis=1)
    full = sl.solve_array(starts, limit=1).solutions
    givens = full * (rng.random((count, 81)) < rng.uniform(0.3, 0.55, (count, 1)))
    changed = np.arange(0, count, 3)
    givens[changed, rng.integers(81, size=len(changed))] = rng.integers(1, 10, len(changed))
    return givens


def pigeonhole(side=25):
    """Unsolvable, and no clause learner finds out soon: 13 cells of row 1 share 12 digits."""
    crowded = side // 2 + 1
    candidates = [range(1, crowded if cell < crowded else side + 1) for cell in range(side**2)]
    return sl.Puzzle(sl.Board.classic(side), candidates=candidates)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def records(self):
        return [json.loads(line) for line in self.lines]


def run_command(capsys, arguments):
    with pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return Outcome(ended.value.code, *capsys.readouterr())


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
