"""What it costs CaDiCaL to search in slices, as `solve` does, and how long Ctrl-C then waits."""

import time
from itertools import product
from random import Random

from pysat.solvers import Cadical195

import sudokulab as sl
from sudokulab.backends import Run
from sudokulab.backends.adapters.sat_solvers import Solver
from sudokulab.core.shuffle import Shuffle
from sudokulab.encodings import cnf


class Watched(Run):
    """A Run that records the longest CPU time between two checks of the clock."""

    longest = last = 0

    def check_time(self):
        now = time.process_time()
        Watched.longest, self.last = max(Watched.longest, now - (self.last or now)), now


def clauses_of(puzzle):
    return cnf.encode(puzzle, amo="auto", reduce="singles").clauses


def whole(clauses):
    with Cadical195(bootstrap_with=clauses) as solver:
        solver.solve()
        return solver.accum_stats()["conflicts"]


def sliced(clauses):
    solver, run = Solver("cadical195"), Watched()
    solver.load(clauses, run)
    solver.solve(run)
    run.check_time()
    return solver.counters()["conflicts"]


if __name__ == "__main__":
    totals = {whole: [0, 0], sliced: [0, 0]}
    grids = sl.generate(25, fill=0.45, count=200, seed=1)
    hardest = sorted(grids, key=lambda grid: whole(clauses_of(grid)))[-6:]
    for puzzle, seed in product(hardest, range(10)):
        clauses = clauses_of(Shuffle.drawn(puzzle.board, Random(seed)).apply(puzzle))
        for search, total in totals.items():
            started = time.process_time()
            total[1] += search(clauses)
            total[0] += time.process_time() - started
    for search, (seconds, conflicts) in totals.items():
        print(f"{search.__name__}: {seconds:.1f} s, {conflicts:,} conflicts")
    print(
        f"Ratio {totals[sliced][0] / totals[whole][0]:.2f}; longest slice {Watched.longest:.2f} s"
    )
