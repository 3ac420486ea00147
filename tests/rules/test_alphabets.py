"""To a rule the digits count from 1, so one that reads their values refuses another alphabet."""

import re

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import cnf

from rule_examples import EXAMPLES

FROM_ZERO = sl.parse("." * 81, alphabet="0-8")
ARITHMETIC = {
    *("Odd", "Even", "Ratio", "XV", "AllRatiosMarked", "AllXVMarked", "Quadruple", "Sandwich"),
    *("XSum", "Index", "Sum", "Arrow", "DoubleArrow", "EqualSums", "Zipper", "RegionSum"),
}


def is_arithmetic(rule):
    if isinstance(rule, rules.Cage):
        return rule.value is not None
    if isinstance(rule, rules.Unmarked):
        return bool(rule.ratios or rule.sums)
    return type(rule).__name__ in ARITHMETIC


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: str(example.rules[0])[:20])
def test_just_the_arithmetic_rules_are_refused(example):
    puzzle = FROM_ZERO.with_rules(*example.rules)
    if culprits := list(filter(is_arithmetic, example.rules)):
        with pytest.raises(
            sl.RefusedError, match=f"{re.escape(str(culprits[0]))} .* are 0 1 2 3 4 5 6 7 8"
        ):
            sl.check(puzzle, [1] * 81)
    else:
        assert "both hold 0 in row 1" in sl.check(puzzle, [1] * 81)


def test_every_way_in_refuses():
    puzzle = FROM_ZERO.with_rules(rules.Cage("r1c1 r1c2", 3))
    for result in (sl.solve(puzzle), sl.solve(puzzle, "reference"), sl.analyse(puzzle).result):
        assert (result.stop, "Cage 3 at r1c1 r1c2" in result.message) == ("refused", True)
    with pytest.raises(sl.RefusedError, match="Cage 3"):
        cnf.encode(puzzle)
    assert sl.parse(sl.write(puzzle, "json")).alphabet == tuple("012345678")


@pytest.mark.parametrize(("alphabet", "status"), [("A-I", "solved"), ("987654321", "error")])
def test_letters_count_from_one_and_scrambled_numbers_have_no_order(alphabet, status):
    puzzle = sl.parse("." * 81, alphabet=alphabet).with_rules(rules.Thermometer("r1c1 r1c2"))
    assert sl.solve(puzzle, limit=1).status == status
