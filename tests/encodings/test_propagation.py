"""The filters for AllDifferent against their definitions, and what `measure` makes of them."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sudokulab as sl
from sudokulab import rules
from sudokulab.core.rule import BUILT_IN
from sudokulab.encodings import model
from sudokulab.encodings.propagation import alldifferent
from sudokulab.encodings.propagation.network import LEVELS, Network
from sudokulab.research import measurement

from helpers import EASY, HARD, SMALL, TYPO, puzzles_4x4
from rule_strategies import BOARD, brute_force, instances

DOMAINS = st.lists(st.sets(st.integers(1, 6), max_size=4), min_size=1, max_size=6)
NEEDS_HIDDEN_SINGLES = (
    ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6..."
)
NEEDS_SHAVING = "4...3.......6..8..........1....5..9..8....6...7.2........1.27..5.3....4.9........"


def masks(domains):
    return domains and [sum(1 << digit - 1 for digit in domain) for domain in domains]


def supported(domains):
    """The digits that some way to fill all cells differently uses."""
    fillings = [filling for filling in product(*domains) if len(set(filling)) == len(filling)]
    return [set(column) for column in zip(*fillings, strict=True)] or None


def bounds_consistent(domains):
    while all(domains):
        kept = supported([range(min(domain), max(domain) + 1) for domain in domains])
        if kept is None:
            break
        narrowed = [
            domain - ({min(domain), max(domain)} - ok)
            for domain, ok in zip(domains, kept, strict=True)
        ]
        if narrowed == domains:
            return domains
        domains = narrowed
    return None


@settings(max_examples=400)
@given(DOMAINS)
def test_matching_keeps_exactly_the_supported_digits(domains):
    assert alldifferent.domain(masks(domains)) == masks(supported(domains))


@settings(max_examples=400)
@given(DOMAINS)
def test_hall_intervals_leave_exactly_the_supported_bounds(domains):
    assert alldifferent.bounds(masks(domains)) == masks(bounds_consistent(domains))


def test_the_levels_differ():
    assert alldifferent.bounds(masks([{1, 2}, {1, 2}, {1, 2, 3}]))[2] == 0b100
    assert alldifferent.bounds(masks([{1, 3}, {1, 3}, {1, 2, 3}]))[2] == 0b111
    assert alldifferent.domain(masks([{1, 3}, {1, 3}, {1, 2, 3}]))[2] == 0b010


def value_consistent(domains):
    singles = [min(domain) for domain in domains if len(domain) == 1]
    kept = [domain - set(singles) if len(domain) > 1 else domain for domain in domains]
    return kept if all(kept) and len(set(singles)) == len(singles) else None


def fixed_point(domains, level):
    filters = {"value": value_consistent, "bounds": bounds_consistent, "domain": supported}
    domains, before = list(domains), None
    while domains != before:
        before = list(domains)
        for unit, narrow in product(BOARD.units, [value_consistent, filters[level]]):
            if not (kept := narrow([domains[cell] for cell in unit])):
                return None
            for cell, digits in zip(unit, kept, strict=True):
                domains[cell] = digits
    return domains


def shaved(domains, level):
    while domains := fixed_point(domains, level):
        kept = [
            {d for d in domain if fixed_point([*domains[:c], {d}, *domains[c + 1 :]], level)}
            for c, domain in enumerate(domains)
        ]
        if kept == domains:
            break
        domains = kept
    return domains


@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=25)
@given(puzzle=puzzles_4x4())
def test_propagation_and_shaving_against_their_definitions(level, puzzle):
    domains = [set(puzzle.allowed(cell)) for cell in range(16)]
    network = Network(model.lower(puzzle).constraints, 4, [15] * 16, LEVELS[level])
    found = network.propagated(masks(domains))
    assert found == masks(fixed_point(domains, level))
    assert (found and measurement.shaved(network, found)) == masks(shaved(domains, level))


@pytest.mark.parametrize("name", BUILT_IN)
@settings(max_examples=6)
@given(data=st.data())
def test_a_rule_loses_no_solution_and_passes_no_other_grid(name, data):
    plain = sl.Puzzle(BOARD).with_givens({0: 1, 1: 2})
    puzzle = plain.with_rules(data.draw(instances(BUILT_IN[name])))
    lowered, solutions = model.lower(puzzle), brute_force(puzzle)
    widest = [15] * 16 + lowered.open_masks[16:]
    network = Network(
        lowered.constraints, 4, widest, LEVELS[data.draw(st.sampled_from(list(LEVELS)))]
    )
    kept = network.propagated(masks(lowered.domains))
    for grid in brute_force(plain):
        filled = masks([{digit} for digit in grid]) + widest[16:]
        assert bool(network.propagated(filled)) == (grid in solutions)
    assert all(kept[cell] >> d - 1 & 1 for grid in solutions for cell, d in enumerate(grid))


def test_measure(cli):
    flags = [word for level in ("value", "bounds", "domain") for word in ("--consistency", level)]
    puzzles = EASY, NEEDS_HIDDEN_SINGLES, HARD, TYPO
    records = cli("measure", *puzzles, *flags, "--shaving", "-f", "json").records
    keys = ("consistency", "puzzles", "solved", "refuted")
    assert [tuple(map(record.get, keys)) for record in records] == [
        ("value", 4, 1, 1),
        ("bounds", 4, 2, 1),
        ("domain", 4, 2, 1),
    ]
    assert "clauses" not in records[2]
    (shaving,) = sl.measure([NEEDS_SHAVING], consistency="domain", shaving=True)
    assert (shaving.solved, shaving.solved_with_shaving) == (0, 1)
    assert "with shaving" in cli("measure", SMALL, "--shaving").out
    assert "Unknown consistency 'arc'" in cli("measure", SMALL, "--consistency", "arc").err


def test_other_rules_propagate_too():
    puzzle = sl.parse("....341221......").with_rules(rules.Thermometer("r1c1 r1c2 r1c3 r1c4"))
    (plain, warm) = sl.measure([sl.Puzzle(BOARD, puzzle.givens), puzzle], consistency="value")
    assert (plain.solved, warm.solved) == (0, 1)


def test_backtracking_with_matching_counts_pigeons():
    crowded = [range(1, 13) if cell < 13 else range(1, 26) for cell in range(625)]
    result = sl.solve(
        sl.Puzzle(sl.Board.classic(25), None, crowded), "backtracking:propagate=domain"
    )
    assert (result.status, result.counters["nodes"]) == ("unsolvable", 1)
