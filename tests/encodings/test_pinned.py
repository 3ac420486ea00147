"""Formulas and generated puzzles are published, so they stay the same from byte to byte.

The hashes are in pinned.txt. To add those of new schemes, encodings and rules, run this file with
PYTHONPATH=tests. To change one on purpose, delete its line first.
"""

import hashlib
import re
from functools import partial
from pathlib import Path

import pytest

import sudokulab as sl
from sudokulab import rules
from sudokulab.encodings import amo, cnf, schemes, variables

from helpers import EASY, HARD, TYPO, thinned
from rule_examples import EXAMPLES

FILE = Path(__file__).with_name("pinned.txt")
SIX = sl.Board.classic(6)
KILLER = [("r1c1 r1c2 r1c3", 6), ("r1c4 r1c5", 9), ("r1c6 r2c6", 9), ("r2c1 r2c2 r3c1", 11)]
MARKS = [range(1, 6)] * 3 + [[2, 5], [], [1, 4, 6]] + [range(1, 7)] * 30
BOARDS = {
    "easy": sl.parse(EASY),
    "unsolvable": sl.parse(TYPO),
    "clash": sl.parse("55" + EASY[2:]),
    "12x12": thinned(3, 4, 0.5),
    "marks": sl.Puzzle(SIX, [0] * 35 + [3], MARKS),
    "jigsaw": sl.Puzzle(SIX.with_regions("aaabbb aacbbb accccd eecddd eeefdd efffff")),
    "lacking": sl.Puzzle(SIX.without("row 1", "column 1", "box 1"), thinned(2, 3, 0.4).givens),
    "killer": sl.Puzzle(SIX).with_rules(*(rules.Cage(*cage) for cage in KILLER), rules.Diagonal()),
}
ONE_OF_EACH_PRIMITIVE = ("AllDifferent", "Cage", "Arrow", "Whispers", "Sandwich")
REQUESTS = {
    "9x9 symmetric subsets": {"count": 3, "symmetry": "rotational", "level": "subsets"},
    "12x12": {"size": 12},
    "25x25 filled": {"size": 25, "fill": 0.45},
    "9x9 killer": {"killer": True},
    "jigsaw": {"board": BOARDS["jigsaw"].board, "count": 3},
    "lines": {
        "board": SIX.with_rules(rules.Renban("r1c1 r2c2 r3c3"), rules.Arrow("r6c1 r5c2 r4c3")),
        "count": 3,
    },
}


def dimacs(puzzles, scheme="extended", encoding="pairwise", kind="direct"):
    """All but the list of the cell variables, which follows from the `cell` lines."""
    ways = ((puzzle, reduce) for puzzle in puzzles for reduce in (False, True, "singles"))
    texts = (
        cnf.encode(source, scheme, encoding, reduce, kind).to_dimacs() for source, reduce in ways
    )
    return re.sub(r"c p show .*\n", "", "".join(texts))


def generated(options):
    return "".join(sl.write(puzzle, "json") for puzzle in sl.generate(seed=7, **options))


def cases():
    for scheme in schemes.registry:
        for name, puzzle in BOARDS.items():
            yield f"scheme {scheme} on {name}", partial(dimacs, [puzzle], scheme)
    for name in amo.registry:
        yield f"amo {name}", partial(dimacs, [BOARDS["easy"], BOARDS["killer"]], encoding=name)
    first = {
        type(example.rules[0]).__name__: example for example in reversed(EXAMPLES) if example.fail
    }
    for name, example in first.items():
        yield f"rule {name}", partial(dimacs, [sl.parse(HARD).with_rules(*example.rules)])
    with_rules = [
        sl.parse(HARD).with_rules(*(first[name].rules[0] for name in ONE_OF_EACH_PRIMITIVE))
    ]
    for name in variables.registry:
        yield f"variables {name}", partial(dimacs, [*BOARDS.values(), *with_rules], kind=name)
    for name, options in REQUESTS.items():
        yield f"generate {name}", partial(generated, options)


CASES = dict(cases())


def digest(name):
    return hashlib.sha256(CASES[name]().encode()).hexdigest()[:16]


def pinned():
    return {line[17:]: line[:16] for line in FILE.read_text().splitlines()}


@pytest.mark.parametrize("name", sorted({*CASES, *pinned()}))
def test_the_output_is_the_pinned_one(name):
    assert digest(name) == pinned()[name]


if __name__ == "__main__":
    with FILE.open("a") as file:
        file.writelines(f"{digest(name)} {name}\n" for name in sorted(CASES.keys() - pinned()))
