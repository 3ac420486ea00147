"""The Cnf class: an encoded formula, its decoding, and its export to DIMACS and PySAT."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Integral
from typing import Any, Self

from sudokulab.core.arguments import typed
from sudokulab.core.board import Grid
from sudokulab.core.errors import UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.shown import Shown
from sudokulab.encodings.cnf import dimacs
from sudokulab.encodings.constraints.model import candidate_masks
from sudokulab.encodings.formula import Formula
from sudokulab.encodings.literals import FALSE, TRUE, CellVariables

_LARGEST = (1 << 30) - 1  # A solver doubles a variable, in 32 bits.


@dataclass(repr=False)
class Cnf(Formula, Shown):
    """Clauses as lists of integers, and what their variables mean.

    `x[cell, digit]` is a literal, and `x.meaning(variable)` maps it back. The formula may be
    extended: append to `clauses`, and take new variables from `x.fresh()`.

    `scheme` is empty unless the `variables` are direct. `at_most` is empty unless `amo` is native,
    and then has each cardinality constraint as its literals and how many of them may be true.
    """

    clauses: list[list[int]]
    x: CellVariables
    scheme: str
    amo: str
    variables: str
    at_most: list[tuple[list[int], int]]

    option_names = ("scheme", "amo", "variables", "reduce", "implied", "translation")
    solved_by = "pysat"

    @property
    def variable_count(self) -> int:
        """The number of variables, auxiliary ones and the caller's own included."""
        return self.x.highest_variable()

    def decode(self, model: Iterable[int]) -> Grid:
        """The grid that a solver's model stands for. `sudokulab.check` says if it is right."""
        return self.x.decode(model)

    @typed
    def blocking_clause(self, grid: Grid) -> list[int]:
        """The clause that rules out this grid and no other.

        It mentions cell variables only, since one grid can have many models. It is empty if the
        givens leave nothing open.
        """
        return self.x.blocking_clause(self.puzzle.givens, grid)

    def to_pysat(self) -> Any:
        """A copy as a `pysat.formula.CNF`, or as a `CNFPlus` if it has native constraints."""
        from pysat.formula import CNF, CNFPlus

        plain, formula = self.copy_to_solve(), CNFPlus() if self.at_most else CNF()
        formula.clauses, formula.nv = list(map(list, plain.clauses)), plain._declared_variables()
        if self.at_most:
            formula.atmosts = [[list(literals), bound] for literals, bound in plain.at_most]
        return formula

    def to_dimacs(self) -> str:
        """Standard DIMACS, with all that `sudokulab decode` needs in its comments."""
        return "".join(self.copy_to_solve().dimacs_lines())

    def dimacs_lines(self, *remarks: str) -> Iterator[str]:
        """The lines of `to_dimacs`, for a formula whose clauses are plain."""
        yield from dimacs.description(self.puzzle, self.x, [self.encoding_remark, *remarks])
        yield from self.dimacs_body()

    def dimacs_body(self) -> Iterator[str]:
        """The problem line and the clauses. Native constraints make it MiniCard's CNF+."""
        kind = "cnf+" if self.at_most else "cnf"
        yield f"p {kind} {self._declared_variables()} {self.size['constraints']}\n"
        yield from (" ".join([*map(str, clause), "0\n"]) for clause in self.clauses)
        for literals, bound in self.at_most:
            yield " ".join([*map(str, literals), f"<= {bound}\n"])

    def assumptions_for(self, puzzle: Puzzle) -> list[int] | None:
        """The literals that turn the formula of an empty board into that of this puzzle.

        It is None if pencil marks take longer clauses, as they can without direct variables.
        """
        if not puzzle.candidates:
            givens = ((cell, digit) for cell, digit in enumerate(puzzle.givens) if digit)
            literals = [literal for given in givens for literal in self.x.holds(*given)]
            return None if FALSE in literals else literals
        clauses = self.x.domain_clauses(candidate_masks(puzzle), puzzle.givens)
        return [clause[0] for clause in clauses] if set(map(len, clauses)) <= {1} else None

    @property
    def size(self) -> dict[str, int]:
        constraints = len(self.clauses) + len(self.at_most)
        return {"variables": self.variable_count, "constraints": constraints}

    def copy_to_solve(self) -> Self:
        """The caller's literals may be of any integer type, or constants of a reduced formula."""
        clauses, at_most = list(self.clauses), list[tuple[list[int], int]]()
        if not _are_plain(clauses):
            clauses = [clause for clause in map(_literals, clauses) if TRUE not in clause]
        for constraint in self.at_most:
            match constraint:
                case (literals, Integral() as bound):
                    listed = _literals(literals)
                case _:
                    raise UsageError(
                        f"at_most takes pairs of literals and a bound, not {constraint!r}."
                    )
            if (room := int(bound) - listed.count(TRUE)) < 0:
                clauses.append([])
            else:
                at_most.append(([literal for literal in listed if literal != TRUE], room))
        if not all(clauses):  # Not every solver takes an empty clause.
            clauses = [*filter(None, clauses), [1], [-1]]
        return replace(self, clauses=clauses, at_most=at_most, has_user_constraints=True)

    def _declared_variables(self) -> int:
        """A header must be right, even if the caller has edited clauses in place."""
        lists = chain(self.clauses, (literals for literals, _ in self.at_most))
        return max(self.variable_count, max(map(abs, chain.from_iterable(lists)), default=0))

    def __repr__(self) -> str:
        how = f"{self.scheme or self.variables}, {self.amo}{', reduced' if self.reduce else ''}"
        size = f"{self.variable_count:,} variables, {len(self.clauses):,} clauses"
        native = f", {len(self.at_most):,} native constraints" if self.at_most else ""
        return f"<Cnf {self.puzzle.board} ({how}): {size}{native}>"


def _are_plain(clauses: list[list[int]]) -> bool:
    """Whether `_literals` would change nothing. This is many times quicker."""
    if set(map(type, clauses)) - {list} or set(map(type, chain.from_iterable(clauses))) - {int}:
        return False
    return all(0 < abs(literal) <= _LARGEST for literal in set(chain.from_iterable(clauses)))


def _literals(given: Iterable[int]) -> list[int]:
    """A clause as plain integers, without those that are known to be false."""
    if isinstance(given, Iterator):  # It would read as the empty clause from the second time on.
        raise UsageError("A clause is a list, not a generator. Put it in square brackets.")
    try:
        literals = [literal for literal in map(operator.index, given) if literal != FALSE]
    except TypeError:
        raise UsageError(f"A clause is a list of whole numbers, not {given!r}.") from None
    for literal in literals:
        if not 0 < abs(literal) <= _LARGEST and literal != TRUE:
            raise UsageError(f"The clause {literals} has {literal}, which is no literal.")
    return literals
