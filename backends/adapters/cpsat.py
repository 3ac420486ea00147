"""The adapter from a CP-SAT model to OR-Tools' solver.

CP-SAT enumerates solutions itself, through a callback. It runs in a thread, which leaves the main
thread free to take Ctrl-C and stop the search.
"""

from __future__ import annotations

import sys
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import REDUCE, Option, boolean, one_of
from sudokulab.core.board import Board, Grid
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.model import Model
from sudokulab.encodings.ortools_loading import load_ortools

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver

    from sudokulab.encodings.cpsat import CpSatModel

_OURS = ("model", "reduce", "implied")  # Every other option is a parameter of CP-SAT.

_MOST_REPEATS = 20  # grids that CP-SAT may give again, before the known ones are ruled out

# Parameters that decide whether OPTIMAL means "these are all the solutions", or who gets Ctrl-C.
_RESERVED = {
    "catch_sigint_signal",
    "enumerate_all_solutions",
    "keep_all_feasible_solutions_in_presolve",
    "num_search_workers",
    "stop_after_first_solution",
}


def _parameter(name: str, value: object) -> Any:
    """`value` as the type that CP-SAT gives the parameter `name`."""
    default = getattr(_default_parameters(), name)
    if isinstance(default, bool):
        return boolean(value)
    if members := getattr(default, "__members__", None):
        text = str(getattr(value, "name", value)).upper()
        if text not in members:
            raise unknown(f"value of {name}", text, members)
        return text
    parsed = type(default)(value)
    try:
        setattr(type(_default_parameters())(), name, parsed)
    except TypeError:
        raise ValueError("it is out of range") from None
    return parsed


def _tuned(name: str, default: object) -> Option:
    return Option(default, partial(_parameter, name))


class CpSat(Adapter):
    """A constraint model, on OR-Tools' CP-SAT. Any CP-SAT parameter is an option too."""

    name = "cpsat"
    # On hard puzzles CP-SAT's own defaults spend most of their time preparing to search.
    options: ClassVar = {
        "model": one_of("model", "alldifferent", ["alldifferent", "dual", "boolean"]),
        "reduce": REDUCE,
        "num_workers": _tuned("num_workers", 1),
        "cp_model_presolve": _tuned("cp_model_presolve", False),
        "use_sat_inprocessing": _tuned("use_sat_inprocessing", False),
        "cp_model_probing_level": _tuned("cp_model_probing_level", 0),
        "symmetry_level": _tuned("symmetry_level", 0),
        "linearization_level": _tuned("linearization_level", 0),
    }

    _thread: ThreadPoolExecutor | None = None

    def other_option(self, key: str) -> Option:
        if key in _RESERVED:
            raise UsageError(f"cpsat sets {key} itself, so that counts and Ctrl-C stay right.")
        if key not in _parameter_names():
            advice = "cpsat takes model, reduce, implied, and any single-valued CP-SAT parameter."
            raise unknown("cpsat option", key, [*_OURS, *_parameter_names()], advice)
        return _tuned(key, None)

    def provenance(self) -> tuple[str, str]:
        changed = {
            key: value
            for key, value in self.settings.items()
            if key not in _OURS and value != _parameter(key, getattr(_default_parameters(), key))
        }
        defaults = {key: option.default for key, option in self.options.items()}
        ours = [key for key in changed if changed[key] == defaults.get(key)]
        by = {
            "sudokulab on hard 9x9": ours,
            "the user": [key for key in changed if key not in ours],
        }
        tuned = "; ".join(f"{', '.join(keys)}, by {who}" for who, keys in by.items() if keys)
        return "C++, encoded in Python", tuned or "nothing; the solver has its own defaults"

    def forced_settings(self, limit: int) -> dict[str, Any]:
        """Several workers miss solutions, and still say OPTIMAL."""
        return {"num_workers": 1} if limit > 1 else {}

    def prepare(self) -> None:
        """The first solve of a process sets up more than later ones do."""
        next(CpSat().solutions(Puzzle(Board.classic(1)), Run()))

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
            self._thread = None

    def encode(self, model: Model) -> CpSatModel:
        from sudokulab.encodings import cpsat

        return cpsat.encode(model, self.settings["model"])

    def grids(self, formula: CpSatModel, run: Run) -> Solutions:
        """A free variable repeats a grid for each of its values, which can go on without end."""
        cp_model = load_ortools("sat.python.cp_model")
        found, totals = 0, Counter[str]()
        while True:
            run.begin("solve")  # CP-SAT loads the model inside its one call.
            run.check_time()
            solver, collector = self._solver(run), _collector_class()(formula, run.limit - found)
            self._thread = self._thread or ThreadPoolExecutor(1, "cpsat")
            status = _await(self._thread.submit(solver.solve, formula.model, collector), solver)
            if status == cp_model.MODEL_INVALID:
                cause = solver.solution_info()
                raise RuntimeError(f"CP-SAT rejects the model or a parameter: {cause}")
            totals.update(_counters(solver.response_proto))
            run.counters = dict(totals)
            yield from collector.grids
            if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                return
            if collector.repeats < _MOST_REPEATS:
                raise OutOfTimeError
            found += len(collector.grids)
            formula.rule_out(collector.grids)

    def _solver(self, run: Run) -> CpSolver:
        cp_model = load_ortools("sat.python.cp_model")
        solver: CpSolver = cp_model.CpSolver()
        parameters = solver.parameters
        for name, value in (self.settings | self.forced_settings(run.limit)).items():
            if name not in _OURS:
                members = getattr(getattr(parameters, name), "__members__", None)
                setattr(parameters, name, members[value] if members else value)
        parameters.catch_sigint_signal = False  # Else a later Ctrl-C kills Python outright.
        parameters.max_time_in_seconds = min(parameters.max_time_in_seconds, run.seconds_left)
        parameters.enumerate_all_solutions = run.limit > 1
        if parameters.log_search_progress:
            parameters.log_to_stdout = False
            solver.log_callback = partial(print, file=sys.stderr)
        return solver


def _counters(response: Any) -> dict[str, int]:
    return {
        "conflicts": response.num_conflicts,
        "decisions": response.num_branches,
        "propagations": response.num_binary_propagations + response.num_integer_propagations,
        "restarts": response.num_restarts,
    }


def _await(solving: Future[Any], solver: CpSolver) -> Any:
    """The status of a solve in another thread. After Ctrl-C that solve has ended too."""
    try:
        while not wait([solving], 0.1).done:
            pass
        return solving.result()
    finally:
        while not solving.done():  # A request to stop is lost if the search has not yet begun.
            solver.stop_search()
            wait([solving], 0.01)


@cache
def _collector_class() -> Any:
    cp_model = load_ortools("sat.python.cp_model")

    class Collector(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, name-defined]
        def __init__(self, encoded: CpSatModel, limit: int) -> None:
            super().__init__()
            self.encoded, self.limit, self.repeats = encoded, limit, 0
            self.grids: dict[Grid, None] = {}

        def on_solution_callback(self) -> None:
            self.repeats += (grid := self.encoded.decode(self)) in self.grids
            self.grids[grid] = None
            if len(self.grids) >= self.limit or self.repeats >= _MOST_REPEATS:
                self.stop_search()

    return Collector


@cache
def _default_parameters() -> Any:
    cp_model = load_ortools("sat.python.cp_model")
    return cp_model.CpSolver().parameters


@cache
def _parameter_names() -> list[str]:
    defaults = _default_parameters()
    fields = {name: getattr(defaults, name) for name in dir(defaults) if name[0].islower()}
    return [
        name
        for name, value in fields.items()
        if isinstance(value, bool | int | float | str) or hasattr(value, "__members__")
    ]
