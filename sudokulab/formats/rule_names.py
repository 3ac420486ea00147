"""Recognise the names of rules in any spelling, and build those that need nothing but a name."""

import re
from collections.abc import Iterable
from itertools import chain

from sudokulab.core.errors import InputError, unknown
from sudokulab.rules import BUILT_IN, Rule

# Variants that no built-in rule stands for. A title that names one is refused.
_OTHER_VARIANTS = (
    *("jigsaw", "irregular", "squiggly", "nonomino", "windoku", "hyper", "hypersudoku", "nrc"),
    *("anti-queen", "knight's move", "king's move", "knight move", "king move", "samurai"),
    *("greater than", "futoshiki", "miracle", "argyle", "asterisk", "girandola", "center dot"),
    *("toroidal", "latin square", "quasigroup"),
)


def _pattern_of(phrases: Iterable[str]) -> str:
    """A regex for any of the phrases, with any separator or none, in the singular or plural."""

    def one(phrase: str) -> str:
        *words, last = re.split(r"[ -]", phrase.replace("'", "'?"))
        ending = f"{last.removesuffix('s')}s?" if len(last) > 3 else last
        return r"[ _:=(/-]{0,3}".join([*words, ending])

    return "|".join(map(one, sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))))


def split_words(text: str) -> str:
    """The text with `JigsawSudoku`, `jigsaw_sudoku` or `jigsawsudoku` as separate words."""
    return _WORD_BREAK.sub(" ", text)


_WORD_BREAK = re.compile(
    r"_|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=[Ss]udoku|SUDOKU)|(?<=udoku)(?=X)"
)

# A rule is named by its words, its class or its f-puzzles keys. An everyday word names a rule only
# before "sudoku", and some names never do: a "minimum sudoku" is one with 17 givens.
_EVERYDAY = {"odd", "even", "sum", "index", "ratio", "difference", "between", "clone", "quadruple"}
_NO_VARIANT = {"all different", "unmarked", "minimum", "maximum"}
_NO_VARIANT |= {"allowed", "regular", "any of", "all of", "weighted sum"}
KEYS = {key.name.strip("+-") for kind in BUILT_IN.values() for key in kind.rule_notation.keys}
_NAMES = {*KEYS, *(split_words(name).lower() for name in BUILT_IN)} - _NO_VARIANT
_WORDS = [
    *(word for kind in BUILT_IN.values() for word in kind.rule_notation.words),
    *(f"{name} sudoku" if name in _EVERYDAY else name for name in _NAMES),
    *_OTHER_VARIANTS,
]
STEMS = {max(re.split(r"[ '-]", words), key=len).removesuffix("s") for words in _WORDS}
# A "3x3 region" is a box, and `region_rows` is its height.
_NO_BOX = r"(?!(?<=[0-9]x[0-9] )region|region (?:row|col|size|height|width))"
_RULE_WORDS = re.compile(rf"\b{_NO_BOX}(?:{_pattern_of(_WORDS)})\b", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:sudokus?|puzzles?|variants?|type|rules?|constraints?|grid|and|with|no|[0-9]+(?:x[0-9]+)?"
    r"|partial|holes|completion|problem|of|order)\b",
    re.IGNORECASE,
)
_ALSO_TECHNIQUES = re.compile(r"skyscraper|diagonal variant", re.IGNORECASE)
_LATIN = re.compile(r"latin[ _-]?squares?|quasigroups?", re.IGNORECASE)
# The rules that need no cells, so that a name is enough to state them.
_NAMED = [kind for kind in BUILT_IN.values() if kind.rule_notation.words and 0 in kind.cell_counts]


def mentions_rule(text: str) -> bool:
    return bool(_RULE_WORDS.search(split_words(text)))


def only_rules(text: str) -> bool:
    """Whether the text names a rule and says nothing else."""
    if _ALSO_TECHNIQUES.search(text) and not re.search(r"(?i)sudoku|rule|constraint", text):
        return False
    rest, named = _RULE_WORDS.subn("", split_words(text))
    return bool(named) and not any(map(str.isalpha, _FILLER.sub("", rest)))


def without_latin(rule: str) -> str | None:
    """The rules beside a Latin square that the text states, or None if it states none."""
    if not _LATIN.search(rule) or "sudoku" in rule.lower():
        return None
    rest = _LATIN.sub("", rule)
    return rest if mentions_rule(rest) else ""


def is_supported(text: str) -> bool:
    """Whether the text only names rules that need no cells, and negates none of them."""
    return only_rules(text) and all(_kinds_in(text)) and not re.search(r"(?i)\bno\b(?!\.)", text)


def stated_rules(text: str) -> list[Rule]:
    """The rules that the text names. Raises InputError if a name is not enough to build them."""
    if not is_supported(text):
        raise InputError(
            f"The rule {text[:80]!r} cannot be read from this form. Give the puzzle as "
            "f-puzzles JSON, or delete those words if they are a mere title."
        )
    return [kind(()) for kind in dict.fromkeys(chain(*_kinds_in(text)))]


def named_rules(name: str) -> list[Rule]:
    """The rules with this name, such as `diagonals`. Raises UsageError for an unknown name."""
    words = re.sub(r"[\W_]+", " ", name.lower())
    if kinds := _kinds_named(words) or _kinds_named(f"sudoku {words}"):
        return [kind(()) for kind in kinds]
    raise unknown("rule", name, dict.fromkeys(kind.rule_notation.words[0] for kind in _NAMED))


def _kinds_in(text: str) -> list[list[type[Rule]]]:
    return [_kinds_named(name.lower()) for name in _RULE_WORDS.findall(split_words(text))]


def _kinds_named(name: str) -> list[type[Rule]]:
    return [kind for kind in _NAMED if re.fullmatch(_pattern_of(kind.rule_notation.words), name)]
