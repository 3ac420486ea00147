"""Both sides of each threshold in backends/plan.py: the seconds that each choice takes there.

Every time is that of a whole `sudokulab solve`, since most thresholds weigh start-up against speed.
"""

import json
import subprocess
import sys
import time

import sudokulab as sl

import timing

MINICARD = "pysat:solver=minicard,amo=native"


def whole_process(puzzles, spec, limit):
    form = "line" if puzzles[0].board.is_classic_9x9 else "json"
    text = "".join(f"{sl.write(puzzle, form)}\n" for puzzle in puzzles)
    command = [sys.executable, "-m", "sudokulab", "solve", "-", "-b", spec, "--timeout", "20"]
    started = time.perf_counter()
    subprocess.run([*command, "--limit", str(limit)], input=text.encode(), capture_output=True)
    return time.perf_counter() - started


def cases(corpus):
    """The threshold, what is solved, the choices, and the limit."""
    easy, hard = (corpus / "classic" / f"{name}.txt" for name in ("17_clue", "hardest_11plus"))
    yield "QUICK_TRY", "one hard 9x9", timing.sample(hard, 1), ["backtracking", "pysat"], 2
    for count in (300, 3000):
        yield "SIMD_PAYS_FROM", f"{count} easy", timing.sample(easy, count), ["pysat", "simd"], 2
    variants = timing.sample(corpus / "variants" / "fpuzzles", 20)
    killers = timing.sample(corpus / "variants" / "hard_killers", 5)
    yield "MINICARD_TRY", "20 variants", variants, [MINICARD, "pysat"], 2
    yield "MINICARD_TRY", "5 hard killers", killers, [MINICARD, "pysat"], 2
    for count in (10, 40):
        some = timing.sample(corpus / "variants" / "fpuzzles", count)
        yield "CP_PAYS_FROM", f"{count} variants", some, [MINICARD, "cp"], 2
    with (corpus / "variants" / "setters.jsonl").open(encoding="utf-8") as file:
        setters = {record["name"]: record["puzzle"] for record in map(json.loads, file)}
    for name in ("Hard renban 1", "16x16: Sudoku X, very hard"):
        yield "CP_TRY, CP_SIDE", name, [sl.parse(json.dumps(setters[name]))], ["cp", "pysat"], 2
    loose = [sl.Puzzle(sl.Board.classic(9)).with_rules(sl.rules.Diagonal())]
    for limit in (300, 3000):
        name = "MANY_SOLUTIONS, TRY_BEFORE_COUNTING"
        yield name, f"{limit} solutions", loose, [MINICARD, "cp"], limit
    for side in (9, 16):
        grids = list(sl.generate(size=side, fill=0.45, count=50, seed=1))
        choices = ["pysat:reduce=false", "pysat:reduce=singles"]
        yield "SMALL_SIDE", f"50 of {side}x{side}", grids, choices, 1
    (proper,) = sl.generate(seed=1)
    for length in (10, 40, 80):
        total = sum(sl.solve(proper).solution[:length])
        puzzles = [proper.with_rules(sl.rules.Sum(proper.board.positions[:length], total))] * 3
        choices = ["pysat:reduce=false", "pysat:reduce=rules"]
        yield "LONGEST_UNREDUCED_RULE", f"3 with a sum of {length}", puzzles, choices, 2
    for side, fill in [(25, 0.45), (36, 0.5), (36, 0.56), (36, 0.65)]:
        grids = list(sl.generate(size=side, fill=fill, seed=1))
        name = "LARGE_SIDE, DENSE, MANY_BLANKS, HEAD_START"
        yield name, f"{side}x{side} at {fill:.0%}", grids, ["pysat", "beliefs"], 1


def analyses(corpus):
    """The seconds of `analyse`, whose time limit decides whether cp may take over."""
    for puzzle in timing.sample(corpus / "variants" / "hard_killers", 3):
        times = []
        for name, timeout in [("pysat", 29), ("pysat and cp", 30)]:
            started = time.perf_counter()
            sl.analyse(puzzle, timeout=timeout)
            times.append(f"{name} {timing.duration(time.perf_counter() - started)}")
        print(f"| ANALYSIS_TRY | a hard killer | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    for compiled in ("simd", "cp", "beliefs"):
        sl.backends.create(compiled).prepare()
    corpus = timing.parser(__doc__).parse_args().corpus
    analyses(corpus)
    for name, what, puzzles, specs, limit in cases(corpus):
        times = (f"{spec} {timing.duration(whole_process(puzzles, spec, limit))}" for spec in specs)
        print(f"| {name} | {what} | {' | '.join(times)} |", flush=True)
