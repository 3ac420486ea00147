"""Formula, the base class of Cnf, CpSatModel and the other encoded models."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from sudokulab.core.puzzle import Puzzle

_WIDTH = 500  # of a comment. Some readers of LP and MPS have a limit on a line.


@dataclass(repr=False)
class Formula(ABC):
    """A model in the terms of one kind of solver. The caller may add to it.

    `settings` has the options that it was encoded with, as a SPEC writes them.
    """

    puzzle: Puzzle
    settings: dict[str, str]
    has_user_constraints: bool = field(default=False, kw_only=True)  # True if it may have some

    option_names: ClassVar[tuple[str, ...]] = ("reduce", "implied")  # all that affect its kind
    solved_by: ClassVar[str]  # the backend for its kind
    can_be_pickled: ClassVar[bool] = True

    @property
    def reduce(self) -> bool | str:
        """The reduction that its model had."""
        text = self.settings["reduce"]
        return {"true": True, "false": False}.get(text, text)

    @property
    @abstractmethod
    def size(self) -> dict[str, int]:
        """The number of `variables` and of `constraints`."""

    def copy_to_solve(self) -> Self:
        """A copy of a caller's formula for an adapter, which may add to it."""
        return replace(self, has_user_constraints=True)

    def heading(self, mark: str) -> str:
        """Comments that say which puzzle this is. A long one goes on in the next lines."""
        source = f", from {self.puzzle.source}" if self.puzzle.source else ""
        texts = [f"sudokulab: a {self.puzzle.board}{source}", self.encoding_remark]
        texts.append(f"puzzle {json.dumps(self.puzzle.as_record())}")
        return "".join(f"{comment(mark, text)}\n" for text in texts)

    @property
    def encoding_remark(self) -> str:
        """As in `encoding amo=pairwise reduce=false`."""
        return " ".join(["encoding", *(f"{key}={value}" for key, value in self.settings.items())])

    def __repr__(self) -> str:
        size = ", ".join(f"{count:,} {name}" for name, count in self.size.items())
        return f"<{type(self).__name__} {self.puzzle.board}: {size}>"


def comment(mark: str, text: str) -> str:
    """Any text as comment lines in printable ASCII, so that none of it can pass for a statement."""
    plain = "".join(letter if " " <= letter <= "~" else ascii(letter)[1:-1] for letter in text)
    return "\n".join(f"{mark} {plain[at : at + _WIDTH]}" for at in range(0, len(plain), _WIDTH))
