"""The adapter from an SMT formula to Z3. Solutions are enumerated with blocking clauses."""

import operator
from collections.abc import Mapping
from math import ceil
from typing import Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.adapters.sat_solvers import COUNTERS
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import one_of
from sudokulab.core.board import Board
from sudokulab.core.errors import SudokulabError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import smt
from sudokulab.encodings.model import Model

_FOREVER = 2**32 - 1  # milliseconds


class Smt(Adapter):
    """Integer arithmetic, on the SMT solver Z3."""

    name = "smt"
    options: ClassVar = {"model": one_of("model", "cardinality", smt.MODELS)}
    interruptible = False  # Z3 takes Ctrl-C for itself, and its terms are bound to one thread.

    @classmethod
    def software_versions(cls, settings: Mapping[str, Any]) -> dict[str, str]:
        return {"z3": smt.load_z3().get_version_string()}

    def provenance(self) -> tuple[str, str]:
        return "C++, encoded in Python", "the logic QF_FD, by sudokulab"

    def prepare(self) -> None:
        next(self.solutions(Puzzle(Board.classic(1)), Run()))

    def encode(self, model: Model) -> smt.SmtModel:
        return smt.encode(model, self.settings["model"])

    def grids(self, formula: smt.SmtModel, run: Run) -> Solutions:
        z3 = smt.load_z3()
        run.begin("load")
        # Z3's search depends on what its context has built before, so each puzzle gets a new one.
        formula = formula.in_context(context := z3.Context())
        # QF_FD is many times quicker than QF_LIA. But it ignores some terms, such as `x % 2`.
        is_ours = not formula.has_user_constraints
        solver = z3.SolverFor("QF_FD", context) if is_ours else z3.Solver(ctx=context)
        solver.add(formula.assertions)
        while True:
            run.begin("solve")
            run.check_time()
            solver.set(timeout=ceil(min(1000 * run.seconds_left + 1, _FOREVER)))
            verdict = solver.check()
            run.counters = _counters(solver.statistics())
            if verdict == z3.unsat:
                return
            if verdict != z3.sat:
                run.check_time()
                raise SudokulabError(f"Z3 gave no answer: {solver.reason_unknown()}.")
            yield (grid := formula.decode(solver.model()))
            run.begin("load")
            solver.add(z3.Or(list(map(operator.ne, formula.cells, grid))))


def _counters(statistics: Any) -> dict[str, int]:
    """Z3 leaves out each that is 0, and counts propagations by the kind of clause."""
    keys = statistics.keys()
    values = {key: statistics.get_key_value(key) for key in keys}
    return {
        name: sum(values[key] for key in keys if key.removeprefix("sat ").startswith(name))
        for name in COUNTERS
    }
