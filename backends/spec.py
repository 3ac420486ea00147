"""The SPEC, `NAME[:key=value,...]`, and the options that it sets."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sudokulab.core.errors import UsageError, unknown
from sudokulab.core.registry import Registry

# Inside quotes everything is literal, and a quote is written twice.
_VALUE = r"""\s*(?:"(?:[^"]|"")*"|'(?:[^']|'')*'|(?!\s*['"])[^,{}]*)\s*"""
_FIRST_VALUE = re.compile(_VALUE.format("/"))
_WHOLE_VALUE = re.compile(_VALUE.format(""))
_KEY = re.compile(r"\s*(\w+)\s*=")


def _show(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Option:
    """One setting of a backend. `parse` takes text from a SPEC, or a value that it returned."""

    default: Any
    parse: Callable[[Any], Any] = str
    help: str = ""
    show: Callable[[Any], str] = _show


class QuietOption(Option):
    """An option that a full SPEC names only when it differs from the default."""


def boolean(value: object) -> bool:
    """True or false, in any of the usual spellings."""
    text = str(value).lower()
    if text not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("it is true or false")
    return text in ("true", "yes", "on", "1")


def one_of(
    kind: str, default: str, names: Iterable[str], advice: str = "", quiet: bool = False
) -> Option:
    """An option that takes one of a fixed list of names."""
    known = list(names)

    def parse(value: object) -> str:
        if _show(value).lower() not in known:
            raise unknown(kind, value, known, advice)
        return _show(value).lower()

    return (QuietOption if quiet else Option)(default, parse, ", ".join(known))


def _seed(value: object) -> int | None:
    if value is not None and not (str(value).isdecimal() and int(str(value)) < 2 * 10**9):
        raise ValueError("it is a whole number from 0 to 2 billion")
    return None if value is None else int(str(value))


# Options that mean the same on every backend that has them.
REDUCE = one_of(
    "value of reduce", "auto", ["auto", "true", "false", "singles", "propagate", "rules"]
)
IMPLIED = one_of("value of implied", "auto", ["auto", "true", "false", "short"], quiet=True)
SEED = QuietOption(
    None,
    _seed,
    "for the solver's own random choices",
    lambda seed: "" if seed is None else str(seed),
)


def argument(setting: str) -> Any:
    """A setting such as that of `reduce` as an encoder takes it, with None for `auto`."""
    return {"auto": None, "true": True, "false": False}.get(setting, setting)


def registered(registry: Registry[Any], default: str, quiet: bool = False) -> Option:
    """An option that takes a function, or the name of one."""
    kind = QuietOption if quiet else Option
    return kind(registry[default], registry.resolve, ", ".join(registry.by_name), registry.name_of)


def parse_spec(spec: str, alternatives: bool = False) -> tuple[str, dict[str, list[str]]]:
    """The name, and each key's values: just one, unless `/` may list `alternatives`."""
    name, _, rest = spec.partition(":")
    settings: dict[str, list[str]] = {}
    while rest.strip():
        if not (key := _KEY.match(rest)):
            raise UsageError(f"In {spec!r}, expected key=value at {rest!r}.")
        if key[1] in settings:
            raise UsageError(f"In {spec!r}, {key[1]} is set twice.")
        pattern = _FIRST_VALUE if alternatives and key[1] != "command" else _WHOLE_VALUE
        values = settings[key[1]] = []
        rest, separator = rest[key.end() :], "/"
        while separator == "/":
            value = pattern.match(rest)
            if not value or (separator := rest[value.end() : value.end() + 1]) not in ",/":
                raise UsageError(f"In {spec!r}, the quotes of {key[1]} do not pair up.")
            values.append(_unquote(value[0].strip()))
            rest = rest[value.end() + 1 :]
    return name.strip().lower(), settings


def format_spec(name: str, settings: Mapping[str, str]) -> str:
    """The SPEC that `parse_spec` reads back as this name and these settings."""
    listed = ",".join(f"{key}={_quote(value)}" for key, value in settings.items())
    return f"{name}:{listed}" if listed else name


def _quote(value: str) -> str:
    return value if re.fullmatch(r"[\w.+-]+", value) else '"' + value.replace('"', '""') + '"'


def _unquote(value: str) -> str:
    quote = value[:1]
    return value[1:-1].replace(quote * 2, quote) if quote in ("'", '"') else value
