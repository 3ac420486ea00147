"""What every backend must do, with each value of its options and with every rule.

Backends, options and rules come from the registries, so a new one joins by being registered.
A backend with its defaults gets every check. An option's value gets those that it can affect.
"""

import gc
import os
import signal
import threading
import time
from contextlib import closing
from functools import cache
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends import Adapter, create
from sudokulab.backends.registry import lookup
from sudokulab.backends.spec import parse_spec
from sudokulab.core.rule import BUILT_IN
from sudokulab.solving.limits import Limits
from sudokulab.solving.supervisor import Supervisor

from conformance_cases import (
    CORNER,
    EACH_PRIMITIVE,
    EDGE_CASES,
    EMPTY,
    LARGE_WEIGHTS,
    with_rule,
)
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
    full_grid,
    pigeonhole,
    random_4x4,
    thinned,
)
from rule_strategies import BOARD, brute_force

# An option can affect the answers for plain grids, the answers under rules, and the search: its
# clock, Ctrl-C and counters. One that is not listed here is taken to affect all three.
GRIDS, RULES, SEARCH = EVERYTHING = "grids", "rules", "search"
AFFECTS = {
    **dict.fromkeys(["implied", "translation"], (RULES,)),
    **dict.fromkeys(["reduce", "variables", "scheme", "model"], (GRIDS, RULES)),
    **dict.fromkeys(["amo", "consistency", "confirm", "phases"], (GRIDS,)),
    **dict.fromkeys(["pysat:solver", "pysat:seed", "pysat:warm"], (GRIDS, SEARCH)),
}
# A backend or a value that is refused alone, with the setting that it needs.
NEEDS = {
    "external": "command=cadical",
    "program": "command=qqwing --solve",
    "pysat:amo=native": "solver=minicard",
    "pysat:translation=conflict": "variables=log,reduce=false",
}
# Values that no option lists, and values that meet in the code.
COMBINATIONS = {
    "external:command=minisat": (GRIDS, SEARCH),
    "pysat:solver=gluecard3,amo=native": (GRIDS, RULES),
    "pysat:solver=gluecard4,amo=native": (GRIDS,),
    "pysat:solver=cadical153,phases=pattern,reduce=singles": (GRIDS,),
    "pysat:solver=maplesat,reduce=true": (GRIDS,),
    "pysat:solver=glucose42,seed=0": (GRIDS, SEARCH),
    "pysat:scheme=triad,amo=totalizer": (GRIDS, RULES),
    "pysat:scheme=minimal,reduce=singles": (GRIDS, RULES),
    "pysat:variables=order,reduce=false": (RULES,),
    "pysat:variables=order,reduce=true": (RULES,),
    "pysat:variables=log,reduce=singles": (RULES,),
    "cpsat:model=boolean,reduce=rules": (GRIDS, RULES),
    "cpsat:model=dual,reduce=rules": (RULES,),
    "cpsat:num_workers=4,cp_model_presolve=true": (GRIDS, SEARCH),
    "backtracking:order=first,propagate=none": (GRIDS, SEARCH),
    "backtracking:order=mrv+degree,propagate=subsets": (GRIDS,),
}


COMPLETE = [name for name in sl.backends.names() if lookup(name).complete]
INCOMPLETE = [name for name in sl.backends.names() if name not in COMPLETE]


def other_values(key, option):
    """The values that an option lists in its help, apart from its default."""
    default, listed = option.show(option.default), option.help.split(", ")
    if isinstance(option.default, bool):
        return [option.show(not option.default)]
    if key == "seed":
        return ["1"]
    return [value for value in listed if value != default] if default in listed else []


def spec_of(name, setting=""):
    settings = [NEEDS.get(name), setting, NEEDS.get(f"{name}:{setting}")]
    return f"{name}:{','.join(filter(None, settings))}".rstrip(":")


def varied_alone():
    """The SPEC of each option's other values, and what it can affect."""
    for name in COMPLETE:
        for key, option in lookup(name).options.items():
            if name in ("auto", "external") and option is lookup("pysat").options.get(key):
                continue  # They leave this option to the code of pysat.
            affected = AFFECTS.get(f"{name}:{key}") or AFFECTS.get(key, EVERYTHING)
            for value in other_values(key, option):
                yield spec_of(name, f"{key}={value}"), affected


DEFAULTS = [spec_of(name) for name in COMPLETE]
SPECS = dict.fromkeys(DEFAULTS, EVERYTHING) | dict(varied_alone()) | COMBINATIONS


def checks(aspect):
    return pytest.mark.parametrize("spec", [spec for spec in SPECS if aspect in SPECS[spec]])


every_backend = pytest.mark.parametrize("spec", DEFAULTS)


@cache
def is_slow(spec):
    """A backend that always needs a worker takes a tenth of a second even for a 4x4."""
    return not create(spec_of(parse_spec(spec)[0])).interruptible


def is_weak(spec):
    """These settings thrash, so they get puzzles that leave little to search."""
    return "order=degree" in spec or "order=first,propagate=none" in spec


def share(cases, spec):
    """The cases for this SPEC. Each option value of a slow backend gets a different few."""
    if spec in DEFAULTS or not is_slow(spec):
        return list(cases)
    turn = list(SPECS).index(spec) % min(len(cases), 16)
    return list(cases)[turn::16]


@cache
def takes(spec, puzzle):
    """A backend need not take every board or rule, if it says so by name."""
    result = sl.solve(puzzle, spec, limit=1)
    if result.stop == "refused":
        assert_names_the_cause(result)
    return result.stop != "refused"


def assert_names_the_cause(result):
    board = result.puzzle.board
    causes = [board, "outside the grid", *board.extra_rules, *(rule for rule, _ in board.scopes)]
    assert any(str(cause) in result.message for cause in causes), result.message


class FirstIsOdd(rules.Rule):
    def holds(self, values):
        return values[0] % 2 == 1


ONLY_HOLDS = sl.parse(SMALL).with_rules(FirstIsOdd("r1c1"))


def assert_whole_solution_sets(spec, puzzles):
    """A backend that takes a rule of which it knows only `holds` has no reason to refuse any."""
    for puzzle, result in zip(puzzles, sl.solve_many(puzzles, spec, limit=300), strict=True):
        if result.stop == "refused" and not takes(spec, ONLY_HOLDS):
            assert_names_the_cause(result)
            assert puzzle.board != BOARD or not takes(spec, EMPTY)
        else:
            found = sorted(result.solutions), result.exhausted
            assert found == (sorted(brute_force(puzzle)), True), (
                result.message,
                puzzle.board.rules,
            )


def test_the_registries_are_read():
    assert {
        "reference",
        "pysat:solver=lingeling",
        "pysat:amo=ladder",
        "pysat:translation=compact",
        "mip:implied=short",
        "smt:model=distinct",
        "dlx:compiled=false",
        "beliefs:seed=1",
    } <= set(SPECS)


def test_the_cases_have_these_many_solutions():
    counts = {name: len(brute_force(puzzle)) for name, (puzzle, _) in EDGE_CASES.items()}
    assert counts == {name: count for name, (_, count) in EDGE_CASES.items()}
    assert [bool(brute_force(puzzle)) for puzzle in LARGE_WEIGHTS] == [True, True, False] * 3
    assert {min(len(brute_force(puzzle)), 2) for puzzle in PLAIN_4X4} == {0, 1, 2}


# Plain grids

PLAIN_4X4 = [random_4x4(Random(seed)) for seed in range(24)]
BOTH_SOLUTIONS = [
    TWO_SOLUTIONS.replace("...", "{}").format(*gaps) for gaps in [("416", "641"), ("641", "416")]
]


@checks(GRIDS)
@pytest.mark.usefixtures("without_workers")
def test_whole_solution_sets_in_a_batch(spec):
    assert_whole_solution_sets(spec, share(PLAIN_4X4, spec))


@checks(SEARCH)
@pytest.mark.usefixtures("without_workers")
def test_a_long_enumeration(spec):
    """A slow backend counts a quarter of the 288 grids, and its option values a twelfth."""
    assert len(all_4x4_grids()) == 288
    shorter = EMPTY.with_givens({0: 1}) if spec in DEFAULTS else CORNER
    assert_whole_solution_sets(spec, [shorter if is_slow(spec) else EMPTY])


@checks(GRIDS)
@pytest.mark.usefixtures("without_workers")
def test_the_whole_solution_set_of_a_9x9_with_pencil_marks(spec):
    givens = digits("." * 18 + EASY_SOLUTION[18:-9] + "." * 9)
    puzzle = sl.Puzzle(sl.Board.classic(9), givens, [range(2, 10)] * 4 + [range(1, 10)] * 77)
    result = sl.solve(puzzle, spec, limit=999)
    assert (result.count, result.exhausted) == (4, True)


@checks(GRIDS)
@pytest.mark.usefixtures("without_workers")
def test_statuses_and_counts(spec):
    unique, typo, solution = (
        (SMALL, SMALL_TYPO, SMALL_SOLUTION) if is_weak(spec) else (HARD, TYPO, HARD_SOLUTION)
    )
    no_candidate = sl.Puzzle(sl.Board.classic(9), None, [[]] + [range(1, 10)] * 80)
    cases = [
        (unique, "unique", [solution]),
        (typo, "unsolvable", []),
        (EASY_SOLUTION, "unique", [EASY_SOLUTION]),
        (no_candidate, "unsolvable", []),
        (TWO_SOLUTIONS, "multiple", BOTH_SOLUTIONS),
        (TWO_SOLUTIONS, "multiple", BOTH_SOLUTIONS),  # An earlier answer is not still blocked.
    ]
    cases = share(cases, spec)
    results = sl.solve_many([puzzle for puzzle, _, _ in cases], spec, limit=3)
    for (_, status, solutions), result in zip(cases, results, strict=True):
        assert (result.status, result.exhausted) == (status, True)
        assert sorted(result.solutions) == list(map(digits, solutions))


@checks(GRIDS)
@pytest.mark.usefixtures("without_workers")
def test_boards_of_several_shapes_in_one_batch(spec):
    kept = 0.85 if is_weak(spec) else 0.65
    puzzles = [thinned(*box, kept) for box in share([(2, 3), (3, 2), (3, 4), (4, 4)], spec)]
    for puzzle, result in zip(puzzles, sl.solve_many(puzzles, spec, limit=1), strict=True):
        if result.stop == "refused" and not takes(spec, EMPTY):
            assert_names_the_cause(result)
        else:
            assert sl.check(puzzle, result.solution) is None


@pytest.mark.parametrize("spec", [spec_of(name) for name in INCOMPLETE])
def test_an_incomplete_backend_finds_solutions_and_claims_no_more(spec):
    results = list(sl.solve_many([HARD, TYPO, TWO_SOLUTIONS], spec))
    assert [result.status for result in results[:2]] == ["solved", "timeout"]
    assert results[0].solution == digits(HARD_SOLUTION)
    assert results[2].solution in map(digits, BOTH_SOLUTIONS)
    assert not any(result.exhausted for result in results)


# Rules


@every_backend
@pytest.mark.usefixtures("without_workers")
def test_an_adapter_and_the_reference_take_every_rule(spec):
    must = spec == "reference" or isinstance(create(spec), Adapter)
    assert takes(spec, ONLY_HOLDS) or not must
    assert_whole_solution_sets(spec, [CORNER.with_rules(FirstIsOdd("r2c3"))])


@checks(RULES)
@pytest.mark.usefixtures("without_workers")
def test_every_rule(spec):
    """Each rule has twelve puzzles. A quick backend gets eight, and any other SPEC one."""
    if spec in DEFAULTS:
        numbers = [0] if is_slow(spec) else range(4, 12)
    else:
        numbers = [list(SPECS).index(spec) % 9]
    puzzles = [with_rule(name, number) for name in share(BUILT_IN, spec) for number in numbers]
    assert_whole_solution_sets(spec, puzzles)


@checks(RULES)
@pytest.mark.usefixtures("without_workers")
def test_the_edge_cases(spec):
    assert_whole_solution_sets(spec, [puzzle for puzzle, _ in share(EDGE_CASES.values(), spec)])


@checks(RULES)
@pytest.mark.usefixtures("without_workers")
def test_each_primitive_means_what_it_says(spec):
    assert_whole_solution_sets(spec, share(EACH_PRIMITIVE, spec))


@pytest.mark.parametrize("spec", [spec for spec in SPECS if SPECS[spec] == EVERYTHING])
@pytest.mark.usefixtures("without_workers")
def test_large_weights_are_not_rounded(spec):
    assert_whole_solution_sets(spec, LARGE_WEIGHTS)


# The search


@checks(SEARCH)
@pytest.mark.usefixtures("without_workers")
def test_reaching_the_limit_proves_nothing(spec):
    one = sl.solve(SMALL if is_weak(spec) else EASY, spec, limit=1)
    assert (one.status, one.exhausted) == ("solved", False)
    many = sl.solve("." * (16 if is_weak(spec) else 81), spec, limit=7)
    assert (many.status, many.count, many.exhausted) == ("multiple", 7, False)


@checks(SEARCH)
@pytest.mark.usefixtures("without_workers")
def test_times_and_counters_are_for_one_puzzle(spec):
    backend = create(spec)
    fresh = create(backend, **({"warm": False} if "warm" in backend.options else {}))
    puzzle = EASY_SOLUTION[:54] + "." * 27 if is_weak(spec) else HARD
    first, _, again = sl.solve_many([puzzle, TWO_SOLUTIONS, puzzle], fresh)
    assert first.counters == again.counters
    assert any(first.counters.values()) or "kissat" in spec
    times = first.times
    assert 0 < times.solve <= times.encode + times.load + times.solve <= times.wall * 1.01 + 1e-4
    assert min(times.encode, times.load) > 0 or not is_slow(spec)


@pytest.mark.parametrize("spec", SPECS)
def test_a_spec_reads_back(spec):
    backend = create(spec)
    assert create(backend.spec).settings == backend.settings


def crowded_row():
    """The pigeonhole with only rows, and all other rows given: it is quick to encode."""
    whole = pigeonhole()
    board = whole.board.without(*whole.board.unit_names[25:])
    candidates = map(whole.allowed, board.cells)
    return sl.Puzzle(board, (0,) * 25 + full_grid(5, 5)[25:], list(candidates))


@checks(SEARCH)
def test_a_timeout_is_never_an_answer(spec):
    """A solver that can count pigeons may prove that there is no solution, and is then right."""
    hard = [pigeonhole(), crowded_row()] if spec in DEFAULTS else [crowded_row()]
    with closing(Supervisor(create(spec), Limits(10**6))) as solve:
        for puzzle in hard:
            stuck = solve(puzzle, Limits(10**6, 0.4 if is_slow(spec) else 0.15))
            if stuck.stop == "refused":
                assert_names_the_cause(stuck)
            elif stuck.status != "timeout":  # A proof does not wait for a later limit.
                stuck = solve(puzzle, Limits(2, 30))
                assert stuck.status == "unsolvable"
            assert stuck.times.wall < 5
        after = solve(sl.parse(TWO_SOLUTIONS))
    assert (after.count, after.exhausted) == (2, True)


@checks(SEARCH)
def test_a_count_that_is_cut_short_says_so(spec):
    result = sl.solve("." * 81, spec, limit=10**9, timeout=0.4 if is_slow(spec) else 0.15)
    assert result.status in ("multiple", "solved", "timeout")
    assert (result.stop, result.exhausted, result.finished) == ("timeout", False, False)


@checks(SEARCH)
def test_ctrl_c_stops_it_and_leaves_python_usable(spec):
    results = sl.solve_many([EASY_SOLUTION, "." * 81], spec, limit=10**9, timeout=20)
    assert next(results).status == "unique"
    gc.callbacks.clear()  # Hypothesis has one, and an interrupt that lands in it is swallowed.
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        next(results)
    assert time.monotonic() - started < 10
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
    assert sl.solve(EASY_SOLUTION, spec).status == "unique"
