"""What every backend must do. A new backend or SAT solver joins by being registered."""

import gc
import os
import shutil
import signal
import threading
import time
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab.backends.adapters.sat_solvers import SOLVERS
from sudokulab.backends.handwritten.backtracking import ORDERS
from sudokulab.backends.handwritten.techniques import LEVELS
from sudokulab.encodings import variables

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    HARD_SOLUTION,
    SMALL,
    SMALL_SOLUTION,
    SMALL_TYPO,
    TWO_SOLUTIONS,
    TYPO,
    all_4x4_grids,
    digits,
    pigeonhole,
    puzzles_4x4,
    solutions_4x4,
    thinned,
)

NEEDS_OPTIONS = {"external"}
SPECS = [
    *(name for name in sl.backends.names() if name not in NEEDS_OPTIONS),
    *(f"pysat:solver={solver}" for solver in SOLVERS),
    *(f"external:command={name}" for name in ("cadical", "minisat") if shutil.which(name)),
    *(f"pysat:variables={name}" for name in variables.registry if name != "direct"),
    *(f"pysat:solver={name},amo=native" for name, can in SOLVERS.items() if can.cardinality),
    "pysat:warm=false",
    "pysat:solver=cadical153,phases=pattern,reduce=singles",
    "pysat:scheme=triad,amo=totalizer",
    "pysat:scheme=minimal,reduce=true",
    "pysat:solver=maplesat,reduce=true",
    "pysat:seed=1",
    "pysat:solver=glucose42,seed=0",
    "dlx:compiled=false",
    "cpsat:reduce=false",
    "cpsat:model=boolean,reduce=singles",
    "cpsat:model=boolean",
    "cpsat:model=dual",
    "cpsat:num_workers=4,cp_model_presolve=true",
    *(f"backtracking:order={order},propagate={level}" for order in ORDERS for level in LEVELS),
]

pytestmark = pytest.mark.parametrize("spec", SPECS)


def is_weak(spec):
    """These settings thrash, so they get puzzles that leave little to search."""
    return "order=degree" in spec or "order=first,propagate=none" in spec


def skip_if_refused(spec, puzzle):
    """A backend need not take every board, if it says so by name."""
    result = sl.solve(puzzle, spec, limit=1)
    if result.stop == "refused":
        assert str(result.puzzle.board) in result.message
        pytest.skip(result.message)


@settings(max_examples=2)
@given(puzzles=st.lists(puzzles_4x4(), min_size=12, max_size=12))
def test_whole_solution_sets_in_a_batch(spec, puzzles):
    skip_if_refused(spec, SMALL)
    for puzzle, result in zip(puzzles, sl.solve_many(puzzles, spec, limit=300), strict=True):
        assert result.exhausted, result.message
        assert set(result.solutions) == solutions_4x4(puzzle)


def test_the_empty_4x4_has_288_solutions(spec):
    skip_if_refused(spec, SMALL)
    result = sl.solve("." * 16, spec, limit=289)
    assert (result.status, result.exhausted) == ("multiple", True)
    assert sorted(result.solutions) == sorted(all_4x4_grids())


def test_the_whole_solution_set_of_a_9x9_with_pencil_marks(spec):
    givens = digits("." * 18 + EASY_SOLUTION[18:-9] + "." * 9)
    puzzle = sl.Puzzle(sl.Board.classic(9), givens, [range(2, 10)] * 4 + [range(1, 10)] * 77)
    expected = set(
        sl.solve(puzzle, "pysat" if spec == "reference" else "reference", limit=999).solutions
    )
    result = sl.solve(puzzle, spec, limit=999)
    assert (set(result.solutions), result.exhausted, len(expected) > 3) == (expected, True, True)


def test_statuses_and_counts(spec):
    easy, typo, solution = (
        (SMALL, SMALL_TYPO, SMALL_SOLUTION) if is_weak(spec) else (HARD, TYPO, HARD_SOLUTION)
    )
    no_candidate = sl.Puzzle(sl.Board.classic(9), None, [[]] + [range(1, 10)] * 80)
    cases = [
        (easy, "unique", [solution]),
        (typo, "unsolvable", []),
        (EASY_SOLUTION, "unique", [EASY_SOLUTION]),
        (no_candidate, "unsolvable", []),
        (easy, "unique", [solution]),  # An earlier answer is not still blocked.
    ]
    *results, two = sl.solve_many([case[0] for case in cases] + [TWO_SOLUTIONS], spec, limit=3)
    for (_, status, solutions), result in zip(cases, results, strict=True):
        assert (result.status, result.solutions) == (status, tuple(map(digits, solutions)))
    assert (two.status, two.count, two.exhausted) == ("multiple", 2, True)


def test_reaching_the_limit_proves_nothing(spec):
    one = sl.solve(SMALL if is_weak(spec) else EASY, spec, limit=1)
    assert (one.status, one.exhausted) == ("solved", False)
    many = sl.solve("." * (16 if is_weak(spec) else 81), spec, limit=7)
    assert (many.status, many.count, many.exhausted) == ("multiple", 7, False)


def test_boards_of_several_shapes_in_one_batch(spec):
    skip_if_refused(spec, SMALL)
    kept = 0.85 if is_weak(spec) else 0.65
    puzzles = [thinned(*box, kept) for box in [(2, 3), (3, 2), (3, 4), (4, 4)]]
    for puzzle, result in zip(puzzles, sl.solve_many(puzzles, spec, limit=1), strict=True):
        assert sl.check(puzzle, result.solution) is None


def test_times_counters_and_spec(spec):
    result = sl.solve(SMALL if is_weak(spec) else HARD, spec)
    times = result.times
    assert 0 < times.solve <= times.encode + times.load + times.solve <= times.wall * 1.01 + 1e-4
    assert any(result.counters.values()) or "kissat" in spec
    assert sl.backends.create(result.backend).spec == result.backend


def test_a_timeout_is_never_an_answer(spec):
    skip_if_refused(spec, SMALL)
    stuck, after = sl.solve_many([pigeonhole(), TWO_SOLUTIONS], spec, timeout=0.6, limit=10**6)
    if stuck.status != "timeout":  # One that can count pigeons does not wait for a later limit.
        stuck = sl.solve(pigeonhole(), spec, timeout=30)
        assert stuck.status == "unsolvable"
    assert stuck.times.wall < 5
    assert (after.count, after.exhausted) == (2, True)


def test_a_count_that_is_cut_short_says_so(spec):
    result = sl.solve("." * 81, spec, limit=10**9, timeout=0.4)
    assert result.status in ("multiple", "solved", "timeout")
    assert (result.stop, result.exhausted, result.finished) == ("timeout", False, False)


def test_ctrl_c_stops_it_and_leaves_python_usable(spec):
    results = sl.solve_many([EASY_SOLUTION, "." * 81], spec, limit=10**9, timeout=20)
    assert next(results).status == "unique"
    gc.callbacks.clear()  # Hypothesis has one, and an interrupt that lands in it is swallowed.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        next(results)
    assert time.monotonic() - started < 10
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
    assert sl.solve(EASY_SOLUTION, spec).status == "unique"


@dataclass(frozen=True)
class FirstIsOdd(sl.rules.Rule):
    def holds(self, values):
        return values[0] % 2 == 1


def test_a_rule_is_obeyed_or_refused_by_name(spec):
    classic = sl.Board.classic(4)
    board = sl.Board(4, (2, 2), (*classic.rules, FirstIsOdd((sl.rules.Position(1, 1),))))
    result = sl.solve(sl.Puzzle(board), spec, limit=300)
    assert result.count == 144 or (result.stop == "refused" and "FirstIsOdd" in result.message)


def test_the_counters_do_not_depend_on_the_puzzles_before(spec):
    backend = sl.backends.create(spec)
    fresh = sl.backends.create(backend, **({"warm": False} if "warm" in backend.options else {}))
    puzzle = EASY_SOLUTION[:54] + "." * 27 if is_weak(spec) else HARD
    first, _, again = sl.solve_many([puzzle, TWO_SOLUTIONS, puzzle], fresh)
    assert first.counters == again.counters
