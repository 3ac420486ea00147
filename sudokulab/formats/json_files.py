"""Read JSON and JSON lines with the standard library, streaming a top-level list item by item."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from sudokulab.core.board import MAX_SIDE
from sudokulab.core.puzzle import Invalid
from sudokulab.formats.documents import Values, puzzles_in_items, puzzles_in_list
from sudokulab.formats.reading import Entry, Reading
from sudokulab.formats.source import MAX_TEXT, TOO_DEEP, TOO_LONG, Text, plain_data, whole_lines
from sudokulab.formats.statements import Statements

# Lines with only a comma or a comment, and then the next value's indentation, which is captured.
_GAP = r"(?:[^\S\n]*+,?+[^\S\n]*+(?:(?:#|//).*+)?\n)*+([^\S\n]*)"
_NEXT = re.compile(rf"{_GAP}[\s,]*")
_START = re.compile(rf'{_GAP}(?=\[|\{{\s*")')
_LINES = re.compile(r".*[^\s\[,][^\S\n]*\n\s*(?<=\n)[\[{]")  # The next line starts a value too.
_BY_HAND = re.compile(r"""("(?:[^"\\]|\\.)*+")|//.*|,(?=\s*[\]}])""")  # comments and last commas


def read_json(text: Text, reading: Reading) -> Iterator[Entry] | None:
    """The entries of the text, or None if it is no JSON."""
    if not (found := json_values(text, reading)):
        return None
    values, is_list = found
    return (puzzles_in_list if is_list else puzzles_in_items)(values, reading)


def json_values(text: Text, reading: Reading) -> tuple[Values, bool] | None:
    """The values, and whether they are the items of one list.

    It is None if the text only starts like JSON, as a program's list may.
    """
    head = text.head
    objects = len(re.findall(r'(?m)^\{".*\}$', head[:100_000]))
    is_log = objects > 1 and 2 * objects > head.count("\n", 0, 100_000)  # among other lines
    if not (start := (_NEXT if is_log else _START).match(head)):
        return None
    comments = re.findall("(?m)^#.*", head)
    if any(Statements().after_remark(comment) != Statements() for comment in comments):
        return None  # Only free text has comments that state something.
    are_lines = is_log or bool(_LINES.match(head, start.end()))
    is_list = head[start.end()] == "[" and not are_lines
    chunks = (lines or f"{TOO_LONG}\n" for lines in whole_lines(text)) if are_lines else text
    items = _values(chunks, start.end(), is_list, 0 if are_lines else MAX_TEXT, reading)
    first = list(islice(items, MAX_SIDE if is_list else 16))
    values = [value for _, value in first]
    faults = sum(isinstance(value, Invalid if is_list else Invalid | str) for value in values)
    if any(isinstance(value, dict) for value in values[:2]):
        is_json = 2 * faults < len(values) + are_lines  # Half of the lines may be broken.
    else:  # Short lists on lines of their own are the rows of a grid, which is free text.
        is_json = is_log or bool(values and not faults and (is_list or len(str(values[0])) > 150))
    return (chain(first, items), is_list) if is_json else None


def _values(chunks: Iterator[str], at: int, is_open: bool, ahead: int, reading: Reading) -> Values:
    """The values of the sequence that starts at `at`, or of the list that opens there.

    More than `ahead` characters are kept in view, so that a value is whole unless it is too long.
    After a broken value, reading goes on at the next line with the same indentation.
    """
    text = next(chunks)
    line, at = 1 + text.count("\n", 0, at), at + is_open
    while True:
        gap = next(_NEXT.finditer(text, at))
        if len(text) - gap.end() <= ahead and (more := _take(chunks, 2 * ahead)):
            text, at = text[at:] + more, 0
            continue
        line, at = line + gap[0].count("\n"), gap.end()
        if at == len(text):
            break
        if is_open and text[at] == "]":
            if text[at + 1 :].strip():
                yield line, reading.invalid("More text follows the end of the JSON list.", line)
            return
        try:
            value, end = _DECODER.raw_decode(text, at)
            if not (is_open or text[at] in "[{"):
                raise ValueError
            value = plain_data(value)
        except (ValueError, RecursionError):
            resume = re.compile(rf"\n(?:{gap[1]}[^\s\]}},]|\]\s*\Z)").search(text, at)
            end = resume.start() if resume else len(text)
            value = _mended(text[at:end], reading.at(line))
        yield line, value
        line, at = line + text.count("\n", at, end), end
    if is_open:
        yield line, reading.invalid("The JSON list is never closed.", line)


def _take(chunks: Iterator[str], length: int) -> str:
    """Chunks of more than this length together, or all that are left."""
    taken = []
    while length >= 0 and (chunk := next(chunks, "")):
        taken.append(chunk)
        length -= len(chunk)
    return "".join(taken)


def _mended(text: str, reading: Reading) -> Any:
    """The value of JSON with comments or last commas, plain text as it is, or else an Invalid."""
    if len(text) > MAX_TEXT:
        return reading.invalid(TOO_LONG)
    if text[0] not in '[{"':
        return text.strip()
    try:
        return plain_data(_DECODER.decode(_BY_HAND.sub(r"\1", text).rstrip(", \n")))
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at {error.doc[error.pos :][:20]!r}"
        return reading.invalid(f"Broken JSON: {cause}.")
    except (ValueError, RecursionError) as error:
        return reading.invalid(TOO_DEEP if isinstance(error, RecursionError) else error)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("An object repeats a key.")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=lambda _: None, strict=False)
