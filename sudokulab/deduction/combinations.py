"""Use a rule's combinations together with the units and cages that its cells lie in.

Here a filling repeats no digit among cells that must differ. Each technique asks one question about
the fillings, and knows nothing of a rule but its primitives.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial, reduce
from itertools import combinations
from operator import or_

from sudokulab.backends.handwritten.techniques import Step
from sudokulab.core.board import Board, Cells
from sudokulab.core.masks import digits_of
from sudokulab.deduction.elimination import Pattern, stated
from sudokulab.deduction.fillings import Case, Domains, Fillings, cells_of
from sudokulab.deduction.groups import Groups, differing
from sudokulab.encodings.model import Distinct, Primitive, Table

COMBINATIONS, TWO_RULES = "combinations", "two rules"
NEEDED, CONFINED, SPARED = "needed digit", "confined digit", "spared digit"

# The most open cells of one rule, and of two. To fill more would be a search, and no deduction.
_MOST_OPEN = {1: 9, 2: 7}
_MOST_SPARED = 3  # candidates of the cell for which a rule must leave one


class _Subject:
    """One rule or two, whose fillings are asked about."""

    def __init__(
        self,
        names: tuple[str, ...],
        primitives: list[Primitive],
        groups: Groups,
        side: int,
        within: Domains,
    ) -> None:
        self.names, self.primitives, self.cells = names, primitives, cells_of(primitives, within)
        self._groups, self._side, self._within = groups, side, within

    @cached_property
    def parts(self) -> dict[Cells, str]:
        """The cells that a group keeps from repeating, if the rule does not, with its name."""
        own = list(map(set, differing(self.primitives)))
        parts = self._groups.among(self.cells).items()
        return {part: name for part, name in parts if not any(map(set(part).issubset, own))}

    @cached_property
    def onlookers(self) -> dict[Cells, Cells]:
        """The cells outside that see several of the cells, by the cells that they see."""
        return self._groups.onlookers(self.cells)

    @cached_property
    def fillings(self) -> Fillings:
        """The fillings that repeat no digit in a group."""
        return Fillings([*self.primitives, *map(Distinct, self.parts)], self._side, self._within)

    def is_small(self, domains: Domains) -> bool:
        """Whether so few cells are open that a person could go through the fillings."""
        return len(_open(self.cells, domains)) <= min(self._side, _MOST_OPEN[len(self.names)])


class Combinations:
    """The patterns of five techniques, which share the fillings that they find for one puzzle."""

    def __init__(self) -> None:
        self._subjects: list[_Subject] | None = None

    def without_repeats(self, board: Board, within: Domains) -> Iterator[Pattern]:
        """Three cells of an arrow in one box add up to at least 6."""
        for rule in self._rules(board, within):
            if rule.parts:
                yield Pattern(rule.cells, partial(_unsupported, COMBINATIONS, rule))

    def needed_digits(self, board: Board, within: Domains) -> Iterator[Pattern]:
        """A cage of 8 in three cells has a 1, so a cell that sees all three does not."""
        for rule in self._rules(board, within):
            for seen, others in rule.onlookers.items():
                yield Pattern((*rule.cells, *others), partial(_needed, rule, seen, others))

    def confined_digits(self, board: Board, within: Domains) -> Iterator[Pattern]:
        """If a row's 9 lies in a cage, only the cage's combinations with a 9 are left."""
        for rule in self._rules(board, within):
            for number in _units_with_several(rule.cells, board):
                name, unit = board.unit_names[number], board.units[number]
                if not set(unit) <= set(rule.cells):
                    yield Pattern((*rule.cells, *unit), partial(_confined, rule, name, unit))

    def spared_digits(self, board: Board, within: Domains) -> Iterator[Pattern]:
        """A cage of 5 is not 1 and 4 if it sees a cell that has only those candidates."""
        for rule in self._rules(board, within):
            for seen, others in rule.onlookers.items():
                for other in _open(others, within):
                    yield Pattern((*rule.cells, other), partial(_spared, rule, seen, other))

    def two_rules(self, board: Board, within: Domains) -> Iterator[Pattern]:
        """Two arrows from one circle, or two cages in one box, must be filled together."""
        rules, on_cell, in_unit = self._rules(board, within), defaultdict(list), defaultdict(list)
        for number, rule in enumerate(rules):
            for cell in (cells := _open(rule.cells, within)):
                on_cell[cell].append(number)
            if not _is_loose_pair(rule.primitives, board.side):
                for unit in _units_with_several(cells, board):
                    in_unit[unit].append(number)
        meetings = [*on_cell.values(), *in_unit.values()]
        for i, j in sorted({pair for numbers in meetings for pair in combinations(numbers, 2)}):
            names = rules[i].names + rules[j].names
            primitives = rules[i].primitives + rules[j].primitives
            both = _Subject(names, primitives, self._groups, board.side, within)
            yield Pattern(both.cells, partial(_unsupported, TWO_RULES, both))

    def _rules(self, board: Board, within: Domains) -> list[_Subject]:
        """The rules with several open cells, but for those that only say that two cells differ."""
        if self._subjects is None:
            rules = list(stated(board))
            self._groups, self._subjects = Groups(board, rules), []
            for name, primitives in rules:
                rule = _Subject((name,), primitives, self._groups, board.side, within)
                only_differ = all(isinstance(each, Distinct) for each in primitives)
                if _open(rule.cells, within)[1:] and not (only_differ and len(rule.cells) == 2):
                    self._subjects.append(rule)
        return self._subjects


def _unsupported(technique: str, subject: _Subject, domains: Domains) -> Step | None:
    """Eliminate what no filling has, and name the groups in which a digit could repeat."""
    if not (subject.is_small(domains) and (lost := subject.fillings.unsupported(domains))):
        return None
    groups = dict.fromkeys(
        name
        for part, name in subject.parts.items()
        if any(domains[first] & domains[second] for first, second in combinations(part, 2))
    )
    return Step(technique, (), subject.cells, (*subject.names, *groups), (), lost)


def _needed(rule: _Subject, seen: Cells, others: Cells, domains: Domains) -> Step | None:
    """Eliminate from the `others` each digit that every filling has in the cells `seen`."""
    if not rule.is_small(domains):
        return None
    shared = digits_of(_union(seen, domains) & _union(others, domains))
    digits = [
        digit for digit in shared if not rule.fillings.may_exist(domains, _without(digit, seen))
    ]
    lost = [(cell, digit) for cell in others for digit in digits if domains[cell] >> digit - 1 & 1]
    places = [cell for cell in seen if any(domains[cell] >> digit - 1 & 1 for digit in digits)]
    return Step(NEEDED, tuple(digits), tuple(places), rule.names, (), tuple(lost)) if lost else None


def _confined(rule: _Subject, name: str, unit: Cells, domains: Domains) -> Step | None:
    """Keep the fillings that have a digit for which the rest of the unit has no place."""
    if not rule.is_small(domains):
        return None
    outside = _union(set(unit).difference(rule.cells), domains)
    for digit in digits_of(_union(_open(unit, domains), domains) & ~outside):
        bit = 1 << digit - 1
        places = tuple(cell for cell in unit if domains[cell] & bit)
        if lost := rule.fillings.unsupported(domains, [{cell: bit} for cell in places]):
            return Step(CONFINED, (digit,), places, (*rule.names, name), (), lost)
    return None


def _spared(rule: _Subject, seen: Cells, other: int, domains: Domains) -> Step | None:
    """Keep the fillings in which the cells `seen` leave some candidate to the `other` cell."""
    digits = digits_of(domains[other])
    if not (1 < len(digits) <= min(_MOST_SPARED, len(seen)) and rule.is_small(domains)):
        return None
    lost = rule.fillings.unsupported(domains, [_without(digit, seen) for digit in digits])
    return Step(SPARED, digits, (other,), rule.names, (), lost) if lost else None


def _is_loose_pair(primitives: list[Primitive], side: int) -> bool:
    """Whether two cells may hold most pairs of digits, as two that lack a dot may.

    A board has hundreds of such rules, and they seldom compete for the digits of a unit.
    """
    match primitives:
        case [Table((_, _)) as table]:
            return 2 * sum(map(int.bit_count, table.supports(side)[0])) > side * side
    return False


def _without(digit: int, cells: Cells) -> Case:
    return dict.fromkeys(cells, ~(1 << digit - 1))


def _open(cells: Cells, domains: Domains) -> Cells:
    return tuple([cell for cell in cells if domains[cell].bit_count() > 1])


def _union(cells: Iterable[int], domains: Domains) -> int:
    return reduce(or_, [domains[cell] for cell in cells], 0)


def _units_with_several(cells: Cells, board: Board) -> list[int]:
    units = [unit for cell in cells for unit in board.units_of[cell]]
    return sorted({unit for unit in units if units.count(unit) > 1})
