"""Test that a user's lowering says what the rule's `holds` says.

The checker catches a lowering that allows too much. One that allows too little loses solutions in
silence, so it is compared with `holds` before it is used: on every filling of the rule's cells if
they are few, and otherwise on a seeded sample. A sample can miss a difference.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations, islice, product
from random import Random

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError, WrongLoweringError
from sudokulab.core.rule import Rule
from sudokulab.encodings.constraints.primitives import Distinct, Primitive
from sudokulab.encodings.propagation.network import Network

Filling = tuple[int, ...]  # a digit for each of the rule's different cells

_MOST_LISTED = 10_000  # fillings. A rule that has more is sampled.
_GUESSES = 250  # random fillings, each of which is also sorted and mirrored
_SEARCHES = 5  # for fillings that a lowering accepts
_STEPS = 1500  # of the random walk among the fillings that `holds` accepts

_passed: set[str] = set()  # the fingerprints of the rules and lowerings that have passed


def require_agreement(
    rule: Rule, cells: Cells, board: Board, lowering: object, primitives: Sequence[Primitive]
) -> None:
    """Raise WrongLoweringError with a filling on which the primitives and the rule differ.

    `lowering` is the function that made them, or None if they were listed with the rule's `allows`.
    """
    from sudokulab.core.fingerprint import UNKNOWN, fingerprint

    trial = _Trial(rule, cells, board, primitives)
    if (key := fingerprint(rule, lowering, trial.shape)) in _passed:
        return
    for filling in in_time(trial.fillings(searches=_SEARCHES if lowering else 0)):
        is_held = trial.holds(filling)
        # A listing ends with a call of `holds`, so it cannot allow too much.
        if (is_held or lowering) and is_held != trial.accepts(filling):
            digits = [filling[place] for place in trial.places]
            culprit = "lowering" if lowering else "`allows`"
            raise WrongLoweringError(
                f"The {culprit} of {rule} {'forbids' if is_held else 'allows'} the digits "
                f"{digits}, but its `holds` is {is_held} for them. The two must say the same."
            )
    if key != UNKNOWN:
        _passed.add(key)


class _Trial:
    """A rule and its primitives, on the rule's cells numbered from 0 and then its auxiliaries.

    Fillings in which two cells of one unit have the same digit are left out. No solution has one,
    so a lowering may rely on that.
    """

    def __init__(
        self, rule: Rule, cells: Cells, board: Board, primitives: Sequence[Primitive]
    ) -> None:
        sizes = dict.fromkeys(cells, board.side)
        self._rule, self._size, self._side = rule, len(sizes), board.side
        self._peers = tuple(
            (first, second)
            for (first, cell), (second, other) in combinations(enumerate(sizes), 2)
            if not set(board.units_of[cell]).isdisjoint(board.units_of[other])
        )
        for primitive in primitives:
            sizes.update(zip(primitive.cells, primitive.sizes, strict=False))
        number = {variable: number for number, variable in enumerate(sizes)}.__getitem__
        self._domains = [(1 << size) - 1 for size in sizes.values()]
        self._primitives = [
            primitive.moved_to(tuple(map(number, primitive.cells)), rule)
            for primitive in primitives
        ]
        self.places = tuple(map(number, cells))
        self.shape = self._side, self.places, self._peers
        self._random = Random(0)

    def holds(self, filling: Filling) -> bool:
        return bool(self._rule.holds(tuple([filling[place] for place in self.places])))

    def accepts(self, filling: Filling) -> bool:
        if auxiliary := self._domains[self._size :]:
            return any(self._network.search([1 << digit - 1 for digit in filling] + auxiliary))
        return all(
            primitive.holds([filling[cell] for cell in primitive.cells])
            for primitive in self._primitives
        )

    def fillings(self, searches: int) -> Iterator[Filling]:
        """All of them if they are few. Else some guesses, and a walk from those that hold."""
        if self._side**self._size <= _MOST_LISTED:
            yield from filter(self._is_legal, product(range(1, self._side + 1), repeat=self._size))
            return
        guesses = list(filter(self._is_legal, chain(self._guessed(), self._searched(searches))))
        yield from guesses
        held = list(filter(self.holds, guesses))
        for _ in range(_STEPS if held else 0):
            if self._is_legal(neighbour := self._changed(self._random.choice(held))):
                yield neighbour
                if self.holds(neighbour):
                    held.append(neighbour)

    @cached_property
    def _network(self) -> Network:
        constraints = [*self._primitives, *map(Distinct, self._peers)]
        return Network(constraints, self._side, self._domains, None)

    def _is_legal(self, filling: Filling) -> bool:
        return all(filling[first] != filling[second] for first, second in self._peers)

    def _guessed(self) -> Iterator[Filling]:
        """Few rules hold for uniformly random digits, so these come from ranges of any width."""
        digits = range(1, self._side + 1)
        for _ in range(_GUESSES):
            low, high = sorted(self._random.choices(digits, k=2))
            filling: list[int] = []
            for cell in range(self._size):
                taken = {filling[first] for first, second in self._peers if second == cell}
                free = [digit for digit in digits if digit not in taken] or [1]
                filling.append(self._random.choice([d for d in free if low <= d <= high] or free))
            mirrored = filling[: (self._size + 1) // 2] + filling[: self._size // 2][::-1]
            yield from map(tuple, (filling, sorted(filling), sorted(filling)[::-1], mirrored))

    def _searched(self, searches: int) -> Iterator[Filling]:
        """Fillings that the lowering accepts. Those that it wrongly forbids tend to lie nearby."""
        with suppress(RefusedError):  # An automaton may be too large on full domains.
            for _ in range(searches):
                nodes = islice(self._network.search(self._domains, self._random), 10 * self._size)
                if solution := next(filter(None, nodes), None):
                    yield tuple(map(int.bit_length, solution[: self._size]))

    def _changed(self, filling: Filling) -> Filling:
        """The filling with one or two digits replaced, or with two swapped."""
        first, second = self._random.sample(range(self._size), 2)
        new, other = self._random.choices(range(1, self._side + 1), k=2)
        pairs = [(new, filling[second]), (new, other), (filling[second], filling[first])]
        digits = list(filling)
        digits[first], digits[second] = self._random.choice(pairs)
        return tuple(digits)
