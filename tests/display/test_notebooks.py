"""Each notebook runs as it is committed, and with a reader's own puzzles in place of its own."""

import ast
import json
import re
import subprocess
from itertools import product
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from helpers import EASY, HARD, TWO_SOLUTIONS, TYPO

ROOT = Path(__file__).parents[2]
NOTEBOOKS = {path.stem: path for path in sorted(ROOT.glob("notebooks/*.ipynb"))}

# Under test a notebook waits less for solvers that run out of time, and takes smaller samples.
SHORTER = {
    "2-algorithms": {"timeout=1)": "timeout=0.2)", "count=9,": "count=2,"},
    "3-which-algorithm": {
        "TIMEOUT = 1 ": "TIMEOUT = 0.3 ",
        "timeout=3)": "timeout=0.3)",
        "timeout=5)": "timeout=1)",
        "shares, count=5": "shares, count=1",
        "count=3": "count=1",
        "fill=0.4, count=7": "fill=0.4, count=2",
        "batch[:500]": "batch[:50]",
    },
    "4-encodings": {
        "count=300": "count=50",
        "count=20,": "count=5,",
        "count=6,": "count=2,",
        "count=7,": "count=2,",
    },
    "5-variants": {"range(10)": "range(1)"},
}

SIX = ".Shape~6x6.Thermo~R6C1~R6C2~R6C3.Cage~7~R4C1~R4C2"
BARE_CLAIM = "The bare claim is accepted: False"

# For each notebook: new values for some of its variables, and phrases that it must then show.
OWN_PUZZLES = {
    "1-solve-and-crosscheck": [
        ({"puzzle": repr(EASY)}, ["nothing to repair", BARE_CLAIM]),
        ({"puzzle": repr(TYPO)}, ["at least 1 given must go", BARE_CLAIM]),
        ({"puzzle": repr(TWO_SOLUTIONS)}, ["There are several solutions", BARE_CLAIM]),
        ({"puzzle": repr(EASY[1:])}, ["80 cells, but a 9x9 needs 81", BARE_CLAIM]),
    ],
    "2-algorithms": [
        ({"(puzzle,)": f"[sl.parse({EASY!r})]"}, ["Singles are enough here."]),
        ({"(puzzle,)": "[sl.parse('11' + '.' * 14)]"}, ["unsolvable, after 0 nodes"]),
    ],
    "3-which-algorithm": [
        (
            {
                "CASES": f"{{'own': [{HARD!r}, {TYPO!r}, {HARD!r}], 'mixed': [{SIX!r}, {EASY!r}]}}",
                "DRAFTS": f"{{'mine': {TWO_SOLUTIONS!r}, 'broken': {TYPO!r}}}",
                "GIANTS": f"[sl.parse({SIX!r}), sl.parse({TYPO!r})]",
            },
            ["counting mine", "2 solutions in", "0 solutions in", "unsolvable after"],
        )
    ],
    "4-encodings": [
        (
            {"puzzle": f"sl.parse({EASY!r})", "test": f"[sl.parse({HARD!r}), train[7]]"},
            ["The changed model, for CP-SAT: unique", "Equivalent to one: 1 of 2"],
        )
    ],
    "5-variants": [
        ({"link": repr(SIX)}, ["has the sum triples. **It is unique.", "says: **agree**"]),
        ({"link": repr(EASY)}, ["lacks the sum triples. **It is unique."]),
        ({"link": repr(TYPO)}, ["at least 1 given must go", "**It has no solution.**"]),
        ({"TIMEOUT": "1e-6"}, ["**The time ran out"]),
    ],
}


def executed(notebook, folder):
    resources = {"metadata": {"path": folder}}
    return NotebookClient(notebook, timeout=300, resources=resources, record_timing=False)


def test_a_long_call_shows_progress_and_takes_it_away(tmp_path):
    slow = "(time.sleep(0.1) or '1.3...2..1...4.3' for _ in range(20))"
    code = (
        f"import time, sudokulab as sl; results = list(sl.solve_many({slow}, 'reference', jobs=1))"
    )
    client = executed(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), tmp_path)
    said, process = [], client.process_message
    client.process_message = lambda message, *rest: (
        said.append(str(message["content"])) or process(message, *rest)
    )
    (output,) = client.execute().cells[0].outputs
    assert len({*re.findall(r"Solving: \d+, \d s", " ".join(said))}) > 1
    assert output.data["text/html"] == ""


def code_cells(name):
    """The notebook's code, with its shorter limits."""
    cells = [cell for cell in nbformat.read(NOTEBOOKS[name], 4).cells if cell.cell_type == "code"]
    for cell, (old, new) in product(cells, SHORTER.get(name, {}).items()):
        cell.source = cell.source.replace(old, new)
    return cells


def assign(cells, target, value):
    """Edit the first statement that assigns to the target, as a reader would."""
    cell, statement = next(
        (cell, statement)
        for cell in cells
        for statement in ast.parse(cell.source).body
        if ast.get_source_segment(cell.source, statement).startswith(f"{target} = ")
    )
    old = ast.get_source_segment(cell.source, statement)
    cell.source = cell.source.replace(old, f"{target} = {value}")


def run(cells, folder):
    """Run the cells in a new kernel. They may write nothing to standard error but notices."""
    executed(nbformat.v4.new_notebook(cells=cells), folder).execute()
    noise = [
        output.text for cell in cells for output in cell.outputs if output.get("name") == "stderr"
    ]
    assert all(text.startswith(("Compiling", "Matplotlib is building")) for text in noise)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_notebook_runs_from_top_to_bottom(name, tmp_path):
    cells = code_cells(name)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert all(cell.outputs for cell in cells), "It is committed with its outputs."
    assert not re.search(r"\._[a-z]|import _", "".join(cell.source for cell in cells))
    run(cells, tmp_path)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_notebook_survives_a_readers_own_puzzle(name, tmp_path):
    """One kernel runs a copy for each puzzle, and forgets its variables between them."""
    copies = []
    for values, _ in OWN_PUZZLES[name]:
        cells = code_cells(name)
        for target, value in values.items():
            assign(cells, target, value)
        sources = [*(cell.source for cell in cells), "%reset -f"]
        copies.append(list(map(nbformat.v4.new_code_cell, sources)))
    run([cell for copy in copies for cell in copy], tmp_path)
    for copy, (_, phrases) in zip(copies, OWN_PUZZLES[name], strict=True):
        shown = json.dumps([cell.outputs for cell in copy])
        assert [phrase for phrase in phrases if phrase not in shown] == []


def test_jupyterlab_is_started_where_it_can_serve_the_manual():
    dry = ["make", "--dry-run", "notebooks"]
    done = subprocess.run(dry, cwd=ROOT, capture_output=True, text=True)
    assert "--ServerApp.root_dir=. " in done.stdout
