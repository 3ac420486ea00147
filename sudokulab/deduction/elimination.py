"""Eliminate each candidate that appears in no valid filling of some rule's own cells.

The techniques work from a rule's primitives, so they serve a user's rule as they do ours.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count, groupby, islice
from operator import ne, or_

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import DeadEndError, Step
from sudokulab.core.board import Board
from sudokulab.core.masks import digits_of
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import listed
from sudokulab.encodings.model import OneOfSets, Primitive, lower
from sudokulab.encodings.passes.implied import innies_and_outies
from sudokulab.encodings.propagation.filters import all_different
from sudokulab.encodings.propagation.network import Network

RULE, IMPLIED = "rule", "innies and outies"

_MOST_NODES = 200  # in the search for one filling, after which the candidate stays

Named = Iterable[tuple[str, list[Primitive]]]


class BrokenRuleError(DeadEndError):
    """A rule has no filling left. The one argument is a Step with the rule's name and cells."""


class Elimination:
    """A technique that eliminates candidates by propagating one rule at a time.

    The technique caches its work, so later calls must pass a subset of the first call's candidates.

    Propagating each primitive is quick, but misses what only several primitives show together. With
    `is_exact`, it searches for fillings instead, and only of rules with several primitives.
    """

    def __init__(self, name: str, rules: Callable[[Board], Named], is_exact: bool = False) -> None:
        self._name, self._rules, self._is_exact = name, rules, is_exact
        self._propagators: list[_RulePropagator] = []
        self._watching: dict[int, list[int]] = defaultdict(list)  # the propagators on each cell
        self._waiting: set[int] = set()  # the propagators that may eliminate something
        self._seen: list[int] = []  # the domains at the last call

    def __call__(self, marks: Marks) -> Iterator[Step]:
        pairs = zip(marks.digits, marks.candidates, strict=True)
        domains = [1 << digit - 1 if digit else mask for digit, mask in pairs]
        if not self._seen:
            self._begin(marks.board, domains)
        for cell in compress(count(), map(ne, domains, self._seen)):
            self._waiting.update(self._watching[cell])
        self._seen = domains
        for number in sorted(self._waiting):
            propagator = self._propagators[number]
            if (lost := propagator.eliminations(domains)) == ():
                self._waiting.remove(number)
                continue
            step = Step(self._name, (), propagator.cells, (propagator.name,), (), lost or ())
            if lost is None:
                raise BrokenRuleError(step)
            yield step

    def _begin(self, board: Board, domains: list[int]) -> None:
        self._propagators = [
            _RulePropagator(name, primitives, board.side, domains, self._is_exact)
            for name, primitives in self._rules(board)
            if len(primitives) > 1 or not self._is_exact
        ]
        self._waiting = set(range(len(self._propagators)))
        for number, propagator in enumerate(self._propagators):
            for cell in propagator.cells:
                self._watching[cell].append(number)


def stated(board: Board) -> Named:
    """The name and primitives of each rule that is not a unit.

    A part of a rule, such as one of a region sum line, goes by the whole rule's name.
    """
    drawn = (rule for rule in board.extra_rules if rule.is_built_in and rule.cells)
    names = {part: str(rule) for rule in drawn for part in rule.parts_on_board(board)}
    lowered = lower(Puzzle(board), implied=False)
    for _, group in groupby(lowered.beyond_units, lambda primitive: id(primitive.rule)):
        primitives = list(group)
        rule = primitives[0].rule
        yield names[rule] if rule and rule.is_built_in and rule in names else str(rule), primitives


def implied(board: Board) -> Named:
    """The sums that a killer's cages leave over in its units."""
    for leftover in innies_and_outies(board, board.side // 2):
        if isinstance(leftover, OneOfSets) and leftover.sets:
            cells = listed([str(board.position(cell)) for cell in leftover.cells])
            name = f"the sum of {leftover.shared_total} that the cages and units leave for {cells}"
            yield name, [leftover]


class _RulePropagator:
    """Propagates one rule's primitives on that rule's cells alone, and caches the outcomes."""

    def __init__(
        self, name: str, primitives: list[Primitive], side: int, within: list[int], is_exact: bool
    ) -> None:
        self.name, self._searches = name, is_exact
        variables = dict.fromkeys(cell for primitive in primitives for cell in primitive.cells)
        self.cells = tuple(cell for cell in variables if cell < len(within))
        auxiliary = {
            variable: (1 << size) - 1
            for primitive in primitives
            for variable, size in zip(primitive.cells, primitive.sizes, strict=False)
            if variable >= len(within)
        }
        self._auxiliary_domains = tuple(auxiliary.values())
        places = {variable: place for place, variable in enumerate([*self.cells, *auxiliary])}
        local = (
            primitive.moved_to(tuple(places[cell] for cell in primitive.cells), primitive.rule)
            for primitive in primitives
        )
        domains = [*(within[cell] for cell in self.cells), *self._auxiliary_domains]
        self._network = Network(local, side, domains, all_different)
        self._known: dict[tuple[int, ...], tuple[tuple[int, int], ...] | None] = {}

    def eliminations(self, domains: list[int]) -> tuple[tuple[int, int], ...] | None:
        """The cells and digits that the rule eliminates, or None if the rule has no filling."""
        own = tuple([domains[cell] for cell in self.cells])
        if own not in self._known:
            kept = self._network.propagated(own + self._auxiliary_domains)
            kept = self._supported(kept) if kept and self._searches else kept
            changes = zip(self.cells, own, kept or own, strict=False)
            lost = ((cell, digit) for cell, old, new in changes for digit in digits_of(old ^ new))
            self._known[own] = tuple(lost) if kept else None
        return self._known[own]

    def _supported(self, domains: list[int]) -> list[int] | None:
        """Keep each digit that some filling has, or for which the search gives up."""
        kept = [0] * len(domains)
        for cell, mask in enumerate(domains):
            for bit in (1 << digit - 1 for digit in digits_of(mask)):
                if not kept[cell] & bit:
                    nodes = self._network.search([*domains[:cell], bit, *domains[cell + 1 :]])
                    if filling := next(filter(None, islice(nodes, _MOST_NODES)), None):
                        kept = list(map(or_, kept, filling))
                    elif list(islice(nodes, 1)):
                        kept[cell] |= bit
        return kept if all(kept) else None
