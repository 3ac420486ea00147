"""Techniques that use the rules: a candidate goes if no filling of a rule's own cells has it.

They work from the primitives, so they serve a user's rule as they do ours.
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
    """A rule has no filling left. Its one argument is a Step, with the rule's name and cells."""


class Striking:
    """A technique. After its first use it serves only marks that are no wider than those were.

    Filtering each primitive is quick, but misses what only several of a rule's show together.
    An exact one comes after a quick one, and searches for the fillings of just such rules.
    """

    def __init__(self, name: str, rules: Callable[[Board], Named], is_exact: bool = False) -> None:
        self._name, self._rules, self._is_exact = name, rules, is_exact
        self._strikers: list[_Striker] = []
        self._watching: dict[int, list[int]] = defaultdict(list)  # the strikers on each cell
        self._waiting: set[int] = set()  # those that may have something to strike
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
            striker = self._strikers[number]
            if (lost := striker.lost(domains)) == ():
                self._waiting.remove(number)
                continue
            step = Step(self._name, (), striker.cells, (striker.name,), (), lost or ())
            if lost is None:
                raise BrokenRuleError(step)
            yield step

    def _begin(self, board: Board, domains: list[int]) -> None:
        rules = (it for it in self._rules(board) if len(it[1]) > 1 or not self._is_exact)
        self._strikers = [_Striker(*it, board.side, domains, self._is_exact) for it in rules]
        self._waiting = set(range(len(self._strikers)))
        for number, striker in enumerate(self._strikers):
            for cell in striker.cells:
                self._watching[cell].append(number)


def stated(board: Board) -> Named:
    """Each rule that is no unit. A part of one, as of a region sum line, goes by its name."""
    drawn = (rule for rule in board.extra_rules if rule.is_built_in and rule.cells)
    names = {part: str(rule) for rule in drawn for part in rule.parts_on_board(board)}
    for _, group in groupby(
        lower(Puzzle(board), implied=False).beyond_units, lambda it: id(it.rule)
    ):
        rule = (primitives := list(group))[0].rule
        yield names[rule] if rule and rule.is_built_in and rule in names else str(rule), primitives


def implied(board: Board) -> Named:
    """The sums that a killer's cages leave over in its units."""
    for it in innies_and_outies(board, board.side // 2):
        if isinstance(it, OneOfSets) and it.sets:
            cells = listed([str(board.position(cell)) for cell in it.cells])
            yield f"the sum of {it.shared_total} that the cages and units leave for {cells}", [it]


class _Striker:
    """One rule's primitives, on its own cells alone."""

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

    def lost(self, domains: list[int]) -> tuple[tuple[int, int], ...] | None:
        """The cells and digits that it strikes out, or None if it has no filling."""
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
