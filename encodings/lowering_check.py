"""Test that a user's lowering says what the rule's `holds` says.

The checker catches a lowering that allows too much. One that allows too little loses solutions in
silence, so it is compared with `holds` before it is used: on every filling of the rule's cells if
they are few, and otherwise on a seeded sample. A sample can miss a difference.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import combinations, islice, product
from random import Random

from sudokulab.core.board import Board, Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError, WrongLoweringError
from sudokulab.core.masks import digits_of
from sudokulab.core.rule import Rule
from sudokulab.encodings.primitives import Distinct, Primitive
from sudokulab.encodings.propagation.network import Network

Filling = tuple[int, ...]  # a digit for each of the rule's different cells

_MOST_LISTED = 10_000  # fillings. A rule that has more is sampled.
_GUESSES = 500  # random fillings, each of which is also sorted and mirrored
_SEARCHES = 10  # for fillings that a lowering accepts. Searching a listing would list it.
_STEPS = 3000  # of the random walk among the fillings that `holds` accepts

_passed: set[Hashable] = set()


def require_agreement(
    rule: Rule, cells: Cells, board: Board, lowering: object, primitives: Sequence[Primitive]
) -> None:
    """Raise WrongLoweringError with a filling on which the primitives and the rule differ.

    `lowering` is the function that made them, or None if they were listed with the rule's `allows`.
    """
    trial = _Trial(rule, cells, board, primitives)
    key = _identity(rule, lowering, trial.shape)
    if key in _passed:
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
    if key:
        _passed.add(key)


def _identity(rule: Rule, lowering: object, shape: Hashable) -> Hashable:
    """A key that changes when the rule or its lowering is edited, or None if there is no such key.

    The pickle of a function from a notebook holds its code and the global values that it reads.
    """
    import cloudpickle

    functions = (lowering, type(rule).holds, type(rule).allows)
    code = tuple(getattr(function, "__code__", None) for function in functions)
    try:
        return code, shape, blake2b(cloudpickle.dumps((rule, lowering))).digest()
    except Exception:
        return None


class _Trial:
    """A rule and its primitives, on the rule's own cells numbered from 0.

    Fillings in which two cells of one unit have the same digit are left out. No solution has one,
    so a lowering may rely on that.
    """

    def __init__(
        self, rule: Rule, cells: Cells, board: Board, primitives: Sequence[Primitive]
    ) -> None:
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
        self.places = tuple(numbers[cell] for cell in cells)
        self._rule, self._size, self._side = rule, len(numbers), board.side
        self._primitives = [
            primitive._on(tuple(numbers[cell] for cell in primitive.cells), rule)
            for primitive in primitives
        ]
        self._peers = tuple(
            (numbers[first], numbers[second])
            for first, second in combinations(numbers, 2)
            if not set(board.units_of[first]).isdisjoint(board.units_of[second])
        )
        self.shape = self._side, self.places, self._peers
        self._random = Random(0)

    def holds(self, filling: Filling) -> bool:
        return bool(self._rule.holds(tuple([filling[place] for place in self.places])))

    def accepts(self, filling: Filling) -> bool:
        return all(primitive._accepts(filling) for primitive in self._primitives)

    def fillings(self, searches: int) -> Iterator[Filling]:
        """All of them if they are few. Else some guesses, and a walk from those that hold."""
        if self._side**self._size <= _MOST_LISTED:
            yield from filter(self._is_legal, product(range(1, self._side + 1), repeat=self._size))
            return
        guesses = list(filter(self._is_legal, [*self._guessed(), *self._searched(searches)]))
        yield from guesses
        held = dict.fromkeys(filter(self.holds, guesses))
        starts = list(held)
        for _ in range(_STEPS if held else 0):
            neighbour = self._changed(self._random.choice(starts))
            if neighbour not in held and self._is_legal(neighbour):
                yield neighbour
                if self.holds(neighbour):
                    held[neighbour] = None
                    starts.append(neighbour)

    def _is_legal(self, filling: Filling) -> bool:
        return all(filling[first] != filling[second] for first, second in self._peers)

    def _guessed(self) -> Iterator[Filling]:
        """Few rules hold for uniformly random digits, so these come from ranges of any width."""
        for _ in range(_GUESSES):
            low, high = sorted(self._random.choices(range(1, self._side + 1), k=2))
            filling = self._drawn(range(low, high + 1))
            yield from (filling, tuple(sorted(filling)), tuple(sorted(filling, reverse=True)))
            yield (*filling[: (self._size + 1) // 2], *reversed(filling[: self._size // 2]))

    def _drawn(self, preferred: range) -> Filling:
        """Random digits that keep peers apart, from this range as far as it has enough."""
        filling: list[int] = []
        for cell in range(self._size):
            taken = {filling[first] for first, second in self._peers if second == cell}
            free = [digit for digit in range(1, self._side + 1) if digit not in taken] or [1]
            filling.append(self._random.choice([d for d in free if d in preferred] or free))
        return tuple(filling)

    def _searched(self, searches: int) -> list[Filling]:
        """Fillings that the lowering accepts. Those that it wrongly forbids tend to lie nearby."""
        every = [(1 << self._side) - 1] * self._size
        found: list[Filling] = []
        with suppress(RefusedError):  # An automaton may be too large on full domains.
            constraints = [*self._primitives, *map(Distinct, self._peers)] if searches else []
            propagate = Network(constraints, self._side, every, None).propagated
            for _ in range(searches):
                nodes = islice(self._nodes(propagate(every), propagate), 10 * self._size)
                found += islice(filter(None, nodes), 1)
        return found

    def _nodes(
        self, domains: list[int] | None, propagate: Callable[[list[int]], list[int] | None]
    ) -> Iterator[Filling | None]:
        """An item for each node of a random search: a filling at a solution, and else None."""
        undecided = [cell for cell, mask in enumerate(domains or ()) if mask & mask - 1]
        yield tuple(map(int.bit_length, domains)) if domains and not undecided else None
        if domains and undecided:
            cell = self._random.choice(undecided)
            digits = digits_of(domains[cell])
            for digit in self._random.sample(digits, len(digits)):
                narrower = [*domains[:cell], 1 << digit - 1, *domains[cell + 1 :]]
                yield from self._nodes(propagate(narrower), propagate)

    def _changed(self, filling: Filling) -> Filling:
        """The filling with one or two digits replaced, or with two swapped."""
        first, second = self._random.sample(range(self._size), 2)
        new, other = self._random.choices(range(1, self._side + 1), k=2)
        pairs = [(new, filling[second]), (new, other), (filling[second], filling[first])]
        digits = list(filling)
        digits[first], digits[second] = self._random.choice(pairs)
        return tuple(digits)
