"""The model as a Boolean formula in conjunctive normal form.

A variable encoding gives each cell its Boolean variables. A scheme states the units, and a
translation the other primitives. Last, an at-most-one encoding turns the cardinality constraints
among all that into clauses.
"""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from sudokulab.core.arguments import typed
from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings import amo as amos
from sudokulab.encodings import schemes
from sudokulab.encodings import variables as codes
from sudokulab.encodings.cardinality import AllOf, Constraint, ExactlyOne, clauses_of
from sudokulab.encodings.cnf import distinct, translations
from sudokulab.encodings.cnf.clauses import Cnf
from sudokulab.encodings.cnf.size import require_room
from sudokulab.encodings.coded import CodedVariables
from sudokulab.encodings.literals import CellVariables
from sudokulab.encodings.model import Distinct, Model, expansion, model_of

__all__ = ["Cnf", "encode"]


@typed
def encode(
    puzzle: Puzzle | Model,
    scheme: str | schemes.Scheme = "extended",
    amo: str | amos.Encoding = "pairwise",
    reduce: bool | str = False,
    variables: str | codes.Encoding = "direct",
    *,
    implied: bool | str | None = None,
    translation: str | None = None,
) -> Cnf:
    """The scheme's clauses as published, those of the other primitives, and then the domains.

    A puzzle is first lowered with `reduce` and `implied`. In a reduced model only what is still
    open gets a variable. `translation` is "support" unless given, or "compact" after
    `reduce="rules"`. Only direct `variables` take those, a scheme, or any `amo` but pairwise.
    """
    model = model_of(puzzle, reduce, implied, default_reduce=False)
    scheme, amo, variables = resolved(scheme, amo, variables, translation)
    is_direct, native = variables is codes.direct, amos.Native()
    style = translation or str(expansion(model.reduce)["translation"] if is_direct else "conflict")
    with _collector_paused():
        x = _direct_variables(model)
        require_room(model, x, scheme, amo, style)
        if is_direct:
            basis = _units_by_scheme(x, scheme)
        else:
            basis = _units_in_conflicts(x := CodedVariables.encoded(x, variables))
        primitives = translations.translatable(model, style, x)
        others = (translations.translated(primitive, style, x) for primitive in primitives)
        constraints = chain(basis, chain.from_iterable(others))
        clauses = clauses_of(constraints, native if amo is amos.native else amo, x.fresh)
    if not model.reduce:
        clauses += x.domain_clauses(model.open_masks, model.fixed)
    if not all(clauses):  # Not every solver takes an empty clause.
        absurd = x.fresh()
        clauses = [*filter(None, clauses), [absurd], [-absurd]]
    x.watch(clauses)
    scheme_name = schemes.registry.name_of(scheme) if is_direct else ""
    amo_name, variables_name = amos.registry.name_of(amo), codes.registry.name_of(variables)
    settings = {"scheme": scheme_name} if is_direct else {"variables": variables_name}
    settings |= {"amo": amo_name, **model.settings}
    settings |= {"translation": translation} if translation else {}
    return Cnf(
        model.puzzle, settings, clauses, x, scheme_name, amo_name, variables_name, native.at_most
    )


def resolved(
    scheme: str | schemes.Scheme,
    amo: str | amos.Encoding,
    variables: str | codes.Encoding,
    translation: str | None = None,
) -> tuple[schemes.Scheme, amos.Encoding, codes.Encoding]:
    """The three functions, if these options have a meaning together."""
    scheme, amo = schemes.registry.resolve(scheme), amos.registry.resolve(amo)
    if translation not in (None, *translations.NAMES):
        raise unknown("translation", translation, translations.NAMES)
    if (variables := codes.registry.resolve(variables)) is codes.direct:
        if translation == "conflict":
            raise UsageError("translation=conflict is for other variables than direct ones.")
        return scheme, amo, variables
    for option, is_chosen in [
        (f"scheme={schemes.registry.name_of(scheme)}", scheme is not schemes.extended),
        (f"amo={amos.registry.name_of(amo)}", amo not in (amos.pairwise, amos.auto)),
        (f"translation={translation}", translation not in (None, "conflict")),
    ]:
        if is_chosen:
            raise UsageError(
                f"{option} has no meaning with variables={codes.registry.name_of(variables)}: "
                "it needs one literal for each digit in a cell, as variables=direct has."
            )
    return scheme, amo, variables


def _direct_variables(model: Model) -> CellVariables:
    """Unreduced, every digit of every cell has a variable, as in the published encodings."""
    board, count = model.puzzle.board, 0 if model.reduce else len(model.puzzle.givens)
    masks = [(1 << board.side) - 1] * count + model.open_masks[count:]
    return CellVariables(board, masks, (0,) * count + model.fixed[count:])


def _units_by_scheme(
    x: CellVariables, scheme: schemes.Scheme
) -> Iterator[Constraint | Iterable[int]]:
    """A scheme knows only cells, so each auxiliary variable is told to have one value."""
    yield from scheme(x, x.board)
    yield from (ExactlyOne(x.of_cell(n)) for n in range(len(x.board.cells), len(x.decided)))


def _units_in_conflicts(x: CodedVariables) -> Iterator[Constraint]:
    """In place of a scheme: a variable has one digit, and no two cells of a unit share one."""
    yield AllOf(map(list, x.exactly_one_digit))
    for unit in x.board.units:
        yield from distinct.conflict(Distinct(unit), x)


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
