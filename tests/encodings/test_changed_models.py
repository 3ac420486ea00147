"""A model that the user has changed, and the three options that shape a formula."""

import pytest
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab import rules
from sudokulab.backends import Adapter, dancing_links
from sudokulab.encodings import cnf, cpsat, exact_cover, minizinc, mip, model, passes, smt
from sudokulab.encodings.model import Automaton, Auxiliary, Distinct, Linear, OneOfSets, Table

from helpers import SMALL, all_4x4_grids, needs

PUZZLE = sl.parse("1" + "." * 14 + "2")
GRIDS = [grid for grid in all_4x4_grids() if (grid[0], grid[15]) == (1, 2)]
TARGETS = [
    cnf.encode,
    lambda lowered: cnf.encode(lowered, translation="compact"),
    lambda lowered: cnf.encode(lowered, variables="order"),
    lambda lowered: cnf.encode(lowered, variables="log"),
    lambda lowered: cnf.encode(passes.reduced(lowered, "propagate"), amo="native"),
    cpsat.encode,
    lambda lowered: cpsat.encode(lowered, "boolean"),
]


def with_auxiliaries():
    """Cells 1, 6 and 9 have an even sum, and one variable is free and another unused."""
    half, free = Auxiliary(0, 6), Auxiliary(-2, 9)
    yield Linear((1, 6, 9, half), [1, 1, 1, -2], 0)
    yield Table((free, 1), lambda value, digit: value != digit)
    yield Distinct((Auxiliary(0, 1),))


def with_auxiliaries_in_each_primitive():
    """Cell 6 minus cell 9 is -2 or 0, and cell 1 is neither cell 6 nor 3."""
    gap, copy = Auxiliary(-3, 3), Auxiliary(2, 7)
    yield Table((6, 9, gap), [(a, b, a - b) for a in range(1, 5) for b in range(1, 5)])
    yield OneOfSets((gap, Auxiliary(-2, 0)), [{-2, 0}])
    yield Automaton((1, copy), 0, lambda left, place, value: value - left, lambda left: left == 0)
    yield Distinct((copy, 6, Auxiliary(3, 3)))


CHANGES = {
    "equation": ([Linear((1, 6), [1, 1], 5)], lambda g: g[1] + g[6] == 5),
    "at most": ([Linear((1, 6, 9), [2, 1, -1], 5, "<=")], lambda g: 2 * g[1] + g[6] - g[9] <= 5),
    "at least": ([Linear((1, 6, 6), [-3, 1, 1], -3, ">=")], lambda g: 2 * g[6] - 3 * g[1] >= -3),
    "huge": ([Linear((1, 6), [10**10, 1], 3 * 10**10 + 2, ">=")], lambda g: (g[1], g[6]) >= (3, 2)),
    "beyond 64 bits": ([Linear((1, 6), [2**64, -1], 2**65, "<=")], lambda g: g[1] == 2),
    "always": ([Linear((1,), [1], 99, "<=")], lambda g: True),
    "never": ([Linear((1,), [1], 99, ">=")], lambda g: False),
    "one cell": ([Table((6,), lambda a: a > 2)], lambda g: g[6] > 2),
    "two cells": (
        [Table((1, 6), [(2, 1), (3, 1), (0, 9)])],
        lambda g: (g[1], g[6]) in [(2, 1), (3, 1)],
    ),
    "three cells": ([Table((1, 6, 9), lambda a, b, c: a * b > c)], lambda g: g[1] * g[6] > g[9]),
    "auxiliaries": (list(with_auxiliaries()), lambda g: (g[1] + g[6] + g[9]) % 2 == 0),
    "each primitive": (
        list(with_auxiliaries_in_each_primitive()),
        lambda g: g[6] - g[9] in (-2, 0) and len({g[1], g[6], 3}) == 3,
    ),
}


def changed(name):
    primitives, keeps = CHANGES[name]
    return model.lower(PUZZLE).with_constraints(*primitives), sorted(filter(keeps, GRIDS))


def test_the_changes_leave_these_many_grids():
    assert [len(changed(name)[1]) for name in CHANGES] == [3, 10, 9, 9, 6, 18, 0, 6, 3, 16, 8, 1]


@pytest.mark.parametrize("name", CHANGES)
def test_a_changed_model_has_the_same_solutions_in_cnf_and_cp_sat(name):
    lowered, expected = changed(name)
    for encode in TARGETS:
        result = sl.solve(encode(lowered), limit=99)
        assert (sorted(result.solutions), result.exhausted) == (expected, True), result.backend


@pytest.mark.parametrize("spec", ["mip:solver=highs", "smt", "smt:model=distinct", "minizinc"])
def test_a_changed_model_has_the_same_solutions_in_mip_smt_and_minizinc(spec):
    """The adapter is called in this process, since a worker takes a second to start."""
    adapter = sl.backends.create(spec)
    for name in CHANGES:
        lowered, expected = changed(name)
        assert sorted(adapter.solutions(lowered, sl.backends.Run(limit=99))) == expected, name


@pytest.mark.parametrize(
    "encode", [mip.encode, smt.encode, pytest.param(minizinc.encode, marks=needs("minizinc"))]
)
def test_such_a_formula_travels_to_a_worker(encode):
    lowered, expected = changed("auxiliaries")
    assert sorted(sl.solve(encode(lowered), limit=99).solutions) == expected


@pytest.mark.parametrize("spec", ["auto", "cpsat", "pysat:solver=kissat404,variables=log"])
def test_solve_takes_the_model_itself(spec):
    lowered, expected = changed("each primitive")
    result = sl.solve(lowered, spec, limit=99)
    assert (sorted(result.solutions), "reduce=false" in result.backend) == (expected, True)


def test_a_model_is_immutable_and_shares_an_auxiliary_between_changes():
    base, total = model.lower(PUZZLE), Auxiliary(2, 8)
    first = base.with_constraints(Linear((1, 6, total), [1, 1, -1], 0))
    second = first.with_constraints(Table((total,), [(5,)]))
    assert [len(each.constraints) for each in (base, first, second)] == [12, 13, 14]
    assert second.domains[15:] == [(2,), (1, 2, 3, 4, 5, 6, 7)]
    assert sorted(sl.solve(second, limit=99).solutions) == changed("equation")[1]


def test_dimacs_shows_only_the_cells():
    text = cnf.encode(changed("auxiliaries")[0]).to_dimacs()
    assert f"c p show {' '.join(map(str, range(1, 65)))} 0\n" in text


def test_an_exact_cover_takes_a_model_of_all_differents():
    lowered = model.lower(PUZZLE).with_constraints(Distinct((1, 6)))
    problem = exact_cover.encode(lowered)
    covers = dancing_links.solve(problem.rows, problem.primary, problem.secondary)
    assert sorted(map(problem.decode, covers)) == [grid for grid in GRIDS if grid[1] != grid[6]]
    with pytest.raises(sl.RefusedError, match="cannot express Linear"):
        exact_cover.encode(changed("equation")[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.with_constraints(Distinct((0, 16))), "not on \\(0, 16\\)"),
        (lambda m: m.with_constraints(Linear((0, 1), [1], 3)), "1 weights for 2 cells"),
        (lambda m: Table((0, 1), [(1, 2, 3)]), "needs 2 digits"),
        (lambda m: m.without_constraints(Distinct((0, 5))), "not among"),
        (lambda m: Auxiliary(3, 2), "must span 1 to 400"),
        (lambda m: cnf.encode(m, reduce=True), "encoded as it is"),
        (lambda m: mip.encode(m, implied=False), "encoded as it is"),
        (lambda m: sl.solve(m, "dlx"), "dlx cannot solve a Model"),
        (lambda m: sl.solve(m, "pysat:reduce=singles"), "already lowered, so reduce"),
        (lambda m: cnf.encode(m, variables="log", translation="compact"), "has no meaning"),
        (lambda m: cnf.encode(m, translation="lean"), "Unknown translation"),
        (lambda m: model.lower(m.puzzle, implied="all"), "Unknown value of implied"),
    ],
)
def test_what_is_refused(call, message):
    with pytest.raises(sl.UsageError, match=message):
        call(model.lower(PUZZLE))


class EvenSum(rules.Rule):
    def holds(self, values):
        return sum(values) % 2 == 0


HALF = Auxiliary(1, 8)  # Each rule gets a variable of its own all the same.


@model.register(EvenSum)
def _(rule, cells, side):
    yield Linear((*cells, HALF), [1] * len(cells) + [-2], 0)


def test_a_lowering_may_ask_for_auxiliaries():
    puzzle = PUZZLE.with_rules(EvenSum("r1c2 r2c3 r3c2"), EvenSum("r1c3 r2c1"))
    expected = [g for g in changed("auxiliaries")[1] if (g[2] + g[4]) % 2 == 0]
    for spec in ("auto", "cpsat", "pysat:reduce=false"):
        for result in sl.solve_many([puzzle] * 2, spec, limit=99):
            assert (sorted(result.solutions), result.exhausted) == (expected, True)
    assert sorted(sl.analyse(puzzle).result.solutions) == expected
    unique = sl.Puzzle(puzzle.board, [*expected[0][:1], 0, 0, 0, 0, 0, 0, *expected[0][7:]])
    assert "guess" not in str(sl.explain(unique))
    assert [each.refuted for each in sl.measure([unique], "extended", consistency="value")] == [
        0,
        0,
    ]


def test_an_auxiliary_whose_range_is_too_small_is_found_out():
    class Narrow(EvenSum):
        pass

    model.register(Narrow)(
        lambda rule, cells, side: [Linear((*cells, Auxiliary(1, 3)), [1, 1, -2], 0)]
    )
    assert "forbids the digits [4, 4]" in sl.solve(PUZZLE.with_rules(Narrow("r1c2 r2c3"))).message


KILLER = sl.parse("." * 16).with_rules(
    rules.Cage("r1c1 r1c2", 3), rules.Cage("r1c3 r2c3", 5), rules.Sum("r3c1 r3c2 r4c3", 8)
)


def test_with_nothing_asked_for_nothing_is_worked_out():
    bare = model.lower(KILLER, reduce=False, implied=False)
    assert [primitive.rule for primitive in bare.beyond_units] == list(KILLER.board.extra_rules)
    assert set(bare.domains) == {(1, 2, 3, 4)}


def test_each_option_changes_one_thing():
    bare = model.lower(KILLER, implied=False)
    implied, narrowed = model.lower(KILLER, implied=True), model.lower(KILLER, "propagate", False)
    assert (implied.domains, implied.beyond_units[:3]) == (bare.domains, bare.beyond_units)
    assert OneOfSets((2, 3), [{3, 4}]) in implied.beyond_units[3:]
    assert narrowed.domains[:4] == [(1, 2), (1, 2), (1, 2, 3, 4), (1, 2, 3, 4)]
    assert [each.rule for each in narrowed.beyond_units] == list(KILLER.board.extra_rules)


def test_rules_is_short_for_a_value_of_each():
    spelled = cnf.encode(KILLER, reduce="propagate", implied="short", translation="compact")
    assert cnf.encode(KILLER, reduce="rules").clauses == spelled.clauses
    assert cnf.encode(model.lower(KILLER, "rules")).clauses == spelled.clauses
    assert "reduce=propagate implied=short translation=compact\n" in spelled.to_dimacs()


def test_each_option_can_be_varied_alone_in_a_comparison():
    specs = ["pysat:reduce=true/propagate", "pysat:implied=false", "pysat:translation=compact"]
    frame = sl.compare([KILLER], specs, seeds=1)
    assert (frame["constraints"].nunique(), set(frame["status"])) == (4, {"multiple"})


class Glucose(Adapter):
    name = "glucose"

    def encode(self, model):
        return cnf.encode(model)

    def grids(self, formula, run):
        with Glucose4(bootstrap_with=formula.clauses) as solver:
            while solver.solve():
                yield (grid := formula.decode(solver.get_model()))
                solver.add_clause(formula.blocking_clause(grid))


def test_an_adapter_of_ones_own_takes_a_puzzle_a_model_and_a_formula():
    assert sl.solve(SMALL, Glucose(implied=False)).backend == "glucose:reduce=auto,implied=false"
    lowered, expected = changed("three cells")
    formula = cnf.encode(lowered)
    for given in (lowered, formula):
        assert sorted(sl.solve(given, Glucose(), limit=99).solutions) == expected
    with pytest.raises(sl.UsageError, match="glucose cannot solve a MipModel"):
        sl.solve(mip.encode(lowered), Glucose())
    formula.at_most.append(([1, 2], 1))
    with pytest.raises(sl.UsageError, match="glucose takes no native constraint"):
        sl.solve(formula, Glucose())


def test_a_constraint_can_be_taken_out_again_but_the_checker_keeps_the_rules():
    lowered, _ = changed("equation")
    assert sl.solve(lowered.without_constraints(*lowered.beyond_units), limit=99).count == 18
    bare = model.lower(KILLER, implied=False)
    assert sl.solve(bare.without_constraints(*bare.beyond_units), limit=99).stop == "rejected"


def test_a_further_reduction_keeps_the_translation():
    lowered = model.lower(KILLER, "rules")
    assert cnf.encode(passes.reduced(lowered)).clauses == cnf.encode(lowered).clauses
