import hashlib
import io
import os
import shlex
import shutil
import subprocess
from collections import Counter
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import pytest

import sudokulab as sl
from sudokulab import rules

from helpers import COMMAND, all_4x4_grids, solutions_4x4

DIAGONALS = sl.Board.classic(6).with_rules(rules.Diagonal(), rules.AntiDiagonal())
LAYOUT = "aaabbb aacbbb accccd eecddd eeefdd efffff"
JIGSAW = sl.Board.classic(6).with_regions(LAYOUT)
PARTNERS = {
    "rotational": lambda side, cell: side * side - 1 - cell,
    "mirror": lambda side, cell: cell // side * side + side - 1 - cell % side,
}


def made(size=None, count=1, seed=1, **options):
    return list(sl.generate(size, count=count, seed=seed, **options))


def statuses(puzzles, backend="pysat"):
    return {result.status for result in sl.solve_many(puzzles, backend)}


def each_cleared(puzzle, partner=lambda side, cell: cell):
    side = puzzle.board.side
    return [puzzle.with_givens({c: 0, partner(side, c): 0}) for c in puzzle.given_cells]


def level_of(puzzle):
    for level in ("singles", "subsets"):
        events = sl.trace(puzzle, f"backtracking:propagate={level}")
        if not any(isinstance(event, sl.events.Guess) for event in events):
            return level
    return "search"


@pytest.mark.parametrize(
    "board",
    [
        *(sl.Board.classic(side) for side in (4, 6, 7, 8, 9, 12)),
        sl.Board.classic(6, (3, 2)),
        DIAGONALS,
        JIGSAW,
        sl.Board.classic(6).with_rules(rules.AntiKnight(), rules.Thermometer("r1c1 r1c2 r1c3")),
    ],
    ids=repr,
)
def test_puzzles_are_unique_and_minimal(board):
    puzzles = made(board=board, count=2)
    assert [puzzle.board for puzzle in puzzles] == [board, board]
    assert puzzles[0] != puzzles[1]
    assert statuses(puzzles, "reference" if board.side <= 9 else "dlx") == {"unique"}
    assert statuses(fewer for puzzle in puzzles for fewer in each_cleared(puzzle)) == {"multiple"}


def test_small_puzzles_against_brute_force():
    for puzzle in made(4, 30):
        assert len(solutions_4x4(puzzle)) == 1
        assert all(len(solutions_4x4(fewer)) > 1 for fewer in each_cleared(puzzle))


@pytest.mark.skipif(not shutil.which("qqwing"), reason="qqwing is not installed")
def test_qqwing_counts_a_thousand_as_unique(cli):
    lines = cli("generate", "--count", 1000, "--seed", 5).out
    command = ["qqwing", "--solve", "--count-solutions", "--nosolution"]
    said = subprocess.run(command, input=lines, capture_output=True, text=True).stdout
    assert Counter(said.splitlines()) == {"The solution to the puzzle is unique.": 1000}
    assert len(set(lines.split())) == 1000


@pytest.mark.parametrize("symmetry", PARTNERS)
@pytest.mark.parametrize("size", [6, 9])
def test_symmetric_puzzles_can_spare_no_pair(size, symmetry):
    partner = PARTNERS[symmetry]
    for puzzle in made(size, 3, symmetry=symmetry):
        assert {partner(size, cell) for cell in puzzle.given_cells} == set(puzzle.given_cells)
        assert statuses([puzzle]) == {"unique"}
        assert statuses(each_cleared(puzzle, partner)) == {"multiple"}


@pytest.mark.parametrize("level", ["singles", "subsets", "search"])
@pytest.mark.parametrize(("size", "minimal"), [(9, True), (10, True), (9, False), (16, False)])
def test_the_level_is_the_weakest_that_solves(size, minimal, level):
    puzzles = made(size, 3 if size == 9 else 1, level=level, minimal=minimal)
    assert set(map(level_of, puzzles)) == {level}
    if minimal:
        assert statuses(each_cleared(puzzles[0])) == {"multiple"}


@pytest.mark.parametrize("symmetry", [None, *PARTNERS])
@pytest.mark.parametrize(("size", "givens"), [(9, 27), (9, 28), (9, 81), (6, 14), (4, 4)])
def test_the_number_of_givens_is_exact(size, givens, symmetry):
    puzzles = made(size, 3, givens=givens, symmetry=symmetry)
    assert {len(puzzle.given_cells) for puzzle in puzzles} == {givens}
    assert statuses(puzzles) == {"unique"}


def test_minimal_with_a_number_of_givens():
    (puzzle,) = made(givens=26, minimal=True)
    assert (len(puzzle.given_cells), statuses(each_cleared(puzzle))) == (26, {"multiple"})


def test_a_puzzle_that_ran_out_of_budget_says_so(cli):
    with pytest.warns(UserWarning, match="may not be minimal"):
        (puzzle,) = made(16, budget=5)
    assert statuses([puzzle]) == {"unique"}
    assert "unique" in statuses(each_cleared(puzzle))
    done = cli("generate", "--size", 16, "--seed", 1, "--budget", 5, "--format", "json")
    assert (done.code, done.records[0]["minimal"]) == (0, False)
    assert "1 puzzle may not be minimal" in done.err
    with pytest.raises(sl.RefusedError, match="ran out of steps"):
        made(16, budget=5, minimal=True)


@pytest.mark.parametrize(("size", "fill"), [(9, 0.3), (9, 0), (7, 0.5), (25, 0.45), (100, 1)])
def test_a_share_of_a_full_grid(cli, size, fill):
    done = cli("generate", "--size", size, "--fill", fill, "--seed", 1, "--format", "json")
    puzzle, (record,) = sl.parse(done.out), done.records
    assert len(puzzle.given_cells) == round(fill * size * size)
    assert sl.check(puzzle, record["solution"]) is None


def test_a_sweep_has_a_count_of_each_share_from_grids_of_its_own(cli):
    lines = cli("generate", "--fill", "0.2/0.5/1", "--count", 2, "--seed", 4).lines
    assert [81 - line.count(".") for line in lines] == [16, 16, 40, 40, 81, 81]
    assert list(map(sl.parse, lines)) == made(count=2, seed=4, fill=[0.2, 0.5, 1])
    assert sl.parse(lines[2]) == made(seed=5, fill=0.5)[0]
    assert sl.check(sl.parse(lines[0]), sl.parse(lines[4]).givens) is not None
    for bad in ("0.2/", "0.2/45", "a"):
        done = cli("generate", "--fill", bad, "--seed", 1)
        assert (done.code, done.out, "share" in done.err) == (2, "", True)


def test_every_small_grid_is_about_as_likely():
    counts = Counter(puzzle.givens for puzzle in made(4, 288 * 30, fill=1))
    assert set(counts) == set(all_4x4_grids())
    assert sum((n - 30) ** 2 / 30 for n in counts.values()) < 380  # chi-squared on 287


@pytest.mark.parametrize("size", [9, 11, 25])
def test_full_grids_are_no_pattern_relabelled(size):
    """Relabelling and shuffling keep the cycles between two rows, and a pattern has few kinds."""

    def cycle_through_first_column(upper, lower):
        digit, length = lower[0], 1
        while digit != upper[0]:
            digit, length = lower[upper.index(digit)], length + 1
        return length

    pairs = (
        pair
        for puzzle in made(size, 3, fill=1)
        for pair in combinations(np.reshape(puzzle.givens, (size, size)).tolist(), 2)
    )
    assert {cycle_through_first_column(*pair) for pair in pairs} == {*range(2, size - 1), size}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": 4},
        {"board": DIAGONALS},
        {"size": 6, "killer": True},
        {"size": 16, "budget": 20},
    ],
    ids=str,
)
def test_near_misses_have_no_solution_and_no_clash(options):
    for result in sl.solve_many(made(count=3, unsolvable=True, **options), "pysat"):
        assert (result.status, result.message) == ("unsolvable", "")


@pytest.mark.parametrize(
    "options",
    [{"board": sl.Board.classic(6).with_rules(rules.AntiKnight())}, {"size": 6, "killer": True}],
    ids=["anti-knight", "killer"],
)
def test_a_near_miss_leaves_each_cell_a_digit_that_every_rule_allows(options):
    for puzzle in made(count=12, unsolvable=True, givens=12, **options):
        for cell in set(puzzle.board.cells) - set(puzzle.given_cells):
            tries = (puzzle.with_givens({cell: digit}).givens for digit in puzzle.board.digits)
            assert any(
                all(rule.allows([attempt[c] for c in cells]) for rule, cells in puzzle.board.scopes)
                for attempt in tries
            )


def test_no_puzzle_comes_twice():
    (killer,) = made(4, killer=True)
    assert made(board=killer.board) == [killer]
    with pytest.raises(sl.RefusedError, match=r"Puzzle 2 .* repeated an earlier puzzle"):
        made(board=killer.board, count=2, budget=1)


def test_near_misses_keep_the_other_options():
    for puzzle in made(count=3, unsolvable=True, givens=28, symmetry="mirror", level="search"):
        mirrored = {PARTNERS["mirror"](9, cell) for cell in puzzle.given_cells}
        assert (len(mirrored), mirrored) == (28, set(puzzle.given_cells))
        assert (level_of(puzzle), statuses([puzzle])) == ("search", {"unsolvable"})


@pytest.mark.parametrize(("size", "symmetry"), [(4, None), (6, "mirror"), (9, "rotational")])
def test_killers_need_no_givens(size, symmetry):
    (puzzle,) = made(size, killer=True, symmetry=symmetry)
    cages = {frozenset(cells) for rule, cells in puzzle.board.scopes if type(rule) is rules.Cage}
    assert sorted(cell for cage in cages for cell in cage) == list(puzzle.board.cells)
    assert len(cages) < size * size / 2
    assert (puzzle.given_cells, statuses([puzzle], "cpsat")) == ([], {"unique"})
    if symmetry:
        assert {frozenset(PARTNERS[symmetry](size, c) for c in cage) for cage in cages} == cages


@pytest.mark.parametrize(
    ("options", "digest"),
    [
        ("--count 100", "6c717d0cbfb8"),
        ("--size 6 --killer --count 2", "c949930ce8d4"),
        ("--size 16 --budget 20", "c6f6e600fe69"),
        ("--rule anti-knight --unsolvable", "6cde250c8393"),
    ],
)
def test_a_seed_gives_the_same_on_every_machine(cli, options, digest):
    """A change to these is a change to what users have published. It belongs to a new release."""
    out = cli("generate", "--seed", 7, *options.split()).out
    assert hashlib.sha256(out.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("options", ["--count 150 --givens 23", "--size 6 --killer --count 4"])
def test_jobs_and_the_process_change_nothing(cli, options):
    arguments = ["generate", "--seed", "3", *options.split()]
    environment = os.environ | {"PYTHONHASHSEED": "5"}
    apart = subprocess.check_output(
        [*COMMAND, *arguments, "--jobs", "2"], env=environment, text=True
    )
    assert apart == cli(*arguments).out != ""


def test_a_longer_run_starts_with_a_shorter_one_and_is_lazy():
    assert list(islice(sl.generate(count=10**12, seed=1), 40)) == made(count=40)
    assert made(seed=2) != made(seed=1) != made(seed=-1)


def test_a_chosen_seed_is_shown(cli):
    first = cli("generate")
    again = cli("generate", "--seed", first.err.split()[3].strip("."))
    assert (again.out, again.err) == (first.out, "")
    (puzzle,) = sl.generate()
    assert made(seed=int(puzzle.source.split()[1].strip(","))) == [puzzle]


@pytest.mark.parametrize("form", ["line", "grid", "json", "csv", "fpuzzles"])
@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([], {}),
        (["--size", 4, "--unsolvable"], {"size": 4, "unsolvable": True}),
        (["--size", 6, "--rule", "diagonals"], {"board": DIAGONALS}),
        (["--regions", LAYOUT], {"board": JIGSAW}),
        (["--board", sl.write(sl.Puzzle(JIGSAW), "json")], {"board": JIGSAW}),
    ],
)
def test_every_format_reads_back(cli, form, arguments, options):
    out = cli("generate", "--count", 4, "--seed", 1, "--format", form, *arguments).out
    assert list(sl.read(io.BytesIO(out.encode()))) == made(count=4, **options)


@pytest.mark.parametrize(
    "data",
    [
        LAYOUT.replace(" ", "\r\n").encode("utf-16"),
        ("sep=;\n" + "\n".join(map(";".join, LAYOUT.split()))).encode("utf-8-sig"),
        ("# my jigsaw\n" + "\n".join(f"| {' '.join(row)} |" for row in LAYOUT.split())).encode(),
        str([[ord(label) - 90 for label in row] for row in LAYOUT.split()]).encode(),
    ],
    ids=["utf-16", "semicolons", "drawn", "lists"],
)
def test_a_layout_as_people_save_it(cli, tmp_path, data):
    (tmp_path / "layout").write_bytes(data)
    assert sl.parse(cli("generate", "--regions", tmp_path / "layout").out).board == JIGSAW


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("--givens 16", 2, "at least 17"),
        ("--size 16 --givens 14", 2, "at least 15"),
        ("--givens 82", 2, "from 0 to 81"),
        ("--size 6 --givens 15 --symmetry mirror", 2, "even"),
        ("--givens 17 --unsolvable", 2, "18 givens or more"),
        ("--fill 45", 2, "as in 0.45"),
        ("--fill nan", 2, "as in 0.45"),
        ("--fill 0.4 --level search", 2, "does not go with level"),
        ("--level hard", 2, "singles, subsets, search"),
        ("--symmetry mirrored", 2, "Did you mean 'mirror'"),
        ("--rule antiknigt", 2, "Did you mean 'anti-knight'"),
        ("--size 9 --box 2x3", 2, "do not fit"),
        ("--size 401", 2, "limit"),
        ("--size 1", 2, "smallest"),
        ("--count 0", 2, "at least 1"),
        ("--regions missing.txt", 2, "missing.txt: No such file"),
        ("--regions aaabcabbccdbcddc", 2, "5 of 'c', 4 of 'a', 4 of 'b', 3 of 'd'"),
        ("--size 4 --rule anti-king", 2, "No grid keeps all the rules"),
        ("--size 4 --rule anti-king --jobs 2", 2, "No grid keeps all the rules"),
        ("--givens 17 --budget 1", 1, "more givens than 17"),
        ("--grids samurai --givens 20", 1, "samurai left more than 31 in every trial"),
        ("--grids butterfly --givens 10 --symmetry mirror", 1, "out of reach"),
        ("--size 12 --rule diagonals --givens 15", 1, "15 givens are out of reach"),
        ("--size 100 --givens 2000", 1, "leaves well over 3,000"),
        ("--size 4 --level search --budget 1", 1, "most had another level"),
    ],
)
def test_what_cannot_be_met_gets_a_message(cli, arguments, code, words):
    done = cli("generate", "--seed", 1, *arguments.split())
    assert (done.code, done.out) == (code, "")
    assert words in done.err


def test_a_number_of_givens_that_takes_many_attempts_is_still_reached():
    (puzzle,) = sl.generate(6, seed=1, givens=8)
    assert len(puzzle.given_cells) == 8


@pytest.mark.parametrize(
    "path", sorted(Path(sl.__file__).parent.glob("comparison/suite/*")), ids=lambda path: path.name
)
def test_the_suite_is_what_its_commands_give(cli, path):
    command, first, *_ = path.read_text().splitlines()
    if "make_suite.py" in command:  # These were chosen from a million.
        assert statuses(each_cleared(sl.parse(first))) == {"multiple"}
    else:
        assert cli(*shlex.split(command)[2:], "--count", 1).lines == [first]
