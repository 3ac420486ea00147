"""The adapter from CNF to the CDCL solvers of PySAT.

Solutions are enumerated with blocking clauses. Loading a 9x9 formula costs twenty times an easy
solve, so for a batch the empty board is loaded once, and each puzzle's givens are assumptions.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, ClassVar

from sudokulab.backends import plan
from sudokulab.backends.adapters.adapter import Adapter, Problem
from sudokulab.backends.adapters.pattern import nearest_pattern
from sudokulab.backends.adapters.sat_solvers import COUNTERS, SOLVERS, Solver, wrapper
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import SEED, Option, argument, boolean, one_of, registered
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo, cnf, schemes, variables
from sudokulab.encodings.cnf import translations
from sudokulab.encodings.model import Model, lower

ENCODING_OPTIONS = {
    "scheme": registered(schemes.registry, "extended"),
    "amo": registered(amo.registry, "auto"),
    "variables": registered(variables.registry, "direct", quiet=True),
    **Adapter.options,
    "translation": one_of("translation", "auto", ["auto", *translations.NAMES], quiet=True),
    "seed": SEED,
}

# A warm solver gathers learned clauses and spent selectors, so it is rebuilt now and then.
_PUZZLES_PER_LOAD = 1000
_BLOCKS_PER_LOAD = 500


class CnfAdapter(Adapter):
    """An adapter that has the ENCODING_OPTIONS."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        cnf.resolved(**self._encoding())
        if self.settings["amo"] is amo.native:
            self.require_cardinality()

    def shown_settings(self) -> dict[str, str]:
        shown = super().shown_settings()
        if self.settings["variables"] is not variables.direct:
            del shown["scheme"]
        return shown

    def automatic_reduce(self, board: Board) -> bool | str:
        return plan.automatic_reduce(board)

    def encode(self, model: Model) -> cnf.Cnf:
        return cnf.encode(model, **self._encoding())

    def _encoding(self) -> dict[str, Any]:
        functions = {key: self.settings[key] for key in ("scheme", "amo", "variables")}
        return functions | {"translation": argument(self.settings["translation"])}


def enumerate_grids(
    formula: cnf.Cnf, solve: Callable[[], list[int] | None], add_clause: Callable[[list[int]], None]
) -> Solutions:
    """Solve, rule out the grid that was found, and solve again."""
    while (model := solve()) is not None:
        yield (grid := formula.decode(model))
        if not (block := formula.blocking_clause(grid)):
            return
        add_clause(block)


class PySat(CnfAdapter):
    """CNF, on any solver of PySAT."""

    name = "pysat"
    options: ClassVar = {
        "solver": one_of("solver", "cadical195", SOLVERS, "`sudokulab backends` lists them."),
        **ENCODING_OPTIONS,
        "phases": one_of("value of phases", "auto", ["auto", "pattern", "solver"]),
        "warm": Option(True, boolean, "keep the solver from one puzzle to the next"),
    }

    when_compared: ClassVar = {"warm": False, "phases": "solver", **Adapter.when_compared}

    loaded_board: "_LoadedBoard | None" = None
    _last_board: Board | None = None

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if self.settings["phases"] == "pattern":
            self._require("ordered", "phases=pattern")
        if self.settings["seed"] is not None:
            self._require("seeded", "seed")

    def _require(self, ability: str, option: str) -> None:
        able = [name for name, can in SOLVERS.items() if getattr(can, ability)]
        if self.settings["solver"] not in able:
            raise UsageError(f"{option} needs one of the solvers {', '.join(able)}.")

    def require_cardinality(self) -> None:
        self._require("cardinality", "A native constraint, as of amo=native,")

    @property
    def interruptible(self) -> bool:
        return SOLVERS[self.settings["solver"]].budget

    @property
    def largest_side_in_process(self) -> int:
        return super().largest_side_in_process if SOLVERS[self.settings["solver"]].prompt else 9

    def provenance(self) -> tuple[str, str]:
        language = f"{SOLVERS[self.settings['solver']].language}, encoded in Python"
        if self.settings["solver"] == "glucose42" and self.settings["seed"] is not None:
            return language, "nothing, but the seed makes its initial activities random"
        if self.settings["phases"] == "solver":
            return language, "nothing; the solver has its own defaults"
        return language, "initial phases from a pattern, where `phases` applies them"

    def compared_settings(self) -> dict[str, Any]:
        """A warm solver keeps an unreduced formula, so asking for one turns reduction off."""
        settings = super().compared_settings()
        if "reduce" in settings and "warm" not in settings and self.settings["warm"]:
            settings["reduce"] = "false"
        return settings

    def forced_settings(self, limit: int) -> dict[str, Any]:
        """A reduced formula serves one puzzle only, and Kissat takes no assumptions."""
        is_reusable = self.settings["reduce"] in ("auto", "false")
        return {} if is_reusable and self._is_incremental else {"warm": False}

    @property
    def _is_incremental(self) -> bool:
        return SOLVERS[self.settings["solver"]].incremental

    def prepare(self) -> None:
        import pysat.card  # noqa: F401

        wrapper(self.settings["solver"])

    def solutions(self, puzzle: Problem, run: Run) -> Solutions:
        if isinstance(puzzle, Puzzle) and self.settings["warm"] and self._is_incremental:
            board, reduce = puzzle.board, self.settings["reduce"]
            is_repeated, self._last_board = board == self._last_board, board
            if reduce == "false" or (reduce == "auto" and not plan.automatic_reduce(board)):
                return self._assuming(puzzle, run)
            if reduce == "auto" and is_repeated and plan.is_worth_keeping_loaded(board):
                with suppress(RefusedError):  # The reduced formula may still fit.
                    return self._assuming(puzzle, run)
        return super().solutions(puzzle, run)

    def grids(self, formula: cnf.Cnf, run: Run) -> Solutions:
        return (self._blocking if self._is_incremental else self._reloading)(formula, run)

    def close(self) -> None:
        if self.loaded_board:
            self.loaded_board.solver.close()
            self.loaded_board = None

    def _blocking(self, formula: cnf.Cnf, run: Run) -> Solutions:
        """A fresh solver, to which each solution is added as a clause that rules it out."""
        solver = self._load(formula, run)
        try:
            yield from enumerate_grids(formula, lambda: solver.solve(run), solver.native.add_clause)
        finally:
            _report(run, solver.counters())
            solver.close()

    def _reloading(self, formula: cnf.Cnf, run: Run) -> Solutions:
        """A fresh solver for every solution, where a second solve would abort the process."""
        totals: Counter[str] = Counter()

        def solve() -> list[int] | None:
            with closing(self._load(formula, run)) as solver:
                model = solver.solve(run)
                totals.update(solver.counters())
            _report(run, totals)
            return model

        return enumerate_grids(formula, solve, formula.clauses.append)

    def _assuming(self, puzzle: Puzzle, run: Run) -> Solutions:
        """The solver that holds the empty board, with the givens as assumptions."""
        if not ((loaded := self.loaded_board) and loaded.serves(puzzle)):
            loaded = self.load_board(puzzle.board, run)
        run.begin("encode")
        if (assumptions := loaded.formula.assumptions_for(puzzle)) is None:
            return super().solutions(puzzle, run)
        return loaded.solutions(puzzle, assumptions, run)

    def load_board(self, board: Board, run: Run) -> "_LoadedBoard":
        """Replace the loaded board with this one."""
        self.close()
        run.begin("encode")
        formula = self.encode(lower(Puzzle(board), False, argument(self.settings["implied"])))
        run.size = formula.size
        self.loaded_board = _LoadedBoard(formula, self._load(formula, run), run.size)
        return self.loaded_board

    def _load(self, formula: cnf.Cnf, run: Run) -> Solver:
        run.begin("load")
        solver, choice = (
            Solver(self.settings["solver"], self.settings["seed"]),
            self.settings["phases"],
        )
        wanted = plan.needs_pattern(formula.puzzle) if choice == "auto" else choice == "pattern"
        phases = _phases(formula) if wanted and solver.abilities.ordered else ()
        solver.load_formula(formula, run, phases)
        run.begin("solve")
        return solver


class Auto(PySat):
    """Chooses backends for each puzzle. It takes the options of pysat, which it falls back on."""

    is_automatic = True


class _LoadedBoard:
    """A solver that holds an empty board. A puzzle's blocking clauses are retired after it."""

    def __init__(self, formula: cnf.Cnf, solver: Solver, size: dict[str, int]) -> None:
        self.formula, self.solver, self.size = formula, solver, size
        self.puzzles = self.blocks = 0

    def serves(self, puzzle: Puzzle) -> bool:
        fresh = self.puzzles < _PUZZLES_PER_LOAD and self.blocks < _BLOCKS_PER_LOAD
        return fresh and puzzle.board == self.formula.puzzle.board

    def solutions(self, puzzle: Puzzle, assumptions: list[int], run: Run) -> Solutions:
        formula, solver = self.formula, self.solver
        self.puzzles += 1
        run.size = self.size
        run.begin("solve")
        before = solver.counters()
        selector = 0  # Blocking clauses count only while this literal is assumed.
        try:
            while (model := solver.solve(run, assumptions)) is not None:
                yield (grid := formula.decode(model))
                if not selector:
                    assumptions.append(selector := formula.x.fresh())
                self.blocks += 1
                block = formula.x.blocking_clause(puzzle.givens, grid)
                solver.native.add_clause([-selector, *block])
        finally:
            if selector:
                solver.native.add_clause([-selector])
            _report(run, {name: n - before[name] for name, n in solver.counters().items()})


def _phases(formula: cnf.Cnf) -> list[int]:
    pattern = enumerate(nearest_pattern(formula.puzzle))
    true = {literal for cell, digit in pattern for literal in formula.x.holds(cell, digit)}
    return [n if n in true else -n for n in range(1, len(formula.x) + 1)]


def _report(run: Run, counts: dict[str, int]) -> None:
    run.counters = {name: counts.get(name) for name in COUNTERS}
