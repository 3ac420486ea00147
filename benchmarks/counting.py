"""Counting, in CPU time once loaded, against peers that are given as commands.

python benchmarks/counting.py --peer 'node serve.mjs' --classic-peer './tdoku 1000000'

`--peer` counts the records of drafts.jsonl, and answers as in variants.py. `--classic-peer` reads a
puzzle from each line of its input and counts its solutions.
"""

import json
import resource
import shlex
import subprocess
import time

from variants import Server

import sudokulab as sl

import timing

LOOSE = ".................1.....2.3......3.....1.4......5....6..3......4.7..8...962...7..."
ROUNDS = 10


def seconds_to_count(puzzle, expected):
    started = time.process_time()
    result = sl.count(puzzle)
    if (result.count, result.exhausted) != (expected, True):
        raise SystemExit(f"We count {result}, not {expected:,}")
    return time.process_time() - started


def drafts(path, peer):
    with path.open(encoding="utf-8") as file:
        records = list(map(json.loads, file))
    server = Server(shlex.split(peer), records[:1])
    try:
        for record in records:
            ours = seconds_to_count(sl.parse(json.dumps(record["puzzle"])), record["count"])
            timing.report(record["name"], ours, peer, server.seconds(record))
    finally:
        server.close()


def classic(peer):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    text = f"{LOOSE}\n" * ROUNDS
    subprocess.run(shlex.split(peer), input=text, text=True, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    theirs = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    ours = sum(seconds_to_count(LOOSE, 283_581) for _ in range(ROUNDS))
    timing.report("a classic with 283,581 solutions", ours / ROUNDS, peer, theirs / ROUNDS)


if __name__ == "__main__":
    parser = timing.parser(__doc__)
    parser.add_argument("--peer", required=True)
    parser.add_argument("--classic-peer", required=True)
    arguments = parser.parse_args()
    for backend in ("cp", "simd"):
        sl.backends.create(backend).prepare()
    drafts(arguments.corpus / "variants" / "drafts.jsonl", arguments.peer)
    classic(arguments.classic_peer)
    seconds = seconds_to_count("." * 36, 28_200_960)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"The empty 6x6 takes {timing.duration(seconds)}, and the peak is {megabytes:.0f} MB.")
