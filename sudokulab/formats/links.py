"""Read the links that setters share, offline: f-puzzles, SudokuMaker and Interactive Sudoku Solver.

The first two hold JSON, compressed by lz-string into base 64. The last holds a constraint string,
which is also read by itself.
"""

import json
import re
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any
from urllib.parse import unquote

from sudokulab.core.errors import InputError
from sudokulab.formats.fpuzzles.reader import read_fpuzzles
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.source import MAX_TEXT

_ISS = (  # a constraint with arguments, or one of those that have none
    r"\.[A-Za-z]*~[\w~-]"
    r"|\.(?:Anti[A-Z]|Strict[KX]|Global[EM]|DisjointS|Windoku|NoBoxes|Dutch|Chaos|Doppel|RegionS"
    r"|(?:Or|And)[.\s])"
)
_ISS_LINK = rf"\S*[?&]q=(?={_ISS}|(?:\.|%2[Ee])[A-Za-z]*%7[Ee])"
LINK = re.compile(
    r"\s*(?:https?://)?[\w.-]*?((?:f-puzzles\.com|sudokupad\.app|sudokupad\.svencodes\.com"
    rf"|crackingthecryptic\.com|sudokumaker\.app)/\S.*)|\s*((?:{_ISS_LINK}|{_ISS}).*)"
)
# The start of a text that holds its puzzle in one of these ways.
HOLDS_A_PUZZLE = re.compile(rf"\S*(?:load=|fpuz|puzzle=N4I)\S{{99}}|\s*(?:{_ISS_LINK}|{_ISS})")

# A short id may also start with "fpuz", so that prefix needs 20 more characters.
_PACKED = re.compile(r"(?:load=(?:fpuzzles)?|fpuzzles|[/=]fpuz(?!zles)(?=[^&#?]{20}))([^&#?]+)")

# The links that are not read: a pattern, and a name for the message. The last matches any link.
_UNREAD = {
    r"[/=](?:scl|ctc)(?:N4I|[\w+/%]{60})": "a SudokuPad scl link, which holds only a drawing",
    r"[/=]scf[^&#?]{20}": "a SudokuPad scf link",
    r"": "a short id, and it does not hold its puzzle",
}

_BITS = {c: f"{n:06b}" for n, c in enumerate(ascii_uppercase + ascii_lowercase + digits + "+/")}


def read_link(link: str, reading: Reading) -> Entry:
    """The entry for an ISS string or link, or for another link from its host name on."""
    from sudokulab.formats.iss.reader import read_iss
    from sudokulab.formats.sudokumaker import read_sudokumaker

    try:
        if start := re.match(_ISS_LINK, link):
            return read_iss(unquote(re.split("[&#]", link[start.end() :])[0]), reading.place())
        if link.startswith((".", "#")):
            return read_iss(link, reading.place())
        if packed := re.match(r"sudokumaker.*?[?&]puzzle=([^&#]+)", link):
            return read_sudokumaker(_unpacked(packed[1]), reading.place())
        if packed := _PACKED.search(link):
            return read_fpuzzles(_unpacked(packed[1]), reading.place())
    except InputError as error:
        return reading.invalid(error)
    except (KeyError, IndexError, ValueError, RecursionError):
        return reading.invalid("The link is damaged or cut off.")
    kind = next(name for pattern, name in _UNREAD.items() if re.search(pattern, link))
    return reading.invalid(f"This is {kind}. Only f-puzzles, SudokuMaker and ISS data are read.")


def is_one_iss_puzzle(text: str) -> bool:
    """Whether a text is one ISS string, perhaps on several lines, and not a puzzle to a line."""
    if not re.match(rf"(?:\s*#.*)*+\s*(?:{_ISS})", text):
        return False
    lines = re.findall(r"(?m)^\s*([^#\s].*)", text)
    return len(lines) == 1 or 2 * sum(map(is_whole_line, lines)) <= len(lines)


def is_whole_line(line: str) -> bool:
    """Whether a line may be a puzzle by itself: a link, several kinds of constraint, or many cells.

    In ISS's own layout a line has one kind. A block such as an Or counts as one.
    """
    outside_blocks = re.sub(r"(\.(?:Or|And|Replicate)\b).*", r"\1", line)
    kinds = set(re.findall(r"\.([A-Za-z]*)", outside_blocks))
    are_plain = kinds <= {"", "Cage"} and len(re.findall(r"~R\wC\w", line)) >= 17
    return bool(LINK.match(line)) and (line[0] != "." or len(kinds) > 1 or are_plain)


def _unpacked(packed: str) -> Any:
    text = unquote(packed.strip()).replace(" ", "+").replace("-", "/").rstrip("=")
    units = _decompress("".join(_BITS[character] for character in text))
    return json.loads(
        units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), strict=False
    )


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
