"""A rule's declaration is all that the readers, the writer and the picture need."""

import json
from pathlib import Path

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.notation import USERS_OWN
from sudokulab.encodings import model  # noqa: F401  It registers the lowerings.

from helpers import SMALL
from rule_examples import first_example

NINE = sl.Puzzle(sl.Board.classic(9))
MANUAL = (Path(__file__).parents[2] / "docs" / "variants.md").read_text()

pytestmark = pytest.mark.parametrize("kind", rules.BUILT_IN.values(), ids=rules.BUILT_IN)


def test_it_has_a_notation_and_a_row_in_the_manual(kind):
    assert kind.rule_notation is not USERS_OWN, "Declare its _notation."
    row = "".join(
        line for line in MANUAL.splitlines() if line[:1] == "|" and f"`{kind.__name__}(" in line
    )
    assert row, "Give it a row in docs/variants.md."
    assert all(f"`{key.name}`" in row for key in kind.rule_notation.keys if key.shape != "negative")


def test_it_has_a_lowering_unless_it_is_on_one_cell(kind):
    for part in first_example(kind).parts_on_board(NINE.board):
        assert len(part.cells) == 1 or part.lowered_as() or part.inner_rules, (
            "Add one to encodings/lowering/built_in.py."
        )


def test_it_goes_to_fpuzzles_and_back_under_its_key(kind):
    diagonal = rules.Sum("r1c3 r2c2 r3c1", 12)  # f-puzzles has no other kind of sum.
    puzzle = NINE.with_rules(diagonal if kind is rules.Sum else first_example(kind))
    if not (keys := kind.rule_notation.keys):
        with pytest.raises(sl.RefusedError, match="no way to say"):
            sl.write(puzzle, "fpuzzles")
        return
    data = json.loads(sl.write(puzzle, "fpuzzles"))
    assert keys[0].name in [*data, *data.get("negative", ())]
    assert sl.parse(data) == puzzle


def test_it_is_drawn_or_named_in_the_legend(kind):
    assert sl.write(NINE.with_rules(first_example(kind)), "svg") != sl.write(NINE, "svg")


def test_a_title_that_names_it_is_obeyed_or_refused(kind):
    for words in kind.rule_notation.words:
        text = f"{words.title()} puzzle\n{SMALL}"
        if first_example(kind).cells:
            with pytest.raises(sl.InputError, match="cannot be read from this form"):
                sl.parse(text)
        else:
            assert kind() in sl.parse(text).board.rules
