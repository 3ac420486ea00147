"""The limits of one search."""

from dataclasses import dataclass

from sudokulab.core.errors import UsageError, require_positive


@dataclass(frozen=True)
class Limits:
    """How many solutions to look for, and the seconds and bytes that one puzzle may take."""

    solutions: int = 2
    seconds: float | None = None
    memory: int | None = None
    spent: float = 0.0  # of those seconds, before the search began

    def __post_init__(self) -> None:
        require_positive("limit", self.solutions)
        if self.seconds is not None and not self.seconds > 0:
            raise UsageError(f"timeout must be a positive number of seconds, not {self.seconds}.")

    @property
    def left(self) -> float | None:
        """The seconds that the search itself may take."""
        return self.seconds and self.seconds - self.spent
