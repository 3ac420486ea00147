"""The time and the memory of `solve` on a CSV file, against the same puzzles as bare lines."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import sudokulab as sl

import timing

ROWS = 1_000_000
FORMS = {
    "bare lines": ("", "{puzzle}\n"),
    "puzzle and solution": ("quizzes,solutions\n", "{puzzle},{solution}\n"),
    "a name of its own in each row": ("name,puzzle\n", "{name},{puzzle}\n"),
    "five columns, one quoted": (
        "id,puzzle,solution,rating,source\n",
        'p{number},{puzzle},{solution},{number}.5,"set 7, easy"\n',
    ),
}


def solved(path):
    """The wall seconds and the peak megabytes of the command."""
    command = [sys.executable, "-m", "sudokulab", "solve", path, "--format", "line"]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{path} was not solved")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


if __name__ == "__main__":
    corpus = timing.parser(__doc__).parse_args().corpus
    results = sl.solve_many(sl.read(corpus / "classic" / "17_clue.txt"))
    pairs = [["".join(map(str, grid)) for grid in (r.puzzle.givens, r.solution)] for r in results]
    with tempfile.TemporaryDirectory() as folder:
        for name, (header, row) in FORMS.items():
            with Path(folder, name).open("w") as file:
                file.write(header)
                for number, (puzzle, solution) in enumerate(islice(cycle(pairs), ROWS)):
                    word = str(number).translate(str.maketrans("0123456789", "aeilnorstu"))
                    fields = {"number": number, "name": word, "solution": solution}
                    file.write(row.format(puzzle=puzzle, **fields))
        rounds = [{name: solved(Path(folder, name)) for name in FORMS} for _ in range(3)]
    seconds = {name: statistics.median(runs[name][0] for runs in rounds) for name in FORMS}
    for name, spent in seconds.items():
        ratio, memory = spent / seconds["bare lines"], rounds[0][name][1]
        print(f"| {name} | {timing.duration(spent)} | {ratio:.2f} | {memory:.0f} MB |")
