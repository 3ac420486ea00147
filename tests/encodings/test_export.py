"""Each exported format, read by a solver that is none of ours."""

import json
import re
import subprocess
from functools import partial

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import cpsat, mip, smt

from helpers import EASY, EASY_SOLUTION, HARD, SMALL, TYPO, digits, needs, python

# Unique by its rules, which between them have every primitive.
VARIANT = sl.parse("." * 16).with_rules(
    rules.Thermometer("r1c1 r1c2 r1c3"),
    rules.Cage("r2c1 r3c1", 7),
    rules.Arrow("r3c4 r3c2 r3c3"),
    rules.Skyscraper("r1c1 r1c2 r1c3 r1c4", 4),
    rules.AllDifferent("r1c1 r3c3", 'a\nEnd\r*/ ) solve satisfy; "é' * 30),
)
CASES = [
    (sl.parse(EASY), digits(EASY_SOLUTION)),
    (sl.parse(TYPO), None),
    (VARIANT, digits("1234341241232341")),
    (VARIANT.with_rules(rules.Sum("r4c4", 9)), None),
    (sl.Puzzle(sl.Board.classic(4), None, [[]] + [range(1, 5)] * 15), None),
]


def run(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True).stdout


def grid_of(names):
    """From names such as r1c3_4."""
    found = (re.fullmatch(r"r(\d+)c(\d+)_(\d+)", name) for name in names)
    return tuple(
        numbers[2]
        for numbers in sorted(tuple(map(int, match.groups())) for match in found if match)
    )


def by_glpk(path):
    report = path.with_suffix(".out")
    printed = run("glpsol", "--lp" if path.suffix == ".lp" else "--freemps", path, "-o", report)
    if re.search("HAS NO (PRIMAL|INTEGER) FEASIBLE SOLUTION", printed):
        return None
    return grid_of(re.findall(r"(\w+) +\* +1 ", report.read_text()))


def by_clasp(path):
    path.write_text(re.sub(" #equal=.*", "", path.read_text(), count=1))  # as the manual says
    names = dict(re.findall(r"(?m)^\* (x\d+) (\w+)$", path.read_text()))
    if "s UNSATISFIABLE" in (printed := run("clasp", path)):
        return None
    return grid_of(names[variable] for variable in re.findall(r" (x\d+)", printed))


def by_z3(path):
    z3 = pytest.importorskip("z3")
    solver = z3.Solver()
    solver.from_file(str(path))
    if solver.check() == z3.unsat:
        return None
    return grid_of(f"{variable}_{solver.model()[variable]}" for variable in solver.model())


def by_gecode(path):
    if "=====UNSATISFIABLE" in (printed := run("minizinc", "--solver", "gecode", path)):
        return None
    return tuple(json.loads(re.search(r"grid = (.*);", printed)[1]))


@pytest.mark.parametrize(
    ("suffix", "solver"),
    [
        pytest.param("lp", by_glpk, marks=needs("glpsol")),
        pytest.param("mps", by_glpk, marks=needs("glpsol")),
        pytest.param("opb", by_clasp, marks=needs("clasp")),
        ("smt2", by_z3),
        pytest.param("mzn", by_gecode, marks=needs("minizinc")),
    ],
)
@pytest.mark.parametrize("reduce", ["false", "singles"])
def test_a_real_solver_reads_the_file(cli, tmp_path, suffix, solver, reduce):
    source, path = tmp_path / "a\nEnd.json", tmp_path / f"p.{suffix}"
    for puzzle, solution in CASES:
        source.write_text(sl.write(puzzle, "json"))
        assert cli("encode", source, "--reduce", reduce, "-o", path).code == 0
        assert solver(path) == solution
        described = re.search(r"(?m)^(.) puzzle (.*(?:\n\1 .*)*)", path.read_text())
        record, _ = json.JSONDecoder().raw_decode(re.sub(r"\n. ", "", described[2]))
        assert sl.parse(record) == puzzle


def test_the_format_is_that_of_the_flag_or_else_of_the_suffix(cli, tmp_path):
    def start(*flags):
        assert cli("encode", SMALL, *flags).code == 0
        return flags[-1].read_text()[:11]

    assert start("-o", tmp_path / "p.LP") == "\\ sudokulab"
    assert start("--to", "mzn", "-o", tmp_path / "p.txt") == "% sudokulab"
    assert start("--to", "dimacs", "-o", tmp_path / "p.lp") == "c sudokulab"
    assert start("-o", tmp_path / "p.txt") == "c sudokulab"
    assert ".gz names no format" in cli("encode", SMALL, "-o", tmp_path / "p.lp.gz").err
    assert cli("encode", SMALL, "--to", "opb").lines[0] == (
        "* #variable= 46 #constraint= 64 #equal= 64 intsize= 3"
    )
    assert cli("encode", f"{EASY}\n{HARD}", "--to", "mps", "-o", tmp_path / "all").code == 0
    assert sorted(path.name for path in (tmp_path / "all").iterdir()) == [
        "puzzle-1.mps",
        "puzzle-2.mps",
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--to", "mps2"], "Did you mean 'mps'"), (["--to", "lp", "--scheme", "triad"], "for DIMACS")],
)
def test_what_is_refused(cli, flags, message):
    done = cli("encode", SMALL, *flags)
    assert (done.code, done.out, message in done.err) == (2, "", True)


def test_no_line_of_an_lp_file_is_too_long_for_cplex():
    puzzle = sl.parse("." * 81).with_rules(
        sl.rules.Sum([(1 + n // 9, 1 + n % 9) for n in range(40)], 200)
    )
    lines = mip.encode(puzzle).to_lp().splitlines()
    assert 200 < max(len(line) for line in lines if not line.startswith("\\")) <= 255
    assert max(map(len, lines)) <= 510


@pytest.mark.parametrize("encode", [mip.encode, smt.encode, partial(cpsat.encode, model="boolean")])
def test_a_giant_is_refused_before_it_is_built(encode):
    with pytest.raises(sl.RefusedError, match="180x180 would pass the limit of 5 million"):
        encode(sl.Puzzle(sl.Board.classic(180)), reduce=False)


def test_the_clash_with_highspy_is_named(tmp_path):
    """An empty file stands for an extension that cannot be loaded."""
    (tmp_path / "highspy").mkdir()
    (tmp_path / "highspy" / "__init__.py").write_text("from highspy import _core")
    (tmp_path / "highspy" / "_core.so").touch()
    after = python("import sudokulab.encodings.cpsat, highspy", cwd=tmp_path)
    assert "ImportError: OR-Tools and this release of highspy" in after.stderr
    before = python(
        "import sys, sudokulab as sl; sys.modules.update(highspy=sys, ortools=None);"
        f"print(repr(sl.solve('{SMALL}', 'cpsat:model=dual')))"
    )
    assert "OR-Tools and this release of highspy" in before.stdout + before.stderr
