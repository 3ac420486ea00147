"""A comparison tells its backends apart, and reuses stored runs only for the same code."""

import shutil
import sys
from functools import partial, wraps

import pandas as pd
import pytest

import sudokulab as sl
from sudokulab.backends import create
from sudokulab.backends.handwritten.reference import Reference
from sudokulab.core.fingerprint import fingerprint
from sudokulab.encodings import amo

from helpers import SMALL, python
from worker_code import AnyArguments, Locking, Stubborn, closure, encoding, locking

pytestmark = pytest.mark.usefixtures("without_figures")


def assigned(gives_up):
    backend = Stubborn()
    backend.gives_up = gives_up
    return backend


@pytest.mark.parametrize(
    "make",
    [
        lambda wrong: create("pysat", amo=closure(wrong)),
        lambda wrong: create("pysat", amo=partial(encoding, wrong)),
        Stubborn,
        lambda wrong: Stubborn(True) if wrong else Reference(),
        assigned,
        AnyArguments,
    ],
    ids=["closures", "partials", "arguments", "classes", "attributes", "*args"],
)
def test_backends_that_share_a_name_stay_apart(make):
    with pytest.warns(UserWarning, match="disagree"):
        runs = sl.compare([SMALL], [make(True), make(False)])
    first, second = runs.backend
    assert (list(runs.status), second) == (["unsolvable", "unique"], f"{first} #2")
    assert len(runs.ranking()) == 3


def test_a_true_repeat_runs_once_and_labels_never_merge():
    runs = sl.compare([SMALL], ["pysat", "pysat", create("pysat"), create("pysat", warm=True)])
    assert dict(zip(runs.backend, runs.spec.str.contains("warm=true"), strict=True)) == {
        "pysat": False,
        "pysat #2": True,
    }


def test_the_settings_that_are_shown_are_those_that_ran():
    assert "num_workers=1" in sl.solve(SMALL, "cpsat:num_workers=4").backend
    assert "num_workers=4" in sl.solve(SMALL, "cpsat:num_workers=4", limit=1).backend
    runs = sl.compare([SMALL], ["cpsat:num_workers=4", "pysat:reduce=true,warm=true"])
    assert list(runs.backend) == [
        "cpsat:num_workers=4 (ran as num_workers=1)",
        "pysat:reduce=true,warm=true (ran as warm=false)",
    ]
    assert ("num_workers=1" in runs.spec[0], "warm=false" in runs.spec[1]) == (True, True)


PROGRAM = """
import dataclasses, enum, functools, math, re
import numpy as np
WORDS = {"a", "b", "c", frozenset("xyz")}
TABLE = np.array([1, 2])
PATTERN = re.compile("a+")
class Mode(enum.Enum):
    ON = 10
@functools.cache
def helper(n):
    return helper(n - 1) if n else math.floor(20)
class Base:
    limit = 30
    @staticmethod
    def static(): return 40
    @property
    def computed(self): return 50
    @classmethod
    def __class_getitem__(cls, key): return 110
@dataclasses.dataclass(frozen=True)
class Mine(Base, sl.rules.Rule):
    weight: int = 60
    def holds(self, values, default=70):
        return all(helper(it) and WORDS and TABLE.any() and PATTERN and Mode.ON for it in values)
def make(captured):
    return functools.partial(lambda bound, literals, fresh: [captured, bound], 80)
thing = Mine("r1c2", 90), make(100)
"""


def fingerprint_of(program):
    scope = {"__name__": "__main__", "sl": sl}
    exec(program, scope)
    return fingerprint(scope["thing"])


@pytest.mark.parametrize(
    "old", ['"a",', "[1, 2]", "a+", "floor", "all(", "r1c2", *map(str, range(10, 111, 10))]
)
def test_any_change_to_what_the_code_uses_changes_its_fingerprint(old):
    new = {'"a",': "", "[1, 2]": "[1, 3]", "a+": "a*", "floor": "ceil", "all(": "any("}.get(old)
    changed = PROGRAM.replace(old, f"{old[:-1]}3" if new is None else new, 1)
    assert fingerprint_of(changed) != fingerprint_of(PROGRAM) != "unknown"


def test_a_fingerprint_is_the_same_in_another_process_and_on_other_lines():
    header = "import sudokulab as sl; from sudokulab.core.fingerprint import fingerprint"
    printed = {
        python(
            f"{header}{gap}{PROGRAM}print(fingerprint(thing))", env={"PYTHONHASHSEED": seed}
        ).stdout
        for seed, gap in [("1", ""), ("2", "\n# a comment\nunrelated = 1\n")]
    }
    assert printed == {f"{fingerprint_of(PROGRAM)}\n"}


@pytest.mark.parametrize(
    "statement", ["import own_package.helpers", "from own_package import helpers"]
)
def test_a_helper_that_is_imported_late_counts(tmp_path, monkeypatch, statement):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_package").mkdir()
    found = set()
    for body in ("return 1", "return 22"):
        (tmp_path / "own_package" / "helpers.py").write_text(f"def helper(): {body}")
        found.add(fingerprint_of(f"def thing(): {statement}"))
        del sys.modules["own_package"], sys.modules["own_package.helpers"]
    assert len(found - {"unknown"}) == 2


def test_a_folder_resumes_only_with_the_same_rule_and_says_so(tmp_path):
    def compare(verdict):
        class Mine(sl.rules.Rule):
            def holds(self, values):
                return verdict

        return sl.compare([sl.parse(SMALL).with_rules(Mine("r1c2"))], "pysat", out=tmp_path)

    compare(True)
    with pytest.warns(UserWarning, match="Reusing stored rows for 1 of 1 run"):
        assert list(compare(True).status) == ["unique"]
    with pytest.raises(sl.UsageError, match="the code of the puzzles' rules has changed"):
        compare(False)


@pytest.mark.parametrize("disguise", [lambda function: function, wraps(amo.pairwise)])
def test_a_folder_resumes_only_with_the_same_encoding(tmp_path, disguise):
    sl.compare([SMALL], [create("pysat", amo=disguise(closure(False)))], out=tmp_path)
    with pytest.raises(sl.UsageError, match=r"the code of pysat:.* has changed"):
        sl.compare([SMALL], [create("pysat", amo=disguise(closure(True)))], out=tmp_path)


@pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is not installed")
def test_a_folder_resumes_only_with_the_same_program(cli, tmp_path):
    (script := tmp_path / "solver.sh").write_text('cadical "$1"')
    arguments = ["compare", SMALL, "-b", f"external:command='sh {script}'", "-o", tmp_path / "out"]
    assert [cli(*arguments).code for _ in range(2)] == [0, 0]
    script.write_text('cadical --plain "$1"')
    assert "has changed" in cli(*arguments).err


def test_using_one_of_our_encodings_does_not_change_its_fingerprint():
    class Literals(list):
        """A type of argument that no earlier call has passed."""

    before = fingerprint(amo.pairwise)
    list(amo.pairwise(Literals([1, 2]), lambda: 3))
    assert fingerprint(amo.pairwise) == before != fingerprint(amo.sequential)


CELLS = {
    "encoding": """
@sl.encodings.amo.register
def edited(literals, fresh):
    yield from sl.encodings.amo.pairwise(literals, fresh)
    yield from [[-literals[0]]] * EDITED
backend = "pysat:amo=edited"
""",
    "rule": """
class Mine(sl.rules.Rule):
    def holds(self, values): return not EDITED
puzzle = puzzle.with_rules(Mine("r1c2"))
""",
    "lowering": """
class Mine(sl.rules.Rule):
    def holds(self, values): return values[0] == 2
@sl.encodings.model.register(Mine)
def _(rule, cells, side):
    yield sl.encodings.model.Linear(cells, [1 + EDITED], 2 + 2 * EDITED)
puzzle = puzzle.with_rules(Mine("r1c2"))
""",
    "backend": """
@sl.backends.register
class Mine(Reference):
    name = "edited"
    def solutions(self, puzzle, run):
        yield from () if EDITED else super().solutions(puzzle, run)
backend = "edited"
""",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", CELLS)
def test_a_notebook_cell_that_is_edited_is_never_served_from_old_runs(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(amo.registry, "_functions", dict(amo.registry))
    monkeypatch.setattr(sl.backends.registry, "_registered", {})
    notebook = {"__name__": "__main__", "sl": sl, "Reference": Reference}

    def run_cell(edited, out=None):
        notebook.update(puzzle=sl.parse(SMALL), backend="pysat")
        exec(CELLS[kind].replace("EDITED", str(edited)), notebook)
        return sl.compare([notebook["puzzle"]], notebook["backend"], out=out)

    old = run_cell(0, tmp_path)
    assert list(run_cell(0, tmp_path).wall) == list(old.wall)
    with pytest.raises(sl.UsageError, match="has changed"):
        run_cell(1, tmp_path)
    new = run_cell(1)
    assert [*old.status, *new.status] == [
        "unique",
        "unique" if kind == "lowering" else "unsolvable",
    ]
    ranking = pd.concat([old, new]).ranking()
    assert ranking.runs.drop("virtual best", errors="ignore").sum() == 2


def test_rules_without_a_fingerprint_are_not_taken_for_the_same():
    puzzle = sl.parse(SMALL).with_rules(Locking("r1c2"))
    both = pd.concat([sl.compare([puzzle], "reference") for _ in range(2)])
    with pytest.warns(UserWarning, match="Copies"):
        assert list(both.ranking().runs) == [2]


def test_code_that_cannot_be_looked_into_is_not_resumed(tmp_path):
    backends = [create("pysat", amo=locking)]
    assert list(sl.compare([SMALL], backends, out=tmp_path).status) == ["unique"]
    with pytest.raises(sl.UsageError, match="no telling whether it has changed"):
        sl.compare([SMALL], backends, out=tmp_path)
