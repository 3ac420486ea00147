"""The limits of one search."""

from dataclasses import dataclass

from sudokulab.core.errors import UsageError, require_positive


@dataclass(frozen=True)
class Limits:
    """How many solutions to look for, and the seconds and bytes that one puzzle may take."""

    solutions: int = 2
    seconds: float | None = None
    memory: int | None = None

    def __post_init__(self) -> None:
        require_positive("limit", self.solutions)
        if self.seconds is not None and not self.seconds > 0:
            raise UsageError(f"timeout must be a positive number of seconds, not {self.seconds}.")
