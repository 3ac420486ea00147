"""Collect what titles, comments and keys state about a puzzle: rules, boxes, alphabet, layout."""

import re
from dataclasses import dataclass, field, replace

from sudokulab.core.board import Box
from sudokulab.core.errors import UsageError
from sudokulab.core.layouts import LAYOUTS
from sudokulab.formats.alphabets import Alphabet, parse_alphabet
from sudokulab.formats.rule_names import mentions_rule, only_rules, split_words

# These words say nothing about rules, so a title or key with no others is not reported as unread.
_HARMLESS = re.compile(
    r"\b(?:sudoku|puzzle|grid|board|game|quiz(?:ze)?|problem|task|experiment|given|clue|blank"
    r"|empty|solution|answer|(?:un)?solved|unique|minimal|id|index|no|num|number|count|seed|size"
    r"|row|col|column|box|alphabet|name|title|author|source|url|link|date|time|created|comment"
    r"|version|status|stop|backend|message|counter|other|difficulty|level|rating|easy|medium|hard"
    r"|expert|solver|classic|standard|normal|role|of|the|key|prompt|output|response|model"
    r"|[0-9]+x[0-9]+)s?\b",
    re.IGNORECASE,
)
_ABOUT_RULES = re.compile(
    r"(?<![\w/.-])(?:sudoku|rules?|variants?|constraints?)(?![\w/]|\.\w)", re.IGNORECASE
)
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

    `shape` is a bare `3x4`, which may be a box either way up. `order` is the side from a Latin
    square's `order` line. `unread` keeps text that was not understood, since it may name a rule.
    """

    rule: str = ""
    box: Box | None = None
    shape: Box | None = None
    alphabet: Alphabet | None = None
    layout: StatedLayout | None = None
    order: int = 0
    unread: tuple[str, ...] = field(default=(), compare=False)

    def with_unread(self, kind: str, text: str) -> "Statements":
        """Add a title or a key to `unread`, unless it is harmless or a LaTeX command."""
        words = _LAYOUT.sub("", _ALPHABET.sub("", split_words(text[:_LONGEST])))
        may_matter = re.search(r"[^\W\d]{2}", _HARMLESS.sub("", words)) or mentions_rule(words)
        if text.startswith("\\") or not may_matter:
            return self
        said = f"{kind} {' '.join(text[:_LONGEST].split()).strip('#,; ')[:60]!r}"
        return replace(self, unread=tuple(dict.fromkeys([*self.unread, said]))[-12:])

    def after_key(self, key: str) -> "Statements":
        """Add the key of some data beside the puzzle: as a rule if it names one, else as unread."""
        if mentions_rule(name := split_words(key)):
            return replace(self, rule=f"{self.rule}, {name}".strip(", ")[:_LONGEST])
        return self.with_unread("the key", key)

    def after_name(self, name: str) -> "Statements":
        """Add a program's name to `unread` if it has a rule's word. It may be a mere variable."""
        return self.with_unread("the name", name) if mentions_rule(name[:_LONGEST]) else self

    def after_title(self, text: str) -> "Statements":
        """Add a title. Any mention of a rule in a title states that rule."""
        stated = replace(self.after_remark(text), unread=self.unread)
        if shape := _SHAPE.search(text[:_LONGEST]):
            stated = replace(stated, shape=(int(shape[1]), int(shape[2])))
        if order := re.fullmatch(r"(?i)\s*order\s+([0-9]{1,3})\s*", text):
            return replace(stated, order=int(order[1]))
        if mentions_rule(text):
            return replace(stated, rule=text.strip()[:_LONGEST])
        if CLASSIC.search(text):
            stated = replace(stated, rule="", order=0)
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
        if not (mentions_rule(text) or _ABOUT_RULES.search(written[:_LONGEST])):
            return stated
        rules = [part.strip() for part in re.split(r"[;#\t]|,(?! )", text) if only_rules(part)]
        if not rules:
            return stated.with_unread("the remark", written)
        return replace(stated, rule=", ".join(rules))


def without_layout(rule: str) -> str:
    """The title without its layout, if the rest names a rule, or else ""."""
    rest = _LAYOUT.sub("sudoku", split_words(rule))
    return rest if mentions_rule(rest) else ""


def _alphabet(text: str) -> Alphabet | None:
    """The alphabet that the text gives, or None. A lower-case word is prose, not an alphabet."""
    try:
        return parse_alphabet(text) if "-" in text or not text.islower() else None
    except UsageError:
        return None
