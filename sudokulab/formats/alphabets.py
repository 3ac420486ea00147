"""Map the symbols that a puzzle is written in, such as 1-9, 0-F or A-P, to digits and blanks.

An alphabet lists the symbols in the order of their digits. The user names it, or it is inferred.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import isqrt
from string import ascii_uppercase, digits

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.errors import UsageError

Alphabet = tuple[str, ...]
Token = str | tuple[str, ...]  # a cell as written: one symbol, or its candidates

CHARACTERS = digits + ascii_uppercase
LONGEST_ROW = len(CHARACTERS)  # the most cells in a row of single characters
BARS = "|!¦│┃║╎┆"
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[./][0-9]{1,2}[./](?:19|20)[0-9]{2}")

_BLANK = re.compile(r"[._*?-]*|-1")
_NUMBER = re.compile(r"(-?)0*([0-9]{1,9})(?:[.,]0+)?")


def has_boxes(side: int) -> bool:
    """Whether a side splits into boxes that are more than rows."""
    return any(side % height == 0 for height in range(2, isqrt(side) + 1))


@lru_cache(maxsize=4096)
def symbol(token: str) -> str:
    """The token in its normal form: `05` and `5.0` are `5`, `a` is `A`, and a blank is empty."""
    if number := _NUMBER.fullmatch(token):
        token = number[1] + number[2]
    return "" if _BLANK.fullmatch(token) else token.upper()


def symbols_of(tokens: Iterable[object]) -> list[str]:
    """The normal form of each token, but for those that are a cell's candidates."""
    return [symbol(token) for token in tokens if isinstance(token, str)]


@lru_cache(maxsize=64)
def numbers(side: int, first: int = 1) -> Alphabet:
    """The alphabet of `side` decimal numbers, counting from `first`."""
    return tuple(map(str, range(first, first + side)))


def characters(side: int, first: str = "1") -> Alphabet:
    """The alphabet of single characters from `first` on. It ends at Z, even if that is short."""
    return tuple(CHARACTERS[CHARACTERS.index(first) :][:side])


def parse_alphabet(text: str) -> Alphabet:
    """The alphabet for a range such as `1-G`, `a-p` or `0-15`, or for its symbols in order."""
    if ends := re.fullmatch(r"([01])-([0-9]{1,3})", text):
        alphabet = numbers(int(ends[2]) - int(ends[1]) + 1, int(ends[1]))
    elif re.fullmatch(r"[0-9A-Za-z]-[0-9A-Za-z]", text):
        first, last = (CHARACTERS.index(end) for end in text.upper()[::2])
        alphabet = tuple(CHARACTERS[first : last + 1])
    else:
        alphabet = tuple(text.upper()) if text.isascii() and text.isalnum() else ()
    if not alphabet or len(set(alphabet)) < len(alphabet):
        raise UsageError(
            f"{text!r} is no alphabet. Give a range such as 1-G, 0-F or A-P, or each symbol once."
        )
    return tuple(map(str.lower, alphabet)) if text.islower() else alphabet


def is_valid(symbols: Sequence[str], side: int) -> bool:
    """Whether the symbols are an alphabet for this side: distinct numbers or single letters."""
    plain = all(re.fullmatch(r"[0-9]{1,3}|[A-Za-z]", text) for text in symbols)
    return plain and len(set(map(symbol, symbols))) == len(symbols) == side


def name_of(alphabet: Alphabet) -> str:
    """The text that `parse_alphabet` reads as this alphabet."""
    short = f"{alphabet[0]}-{alphabet[-1]}"
    joined = "".join(alphabet)
    return short if len(joined) > len(alphabet) or joined.upper() in CHARACTERS else joined


def values(alphabet: Alphabet) -> dict[str, int]:
    """The digit of each symbol. `0` and `X` are blanks wherever they are not digits."""
    digit_of = {text.upper(): digit for digit, text in enumerate(alphabet, 1)}
    return {"": 0, "0": 0, "X": 0} | digit_of


def infer(symbols: Sequence[str], side: int, notice: Callable[[str], None]) -> Alphabet:
    """The alphabet that best fits the symbols. If that is a guess, `notice` is told."""
    counts = Counter(symbols)
    fitting = _best_fitting(counts, side)
    chosen = fitting[0]
    from_zero = next((alphabet for alphabet in fitting if alphabet[0] == "0"), None)
    zeros, other_blanks = counts["0"], counts[""] + (0 if "X" in chosen else counts["X"])
    if zeros and from_zero and zeros <= side and side > 9 and (other_blanks or zeros == side):
        return from_zero
    if zeros and other_blanks and chosen[0] != "0" and (side > 9 or (from_zero and zeros <= side)):
        notice("0 is read as a blank, although there are other blanks. --alphabet settles it.")
    elif not zeros and len(fitting) > 1 and side > 9 and set(counts) != {""}:
        notice(f"The digits are read as {name_of(chosen)}. --alphabet settles it.")
    return chosen


def usual_alphabets(side: int) -> list[Alphabet]:
    """The alphabets that are read without being named, likeliest first."""
    numbered = [numbers(side), numbers(side, 0)]
    single = [characters(side, first) for first in "10A" if side > 9]
    usual = dict.fromkeys([*numbered, *single] if side > 25 else [*single, *numbered])
    return [alphabet for alphabet in usual if len(alphabet) == side]


def _best_fitting(counts: Counter[str], side: int) -> list[Alphabet]:
    """The usual alphabets that leave the fewest symbols unexplained, likeliest first."""
    usual, given = usual_alphabets(side), counts.keys() - {"", "0"}
    if given and not any(map(str.isdigit, given)):
        usual.sort(key=lambda alphabet: alphabet[0] != "A")
    misses = [sum(map(counts.__getitem__, counts.keys() - values(symbols))) for symbols in usual]
    return [alphabet for alphabet, count in zip(usual, misses, strict=True) if count == min(misses)]


def fits(symbols: Iterable[str], side: int) -> bool:
    """Whether some usual alphabet of this side has all the symbols."""
    return not _strays(Counter(symbols), side)


def are_nearly_a_puzzle(tokens: Sequence[str]) -> bool:
    """Whether the tokens could be a puzzle with a few typos, or with unknown symbols."""
    count = len(tokens)
    side = min(max(round(count**0.5), 9 if count >= 40 else 4), MAX_SIDE)
    strays = _strays(Counter(map(symbol, tokens)), side)
    if count < 40:  # A short run of too large digits is some other number.
        is_close = len(strays) < 2 and not any(map(str.isdigit, strays))
    else:
        is_close = strays.total() <= count // 16 or len(strays) < 3
    return count >= 14 and (is_close or tokens.count(".") > count / 5)


def spell_a_puzzle(text: str) -> bool:
    """Whether the characters, without separators, are nearly a puzzle and no date or ruled line."""
    cells = re.sub(rf"""[\s,;{BARS}\[\]()"'/\\&]""", "", text)
    has_content = re.search(r"[^\W_]|\.", cells) or (len(cells) ** 0.5).is_integer()
    return bool(has_content) and not DATE.match(cells) and are_nearly_a_puzzle(cells)


def _strays(counts: Counter[str], side: int) -> Counter[str]:
    """The count of each symbol that the best-fitting alphabet lacks."""
    known = values(_best_fitting(counts, side)[0])
    return Counter({stray: counts[stray] for stray in counts.keys() - known})
