"""Measure the seconds and peak memory of solving large grids once, with default options."""

import statistics
import time

import sudokulab as sl

import timing


def timed(puzzles):
    """Each result, with the seconds since the one before: worker start-up and checker included."""
    started = time.perf_counter()
    for result in sl.solve_many(puzzles, limit=1, timeout=60):
        yield result, time.perf_counter() - started
        started = time.perf_counter()


if __name__ == "__main__":
    large = timing.parser(__doc__).parse_args().corpus / "large"
    runs = list(timed(list(sl.read(large / "lloyd_amos"))))
    seconds = [spent for _, spent in runs]
    solved = sum(result.status == "solved" for result, _ in runs)
    median = statistics.median(seconds)
    print(f"lloyd_amos: {solved} solved, median {median:.3f} s, longest {max(seconds):.2f} s")
    entries = [
        *sl.read(large / "dresden"),
        *sl.read(large / "forum"),
        sl.Puzzle(sl.Board.classic(49), source="empty"),
    ]
    for puzzle in (
        entry for entry in entries if isinstance(entry, sl.Puzzle) and entry.board.side > 25
    ):
        ((result, seconds),) = timed([puzzle])
        name, memory = puzzle.source.rpartition("/")[2], (result.memory or 0) / 2**20
        phases = " + ".join(f"{spent:.1f}" for spent in result.times[:3])
        print(
            f"{name}, {puzzle.board}: {result} in {seconds:.1f} s ({phases}), {memory:.0f} MB",
            flush=True,
        )
