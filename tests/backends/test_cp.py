"""What cp adds to the conformance suite: searches long enough to learn, and the widest domains."""

from dataclasses import dataclass
from itertools import combinations

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import model

from helpers import HARD, HARD_SOLUTION, digits, full_grid
from planted import planted_variant

pytestmark = pytest.mark.usefixtures("without_workers")


@pytest.mark.parametrize("spec", ["cp", "cp:learn=false", "cp:order=mrv,learn=false", "cp:seed=1"])
def test_whole_solution_sets_of_6x6_variants(spec):
    for seed in range(40):
        puzzle = planted_variant(seed, (2, 3), 0.25)
        ours, theirs = (sl.solve(puzzle, name, limit=200) for name in (spec, "pysat"))
        assert (ours.count, ours.stop) == (theirs.count, theirs.stop)
        assert not ours.exhausted or set(ours.solutions) == set(theirs.solutions)


@pytest.mark.parametrize("spec", ["cp", "cp:learn=false"])
def test_a_count_with_many_conflicts_between_its_solutions(spec):
    """Non-consecutive grids are rare, so clauses are learned and dropped in mid-enumeration."""
    puzzle = sl.parse("1" + "." * 9 + "5" + "." * 9 + "9" + "." * 60)
    puzzle = puzzle.with_rules(rules.NonConsecutive(), rules.Diagonal()).with_givens({40: 2})
    result = sl.solve(puzzle, spec, limit=10**6)
    assert (result.count, result.exhausted) == (40, True)
    assert result.counters["conflicts"] > 2000


@pytest.mark.parametrize("spec", ["cp"])
def test_the_options_change_the_search(spec):
    settings = ["", ":order=mrv", ":learn=false", ":seed=1", ":order=mrv,learn=false"]
    results = [sl.solve(HARD, spec + setting) for setting in settings]
    assert {result.solutions for result in results} == {(digits(HARD_SOLUTION),)}
    assert len({result.counters["propagations"] for result in results}) == 5
    assert results[-1].counters["restarts"] == 0 < results[-1].counters["conflicts"]


@pytest.mark.parametrize("spec", ["cp"])
def test_the_64th_digit_works_in_every_primitive(spec):
    grid = full_grid(8, 8)
    top, next_to_top = (grid.index(digit) for digit in (64, 63))
    blanks = [0 if digit > 62 else digit for digit in grid]
    lowered = model.lower(sl.Puzzle(sl.Board.classic(64), blanks))
    swaps = sl.solve(lowered, spec, limit=10**6).count
    for primitive in [
        model.Linear((top, next_to_top), [1, -1], 1),
        model.Table((top, next_to_top), lambda first, second: first > second),
        model.Table((top,), [(64,)]),
        model.OneOfSets((top,), [{64}, {1}]),
    ]:
        result = sl.solve(lowered.with_constraints(primitive), spec, limit=10**6)
        assert (result.count * 2, {found[top] for found in result.solutions}) == (swaps, {64})


@pytest.mark.parametrize("spec", ["cp"])
@pytest.mark.parametrize("fits", [lambda four: sum(four) == 34, lambda four: sum(four) > 33])
def test_more_sets_than_a_word_has_bits(spec, fits):
    """There are 86 sets with that sum."""
    grid = full_grid(4, 4)
    blanks = [0 if digit in (1, 2, 15, 16) else digit for digit in grid]
    cells = (grid.index(1), grid.index(2, 16), grid.index(16, 32), grid.index(15, 48))
    lowered = model.lower(sl.Puzzle(sl.Board.classic(16), blanks))
    sets = list(filter(fits, combinations(range(1, 17), 4)))
    changed = lowered.with_constraints(model.OneOfSets(cells, sets))
    ours, theirs = (sl.solve(changed, name, limit=9999) for name in (spec, "pysat"))
    assert (sorted(ours.solutions), ours.exhausted) == (sorted(theirs.solutions), True)
    assert grid in ours.solutions


@pytest.mark.parametrize("spec", ["cp"])
def test_a_wider_domain_is_refused_by_name(spec):
    assert (
        "up to 64 values, and this 81x81" in sl.solve(sl.Puzzle(sl.Board.classic(81)), spec).message
    )
    wide = model.Linear((0, model.Auxiliary(0, 64)), [1, -1], 0)
    result = sl.solve(model.lower(sl.parse("." * 16)).with_constraints(wide), spec)
    assert (result.stop, "has 65" in result.message) == ("refused", True)


@pytest.mark.parametrize("spec", ["cp"])
def test_the_step_of_an_automaton_need_not_be_hashable(spec):
    @dataclass
    class Adding:
        factor: int

        def __call__(self, total, place, digit):
            return total + self.factor * digit

    sum_of_three = model.Automaton((0, 1), 0, Adding(2), lambda total: total == 6)
    changed = model.lower(sl.parse("." * 16)).with_constraints(sum_of_three)
    assert sl.solve(changed, spec, limit=999).count == 48


def test_a_cage_with_more_cells_than_digits_needs_no_search():
    board = sl.Board.classic(12, (3, 4))
    puzzle = sl.Puzzle(board).with_rules(sl.rules.Cage(board.positions[:13]))
    result = sl.solve(puzzle, "cp")
    assert (result.status, result.counters["nodes"]) == ("unsolvable", 0)
