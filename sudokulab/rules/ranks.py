"""Full rank: the rows and columns, read as numbers from either end, are ranked from the lowest.

Each digit starts one line on each of the four sides of the grid. So a rank fixes its line's first
digit, and says on how many of the other three sides the line with that digit is lower.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations

from sudokulab.core.layouts import rows_of
from sudokulab.core.rule import Position, Rule
from sudokulab.rules import recipes
from sudokulab.rules.logic import AllOf, AnyOf

Line = tuple[Position, ...]


def full_rank(line: Line, values: range, rank: int, may_tie: bool) -> Rule:
    """The line has this rank. Lines that tie, if they may, all have the lowest of their ranks."""
    others = [side for side in _sides(len(line)) if line not in side]
    higher = (">", "=") if may_tie else (">",)

    def choice(lower_sides: Sequence[list[Line]]) -> Iterator[Rule]:
        for side in others:
            outcomes = ("other", *(("<",) if side in lower_sides else higher))
            yield from (_compared(other, line, values, outcomes) for other in side)

    first, lower = divmod(rank - 1, 4)
    name = f"rank {rank} from {line[0]} to {line[-1]}"
    choices = AnyOf(*(AllOf(*choice(sides)) for sides in combinations(others, lower)), name=name)
    return AllOf(recipes.one_of(line[0], values[first : first + 1]), choices, name=name)


def no_ties(values: range) -> Rule:
    """No two of the lines read the same."""
    sides = combinations(_sides(len(values)), 2)
    lines = ((one, other) for first, second in sides for one in first for other in second)
    return AllOf(*(_compared(*pair, values, ("other", "<", ">")) for pair in lines), name="no ties")


def _sides(side: int) -> list[list[Line]]:
    """The lines that start on the left, at the top, on the right and at the bottom."""
    rows = rows_of(Position(1, 1), side)
    forward = [rows, list(zip(*rows, strict=True))]
    return forward + [[line[::-1] for line in lines] for lines in forward]


def _compared(one: Line, other: Line, values: range, outcomes: tuple[str, ...]) -> Rule:
    return _comparison(values, outcomes)(tuple(chain(*zip(one, other, strict=True))))


@cache
def _comparison(values: range, outcomes: tuple[str, ...]) -> Callable[[Line], Rule]:
    """What makes the rule on two interleaved lines. "other" is for unlike first digits."""

    def step(state: tuple[str, int | None], value: int) -> tuple[str, int | None]:
        outcome, waiting = state
        if outcome not in ("start", "="):
            return state
        if waiting is None:
            return outcome, value
        if waiting == value:
            return "=", None
        return "other" if outcome == "start" else "<" if waiting < value else ">", None

    cells = [Position(1, 1)] * 2 * len(values)
    start = ("start", None)
    return recipes.automaton(
        "full rank", cells, values, start, step, lambda s: s[0] in outcomes
    ).moved_to
