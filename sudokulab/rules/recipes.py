"""Rules that setters know by name and that have no class here, stated with the general rules.

`values` is the range of the digits' values on the board. `name` becomes the name of the rule.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import Any

from sudokulab.core.board import Board
from sudokulab.core.errors import InputError
from sudokulab.core.rule import Position, Rule
from sudokulab.rules.boardwide import NonConsecutive
from sudokulab.rules.general import Allowed, Regular, WeightedSum
from sudokulab.rules.sums import EqualSums, Sum

Cells = Sequence[Position]

_MOST_TRANSITIONS = 1_000_000


def automaton(
    name: str,
    cells: Cells,
    values: range,
    start: Hashable,
    step: Callable[[Any, int], Hashable | None],
    accepts: Callable[[Any], object],
) -> Regular:
    """The Regular of the states that `step` reaches along these cells. A step to None rejects."""
    numbers, moves, latest = {start: 0}, dict[tuple[Hashable, int], int](), [start]
    for _ in cells:
        states, latest = latest, []
        for state, value in product(states, values):
            if (after := step(state, value)) is None:
                continue
            if after not in numbers:
                numbers[after] = len(numbers)
                latest.append(after)
            moves[numbers[state], value] = numbers[after]
            if len(moves) > _MOST_TRANSITIONS:
                raise InputError("Its automaton passes the limit of a million transitions.")
    accepting = tuple(number for state, number in numbers.items() if accepts(state))
    return Regular(tuple(cells), moves, 0, accepting, name=name)


def pairs(
    name: str, places: Sequence[Cells], values: range, fits: Callable[[int, int], object]
) -> list[Rule]:
    """An Allowed for each pair of cells. They share one table."""
    rows = frozenset(row for row in product(values, values) if fits(*row))
    first = [Allowed(tuple(pair), rows, name=name) for pair in places[:1]]
    return [first[0].moved_to(pair) for pair in places]


def one_of(cell: Position, values: Sequence[int]) -> Allowed:
    """The cell holds one of these values."""
    return Allowed((cell,), frozenset((value,) for value in values))


def plain_sum(cells: Cells, total: int) -> Rule:
    """The digits add up to the total, which may be 0."""
    cells = tuple(cells)
    return Sum(cells, total) if total > 0 else WeightedSum(cells, (1,) * len(cells), total)


def equal_sums(groups: Sequence[Cells]) -> Iterator[Rule]:
    """All the groups of cells have one sum."""
    return (EqualSums((*first, *second), len(first)) for first, second in pairwise(groups))


def counted(name: str, cells: Cells, values: range, value: int, times: set[int]) -> Rule:
    """The number of cells that hold this value is one of `times`."""

    def step(count: int, held: int) -> int | None:
        return count if held != value else count + 1 if count < max(times) else None

    return automaton(name, cells, values, 0, step, times.__contains__)


def look_and_say(cells: Cells, values: range, clue: str) -> Iterator[Rule]:
    """The clue is pairs of a count and a digit: 23 says that there are exactly two 3s."""
    for count, digit in zip(clue[::2], clue[1::2], strict=True):
        yield counted(f"look-and-say {clue}", cells, values, int(digit), {int(count)})


def same_digits(first: Cells, second: Cells, values: range) -> Iterator[Rule]:
    """The two groups hold each digit equally often. The state is the place and the surplus."""
    for value in values:

        def step(state: tuple[int, int], held: int, value: int = value) -> tuple[int, int]:
            place, surplus = state
            return place + 1, surplus + (held == value) * (1 if place < len(first) else -1)

        cells = [*first, *second]
        yield automaton("same values", cells, values, (0, 0), step, lambda state: not state[1])


def distinct_count(cells: Cells, values: range) -> Rule:
    """The first cell counts the different digits in the others."""

    def step(state: tuple[Any, ...], value: int) -> tuple[Any, ...] | None:
        if not state:
            return value, frozenset()
        count, seen = state[0], state[1] | {value}
        return (count, seen) if len(seen) <= count else None

    return automaton(
        "the count of digits", cells, values, (), step, lambda s: s and len(s[1]) == s[0]
    )


def pointer(name: str, cells: Cells, values: range, target: int | None) -> Rule:
    """A cell's value n says that the nth cell after it holds `target`.

    That cell is the first. If `target` is None it is the second, and the first holds the target.
    The state is the target, and then the number of cells to go.
    """

    def step(state: tuple[int, ...], value: int) -> tuple[int, ...] | None:
        if len(state) < 2:
            return (*state, value) if not state or value > 0 else None
        wanted, left = state
        return None if left == 1 and value != wanted else (wanted, max(left - 1, 0))

    start = () if target is None else (target,)
    return automaton(name, cells, values, start, step, lambda state: state[1:] == (0,))


def numbered_room(line: Cells, values: range, clue: int) -> Rule:
    """If the line starts with n, its nth cell holds the clue."""
    return pointer(f"the numbered room {clue}", [line[0], *line], values, clue)


def skyscrapers(line: Cells, values: range, clue: int) -> Rule:
    """As Skyscraper, but a 0 is no building. The state is the greatest height and the count."""

    def step(state: tuple[int, int], value: int) -> tuple[int, int]:
        return (value, state[1] + 1) if value > state[0] else state

    return automaton(f"skyscraper {clue}", line, values, (0, 0), step, lambda s: s[1] == clue)


def hidden_skyscraper(line: Cells, values: range, clue: int) -> Rule:
    """The first digit that is lower than one before it is the clue."""

    def step(height: int | str, value: int) -> int | str | None:
        if isinstance(height, str):
            return height
        return value if value > height else "found" if value == clue else None

    return automaton(f"hidden skyscraper {clue}", line, values, -1, step, lambda s: s == "found")


def lunchbox(cells: Cells, values: range, total: int) -> Rule:
    """Of different digits, those between the lowest and the highest add up to the total.

    The state is the two extremes so far, in order, the sum between them and the sum after them.
    """

    def step(state: tuple[int, ...], value: int) -> tuple[int, ...] | None:
        if not state:
            return value, value, 0, 0
        first, second, between, after = state
        if min(first, second) <= value <= max(first, second):
            return first, second, between, min(after + value, total + 1)
        if first != second and (value > second) == (second > first):
            return first, value, min(between + second + after, total + 1), 0
        return second, value, after, 0

    return automaton(f"lunchbox {total}", cells, values, (), step, lambda s: s[2:3] == (total,))


def sum_line(cells: Cells, values: range, total: int, is_loop: bool) -> Rule:
    """The line splits into runs with this sum. A loop may start inside a run.

    The state pairs each sum that the line may have started with and the sum of the run so far.
    """

    def step(sums: frozenset[tuple[int, int]], value: int) -> Hashable | None:
        onward = ((start, (run + value) % total) for start, run in sums if run + value <= total)
        return frozenset(onward) or None

    starts = frozenset((start, start) for start in range(total if is_loop else 1))
    return automaton(f"the sum line {total}", cells, values, starts, step, starts.intersection)


def rellik(cells: Cells, values: range, total: int) -> Rule:
    """No choice of the digits adds up to the total. The state is the smaller sums of choices."""

    def step(sums: frozenset[int], value: int) -> frozenset[int] | None:
        more = {value + each for each in sums if value + each <= total}
        return None if total in more else sums | more

    return automaton(f"the rellik cage {total}", cells, values, frozenset([0]), step, bool)


def balanced(cells: Cells, values: range, one: Sequence[int], other: Sequence[int]) -> Rule:
    """Every digit is in one of two groups, and there are as many of each."""
    weights = dict.fromkeys(one, 1) | dict.fromkeys(other, -1)

    def step(surplus: int, value: int) -> int | None:
        return surplus + weights[value] if value in weights else None

    return automaton("the equality cage", cells, values, 0, step, lambda surplus: not surplus)


def sequence(cells: Cells, values: range) -> Rule:
    """Each digit differs from the one before by the same amount. The state is the last two."""

    def step(last: tuple[int, ...], value: int) -> tuple[int, ...] | None:
        return (*last[-1:], value) if len(last) < 2 or value == 2 * last[1] - last[0] else None

    return automaton("the sequence", cells, values, (), step, lambda _: True)


def group_line(cells: Cells, values: range, groups: Sequence[Sequence[int]]) -> list[Rule]:
    """Any run of as many cells as there are groups has a digit of each. No digit is in two."""
    near = [
        (cells[a], cells[b]) for a, b in combinations(range(len(cells)), 2) if b - a < len(groups)
    ]
    name = f"the line of {', '.join(''.join(map(str, group)) for group in groups)}"
    return pairs(name, near, values, lambda a, b: not any({a, b} <= {*group} for group in groups))


def groups_in_squares(side: int, values: range, groups: Sequence[Sequence[int]]) -> Iterator[Rule]:
    """Every 2x2 has a digit of each group. The state is the groups that it still lacks."""

    def step(lacking: tuple[Any, ...], value: int) -> tuple[Any, ...]:
        return tuple(group for group in lacking if value not in group)

    name = f"a digit of each of {', '.join(''.join(map(str, group)) for group in groups)}"
    start = tuple(map(tuple, groups))
    rule = automaton(name, square(Position(1, 1)), values, start, step, lambda lacking: not lacking)
    return (rule.moved_to(square(Position(*at))) for at in product(range(1, side), repeat=2))


def flatmates(column: Cells, values: range) -> Rule:
    """Each 5 has a 1 above it or a 9 below it."""

    def step(state: str, value: int) -> str | None:
        if state == "needs 9" and value != 9:
            return None
        return "below 1" if value == 1 else "needs 9" if (value, state) == (5, "free") else "free"

    return automaton("Dutch flatmates", column, values, "free", step, lambda s: s != "needs 9")


def never_consecutive(board: Board, may_have_dots: bool) -> Iterable[Rule]:
    """As NonConsecutive, but with no exception for a dot."""
    return NonConsecutive().parts_on_board(board.plain) if may_have_dots else [NonConsecutive()]


def square(corner: Position) -> tuple[Position, ...]:
    """The 2x2 with this top left cell."""
    return tuple(Position(corner.row + r, corner.column + c) for r, c in product((0, 1), repeat=2))


def adjacent_pairs(cells: Cells) -> list[tuple[Position, Position]]:
    """The pairs of these cells that share an edge, each in the order in which it is listed."""
    every = combinations(dict.fromkeys(cells), 2)
    return [(a, b) for a, b in every if abs(a.row - b.row) + abs(a.column - b.column) == 1]
