"""The adapter from CNF to any program that reads DIMACS.

The program is run once for each solution, with the earlier ones blocked. It is not trusted: its
models are checked, and PySAT confirms its claim that there is none.
"""

import re
import shutil
import subprocess
import tempfile
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from sudokulab.backends.adapters import commands
from sudokulab.backends.adapters.pysat import ENCODING_OPTIONS, CnfAdapter, enumerate_grids
from sudokulab.backends.adapters.sat_solvers import COUNTERS, Solver, wrapper
from sudokulab.backends.interface import Run, Solutions
from sudokulab.backends.spec import Option, boolean
from sudokulab.core.clock import OutOfTimeError
from sudokulab.core.errors import (
    InputError,
    SudokulabError,
    UsageError,
    WrongAnswerError,
    describe_exit,
)
from sudokulab.encodings.cnf import Cnf, dimacs

_TAKE_CARDINALITY = ("minicard", "gluecard")
_TAKE_A_RESULT_FILE = ("minisat", "glucose", *_TAKE_CARDINALITY)
_EXIT_CODES = {"satisfiable": [10], "unsatisfiable": [20], "unknown": [15]}  # and 0, for any
_SECOND_OPINION = "cadical195"
_SEED_FLAGS = {"cadical": "--seed={seed}", "kissat": "--seed={seed}"}
_COUNTER_LINES = [  # "c conflicts: 49", unless rounded to K or M, and PicoSAT's "c 49 conflicts"
    r"(?m)^(?:c +)?{} *: *([0-9]+)(?![.0-9]| ?[KM]\b)",
    r"(?m)^c ([0-9]+) {}$",
]


class External(CnfAdapter):
    """CNF, on any program that reads DIMACS."""

    name = "external"
    options: ClassVar = {
        "command": Option(
            "", commands.checked, "the program and its arguments; {cnf} and {out} are files"
        ),
        **ENCODING_OPTIONS,
        "confirm": Option(True, boolean, "have PySAT confirm each claim that there is no model"),
    }
    # In a comparison, the other backends confirm a claim that there is no model.
    when_compared: ClassVar = {"confirm": False, **CnfAdapter.when_compared}
    interruptible = False  # The program is killed with the worker.

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if not commands.split(self.settings["command"]):
            raise UsageError("external needs a command, as in external:command=cadical.")
        if (self.settings["seed"] is not None) != any("{seed}" in word for word in self._words()):
            raise UsageError(
                "A seed needs {seed} in the command, and {seed} needs the option seed."
            )

    def require_cardinality(self) -> None:
        if not self._program.startswith(_TAKE_CARDINALITY):
            raise UsageError(
                "A native constraint, as of amo=native, needs a program named minicard or gluecard."
            )

    @property
    def _program(self) -> str:
        return Path(*commands.split(self.settings["command"])[:1]).name.lower()

    def provenance(self) -> tuple[str, str]:
        return "an outside program, encoded in Python", "nothing but what the command says"

    def outside_files(self) -> list[Path]:
        return commands.files_named(self.settings["command"])

    def prepare(self) -> None:
        import pysat.card  # noqa: F401

        wrapper(_SECOND_OPINION)

    def grids(self, formula: Cnf, run: Run) -> Solutions:
        with tempfile.TemporaryDirectory() as folder:
            yield from enumerate_grids(
                formula, lambda: self._solve(formula, Path(folder), run), formula.clauses.append
            )

    def _solve(self, formula: Cnf, folder: Path, run: Run) -> list[int] | None:
        run.check_time()
        run.begin("load")
        source, result = folder / "formula.cnf", folder / "result"
        with source.open("w") as file:
            file.writelines(formula.dimacs_body())
        result.unlink(missing_ok=True)
        run.begin("solve")
        claim, model, printed = _ask(self._arguments(source, result), result)
        run.counters = {name: _count(name, printed, run) for name in COUNTERS}
        if claim == "unknown":
            raise OutOfTimeError
        run.begin("other")
        if claim == "satisfiable":
            if formula.has_user_constraints and not _satisfies(set(model), formula):
                raise WrongAnswerError("its model breaks a clause of the formula.")
            return model
        if self.settings["confirm"]:
            with closing(Solver("minicard" if formula.at_most else _SECOND_OPINION)) as solver:
                solver.load_formula(formula, run)
                if solver.solve(run) is not None:
                    raise WrongAnswerError("it says there is no model, but PySAT finds one.")
        return None

    def _words(self) -> list[str]:
        """The command, with any placeholder that it lacks and its program is known to need."""
        command = self.settings["command"]
        words, program = commands.split(command), self._program
        if self.settings["seed"] is not None and "{seed}" not in command:
            words += [flag for name, flag in _SEED_FLAGS.items() if program.startswith(name)]
        if "{cnf}" not in command:
            words += ["{cnf}", *["{out}"] * program.startswith(_TAKE_A_RESULT_FILE)]
        return words

    def _arguments(self, source: Path, result: Path) -> list[str]:
        words, values = self._words(), {"cnf": source, "out": result, "seed": self.settings["seed"]}
        if not shutil.which(words[0]):
            raise SudokulabError(f"The program '{words[0]}' was not found, or cannot be run.")
        placeholder = re.compile(r"\{(cnf|out|seed)\}")
        return [placeholder.sub(lambda match: str(values[match[1]]), word) for word in words]


def _satisfies(model: set[int], formula: Cnf) -> bool:
    def true(literals: list[int]) -> int:
        return sum((abs(literal) in model) == (literal > 0) for literal in literals)

    is_within_bounds = all(true(literals) <= bound for literals, bound in formula.at_most)
    return is_within_bounds and all(map(true, formula.clauses))


def _count(name: str, printed: str, run: Run) -> int | None:
    """The counter's total over the program's runs on this puzzle, or None if it printed none."""
    found = [count for line in _COUNTER_LINES for count in re.findall(line.format(name), printed)]
    earlier = run.counters.get(name)
    if not found and "[ statistics ]" in printed:  # CaDiCaL leaves out each line that would be 0.
        found = [0]
    return int(found[-1]) + (earlier or 0) if found else earlier


def _ask(arguments: list[str], result: Path) -> tuple[dimacs.Claim, list[int], str]:
    """The program's claim, its model and all that it printed. The exit code must fit the claim."""
    done = subprocess.run(arguments, capture_output=True, text=True, errors="replace", check=False)
    complaint = commands.last_words("said", done.stderr)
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
    return claim, model, done.stdout
