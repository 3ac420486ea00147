"""The techniques that an explanation uses, from the easiest to the hardest."""

from collections.abc import Callable

from sudokulab.backends.handwritten.techniques import SINGLES, SUBSETS, Technique
from sudokulab.deduction import elimination
from sudokulab.deduction.combinations import (
    COMBINATIONS,
    CONFINED,
    NEEDED,
    SPARED,
    TWO_RULES,
    Combinations,
)
from sudokulab.deduction.elimination import IMPLIED, RULE, Elimination

# The techniques that a contradiction may use. The wider set is much slower.
PLAIN_LINKS = {*SINGLES, RULE, IMPLIED}
WIDER_LINKS = {*PLAIN_LINKS, COMBINATIONS, "locked candidates", "naked pair"}


def techniques(has_time: Callable[[], bool] = lambda: True) -> dict[str, Technique]:
    """The techniques for one puzzle. The slow ones find nothing once `has_time` is false."""
    combinations = Combinations()
    return {
        **SINGLES,
        RULE: Elimination(elimination.propagated_rules),
        "exact rule": Elimination(elimination.searched_rules),
        COMBINATIONS: Elimination(combinations.without_repeats, has_time),
        "locked candidates": SUBSETS["locked candidates"],
        NEEDED: Elimination(combinations.needed_digits, has_time),
        **SUBSETS,  # A key that is already there keeps its place.
        CONFINED: Elimination(combinations.confined_digits, has_time),
        SPARED: Elimination(combinations.spared_digits, has_time),
        IMPLIED: Elimination(elimination.implied_sums),
        TWO_RULES: Elimination(combinations.two_rules, has_time),
    }
