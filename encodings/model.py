"""The rules of a board that are not units, as primitives, for either kind of model."""

from collections.abc import Iterator
from contextlib import contextmanager

from sudokulab.core.board import Board
from sudokulab.core.clock import check_time
from sudokulab.core.errors import RefusedError
from sudokulab.encodings.implied import implied_sums
from sudokulab.encodings.lowering import lower
from sudokulab.encodings.primitives import Primitive
from sudokulab.rules import Rule

Lowered = list[tuple[Rule | None, Primitive]]


def lower_rules(board: Board) -> Lowered:
    """Each primitive with its rule, or with None if it is only implied."""
    lowered: Lowered = []
    for rule, cells in board.scopes:
        check_time()
        if not board._is_unit(rule):
            lowered += ((rule, primitive) for primitive in lower(rule, cells, board.side))
    return lowered + [(None, primitive) for primitive in implied_sums(board)]


@contextmanager
def translating(rule: Rule | None) -> Iterator[None]:
    """A rule that is too large to translate is refused by name."""
    check_time()
    try:
        yield
    except RefusedError as error:
        raise RefusedError(f"The rule {rule} cannot be encoded: {error}.") from None
