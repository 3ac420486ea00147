"""The adapter from CNF to the CDCL solvers of PySAT.

Solutions are enumerated with blocking clauses. Loading a 9x9 formula costs twenty times an easy
solve, so for a batch the empty board is loaded once, and each puzzle's givens are assumptions.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.adapters.pattern import nearest_pattern
from sudokulab.backends.adapters.sat_solvers import COUNTERS, SOLVERS, Solver, wrapper
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import (
    REDUCE,
    REDUCED_ALIKE,
    SEED,
    Option,
    boolean,
    one_of,
    reduction,
    registered,
)
from sudokulab.core.board import Board
from sudokulab.core.errors import RefusedError, UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo, cnf, schemes, variables

ENCODING_OPTIONS = {
    "scheme": registered(schemes.registry, "extended"),
    "amo": registered(amo.registry, "auto"),
    "variables": registered(variables.registry, "direct", quiet=True),
    "reduce": REDUCE,
    "seed": SEED,
}

# A warm solver gathers learned clauses and spent selectors, so it is rebuilt now and then.
_PUZZLES_PER_LOAD = 1000
_BLOCKS_PER_LOAD = 500


class CnfAdapter(Adapter[cnf.Cnf]):
    """An adapter that has the ENCODING_OPTIONS."""

    _takes = "pysat"

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        cnf._resolved(*(self.settings[key] for key in ("scheme", "amo", "variables")))
        if self.settings["amo"] is amo.native:
            self._require_cardinality()

    @abstractmethod
    def _require_cardinality(self) -> None:
        """Raise UsageError unless the solver takes native constraints."""

    def _shown_settings(self) -> dict[str, str]:
        shown = super()._shown_settings()
        if self.settings["variables"] is not variables.direct:
            del shown["scheme"]
        return shown

    def _reduces(self, puzzle: Puzzle) -> bool | str:
        """`auto` is `rules` on a variant, and else `singles` above 9x9."""
        board = puzzle.board
        return reduction(
            self.settings, board.side > 9 and "singles" if board.is_classic else "rules"
        )

    def _admit(self, formula: cnf.Cnf) -> cnf.Cnf:
        if formula.at_most:
            self._require_cardinality()
        return replace(formula._plain(), _is_extended=True)

    def _encode(self, puzzle: Puzzle) -> cnf.Cnf:
        return self._formula(puzzle, self._reduces(puzzle))

    def _formula(self, puzzle: Puzzle, reduce: bool | str) -> cnf.Cnf:
        chosen = {key: self.settings[key] for key in ("scheme", "amo", "variables")}
        return cnf.encode(puzzle, reduce=reduce, **chosen)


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

    when_compared: ClassVar = {"warm": False, "phases": "solver", **REDUCED_ALIKE}

    _warm: "_LoadedBoard | None" = None
    _board: Board | None = None  # of the last puzzle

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

    def _require_cardinality(self) -> None:
        self._require("cardinality", "A native constraint, as of amo=native,")

    @property
    def interruptible(self) -> bool:
        return SOLVERS[self.settings["solver"]].budget

    @property
    def _largest_in_process(self) -> int:
        return super()._largest_in_process if SOLVERS[self.settings["solver"]].prompt else 9

    def provenance(self) -> tuple[str, str]:
        language = f"{SOLVERS[self.settings['solver']].language}, encoded in Python"
        if self.settings["solver"] == "glucose42" and self.settings["seed"] is not None:
            return language, "nothing, but the seed makes its initial activities random"
        if self.settings["phases"] == "solver":
            return language, "nothing; the solver has its own defaults"
        return language, "initial phases from a pattern, where `phases` applies them"

    def _compared_settings(self) -> dict[str, Any]:
        """Whoever asks for a warm solver needs the unreduced formula that it keeps."""
        settings = super()._compared_settings()
        if "reduce" in settings and "warm" not in settings and self.settings["warm"]:
            settings["reduce"] = "false"
        return settings

    def _forced_settings(self, limit: int) -> dict[str, Any]:
        """A reduced formula serves one puzzle only, and Kissat takes no assumptions."""
        is_reusable = self.settings["reduce"] in ("auto", "false")
        return (
            {} if is_reusable and SOLVERS[self.settings["solver"]].incremental else {"warm": False}
        )

    def prepare(self) -> None:
        import pysat.card  # noqa: F401

        wrapper(self.settings["solver"])

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        is_warm = self.settings["warm"] and SOLVERS[self.settings["solver"]].incremental
        is_repeated, self._board = puzzle.board == self._board, puzzle.board
        if is_warm and not self._reduces(puzzle):
            return self._assuming(puzzle, run)
        if is_warm and is_repeated and self._is_worth_loading(puzzle.board):
            with suppress(RefusedError):  # Reduced, it may still fit.
                return self._assuming(puzzle, run)
        return super().solutions(puzzle, run)

    def _is_worth_loading(self, board: Board) -> bool:
        """A small variant is, for its second puzzle, unless a long rule needs narrowed domains."""
        is_small = board.side <= 9 and all(len(cells) <= 20 for _, cells in board.scopes)
        return is_small and self.settings["reduce"] == "auto"

    def _enumerate(self, formula: cnf.Cnf, run: Run) -> Solutions:
        is_incremental = SOLVERS[self.settings["solver"]].incremental
        return (self._blocking if is_incremental else self._reloading)(formula, run)

    def close(self) -> None:
        if self._warm:
            self._warm.solver.close()
            self._warm = None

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
        if not ((warm := self._warm) and warm.serves(puzzle)):
            warm = self._load_board(puzzle.board, run)
        run.begin("encode")
        if (facts := cnf._facts(puzzle, warm.formula.x)) is None:
            return super().solutions(puzzle, run)
        return warm.solutions(puzzle, facts, run)

    def _load_board(self, board: Board, run: Run) -> "_LoadedBoard":
        self.close()
        run.begin("encode")
        run.size = (formula := self._formula(Puzzle(board), False))._size
        self._warm = _LoadedBoard(formula, self._load(formula, run), run.size)
        return self._warm

    def _load(self, formula: cnf.Cnf, run: Run) -> Solver:
        run.begin("load")
        solver, puzzle = Solver(self.settings["solver"], self.settings["seed"]), formula.puzzle
        is_sparse = puzzle.board.side > 25 and len(puzzle.given_cells) <= puzzle.board.side
        wanted = self.settings["phases"] == "pattern" or (
            self.settings["phases"] == "auto" and is_sparse
        )
        phases = _phases(formula) if wanted and solver.abilities.ordered else ()
        solver.load_formula(formula, run, phases)
        run.begin("solve")
        return solver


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
                solver.native.add_clause(
                    [-selector, *formula.x._blocking_clause(puzzle.givens, grid)]
                )
        finally:
            if selector:
                solver.native.add_clause([-selector])
            _report(run, {name: n - before[name] for name, n in solver.counters().items()})


def _phases(formula: cnf.Cnf) -> list[int]:
    pattern = enumerate(nearest_pattern(formula.puzzle))
    true = {literal for cell, digit in pattern for literal in formula.x.holds(cell, digit)}
    return [it if it in true else -it for it in range(1, len(formula.x) + 1)]


def _report(run: Run, counts: dict[str, int]) -> None:
    run.counters = {name: counts.get(name) for name in COUNTERS}
