"""Write and check DRAT proofs that a puzzle has no solution, or no second one."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sudokulab.backends import Run
from sudokulab.backends.adapters.sat_solvers import Solver
from sudokulab.core.arguments import typed
from sudokulab.core.errors import InputError, WrongAnswerError
from sudokulab.core.progress import progress
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.result import Result
from sudokulab.encodings import cnf
from sudokulab.encodings import variables as codes
from sudokulab.formats.read import PuzzleLike, parse
from sudokulab.formats.write import as_line
from sudokulab.solving.solve import solve
from sudokulab.solving.workers.worker import Worker, WorkerError

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Proof:
    """True if a separate checker accepted the certificate for `result.status`.

    A puzzle with several solutions has nothing to prove: `result` holds two of them.
    """

    result: Result
    verified: bool = False
    checker: str = ""
    cnf: Path | None = None
    drat: Path | None = None
    message: str = ""

    def __bool__(self) -> bool:
        return self.verified


@typed
def prove(
    puzzle: PuzzleLike,
    out: StrPath,
    *,
    name: str = "puzzle",
    timeout: float | None = None,
    variables: str | codes.Encoding = "direct",
) -> Proof:
    """Write `name`.cnf and `name`.drat into the folder `out`, and have them checked."""
    with progress("Proving"), closing(Prover(timeout, variables)) as prover:
        return prover(parse(puzzle), Path(out) / name)


@typed
def verify_proof(cnf_file: StrPath, drat_file: StrPath) -> bool:
    """Whether the proof refutes the formula, by drat-trim if it is on PATH, and else by dratify."""
    try:
        formula = _normalised(Path(cnf_file).read_bytes().decode("utf-8-sig", "replace"))
    except InputError:
        return False
    return (_by_drat_trim if _checker() == "drat-trim" else _by_dratify)(formula, Path(drat_file))


def _normalised(text: str) -> str:
    """The clauses of any DIMACS text, under a true header and with no comment.

    Proof checkers misread odd comments, headers and literals, each in its own way.
    """
    body = re.sub(r"(?m)^[ \t]*(?:c|p cnf ).*", "", re.split(r"(?m)^%", text)[0])
    if not re.fullmatch(r"\s*+(?:(?:-?[1-9][0-9]{0,8}\s++)*+0(?:\s++|\Z))*+", body, re.ASCII):
        raise InputError("It is not a list of clauses, each ending in 0.")
    literals = body.split()
    variables = max(map(abs, map(int, set(literals))), default=0)
    clauses = "".join(f"{literal} " if literal != "0" else "0\n" for literal in literals)
    return f"p cnf {variables} {literals.count('0')}\n{clauses}"


def _by_drat_trim(formula: str, proof: Path) -> bool:
    with TemporaryDirectory() as folder:
        (copy := Path(folder) / "formula.cnf").write_text(formula)
        command = ["drat-trim", str(copy), str(proof.absolute())]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    # The exit code is no guide: drat-trim also exits with 0 on errors.
    return bool(re.search(r"(?m)^s VERIFIED\s*$", done.stdout))


def _by_dratify(formula: str, proof: Path) -> bool:
    """Check a proof with the dratify package.

    dratify keeps the units that a deleted clause implied, and passes RAT steps against them. So RAT
    steps are checked only with deletions ignored. RUP steps are sound either way.
    """
    import dratify

    try:
        clauses, steps = dratify.parse_dimacs(formula), proof.read_text(encoding="utf-8-sig")
        return any(
            dratify.check_proof(clauses, steps, check_rat=rat, apply_deletions=not rat).ok
            for rat in (False, True)
        )
    except ValueError:
        return False


class Prover:
    """Proves puzzle after puzzle. A checker cannot be interrupted, so it runs in a worker."""

    def __init__(self, timeout: float | None, variables: str | codes.Encoding) -> None:
        self._timeout = timeout
        self._worker = Worker(_Certifier(codes.registry.resolve(variables)))

    def __call__(self, puzzle: Puzzle, stem: Path) -> Proof:
        """The proof, in the files `stem`.cnf and `stem`.drat."""
        clock = Run(timeout=self._timeout)
        result = solve(puzzle, "pysat", timeout=self._timeout)
        files = [Path(f"{stem}.{suffix}") for suffix in ("cnf", "drat")]
        if not result.exhausted or result.count > 1:
            return Proof(result, message=result.message)
        stem.parent.mkdir(parents=True, exist_ok=True)
        proof = Proof(result, False, _checker(), files[0], files[1])
        try:
            request = puzzle, result.solution, *(file.absolute() for file in files)
            verified = self._worker.call(request, timeout=self._timeout and clock.seconds_left)
        except WorkerError as error:
            return Proof(result, message=f"No proof was completed. {error}")
        return replace(
            proof,
            verified=verified,
            message="" if verified else f"{proof.checker} rejects the proof.",
        )

    def close(self) -> None:
        """End the worker."""
        self._worker.close()


@dataclass
class _Certifier:
    """The worker's job: write a puzzle's formula and proof, and check them."""

    variables: codes.Encoding

    def prepare(self) -> None:
        pass

    def serve(self, request: Any, report: Callable[[Any], None]) -> bool:
        puzzle, solution, cnf_file, drat_file = request
        formula = cnf.encode(
            puzzle, amo="auto", reduce=puzzle.board.side > 9, variables=self.variables
        )
        claim = "claim no solution"
        if solution:
            formula.clauses.append(formula.blocking_clause(solution))
            claim += f" but {as_line(puzzle, solution)}, which the last clause rules out"
        drat_file.unlink(missing_ok=True)  # An older proof must never sit beside a newer formula.
        cnf_file.write_text("".join(formula.dimacs_lines(claim)))
        drat_file.write_text("".join(f"{line}\n" for line in _refutation(formula)))
        return verify_proof(cnf_file, drat_file)


def _refutation(formula: cnf.Cnf) -> list[str]:
    """The lines of a DRAT proof. Givens are unit clauses, as a proof cannot use assumptions."""
    with closing(Solver("cadical195", with_proof=True)) as solver:
        solver.load(formula.clauses, Run())
        if solver.solve(Run()) is not None:
            raise WrongAnswerError("Two runs of the solver disagree.")
        steps = [step.strip() for step in solver.native.get_proof()]
    return steps[: steps.index("0") + 1] if "0" in steps else [*steps, "0"]


def _checker() -> str:
    return "drat-trim" if shutil.which("drat-trim") else "dratify"
