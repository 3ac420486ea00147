"""The `backends` command, which lists the backends, their options and the SAT solvers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sudokulab.cli.terminal import print_table
from sudokulab.core.errors import RefusedError, UsageError

if TYPE_CHECKING:
    from sudokulab.backends import Backend


def backends() -> None:
    """List the backends, which are available here, their options, and what each SAT solver can do.

    \b
    Example:
      sudokulab backends
    """
    from sudokulab.backends.adapters.sat_solvers import SOLVERS

    print_table("Backends, for -b NAME:key=value,...", ["name", "option", "meaning"], _backends())
    print()
    solvers = (
        [
            name,
            "assumptions" if traits.incremental else "reloading",
            "budget" if traits.budget else "a kill",
            _counters(traits.counters),
            traits.note or ("takes amo=native" if traits.cardinality else ""),
        ]
        for name, traits in SOLVERS.items()
    )
    header = ["solver", "next puzzle by", "stopped by", "counters", "note"]
    print_table("SAT solvers, for pysat:solver=NAME", header, solvers)


def _counters(kept: tuple[str, ...]) -> str:
    from sudokulab.backends.adapters.sat_solvers import COUNTERS

    lacking = [name for name in COUNTERS if name not in kept]
    if not kept:
        return "none"
    return f"no {' or '.join(lacking)}" if lacking else "all"


def _backends() -> Iterator[list[str]]:
    from sudokulab.backends.registry import lookup, names

    for name in names():
        try:
            kind = lookup(name)
        except UsageError as error:
            yield [name, "", str(error)]
            continue
        yield [name, "", (kind.__doc__ or "").partition("\n")[0]]
        if availability := _availability(kind):
            yield ["", "", availability]
        for key, option in kind.options.items() if kind.name == name else ():
            yield ["", f"{key}={option.show(option.default)}", option.help]


def _availability(kind: type[Backend]) -> str:
    """Whether the backend's outside software is installed, or "" if it needs none."""
    try:
        versions = kind.software_versions(
            {key: option.default for key, option in kind.options.items()}
        )
    except RefusedError as error:
        return f"Not available here. {error}"
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    return f"Available: {listed}." if listed else ""
