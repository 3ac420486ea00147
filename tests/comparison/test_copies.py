"""Puzzles that differ only in how they are written are one observation."""

import sudokulab as sl
from sudokulab import rules


def test_the_order_of_the_rules_and_of_a_cages_cells_does_not_matter():
    empty, cage, odd = sl.parse("." * 16), rules.Cage("r1c1 r1c2", 3), rules.Odd("r4c4")
    copies = [(cage, odd), (odd, cage), (rules.Cage("r1c2 r1c1", 3), odd)]
    lines = [(rules.Thermometer("r1c1 r1c2"),), (rules.Thermometer("r1c2 r1c1"),)]
    puzzles = [empty.with_rules(*chosen) for chosen in copies + lines]
    assert "A sample of 3 puzzles" in sl.compare(puzzles, ["reference", "pysat"], seeds=1).verdict
