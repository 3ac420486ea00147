"""Cross-check simd against pysat on whole collections, and on seeded random puzzles."""

import sys
from collections import Counter
from pathlib import Path

import sudokulab as sl
from sudokulab.solving.crosscheck import judge

import timing

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from helpers import random_givens

FILES = {"known_counts": 1000, "multiple_solutions": 2, "17_clue": 2, "hardest_11plus": 2}


def agreement(name, puzzles, limit):
    sides = (sl.solve_many(puzzles, spec, limit=limit) for spec in ("simd", "pysat"))
    outcomes = Counter((judge(pair)[0], pair[0].status) for pair in zip(*sides, strict=True))
    print(f"{name}: {dict(outcomes)}", flush=True)
    return {verdict for verdict, _ in outcomes} == {"agree"}


if __name__ == "__main__":
    classic = timing.parser(__doc__).parse_args().corpus / "classic"
    board = sl.Board.classic(9)
    random = [sl.Puzzle(board, row) for row in random_givens(100_000, seed=0).tolist()]
    verdicts = [agreement("random", random, 2)]
    verdicts += (agreement(it, list(sl.read(classic / f"{it}.txt")), n) for it, n in FILES.items())
    sys.exit(0 if all(verdicts) else 3)
