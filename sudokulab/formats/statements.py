"""Collect what titles, comments and keys state about a puzzle: rules, boxes, alphabet, layout."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sudokulab.core.board import Box
from sudokulab.core.errors import UsageError
from sudokulab.core.layouts import LAYOUTS
from sudokulab.formats.alphabets import Alphabet, parse_alphabet
from sudokulab.rules import BUILT_IN

# Variants that no built-in rule stands for. A title that names one is refused.
_OTHER_VARIANTS = (
    *("jigsaw", "irregular", "squiggly", "nonomino", "windoku", "hyper", "hypersudoku", "nrc"),
    *("anti-queen", "knight's move", "king's move", "knight move", "king move", "samurai"),
    *("greater than", "futoshiki", "miracle", "argyle", "asterisk", "girandola", "center dot"),
    *("toroidal", "latin square"),
)


def pattern_of(phrases: Iterable[str]) -> str:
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
KEYS = {key.name.strip("+-") for kind in BUILT_IN.values() for key in kind.rule_notation.keys}
_NAMES = {*KEYS, *(split_words(name).lower() for name in BUILT_IN)} - _NO_VARIANT
_WORDS = [
    *(word for kind in BUILT_IN.values() for word in kind.rule_notation.words),
    *(f"{name} sudoku" if name in _EVERYDAY else name for name in _NAMES),
    *_OTHER_VARIANTS,
]
_NO_BOX = r"(?!(?<=[0-9]x[0-9] )region)"  # A "3x3 region" is a box.
RULE_WORDS = re.compile(rf"\b{_NO_BOX}(?:{pattern_of(_WORDS)})\b", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:sudokus?|puzzles?|variants?|type|rules?|constraints?|grid|and|with|no|[0-9]+(?:x[0-9]+)?)\b",
    re.IGNORECASE,
)
# These words say nothing about rules, so a title or key with no others is not reported as unread.
_HARMLESS = re.compile(
    r"\b(?:sudoku|puzzle|grid|board|game|quiz(?:ze)?|problem|task|experiment|given|clue|blank"
    r"|empty|solution|answer|(?:un)?solved|unique|minimal|id|index|no|num|number|count|seed|size"
    r"|row|col|column|box|alphabet|name|title|author|source|url|link|date|time|created|comment"
    r"|version|status|stop|backend|message|counter|other|difficulty|level|rating|easy|medium|hard"
    r"|expert|solver|classic|standard|normal|role|of|the|[0-9]+x[0-9]+)s?\b",
    re.IGNORECASE,
)
_ABOUT_RULES = re.compile(
    r"(?<![\w/.-])(?:sudoku|rules?|variants?|constraints?)(?![\w/]|\.\w)", re.IGNORECASE
)
_ALSO_TECHNIQUES = re.compile(r"skyscraper|diagonal variant", re.IGNORECASE)
CLASSIC = re.compile(r"\b(?:classic|standard|normal|plain|regular)\b", re.IGNORECASE)
_SHAPE = re.compile(r"\b([0-9]{1,3}) ?x ?([0-9]{1,3})\b", re.IGNORECASE)
_BOX = re.compile(r"\bbox(?:es)?:? ([0-9]{1,3})x([0-9]{1,3})\b", re.IGNORECASE)
_ALPHABET = re.compile(r"\balphabet:? ([\w-]+)", re.IGNORECASE)
_LAYOUT = re.compile(
    rf"(?<![a-z])(?:{'|'.join(name.replace('-', '[ _-]?') for name in LAYOUTS)}|clueless)(?![a-z])"
    r"|\bgrids:?((?:[ ,]+r[0-9]{1,3}c[0-9]{1,3})+)",
    re.IGNORECASE,
)
_LONGEST = 1000  # Longer text is searched for rules only.


@dataclass(frozen=True)
class StatedLayout:
    """A multigrid's layout as the text states it: a name, which may be a mere title, or corners.

    `rule` was stated with the layout, as in "Samurai X". `is_used` is set once an entry has
    followed, and the layout then applies only to entries that it fits.
    """

    name: str = ""
    corners: str = ""
    rule: str = ""
    is_used: bool = False


@dataclass(frozen=True)
class Statements:
    """What the text has stated so far about the puzzles that follow.

    `shape` is a bare `3x4`, which may be a box either way up. `unread` keeps text that was not
    understood, since it may name an unknown rule.
    """

    rule: str = ""
    box: Box | None = None
    shape: Box | None = None
    alphabet: Alphabet | None = None
    layout: StatedLayout | None = None
    unread: tuple[str, ...] = field(default=(), compare=False)

    def with_unread(self, kind: str, text: str) -> "Statements":
        """Add a title or a key to `unread`, unless it is harmless or a LaTeX command."""
        words = _LAYOUT.sub("", _ALPHABET.sub("", split_words(text[:_LONGEST])))
        may_matter = re.search(r"[^\W\d]{2}", _HARMLESS.sub("", words)) or RULE_WORDS.search(words)
        if text.startswith("\\") or not may_matter:
            return self
        said = f"{kind} {' '.join(text[:_LONGEST].split()).strip('#,; ')[:60]!r}"
        return replace(self, unread=tuple(dict.fromkeys([*self.unread, said]))[-12:])

    def after_key(self, key: str) -> "Statements":
        """Add the key of some data beside the puzzle: as a rule if it names one, else as unread."""
        if RULE_WORDS.search(name := split_words(key)):
            return replace(self, rule=f"{self.rule}, {name}".strip(", ")[:_LONGEST])
        return self.with_unread("the key", key)

    def after_name(self, name: str) -> "Statements":
        """Add a program's name to `unread` if it has a rule's word. It may be a mere variable."""
        is_rule = RULE_WORDS.search(split_words(name[:_LONGEST]))
        return self.with_unread("the name", name) if is_rule else self

    def after_title(self, text: str) -> "Statements":
        """Add a title. Any mention of a rule in a title states that rule."""
        stated = replace(self.after_remark(text), unread=self.unread)
        if shape := _SHAPE.search(text[:_LONGEST]):
            stated = replace(stated, shape=(int(shape[1]), int(shape[2])))
        if RULE_WORDS.search(split_words(text)):
            return replace(stated, rule=text.strip()[:_LONGEST])
        if CLASSIC.search(text):
            stated = replace(stated, rule="")
        return stated.with_unread("the title", text)

    def after_entry(self, is_multigrid: bool) -> "Statements":
        """The statements that still hold for the next entry."""
        if not self.layout:
            return self
        rule = without_layout(self.rule) if is_multigrid else self.rule
        return replace(self, rule=rule, layout=replace(self.layout, is_used=True))

    def after_remark(self, text: str) -> "Statements":
        """Add a comment or a field beside a puzzle. It states a rule only if it says no more."""
        stated, written, text = self, text, split_words(text[:_LONGEST])
        if box := _BOX.search(text):
            stated = replace(stated, box=(int(box[1]), int(box[2])))
        if alphabet := _ALPHABET.search(text):
            stated = replace(stated, alphabet=_alphabet(alphabet[1]) or stated.alphabet)
        if named := _LAYOUT.search(text):
            name = "" if named[1] else re.sub(r"[ _-]?([0-9])", r"-\1", named[0].lower())
            rule = next(filter(only_rules, map(without_layout, text.split("#"))), "")
            stated = replace(stated, layout=StatedLayout(name, (named[1] or "").strip(" ,"), rule))
        if not (RULE_WORDS.search(text) or _ABOUT_RULES.search(written[:_LONGEST])):
            return stated
        rules = [part.strip() for part in re.split(r"[;#\t]|,(?! )", text) if only_rules(part)]
        if not rules:
            return stated.with_unread("the remark", written)
        return replace(stated, rule=", ".join(rules))


def without_layout(rule: str) -> str:
    """The title without its layout, if the rest names a rule, or else ""."""
    rest = _LAYOUT.sub("sudoku", split_words(rule))
    return rest if RULE_WORDS.search(rest) else ""


def only_rules(text: str) -> bool:
    """Whether the text names a rule and says nothing else."""
    if _ALSO_TECHNIQUES.search(text) and not re.search(r"(?i)sudoku|rule|constraint", text):
        return False
    rest, named = RULE_WORDS.subn("", split_words(text))
    return bool(named) and not any(map(str.isalpha, _FILLER.sub("", rest)))


def _alphabet(text: str) -> Alphabet | None:
    """The alphabet that the text gives, or None. A lower-case word is prose, not an alphabet."""
    try:
        return parse_alphabet(text) if "-" in text or not text.islower() else None
    except UsageError:
        return None
