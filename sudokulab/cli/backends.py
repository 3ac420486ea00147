"""`sudokulab backends`"""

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
            "assumptions" if can.incremental else "reloading",
            "budget" if can.budget else "a kill",
            _counters(can.counters),
            can.note or ("takes amo=native" if can.cardinality else ""),
        ]
        for name, can in SOLVERS.items()
    )
    header = ["solver", "next puzzle by", "stopped by", "counters", "note"]
    print_table("SAT solvers, for pysat:solver=NAME", header, solvers)


def _counters(kept: tuple[str, ...]) -> str:
    from sudokulab.backends.adapters.sat_solvers import COUNTERS

    lacking = [name for name in COUNTERS if name not in kept]
    return "none" if not kept else f"no {' or '.join(lacking)}" if lacking else "all"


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
    """Nothing for a backend that needs no more than sudokulab itself."""
    try:
        versions = kind.software_versions({key: it.default for key, it in kind.options.items()})
    except RefusedError as error:
        return f"Not available here. {error}"
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    return f"Available: {listed}." if listed else ""
