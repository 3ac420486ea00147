"""ISS strings. Each count here is the one that Interactive Sudoku Solver itself gives."""

from random import Random
from urllib.parse import quote

import pytest
from iss_counts import COUNTS

import sudokulab as sl
from sudokulab import rules
from sudokulab.formats.iss.meanings import MEANINGS

from rule_strategies import brute_force, random_rule
from samples import notices, read

KILLER = ".Cage~3~R1C1~R1C2.AntiKnight.~R9C9_5"
PUZZLE = sl.parse("." * 80 + "5").with_rules(rules.Cage("r1c1 r1c2", 3), rules.AntiKnight())


@pytest.mark.parametrize(("text", "count"), COUNTS.items(), ids=[text[:60] for text in COUNTS])
def test_a_constraint_means_what_it_does_in_iss(text, count):
    assert sl.count(text).count == count


def test_every_constraint_has_a_count():
    assert [name for name in MEANINGS if not any(f".{name}" in text for text in COUNTS)] == []


@pytest.mark.parametrize(
    "text",
    [
        KILLER,
        f"https://sigh.github.io/Interactive-Sudoku-Solver/?q={KILLER}&mode=count",
        f"https://example.org/?x=1&q={quote(KILLER).replace('~', '%7E')}",
        "# A killer\n.Cage~3~R1C1\n  ~R1C2\n\n.AntiKnight\n.~R9C9_5\n",
        "https://example.org/?q=.Cage~3~R1C1~R1C2 .AntiKnight.~R9C9_5",
        "# no .ChaosConstruction\n.Shape~9x9\n.~R9C9_5\n.And.Cage~3~R1C1~R1C2.AntiKnight.End",
        f"id,puzzle\n1,{KILLER}\n",
        f'{{"name": "Thermo", "iss": "{KILLER}"}}',
    ],
)
def test_a_string_is_read_wherever_it_stands(text):
    assert read(text) == [PUZZLE]


def test_a_file_may_have_a_string_on_each_line():
    (first, second, third), notice = notices(f"{KILLER}\n.Cage~3.AntiKing\n{KILLER}\n")
    assert (first, third, second.source[-2:]) == (PUZZLE, PUZZLE, ":2")
    assert "a puzzle of its own" in notice
    assert read(f"{KILLER}\n.AntiKing\n{KILLER}")[1].board.extra_rules == (rules.AntiKing(),)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (".Shape~6x8", "rectangular"),
        (".Shape~9x9~0-9", "a cell for each digit"),
        (".ChaosConstruction", "ChaosConstruction"),
        (".Or.ConnectedValues~~1.End", "ConnectedValues"),
        (".Teleport~R1C1", "'Teleport' is not known"),
        (".Cage~x~R1C1", r"In \.Cage~x~R1C1: This is not how ISS writes it"),
        (".Thermo~R1C1~RaC1", "r10c1 is off"),
        (".Thermo~R1C1~VA", "'VA' is no cell"),
        (".~R1C1_0", "'0' in R1C1 is no digit"),
        (".Or.~R1C1_1", "no .End"),
        (".~R1C1_1.End", "closes no"),
        (".Or" * 99 + ".End" * 99, "nested deeper"),
        (".Replicate~_____________H" * 4 + ".~R1C1_1" + ".End" * 4, "limit of 100,000"),
        (".Var~A~~9999", "limit of 1000"),
        (".Skyscraper~R1~2~.Skyscraper~R1~3~", "ISS would drop"),
        (".Shape~9x9~0-8.Sandwich~6~R1", "disagree"),
        (".NFA~Jg~_~R1C1", "cut off"),
        (".XSum~R1", "says nothing"),
        (".Pair~xCE~_a~R1C1", "says nothing"),
        (".~R1C1_1~R2C2", "R2C2 has no digit"),
        (".And.NoBoxes.End", "cannot stand inside"),
        (".Or.And.Quad~R2C2~1.Quad~R2C2~2.End.End", "ISS would drop"),
        (".Shape~4x4\n.Cage~3~R1C1~R1C2\n\n.Shape~4x4\n.Cage~7~R1C1~R1C2", "second .Shape"),
        (".Shape~4x4\n.Cage~3~R1C1~R1C2\nhave fun", "is no cell"),
        ("Mine\n.Shape~4x4\n.Cage~3~R1C1~R1C2", "a part of an ISS string"),
        ("1.3...2..1......\n.AntiKnight", "a part of an ISS string"),
        (".Regex~KDE~R1C1", "not how ISS"),
    ],
)
def test_what_cannot_be_stated_is_refused_by_name(text, said):
    with pytest.raises(sl.InputError, match=said):
        sl.parse(text)


def test_a_rule_that_iss_has_is_written_by_its_name():
    assert sl.write(PUZZLE, "iss") == f".Shape~9x9{KILLER}"
    outside = sl.parse("0" + "." * 15, alphabet="0-3").with_extra_cells("r1c5")
    written = sl.write(outside.with_rules(rules.WeightedSum("r1c5 r1c2", [1, -2], 1)), "iss")
    assert written == ".Shape~4x4~0-3.Var~X~~1.Sum~1_=_1_-2~VX~R1C2.~R1C1_0"


@pytest.mark.parametrize("name", rules.BUILT_IN)
def test_what_is_written_has_the_same_solutions(name):
    for seed in range(3):
        puzzle = sl.parse("1" + "." * 15).with_rules(
            random_rule(rules.BUILT_IN[name], Random(seed))
        )
        assert brute_force(sl.parse(sl.write(puzzle, "iss"))) == brute_force(puzzle)


def test_a_board_that_iss_lacks_is_refused():
    with pytest.raises(sl.RefusedError, match="no way to say this samurai"):
        sl.write(sl.Puzzle(sl.Board.multigrid("samurai")), "iss")
