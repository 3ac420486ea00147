"""Setters' variants, with uniqueness, against peers that are given as commands.

python benchmarks/variants.py --peer 'node serve.mjs'

A peer reads one record of setters.jsonl from each line of its input. It answers with a line that
has the number of solutions, up to two, and the CPU seconds that it took. With `--serve [SPEC]` this
script is such a peer, so another backend or release of sudokulab can be one too.
"""

import json
import select
import shlex
import subprocess
import sys
import time
from statistics import geometric_mean

import sudokulab as sl

import timing

COUNTS = {"unsolvable": 0, "unique": 1, "multiple": 2}
LIMIT = 60  # seconds
QUICK = 0.3  # seconds


def serve(spec="auto"):
    for line in sys.stdin:
        puzzle = sl.parse(json.dumps(json.loads(line)["puzzle"]))
        started = time.process_time()
        status = sl.solve(puzzle, spec).status
        print(COUNTS.get(status, -1), time.process_time() - started, flush=True)


class Server:
    """A command that is warmed up on some records, and started again after a timeout."""

    def __init__(self, command, warm_up):
        self.command, self.warm_up, self.process = command, warm_up, None

    def seconds(self, record):
        if not self.process:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.process = subprocess.Popen(self.command, text=True, **pipes)
            for other in self.warm_up:
                self.seconds(other)
        print(json.dumps(record), file=self.process.stdin, flush=True)
        if not select.select([self.process.stdout], [], [], LIMIT)[0]:
            self.close()
            return LIMIT
        count, seconds = self.process.stdout.readline().split()
        if int(count) != (record["count"] if "count" in record else COUNTS[record["status"]]):
            raise SystemExit(f"{shlex.join(self.command)} is wrong on {record['name']}")
        return float(seconds)

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None


def report(peer, names, ours, theirs):
    timing.report("geometric mean", geometric_mean(ours), peer, geometric_mean(theirs))
    timing.report("total", sum(ours), peer, sum(theirs))
    quick = [(a, name) for name, a, b in zip(names, ours, theirs, strict=True) if b < QUICK]
    print(f"Our slowest of those that it solves in {QUICK} s: {max(quick, default=None)}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        raise SystemExit(serve(*sys.argv[2:]))
    parser = timing.parser(__doc__)
    parser.add_argument("--peer", action="append", default=[], help="may be repeated")
    arguments = parser.parse_args()
    with (arguments.corpus / "variants" / "setters.jsonl").open(encoding="utf-8") as file:
        records = list(map(json.loads, file))
    commands = [[sys.executable, __file__, "--serve"], *map(shlex.split, arguments.peer)]
    warm_up = [record for record in records if "rules" in record["puzzle"]][:4] * 8
    servers = [Server(command, warm_up) for command in commands]
    try:
        rows = [[server.seconds(record) for server in servers] for record in records]
    finally:
        for server in servers:
            server.close()
    ours, *peers = zip(*rows, strict=True)
    print(f"We finish {sum(seconds < LIMIT for seconds in ours)} of {len(ours)} in {LIMIT} s.")
    for peer, theirs in zip(arguments.peer, peers, strict=True):
        report(peer, [record["name"] for record in records], ours, theirs)
