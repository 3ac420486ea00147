"""Seeded variants of any size, whose rules mostly hold for one hidden grid."""

from random import Random

import sudokulab as sl
from sudokulab.core.rule import BUILT_IN

from helpers import full_grid
from rule_strategies import random_rule

KINDS = list(BUILT_IN.values())


def planted_variant(seed, box, share):
    """Up to five rules, of which the first takes each kind in turn, and this share of givens."""
    random, board = Random(seed), sl.Board.classic(box[0] * box[1], box)
    grid = full_grid(*box, seed)
    givens = [digit if random.random() < share else 0 for digit in grid]
    puzzle = sl.Puzzle(board, givens)
    for kind in [KINDS[seed % len(KINDS)], *random.choices(KINDS, k=random.randrange(5))]:
        for _ in range(30):
            rule = random_rule(kind, random, board)
            if holds := sl.check(sl.Puzzle(board).with_rules(rule), grid) is None:
                break
        if holds or puzzle.board == board:
            puzzle = puzzle.with_rules(rule)
    return puzzle
