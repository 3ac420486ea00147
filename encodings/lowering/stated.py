"""The model of a puzzle as it is stated: each rule is lowered, and nothing is worked out."""

from collections.abc import Hashable, Iterable, Iterator

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import UsageError, describe
from sudokulab.core.puzzle import Puzzle, require_ordered_digits
from sudokulab.core.rule import LOWERINGS, Revalued, Rule, is_ours
from sudokulab.encodings.constraints.admission import Auxiliary, checked, numbered
from sudokulab.encodings.constraints.automata import listing
from sudokulab.encodings.constraints.model import Model, candidate_masks
from sudokulab.encodings.constraints.primitives import Primitive, Table
from sudokulab.encodings.lowering import built_in  # noqa: F401  It fills LOWERINGS.
from sudokulab.encodings.lowering.agreement import require_agreement
from sudokulab.encodings.lowering.choices import one_is_on, only_if
from sudokulab.rules.logic import AllOf, AnyOf

_MOST_LISTED = 1000  # fillings of an AnyOf's cells. With more, each of its rules gets a switch.


def stated_model(puzzle: Puzzle) -> Model:
    """The givens, the candidates, and the primitives of each rule that is not a unit."""
    require_ordered_digits(puzzle)
    board, primitives, lowerer = puzzle.board, list[Primitive](), Lowerer(puzzle.board)
    for rule, cells in () if board.has_only_units else in_time(board.scopes):
        if not board.is_unit(rule):
            primitives += lowerer.primitives(rule, cells)
    model = Model(puzzle, puzzle.givens, candidate_masks(puzzle))
    return model.extended(primitives, lowerer.auxiliaries)


class Lowerer:
    """Lowers the rules of one board, and collects the auxiliary variables that they need."""

    def __init__(self, board: Board) -> None:
        self.board, self.auxiliaries = board, list[Auxiliary]()
        self._templates: dict[Hashable, list[Primitive]] = {}

    def primitives(self, rule: Rule, cells: Cells) -> list[Primitive]:
        """Built-in rules that differ only in their cells are lowered once, onto cells 0, 1, ..."""
        if not cells:  # The rule is a constant, and an empty table says that it is false.
            return [] if rule.holds(()) else [Table((0,), (), rule=rule)]
        if rule.is_exactly(AnyOf):
            made = list(self._combined(rule, cells, None))
        elif not rule.is_built_in:
            made = self._on_own_cells(rule.unshuffled, cells)
        else:
            arguments = (value for key, value in vars(rule).items() if key not in ("cells", "name"))
            if (key := (type(rule), len(cells), *arguments)) not in self._templates:
                self._templates[key] = self._by_our_lowering(rule, tuple(range(len(cells))))
            return [
                template.moved_to(tuple([cells[n] for n in template.cells]), rule)
                for template in self._templates[key]
            ]
        return [primitive.moved_to(primitive.cells, rule) for primitive in made]

    def _by_our_lowering(self, rule: Rule, cells: Cells) -> list[Primitive]:
        """A rule without a lowering is listed from its definition."""
        if kind := rule.lowered_as():
            return list(LOWERINGS[kind](rule, cells, self.board.side))
        return [listing(cells, rule.holds, rule.allows)]

    def _combined(self, rule: Rule, cells: Cells, switch: int | None) -> Iterator[Primitive]:
        """The primitives of an AnyOf or of a rule inside one, which binds if its switch is on."""
        side = self.board.side
        if isinstance(rule, AllOf) and rule.is_exactly(AllOf):
            for inner, own in rule.shared_out(cells):
                yield from self._combined(inner, own, switch)
        elif not (isinstance(rule, AnyOf) and rule.is_exactly(AnyOf) and cells):
            assert switch is not None
            for primitive in self.primitives(rule, cells):
                yield from only_if(switch, primitive, side)
        elif side ** len(cells) <= _MOST_LISTED:
            table = Table(cells, lambda *digits: rule.holds(digits))
            yield from [table] if switch is None else only_if(switch, table, side)
        else:
            first = len(self.board.cells) + len(self.auxiliaries)
            self.auxiliaries += [Auxiliary(0, 1) for _ in rule.rules]
            yield one_is_on(tuple(range(first, first + len(rule.rules))), switch)
            for own_switch, (inner, own) in enumerate(rule.shared_out(cells), first):
                yield from self._combined(inner, own, own_switch)

    def _on_own_cells(self, rule: Rule, cells: Cells) -> list[Primitive]:
        """A user's rule or a revalued one gets no template. A user's lowering is also tested."""
        original = rule.original.unshuffled if isinstance(rule, Revalued) else rule
        board, kind, own = self.board, original.lowered_as(), list[Auxiliary]()
        if not kind:
            made = self._by_our_lowering(rule, cells)
            if type(rule).allows is not Rule.allows:
                require_agreement(rule, cells, board, None, made)
            return made
        try:
            given = LOWERINGS[kind](original, cells, board.side)
            listed = list(given) if isinstance(given, Iterable) else [given]
            made = listed if is_ours(kind) else [checked(primitive, cells) for primitive in listed]
        except Exception as error:
            cause = describe(error).removesuffix(".")
            raise UsageError(f"The lowering of {rule} is at fault: {cause}.") from error
        first, lowest = len(board.cells) + len(self.auxiliaries), original.lowest_on_board
        made = [part for each in made for part in numbered(each, board.side, first, own, lowest)]
        if not is_ours(kind):
            require_agreement(rule, cells, board, LOWERINGS[kind], made)
        self.auxiliaries += own
        return made
