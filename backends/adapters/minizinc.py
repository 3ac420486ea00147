"""The adapter from a MiniZinc model to the `minizinc` program, and so to any solver that it has.

A solver that can enumerate is asked to. Any other is run once for each solution, with the earlier
ones ruled out. The program's messages are those of `--json-stream`, which came with version 2.6.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from math import ceil, isinf
from pathlib import Path
from typing import Any, ClassVar

from sudokulab.backends.adapters.adapter import Adapter
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import Option, one_of
from sudokulab.core.board import Grid
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import RefusedError, SudokulabError, describe_exit, unknown
from sudokulab.encodings import minizinc
from sudokulab.encodings.model import Model

_COUNTERS = ("nodes", "failures", "propagations", "restarts")
_LARGEST = 2**31 - 1  # The program takes no larger number.

# Gecode 6.2, as Debian has it, offers its propagators under names that MiniZinc 2.6 does not look
# for. Without these files an AllDifferent becomes disequalities, whatever consistency is asked for.
_FOR_OLD_GECODE = {
    "all_different_int": ("array[int] of var int: x", "x"),
    "table_int": ("array[int] of var int: x, array[int, int] of int: t", "x, t"),
}


class MiniZinc(Adapter):
    """Global constraints, on Gecode or any other solver of the program minizinc."""

    name = "minizinc"
    options: ClassVar = {
        "solver": Option("gecode", str, "one of `minizinc --solvers`"),
        "consistency": one_of("consistency", "domain", minizinc.ANNOTATIONS),
    }
    interruptible = False  # The program and its solver are killed with the worker.

    @classmethod
    def software_versions(cls, settings: Mapping[str, Any]) -> dict[str, str]:
        solver = _solver(_program(), settings["solver"])
        return {"minizinc": _version(_program()), solver["name"].lower(): solver["version"]}

    def provenance(self) -> tuple[str, str]:
        return "an outside program, encoded in Python", "nothing; the solver has its own search"

    def prepare(self) -> None:
        self.software_versions(self.settings)

    def encode(self, model: Model) -> minizinc.MiniZincModel:
        return minizinc.encode(model, self.settings["consistency"])

    def grids(self, formula: minizinc.MiniZincModel, run: Run) -> Solutions:
        found: dict[Grid, None] = {}
        totals: Counter[str] = Counter()
        while True:
            before, status, stats = len(found), "", dict[str, Any]()
            blocks = [f"constraint grid != {list(grid)};" for grid in found]
            text = replace(formula, items=formula.items + blocks).to_mzn()
            run.begin("solve")
            booked = run.phase_seconds["solve"]
            for message in self._messages(text, run.limit - before, run):
                stats |= message.get("statistics", {})
                status = message.get("status", status)
                if (grid := _grid(message)) and grid not in found:
                    found[grid] = None
                    if len(found) < run.limit:  # The last waits for the statistics that follow it.
                        yield grid
            totals.update({name: stats[name] for name in _COUNTERS if name in stats})
            run.counters = {name: totals.get(name) for name in _COUNTERS}
            _book_loading(run, booked, stats)
            if len(found) >= run.limit:
                yield list(found)[run.limit - 1]
            elif status == "UNSATISFIABLE" or (status == "ALL_SOLUTIONS" and self._enumerates):
                return
            elif len(found) > before:
                continue
            raise OutOfTimeError

    @property
    def _enumerates(self) -> bool:
        return "-n" in _solver(_program(), self.settings["solver"]).get("stdFlags", ())

    def _messages(self, text: str, wanted: int, run: Run) -> Iterator[dict[str, Any]]:
        """The solutions, statistics and status of one run, as they come. An error is raised."""
        run.check_time()
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
            arguments = self._arguments(Path(folder), wanted, run)
            (model := Path(folder) / "model.mzn").write_text(text, encoding="utf-8")
            faults = []
            with subprocess.Popen(
                [*arguments, model], stdout=subprocess.PIPE, stderr=errors, errors="replace"
            ) as program:
                try:
                    lines = (line for line in program.stdout or () if line.startswith("{"))
                    for message in map(json.loads, lines):
                        if message["type"] == "error" or message.get("status") == "ERROR":
                            faults.append(message.get("message", ""))
                        elif message["type"] in ("solution", "statistics", "status"):
                            yield message
                except BaseException:
                    program.terminate()  # It passes that on to its solver.
                    raise
            if faults or program.returncode:
                errors.seek(0)
                causes = [line for line in [*faults, *errors] if not line.startswith("Warning")]
                said = " ".join(" ".join(causes).split())[:300]
                how = describe_exit(program.returncode) if program.returncode else "failed"
                raise SudokulabError(f"minizinc {how}.{f' It said: {said}' * bool(said)}")

    def _arguments(self, folder: Path, wanted: int, run: Run) -> list[str]:
        solver = _solver(_program(), self.settings["solver"])
        arguments = [_program(), "--solver", self.settings["solver"], "--statistics"]
        arguments += ["--json-stream", "--output-mode", "json"]
        if self._enumerates:
            arguments += ["-n", str(min(wanted, _LARGEST))]
        if not isinf(run.seconds_left):
            arguments += ["--time-limit", str(min(ceil(1000 * run.seconds_left) + 1, _LARGEST))]
        if solver["id"] == "org.gecode.gecode" and solver["version"].startswith("6.2"):
            (library := folder / "library").mkdir()
            for name, (parameters, passed) in _FOR_OLD_GECODE.items():
                text = (
                    f'include "{name}.mzn"; predicate fzn_{name}({parameters}) = {name}({passed});'
                )
                (library / f"fzn_{name}.mzn").write_text(text)
            arguments += ["-I", str(library)]
        return arguments


def _grid(message: dict[str, Any]) -> Grid:
    return tuple(message["output"]["json"]["grid"]) if message["type"] == "solution" else ()


def _book_loading(run: Run, booked: float, stats: dict[str, Any]) -> None:
    """Count all but the search as `load`. The output is buffered, so the statistics must say."""
    run.begin("solve")
    spent = run.phase_seconds["solve"] - booked
    loading = spent - stats["solveTime"] if "solveTime" in stats else stats.get("flatTime", 0)
    for phase, sign in [("load", 1), ("solve", -1)]:
        run.phase_seconds[phase] += sign * min(max(loading, 0), spent)


def _program() -> str:
    if not (program := shutil.which("minizinc")):
        raise RefusedError(
            "The program minizinc was not found. Install version 2.6 or later, "
            "with `apt install minizinc` or from minizinc.org."
        )
    return program


def _printed(*arguments: str) -> str:
    return subprocess.run(arguments, capture_output=True, errors="replace", check=False).stdout


@cache
def _version(program: str) -> str:
    version = re.search(r"version (([0-9]+)\.([0-9]+)\S*)", _printed(program, "--version"))
    if not version or (int(version[2]), int(version[3])) < (2, 6):
        raise RefusedError(f"{program} is not MiniZinc 2.6 or later.")
    return version[1]


@cache
def _solver(program: str, name: str) -> dict[str, Any]:
    """The configuration of the solver that the program takes this name for."""
    _version(program)
    if (printed := _printed(program, "--solver-json", name)).startswith("{"):
        return dict(json.loads(printed))
    solvers = json.loads(_printed(program, "--solvers-json"))
    known = (solver["id"].rpartition(".")[2] for solver in solvers)
    raise RefusedError(str(unknown("MiniZinc solver", name, known)))
