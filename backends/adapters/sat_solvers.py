"""The solvers in the PySAT wheel: what each can really do, and one safe way to drive them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

from sudokulab.backends.interface import Run

COUNTERS = ("conflicts", "decisions", "propagations", "restarts")
_SLICE = 1000  # conflicts between two looks at the clock
_CHUNK = 20_000  # clauses between two looks at the clock


@dataclass(frozen=True)
class Abilities:
    """What a solver does in fact, whatever methods its wrapper has."""

    wrapper: str
    incremental: bool = True  # takes assumptions, and clauses after a solve
    budget: bool = True  # stops after a given number of conflicts, and can go on
    prompt: bool = True  # keeps that budget at once, and not only at its next restart
    ordered: bool = False  # can be made to decide the first variables first, by given phases
    counters: tuple[str, ...] = COUNTERS
    note: str = ""


_NO_PROPAGATIONS = ("conflicts", "decisions", "restarts")  # These solvers always report 0.

SOLVERS = {
    "cadical103": Abilities("Cadical103"),
    "cadical153": Abilities("Cadical153", ordered=True),
    "cadical195": Abilities("Cadical195", ordered=True),
    "cadical300": Abilities("Cadical300"),
    "ergo": Abilities("Ergo"),
    "gluecard3": Abilities("Gluecard3", prompt=False),
    "gluecard4": Abilities("Gluecard4", prompt=False),
    "glucose3": Abilities("Glucose3", prompt=False),
    "glucose4": Abilities("Glucose4", prompt=False),
    "glucose42": Abilities("Glucose42", prompt=False),
    "kissat404": Abilities("Kissat404", incremental=False, budget=False, counters=()),
    "lingeling": Abilities("Lingeling", budget=False, note="its licence forbids commercial use"),
    "maplechrono": Abilities("MapleChrono"),
    "maplecm": Abilities("MapleCM", counters=_NO_PROPAGATIONS),
    "maplesat": Abilities("Maplesat", counters=_NO_PROPAGATIONS),
    "mergesat3": Abilities("Mergesat3"),
    "minicard": Abilities("Minicard"),
    "minisat22": Abilities("Minisat22"),
    "minisatep": Abilities("MinisatEP"),
    "minisatgh": Abilities("MinisatGH"),
}


class Solver:
    """One solver. Where it takes a budget it keeps time, and Ctrl-C leaves it sound."""

    def __init__(self, name: str, **arguments: Any) -> None:
        self.abilities = SOLVERS[name]
        self.native = wrapper(name)(**arguments)

    def load(self, clauses: Sequence[Sequence[int]], run: Run, phases: Sequence[int] = ()) -> None:
        """Add the clauses. `phases` are the values to try first, for variables 1 and up."""
        if phases:  # Else the auxiliary variables are decided first, and overrule the phases.
            self.native.configure({"reverse": 1})
        add = self.native.add_clause
        add([1, -1])  # MapleSAT crashes on a formula with no variable.
        for start in range(0, len(clauses), _CHUNK):
            run.check_time()
            for clause in clauses[start : start + _CHUNK]:
                add(clause)
        if phases:
            self.native.set_phases(phases)

    def solve(self, run: Run, assumptions: Sequence[int] = ()) -> list[int] | None:
        """A model, or None if there is proved to be none."""
        run.check_time()
        if not self.abilities.budget:
            satisfiable = self.native.solve(list(assumptions))
        while self.abilities.budget:
            self.native.conf_budget(_SLICE)
            if (satisfiable := self.native.solve_limited(assumptions)) is not None:
                break
            run.check_time()
        if satisfiable is None:
            raise RuntimeError("the solver gave no answer")
        return self.native.get_model() if satisfiable else None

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
        name: FunctionType(it.__code__, scope, argdefs=it.__defaults__)
        for name, it in methods.items()
    }
    return type(base.__name__, (base,), calm)
