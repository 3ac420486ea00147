"""What each PySAT solver supports, and a wrapper that keeps time limits and handles Ctrl-C."""

import signal
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from math import inf, isinf
from time import perf_counter
from types import FunctionType, SimpleNamespace
from typing import Any

from sudokulab.backends.interface import Run
from sudokulab.core.clock import timer_restored
from sudokulab.encodings.cnf import Cnf

COUNTERS = ("conflicts", "decisions", "propagations", "restarts")
# A search is cut into slices, between which Python sees the clock and Ctrl-C. Each
# slice resets CaDiCaL's rephasing and mode limits, so slices are as long as half a second allows.
_SLICE_WORK = 600_000_000  # conflicts times clauses
_SHORTEST_SLICE, _LONGEST_SLICE = 1000, 20_000  # conflicts
_OVERRUN = 0.05  # seconds by which the last slice is planned to pass the time limit
_CHUNK = 20_000  # clauses between two looks at the clock


@dataclass(frozen=True)
class Abilities:
    """What a solver does in fact, whatever methods its wrapper has."""

    wrapper: str
    incremental: bool = True  # takes assumptions, and clauses after a solve
    budget: bool = True  # stops after a given number of conflicts, and can go on
    prompt: bool = True  # keeps that budget at once, and not only at its next restart
    ordered: bool = False  # can be made to decide the first variables first, by given phases
    seeded: bool = False  # takes a random seed
    cardinality: bool = False  # takes at-most constraints whole, for amo=native
    sets_alarm: bool = False  # takes over SIGALRM, to change its heuristic after 2,500 s
    language: str = "C++"
    counters: tuple[str, ...] = COUNTERS
    note: str = ""


_NO_PROPAGATIONS = ("conflicts", "decisions", "restarts")  # These solvers always report 0.

SOLVERS = {
    "cadical103": Abilities("Cadical103"),
    "cadical153": Abilities("Cadical153", ordered=True, seeded=True),
    "cadical195": Abilities("Cadical195", ordered=True, seeded=True),
    "cadical300": Abilities("Cadical300", seeded=True),
    "ergo": Abilities("Ergo"),
    "gluecard3": Abilities("Gluecard3", prompt=False, cardinality=True),
    "gluecard4": Abilities("Gluecard4", prompt=False, cardinality=True),
    "glucose3": Abilities("Glucose3", prompt=False),
    "glucose4": Abilities("Glucose4", prompt=False),
    "glucose42": Abilities("Glucose42", prompt=False, seeded=True),
    "kissat404": Abilities("Kissat404", incremental=False, budget=False, language="C", counters=()),
    "lingeling": Abilities(
        "Lingeling", budget=False, language="C", note="its licence forbids commercial use"
    ),
    "maplechrono": Abilities("MapleChrono", sets_alarm=True),
    "maplecm": Abilities("MapleCM", sets_alarm=True, counters=_NO_PROPAGATIONS),
    "maplesat": Abilities("Maplesat", counters=_NO_PROPAGATIONS),
    "mergesat3": Abilities("Mergesat3"),
    "minicard": Abilities("Minicard", cardinality=True),
    "minisat22": Abilities("Minisat22"),
    "minisatep": Abilities("MinisatEP"),
    "minisatgh": Abilities("MinisatGH"),
}


class Solver:
    """One solver. Where it takes a budget it keeps time, and Ctrl-C leaves it sound."""

    def __init__(self, name: str, seed: int | None = None, **arguments: Any) -> None:
        self.abilities = SOLVERS[name]
        self.native = wrapper(name)(**arguments)
        self._slice = _SHORTEST_SLICE
        if seed is not None and name == "glucose42":  # It makes no random choice unless asked to.
            self.native.set_rnd_seed(seed + 1)  # Its generator never leaves 0.
            self.native.set_rnd_init_act(True)
        elif seed is not None:
            self.native.configure({"seed": seed})

    def load(self, clauses: Sequence[Sequence[int]], run: Run, phases: Sequence[int] = ()) -> None:
        """Add the clauses. `phases` are the values to try first, for variables 1 and up."""
        if phases:  # Else the auxiliary variables are decided first, and overrule the phases.
            self.native.configure({"reverse": 1})
        add = self.native.add_clause
        clauses = clauses or [[1, -1]]  # MapleSAT crashes on a formula with no variable.
        self._slice = min(max(_SLICE_WORK // len(clauses), _SHORTEST_SLICE), _LONGEST_SLICE)
        for start in range(0, len(clauses), _CHUNK):
            run.check_time()
            for clause in clauses[start : start + _CHUNK]:
                add(clause)
        if phases:
            self.native.set_phases(phases)

    def load_formula(self, formula: Cnf, run: Run, phases: Sequence[int] = ()) -> None:
        """Add a formula's clauses, and then its native constraints."""
        self.load(formula.clauses, run, phases)
        for literals, bound in formula.at_most:
            self.native.add_atmost(literals, bound)

    def solve(self, run: Run, assumptions: Sequence[int] = ()) -> list[int] | None:
        """A model, or None if there is proved to be none."""
        run.check_time()
        has_alarm = self.abilities.sets_alarm and hasattr(signal, "setitimer")
        with timer_restored() if has_alarm else nullcontext():
            if isinf(run.longest_step) or not self.abilities.budget:
                satisfiable = self.native.solve(list(assumptions))
            else:
                satisfiable = self._in_slices(run, assumptions)
        if satisfiable is None:
            raise RuntimeError("the solver gave no answer")
        return self.native.get_model() if satisfiable else None

    def _in_slices(self, run: Run, assumptions: Sequence[int]) -> bool:
        """If the run allows a longer step, the slices start that long and then halve.

        A conflict can cost a millisecond on a formula with long sums. So under a time limit a short
        slice comes first, and no later one is longer than the time left allows at that pace.
        """
        scale = min(2 * run.longest_step, 10_000)
        affordable = inf if isinf(run.seconds_left) or scale > 1 else self._slice / 10
        while True:
            budget = int(min(max(self._slice * scale, _SHORTEST_SLICE), affordable)) or 1
            scale, started = min(scale, max(scale // 2, 1)), perf_counter()
            self.native.conf_budget(budget)
            if (satisfiable := self.native.solve_limited(assumptions)) is not None:
                return bool(satisfiable)
            run.check_time()
            affordable = budget * (run.seconds_left + _OVERRUN) / (perf_counter() - started)

    def counters(self) -> dict[str, int]:
        """The totals since the solver was made, of the counters that it really keeps."""
        totals = self.native.accum_stats() if self.abilities.counters else {}
        return {name: totals[name] for name in self.abilities.counters}

    def close(self) -> None:
        """Free the solver."""
        self.native.delete()


@cache
def wrapper(name: str) -> Any:
    """PySAT's class for a solver, with `solve_limited` and `propagate` leaving SIGINT to Python.

    On the main thread PySAT installs a handler that jumps out of the solver, which leaves the
    signal blocked and the solver corrupt. Masking the signal only hands it to another thread,
    so we run the same methods with their test for the main thread replaced.
    """
    from pysat import solvers

    base = getattr(solvers, SOLVERS[name].wrapper)
    scope = {**vars(solvers), "MainThread": SimpleNamespace(check=lambda: False)}
    methods = {name: getattr(base, name) for name in ("solve_limited", "propagate")}
    calm = {
        name: FunctionType(method.__code__, scope, argdefs=method.__defaults__)
        for name, method in methods.items()
    }
    return type(base.__name__, (base,), calm)
