"""The backends, rules and encodings that tests send to worker processes.

A worker imports the module that defines them. This one loads no test library, so that is quick.
"""

import threading
import time
from dataclasses import dataclass
from itertools import combinations, islice

from sudokulab import rules
from sudokulab.backends.handwritten.reference import Reference


def encoding(too_tight, literals, fresh):
    yield from ([-a, -b] for a, b in combinations(literals, 2))
    yield from [[-literals[0]]] * too_tight


def closure(too_tight):
    return lambda literals, fresh: encoding(too_tight, literals, fresh)


class Stubborn(Reference):
    def __init__(self, gives_up=False, **settings):
        super().__init__(**settings)
        self.gives_up = gives_up

    def solutions(self, puzzle, run):
        yield from () if self.gives_up else super().solutions(puzzle, run)


class AnyArguments(Stubborn):
    def __init__(self, *arguments):
        super().__init__(*arguments)


LOCK = threading.Lock()


class Locking(rules.Rule):
    def holds(self, values):
        with LOCK:
            return True


def locking(literals, fresh):
    with LOCK:
        return list(encoding(False, literals, fresh))


class FirstOnly(Reference):
    """Finds one solution of a 4x4, and gives up at once on any other board."""

    name = "first"
    complete = False

    def solutions(self, puzzle, run):
        yield from islice(super().solutions(puzzle, run), int(puzzle.board.side == 4))


class StepReporter(Reference):
    interruptible = False

    def solutions(self, puzzle, run):
        yield from super().solutions(puzzle, run)
        run.counters = {"step": min(run.longest_step, 999)}


def eat():
    return [b"x" * 10**7 for _ in iter(lambda: time.sleep(0.005), 0)]


@dataclass(frozen=True)
class Total(rules.Rule):
    """Workers import this class, but not the lowering that a test registers for it."""

    total: int

    def holds(self, values):
        return sum(values) == self.total
