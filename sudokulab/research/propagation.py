"""Run unit propagation on a CNF formula, with no search and no clause learning."""

from collections.abc import Iterable, Sequence

from sudokulab.backends import Run
from sudokulab.backends.adapters.sat_solvers import Solver


class Propagator:
    """Says what unit propagation makes of a formula under some assumptions."""

    def __init__(self, clauses: Sequence[Sequence[int]], variable_count: int) -> None:
        # PySAT does not report what follows from unit clauses alone, so they become assumptions.
        self._units = [clause[0] for clause in clauses if len(set(clause)) == 1]
        self._has_empty_clause = not all(clauses)
        self._solver = Solver("minisat22")
        longer = [clause for clause in clauses if len(set(clause)) > 1]
        self._solver.load([*longer, [variable_count + 1, -variable_count - 1]], Run())
        self._variables = range(1, variable_count + 1)

    def __call__(self, assumptions: Iterable[int]) -> set[int] | None:
        """Every literal that follows, the assumptions among them, or None after a conflict."""
        consistent, literals = self._solver.native.propagate([*self._units, *assumptions])
        return set(literals) if consistent and not self._has_empty_clause else None

    def with_failed_literals(self, assumptions: Sequence[int]) -> set[int] | None:
        """Propagate, and negate each literal that leads to a conflict, until a fixed point."""
        facts = list(assumptions)
        known, progress = self(facts), True
        while progress:
            progress = False
            safe: set[int] = set()  # What follows from a literal that does not fail cannot fail.
            for literal in [*self._variables, *(-variable for variable in self._variables)]:
                if known is None:
                    return None
                if literal in safe or literal in known or -literal in known:
                    continue
                if (following := self([*facts, literal])) is None:
                    facts.append(-literal)
                    known, progress = self(facts), True
                else:
                    safe |= following
        return known

    def close(self) -> None:
        """Free the solver."""
        self._solver.close()
