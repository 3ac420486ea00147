"""The adapter from an SMT formula to Z3. Solutions are enumerated with blocking clauses."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import REDUCE, REDUCED_ALIKE, one_of, reduction
from sudokulab.core.board import Board
from sudokulab.core.errors import SudokulabError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import smt

_COUNTERS = ("conflicts", "decisions", "propagations", "restarts")
_FOREVER = 2**32 - 1  # milliseconds


class Smt(Adapter[smt.SmtModel]):
    """Integer arithmetic, on the SMT solver Z3."""

    name = "smt"
    options: ClassVar = {"model": one_of("model", "cardinality", smt.MODELS), "reduce": REDUCE}
    when_compared: ClassVar = REDUCED_ALIKE
    interruptible = False  # Z3 takes Ctrl-C for itself, and its terms are bound to one thread.

    _takes = "smt"

    @classmethod
    def _versions(cls, settings: Mapping[str, Any]) -> dict[str, str]:
        return {"z3": smt.load_z3().get_version_string()}

    def provenance(self) -> tuple[str, str]:
        return "C++, encoded in Python", "the logic QF_FD, by sudokulab"

    def prepare(self) -> None:
        next(self.solutions(Puzzle(Board.classic(1)), Run()))

    def _encode(self, puzzle: Puzzle) -> smt.SmtModel:
        return smt.encode(puzzle, self.settings["model"], reduction(self.settings, True))

    def _admit(self, formula: smt.SmtModel) -> smt.SmtModel:
        return replace(formula, _is_extended=True)

    def _enumerate(self, formula: smt.SmtModel, run: Run) -> Solutions:
        z3 = smt.load_z3()
        run.begin("load")
        # QF_FD is many times quicker than QF_LIA. But it ignores some terms, such as `x % 2`.
        # Z3's search depends on what its context has built before, so each puzzle gets a new one.
        formula = formula._in_context(context := z3.Context())
        solver = z3.Solver(ctx=context) if formula._is_extended else z3.SolverFor("QF_FD", context)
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
            solver.add(z3.Or([it != digit for it, digit in zip(formula.cells, grid, strict=True)]))


def _counters(statistics: Any) -> dict[str, int]:
    """Z3 leaves out each that is 0, and counts propagations by the kind of clause."""
    keys = statistics.keys()
    values = {key: statistics.get_key_value(key) for key in keys}
    return {
        name: sum(it for key, it in values.items() if key.removeprefix("sat ").startswith(name))
        for name in _COUNTERS
    }
