"""The textbook search, the techniques, dancing links and traces."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab.backends import dancing_links
from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import SUBSETS, DeadEndError, deduce
from sudokulab.encodings import exact_cover
from sudokulab.events import Backtrack, Cover, Eliminate, Guess, Place, Solved

from helpers import EASY, EASY_SOLUTION, HARD, HARD_SOLUTION, digits, python, thinned

TEXTBOOK = "backtracking:order=first,propagate=none"


def placements(puzzle, spec):
    events = sl.trace(puzzle, spec)
    return [(event.cell, event.digit) for event in events if isinstance(event, Place | Guess)]


def test_the_textbook_order_on_a_small_puzzle():
    """Worked out from the rules, for the rows ..34 / .4.. / .... / 1... of a 4x4."""
    expected = [(0, 2), (1, 1), (4, 3)]  # Each is the only digit that fits.
    expected += [(6, 1), (7, 2), (8, 4)]  # r2c3 could also be 2.
    expected += [(9, 2)]  # Now nothing fits r3c3: 1 and 3 are above it, 2 and 4 beside it.
    expected += [(9, 3), (10, 2), (11, 1), (13, 2), (14, 4), (15, 3)]
    assert placements("..34.4......1...", TEXTBOOK) == expected


def textbook(grid, log):
    """The recursive algorithm as the books print it."""
    if 0 not in grid:
        return True
    cell = grid.index(0)
    row, column = divmod(cell, 9)
    box = [
        grid[(row // 3 * 3 + r) * 9 + column // 3 * 3 + c] for r, c in product(range(3), repeat=2)
    ]
    for digit in range(1, 10):
        if digit not in grid[row * 9 : row * 9 + 9] + grid[column::9] + box:
            grid[cell] = digit
            log.append((cell, digit))
            if textbook(grid, log):
                return True
            grid[cell] = 0
    return False


def test_the_textbook_setting_is_the_textbook_algorithm():
    log = []
    assert textbook(list(digits(EASY)), log)
    assert placements(EASY, TEXTBOOK) == log
    assert sl.solve(EASY, TEXTBOOK, limit=1).counters["nodes"] == len(log) + 1 == 4209


@pytest.mark.parametrize("order", ["first", "mrv", "degree", "mrv+degree"])
@given(seed=st.integers(0, 1000))
def test_which_cell_each_order_takes(order, seed):
    puzzle = thinned(3, 3, 0.3, seed)
    givens, units = puzzle.givens, puzzle.board.units

    def rank(cell):
        peers = {peer for unit in units if cell in unit for peer in unit}
        left = len(set(range(1, 10)) - {givens[peer] for peer in peers})
        degree = sum(not givens[peer] for peer in peers)
        return {"first": 0, "mrv": left, "degree": -degree, "mrv+degree": (left, -degree)}[order]

    event = next(sl.trace(puzzle, f"backtracking:order={order},propagate=none"))
    assert event.cell == min((cell for cell in range(81) if not givens[cell]), key=rank)


def test_no_board_reaches_the_recursion_limit():
    done = python(
        "import sys, sudokulab as sl; events = sl.trace('.' * 256); sys.setrecursionlimit(40)\n"
        "print(max(getattr(event, 'depth', 0) for event in events))"
    )
    assert int(done.stdout) > 100


@pytest.mark.parametrize(
    "spec", ["backtracking", "backtracking:propagate=subsets", "backtracking:propagate=none", "dlx"]
)
def test_a_trace_replays_to_the_solution_and_matches_the_counters(spec):
    grid, before, kinds = list(digits(HARD)), {}, Counter()
    depth = 0
    for event in sl.trace(HARD, spec):
        kinds[type(event)] += 1
        if isinstance(event, Guess):
            if event.depth > depth:
                before[event.depth] = grid
            grid, depth = list(before[event.depth]), event.depth
        if isinstance(event, Guess | Place):
            assert not grid[event.cell]
            grid[event.cell] = event.digit
        if isinstance(event, Backtrack):
            assert event.depth == depth
    assert event == Solved(tuple(grid)) == Solved(digits(HARD_SOLUTION))
    counters = sl.solve(HARD, spec, limit=1).counters
    assert (kinds[Guess], kinds[Backtrack]) == (counters["guesses"], counters["backtracks"])
    assert (Cover in kinds, Eliminate in kinds) == (spec == "dlx", "subsets" in spec)


def test_counters_mean_the_same_everywhere():
    expected = {"nodes": 1, "guesses": 0, "backtracks": 0}
    assert (
        sl.solve(EASY, "backtracking").counters == sl.solve(EASY, "reference").counters == expected
    )
    assert sl.solve(EASY, "dlx").counters == expected | {"nodes": 52}
    assert sl.solve(HARD, "backtracking").counters == sl.solve(HARD, "reference").counters


def test_only_some_backends_keep_a_trace():
    with pytest.raises(sl.RefusedError, match="pysat keeps no trace"):
        sl.trace(EASY, "pysat")


@given(box=st.sampled_from([(2, 3), (2, 4), (3, 3)]), seed=st.integers(0, 10**6))
def test_no_step_removes_a_digit_that_any_solution_uses(box, seed):
    puzzle = thinned(*box, 0.38, seed)
    result = sl.solve(puzzle, "dlx", limit=3000)
    used = {pair for grid in result.solutions for pair in enumerate(grid)}
    marks = Marks(puzzle)
    steps = [step for technique in SUBSETS.values() for step in technique(marks)]
    for step in steps + list(deduce(marks, SUBSETS, lambda: None)):
        assert used.isdisjoint(step.eliminations)
        assert all(grid[cell] == d for cell, d in step.placements for grid in result.solutions)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_each_subset_is_found(size):
    name, inside = {2: "pair", 3: "triple", 4: "quad"}[size], set(range(1, size + 1))
    every, cells = set(range(1, 10)), [0, 3, 6, 7][:size]
    naked = [inside if cell in cells else every for cell in range(81)]
    hidden = [every - inside if cell < 9 and cell not in cells else every for cell in range(81)]
    (step,) = SUBSETS[f"naked {name}"](Marks(sl.Puzzle(sl.Board.classic(9), None, naked)))
    assert set(step.eliminations) == set(product(set(range(9)) - set(cells), inside))
    (step,) = SUBSETS[f"hidden {name}"](Marks(sl.Puzzle(sl.Board.classic(9), None, hidden)))
    assert set(step.eliminations) == set(product(cells, every - inside))


def test_locked_candidates():
    marks = Marks(sl.parse("." * 9 + "123......456......" + "." * 54))
    steps = [step for step in SUBSETS["locked candidates"](marks) if step.digits == (7,)]
    assert [(step.units, step.eliminations) for step in steps] == [
        (("box 1", "row 1"), tuple((cell, 7) for cell in range(3, 9)))
    ]


def test_a_digit_with_no_place_is_a_dead_end():
    marks = Marks(sl.Puzzle(sl.Board.classic(4), None, [[1, 2, 3]] * 16))
    with pytest.raises(DeadEndError):
        list(deduce(marks, SUBSETS, lambda: None))


@pytest.mark.parametrize(("size", "count"), [(1, 1), (3, 0), (6, 4), (8, 92)])
def test_queens(size, count):
    squares = list(product(range(size), repeat=2))
    rows = [[("rank", r), ("file", c), ("up", r + c), ("down", r - c)] for r, c in squares]
    diagonals = {column for row in rows for column in row[2:]}
    found = list(dancing_links.solve(rows, secondary=diagonals))
    assert len(found) == len(set(map(tuple, found))) == count


@given(st.lists(st.sets(st.integers(0, 5), min_size=1), max_size=8))
def test_exact_cover_against_brute_force(sets):
    rows = [sorted(members) for members in sets if min(members) < 4]
    expected = []
    for mask in range(1 << len(rows)):
        chosen = [index for index in range(len(rows)) if mask >> index & 1]
        covered = Counter(column for index in chosen for column in rows[index])
        if all(covered[item] == 1 for item in range(4)) and max(covered[4], covered[5]) < 2:
            expected.append(chosen)
    assert sorted(dancing_links.solve(rows, range(4), [4, 5])) == sorted(expected)


@pytest.mark.parametrize("arguments", [([[1, 1]],), ([[1, 2]], [1]), ([[1]], [1], [1])])
def test_a_malformed_cover_is_refused(arguments):
    with pytest.raises(sl.UsageError):
        dancing_links.solve(*arguments)


def test_the_translation_is_usable_alone():
    empty = exact_cover.encode(sl.parse("." * 81))
    assert (len(empty.rows), len(empty.primary), empty.secondary) == (729, 324, [])
    assert [empty.column_name(column) for column in empty.rows[3]] == [
        "r1c1",
        "4 in row 1",
        "4 in column 1",
        "4 in box 1",
    ]
    problem = exact_cover.encode(sl.parse(EASY))
    (chosen,) = dancing_links.solve(problem.rows, problem.primary)
    assert problem.decode(chosen) == digits(EASY_SOLUTION)


def test_dlx_works_without_numba():
    done = python(
        "import sys; sys.modules['numba'] = None\n"
        f"import sudokulab as sl; print(sl.solve('{EASY}', 'dlx'))"
    )
    assert done.stdout == "unique\n"
