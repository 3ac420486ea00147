"""What the model works out before any search: narrowed domains, and what long sums imply."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import cnf, model

from helpers import EASY, HARD, HARD_SOLUTION, all_4x4_grids, digits, full_grid
from rule_strategies import BOARD, Weighted, brute_force

NINE = sl.Board.classic(9)
EMPTY = sl.Puzzle(NINE)


def cells(*numbers, board=NINE):
    return [board.position(number) for number in numbers]


@pytest.mark.parametrize(
    ("rule", "domains"),
    [
        (rules.Thermometer(cells(*range(8))), [(1, 2), (2, 3), (3, 4)]),
        (rules.Cage("r1c1 r1c2 r1c3", 23), [(6, 8, 9)] * 3),
        (rules.Sum("r1c1 r1c2 r2c4", 26), [(8, 9), (8, 9), tuple(range(1, 10))]),
        (rules.Arrow("r1c1 r1c2 r4c3 r5c4", 2), [(1,), tuple(range(2, 9)), tuple(range(2, 10))]),
        (rules.Skyscraper(cells(*range(9)), 9), [(1,), (2,), (3,)]),
    ],
    ids=str,
)
def test_each_primitive_narrows_its_cells(rule, domains):
    assert model.lower(EMPTY.with_rules(rule), "rules").domains[:3] == domains


def test_what_is_decided_is_left_out():
    puzzle = sl.parse(EASY).with_rules(rules.Cage("r1c3 r1c4", 10))
    assert model.lower(puzzle, "rules").beyond_units == ()
    assert cnf.encode(puzzle, reduce="rules").clauses == []


@pytest.mark.parametrize("circle", [1, 7])
def test_a_decided_sum_that_is_wrong_is_not_left_out(circle):
    puzzle = sl.parse(EASY).with_rules(rules.Arrow(cells(*range(2, 10)), circle))
    assert sl.solve(puzzle, "pysat:reduce=rules").status == "unsolvable"


def test_a_cage_keeps_only_its_possible_sets():
    puzzle = EMPTY.with_givens({8: 1}).with_rules(rules.Cage("r1c1 r1c2", 7))
    assert model.lower(puzzle, "rules").beyond_units[0].sets == [{2, 5}, {3, 4}]


def test_a_cage_with_too_many_sets_to_list():
    """There are 53,130 ways to choose five digits of 25. The givens force equal digits on twins."""
    board, grid = sl.Board.classic(25), full_grid(5, 5)
    twins = grid.index(grid[3], 25), 3
    cells = [0, 1, 2, *twins]
    puzzle = sl.Puzzle(board, grid).with_givens(dict.fromkeys(cells, 0))

    def status(caged):
        cage = rules.Cage(map(board.position, caged), sum(grid[cell] for cell in caged))
        return sl.solve(puzzle.with_rules(cage), "pysat:reduce=true").status

    assert (status(range(5)), status(cells)) == ("unique", "unsolvable")


def test_a_long_sum_loses_the_units_in_it():
    puzzle = EMPTY.with_rules(rules.Sum(cells(*range(17), 40), 87))
    stated, *_, shorter = model.lower(puzzle).beyond_units
    assert len(stated.cells) == 18
    assert (dict(zip(shorter.cells, shorter.weights, strict=True)), shorter.total) == (
        {40: 1, 17: -1},
        -3,
    )


def test_a_low_sum_takes_the_lowest_digits_of_each_unit():
    boxes = [(0, 1, 9, 10), (30, 31, 39, 40), (60, 61, 69, 70)]
    puzzle = EMPTY.with_rules(rules.Sum(cells(*sum(boxes, ())), 31))
    parts = [
        primitive
        for primitive in model.lower(puzzle).beyond_units
        if isinstance(primitive, model.OneOfSets)
    ]
    assert {part.cells: part.sets for part in parts} == {
        box: [{1, 2, 3, 4}, {1, 2, 3, 5}] for box in boxes
    }


def test_a_sum_in_the_middle_of_its_range_implies_nothing():
    puzzle = EMPTY.with_rules(rules.Sum(cells(0, 1, 9, 10, 30, 31, 39, 40, 60, 61, 69, 70), 60))
    assert len(model.lower(puzzle).beyond_units) == 1


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.sampled_from([[1], [1, 1, 1, -1], [2, 1, 0, -3, 10]]))
def test_what_sums_imply_changes_no_solution(random, weights):
    scopes = [
        random.sample(range(16), random.choice([3, 4, 4, 6, 9, 16]))
        + [5] * random.choice([0, 0, 1])
        for _ in range(random.randint(1, 4))
    ]
    terms = [[(cell, random.choice(weights)) for cell in scope] for scope in scopes]
    grids = random.sample(all_4x4_grids(), random.choice([1, 30]))
    extreme = max(grids, key=lambda grid: sum(w * grid[c] for group in terms for c, w in group))
    puzzle = sl.Puzzle(BOARD).with_rules(
        *(
            Weighted(
                cells(*(cell for cell, _ in group), board=BOARD),
                [weight for _, weight in group],
                sum(w * extreme[c] for c, w in group) + (random.random() < 0.1),
            )
            for group in terms
        )
    )
    for spec in ("auto", "pysat:reduce=false", "cpsat"):
        assert set(sl.solve(puzzle, spec, limit=300).solutions) == brute_force(puzzle), spec


@pytest.mark.parametrize("spec", ["auto", "pysat", "cpsat"])
def test_a_sum_that_the_units_refute_needs_no_search(spec):
    all_but_two = Random(1).sample(range(81), 79)
    result = sl.solve(EMPTY.with_rules(rules.Sum(cells(*all_but_two), 404)), spec, timeout=20)
    assert (result.status, result.counters["conflicts"]) == ("unsolvable", 0)


def test_auto_gives_a_variant_to_minicard_unless_an_option_is_chosen():
    puzzle = sl.parse(HARD).with_rules(rules.Sum("r1c2 r1c3", sum(digits(HARD_SOLUTION)[1:3])))
    assert "solver=minicard" in sl.solve(puzzle).backend
    assert "solver=minicard" in next(sl.solve_many([puzzle], jobs=2)).backend
    for spec in ("auto:seed=1", "auto:variables=direct"):
        assert "solver=cadical195" in sl.solve(puzzle, spec).backend


@pytest.mark.parametrize(("timeout", "second"), [(None, "cp:"), (20, "pysat:solver=cadical195")])
def test_auto_goes_on_when_minicard_runs_out_of_time(monkeypatch, timeout, second):
    monkeypatch.setattr("sudokulab.backends.plan.MINICARD_TRY", 1e-9)
    result = sl.solve(sl.parse(HARD).with_rules(rules.AllDifferent("r1c1 r1c2")), timeout=timeout)
    assert (result.status, result.solution) == ("unique", digits(HARD_SOLUTION))
    assert result.backend.startswith(second)


def test_a_variant_board_is_kept_loaded_from_its_second_puzzle_on():
    puzzles = [sl.parse(EASY).with_rules(rules.AllDifferent("r1c1 r1c2"))] * 3
    sizes = [result.size["variables"] for result in sl.solve_many(puzzles, "pysat")]
    assert sizes == [0, 729, 729]


def test_a_board_that_is_too_large_whole_is_reduced_for_each_puzzle():
    number = Weighted(cells(*range(9)), [10**power for power in range(9)], 123456789)
    puzzle = sl.parse("987654321" + "." * 72).with_rules(number)
    assert [result.status for result in sl.solve_many([puzzle] * 2)] == ["multiple"] * 2


def test_a_set_with_a_digit_that_no_cell_can_hold_is_just_impossible():
    class Neighbours(rules.Rule):
        def holds(self, values):
            return abs(values[0] - values[1]) == 1

    @model.register(Neighbours)
    def _(rule, cells, side):
        yield model.OneOfSets(cells, [{digit - 1, digit} for digit in range(1, side + 2)])

    assert sl.solve(sl.Puzzle(BOARD).with_rules(Neighbours("r1c1 r1c2")), limit=300).count == 144
