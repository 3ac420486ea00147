"""Read the regions of a jigsaw from a file or a string that has a label for each cell."""

import os
import re
from collections import Counter

from sudokulab.core.errors import InputError
from sudokulab.formats import source

_NOT_CELLS = re.compile(r"(?m)^\s*(?:#\s|//|```|sep=).*")
_BETWEEN_LABELS = re.compile(r"""[\s,;/|+\-\[\]"'\u2500-\u257f]+""")


def read_layout(text: str) -> list[str]:
    """The labels in the file named `text`, or in `text` itself: its words, or else characters."""
    where = "The layout"
    if os.path.lexists(text):
        where = text
        with open(text, "rb") as file:
            text = "".join(source.decode([file.read(source.MAX_TEXT)]))
    elif re.fullmatch(r"\S*\.[a-z]+", text):
        raise InputError(f"{text[:200]}: No such file.")
    words = _BETWEEN_LABELS.sub(" ", _NOT_CELLS.sub("", source.clean(text))).split()
    characters = list("".join(words))
    for labels in (words, characters):
        if len(labels) > 1 and set(Counter(labels).values()) == {len(set(labels))}:
            return labels
    labels = characters if len(set(words)) > len(words) / 2 else words
    rarest = Counter(labels).most_common()[-12:]
    counts = ", ".join(f"{count} of {label[:10]!r}" for label, count in rarest)
    raise InputError(
        f"{where} has {len(labels)} cells{': ' if labels else ''}{counts}. "
        "A side of N needs N labels, each N times."
    )
