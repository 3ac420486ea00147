"""The time limit covers encoding, the clause limit counts rules, and measure streams."""

import time
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import amo, cnf
from sudokulab.encodings.cnf import size
from sudokulab.research import propagation

from helpers import SMALL
from rule_examples import EXAMPLES

EMPTY = sl.Puzzle(sl.Board.classic(9))


class Slow(rules.Rule):
    def holds(self, values):
        time.sleep(0.02)
        return sum(values) == 17


class SlowToPrune(Slow):
    def allows(self, partial):
        time.sleep(0.02)
        return 0 in partial or self.holds(partial)


def slow_amo(literals, fresh):
    time.sleep(0.05)
    return amo.pairwise(literals, fresh)


def long_sums(side, count, length):
    board, random = sl.Board.classic(side), Random(1)
    cells = (map(board.position, random.sample(board.cells, length)) for _ in range(count))
    return sl.Puzzle(board).with_rules(
        *(rules.Sum(group, length * (side + 1) // 2) for group in cells)
    )


@pytest.mark.parametrize(
    ("puzzle", "spec"),
    [
        (EMPTY.with_rules(Slow("r1c1 r2c4 r3c7")), "pysat"),
        (EMPTY.with_rules(Slow("r1c1 r2c4 r3c7")), "cpsat"),
        (EMPTY.with_rules(SlowToPrune([(1, n) for n in range(1, 10)] * 9)), "reference"),
        (EMPTY, sl.backends.create("pysat", amo=slow_amo)),
        (long_sums(9, 200, 30), "pysat"),
        (EMPTY.with_rules(*[SlowToPrune("r1c1 r1c2")] * 600), "pysat"),
    ],
    ids=["a rule in CNF", "a rule in CP-SAT", "pruning", "an encoding", "many rules", "a clash"],
)
def test_the_time_limit_covers_encoding(puzzle, spec):
    """Left alone, each of these takes more than ten seconds before its search starts."""
    result = sl.solve(puzzle, spec, timeout=0.2)
    assert (result.status, result.times.wall < 3) == ("timeout", True)


def test_a_timeout_leaves_no_deadline_behind():
    assert sl.solve(SMALL, "pysat", timeout=1e-9).status == "timeout"
    assert len(cnf.encode(EMPTY).clauses) == 11_988


@pytest.mark.parametrize("encoding", ["auto", "pairwise"])
def test_the_clause_limit_counts_the_rules(encoding):
    with pytest.raises(sl.RefusedError, match="50 million clauses, by its rules alone"):
        cnf.encode(long_sums(36, 120, 36), amo=encoding)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: str(example.rules[0]))
def test_the_estimate_is_near_the_true_size(example, monkeypatch):
    puzzle = EMPTY.with_rules(*example.rules)
    count = len(cnf.encode(puzzle).clauses)
    monkeypatch.setattr(size, "MAX_CLAUSES", count - 1)
    with pytest.raises(sl.RefusedError, match="would pass the limit"):
        cnf.encode(puzzle)
    # The estimate is loose for very small automata, of which an AnyOf has many.
    margin = 1.5 if isinstance(example.rules[0], rules.AnyOf) else 1.2
    monkeypatch.setattr(size, "MAX_CLAUSES", int(count * margin))
    assert len(cnf.encode(puzzle).clauses) == count


def test_measure_keeps_few_solvers_however_many_boards_it_sees(monkeypatch):
    alive, counts = set(), []

    class Counted(propagation.Solver):
        def __init__(self, name):
            super().__init__(name)
            alive.add(self)
            counts.append(len(alive))

        def close(self):
            alive.remove(self)
            super().close()

    monkeypatch.setattr(propagation, "Solver", Counted)
    puzzles = [sl.parse(SMALL).with_rules(rules.Sum("r1c2 r1c4", n)) for n in range(1, 21)]
    measured = sl.measure(puzzles * 2, "extended")
    assert (max(counts), alive) == (16, set())
    assert [(row.puzzles, row.solved) for row in measured] == [(2, 0)] * 5 + [(2, 2)] + [
        (2, 0)
    ] * 14
