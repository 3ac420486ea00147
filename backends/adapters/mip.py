"""The adapter from a 0-1 program to the MIP solvers in OR-Tools' wheel, through MathOpt.

A MIP solver gives one solution. A row rules that out, and a second solve looks for another. Many
such rows make each solve slow, so once two grids are known, the search splits on a cell in which
they differ, and each half has just one to rule out.
"""

from collections import Counter
from datetime import timedelta
from math import isinf
from typing import Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import one_of
from sudokulab.core.board import Board, Grid
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import SudokulabError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import mip
from sudokulab.encodings.model import Model

_SOLVERS = {"scip": ("GSCIP", "C"), "highs": ("HIGHS", "C++")}


class Mip(Adapter):
    """A 0-1 integer program, on SCIP or HiGHS."""

    name = "mip"
    options: ClassVar = {"solver": one_of("solver", "scip", _SOLVERS)}
    interruptible = (
        False  # One LP can take long in either solver, and HiGHS cannot be stopped at all.
    )

    def provenance(self) -> tuple[str, str]:
        language = f"{_SOLVERS[self.settings['solver']][1]}, encoded in Python"
        return language, "nothing but one thread; the solver has its own defaults"

    def prepare(self) -> None:
        next(self.solutions(Puzzle(Board.classic(1)), Run()))

    def encode(self, model: Model) -> mip.MipModel:
        return mip.encode(model)

    def grids(self, formula: mip.MipModel, run: Run) -> Solutions:
        totals: Counter[str] = Counter()
        parts: list[tuple[dict[int, int], Grid | None]] = [({}, None)]  # fixed values, known grid
        while parts:
            fixed, known = parts.pop()
            run.begin("load")
            model = formula.restricted(fixed, known).to_mathopt()
            run.begin("solve")
            result = self._solve(model, run)
            stats = result.solve_stats
            totals.update(nodes=stats.node_count, iterations=stats.simplex_iterations)
            run.counters = dict(totals)
            if not result.has_primal_feasible_solution():
                _require_infeasible(result.termination)
                continue
            yield (grid := formula.decode(result.variable_values(list(model.variables()))))
            if known is None:
                parts.append((fixed, grid))
                continue
            split = next(formula.x[c, d] for c, d in enumerate(grid) if d != known[c])
            parts += [(fixed | {split: 0}, known), (fixed | {split: 1}, grid)]

    def _solve(self, model: Any, run: Run) -> Any:
        from ortools.math_opt.python import mathopt

        run.check_time()
        parameters = mathopt.SolveParameters()
        if not isinf(run.seconds_left):
            parameters.time_limit = timedelta(seconds=min(run.seconds_left, 1e9))
        parameters.highs.int_options["threads"] = 1  # SCIP has only one.
        solver = mathopt.SolverType[_SOLVERS[self.settings["solver"]][0]]
        return mathopt.solve(model, solver, params=parameters)


def _require_infeasible(termination: Any) -> None:
    """Only a proof closes a part of the search. With no objective, "or unbounded" cannot be."""
    reason = termination.reason.name
    if reason == "NO_SOLUTION_FOUND":
        raise OutOfTimeError
    if reason not in ("INFEASIBLE", "INFEASIBLE_OR_UNBOUNDED"):
        raise SudokulabError(f"The solver gave no answer: {reason}. {termination.detail}".strip())
