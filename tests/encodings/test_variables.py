"""Every variable encoding, ours and a user's. A new one joins by being registered."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Glucose4

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import amo, cnf, model, variables
from sudokulab.encodings.cnf import size
from sudokulab.research.propagation import Propagator

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    HARD_SOLUTION,
    SMALL,
    SMALL_SOLUTION,
    TYPO,
    digits,
    grids_of,
    puzzles_4x4,
    solutions_4x4,
    thinned,
)
from rule_examples import EXAMPLES
from rule_strategies import BOARD, brute_force

EMPTY = sl.Puzzle(sl.Board.classic(9))
REDUCTIONS = [False, True, "singles", "rules"]


def gray(digits, fresh):
    """Neighbouring digits differ in one bit."""
    bits = [fresh() for _ in range((len(digits) - 1).bit_length())]
    codes = [
        [bit if (n ^ n >> 1) >> place & 1 else -bit for place, bit in enumerate(bits)]
        for n in range(2 ** len(bits))
    ]
    return variables.Code(
        codes[: len(digits)], [[-literal for literal in c] for c in codes[len(digits) :]]
    )


every_encoding = pytest.mark.parametrize("encoding", [*variables.registry, gray])


@pytest.mark.parametrize(
    ("encoding", "count", "clauses"),
    [("direct", 729, 11_988), ("order", 648, 8748 + 81 * 7), ("log", 324, 8748 + 81 * 7)],
)
def test_there_are_no_other_variables_behind_them(encoding, count, clauses):
    formula = cnf.encode(EMPTY, variables=encoding)
    assert (formula.variable_count, len(formula.x), len(formula.clauses)) == (count, count, clauses)


def test_what_the_variables_mean():
    held = {
        name: [cnf.encode(sl.Puzzle(BOARD), variables=name).x.holds(1, d) for d in (1, 2, 3, 4)]
        for name in ("direct", "order", "log")
    }
    assert held["direct"] == [[5], [6], [7], [8]]
    assert held["order"] == [[4], [-4, 5], [-5, 6], [-6]]
    assert held["log"] == [[-3, -4], [3, -4], [-3, 4], [3, 4]]
    formula = cnf.encode(sl.Puzzle(BOARD), variables="order")
    assert formula.x.lacks(1, 2) == [4, -5]
    assert "r1c1&gt;1 or r1c1≤2" in formula._repr_html_()
    with pytest.raises(sl.UsageError, match=r"x\.holds"):
        formula.x[1, 2]


@every_encoding
@pytest.mark.parametrize("reduce", REDUCTIONS)
@given(puzzle=puzzles_4x4())
def test_exactly_the_solutions(encoding, reduce, puzzle):
    assert grids_of(cnf.encode(puzzle, reduce=reduce, variables=encoding)) == solutions_4x4(puzzle)


@every_encoding
@pytest.mark.parametrize("box", [(1, 1), (1, 3), (2, 3), (3, 2), (1, 5)])
def test_sides_that_are_no_power_of_two(encoding, box):
    puzzle = thinned(*box, kept=0.4)
    expected = set(sl.solve(puzzle, "reference", limit=10_000).solutions)
    for reduce in REDUCTIONS:
        assert grids_of(cnf.encode(puzzle, reduce=reduce, variables=encoding)) == expected != set()


@given(
    terms=st.lists(st.tuples(st.integers(0, 3), st.integers(-3, 3)), min_size=1, max_size=4),
    total=st.integers(-9, 14),
)
def test_a_sum_with_any_weights_and_repeated_cells(terms, total):
    class Weighted(rules.Rule):
        def holds(self, values):
            return sum(weight * values[place] for place, weight in terms) == total

    @model.register(Weighted)
    def _(rule, cells, side):
        yield model.Linear([cells[place] for place, _ in terms], [w for _, w in terms], total)

    puzzle = sl.Puzzle(BOARD).with_givens({15: 1}).with_rules(Weighted("r1c1 r2c3 r3c2 r1c2"))
    for encoding in variables.registry:
        assert grids_of(cnf.encode(puzzle, variables=encoding)) == brute_force(puzzle)


def propagated(rule, at_most):
    """The bounds of a rule's cells after unit propagation, on a board with nothing else."""
    puzzle = sl.Puzzle(sl.Board(9, (3, 3), (rule,)))
    formula = cnf.encode(puzzle, variables="order")
    facts = [8 * cell + digit for cell, digit in at_most.items()]
    known = Propagator(formula.clauses, formula.variable_count)(facts)
    return [
        (
            1 + sum(-(8 * cell + d) in known for d in range(1, 9)),
            9 - sum(8 * cell + d in known for d in range(1, 9)),
        )
        for cell in range(3)
    ]


def test_order_variables_carry_bounds_through_sums_and_tables():
    cells = "r1c1 r1c2 r1c3"
    assert propagated(rules.Sum(cells, 22), {0: 5}) == [(4, 5), (8, 9), (8, 9)]
    assert propagated(rules.Arrow(cells), {0: 4}) == [(2, 4), (1, 3), (1, 3)]
    assert propagated(rules.Cage(cells, 20), {0: 3}) == [(3, 3), (8, 9), (8, 9)]
    assert propagated(rules.Thermometer(cells), {2: 6}) == [(1, 4), (2, 5), (3, 6)]


def test_a_sum_has_no_variable_for_one_value():
    """Its clauses are Tamura's: three bounds at most."""
    bare = sl.Puzzle(sl.Board(9, (3, 3), (rules.Sum("r1c1 r1c2 r1c3 r1c4 r1c5", 25),)))
    assert max(map(len, cnf.encode(bare, variables="order").clauses)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheme": "triad"}, "scheme=triad has no meaning with variables=order"),
        ({"scheme": "minimal"}, "scheme=minimal has no meaning with variables=order"),
        ({"amo": "ladder"}, "amo=ladder has no meaning with variables=order"),
        ({"amo": "native"}, "amo=native has no meaning with variables=order"),
    ],
)
def test_a_combination_with_no_meaning_is_refused(options, message):
    with pytest.raises(sl.UsageError, match=message):
        cnf.encode(EMPTY, variables="order", **options)
    with pytest.raises(sl.UsageError, match=message):
        sl.backends.create("pysat", variables="order", **options)


def test_a_spec_names_the_variables_and_no_scheme_that_was_not_used():
    spec = sl.solve(SMALL, "pysat:variables=log").backend
    assert ("variables=log" in spec, "scheme" in spec) == (True, False)
    assert "variables" not in sl.solve(SMALL, "pysat").backend


@pytest.mark.parametrize("encoding", ["order", "log"])
@pytest.mark.parametrize("example", EXAMPLES[::3], ids=lambda example: str(example.rules[0]))
def test_the_clause_limit_holds(example, encoding, monkeypatch):
    puzzle = EMPTY.with_rules(*example.rules)
    count = len(cnf.encode(puzzle, variables=encoding).clauses)
    monkeypatch.setattr(size, "MAX_CLAUSES", int(count * 0.9))
    with pytest.raises(sl.RefusedError, match="would pass the limit"):
        cnf.encode(puzzle, variables=encoding)


def test_a_huge_board_is_refused_with_advice_that_works():
    with pytest.raises(sl.RefusedError, match="would fit: variables=direct,amo=sequential"):
        cnf.encode(sl.Puzzle(sl.Board.classic(81)), variables="log")


@every_encoding
def test_dimacs_decodes_without_the_encoding(encoding, tmp_path):
    for puzzle, solution, reduce in [(HARD, HARD_SOLUTION, False), (EASY, EASY_SOLUTION, True)]:
        text = cnf.encode(sl.parse(puzzle), reduce=reduce, variables=encoding).to_dimacs()
        assert text.startswith(f"c sudokulab {1 if encoding == 'direct' else 2}\n")
        with Glucose4(bootstrap_with=CNF(from_string=text)) as solver:
            assert solver.solve()
            (tmp_path / "out").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0")
        (tmp_path / "p.cnf").write_text(text)
        assert sl.decode(tmp_path / "p.cnf", tmp_path / "out").solution == digits(solution)


def test_version_2_of_the_description_still_decodes(request):
    stored = request.path.parents[1] / "stored"
    result = sl.decode(stored / "order-2.cnf", stored / "order-2.out")
    assert result.solution == digits(SMALL_SOLUTION)


@pytest.mark.parametrize(
    "options",
    [
        *({"variables": name} for name in variables.registry),
        {"amo": "totalizer"},
        {"scheme": "triad_count", "amo": "bimander"},
    ],
    ids=str,
)
def test_the_models_projected_on_the_show_line_are_the_grids(options):
    text = cnf.encode(sl.Puzzle(BOARD), **options).to_dimacs()
    (line,) = (line for line in text.splitlines() if line.startswith("c p show "))
    *shown, end = map(int, line.split()[3:])
    count = 0
    with Glucose4(bootstrap_with=CNF(from_string=text)) as solver:
        while solver.solve():
            count, found = count + 1, solver.get_model()
            solver.add_clause([-found[number - 1] for number in shown])
    assert (count, end) == (288, 0)


@every_encoding
def test_proofs(encoding, tmp_path):
    proof = sl.prove(TYPO, tmp_path, variables=encoding)
    assert (bool(proof), proof.result.status) == (True, "unsolvable")
    assert ("variables=" in proof.cnf.read_text()) == (encoding != "direct")


def test_ones_own_works_by_name_and_in_workers(monkeypatch):
    monkeypatch.setattr(variables.registry, "_functions", dict(variables.registry))
    variables.register(gray)
    frame = sl.compare([EASY], "pysat:variables=direct/order/gray")
    assert sorted(zip(frame.backend, frame.status, strict=True)) == [
        (f"pysat:variables={name}", "unique") for name in ("direct", "gray", "order")
    ]


@every_encoding
def test_the_verifier_passes_them(encoding):
    verdict = sl.verify_variables(encoding)
    assert (verdict.correct, verdict.propagation_complete) == (
        True,
        encoding in ("direct", "order"),
    )


def changed(encoding, **changes):
    def broken(digits, fresh):
        code = encoding(digits, fresh)
        return code._replace(**{key: change(code, fresh) for key, change in changes.items()})

    return broken


@pytest.mark.parametrize(
    ("encoding", "fault"),
    [
        (changed(variables.log, clauses=lambda *_: []), "stands for no digit"),
        (
            changed(variables.direct, clauses=lambda code, _: [next(code.clauses)]),
            "for 2 and 4",
        ),
        (
            changed(variables.log, clauses=lambda code, f: [*code.clauses, [f(), f()]]),
            "two models",
        ),
        (
            changed(
                variables.order,
                clauses=lambda code, _: [code.holds[0]] * (code.holds != [[]]),
            ),
            "for 4",
        ),
        (
            changed(variables.order, at_most=lambda code, _: [-n for n in code.at_most]),
            "is wrong",
        ),
        (
            changed(variables.order, holds=lambda code, _: code.holds[1:]),
            "for each digit",
        ),
        (changed(variables.log, clauses=lambda *_: [[1]]), "and no others"),
        (lambda digits, fresh: [fresh() for _ in digits], "gave no Code"),
    ],
)
def test_the_verifier_names_the_fault(encoding, fault):
    verdict = sl.verify_variables(encoding)
    assert (verdict.correct, fault in verdict.counterexample) == (False, True), verdict


def test_measure_follows(cli):
    marks = [[d for d in range(1, 5) if d in (digit, 4)] for digit in digits(SMALL_SOLUTION)]
    pencilled = sl.write(sl.Puzzle(BOARD, [1] + [0] * 15, marks).with_givens({3: 4}), "json")
    flags = [word for name in ("direct", "order", "log") for word in ("--variables", name)]
    done = cli("measure", EASY, HARD, TYPO, pencilled, "--scheme", "extended", *flags, "-f", "json")
    keys = ("variable_encoding", "variables", "puzzles", "solved", "refuted")
    assert [tuple(map(record.get, keys)) for record in done.records][:3] == [
        ("direct", 729, 3, 1, 1),
        ("order", 648, 3, 1, 1),
        ("log", 324, 3, 0, 0),
    ]
    assert [record["solved"] for record in done.records[3:5]] == [1, 1]  # Naked singles finish it.
    refused = cli("measure", EASY, "--variables", "log", "--scheme", "triad")
    assert (refused.code, "scheme=triad has no meaning" in refused.err) == (2, True)


def test_measure_gives_the_mean_sizes_of_reduced_formulas(cli):
    """One blank leaves one variable, in a clause for its cell and one for each of its units."""
    puzzles = ["." + EASY_SOLUTION[1:], "." + EASY_SOLUTION[1:-2] + ".."]
    flags = ["--reduce", "false", "--reduce", "--reduce", "singles"]
    done = cli("measure", *flags, *puzzles, "--scheme", "extended", "-f", "json")
    assert [
        (record["reduce"], record["variables"], record["clauses"]) for record in done.records
    ] == [
        (False, 729, 11_988),
        (True, 2, 8),
        ("singles", 0, 0),
    ]
    assert "extended, reduced" in cli("measure", "--reduce", *puzzles).out


@pytest.mark.parametrize(("name", "reduce"), list(product(variables.registry, REDUCTIONS)))
def test_encode_writes_what_pysat_solves(cli, name, reduce):
    flags = {
        False: [],
        True: ["--reduce"],
    }.get(reduce, ["--reduce", reduce])
    written = CNF(from_string=cli("encode", *flags, HARD, "--variables", name, "--amo", "auto").out)
    solved = sl.solve(HARD, sl.backends.create("pysat", variables=name, reduce=reduce, warm=False))
    assert solved.size == {"variables": written.nv, "constraints": len(written.clauses)}


def test_encode_writes_a_folder(cli, tmp_path):
    (source := tmp_path / "puzzles.txt").write_text(f"{EASY}\n{EASY[1:]}\n{HARD}\n")
    (folder := tmp_path / "formulas").mkdir()
    (folder / "puzzle-2.cnf").write_text("of an earlier run")
    done = cli("encode", source, "-o", folder)
    assert (done.code, "puzzles.txt:2: 80 cells" in done.err) == (2, True)
    assert sorted(path.name for path in folder.iterdir()) == ["puzzle-1.cnf", "puzzle-3.cnf"]
    assert json.dumps(digits(HARD)) in (folder / "puzzle-3.cnf").read_text()
    source.write_text(f"{EASY}\n{HARD}\n")
    assert cli("encode", source, "-o", tmp_path / "new").code == 0
    assert len(list((tmp_path / "new").iterdir())) == 2
    assert "also holds 1 such file from before" in cli("encode", HARD, "-o", tmp_path / "new").err
    assert "Did you mean 'singles'" in cli("encode", "--reduce", "single", source).err
    for flags in ([], ["-o", tmp_path / "one.cnf"]):
        done = cli("encode", source, *flags)
        assert (done.code, done.out, "name a folder" in done.err) == (2, "", True)


def test_native_constraints_replace_the_pairwise_clauses():
    formula = cnf.encode(EMPTY, amo="native")
    assert (len(formula.clauses), len(formula.at_most), formula.variable_count) == (324, 324, 729)
    assert formula.at_most[0] == ([1, 2, 3, 4, 5, 6, 7, 8, 9], 1)
    lines = formula.to_dimacs().splitlines()
    assert {"p cnf+ 729 648", "1 2 3 4 5 6 7 8 9 <= 1"} <= set(lines)
    assert len(formula.to_pysat().atmosts) == 324
    assert {bound for _, bound in cnf.encode(EMPTY, "triad_count", "native").at_most} == {1, 3, 6}
    assert "native" not in list(amo.registry)  # A loop over it expects clauses.


@pytest.mark.parametrize("spec", ["pysat:amo=native", "external:command=cadical,amo=native"])
def test_other_solvers_refuse_native_constraints(spec):
    with pytest.raises(sl.UsageError, match=r"amo=native, needs .*minicard"):
        sl.backends.create(spec)
