"""The model of a puzzle as it is stated: each rule is lowered, and nothing is worked out."""

from collections.abc import Hashable, Iterable

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import UsageError, describe
from sudokulab.core.puzzle import Puzzle, require_digits_from_one
from sudokulab.core.rule import LOWERINGS, Rule, is_ours
from sudokulab.encodings.constraints.admission import Auxiliary, checked, numbered
from sudokulab.encodings.constraints.automata import listing
from sudokulab.encodings.constraints.model import Model, candidate_masks
from sudokulab.encodings.constraints.primitives import Primitive
from sudokulab.encodings.lowering import built_in  # noqa: F401  It fills LOWERINGS.
from sudokulab.encodings.lowering.agreement import require_agreement


def stated_model(puzzle: Puzzle) -> Model:
    """Built-in rules that differ only in their cells are lowered once, onto cells 0, 1, 2, ..."""
    require_digits_from_one(puzzle)
    board, primitives, auxiliaries = puzzle.board, list[Primitive](), list[Auxiliary]()
    templates: dict[Hashable, list[Primitive]] = {}
    for rule, cells in () if board.has_only_units else in_time(board.scopes):
        if not rule.is_built_in:
            primitives += _of_users_rule(rule.unshuffled, cells, board, auxiliaries)
        elif not board.is_unit(rule):
            arguments = (value for key, value in vars(rule).items() if key not in ("cells", "name"))
            if (key := (type(rule), len(cells), *arguments)) not in templates:
                templates[key] = _by_our_lowering(rule, tuple(range(len(cells))), board.side)
            for template in templates[key]:
                primitives.append(
                    template.moved_to(tuple([cells[n] for n in template.cells]), rule)
                )
    return Model(puzzle, puzzle.givens, candidate_masks(puzzle)).extended(primitives, auxiliaries)


def _by_our_lowering(rule: Rule, cells: Cells, side: int) -> list[Primitive]:
    """A rule without a lowering is listed from its definition."""
    if kind := rule.lowered_as():
        return list(LOWERINGS[kind](rule, cells, side))
    return [listing(cells, rule.holds, rule.allows)]


def _of_users_rule(
    rule: Rule, cells: Cells, board: Board, auxiliaries: list[Auxiliary]
) -> list[Primitive]:
    """The rule's primitives, tested against `holds`. Its auxiliary variables join the list."""
    kind, first, own = rule.lowered_as(), len(board.cells) + len(auxiliaries), list[Auxiliary]()
    lowering = LOWERINGS[kind] if kind and not is_ours(kind) else None
    if lowering is None:
        made = _by_our_lowering(rule, cells, board.side)
    else:
        try:
            given = lowering(rule, cells, board.side)
            listed = given if isinstance(given, Iterable) else [given]
            made = [checked(primitive, cells) for primitive in listed]
        except Exception as error:
            cause = describe(error).removesuffix(".")
            raise UsageError(f"The lowering of {rule} is at fault: {cause}.") from error
        made = [part for primitive in made for part in numbered(primitive, board.side, first, own)]
    if cells and (lowering or (not kind and type(rule).allows is not Rule.allows)):
        require_agreement(rule, cells, board, lowering, made)
    auxiliaries += own
    return [primitive.moved_to(primitive.cells, rule) for primitive in made]
