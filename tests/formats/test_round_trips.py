"""What is written reads back, and no damage to a file raises."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sudokulab as sl

from helpers import thinned
from samples import FORMS, read


@st.composite
def any_puzzle(draw):
    box = draw(
        st.sampled_from(
            [
                (2, 2),
                (2, 3),
                (3, 2),
                (1, 5),
                (2, 4),
                (3, 3),
                (3, 3),
                (2, 5),
                (4, 3),
                (2, 6),
                (4, 4),
                (5, 5),
                (6, 6),
            ]
        )
    )
    side = box[0] * box[1]
    cells, values = st.integers(0, side * side - 1), st.integers(1, side)
    puzzle = thinned(*box, draw(st.sampled_from([0, 0, 0.1, 0.5, 1])), draw(st.integers(0, 9)))
    puzzle = puzzle.with_givens(draw(st.dictionaries(cells, values, max_size=3)))
    marks = draw(st.dictionaries(cells, st.sets(values), max_size=2))
    candidates = [marks.get(cell, puzzle.board.digits) for cell in puzzle.board.cells]
    return sl.Puzzle(puzzle.board, puzzle.givens, candidates)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["grid", "line", "csv", "json"])
@given(puzzle=any_puzzle())
def test_what_is_written_reads_back(form, puzzle):
    text = sl.write(puzzle, form)
    assert sl.parse(text) == puzzle
    may_need_json = puzzle.candidates or puzzle.board.side == 5  # A prime side has no boxes.
    assert form == "json" or may_need_json or not text.startswith("{")


@pytest.mark.filterwarnings("ignore")
@given(
    form=st.sampled_from([form for form in FORMS.values() if isinstance(form, str)]), data=st.data()
)
def test_damage_never_raises(form, data):
    at, length = data.draw(st.integers(0, len(form))), data.draw(st.integers(0, 30))
    assert read(form[:at] + data.draw(st.text(max_size=3)) + form[at + length :])


# Further starting points for the fuzzer.
