"""The table from the name of each ISS constraint to our rules.

An entry yields one rule for each of ISS's own constraints, since an Or takes each as a branch.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, groupby, pairwise, product

from sudokulab import rules
from sudokulab.core.errors import InputError
from sudokulab.core.rule import Position, Rule
from sudokulab.formats.iss import automata
from sudokulab.formats.iss.clues import Clue, Line
from sudokulab.rules import ranks, recipes

Meaning = Callable[[Clue], Iterable[Rule]]


def _whole(meaning: Meaning) -> Meaning:
    """The meaning of a constraint that is several rules of ours."""
    return lambda clue: [rules.AllOf(*meaning(clue))]


def _plain(kind: type[Rule]) -> Meaning:
    return lambda clue: [kind(clue.cells())]


def _between_adjacent(make: Callable[[Line], Rule]) -> Meaning:
    def meaning(clue: Clue) -> Iterable[Rule]:
        if not (pairs := recipes.adjacent_pairs(clue.cells())):
            raise InputError("None of its cells are adjacent.")
        return map(make, pairs)

    return _whole(meaning)


def _outside(make: Callable[[Line, range, int], Rule]) -> Meaning:
    return lambda clue: (make(line, clue.values, number) for line, number in clue.from_both_ends())


def _in_a_cage(make: Callable[[Line, range, int], Rule], least: int) -> Meaning:
    def meaning(clue: Clue) -> Iterable[Rule]:
        if len(cells := clue.cells(1)) < 2 or clue.number < least:
            raise InputError(f"It needs two cells, and a sum of at least {least}.")
        return [rules.Cage(cells), make(cells, clue.values, clue.number)]

    return _whole(meaning)


def _givens(clue: Clue) -> Iterator[Rule]:
    for name, *digits in (argument.split("_") for argument in clue.arguments):
        if not digits:
            raise InputError(f"{name[:9]} has no digit. Is the string cut off?")
        if strays := [digit for digit in digits if digit not in map(str, clue.values)]:
            raise InputError(f"{strays[0][:9]!r} in {name[:9]} is no digit of this puzzle.")
        yield recipes.one_of(clue.cell(name), list(map(int, digits)))


def _cage(clue: Clue) -> Iterator[Rule]:
    """A total of 0 is none. A cell that is listed twice counts twice in the sum."""
    cells, total = clue.cells(1), int(clue.arguments[0] or 0)
    if len(different := tuple(dict.fromkeys(cells))) == len(cells):
        yield rules.Cage(cells, total or None)
    else:
        yield from (
            [rules.Cage(different), rules.Sum(cells, total)] if total else [rules.Cage(different)]
        )


def _sum(clue: Clue) -> Iterator[Rule]:
    total, _, weights = clue.arguments[0].partition("_=_")
    if weights:
        yield rules.WeightedSum(clue.cells(1), tuple(map(int, weights.split("_"))), int(total))
    else:
        yield recipes.plain_sum(clue.cells(1), int(total))


def _whisper(clue: Clue) -> Iterator[Rule]:
    has_number = clue.arguments[0].isdecimal()
    yield rules.Whispers(clue.cells(1), clue.number) if has_number else rules.Whispers(clue.cells())


def _pill_arrow(clue: Clue) -> Iterator[Rule]:
    pill = sorted(clue.cells(1, 1 + clue.number))
    yield rules.Arrow((*pill, *clue.cells(1 + clue.number)), clue.number)
    if max(clue.values) > 9:
        yield from (recipes.one_of(cell, range(clue.values.start, 10)) for cell in pill[1:])


def _modular(clue: Clue) -> list[Rule]:
    if clue.number == 3:
        return [rules.Modular(clue.cells(1))]
    if clue.number < 1:
        raise InputError("Its modulus is below 1.")
    remainders = range(min(clue.number, 99))
    groups = [[value for value in clue.values if value % clue.number == n] for n in remainders]
    return recipes.group_line(clue.cells(1), clue.values, groups)


def _region_sum(clue: Clue) -> Iterable[Rule]:
    """ISS does not join the two ends of a loop, and takes cells in no region for one more."""
    cells, region_of = clue.cells(), {at: region for region in clue.board.regions for at in region}
    if cells[0] != cells[-1] and region_of.keys() >= set(cells):
        return [rules.RegionSum(cells)]
    return recipes.equal_sums([tuple(run) for _, run in groupby(cells, region_of.get)])


def _sum_line(clue: Clue) -> Iterator[Rule]:
    is_loop = clue.arguments[-1] == "LOOP"
    if not 0 < clue.number < 100:
        raise InputError("Its sum is not from 1 to 99.")
    yield recipes.sum_line(
        clue.cells(1, -1 if is_loop else None), clue.values, clue.number, is_loop
    )


def _little_killer(clue: Clue) -> Iterator[Rule]:
    """The diagonal's direction follows from the side that it starts on."""
    (row, column), side = clue.cell(clue.arguments[1]), clue.board.side
    if column == 1 or row == 1:
        down, across = 1, 1 if column == 1 else -1
    elif side in (row, column):
        down, across = -1, -1 if column == side else 1
    else:
        raise InputError("It does not start at an edge.")
    line = (Position(row + n * down, column + n * across) for n in range(side))
    yield recipes.plain_sum([at for at in line if clue.board.plain.has_cell(*at)], clue.number)


def _skyscraper(line: Line, values: range, number: int) -> Rule:
    return (
        recipes.skyscrapers(line, values, number) if 0 in values else rules.Skyscraper(line, number)
    )


def _full_rank(clue: Clue) -> Iterator[Rule]:
    may_tie = clue.settings.get("FullRankTies") == ["any"]
    return (
        ranks.full_rank(line, clue.values, rank, may_tie) for line, rank in clue.from_both_ends()
    )


def _ties(clue: Clue) -> list[Rule]:
    is_strict = {"none": True, "only-unclued": False, "any": False}[
        clue.settings["FullRankTies"][0]
    ]
    return [ranks.no_ties(clue.values)] if is_strict else []


def _indexing(clue: Clue) -> Iterator[Rule]:
    for row, column in clue.cells(1):
        line, place = {"R": (f"C{column}", row), "C": (f"R{row}", column)}[clue.arguments[0]]
        yield rules.Index(clue.line(line), place)


def _numbers(clue: Clue) -> tuple[int, ...]:
    return tuple(map(int, clue.arguments[0].split("_")))


def _contain_exact(clue: Clue) -> Iterator[Rule]:
    name, digits = f"exactly {' '.join(map(str, _numbers(clue)))}", _numbers(clue)
    for digit in set(digits):
        yield recipes.counted(name, clue.cells(1), clue.values, digit, {digits.count(digit)})


def _counting_circles(clue: Clue) -> Iterator[Rule]:
    for value in clue.values:
        yield recipes.counted("counting circles", clue.cells(), clue.values, value, {0, value})


def _same_values(clue: Clue) -> Iterator[Rule]:
    cells = clue.cells(1)
    size, left_over = divmod(len(cells), clue.number)
    if left_over:
        raise InputError("Its cells do not split into sets of one size.")
    for first, second in pairwise(cells[at : at + size] for at in range(0, len(cells), size)):
        yield from (
            recipes.same_digits(first, second, clue.values)
            if size > 1
            else [rules.Clone(first + second)]
        )


def _equality_cage(clue: Clue) -> Iterator[Rule]:
    values, half = clue.values, len(clue.values) // 2
    yield rules.Cage(clue.cells())
    yield recipes.balanced(clue.cells(), values, values[::2], values[1::2])
    yield recipes.balanced(clue.cells(), values, values[:half], values[-half:])


def _jigsaw(clue: Clue) -> Iterator[Rule]:
    """The pieces, of which one may have another size and is then no piece."""
    pieces: dict[str, list[Position]] = {}
    for label, cell in zip(clue.arguments[-1], clue.board.plain.positions, strict=True):
        pieces.setdefault(label, []).append(cell)
    whole = [tuple(piece) for piece in pieces.values() if len(piece) == clue.board.side]
    if len(pieces) - len(whole) > 1:
        raise InputError(f"Its pieces do not have {clue.board.side} cells each.")
    return map(rules.AllDifferent, whole)


def _windoku(clue: Clue) -> Iterator[Rule]:
    tops, lefts = (range(2, clue.board.side - size + 1, size + 1) for size in clue.board.box)
    for top, left in product(tops, lefts):
        steps = product(*map(range, clue.board.box))
        yield rules.AllDifferent(
            tuple(Position(top + down, left + across) for down, across in steps)
        )


def _disjoint_sets(clue: Clue) -> Iterable[Rule]:
    if 1 in clue.board.box:
        return []
    groups = rules.DisjointGroups()
    return [groups] if clue.board.has_usual_boxes else groups.parts_on_board(clue.board.plain)


def _anti_consecutive(clue: Clue) -> Iterable[Rule]:
    may_have_dots = not {"WhiteDot", "BlackDot", "And", "Replicate"}.isdisjoint(clue.settings)
    return recipes.never_consecutive(clue.board, may_have_dots)


def _anti_taxicab(clue: Clue) -> Iterator[Rule]:
    every = list(combinations(clue.board.plain.positions, 2))
    for digit in clue.values:
        apart = [(a, b) for a, b in every if abs(a.row - b.row) + abs(a.column - b.column) == digit]

        def are_not_both(a: int, b: int, digit: int = digit) -> bool:
            return not a == b == digit

        yield from recipes.pairs("anti-taxicab", apart, clue.values, are_not_both)


def _for_one_to_nine(meaning: Meaning) -> Meaning:
    def checked(clue: Clue) -> Iterable[Rule]:
        if clue.values != range(1, 10):
            raise InputError("It needs the digits 1 to 9.")
        return meaning(clue)

    return _whole(checked)


def _without_zero(meaning: Meaning) -> Meaning:
    """With digits from 0, ISS misses solutions of a sandwich that it accepts when given."""

    def checked(clue: Clue) -> Iterable[Rule]:
        if 0 in clue.values:
            raise InputError("With digits from 0, ISS's solver and its definition disagree on it.")
        return meaning(clue)

    return checked


def _in_squares(*groups: tuple[int, ...]) -> Meaning:
    return _for_one_to_nine(lambda clue: recipes.groups_in_squares(9, clue.values, groups))


MEANINGS: dict[str, Meaning] = {
    "": _givens,
    "Given": _givens,
    "AllDifferent": lambda clue: [rules.AllDifferent(tuple(dict.fromkeys(clue.cells())))],
    "AntiConsecutive": _whole(_anti_consecutive),
    "AntiKing": _plain(rules.AntiKing),
    "AntiKnight": _plain(rules.AntiKnight),
    "AntiTaxicab": lambda clue: [rules.AllOf(*_anti_taxicab(clue), name="anti-taxicab")],
    "Arrow": _plain(rules.Arrow),
    "Between": _plain(rules.Between),
    "Binary": automata.pair_table(pairwise, is_old=True),
    "BinaryX": automata.pair_table(lambda cells: combinations(cells, 2), is_old=True),
    "BlackDot": _between_adjacent(rules.Ratio),
    "Cage": _whole(_cage),
    "ContainAtLeast": lambda clue: [rules.Quadruple(clue.cells(1), _numbers(clue))],
    "ContainExact": _whole(_contain_exact),
    "CountDistinct": lambda clue: [recipes.distinct_count(clue.cells(), clue.values)],
    "CountingCircles": _whole(_counting_circles),
    "Diagonal": lambda clue: [{1: rules.AntiDiagonal(), -1: rules.Diagonal()}[clue.number]],
    "DisjointSets": _whole(_disjoint_sets),
    "DoubleArrow": _plain(rules.DoubleArrow),
    "DutchFlatmates": _for_one_to_nine(
        lambda clue: (recipes.flatmates(clue.line(f"C{n}"), clue.values) for n in clue.values)
    ),
    "Entropic": _for_one_to_nine(_plain(rules.Entropic)),
    "EqualSum": _whole(lambda clue: recipes.equal_sums(clue.groups(0, "-"))),
    "EqualityCage": _whole(_equality_cage),
    "FullRank": _full_rank,
    "FullRankTies": _ties,
    "GlobalEntropy": _in_squares((1, 2, 3), (4, 5, 6), (7, 8, 9)),
    "GlobalMod": _in_squares((1, 4, 7), (2, 5, 8), (3, 6, 9)),
    "GreaterThan": _between_adjacent(lambda pair: rules.Thermometer(pair[::-1])),
    "HiddenSkyscraper": _outside(recipes.hidden_skyscraper),
    "Indexing": _whole(_indexing),
    "Jigsaw": _jigsaw,
    "LittleKiller": _little_killer,
    "Lockout": lambda clue: [rules.Lockout(clue.cells(1), max(clue.number, 1))],
    "LookAndSay": _whole(
        lambda clue: recipes.look_and_say(clue.cells(1), clue.values, clue.arguments[0])
    ),
    "Lunchbox": _without_zero(_in_a_cage(recipes.lunchbox, least=0)),
    "Modular": _whole(_modular),
    "NFA": automata.nfas,
    "NumberedRoom": _outside(recipes.numbered_room),
    "Pair": automata.pair_table(pairwise),
    "PairX": automata.pair_table(lambda cells: combinations(cells, 2)),
    "Palindrome": _plain(rules.Palindrome),
    "PillArrow": _whole(_pill_arrow),
    "Quad": lambda clue: [
        rules.Quadruple(recipes.square(*clue.cells(0, 1)), tuple(map(int, clue.arguments[1:])))
    ],
    "Regex": lambda clue: (
        automata.regex(clue.arguments[0], run, clue.values) for run in clue.groups(1)
    ),
    "RegionSumLine": _whole(_region_sum),
    "RellikCage": _in_a_cage(recipes.rellik, least=1),
    "Renban": _plain(rules.Renban),
    "SameValues": _whole(_same_values),
    "Sandwich": _without_zero(
        lambda clue: [rules.Sandwich(clue.line(clue.arguments[1]), clue.number)]
    ),
    "Skyscraper": _outside(_skyscraper),
    "StrictKropki": _whole(lambda _: [rules.NonConsecutive(), rules.AllRatiosMarked()]),
    "StrictXV": _plain(rules.AllXVMarked),
    "Sum": _sum,
    "SumLine": _sum_line,
    "Thermo": _plain(rules.Thermometer),
    "V": _between_adjacent(lambda pair: rules.XV(pair, 5)),
    "ValueIndexing": lambda clue: [
        recipes.pointer("value indexing", clue.cells(), clue.values, None)
    ],
    "Whisper": _whisper,
    "WhiteDot": _between_adjacent(rules.Difference),
    "Windoku": _whole(_windoku),
    "X": _between_adjacent(rules.XV),
    "XSum": _outside(lambda line, _, number: rules.XSum(line, number)),
    "Zipper": _plain(rules.Zipper),
}
