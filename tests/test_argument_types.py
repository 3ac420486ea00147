"""Every public function and constructor names an argument of the wrong type."""

import inspect
import io
import re
from fractions import Fraction
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

import sudokulab as sl
from sudokulab.encodings import cnf, cpsat, exact_cover, mip, model

from helpers import SMALL, SMALL_SOLUTION, digits

STORED = Path(__file__).parent / "stored"
PUZZLE = sl.parse(SMALL)
# Methods that solvers call in their inner loops, or that a user defines and does not call.
UNCHECKED = re.compile(
    r"\.(holds|allows|unrolled|column_name)$|\.(Adapter|Backend|Option|Run|CellVariables|SmtModel)\."
)
NAMES = sorted(
    name
    for name in set(re.findall(r"(?m)^(sudokulab\S+)\(", (STORED / "interface.txt").read_text()))
    if not UNCHECKED.search(name) and name != "sudokulab.rules.Rule"
)
OWNERS = {
    "Board": lambda: PUZZLE.board,
    "Puzzle": lambda: PUZZLE,
    "Comparison": lambda: sl.load_comparison(STORED / "comparison-1"),
    "Trace": lambda: sl.trace(PUZZLE),
    "Cnf": lambda: cnf.encode(PUZZLE),
    "CpSatModel": lambda: cpsat.encode(PUZZLE),
    "ExactCover": lambda: exact_cover.encode(PUZZLE),
    "Model": lambda: model.lower(PUZZLE),
    "MipModel": lambda: mip.encode(PUZZLE),
}
# A value of the right type for each argument that has no default.
RIGHT = {
    **dict.fromkeys(["side", "row", "column", "cell", "value", "split", "total", "start"], 1),
    **dict.fromkeys(["digits", "literals", "grid", "model", "chosen", "values", "weights"], (1,)),
    **dict.fromkeys(["puzzles", "rows", "rules", "labels", "tuples", "accepting"], ()),
    **dict.fromkeys(["out", "folder", "path", "cnf_file", "drat_file", "solver_output"], "none"),
    **dict.fromkeys(["amo", "scheme", "variables", "variable", "spec", "grids"], "none"),
    "puzzle": PUZZLE,
    "transitions": {(1, 1): 1},
    "takes": callable,
    "board": PUZZLE.board,
    "box": (1, 1),
    "givens": np.zeros((1, 81)),
    "fresh": count(2).__next__,
    "x": cnf.encode(PUZZLE).x,
}


class Wrong:
    pass


def callable_named(name):
    *_, owner, member = name.split(".")
    return getattr(OWNERS[owner](), member) if owner in OWNERS else resolve_name(name)


def right_cells(kind):
    return [(1, column + 1) for column in range(kind.cell_counts[0])]


@pytest.mark.parametrize("name", NAMES)
def test_a_wrong_type_is_named_at_the_call(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = callable_named(name)
    parameters = inspect.signature(function).parameters.values()
    for tested in (each for each in parameters if each.kind is not each.VAR_KEYWORD):
        args, kwargs = [], {}
        for each in parameters:
            if each is tested:
                value = Wrong()
            elif each.default is not each.empty or each.kind >= each.VAR_POSITIONAL:
                continue
            elif each.name == "model" and ".passes." in name:
                value = model.lower(PUZZLE)
            else:
                value = right_cells(function) if each.name == "cells" else RIGHT[each.name]
            if each.default is each.empty:
                args.append(value)
            else:
                kwargs[each.name] = value
        # What is no puzzle, and a rule's bad field, are bad input wherever they come from.
        is_input = ".rules." in name or tested.name in ("puzzle", "givens")
        with pytest.raises(sl.InputError if is_input else sl.UsageError) as raised:
            function(*args, **kwargs)
        assert tested.name.removesuffix("s") in str(raised.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sl.solve(SMALL, timeout="1"), "timeout must be a number or None, not '1'."),
        (lambda: sl.generate(killer="no"), "killer must be True or False, not 'no'."),
        (lambda: sl.solve_many(None), "puzzles must be a list, not None."),
        (lambda: sl.Board.classic(4.5), "side must be a whole number, not 4.5."),
        (lambda: sl.parse(SMALL, alphabet=4), "alphabet must be text or None, not 4."),
        (
            lambda: sl.Board.classic(4, ("2", "2")),
            "box must be a pair of whole numbers or None, not ('2', '2').",
        ),
    ],
)
def test_the_message_says_what_is_wanted(call, message):
    with pytest.raises(sl.UsageError) as raised:
        call()
    assert str(raised.value) == message
    assert isinstance(raised.value, TypeError)


def test_whatever_behaves_as_the_type_is_taken():
    for timeout in (np.float32(30), Fraction(61, 2), np.int8(30)):
        assert sl.solve(SMALL, "reference", limit=np.int64(2), timeout=timeout).status == "unique"
    assert sl.Board.classic(np.int64(6), [3, 2]).box == (3, 2)
    assert sl.Puzzle(PUZZLE.board, iter(PUZZLE.givens), source=Path("a")) == PUZZLE
    assert sl.Puzzle(PUZZLE.board, np.array(PUZZLE.givens), source=7, prose=None) == PUZZLE
    assert sl.check(PUZZLE, np.array(digits(SMALL_SOLUTION))) is None
    assert list(sl.read(io.StringIO(SMALL))) == [PUZZLE]
    assert sl.crosscheck(SMALL, iter(["reference", "backtracking"])).verdict == "agree"
    assert len(sl.measure({SMALL}, sl.encodings.schemes.minimal, shaving=np.False_)) == 1
