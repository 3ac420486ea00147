"""Ask the generator's own CDCL solver for a solution, or for a second one.

That solver counts its steps, so a budget gives the same answer on every machine.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from sudokulab.core.board import Grid
from sudokulab.core.checker import check
from sudokulab.core.errors import WrongAnswerError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import cnf
from sudokulab.encodings.literals import FALSE, TRUE
from sudokulab.generator import cdcl
from sudokulab.generator.cdcl import Numbers
from sudokulab.generator.randomness import Randomness
from sudokulab.generator.work import PER_CELL, PER_CLAUSE, OutOfBudgetError, Work

_SLICE = 20_000_000  # The steps between two returns to Python, where Ctrl-C is noticed.


class Prover:
    """Solves a puzzle, or the same with more givens. The search starts out from the grid `near`.

    Each method raises OutOfBudgetError if it has no answer within its steps.
    """

    def __init__(self, puzzle: Puzzle, near: Grid, work: Work) -> None:
        cdcl.prepare()
        work.spend(len(near) * (PER_CELL + 2 * puzzle.board.side))
        self._formula, self._clauses = _encoded(puzzle)
        work.count(PER_CLAUSE * len(self._formula.clauses))
        self._work, x = work, self._formula.x
        literals = (x[cell, digit] for cell, digit in enumerate(near))
        self._literals = np.array(
            [0 if literal in (TRUE, FALSE) else 2 * literal for literal in literals], np.int32
        )
        self._phase = 2 * np.arange(self._formula.variable_count + 1, dtype=np.int32) + 1
        self._phase[self._literals >> 1] = self._literals

    def any_solution(self, randomness: Randomness) -> Grid | None:
        """A solution that is chosen by `randomness`, or None if there is none."""
        activity = randomness.order(len(self._phase))
        activity[self._literals >> 1] += len(activity)
        return self._solve(self._formula.puzzle, [], activity, self._work.left)

    def other_solution(self, givens: Sequence[int], steps: int) -> Grid | None:
        """A solution with these givens that differs from `near`, or None if there is none."""
        is_given, is_open = np.array(givens) > 0, self._literals > 0
        facts = self._literals[is_given & is_open]
        units = np.column_stack([facts, np.zeros_like(facts)]).ravel()
        differs = np.append(self._literals[~is_given & is_open] ^ 1, np.int32(0))
        activity = np.zeros(len(self._phase), np.int64)
        activity[self._literals >> 1] = 1
        self._work.count(len(givens) * 30)
        return self._solve(
            Puzzle(self._formula.puzzle.board, givens), [units, differs], activity, steps
        )

    def _solve(
        self, puzzle: Puzzle, extra: list[Numbers], activity: np.ndarray, steps: int
    ) -> Grid | None:
        work, phase, parts = self._work, self._phase.copy(), [*extra, self._clauses]
        end = work.spent + min(steps, work.left)
        while work.spent < end:
            formula = np.concatenate(parts)
            state = cdcl.start(activity, phase, len(formula))
            allowed = min(end - work.spent, _SLICE + 4 * len(formula))
            outcome = cdcl.search(state, formula, allowed)
            work.count(int(state.counts[cdcl.STEPS]) + 1)
            if outcome == cdcl.UNSATISFIABLE:
                return None
            if outcome == cdcl.SATISFIABLE:
                grid = self._formula.decode(np.flatnonzero(state.value[::2] > 0).tolist())
                if fault := check(puzzle, grid):
                    raise WrongAnswerError(f"The generator's grid failed the checker: {fault}.")
                return grid
            parts.append(state.kept[: state.counts[cdcl.KEPT]].copy())
        raise OutOfBudgetError


def forget_formulas() -> None:
    """Empty the cache of formulas, as a user's rule may read a value that has since changed."""
    _encoded.cache_clear()


@lru_cache(maxsize=2)
def _encoded(puzzle: Puzzle) -> tuple[cnf.Cnf, Numbers]:
    formula = cnf.encode(puzzle, "extended", "pairwise", reduce=True)
    clauses: Sequence[Collection[int]] = formula.clauses
    # A rule's clause may repeat a literal, which must not get both watches.
    if not puzzle.board.is_classic:
        clauses = list(map(dict.fromkeys, clauses))
    signed = np.fromiter(chain.from_iterable(clauses), np.int32)
    ends = np.fromiter(map(len, clauses), np.int64).cumsum()
    return formula, np.insert(2 * np.abs(signed) + (signed < 0), ends, 0)
