"""A model as the flat arrays that the compiled search reads."""

from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, combinations

from sudokulab.backends.handwritten.cp.bits import signed
from sudokulab.backends.handwritten.cp.state import (
    AUTOMATON,
    LINEAR,
    OVERLAP,
    PLACING,
    SETS,
    TABLE,
    UNIT,
)
from sudokulab.core.board import Cells
from sudokulab.core.clock import in_time
from sudokulab.core.errors import RefusedError
from sudokulab.core.masks import mask_of
from sudokulab.encodings.model import (
    Automaton,
    Distinct,
    Linear,
    Model,
    OneOfSets,
    Primitive,
    Table,
)
from sudokulab.encodings.passes.decompose import decomposed, is_wide_table

_IDEMPOTENT = (TABLE, LINEAR, AUTOMATON, OVERLAP, PLACING)  # unless a variable occurs twice
_WIDEST = 64  # values in a domain, which is one word
_MOST_PLACED = 9  # cells in a cage for `placing.py`, whose explanations take O(n^4) steps
_LARGEST_SUM = 1 << 54  # `linear.py` multiplies weights by up to 64, and the sum must fit a word.


class _Constraints:
    """Constraints in the form that `state.py` describes, with the kind and the start of each."""

    def __init__(self) -> None:
        self.data = array("q")
        self.places: list[tuple[int, int]] = []

    def add(self, kind: int, variables: Cells, arguments: Sequence[int] = ()) -> None:
        self.places.append((kind, len(self.data)))
        is_idempotent = kind in _IDEMPOTENT and len(set(variables)) == len(variables)
        self.data.fromlist([kind, is_idempotent, len(variables), *variables, *arguments])


class Packed(_Constraints):
    """The constraints of a model in `data`, as `state.py` and each propagator describe them."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        _require_narrow_domains(model)
        model = decomposed(model, partial(_takes, model.side))
        self.model, self._side = model, model.side
        self.domains = model.domain_masks
        self.most_states = 2
        self._shared: dict[Hashable, int] = {}  # the place in `data` of what constraints share
        self._graphs: list[object] = []  # They are kept alive, since they are shared by id.
        groups = [p.cells for p in model.beyond_units if isinstance(p, Distinct | OneOfSets)]
        for cells in groups:
            if len(cells) > self._side:  # A search would need exponential time to refute this.
                self.domains[cells[0]] = 0
        units = *model.units, *(cells for cells in groups if len(cells) == self._side)
        peers, of_units = _of_units(units, len(model.puzzle.givens))
        self.peers = _with_peers(peers, groups)
        self.data += of_units.data
        self.places += of_units.places
        self._steps = Counter(id(p.step) for p in model.beyond_units if isinstance(p, Automaton))
        for primitive in in_time(model.beyond_units):
            match primitive:
                case Table():
                    self._add_table(primitive)
                case OneOfSets():
                    self._add_sets(primitive)
                case Linear():
                    self._add_linear(primitive)
                case Automaton():
                    self._add_automaton(primitive)
        self.places.sort()  # The cheap kinds run first.
        self.starts = [start for _, start in self.places]
        self.unit_count = len(units)
        self.essential_count = bisect(self.places, (OVERLAP,))

    def _share(self, key: Hashable, values: Iterator[int] | Sequence[int]) -> int:
        if key not in self._shared:
            self._shared[key] = len(self.data)
            self.data.extend(values)
        return self._shared[key]

    def _add_table(self, table: Table) -> None:
        supports = table.supports(self._side)
        places = [self._share(tuple(masks), map(signed, masks[1:])) for masks in supports]
        self.add(TABLE, table.cells, places)

    def _add_sets(self, primitive: OneOfSets) -> None:
        masks = _masks_of(tuple(primitive.sets), self._side)
        variables = *primitive.cells, len(self.domains)
        self.domains.append((1 << len(masks)) - 1)
        arguments = [self._share(("sets", masks), _lists(masks))]
        self.add(SETS, variables, arguments)
        if len(masks) > 1 and len(primitive.cells) <= _MOST_PLACED:
            self.add(PLACING, variables, arguments)

    def _add_linear(self, linear: Linear) -> None:
        weights = Counter[int]()
        for cell, weight in zip(linear.cells, linear.weights, strict=True):
            weights[cell] += weight
        groups = self._distinct_groups({c: w for c, w in weights.items() if w})
        cells = tuple(chain(*groups))
        if not cells:
            self.domains[0] *= linear.holds([1] * len(linear.cells))
            return
        ends: list[int] = []
        for group in groups:
            ends += [len(ends) + len(group)] * len(group)
        for sign in {"<=": [1], ">=": [-1], "==": [1, -1]}[linear.relation]:
            own = [sign * weights[cell] for cell in cells]
            room = sign * linear.total - sum([w if w > 0 else 64 * w for w in own])
            self.add(LINEAR, cells, [room, *own, *ends])

    def _distinct_groups(self, weights: dict[int, int]) -> list[list[int]]:
        """The variables in groups of one weight whose cells all differ, chosen greedily."""
        groups: list[list[int]] = []
        for variable, weight in weights.items():
            peers = self.peers[variable] if variable < len(self.peers) else 0
            fitting = [
                group
                for group in groups
                if weights[group[0]] == weight and all(peers >> cell & 1 for cell in group)
            ]
            if fitting:
                max(fitting, key=len).append(variable)
            else:
                groups.append([variable])
        return groups

    def _add_automaton(self, automaton: Automaton) -> None:
        """Automata that differ only in their cells share one graph, built on full domains."""
        layers = None
        if self._steps[id(automaton.step)] > 1:
            with suppress(RefusedError):
                highest = automaton.highest_digits(self._side)
                layers = automaton.unrolled([range(1, digit + 1) for digit in highest])
        layers = layers or automaton.unrolled([self.model.domains[c] for c in automaton.cells])
        self._graphs.append(layers)
        place = self._share(id(layers), self._graph(layers, len(self.data)))
        self.add(AUTOMATON, automaton.cells, [place])

    def _graph(self, layers: Sequence[Sequence[tuple[int, int, int]]], start: int) -> Iterator[int]:
        edges: list[int] = []
        first, following = 0, 2  # the numbers of state 0 in this layer and in the next
        for number, layer in enumerate(layers, 1):
            yield start + len(layers) + 1 + len(edges)
            masks: dict[tuple[int, int], int] = {}
            base = following if number < len(layers) else 1
            for source, digit, target in layer:
                key = first + source, base + target
                masks[key] = masks.get(key, 0) | 1 << digit - 1
            for (source, target), mask in masks.items():
                edges += (source, target, signed(mask))
            first, following = base, max([following, *(target + 1 for _, target in masks)])
        self.most_states = max(self.most_states, following)
        yield start + len(layers) + 1 + len(edges)
        yield from edges


@lru_cache(8)
def _of_units(units: tuple[Cells, ...], cell_count: int) -> tuple[list[int], _Constraints]:
    """The peers that the units give each cell, and the constraints of the units and their pairs."""
    constraints = _Constraints()
    for unit in units:
        constraints.add(UNIT, unit)
    for first, second in in_time(combinations(map(frozenset, units), 2)):
        if 1 < len(first & second) < len(first):
            constraints.add(OVERLAP, (*sorted(first - second), *sorted(second - first)))
    return _with_peers([0] * cell_count, units), constraints


def _with_peers(peers: list[int], groups: Sequence[Cells]) -> list[int]:
    """A copy of each cell's mask of peers, in which the cells of each group are peers too."""
    peers = peers.copy()
    for cells in in_time(groups):
        members = sum([1 << cell for cell in cells])
        for cell in cells:
            peers[cell] |= members ^ 1 << cell
    return peers


def _require_narrow_domains(model: Model) -> None:
    sizes = {f"this {model.puzzle.board}": model.side}
    for subject, size in (sizes | {str(each): each.size for each in model.auxiliaries}).items():
        if size > _WIDEST:
            raise RefusedError(f"cp takes up to {_WIDEST} values, and {subject} has {size}.")


def _takes(side: int, primitive: Primitive) -> bool:
    if isinstance(primitive, Linear):
        return primitive.magnitude(side) + abs(primitive.total) < _LARGEST_SUM
    if isinstance(primitive, OneOfSets):
        return len(primitive.sets) <= _WIDEST
    return not is_wide_table(primitive)


@lru_cache(4096)
def _masks_of(sets: tuple[frozenset[int], ...], side: int) -> tuple[int, ...]:
    """Each set once, or a grid would be found once for each copy. No cell can hold other digits."""
    fitting = (digits for digits in sets if all(1 <= digit <= side for digit in digits))
    return tuple(dict.fromkeys(map(mask_of, fitting)))


@lru_cache(4096)
def _lists(masks: tuple[int, ...]) -> Sequence[int]:
    """For each of 64 digits the sets that have it, and then for each set its digits."""
    by_digit = [0] * 64
    for number, mask in enumerate(masks):
        for value in range(mask.bit_length()):
            by_digit[value] |= (mask >> value & 1) << number
    return array("q", map(signed, [*by_digit, *masks]))
