"""The grid that an answer holds, in the forms that models and programs print."""

import json

import numpy as np
import pytest

import sudokulab as sl
from sudokulab.answers.grids import grid_of

from helpers import EASY, EASY_SOLUTION, HARD_SOLUTION, digits, full_grid

PUZZLE, GRID, LINE = sl.parse(EASY), digits(EASY_SOLUTION), EASY_SOLUTION
ROWS = [LINE[start : start + 9] for start in range(0, 81, 9)]
NESTED = [list(map(int, row)) for row in ROWS]
DRAFT = "\n".join(" ".join(HARD_SOLUTION[start : start + 9]) for start in range(0, 81, 9))


def rows_as(form, gap=" "):
    return "\n".join(form.format(n=n, row=gap.join(row)) for n, row in enumerate(ROWS, 1))


READABLE = {
    "a line": LINE,
    "a number": int(LINE),
    "a sentence": f"After 3 steps... I am 100% sure that it is {LINE}.",
    "a sentence that goes on": f"Done. {LINE}. It has 81 cells, 9 in each of 9 rows.",
    "tags": f"<think>{EASY} has 30 givens</think><answer>{LINE}</answer>",
    "bold": f"**Answer:** **{LINE}**",
    "tdoku": f"{EASY}:1:{LINE}",
    "statistics after it": f"{LINE},30,51,0,0,0.000123456,Easy",
    "the puzzle after it": f"{LINE} keeps the givens of {EASY}",
    "a draft before it": f"First try:\n{DRAFT}\nNo. Rather:\n{rows_as('{row}')}",
    "a draft right above it": f"{DRAFT}\n\n{rows_as('{row}')}",
    "boxes": f"Solution 1:\n{sl.write(LINE)}\nThat took 12 steps.",
    "named rows": rows_as("Row {n}: {row}."),
    "named rows on a line": rows_as("R{n} = [{row}]", ", ").replace("\n", ", "),
    "numbered rows": rows_as("{n}. {row}", ""),
    "rows after colons": rows_as("{n}: {row}"),
    "a table with labels": "| |1|2|3|4|5|6|7|8|9|\n|:--|:--|\n" + rows_as("|{n}|{row}|", "|"),
    "lettered rows": rows_as("A | {row}"),
    "LaTeX": r"\boxed{\begin{array}{|ccc|}" + rows_as(r"{row} \\ \hline", " & ") + r"\end{array}}",
    "code": f"```python\nsolution = {NESTED}\n```",
    "pretty JSON": json.dumps({"solution": NESTED}, indent=2),
    "escaped line ends": json.dumps("Here:\n" + rows_as("{row}")),
    "NumPy's text": str(np.array(NESTED)),
    "NumPy's scalars": str(list(np.array(GRID))),
    "wrapped": f"{LINE[:27]}\n{LINE[27:54]}\n{LINE[54:]}",
    "wide digits": LINE.translate({ord(str(d)): 0xFF10 + d for d in range(10)}),
    "rows with remarks": rows_as("Zeile {n}: {row} (gut)"),
    "some rows checked": f"{LINE}. Check:\nRow 1: {ROWS[0]}\nRow 2: {ROWS[1]}\nRow 3: {ROWS[2]}",
    "columns checked": f"{LINE}\nColumns:\n" + "\n".join(LINE[at::9] for at in range(9)),
    "dashes in the copy": f"{LINE} solves\n" + sl.write(EASY).replace(".", "-"),
    "a time after the rows": rows_as("{row}") + "\n0.0012345",
    "Chinese": f"答案是{LINE}。",
    "floats as text": str(np.array(NESTED, float)),
    "savetxt": " ".join(f"{digit:.18e}" for digit in GRID),
    "HTML": rows_as('<tr><td class="c">{row}</td></tr>', "</td><td>"),
    "reasoning beside it": {"content": LINE, "reasoning_content": DRAFT},
    "a number beside it": {"grid": NESTED, "confidence": 0.95},
    "two rows swapped back": "\n".join([ROWS[1], ROWS[0], *ROWS[2:], "Oops:", *ROWS]),
    "tags named after it": f"<answer>{LINE}</answer> I used <answer> tags.",
    "an explanation beside it": {"solution": LINE, "explanation": DRAFT},
    "the rules restated": LINE + " Each row has 1,2,3,4,5,6,7,8,9. So has each box." * 3,
    "a list": list(GRID),
    "rows": ROWS,
    "floats": np.array(NESTED, float),
    "a chat": [{"role": "user", "content": EASY}, {"role": "assistant", "content": LINE}],
}


@pytest.mark.parametrize("name", READABLE)
def test_the_last_grid_is_read(name):
    assert grid_of(READABLE[name], PUZZLE) == GRID


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "It is empty"),
        (" ", "It is empty"),
        ("I cannot solve this 9x9.", "No grid is in 'I cannot"),
        (f"It is {LINE[:80]}.", "80 cells, not 81"),
        (LINE + "1", "82 cells, not 81"),
        (f"{HARD_SOLUTION}, or rather:\n" + "\n".join(ROWS[:5]), "45 cells, not 81"),
        (f"{LINE}\n" + "\n".join(row[:8] for row in ROWS), "72 cells, not 81"),
        (f"<think>{LINE}</think>There is none.", "No grid"),
        (f"{LINE} <answer>{LINE[:26]}</answer>", "No grid"),
        (f"<think>So far {LINE}", "No grid"),
        (f"{DRAFT}\nNo:\n" + rows_as("Zeile {n}: {row} (gut)"), "not in plain rows"),
        ([{"type": "reasoning", "text": LINE}, {"type": "text", "text": "No."}], "No grid"),
        ([{"role": "Assistant", "content": "Hm"}, {"role": "tool", "content": LINE}], "No grid"),
        ([LINE, HARD_SOLUTION], "a list of 2 answers"),
        ([{"role": "user", "content": LINE}], "It is empty"),
        ("\n".join([*ROWS, ROWS[0]]), "90 cells, not 81"),
        ("q" + LINE[1:], "r1c1 holds 'Q', not a digit"),
        (float(LINE), "No grid"),  # A spreadsheet has rounded it.
        ([5.5, *GRID[1:]], "r1c1 holds '5.5', not a digit"),
    ],
)
def test_a_damaged_answer_is_not_mended(answer, cause):
    with pytest.raises(sl.InputError, match=cause):
        grid_of(answer, PUZZLE)


def test_blanks_stay_blank():
    assert grid_of(f"So far: ..{LINE[2:]}", PUZZLE) == (0, 0, *GRID[2:])
    assert grid_of(f"I was given {EASY}.", PUZZLE) == digits(EASY)


@pytest.mark.parametrize("symbols", ["123456789ABCDEFG", "0123456789abcdef", "ABCDEFGHIJKLMNOP"])
def test_a_16x16_in_its_own_alphabet_or_in_numbers(symbols):
    grid = full_grid(4, 4)
    puzzle = sl.Puzzle(sl.Board.classic(16), alphabet=tuple(symbols))
    line = "".join(symbols[digit - 1] for digit in grid)
    table = "\n".join(" ".join(map(str, grid[at : at + 16])) for at in range(0, 256, 16))
    for answer in (f"I had a bad idea, but here it is: {line}.", f"Solved:\n{table}.", list(grid)):
        assert grid_of(answer, puzzle) == grid


def test_a_multigrid_as_it_is_drawn():
    (puzzle,) = sl.generate(board=sl.Board.multigrid("r1c1 r3c3", 4), fill=1, seed=1)
    rows = sl.write(puzzle)
    assert grid_of(f"Step 12:\n{rows}\n7", sl.Puzzle(puzzle.board)) == puzzle.givens
