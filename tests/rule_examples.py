"""What each rule means, in literal digits that were worked out from its published meaning.

An example is some rules, some cells of a 9x9, digits for those cells that keep the rules, and
digits that break them. Rows, columns and boxes play no part, so digits may repeat.
"""

from typing import NamedTuple

from sudokulab import rules as r


class Example(NamedTuple):
    rules: tuple
    cells: str
    hold: str
    fail: str


def row(length):
    return " ".join(f"r1c{column}" for column in range(1, length + 1))


def own(rule, hold, fail):
    """The digits are those of the rule's own cells."""
    return Example((rule,), " ".join(map(str, rule.cells)), hold, fail)


def on(cells, hold, fail, *rules):
    return Example(rules, cells, hold, fail)


ONE, TWO, THREE, FOUR, FIVE, LINE = map(row, (1, 2, 3, 4, 5, 9))
CROSS = "r5c5 r4c5 r6c5 r5c4 r5c6"
ALTERNATING = {("a", 1): "b", ("a", 3): "b", ("b", 2): "a"}  # 1 or 3, then 2, and so on

EXAMPLES = [
    own(r.AllDifferent(THREE), "123 951", "113 121 122"),
    own(r.Odd(ONE), "1 3 5 7 9", "2 4 6 8"),
    own(r.Even(ONE), "2 4 6 8", "1 3 5 7 9"),
    own(r.Difference(TWO), "12 21 98", "11 13 31 19"),
    own(r.Difference(TWO, 3), "14 96", "13 15 12 44"),
    own(r.Ratio(TWO), "12 21 36 84", "11 13 25 52 49 28"),
    own(r.Ratio(TWO, 3), "13 93", "12 27 19"),
    own(r.XV(TWO), "19 64 55", "18 29 14"),
    own(r.XV(TWO, 5), "14 32", "13 24 46"),
    own(r.Unmarked(TWO, differences=(1, 4)), "13 11 16", "12 21 15 95"),
    own(r.Unmarked(TWO, ratios=(2,)), "13 25 28", "12 84"),
    own(r.Unmarked(TWO, sums=(5, 10)), "13 24 29", "23 91"),
    own(r.Thermometer(THREE), "123 149 789", "119 122 321 132"),
    own(r.SlowThermometer(THREE), "111 113 133 159", "211 132 321"),
    own(r.Whispers(THREE), "617 161 949 191", "615 516 495"),
    own(r.Whispers(TWO, 4), "15 51 19", "14 41"),
    own(r.Entropic(FOUR), "1593 3471 7639", "1594 1391 4674 1575"),
    own(r.Entropic(TWO), "34 67 91", "13 46 79"),
    own(r.Modular(FOUR), "1234 9516 3573", "1235 1245 1423 3657 2353"),
    own(r.Modular(TWO), "12 98 13", "14 69 55"),
    own(r.Palindrome(THREE), "121 999", "122 112"),
    own(r.Palindrome(FOUR), "1221", "1212 1231 1222"),
    own(r.Clone(FOUR), "1212 7777", "1221 1213 1122"),
    own(r.Renban(THREE), "534 123 987", "535 124 135 891 455"),
    own(r.Between(FOUR), "8452 2778 1223", "8252 8482 2498 5555"),
    own(r.Lockout(FOUR), "3187 7293 2996", "3457 3137 3177 3196 5195"),
    own(r.Lockout(THREE, 2), "315 143", "314 345 335"),
    own(r.Nabner(THREE), "135 917 264", "112 132 313 198"),
    own(r.DoubleArrow(FOUR), "1234 5555 8912", "1235 1334 3112"),
    own(r.DoubleArrow(THREE), "132 484", "312 133"),
    own(r.Quadruple(FOUR, (3, 3)), "3123 3339", "3124 1245"),
    own(r.Quadruple(FOUR, (1, 2, 9)), "9251 1129", "1234 9911"),
    own(r.Cage(THREE, 12), "156 921", "255 444 146 157"),
    own(r.Cage(THREE), "123 987", "121"),
    own(r.Sum(THREE, 12), "156 255 444", "146 157"),
    own(r.Arrow(THREE), "312 422 981", "313 412 123"),
    own(r.Arrow(FOUR, 2), "1679 1899", "6179 1779 7169"),
    own(r.EqualSums(THREE, 2), "123 448", "312 124 122"),
    own(r.Zipper(FIVE), "12756 44844", "12856 12757 12766"),
    own(r.Zipper(FOUR), "1234 5555", "1243 1221"),
    own(r.Sandwich(LINE, 5), "492315678 159234678", "492135678 124935678 423156789"),
    own(r.Sandwich(LINE, 0), "192345678 234567891", "129345678"),
    own(r.XSum(LINE, 12), "345126789 381245679", "435126789 346125789 123456789"),
    own(r.XSum(LINE, 1), "123456789", "213456789"),
    own(r.Skyscraper(LINE, 3), "426193578 129345678", "456193278 491235678"),
    own(r.Index(LINE, 5), "465132789 123456789 523416789 123465789", "456132789 123467589"),
    on("r1c1 r5c5 r9c9", "123", "113 122 121", r.Diagonal()),
    on("r1c9 r9c1 r1c1", "111", "", r.Diagonal()),
    on("r9c1 r5c5 r1c9", "123", "113 122 121", r.AntiDiagonal()),
    on("r1c1 r9c9 r1c9", "111", "", r.AntiDiagonal()),
    on("r1c2 r4c8 r7c5", "123", "113 122 121", r.DisjointGroups()),
    on("r1c2 r5c7", "11", "", r.DisjointGroups()),
    on("r5c5 r3c4 r3c6 r4c3 r4c7", "12222", "11222 12122 12212 12221", r.AntiKnight()),
    on("r5c5 r7c4 r7c6 r6c3 r6c7", "12222", "11222 12122 12212 12221", r.AntiKnight()),
    on("r1c9 r2c8 r3c7 r3c1 r2c2", "11112", "", r.AntiKnight()),
    on("r5c5 r4c4 r4c6 r6c4 r6c6", "12222", "11222 12122 12212 12221", r.AntiKing()),
    on("r1c9 r3c7 r3c1 r3c8", "1111", "", r.AntiKing()),
    on(CROSS, "12222 45678", "22333 23233 23323 23331 91111", r.Minimum("r5c5")),
    on("r1c1 r1c2 r2c1 r2c2", "1223 2133 2233", "2223 1222", r.Minimum("r1c1"), r.Minimum("r1c2")),
    on(CROSS, "21111 98765", "33222 32322 32232 32224 19999", r.Maximum("r5c5")),
    on("r1c1 r1c2 r2c1 r2c2", "9887 8977 8877", "8887 9888", r.Maximum("r1c1"), r.Maximum("r1c2")),
    on(CROSS, "53377 55555", "54777 57677 57747 57776", r.NonConsecutive()),
    on("r1c1 r2c2", "12", "", r.NonConsecutive()),
    on(THREE, "124 213", "123 134", r.NonConsecutive(), r.Difference(TWO)),
    on(THREE, "124", "123", r.NonConsecutive(), r.Ratio(TWO)),
    on(THREE, "135 131", "134 132", r.NonConsecutive(), r.Difference(TWO, 2)),
    on(CROSS, "43579", "42555 45855 45525 45558", r.AllRatiosMarked()),
    on(THREE, "123 125", "124 121", r.AllRatiosMarked(), r.Difference(TWO)),
    on(THREE, "136", "139 131", r.AllRatiosMarked(), r.Ratio(TWO, 3)),
    on(CROSS, "42357", "41777 47677 47717 47776", r.AllXVMarked()),
    on(THREE, "463", "464 191", r.AllXVMarked(), r.XV(TWO)),
    own(r.RegionSum("r1c2 r1c3 r1c4"), "123 459", "124 312"),
    own(r.RegionSum("r1c3 r1c4 r1c5 r1c6 r1c7"), "61236", "61237 71236 61246"),
    own(r.RegionSum("r1c3 r1c4 r2c4 r2c3"), "3123", "1232 3124"),  # Each pass counts on its own.
    on("r1c3 r1c4 r2c4 r2c3", "1234 4141", "3123 1232", r.RegionSum("r1c3 r1c4 r2c4 r2c3 r1c3")),
    own(r.WeightedSum(THREE, [10, 1, -1], 40), "411 455 499", "412 421 311 591"),
    on(TWO, "21 42 84", "12 11 41", r.WeightedSum("r1c1 r1c2 r1c2", [1, -1, -1], 0)),
    own(r.Allowed(THREE, [(1, 2, 3), (3, 2, 1)]), "123 321", "132 121 323 456"),
    own(r.Allowed(TWO, [(1, 9), (4, 4)]), "19 44", "91 14 49"),
    own(r.Regular(THREE, ALTERNATING, "a", ["b"]), "121 321 123", "122 212 113 129"),
    own(r.Regular(FOUR, ALTERNATING, "a", ["a"]), "1232 3212", "1233 2121"),
    own(r.Regular(TWO, ALTERNATING, "a", ["b"]), "", "12 32 21"),
    own(r.AllOf(r.Odd(ONE), r.Thermometer(TWO)), "12 39 78", "23 11 53"),
    own(r.AnyOf(r.Cage(TWO, 3), r.AllOf(r.Odd(ONE), r.Odd("r1c2"))), "12 21 11 79", "14 22 43"),
    own(
        r.AnyOf(r.Sum(FOUR, 5), r.AnyOf(r.Renban(FOUR), r.Arrow(FOUR))),
        "1121 5647 6123",
        "1122 5648",
    ),
    on(
        "r1c1 r2c2 r3c3",
        "112 123 212",
        "221 232",
        r.AnyOf(r.Diagonal(), r.Odd(ONE), r.Sum("r2c2", 1)),
    ),
]


def first_example(kind):
    """The rule of the first example of this kind with digits that hold and that fail."""
    found = [
        example.rules[0]
        for example in EXAMPLES
        if type(example.rules[0]) is kind and example.hold and example.fail
    ]
    assert found, f"Add examples of {kind.__name__} to tests/rule_examples.py."
    return found[0]
