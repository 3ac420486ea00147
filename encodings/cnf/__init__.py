"""The model as a Boolean formula in conjunctive normal form.

A variable encoding gives each cell its variables. With direct ones, a scheme states the units, and
`supports.py` or `lean.py` the other primitives. With any others, `conflicts.py` does both. Last, an
at-most-one encoding turns the cardinality constraints among all that into clauses.
"""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from sudokulab.core.arguments import typed
from sudokulab.core.clock import check_time
from sudokulab.core.errors import UsageError
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo as amos
from sudokulab.encodings import schemes
from sudokulab.encodings import variables as codes
from sudokulab.encodings.cardinality import AtLeastOne, Constraint
from sudokulab.encodings.cnf import conflicts, lean, supports
from sudokulab.encodings.cnf.clauses import Cnf
from sudokulab.encodings.cnf.size import require_room
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.model import lower
from sudokulab.encodings.reduction import narrowed

__all__ = ["Cnf", "encode"]


@typed
def encode(
    puzzle: Puzzle,
    scheme: str | schemes.Scheme = "extended",
    amo: str | amos.Encoding = "pairwise",
    reduce: bool | str = False,
    variables: str | codes.Encoding = "direct",
) -> Cnf:
    """The scheme's clauses as published, those of other rules, then givens and pencil marks.

    With `reduce`, what the givens decide has no variable and no clause. With
    `reduce="singles"`, neither has what then follows by naked and hidden singles.
    `reduce="rules"` narrows by every rule, and states the rules in leaner clauses.
    Only direct `variables` take a scheme, or an `amo` other than pairwise and auto.
    """
    model, board = lower(puzzle, reduce), puzzle.board
    scheme, amo, variables = _resolved(scheme, amo, variables)
    x = CellVariables(board, model._open, model.fixed) if reduce else CellVariables(board)
    native = amos._Native()
    translate = native if amo is amos.native else amo
    is_direct, is_lean = variables is codes.direct, reduce == "rules"
    with _collector_paused():
        require_room(puzzle, model.beyond_units, x, scheme, amo, is_direct, is_lean)
        if is_direct:
            units = scheme(x, board)
            constraints = lean.Translation().constraints if is_lean else supports.constraints
        else:
            x = CodedVariables.encoded(x, variables)
            units, constraints = conflicts.units(x, board), conflicts.constraints
        clauses = _clauses_of(units, translate, x)
        for primitive in model.beyond_units:
            clauses += _clauses_of(constraints(primitive, x), translate, x)
    if not reduce:
        clauses += x._domain_clauses(model._open, model.fixed)
    if not all(clauses):  # Not every solver takes an empty clause.
        absurd = x.fresh()
        clauses = [*filter(None, clauses), [absurd], [-absurd]]
    x._extended, x._seen = clauses, len(clauses)
    names = schemes.registry.name_of(scheme) if is_direct else "", amos.registry.name_of(amo)
    return Cnf(
        puzzle, clauses, x, *names, reduce, codes.registry.name_of(variables), native.at_most
    )


def _resolved(
    scheme: str | schemes.Scheme, amo: str | amos.Encoding, variables: str | codes.Encoding
) -> tuple[schemes.Scheme, amos.Encoding, codes.Encoding]:
    """The three functions, if they have a meaning together."""
    scheme, amo = schemes.registry.resolve(scheme), amos.registry.resolve(amo)
    if (variables := codes.registry.resolve(variables)) is not codes.direct:
        for option, is_chosen in [
            (f"scheme={schemes.registry.name_of(scheme)}", scheme is not schemes.extended),
            (f"amo={amos.registry.name_of(amo)}", amo not in (amos.pairwise, amos.auto)),
        ]:
            if is_chosen:
                raise UsageError(
                    f"{option} has no meaning with variables={codes.registry.name_of(variables)}: "
                    "it needs one literal for each digit in a cell, as variables=direct has."
                )
    return scheme, amo, variables


def _facts(puzzle: Puzzle, x: CellVariables) -> list[int] | None:
    """The assumptions that turn the formula of an empty board into that of this puzzle.

    Only direct variables can assume any pencil marks. With others there may be None.
    """
    return x._facts(*narrowed(puzzle, False))


def _clauses_of(
    statements: Iterable[Constraint | Iterable[int]], amo: amos.Encoding, x: CellVariables
) -> list[list[int]]:
    clauses, fresh = list[Sequence[int]](), x.fresh
    for constraint in statements:
        check_time()
        if not hasattr(constraint, "_clauses"):  # Much quicker than isinstance on an ABC.
            constraint = AtLeastOne(constraint)
        clauses += constraint._clauses(amo, fresh)
    return [clause if type(clause) is list else list(clause) for clause in clauses]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Clauses hold no cycles, yet looking for some takes longer than building them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
