"""Eliminate each candidate that appears in no valid filling of some rule's own cells.

The techniques work from a rule's primitives, so they serve a user's rule as they do ours.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, count, groupby
from operator import ne
from typing import NamedTuple

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.backends.handwritten.techniques import DeadEndError, Step
from sudokulab.core.board import Board, Cells
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.rule import is_ours
from sudokulab.core.wording import listed
from sudokulab.deduction.fillings import Domains, Fillings
from sudokulab.encodings.model import OneOfSets, Primitive, lower
from sudokulab.encodings.passes.implied import innies_and_outies

RULE, IMPLIED = "rule", "innies and outies"

Named = Iterable[tuple[str, list[Primitive]]]


class BrokenRuleError(DeadEndError):
    """A rule has no filling left. The one argument is a Step with the rule's name and cells."""


class Pattern(NamedTuple):
    """One place to look for a step. `find` reads the domains of the `watched` cells alone."""

    watched: Cells
    find: Callable[[Domains], Step | None]


class Elimination:
    """A technique that looks at a pattern again only when one of its watched cells has changed.

    The patterns are built at the first call, so later calls must pass a subset of its candidates.
    The technique finds nothing more once `has_time` is false.
    """

    def __init__(
        self,
        patterns: Callable[[Board, Domains], Iterable[Pattern]],
        has_time: Callable[[], bool] = lambda: True,
    ) -> None:
        self._build, self._has_time = patterns, has_time
        self._patterns: list[Pattern] = []
        self._watching: dict[int, list[int]] = defaultdict(list)  # the patterns on each cell
        self._waiting: set[int] = set()  # the patterns that may eliminate something
        self._seen: list[int] = []  # the domains at the last call
        self._known: dict[tuple[int, ...], Step | None] = {}  # by pattern and watched domains

    def __call__(self, marks: Marks) -> Iterator[Step]:
        if not self._has_time():
            return
        pairs = zip(marks.digits, marks.candidates, strict=True)
        domains = [1 << digit - 1 if digit else mask for digit, mask in pairs]
        if not self._seen:
            self._begin(marks.board, domains)
        for cell in compress(count(), map(ne, domains, self._seen)):
            self._waiting.update(self._watching[cell])
        self._seen = domains
        for number in sorted(self._waiting):
            watched, find = self._patterns[number]
            if (key := (number, *[domains[cell] for cell in watched])) not in self._known:
                if not self._has_time():
                    return
                self._known[key] = _unless_broken(find(domains), domains)
            if (step := self._known[key]) is None:
                self._waiting.remove(number)
            elif step.eliminations:
                yield step
            else:
                raise BrokenRuleError(step)

    def _begin(self, board: Board, domains: Domains) -> None:
        self._patterns = list(self._build(board, domains))
        self._waiting = set(range(len(self._patterns)))
        for number, pattern in enumerate(self._patterns):
            for cell in pattern.watched:
                self._watching[cell].append(number)


def _unless_broken(step: Step | None, domains: Domains) -> Step | None:
    """A step that would leave a cell no digit loses its eliminations, to stand for a dead end."""
    if step is None:
        return None
    left = {cell: domains[cell] for cell, _ in step.eliminations}
    for cell, digit in step.eliminations:
        left[cell] &= ~(1 << digit - 1)
    return step if all(left.values()) else step._replace(eliminations=())


def propagated_rules(board: Board, within: Domains) -> Iterator[Pattern]:
    """Propagate each rule's primitives. This misses what only several of them show together."""
    return _each_alone(RULE, stated(board), board, within, is_exact=False)


def searched_rules(board: Board, within: Domains) -> Iterator[Pattern]:
    """Search for the fillings of each rule that has several primitives."""
    several = ((name, primitives) for name, primitives in stated(board) if len(primitives) > 1)
    return _each_alone(RULE, several, board, within, is_exact=True)


def implied_sums(board: Board, within: Domains) -> Iterator[Pattern]:
    """Propagate each innie and outie."""
    return _each_alone(IMPLIED, implied(board), board, within, is_exact=False)


def _each_alone(
    technique: str, rules: Named, board: Board, within: Domains, is_exact: bool
) -> Iterator[Pattern]:
    def find(name: str, fillings: Fillings, domains: Domains) -> Step | None:
        lost = fillings.unsupported(domains) if is_exact else fillings.filtered_out(domains)
        return Step(technique, (), fillings.cells, (name,), (), lost) if lost else None

    for name, primitives in rules:
        fillings = Fillings(primitives, board.side, within)
        yield Pattern(fillings.cells, partial(find, name, fillings))


def stated(board: Board) -> Named:
    """The name and primitives of each rule that is not a unit.

    A part of a rule, such as one of a region sum line, goes by the whole rule's name.
    """
    drawn = (rule for rule in board.extra_rules if rule.is_built_in and rule.cells)
    names = {part: str(rule) for rule in drawn for part in board.parts_of(rule)}
    lowered = lower(Puzzle(board), implied=False)
    for _, group in groupby(lowered.beyond_units, lambda primitive: id(primitive.rule)):
        primitives = list(group)
        rule = primitives[0].rule
        yield (
            names[rule] if rule and is_ours(type(rule)) and rule in names else str(rule),
            primitives,
        )


def implied(board: Board) -> Named:
    """The sums that a killer's cages leave over in its units."""
    for leftover in innies_and_outies(board, board.side // 2):
        if isinstance(leftover, OneOfSets) and leftover.sets:
            cells = listed([str(board.position(cell)) for cell in leftover.cells])
            total = sum(leftover.sets[0]) + (board.lowest - 1) * len(leftover.cells)
            name = f"the sum of {total} that the cages and units leave for {cells}"
            yield name, [leftover]
