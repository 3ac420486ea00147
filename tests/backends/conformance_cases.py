"""The 4x4 puzzles with rules that every backend is given. Their oracle is brute force."""

from dataclasses import replace
from functools import cache
from random import Random

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import BUILT_IN
from sudokulab.encodings import model
from sudokulab.encodings.model import Automaton, Auxiliary, Distinct, Linear, OneOfSets, Table

from helpers import all_4x4_grids, solutions_4x4
from rule_strategies import BOARD, Weighted, brute_force, random_rule

EMPTY = sl.Puzzle(BOARD)  # 288 solutions
CORNER = EMPTY.with_givens({0: 1, 1: 2})  # 24 solutions


@cache
def with_rule(name, number):
    """A seeded puzzle with one or two rules of this kind.

    Most are chosen so that the rules keep some grids and rule out others. Every fourth is not.
    """
    random = Random(f"{name} {number}")
    for _ in range(1 if number % 4 == 3 else 20):
        grid, cells = random.choice(all_4x4_grids()), random.sample(range(16), 1 + (number < 9))
        plain = EMPTY.with_givens({cell: grid[cell] for cell in cells})
        drawn = [random_rule(BUILT_IN[name], random) for _ in range(1 + number % 3 // 2)]
        puzzle = plain.with_rules(*drawn)
        if set() < brute_force(puzzle) < solutions_4x4(plain):
            break
    return puzzle


class ProductCage(rules.Cage):
    def holds(self, values):
        return values[0] * values[1] == self.value


class TotalOfFive(rules.Rule):
    """Its pruning is weaker than its definition."""

    def holds(self, values):
        return sum(values) == 5

    def allows(self, partial):
        return sum(partial) <= 5


TWO_ROWS = "r1c1 r1c2 r1c3 r1c4 r3c1 r3c2 r3c3 r3c4"
SHORT_GROUP = rules.AllDifferent("r1c1 r2c3 r3c2")

# Rules at the edges of what the model works out, each with its number of solutions.
EDGE_CASES = {
    "cages that share a cell outside a unit": (
        EMPTY.with_rules(
            rules.Cage("r1c1 r3c3", 5), rules.Cage("r1c2 r3c3", 6), rules.Cage("r1c3 r1c4", 7)
        ),
        6,
    ),
    "regions that overlap, and so have no known sum together": (
        EMPTY.with_rules(
            rules.AllDifferent("r2c2 r2c3 r3c2 r3c3", "region 5"),
            rules.Cage("r1c1 r1c2 r2c1", 6),
            rules.Cage("r2c2 r2c3", 5),
        ),
        14,
    ),
    "a cage with its own definition": (EMPTY.with_rules(ProductCage("r1c1 r1c2", 4)), 48),
    "a sum of whole units": (CORNER.with_rules(rules.Sum(TWO_ROWS, 20)), 24),
    "a sum of whole units that is too low": (CORNER.with_rules(rules.Sum(TWO_ROWS, 19)), 0),
    "a sum of whole units that is too high": (CORNER.with_rules(rules.Sum(TWO_ROWS, 21)), 0),
    "equal clues on lines with different givens": (
        EMPTY.with_givens({0: 1, 15: 1}).with_rules(
            rules.Skyscraper("r1c1 r1c2 r1c3 r1c4", 3), rules.Skyscraper("r3c1 r3c2 r3c3 r3c4", 3)
        ),
        3,
    ),
    "a rule with a decided cell": (CORNER.with_rules(rules.Sum("r1c1 r2c3 r3c2", 6)), 6),
    "a group smaller than a unit": (EMPTY.with_givens({15: 1}).with_rules(SHORT_GROUP), 18),
    "a small group with one place for a digit": (
        EMPTY.with_givens({3: 1}).with_rules(SHORT_GROUP),
        18,
    ),
    "a group with no place for a digit": (CORNER.with_rules(rules.AllDifferent("r1c3 r2c1")), 12),
    "a unit that is not in reading order": (
        CORNER.with_rules(rules.AllDifferent("r2c3 r4c1 r1c4 r3c2")),
        4,
    ),
    "a renban across units": (CORNER.with_rules(rules.Renban("r1c3 r2c1 r3c4")), 4),
    "extra cells, one of them in no rule": (
        CORNER.with_extra_cells("r6c1 r1c6").with_rules(rules.Arrow("r6c1 r1c1 r1c3")),
        48,
    ),
    "extra cells that make a unit": (
        CORNER.with_extra_cells("r6c1 r6c2").with_rules(rules.AllDifferent("r6c1 r6c2 r1c1 r1c2")),
        48,
    ),
    "digits from 0": (
        replace(CORNER, alphabet=tuple("0123")).with_rules(
            rules.Cage("r3c1 r3c2", 3), rules.Arrow("r1c3 r1c1 r2c1"), rules.Even("r3c2")
        ),
        2,
    ),
    "choices within choices, on digits from 0": (
        replace(CORNER, alphabet=tuple("0123")).with_rules(
            rules.AnyOf(
                rules.Sum(TWO_ROWS, 20),
                rules.AllOf(rules.Even("r1c3"), rules.AnyOf(rules.Diagonal(), rules.AntiKing())),
            )
        ),
        2,
    ),
    "pruning that is weaker than the definition": (
        EMPTY.with_givens({15: 1}).with_rules(TotalOfFive("r1c1 r1c2")),
        24,
    ),
}


def lowered(holds, lowering):
    """A puzzle with a user's rule on three cells. Both functions take three arguments."""
    kind = type("Mine", (rules.Rule,), {"holds": lambda _, values: holds(*values)})
    model.register(kind)(lambda rule, cells, side: lowering(*cells))
    return EMPTY.with_givens({14: 2, 15: 1}).with_rules(kind("r1c1 r2c3 r3c2"))


def weighted(cells, weights, total):
    return CORNER.with_rules(Weighted(cells, weights, total))


EACH_PRIMITIVE = [
    lowered(lambda a, b, c: len({a, b, c}) == 3, lambda *cells: [Distinct(list(cells))]),
    lowered(
        lambda a, b, c: sorted([a, b, c]) in ([1, 2, 4], [2, 3, 4]),
        lambda *cells: [OneOfSets(cells, [(4, 2, 1), {2, 3, 4}, [1, 2, 4], (3, 4, 5)])],
    ),
    lowered(lambda a, b, c: False, lambda *cells: [OneOfSets(cells, [])]),
    lowered(lambda a, b, c: True, lambda *cells: []),
    lowered(
        lambda a, b, c: 3 * a - 2 * c == 1, lambda a, b, c: [Linear([a, b, c, a], [2, 0, -2, 1], 1)]
    ),
    lowered(
        lambda a, b, c: 2 * a + b - c <= 5, lambda *cells: [Linear(cells, [2, 1, -1], 5, "<=")]
    ),
    lowered(lambda a, b, c: a + b - c >= 3, lambda *cells: [Linear(cells, [1, 1, -1], 3, ">=")]),
    lowered(
        lambda a, b, c: (a + b + c) % 2 == 0,
        lambda *cells: [Linear((*cells, Auxiliary(0, 6)), [1, 1, 1, -2], 0)],
    ),
    lowered(  # Many values of the auxiliary variable fit each grid.
        lambda a, b, c: a > 1, lambda a, b, c: [Table((Auxiliary(1, 9), a), lambda n, a: n < a)]
    ),
    lowered(lambda a, b, c: c % a == 0, lambda a, b, c: [Table((a, c), lambda a, c: c % a == 0)]),
    lowered(lambda a, b, c: a > 2, lambda a, b, c: [Table((a, a), lambda a, b: a * b > 4)]),
    lowered(lambda a, b, c: a * b > c, lambda *cells: [Table(cells, lambda a, b, c: a * b > c)]),
    lowered(
        lambda a, b, c: a * b * c >= 18,
        lambda *cells: [Automaton(cells, 1, lambda state, _, d: state * d, lambda end: end >= 18)],
    ),
]

# In floating point, the first two sums of each scale are also true of other digits.
LARGE_WEIGHTS = [
    puzzle
    for scale in (2000, 10**7, 10**18)
    for puzzle in (
        weighted("r2c1 r3c3 r4c2", (scale + 1, -scale, 1), scale + 6),
        weighted("r2c1 r3c3 r4c2", (scale, scale, 1), 5 * scale + 3),
        weighted("r2c1 r3c3", (1, 1), scale),
    )
]
