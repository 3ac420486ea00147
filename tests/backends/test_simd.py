"""The batch path: the same answers and messages as the ordinary one, and checked just as hard."""

import io
import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import sudokulab as sl
from sudokulab.backends.handwritten.reference import Reference
from sudokulab.backends.handwritten.simd import lanes
from sudokulab.backends.handwritten.simd.search import BY_CELL
from sudokulab.core.array_checker import are_repeats, are_solutions
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.mask_arrays import masks_of

from helpers import (
    EASY,
    EASY_SOLUTION,
    HARD,
    SMALL,
    TWO_SOLUTIONS,
    TYPO,
    digits,
    python,
    random_givens,
)


def test_it_agrees_with_pysat_on_random_puzzles():
    givens = random_givens(1500, seed=1)
    ours = sl.solve_array(givens, limit=4, jobs=2)
    theirs = list(sl.solve_many(givens, "pysat", limit=4))
    assert ours.statuses.tolist() == [result.status for result in theirs]
    assert ours.counts.tolist() == [result.count for result in theirs]
    assert set(ours.statuses) == {"unique", "multiple", "unsolvable"}
    unique = np.flatnonzero(ours.statuses == "unique")
    assert ours.solutions[unique].tolist() == [list(theirs[index].solution) for index in unique]


def test_an_answer_does_not_depend_on_the_batch():
    givens = random_givens(200, seed=2)
    together = sl.solve_array(givens, limit=1).solutions
    assert (sl.solve_array(givens[::-1], limit=1, jobs=2).solutions == together[::-1]).all()
    assert [sl.solve(row, "simd", limit=1).solution or (0,) * 81 for row in givens[:20]] == list(
        map(tuple, together[:20])
    )


def test_arrays_of_any_shape_and_a_bad_row():
    grids = np.array([digits(EASY), [10] + [0] * 80, [257] + [0] * 80, digits(TYPO)]).reshape(
        4, 9, 9
    )
    result = sl.solve_array(grids)
    assert result.statuses.tolist() == ["unique", "invalid", "invalid", "unsolvable"]
    assert (tuple(result.solutions[0].ravel()), result.solutions[1:].any()) == (
        digits(EASY_SOLUTION),
        False,
    )
    assert sl.solve_array(np.zeros((0, 81), int)).counts.size == 0
    with pytest.raises(sl.InputError, match="shape"):
        sl.solve_array(digits(EASY))


def test_the_batch_method_takes_masks_of_any_layout_and_integer_type():
    masks = np.asfortranarray(masks_of([sl.parse(EASY), sl.parse(TYPO)]), np.int64)
    found = sl.backends.create("simd").batch_solutions(masks, sl.backends.BatchRun(2, None, None))
    owners, grids = map(np.concatenate, zip(*found, strict=True))
    assert (owners.tolist(), grids.tolist()) == ([0], [list(digits(EASY_SOLUTION))])


def test_a_timeout_costs_only_its_own_lane():
    result = sl.solve_array([digits(EASY), [0] * 81, digits(HARD)], limit=10**9, timeout=0.05)
    assert result.statuses.tolist() == ["unique", "multiple", "unique"]


LOOSE = ".................1.....2.3......3.....1.4......5....6..3......4.7..8...962...7..."


def marked(candidates_of):
    """A 9x9 with no givens, and pencil marks that follow from each digit of one solution."""
    return sl.Puzzle(sl.Board.classic(9), None, list(map(candidates_of, digits(EASY_SOLUTION))))


def tallies(puzzle, limit=10**30, timeout=None):
    (backend := sl.backends.create("simd")).prepare()
    return backend.tallies(puzzle, sl.backends.Run(limit, timeout))


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [
        (sl.parse(TYPO), 0),
        (sl.parse(HARD), 1),
        (sl.parse(TWO_SOLUTIONS), 2),
        (sl.parse(LOOSE), 283_581),
        (marked(lambda digit: [1, 2, 3, 4] if digit < 5 else [digit]), 1584),
        (
            marked(lambda digit: [d for d in range(1, 10) if (d - 1) // 3 == (digit - 1) // 3]),
            25272,
        ),
    ],
)
def test_tallies_add_up_to_the_count_and_each_shows_a_solution(puzzle, count):
    reported = list(tallies(puzzle))
    assert sum(found for found, _ in reported) == count
    assert all(found and sl.check(puzzle, grid) is None for found, grid in reported)


def test_tallies_keep_both_limits_and_refuse_other_boards():
    empty = sl.parse("." * 81)
    assert 50_000 <= sum(found for found, _ in tallies(empty, limit=50_000)) <= 50_032
    with pytest.raises(OutOfTimeError):
        list(tallies(empty, timeout=0.01))
    with pytest.raises(sl.RefusedError, match="only the classic 9x9"):
        next(tallies(sl.parse(SMALL)))


def test_shared_lanes_give_each_solution_once():
    puzzle = marked(lambda digit: [1, 2, 3, 4] if digit < 5 else [digit])
    alone, shared = (sl.solve(puzzle, "simd", limit=limit) for limit in (10_000, 10_001))
    assert (shared.stop, sorted(shared.solutions)) == ("exhausted", sorted(alone.solutions))
    assert shared.counters == alone.counters


def test_wide_open_pencil_marks_are_searched_by_cells_with_the_same_answers():
    random = Random(5)
    puzzles = [marked(lambda digit: {digit, *random.sample(range(1, 10), 4)}) for _ in range(40)]
    search = lanes.Search(masks_of(puzzles), 1)
    list(search.slices())
    assert set(search.tally[:, BY_CELL]) == {0, 1}
    ours, theirs = (sl.solve_many(puzzles, spec, limit=100) for spec in ("simd", "pysat"))
    for one, other in zip(ours, theirs, strict=True):
        assert (one.stop, set(one.solutions)) == ("exhausted", set(other.solutions))


@pytest.mark.parametrize("damage", ["/", ":", "-", "\n", "x", "\u00e9"])
@pytest.mark.filterwarnings("ignore:.*Only the first puzzle")
def test_a_long_file_is_read_as_its_lines_are(damage):
    odd = EASY[:40] + damage + EASY[41:]
    entries = list(sl.read(io.StringIO(f"{HARD}\n" * 600 + f"{odd}\n")))
    alone = list(sl.read(io.StringIO(f"{HARD}\n{odd}\n")))
    givens = [[getattr(entry, "givens", None) for entry in read] for read in (entries, alone)]
    assert givens[0] == [digits(HARD)] * 599 + givens[1]


def test_the_array_checker_agrees_with_the_plain_one():
    random, solution = np.random.default_rng(3), np.array(digits(EASY_SOLUTION), np.uint8)
    grids = np.tile(solution, (600, 1))
    for grid in grids[:200]:
        grid[random.integers(81)] = random.choice([0, 1, 5, 9, 10, 17, 33, 255])
    for grid in grids[200:400]:
        cells = random.integers(81, size=2)
        grid[cells] = grid[cells[::-1]]
    for grid in grids[400:]:
        grid[:] = grid.reshape(9, 9)[
            random.permutation(9) if random.random() < 0.5 else [0, 1, 2, 5, 4, 3, 6, 7, 8]
        ].ravel()
    for givens in (EASY, EASY[:27] + "." * 54, "." * 81):
        puzzle = sl.parse(givens)
        expected = [sl.check(puzzle, grid.tolist()) is None for grid in grids]
        assert are_solutions(np.tile(np.uint8(puzzle.givens), (600, 1)), grids).tolist() == expected
    assert are_repeats(
        np.array([0, 1, 1, 1]), np.stack([solution, solution, grids[-1] * 0, solution])
    ).tolist() == [False] * 3 + [True]


@pytest.mark.parametrize(
    "spoil", [lambda o, g: (o, g[:, ::-1]), lambda o, g: (np.tile(o, 2), np.tile(g, (2, 1)))]
)
def test_a_wrong_kernel_is_caught(cli, monkeypatch, spoil):
    lanes.prepare()
    slices = lanes.Search.slices
    monkeypatch.setattr(
        lanes.Search, "slices", lambda self: (spoil(*piece) for piece in slices(self))
    )
    done = cli("solve", EASY, "-b", "simd", "--format", "line")
    assert (done.code, done.out, "failed the checker" in done.err) == (3, "error\n", True)
    with pytest.raises(sl.WrongAnswerError):
        sl.solve_array([digits(EASY)])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_with_oddities_gives_what_the_ordinary_path_gives(cli, tmp_path, jobs):
    oddities = [
        "# note",
        "",
        EASY[:80],
        TYPO,
        "11" + "." * 79,
        SMALL,
        f"{EASY} # easy",
        "O" + EASY[1:],
        EASY.replace(".", "0"),
    ]
    lines = [line for oddity in oddities for line in [*[EASY] * 130, oddity]]
    (tmp_path / "p").write_text("\r\n".join(lines))
    arguments = ["solve", tmp_path / "p", "--format", "line"]
    assert cli(*arguments, "--jobs", jobs) == cli(*arguments, "-b", "pysat")
    backends = [record["backend"] for record in cli("solve", tmp_path / "p", "-f", "json").records]
    assert {name[:5] for name in backends} == {"simd", "pysat"}


def test_auto_chooses_by_the_size_of_the_batch():
    def chosen(puzzles, **options):
        return {result.backend.partition(":")[0] for result in sl.solve_many(puzzles, **options)}

    assert chosen([TWO_SOLUTIONS]) == {"backtracking"}
    assert chosen([EASY] * 20) == chosen([SMALL]) == chosen(["." * 81], limit=999) == {"pysat"}
    assert chosen([EASY], backend=sl.backends.create("auto")) == {"backtracking"}
    assert chosen(iter([sl.parse(EASY)] * 1000)) == {"simd"}


def test_a_long_pipe_turns_to_simd():
    command = [sys.executable, "-m", "sudokulab", "solve", "-", "--format", "json"]
    done = subprocess.run(command, input=f"# many\n{EASY}\n" * 1100, capture_output=True, text=True)
    assert ['"backend": "simd"' in line for line in done.stdout.splitlines()] == [False] * 999 + [
        True
    ] * 101


def test_without_numba_auto_works_and_simd_says_why_not():
    done = python(
        "import sys; sys.modules['numba'] = None; import sudokulab as sl\n"
        f"print(*{{it.status for it in sl.solve_many([sl.parse('{EASY}')] * 1000)}})\n"
        f"print(sl.solve('{EASY}', 'simd').message)"
    )
    assert done.stdout == "unique\nsimd needs Numba, which cannot be imported here.\n"


def test_the_conformance_suite_on_a_generic_processor(request, tmp_path):
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    code = (
        "import sudokulab as sl; from sudokulab.backends.handwritten.simd.vector import LANES\n"
        f"print(sl.solve('{EASY}', 'simd'), LANES)"
    )
    first, second = python(code, env=environment), python(code, env=environment)
    assert (first.stdout, first.stderr.count("\n"), second.stderr) == ("unique 8\n", 1, "")
    suite = [
        sys.executable,
        "-m",
        "pytest",
        request.path.with_name("test_conformance.py"),
        "-k",
        "simd",
    ]
    done = subprocess.run(
        [*suite, "-p", "no:cacheprovider"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_it_works_where_no_cache_can_be_written():
    done = python(
        "import numba.core.caching as caching, sudokulab as sl\n"
        "def refuse(self): raise PermissionError\n"
        "caching._CacheLocator.ensure_cache_path = refuse\n"
        f"print(sl.solve('{EASY}', 'dlx'))"
    )
    assert (done.stdout, done.stderr.startswith("Compiling dlx")) == ("unique\n", True)


class Batching(Reference):
    """It notes the size of each batch, and solves it as `solve_array` would."""

    name = "batching"

    def batch_solutions(self, masks, run):
        givens = np.where(masks == 0b111111111, 0, np.log2(masks) + 1)
        answers = sl.solve_array(givens, limit=1)
        run.counters = {"size": np.full(len(masks), len(masks))}
        yield np.flatnonzero(answers.counts), answers.solutions[answers.counts > 0]


def test_any_backend_may_offer_a_batch_method():
    results = list(sl.solve_many([EASY, TYPO, HARD, SMALL, EASY], Batching(), limit=1))
    assert [(result.backend, result.status, result.counters.get("size")) for result in results] == [
        ("batching", "solved", 3),
        ("batching", "unsolvable", 3),
        ("batching", "solved", 3),
        ("batching", "solved", None),
        ("batching", "solved", 1),
    ]


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (lambda: 1 / 0, "crash"),
        (lambda: ([5], [digits(EASY_SOLUTION)]), "crash"),
        (lambda: ([True], [digits(EASY_SOLUTION)]), "crash"),
        (lambda: ([0], [[digit + 256 for digit in digits(EASY_SOLUTION)]]), "rejected"),
        (lambda: sl.backends.Run(timeout=-1).check_time(), "timeout"),
        (lambda: ([0, 0], [digits(EASY_SOLUTION)]), "crash"),
        (lambda: ([0], [digits(EASY_SOLUTION)[::-1]]), "rejected"),
    ],
)
def test_a_batch_method_that_goes_wrong_costs_its_batch_alone(answer, stop):
    kind = type("Wrong", (Reference,), {"batch_solutions": lambda *_: iter([answer()])})
    assert [result.stop for result in sl.solve_many([EASY, SMALL], kind())] == [stop, "exhausted"]


def test_a_batch_methods_report_is_taken_as_meant():
    class Loose(Reference):
        def batch_solutions(self, masks, run):
            run.timed_out = [0, 0, 1]
            yield [0, 1, 1], [digits(EASY_SOLUTION), *sl.solve(TWO_SOLUTIONS).solutions]

    results = list(sl.solve_many([EASY, TWO_SOLUTIONS, EASY], Loose(), limit=1))
    assert [(result.status, result.count) for result in results] == [("solved", 1)] * 2 + [
        ("timeout", 0)
    ]


def test_a_subclass_that_redefines_solutions_does_not_inherit_the_batch_method():
    class Mine(Batching):
        def solutions(self, puzzle, run):
            raise sl.RefusedError("Mine ran.")

    assert sl.solve(EASY, Mine()).message == "Mine ran."
