"""What an adapter needs of an encoded puzzle, whatever its kind, and the heading of its file."""

import json
from abc import ABC, abstractmethod
from typing import ClassVar

from sudokulab.core.puzzle import Puzzle

_WIDTH = 500  # of a comment. Some readers of LP and MPS have a limit on a line.


class Formula(ABC):
    """A puzzle in the terms of one kind of solver. The caller may have added to it."""

    puzzle: Puzzle

    _solved_by: ClassVar[str]  # the name of the backend for its kind
    _encoding_options: ClassVar[tuple[str, ...]] = ("reduce",)  # those of its options that encode
    _pickles: ClassVar[bool] = True

    @property
    def _automatic(self) -> str:
        """The SPEC that `auto` stands for."""
        return self._solved_by

    @property
    def _options(self) -> dict[str, str]:
        """The values of those options that give this encoding, as a SPEC has them."""
        return {key: str(getattr(self, key)).lower() for key in self._encoding_options}

    @property
    @abstractmethod
    def _size(self) -> dict[str, int]:
        """The number of `variables` and of `constraints`."""

    def _heading(self, mark: str) -> str:
        """Comments that say which puzzle this is. A long one goes on in the next lines."""
        how = " ".join(f"{key}={value}" for key, value in self._options.items())
        source = f", from {self.puzzle.source}" if self.puzzle.source else ""
        texts = [f"sudokulab: a {self.puzzle.board}{source}", f"encoding {how}"]
        texts.append(f"puzzle {json.dumps(self.puzzle.as_record())}")
        return "".join(f"{comment(mark, text)}\n" for text in texts)

    def __repr__(self) -> str:
        size = ", ".join(f"{count:,} {name}" for name, count in self._size.items())
        return f"<{type(self).__name__} {self.puzzle.board}: {size}>"


def comment(mark: str, text: str) -> str:
    """Any text as comment lines in printable ASCII, so that none of it can pass for a statement."""
    plain = "".join(it if " " <= it <= "~" else ascii(it)[1:-1] for it in text)
    return "\n".join(f"{mark} {plain[at : at + _WIDTH]}" for at in range(0, len(plain), _WIDTH))
