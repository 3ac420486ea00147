"""Canonical forms against brute force over the whole group, and the `dedupe` command."""

import csv
import io
import sys
from functools import cache
from itertools import permutations, product
from random import Random

import pytest

import sudokulab as sl
from sudokulab import rules

from helpers import EASY, HARD, SMALL, all_4x4_grids, digits, full_grid, random_4x4, thinned

pytest.importorskip("igraph")


@cache
def cell_orders(size):
    """Every way to rearrange a 4x4 whose lines come in groups of this size."""
    orders = [o for o in permutations(range(4)) if size == 1 or o[0] // 2 == o[1] // 2]
    direct = [[4 * r + c for r in rs for c in cs] for rs, cs in product(orders, repeat=2)]
    return direct + [[cell % 4 * 4 + cell // 4 for cell in order] for order in direct]


def least_form(givens, size):
    def relabelled(order):
        names = {0: 0}
        return tuple(names.setdefault(givens[cell], len(names)) for cell in order)

    return min(map(relabelled, cell_orders(size)))


def transposed(puzzle):
    side = puzzle.board.side
    givens = [puzzle.givens[cell % side * side + cell // side] for cell in puzzle.board.cells]
    return sl.Puzzle(sl.Board.classic(side, puzzle.board.box[::-1]), givens)


@pytest.mark.parametrize(("box", "count"), [((2, 2), 300), ((1, 4), 60)])
def test_the_classes_are_those_of_brute_force(box, count):
    random, board = Random(1), sl.Board.classic(4, box)
    grids = [[0] * 16 for _ in range(count)]
    for grid, cell in ((grid, cell) for grid in grids for cell in random.sample(range(16), 3)):
        grid[cell] = random.randint(1, 4)
    forms = [sl.canonical(sl.Puzzle(board, grid)) for grid in grids]
    least = [least_form(grid, box[0]) for grid in grids]
    assert (
        5 < len(set(least)) == len(set(forms)) == len(set(zip(forms, least, strict=True))) < count
    )
    assert [least_form(form.givens, box[0]) for form in forms] == least


def test_there_are_two_different_4x4_grids():
    assert len({sl.canonical(grid) for grid in all_4x4_grids()}) == 2


@pytest.mark.parametrize("box", [(2, 3), (3, 2), (2, 4), (3, 3), (3, 4), (5, 5), (1, 7), (5, 1)])
def test_any_box_shape(box):
    puzzle = thinned(*box, 0.4)
    others = [sl.shuffled(puzzle, seed) for seed in range(4)]
    assert len({puzzle, *others}) == 5
    equivalents = [*others, *map(transposed, others), sl.canonical(puzzle)]
    assert set(map(sl.canonical, equivalents)) == {sl.canonical(puzzle)}
    assert sl.canonical(thinned(*box, 0.4, seed=1)) != sl.canonical(puzzle)


def test_rows_of_different_bands_do_not_trade_places():
    swapped = EASY[27:36] + EASY[9:27] + EASY[:9] + EASY[36:]
    assert sl.canonical(swapped) != sl.canonical(EASY)
    latin = [sl.parse(text, box="none") for text in (EASY, swapped)]
    assert sl.canonical(latin[0]) == sl.canonical(latin[1]) != sl.canonical(EASY)


def test_pencil_marks_count_and_the_alphabet_does_not():
    for seed in range(30):
        puzzle = random_4x4(Random(seed))
        assert sl.canonical(sl.shuffled(puzzle, seed)) == sl.canonical(puzzle)
    board, every = sl.Board.classic(4), [range(1, 5)] * 14
    same, other, apart = ([[1, 2], second, *every] for second in ([1, 2], [1, 3], [3, 4]))
    assert len({sl.canonical(sl.Puzzle(board, None, m)) for m in (same, other, apart, None)}) == 4
    lettered = sl.parse("A.C...B..A...D.C", alphabet="A-D")
    assert sl.write(sl.canonical(lettered), "line") == sl.write(sl.canonical(SMALL), "line")


@pytest.mark.parametrize(
    ("board", "name"),
    [
        (sl.Board.classic(4).with_rules(rules.Cage("r1c1 r1c2", 3)), "the rule Cage 3"),
        (sl.Board.classic(4).with_regions("aaab cabb ccdb cddd"), "jigsaw"),
        (sl.Board.classic(4).without("row 2"), "lacks row 2"),
        (sl.Board.classic(4).with_extra_cells("r6c1"), "outside the grid"),
        (sl.Board.multigrid("samurai"), "samurai"),
    ],
)
def test_a_variant_is_refused_by_name(board, name):
    with pytest.raises(sl.RefusedError, match=name):
        sl.canonical(sl.Puzzle(board))


def test_a_shuffle_is_repeatable_and_keeps_the_number_of_solutions():
    assert sl.shuffled(HARD, seed=1) == sl.shuffled(HARD, 1) != sl.shuffled(HARD, 2)
    variant = sl.parse("1" + "." * 15).with_rules(rules.Diagonal(), rules.Cage("r1c2 r1c3", 5))
    moved = sl.shuffled(variant, 3)
    assert sl.count(moved).count == sl.count(variant).count == 4
    assert sl.parse(sl.write(moved, "json")) == moved


def line(puzzle, seed):
    return sl.write(sl.shuffled(puzzle, seed), "line")


def test_dedupe_keeps_the_first_of_each_class(cli):
    done = cli("dedupe", EASY, line(EASY, 1), SMALL, HARD, line(SMALL, 2), EASY)
    assert (done.lines, done.code) == ([EASY, SMALL, HARD], 0)
    assert done.err == "6 puzzles: 3 kept, 3 dropped.\n"


def test_dedupe_against_keeps_the_other_fields(cli, tmp_path):
    rows = [["id", "a", "b"], ["1", HARD, EASY], ["2", EASY, HARD], ["=3", line(EASY, 1), HARD]]
    (test := tmp_path / "test.csv").write_text("\n".join(map(",".join, rows)))
    (train := tmp_path / "train.txt").write_text(line(HARD, 5))
    done = cli("dedupe", test, "--column", "a", "--against", train, "-f", "csv")
    assert list(csv.reader(io.StringIO(done.out))) == [["puzzle", "id", "b"], [EASY, "2", HARD]]
    assert done.err == f"3 puzzles: 1 kept, 2 dropped (1 found in {train}, 1 repeated).\n"
    (kept,) = cli("dedupe", test, "--column", "a", "--against", train, "-f", "json").records
    assert (tuple(kept["givens"]), kept["meta"]) == (digits(EASY), {"id": "2", "b": HARD})


def test_dedupe_goes_on_after_what_it_cannot_compare(cli):
    diagonal = sl.write(sl.parse(SMALL).with_rules(rules.Diagonal()), "json")
    done = cli("dedupe", diagonal, EASY[1:], HARD)
    assert (done.lines, done.code) == ([HARD], 2)
    assert "the rule Diagonal" in done.err
    assert done.err.endswith("3 puzzles: 1 kept, 0 dropped, 1 refused, 1 invalid.\n")
    missing = cli("dedupe", HARD, "--against", "no/such/file.txt")
    assert (missing.out, missing.code) == ("", 2)


def test_without_the_extra_the_message_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    done = cli("dedupe", sl.write(full_grid(2, 2), "line"))
    assert (done.code, "extra [symmetry]" in done.err) == (2, True)


def test_the_published_overlaps(cli, corpus):
    top, hardest, more = (
        corpus / "classic" / f"{name}.txt" for name in ("top1465", "hardest_1106", "hardest_11plus")
    )
    assert len(cli("dedupe", top).lines) == 1464
    assert "375 puzzles: 221 kept, 154 dropped" in cli("dedupe", hardest, "--against", more).err
