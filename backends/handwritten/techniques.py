"""Solving techniques, from singles to all-different matching, and the loop that applies them.

A technique reads the pencil marks and yields the steps that it finds. Only `deduce` applies them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sudokulab.backends.handwritten.marks import Marks
from sudokulab.core.masks import digits_of
from sudokulab.encodings.propagation import alldifferent


class Step(NamedTuple):
    """A deduction: the pattern found (`digits` in `cells`, within `units`) and what it implies."""

    technique: str
    digits: tuple[int, ...]
    cells: tuple[int, ...]
    units: tuple[str, ...] = ()
    placements: tuple[tuple[int, int], ...] = ()
    eliminations: tuple[tuple[int, int], ...] = ()


class DeadEndError(Exception):
    """A cell has no candidate left, or a digit has no place left in a unit."""


Technique = Callable[[Marks], Iterator[Step]]

_SIZES = {2: "pair", 3: "triple", 4: "quad"}


def naked_singles(marks: Marks) -> Iterator[Step]:
    """Place the digit of each cell that has only one candidate."""
    for cell, mask in enumerate(marks.candidates):
        if not mask & (mask - 1) and not marks.digits[cell]:
            if not mask:
                raise DeadEndError
            digit = mask.bit_length()
            yield Step("naked single", (digit,), (cell,), (), ((cell, digit),))


def hidden_singles(marks: Marks) -> Iterator[Step]:
    """Place each digit that has only one possible cell in a unit."""
    board, candidates = marks.board, marks.candidates
    for index, unit in enumerate(board.units):
        once = twice = 0
        for cell in unit:
            if mask := candidates[cell]:
                twice |= once & mask
                once |= mask
        if (once | marks.placed[index]).bit_count() < board.side:
            raise DeadEndError
        for digit in digits_of(once & ~twice):
            for cell in _places(marks, unit, digit):
                name = board.unit_names[index]
                yield Step("hidden single", (digit,), (cell,), (name,), ((cell, digit),))


def locked_candidates(marks: Marks) -> Iterator[Step]:
    """If a digit's cells in one unit all lie in a second, eliminate it from the second's others."""
    board = marks.board
    for index, unit in enumerate(board.units):
        for digit, places in _places_by_digit(marks, unit).items():
            for other in _shared_units(marks, places):
                if other == index:
                    continue
                cells = _places(marks, board.units[other], digit)
                if lost := [(cell, digit) for cell in cells if cell not in places]:
                    names = board.unit_names[index], board.unit_names[other]
                    yield Step("locked candidates", (digit,), places, names, (), tuple(lost))


def naked_subsets(size: int, marks: Marks) -> Iterator[Step]:
    """If n cells of a unit have only n candidates in all, eliminate those from common peers."""
    board, candidates = marks.board, marks.candidates
    for unit in board.units:
        for cells, mask in _tight_sets([(c, candidates[c]) for c in unit if candidates[c]], size):
            shared = _shared_units(marks, cells)
            peers = sorted({peer for index in shared for peer in board.units[index]} - set(cells))
            if lost := [(peer, d) for peer in peers for d in digits_of(candidates[peer] & mask)]:
                names = tuple(board.unit_names[index] for index in shared)
                yield Step(f"naked {_SIZES[size]}", digits_of(mask), cells, names, (), tuple(lost))


def hidden_subsets(size: int, marks: Marks) -> Iterator[Step]:
    """If n digits have only n cells in a unit, eliminate the other candidates of those cells."""
    board, candidates = marks.board, marks.candidates
    for name, unit in zip(board.unit_names, board.units, strict=True):
        places = _places_by_digit(marks, unit).items()
        masks = [(digit, sum(1 << unit.index(cell) for cell in cells)) for digit, cells in places]
        for digits, mask in _tight_sets(masks, size):
            cells = tuple(unit[position - 1] for position in digits_of(mask))
            if lost := [(c, d) for c in cells for d in digits_of(candidates[c]) if d not in digits]:
                yield Step(f"hidden {_SIZES[size]}", digits, cells, (name,), (), tuple(lost))


def matching(marks: Marks) -> Iterator[Step]:
    """Eliminate each candidate that no filling of a unit uses. This finds subsets of any size."""
    for name, unit in zip(marks.board.unit_names, marks.board.units, strict=True):
        cells = tuple(cell for cell in unit if not marks.digits[cell])
        masks = [marks.candidates[cell] for cell in cells]
        if (kept := alldifferent.domain(masks)) is None:
            raise DeadEndError
        changes = zip(cells, masks, kept, strict=True)
        if lost := [(cell, digit) for cell, old, new in changes for digit in digits_of(old ^ new)]:
            yield Step("matching", (), cells, (name,), (), tuple(lost))


SINGLES: dict[str, Technique] = {"naked single": naked_singles, "hidden single": hidden_singles}

# From the easiest to the hardest.
SUBSETS: dict[str, Technique] = {
    **SINGLES,
    "locked candidates": locked_candidates,
    **{
        f"{kind} {name}": partial(find, size)
        for size, name in _SIZES.items()
        for kind, find in [("naked", naked_subsets), ("hidden", hidden_subsets)]
    },
}

LEVELS: dict[str, dict[str, Technique]] = {
    "none": {},
    "singles": SINGLES,
    "subsets": SUBSETS,
    "domain": {**SINGLES, "matching": matching},
}


def deduce(
    marks: Marks, techniques: dict[str, Technique], poll: Callable[[], None], in_bulk: bool = False
) -> Iterator[Step]:
    """Apply and yield steps until none is left, using a technique only when easier ones fail.

    With `in_bulk`, a technique gives all its steps before the easier ones get another turn.
    Raises DeadEndError if a technique finds a contradiction.
    """
    progress = True
    while progress:
        progress = False
        for technique in techniques.values():
            poll()
            for step in technique(marks):
                for cell, digit in step.placements:
                    marks.place(cell, digit)
                for cell, digit in step.eliminations:
                    marks.eliminate(cell, digit)
                yield step
                progress = True
                if step.eliminations and not in_bulk:  # An easier technique may apply now.
                    break
            if progress:
                break


def _places(marks: Marks, unit: Sequence[int], digit: int) -> list[int]:
    return [cell for cell in unit if marks.candidates[cell] >> digit - 1 & 1]


def _places_by_digit(marks: Marks, unit: Sequence[int]) -> dict[int, tuple[int, ...]]:
    places: list[list[int]] = [[] for _ in range(marks.board.side + 1)]
    for cell in unit:
        for digit in digits_of(marks.candidates[cell]):
            places[digit].append(cell)
    return {digit: tuple(cells) for digit, cells in enumerate(places) if cells}


def _shared_units(marks: Marks, cells: Sequence[int]) -> list[int]:
    units_of = marks.board.units_of
    shared = [unit for unit in units_of[cells[0]] if unit in units_of[cells[-1]]]
    if len(shared) == 1:  # The cells always come from one unit, so this is that one.
        return shared
    return [unit for unit in shared if all(unit in units_of[cell] for cell in cells)]


def _tight_sets(items: list[tuple[int, int]], size: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each set of `size` keys whose masks have exactly `size` bits in all, with those bits."""
    small = [(key, mask) for key, mask in items if mask.bit_count() <= size]
    stack: list[tuple[tuple[int, ...], int, int]] = [((), 0, 0)] if len(small) >= size else []
    while stack:
        keys, union, start = stack.pop()
        if len(keys) == size:
            if union.bit_count() == size:
                yield keys, union
            continue
        for index in reversed(range(start, len(small))):
            key, mask = small[index]
            if (union | mask).bit_count() <= size:
                stack.append(((*keys, key), union | mask, index + 1))
