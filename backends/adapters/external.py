"""The adapter from CNF to any program that reads DIMACS.

The program is run once for each solution, with the earlier ones blocked. It is not trusted: its
models are checked, and PySAT confirms its claim that there is none.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from sudokulab.backends.adapters.pysat import ENCODING_OPTIONS, encode, enumerate_grids
from sudokulab.backends.adapters.sat_solvers import Solver, wrapper
from sudokulab.backends.interface import Backend, Run, Solutions
from sudokulab.backends.spec import Option, boolean
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import (
    InputError,
    SudokulabError,
    UsageError,
    WrongAnswerError,
    describe_exit,
)
from sudokulab.core.puzzle import Puzzle
from sudokulab.encodings.cnf import Cnf, dimacs

_TAKE_A_RESULT_FILE = ("minisat", "glucose")
_EXIT_CODES = {"satisfiable": [10], "unsatisfiable": [20], "unknown": [15]}  # and 0, for any
_SECOND_OPINION = "cadical195"


def split_command(command: str) -> list[str]:
    """As a shell would, but a backslash escapes only a space or a quote: it may be in a path."""
    protected = re.sub(r"""\\(?![ "'])""", "\0", command)
    return [word.replace("\0", "\\") for word in shlex.split(protected)]


def _command(text: object) -> str:
    split_command(str(text))  # It raises ValueError if the quotes do not pair up.
    return str(text)


class External(Backend):
    """CNF, on any program that reads DIMACS."""

    name = "external"
    options: ClassVar = {
        "command": Option("", _command, "the program and its arguments; {cnf} and {out} are files"),
        **ENCODING_OPTIONS,
        "confirm": Option(True, boolean, "have PySAT confirm each claim that there is no model"),
    }
    when_compared: ClassVar = {"confirm": False}  # The other backends check it there.

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if not split_command(self.settings["command"]):
            raise UsageError("external needs a command, as in external:command=cadical.")

    @property
    def interruptible(self) -> bool:
        """The program runs in a worker's process group, and is killed with it."""
        return False

    def _outside_files(self) -> list[Path]:
        """The program, and any script or other file that the command names."""
        named = (shutil.which(word) or word for word in split_command(self.settings["command"]))
        return [Path(it) for it in named if os.path.isfile(it)]

    def prepare(self) -> None:
        import pysat.card  # noqa: F401

        wrapper(_SECOND_OPINION)

    def solutions(self, puzzle: Puzzle, run: Run) -> Solutions:
        formula = encode(self.settings, puzzle, run)
        with tempfile.TemporaryDirectory() as folder:
            yield from enumerate_grids(
                formula, lambda: self._solve(formula, Path(folder), run), formula.clauses.append
            )

    def _solve(self, formula: Cnf, folder: Path, run: Run) -> list[int] | None:
        run.check_time()
        run.begin("load")
        source, result = folder / "formula.cnf", folder / "result"
        with source.open("w") as file:
            file.writelines(dimacs.body(formula))
        result.unlink(missing_ok=True)
        run.begin("solve")
        claim, model = _ask(self._arguments(source, result), result)
        if claim == "unknown":
            raise OutOfTimeError
        if claim == "satisfiable":
            return model
        run.begin("other")
        if self.settings["confirm"]:
            with closing(Solver(_SECOND_OPINION)) as solver:
                solver.load(formula.clauses, run)
                if solver.solve(run) is not None:
                    raise WrongAnswerError("it says there is no model, but PySAT finds one.")
        return None

    def _arguments(self, source: Path, result: Path) -> list[str]:
        words = split_command(self.settings["command"])
        if not shutil.which(words[0]):
            raise SudokulabError(f"The program '{words[0]}' was not found, or cannot be run.")
        if "{cnf}" not in self.settings["command"]:
            words += [
                "{cnf}",
                *["{out}"] * Path(words[0]).name.lower().startswith(_TAKE_A_RESULT_FILE),
            ]
        return [it.replace("{cnf}", str(source)).replace("{out}", str(result)) for it in words]


def _ask(arguments: list[str], result: Path) -> tuple[dimacs.Claim, list[int]]:
    """The program's claim, which counts only if its exit code goes with it."""
    done = subprocess.run(arguments, capture_output=True, text=True, errors="replace", check=False)
    complaint = "".join(f" It said: {line[:200]}" for line in done.stderr.strip().splitlines()[-1:])
    ended = f"{arguments[0]} {describe_exit(done.returncode)}."
    if done.returncode not in (0, *chain(*_EXIT_CODES.values())):
        raise SudokulabError(ended + complaint)
    written = result.read_text(errors="replace") if result.exists() else ""
    try:  # Glucose leaves its file empty when it gives up.
        claim, model = dimacs.read_answer(written.strip() or done.stdout)
    except InputError as error:
        raise SudokulabError(f"{ended} Its output is no answer: {error}{complaint}") from None
    if done.returncode not in (0, *_EXIT_CODES[claim]):
        raise SudokulabError(f"{ended} That contradicts its verdict, {claim}.")
    return claim, model
