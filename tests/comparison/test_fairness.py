"""A comparison measures the algorithms, and not the harness's defaults."""

import shutil

import pandas as pd
import pytest
from pysat import solvers

import sudokulab as sl
from sudokulab.backends import create
from sudokulab.backends.adapters.sat_solvers import SOLVERS, wrapper
from sudokulab.comparison.plan import suite
from sudokulab.core.clock import timer_restored
from sudokulab.encodings import cnf

from helpers import EASY, HARD, SMALL
from worker_code import FirstOnly, StepReporter


@timer_restored()  # The Maple solvers leave an alarm behind.
def alone(puzzle, name):
    clauses = cnf.encode(puzzle, amo="auto", reduce=True).clauses
    with getattr(solvers, SOLVERS[name].wrapper)(bootstrap_with=clauses) as solver:
        solver.solve()
        return solver.accum_stats()["conflicts"]


@pytest.fixture(scope="module")
def long_search():
    """Long enough for CaDiCaL to rephase and to switch modes."""
    grids = (puzzle for puzzle in suite() if puzzle.board.side == 25)
    return next(grid for grid in grids if 2500 < alone(grid, "cadical195") < 20_000)


@pytest.mark.parametrize("name", [name for name, can in SOLVERS.items() if can.counters])
def test_each_solver_searches_as_it_would_alone(name):
    puzzle = next(sl.generate(20, fill=0.42, seed=1))
    runs = sl.compare([puzzle], f"pysat:solver={name}", limit=1, timeout=60)
    assert list(runs.conflicts) == [alone(puzzle, name)] != [0]


def test_a_comparison_never_slices_however_large_the_formula(long_search):
    def padded(x, board):
        yield from sl.encodings.schemes.extended(x, board)
        yield from [[1, -1]] * 700_000

    runs = sl.compare([long_search], [create("pysat", scheme=padded)], limit=1, timeout=60)
    assert list(runs.conflicts) == [alone(long_search, "cadical195")]


def test_a_search_of_some_thousand_conflicts_is_not_cut_outside_a_comparison(long_search):
    result = sl.solve(long_search, "pysat:reduce=true", limit=1)
    assert result.counters["conflicts"] == alone(long_search, "cadical195")


@pytest.mark.usefixtures("without_figures")
def test_every_model_gets_the_same_domains_and_the_report_says_so(tmp_path):
    backends = ["pysat", "cpsat:model=boolean", create("pysat", scheme="efficient")]
    runs = sl.compare([EASY], backends, out=tmp_path)
    assert list(runs.variables) == [153 + 30, 153, 153]  # 153 candidates; CP-SAT has the givens too
    page = (tmp_path / "report.html").read_text()
    assert "cpsat:model=boolean, pysat and pysat:scheme=efficient had reduce=true" in page
    assert page.count("Language: C++") == 3
    assert (page.count("Tuned: nothing"), page.count("by sudokulab on hard 9x9")) == (2, 1)


@pytest.mark.parametrize("spec", ["pysat", "cpsat:model=boolean"])
def test_reduce_means_the_same_on_every_model(spec):
    def variables(reduce):
        return sl.solve(SMALL, create(spec, reduce=reduce)).size["variables"]

    assert variables("false") > variables("true") > variables("singles")


def test_dlx_in_plain_python_makes_the_same_search_without_compiled_code(monkeypatch):
    from sudokulab.backends.handwritten import links

    compiled = sl.solve(HARD, "dlx")
    for function in (links.advance, links.link):
        monkeypatch.setattr(type(function), "__call__", None)
    plain = sl.solve(HARD, "dlx:compiled=false")
    assert (plain.solutions, plain.counters) == (compiled.solutions, compiled.counters)
    assert create("dlx:compiled=false").provenance()[0] == "Python"
    assert list(sl.trace(SMALL, "dlx:compiled=false"))[-1].grid == sl.solve(SMALL).solution


def test_a_seed_changes_glucoses_search_and_repeats_it():
    specs = (f"pysat:solver=glucose42,seed={seed}" for seed in (0, 0, 1))
    first, again, other = (sl.solve(HARD, spec).counters for spec in specs)
    assert first == again != other


@pytest.mark.parametrize("name", ["cadical153", "cadical195", "cadical300"])
def test_cadical_is_given_the_seed(name, monkeypatch):
    """It makes no random choice in a short search, so the effect cannot be seen here."""
    kind, given = wrapper(name), []
    configure = kind.configure
    monkeypatch.setattr(kind, "configure", lambda *call: given.append(call[1]) or configure(*call))
    assert sl.solve(HARD, f"pysat:solver={name},seed=7").status == "unique"
    assert {"seed": 7} in given


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pysat:solver=minisat22,seed=1", "seed needs one of the solvers cadical153"),
        ("pysat:seed=-1", "a whole number"),
        ("external:command=minisat,seed=1", "needs {seed} in the command"),
        ("external:command='cadical --seed={seed}'", "needs the option seed"),
    ],
)
def test_a_seed_is_never_ignored(spec, message):
    with pytest.raises(sl.UsageError, match=message):
        create(spec)


@pytest.mark.parametrize(
    ("printed", "conflicts"),
    [
        ("c conflicts:      60     1947.10 per second", 120),
        ("conflicts             : 60             (8653 /sec)", 120),
        ("c 60 conflicts", 120),
        ("c conflicts : 60K", None),
        ("c decisions/conflicts      : 1.44", None),
    ],
)
@pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not installed")
@pytest.mark.usefixtures("without_workers")
def test_a_programs_counters_add_up_over_its_two_runs(tmp_path, printed, conflicts):
    (script := tmp_path / "solver.sh").write_text(f'echo "{printed}"; cadical -q "$1"')
    result = sl.solve(HARD, f"external:command='sh {script}'")
    assert (result.status, result.counters["conflicts"]) == ("unique", conflicts)


@pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not installed")
def test_a_counter_that_cadical_does_not_print_is_zero():
    assert sl.solve(SMALL, "external:command=cadical").counters["conflicts"] == 0


@pytest.mark.usefixtures("without_figures")
def test_an_incomplete_backend_that_gives_up_is_unsolved_and_never_wrong(tmp_path):
    sl.compare([SMALL, "." * 16, EASY], [FirstOnly(), "reference"], out=tmp_path)
    runs = sl.load_comparison(tmp_path)
    first = runs[runs.backend == "first"]
    assert list(first.status) == ["solved", "solved", "timeout"]
    assert (first.finished.any(), runs.wrong.any(), runs.disagreements) == (False, False, [])
    assert list(runs.ranking().loc["first", ["solved", "par2"]]) == [0, 20]
    for page in ((tmp_path / "report.html").read_text(), runs._repr_html_()):
        assert (page.count(" is incomplete"), "first is incomplete" in page) == (1, True)


def test_an_incomplete_backend_is_ranked_like_any_other_under_a_limit_of_one():
    parts = [sl.compare([SMALL, "." * 16], [each], limit=1) for each in ("reference", FirstOnly())]
    runs = pd.concat(parts)
    assert (runs.finished.all(), list(runs.ranking().solved)) == (True, [2, 2, 2])
    assert runs.ranking().par2["first"] == pytest.approx(parts[1].wall.mean())
    assert "first is incomplete" in " ".join(runs._analysis().notes)


def test_a_worker_stops_by_itself_only_outside_a_comparison_and_under_a_limit():
    steps = [
        sl.solve(SMALL, StepReporter(), timeout=timeout).counters["step"] for timeout in (20, None)
    ]
    assert [*steps, *sl.compare([SMALL], [StepReporter()]).step] == [10, 999, 999]
