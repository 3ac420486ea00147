"""The errors that sudokulab raises on purpose. Each message is fit to show to a user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class SudokulabError(Exception):
    """The base of every error below."""


class InputError(SudokulabError, ValueError):
    """A puzzle or a file cannot be read."""


class UsageError(SudokulabError, ValueError):
    """A backend, option or argument is unknown or out of range."""


class WrongTypeError(UsageError, InputError, TypeError):
    """An argument has the wrong type. It may have come from a file, so it is an InputError too."""


class RefusedError(SudokulabError):
    """The puzzle is valid, but this backend or encoding cannot handle it."""


class WrongAnswerError(SudokulabError):
    """A solver or an encoding gave an answer that is shown to be wrong."""


class WrongLoweringError(WrongAnswerError):
    """A user's lowering, or `allows`, is shown to differ from the rule's `holds`."""


def unknown(kind: str, name: object, known: Iterable[str], advice: str = "") -> UsageError:
    """The UsageError for a name that is not among the `known`. It suggests the closest one."""
    from difflib import get_close_matches

    choices = list(known)
    parts = [f"Unknown {kind} {name!r}."]
    if nearest := get_close_matches(str(name).lower(), choices, n=1):
        parts.append(f"Did you mean {nearest[0]!r}?")
    if advice or choices:
        parts.append(advice or f"Choose from {', '.join(choices)}.")
    return UsageError(" ".join(parts))


def require_positive(name: str, value: object) -> None:
    """Raise UsageError unless `value` is a whole number from 1 up."""
    if not hasattr(value, "__index__") or value.__index__() < 1:
        raise UsageError(f"{name} must be a whole number of at least 1, not {value!r}.")


def describe(error: BaseException) -> str:
    """The message of one of our errors, or the type and the message of any other."""
    if isinstance(error, SudokulabError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def describe_exit(code: int | None) -> str:
    """How a process ended, as in "the worker died of SIGSEGV"."""
    import signal

    if code is None:
        return "stopped answering"
    if code < 0 and -code in set(signal.Signals):
        return f"died of {signal.Signals(-code).name}"
    return f"exited with code {code}"


@contextmanager
def faults_named(place: str, program: str) -> Iterator[None]:
    """Turn a fault in reading another program's data into an InputError that has its place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        lacking = f": {error} is missing or unknown" if isinstance(error, KeyError) else ""
        raise InputError(f"In {place}: This is not how {program} writes it{lacking}.") from None
