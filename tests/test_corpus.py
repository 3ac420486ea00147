"""Checks on public collections. Set SUDOKULAB_CORPUS to their folder; see docs/development.md."""

import json
from itertools import islice

import pytest

import sudokulab as sl
from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import SUBSETS

from helpers import digits, needs

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize(
    "spec",
    [
        "pysat",
        "pysat:solver=glucose4,scheme=triad",
        "pysat:solver=minicard,amo=native",
        "pysat:variables=order",
        "pysat:variables=log",
        "cpsat",
        "cpsat:model=dual",
        "reference",
        "dlx",
        "simd",
        "backtracking:order=mrv+degree,propagate=subsets",
        "backtracking:propagate=domain",
    ],
)
def test_known_counts(corpus, spec):
    file = corpus / "classic" / "known_counts.txt"
    lines = [line.split(":") for line in file.read_text().split()]
    for fields, result in zip(lines, sl.solve_many(sl.read(file), spec, limit=1000), strict=True):
        assert (result.count, result.exhausted) == (int(fields[1]), True)
        assert result.count != 1 or result.solution == digits(fields[2])


COUNTS = {
    "euler96.txt": 50,
    "kaggle.csv": 4,
    "forum_database.txt": 375,
    "medium.opensudoku": 100,
    "lines_with_comments.txt": 669,
    "4x4_tab_separated.csv": 288,
    "mixed_sizes.txt": 11,
    "one_clash.sdm": 10,
    "qqwing_compact.txt": 3,
    "qqwing_readable.txt": 3,
    "qqwing_with_solutions.csv": 3,
}
UNSOLVABLE = {"filled_with_clash.sdk": 1, "one_clash.sdm": 1}


def test_every_sample_of_a_format(corpus):
    for file in (corpus / "formats").iterdir():
        puzzles = [entry for entry in sl.read(file) if isinstance(entry, sl.Puzzle)]
        assert len(puzzles) == COUNTS.get(file.name, 1), file.name
        statuses = [result.status for result in sl.solve_many(puzzles[:60], limit=1)]
        assert statuses.count("unsolvable") == UNSOLVABLE.get(file.name, 0), file.name


TECHNIQUES = {
    "0000": "naked single",
    "0002": "hidden single",
    "0003": "naked single",
    "0100": "locked candidates",
    "0101": "locked candidates",
    "0110": "naked pair",
    "0111": "naked triple",
    **{f"020{n}": f"naked {name}" for n, name in enumerate(["pair", "triple", "quad"])},
    **{f"021{n}": f"hidden {name}" for n, name in enumerate(["pair", "triple", "quad"])},
}


def test_the_techniques_on_hodokus_cases(corpus):
    def pairs(text):
        return {((int(r) - 1) * 9 + int(c) - 1, int(digit)) for digit, r, c in text.split()}

    lines = (corpus / "techniques" / "hodoku_reglib.txt").read_text("latin-1").splitlines()
    cases = [line.split(":")[1:7] for line in lines if line[:1] == ":" and line[1:5] in TECHNIQUES]
    assert len(cases) == 348
    for code, used, givens, deleted, eliminated, placed in cases:
        marks = Marks(sl.parse(givens.replace("+", "")))
        for cell, digit in pairs(deleted):
            marks.eliminate(cell, digit)
        steps = SUBSETS[TECHNIQUES[code[:4]]](marks)
        found = [(step.digits, set(step.eliminations), set(step.placements)) for step in steps]
        assert (digits(used), pairs(eliminated), pairs(placed)) in found, (code, givens)


def test_propagation_strength_on_top1465(corpus):
    measured = sl.measure(sl.read(corpus / "classic" / "top1465.txt"), ["triad", "triad_count"])
    assert [row.solved for row in measured] == [60, 116]


@pytest.mark.parametrize(
    "spec", ["pysat", "pysat:variables=order", "pysat:variables=log", "cpsat", "reference"]
)
def test_the_fpuzzles_from_file_and_link(corpus, spec):
    for line in (corpus / "variants" / "fpuzzles_answers.jsonl").read_text().splitlines():
        answer = json.loads(line)
        (puzzle,) = sl.read(corpus / "variants" / answer["file"])
        assert sl.parse(answer["link"]) == puzzle
        assert set(sl.parse(sl.write(puzzle, "fpuzzles")).board.rules) == set(puzzle.board.rules)
        if spec != "reference" or puzzle.board.side < 9:
            result = sl.solve(puzzle, spec, timeout=30)
            assert (result.status, result.solution) == ("unique", tuple(answer["solution"])), (
                answer["file"]
            )


def test_the_iss_puzzles_have_their_published_answers_or_are_refused(corpus):
    puzzles = [
        entry
        for entry in sl.read(corpus / "variants" / "iss.jsonl")
        if isinstance(entry, sl.Puzzle)
    ]
    assert len(puzzles) >= 285
    for result in sl.solve_many(puzzles, timeout=120):
        published, puzzle = result.meta, result.puzzle
        assert result.status == published["status"], published["name"]
        if result.status == "unique" and (written := published["solution"]):
            values = [int(mark) if mark.isdigit() else ord(mark) - ord("A") + 1 for mark in written]
            found = [int(puzzle.symbol(digit)) for digit in result.solution]
            assert found[: len(values)] == values, published["name"]


def test_the_grids_stored_in_sudokumaker_links_pass_the_checker(corpus):
    entries = sl.read(corpus / "variants" / "sudokumaker.jsonl", column="link")
    puzzles = [entry for entry in entries if isinstance(entry, sl.Puzzle)]
    assert len(puzzles) >= 60
    for puzzle in puzzles:
        grid = [value + 1 - int(puzzle.symbol(1)) for value in puzzle.meta["stored"] or ()]
        assert not grid or sl.check(puzzle, grid) is None


@pytest.mark.parametrize("spec", ["pysat", "cpsat", "dlx"])
def test_the_multigrids_have_their_published_solutions(corpus, spec):
    path = corpus / "variants" / "multigrid.jsonl"
    rows = (json.loads(line)["solution"] for line in path.read_text().splitlines())
    published = [("unique", digits("".join(row).replace(" ", ""))) for row in rows]
    assert [
        (result.status, result.solution) for result in sl.solve_many(sl.read(path), spec)
    ] == published


def test_no_explanation_of_the_fpuzzles_removes_a_true_digit(corpus):
    puzzles = sl.read(corpus / "variants" / "fpuzzles")
    explanations = [sl.explain(puzzle, timeout=None) for puzzle in puzzles]
    for explanation in explanations:
        assert all(
            explanation.result.solution[c] != d
            for step in explanation.steps
            for c, d in step.eliminations
        )
    assert (
        sum(bool(explanation.steps) and not explanation.guesses for explanation in explanations)
        == 35
    )


def test_the_hard_killers_are_unique(corpus):
    results = sl.solve_many(sl.read(corpus / "variants" / "hard_killers"))
    assert [result.status for result in results] == ["unique"] * 42


@pytest.mark.parametrize("spec", ["mip", "mip:solver=highs", "smt", "minizinc"])
def test_no_paradigm_is_wrong_on_the_fpuzzles(corpus, spec):
    lines = (corpus / "variants" / "fpuzzles_answers.jsonl").read_text().splitlines()
    answers = list(map(json.loads, lines))
    results = list(sl.solve_many([answer["link"] for answer in answers], spec, timeout=5))
    for answer, result in zip(answers, results, strict=True):
        assert result.stop in ("exhausted", "timeout"), answer["file"]
        assert result.solutions == (tuple(answer["solution"]),) or result.status == "timeout"
    assert sum(result.exhausted for result in results) > 20


@needs("minizinc")
def test_every_paradigm_agrees_on_top1465(corpus):
    puzzles = islice(sl.read(corpus / "classic" / "top1465.txt"), 100)
    specs = ["pysat", "cpsat", "mip", "smt", "minizinc", "reference"]
    assert [check.status for check in sl.crosscheck_many(puzzles, specs)] == ["unique"] * 100


@needs("minizinc")
@pytest.mark.parametrize("level", ["bounds", "domain"])
def test_gecode_needs_no_search_just_where_measure_needs_none(corpus, level):
    puzzles = list(islice(sl.read(corpus / "classic" / "17_clue.txt"), 500))
    results = sl.solve_many(puzzles, f"minizinc:consistency={level}")
    by_gecode = [result.counters["nodes"] == 1 for result in results]
    assert by_gecode == [
        sl.measure([puzzle], consistency=level)[0].solved == 1 for puzzle in puzzles
    ]
    assert 0 < sum(by_gecode) < 500


def test_each_record_of_the_setters_is_one_puzzle(corpus):
    path = corpus / "variants" / "setters.jsonl"
    names = [json.loads(line)["name"] for line in path.read_text().splitlines()]
    assert [(type(entry), entry.meta["name"]) for entry in sl.read(path)] == [
        (sl.Puzzle, name) for name in names
    ]
