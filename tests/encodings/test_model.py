"""The public model, and lowerings of one's own."""

import pickle
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import LOWERINGS
from sudokulab.core.shuffle import Shuffle
from sudokulab.encodings import cnf, model

from helpers import SMALL, SMALL_SOLUTION, digits, full_grid, python
from worker_code import Total

EMPTY = sl.Puzzle(sl.Board.classic(4))
NINE = sl.Puzzle(sl.Board.classic(9))
LONG = "r1c1 r1c2 r2c2 r2c3 r3c3 r3c4 r4c4 r4c5 r5c5 r5c6 r6c6 r6c7"


def test_domains_with_each_reduction():
    puzzle = sl.Puzzle(
        EMPTY.board, digits(SMALL), [range(1, 5)] * 3 + [[2, 3, 4]] * 1 + [range(1, 5)] * 12
    )
    plain, reduced, singles = (model.lower(puzzle, level) for level in (False, True, "singles"))
    assert plain.domains[:4] == [(1,), (1, 2, 3, 4), (3,), (2, 3, 4)]
    assert reduced.domains[:4] == [(1,), (2,), (3,), (4,)]
    assert (plain.fixed, reduced.fixed) == (digits(SMALL), digits(SMALL))
    assert singles.fixed == digits(SMALL_SOLUTION)


def test_constraints_are_units_then_rules_then_implied_sums():
    cage, arrow = rules.Cage("r1c1 r1c2", 3), rules.Arrow("r4c1 r4c2 r3c3")
    lowered = model.lower(EMPTY.with_rules(cage, arrow))
    assert (lowered.side, len(lowered.units)) == (4, 12)
    assert lowered.constraints[:2] == [model.Distinct((0, 1, 2, 3)), model.Distinct((4, 5, 6, 7))]
    assert lowered.constraints[12:] == [
        model.OneOfSets((0, 1), [{1, 2}]),
        model.Linear((12, 13, 10), [1, -1, -1], 0),
        model.OneOfSets((2, 3), [{3, 4}]),
        model.OneOfSets((4, 5), [{3, 4}]),
    ]
    assert [primitive.rule for primitive in lowered.beyond_units] == [cage, arrow, None, None]


@pytest.mark.parametrize("seed", range(20))
def test_implied_sums_hold_for_the_grid_that_overlapping_cages_were_made_for(seed):
    random, grid = Random(seed), full_grid(2, 3, seed)
    cages = []
    for first in random.sample(range(36), 20):
        near = [
            first + step for step in (0, 1, 6, 7) if first + step < 36 and random.random() < 0.8
        ]
        if cells := {grid[cell]: f"r{cell // 6 + 1}c{cell % 6 + 1}" for cell in near}:
            cages.append(rules.Cage(" ".join(cells.values()), sum(cells)))
    lowered = model.lower(sl.Puzzle(sl.Board.classic(6)).with_rules(*cages))
    implied = [primitive for primitive in lowered.beyond_units if primitive.rule is None]
    assert implied
    assert [each for each in implied if not each.holds([grid[cell] for cell in each.cells])] == []


def own_rule(lowering):
    kind = type("Mine", (rules.Rule,), {"holds": lambda _, values: True})
    model.register(kind)(lambda rule, cells, side: lowering(cells))
    return kind("r1c1 r2c3 r3c2")


@pytest.mark.parametrize(
    ("lowering", "message"),
    [
        (lambda cells: None, "it gave None, which is no primitive"),
        (lambda cells: [[1, 2]], "no primitive"),
        (lambda cells: [model.Distinct((0, 1))], "on some of .0, 6, 9."),
        (lambda cells: [model.Distinct(rules.at("r1c1 r2c3"))], "on some of .0, 6, 9."),
        (lambda cells: [model.Distinct(cells * 2)], "has a cell twice"),
        (lambda cells: [model.Linear(cells, [1, 1], 3)], "2 weights for 3 cells"),
        (lambda cells: [model.Linear(cells, [1, 1, 0.5], 3)], "integer"),
        (lambda cells: [model.Table(cells[:2], [(1, 2, 3)])], "Each tuple of this Table needs 2"),
        (lambda cells: [model.Automaton(cells, 0, max, {2})], "must be functions"),
        (lambda cells: [model.Automaton(cells, (), lambda s, _, d: [d], bool)], "unhashable"),
        (lambda cells: cells.total, "AttributeError"),
        (lambda cells: [model.Linear(cells, [1, 1, 1], 3, "<")], "relation ==, <= or >=, not '<'"),
        (lambda cells: [model.OneOfSets(cells, [{1, 2, 3, 4}])], "needs 3 different digits"),
    ],
)
def test_a_faulty_lowering_is_named(lowering, message):
    with pytest.raises(sl.UsageError, match=f"The lowering of Mine at r1c1.*{message}"):
        model.lower(EMPTY.with_rules(own_rule(lowering)))


@pytest.mark.parametrize("kind", [rules.Cage, rules.Odd, rules.Rule, len, rules.Odd("r1c1")])
def test_only_ones_own_class_can_be_registered(kind):
    with pytest.raises(
        sl.UsageError, match=r"built in|takes a class|kind must be a subclass of Rule"
    ):
        model.register(kind)


@pytest.fixture
def total_is_lowered(monkeypatch):
    monkeypatch.setitem(LOWERINGS, Total, None)

    @model.register(Total)
    def _(rule, cells, side):
        yield model.Linear(cells, [1] * len(cells), rule.total)


@pytest.mark.usefixtures("total_is_lowered")
def test_a_lowered_rule_has_the_formula_of_the_built_in_and_travels_to_workers():
    puzzle = NINE.with_rules(Total(LONG, 60))
    assert cnf.encode(puzzle).clauses == cnf.encode(NINE.with_rules(rules.Sum(LONG, 60))).clauses
    assert [result.status for result in sl.solve_many([puzzle] * 2, jobs=2)] == ["multiple"] * 2
    assert set(sl.compare([puzzle], ["pysat", "cpsat"], seeds=2).status) == {"multiple"}
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle


@pytest.mark.usefixtures("total_is_lowered")
def test_a_lowering_is_inherited_only_with_its_definition():
    class Renamed(Total):
        pass

    class AtMost(Total):
        def holds(self, values):
            return sum(values) <= self.total

    kinds = [model.lower(EMPTY.with_rules(kind("r1c1 r2c3", 5))) for kind in (Renamed, AtMost)]
    assert [isinstance(lowered.constraints[-1], model.Linear) for lowered in kinds] == [True, False]


def test_a_lowering_that_reads_positions_survives_a_shuffle():
    class InRowOrder(rules.Rule):
        def holds(self, values):
            return values[0] == self.cells[0].row

    model.register(InRowOrder)(lambda rule, cells, _: [model.Linear(cells, [1], rule.cells[0].row)])
    puzzle = EMPTY.with_rules(InRowOrder("r2c1"))
    for seed in range(4):
        shuffle = Shuffle.drawn(puzzle.board, Random(seed))
        found = sl.solve(shuffle.apply(puzzle), limit=99).solutions
        assert {shuffle.undo(grid)[4] for grid in found} == {2}


@pytest.mark.usefixtures("without_figures")
def test_a_changed_lowering_is_not_resumed(tmp_path, monkeypatch):
    puzzle = sl.parse(SMALL).with_rules(Total("r1c2", 2))
    monkeypatch.setitem(LOWERINGS, Total, lambda *_: [])
    sl.compare([puzzle], "pysat", out=tmp_path)
    model.register(Total)(lambda rule, cells, side: [model.Distinct(cells)])
    with pytest.raises(sl.UsageError, match="has changed"):
        sl.compare([puzzle], "pysat", out=tmp_path)


def test_a_rule_from_a_script_reaches_a_worker_and_comes_back_unchanged():
    done = python(f"""
import copy, sudokulab as sl
from sudokulab.encodings import model
class Mine(sl.rules.Rule):
    def holds(self, values): return sum(values) == TOTAL
@model.register(Mine)
def _(rule, cells, side):
    assert isinstance(rule, Mine) and puzzle.board.side == side
    yield model.Linear(cells, [1] * len(cells), TOTAL)
puzzle, TOTAL = sl.parse("." * 81).with_rules(Mine("{LONG}")), 2
copy.deepcopy(puzzle)
print(*sl.solve_many([puzzle], "pysat:solver=kissat404", jobs=2))
TOTAL = 60
print(sl.solve(puzzle).status, sl.solve(puzzle, "pysat:solver=kissat404").status)
""")
    assert done.stdout == "unsolvable\nmultiple multiple\n", done.stderr


@pytest.mark.parametrize("prunes", [False, True])
@pytest.mark.parametrize("spec", ["pysat", "cpsat"])
def test_a_rule_that_is_too_large_to_list_is_told_to_give_a_lowering(spec, prunes):
    calls = []

    class Long(rules.Rule):
        def holds(self, values):
            return sum(values) == 60

        def allows(self, partial):
            calls.append(partial)
            return not prunes or sum(partial) <= 60 <= sum(partial) + 9 * partial.count(0)

    result = sl.solve(NINE.with_rules(Long(LONG)), spec)
    assert (result.stop, "Give it a lowering" in result.message) == ("refused", True)
    assert len(calls) < 20_000


def test_a_long_rule_that_prunes_well_is_still_listed():
    class Constant(rules.Rule):
        def holds(self, values):
            return len(set(values)) == 1

        def allows(self, partial):
            return len({0, *partial}) <= 2

    (path,) = model.lower(NINE.with_rules(Constant(LONG))).beyond_units
    layers = path.unrolled([range(1, 10)] * 12)
    assert [len(edges) for edges in layers] == [9] * 12
