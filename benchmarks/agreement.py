"""Cross-check a compiled backend against pysat, on whole collections and seeded random puzzles."""

import sys
from collections import Counter
from pathlib import Path
from random import Random

import sudokulab as sl
from sudokulab.solving.crosscheck import judge

import timing

sys.path += [str(Path(__file__).parent.parent / name) for name in ("tests", "tests/backends")]
from helpers import random_givens
from planted import planted_variant

FILES = {"known_counts": 1000, "multiple_solutions": 2, "17_clue": 2, "hardest_11plus": 2}


def agreement(backend, name, puzzles, limit):
    sides = (sl.solve_many(puzzles, spec, limit=limit) for spec in (backend, "pysat"))
    outcomes = Counter((judge(pair)[0], pair[0].status) for pair in zip(*sides, strict=True))
    print(f"{backend}, {name}: {dict(outcomes)}", flush=True)
    return {verdict for verdict, _ in outcomes} == {"agree"}


def small_puzzles(count):
    """Sides 4 to 9. Half have one given changed, and then mostly no solution."""
    random, puzzles = Random(0), []
    for box in [(2, 2), (2, 3), (3, 2), (2, 4), (3, 3)]:
        board = sl.Board.classic(box[0] * box[1], box)
        for proper in sl.generate(board=board, count=count // 5, seed=1):
            cell, share = random.choice(proper.given_cells), random.random()
            change = {cell: random.choice(board.digits) if share < 0.5 else 0}
            puzzles.append(proper.with_givens(change) if share < 0.7 else proper)
    return puzzles


def variants(count):
    """Every built-in rule in turn, on sides 4, 6 and 9."""
    shapes = [((2, 2), 0.1), ((2, 3), 0.25), ((2, 3), 0.2), ((2, 2), 0), ((3, 3), 0.35)]
    return [planted_variant(seed, *Random(seed).choice(shapes)) for seed in range(count)]


if __name__ == "__main__":
    parser = timing.parser(__doc__)
    parser.add_argument("backend", choices=["simd", "beliefs", "cp"])
    arguments = parser.parse_args()
    if arguments.backend == "simd":
        rows = random_givens(100_000, seed=0).tolist()
        random, files = [sl.Puzzle(sl.Board.classic(9), row) for row in rows], FILES
    elif arguments.backend == "cp":
        random, files = variants(20_000), {"known_counts": 1000}
    else:
        random, files = small_puzzles(10_000), {"known_counts": 1000}
    verdicts = [
        agreement(arguments.backend, "random", random, 300 if arguments.backend == "cp" else 2)
    ]
    for name, limit in files.items():
        puzzles = list(sl.read(arguments.corpus / "classic" / f"{name}.txt"))
        verdicts.append(agreement(arguments.backend, name, puzzles, limit))
    sys.exit(0 if all(verdicts) else 3)
