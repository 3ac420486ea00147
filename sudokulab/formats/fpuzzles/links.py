"""f-puzzles links, decoded locally. They hold JSON, packed by lz-string's LZW into base 64."""

import re
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

from sudokulab.core.errors import InputError
from sudokulab.formats.source import MAX_TEXT

LINK = re.compile(
    r"\s*(?:https?://)?[\w.-]*(?:f-puzzles\.com|sudokupad\.app|crackingthecryptic\.com)/(\S.*)"
)

_BITS = {c: f"{n:06b}" for n, c in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")}
_DAMAGED = "The link is damaged or cut off."


def unpack(path: str) -> str:
    """The JSON in the part of a link after its host."""
    if not (packed := re.search(r"(?:load=|fpuzzles)([^&#?]+)", path)):
        raise InputError("This link does not hold its puzzle. Use f-puzzles' ?load= link.")
    text = unquote(packed[1].strip()).replace(" ", "+").rstrip("=")
    try:
        units = _decompress("".join(_BITS[character] for character in text))
    except InputError:
        raise
    except (KeyError, IndexError, ValueError):
        raise InputError(_DAMAGED) from None
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decompress(bits: str) -> str:
    """Code 0 and 1 bring a new character of 8 or 16 bits, and 2 ends. Numbers are little-endian."""
    at = size = 0

    def read(count: int) -> int:
        nonlocal at
        at += count
        if at > len(bits):
            raise ValueError
        return int(bits[at - count : at][::-1], 2)

    phrases, output = ["", "", ""], list[str]()
    while (code := read(len(phrases).bit_length())) != 2:
        if code < 2:
            phrases.append(chr(read(16 if code else 8)))
            code = len(phrases) - 1
        phrase = output[-1] + output[-1][0] if code == len(phrases) else phrases[code]
        if (size := size + len(phrase)) > MAX_TEXT:
            raise InputError("The link is above the limit of 16 MB once decompressed.")
        if output:
            phrases.append(output[-1] + phrase[0])
        output.append(phrase)
    return "".join(output)
