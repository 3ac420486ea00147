"""Decode f-puzzles links offline. A link holds JSON, compressed by lz-string into base 64."""

import json
import re
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

from sudokulab.core.errors import InputError
from sudokulab.formats.fpuzzles.reader import read_fpuzzles
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.source import MAX_TEXT

LINK = re.compile(
    r"\s*(?:https?://)?[\w.-]*?((?:f-puzzles\.com|sudokupad\.app|sudokupad\.svencodes\.com"
    r"|crackingthecryptic\.com|sudokumaker\.app)/\S.*)"
)

# A short id may also start with "fpuz", so that prefix needs 20 more characters.
_PACKED = re.compile(r"(?:load=(?:fpuzzles)?|fpuzzles|[/=]fpuz(?!zles)(?=[^&#?]{20}))([^&#?]+)")

# The links that are not read: a pattern, and a name for the message. The last matches any link.
_UNREAD = {
    r"^sudokumaker": "a SudokuMaker link",
    r"[/=](?:scl|ctc)(?:N4I|[\w+/%]{60})": "a SudokuPad scl link, which holds only a drawing",
    r"[/=]scf[^&#?]{20}": "a SudokuPad scf link",
    r"": "a short id, and it does not hold its puzzle",
}

_BITS = {c: f"{n:06b}" for n, c in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")}


def read_link(link: str, reading: Reading) -> Entry:
    """The entry for a link, which is given from its host name on."""
    try:
        return read_fpuzzles(json.loads(unpack(link), strict=False), reading.place())
    except InputError as error:
        return reading.invalid(error)
    except (KeyError, IndexError, ValueError, RecursionError):
        return reading.invalid("The link is damaged or cut off.")


def unpack(link: str) -> str:
    """The JSON packed in a link."""
    if not (packed := _PACKED.search(link)):
        kind = next(name for pattern, name in _UNREAD.items() if re.search(pattern, link))
        raise InputError(
            f"This is {kind}. Only links with f-puzzles data are read: ?load=, fpuzzles or fpuz."
        )
    text = unquote(packed[1].strip()).replace(" ", "+").rstrip("=")
    units = _decompress("".join(_BITS[character] for character in text))
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decompress(bits: str) -> str:
    """Undo lz-string's LZW. Codes 0 and 1 precede a new 8-bit or 16-bit character; 2 ends."""
    at = size = 0

    def read(count: int) -> int:
        nonlocal at
        at += count
        if at > len(bits):
            raise ValueError
        return int(bits[at - count : at][::-1], 2)  # The lowest bit comes first.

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
