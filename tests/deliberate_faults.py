"""Deliberate faults, each with the test that must catch it.

    python tests/deliberate_faults.py [NAME ...]

It copies the checkout, checks that the tests pass there, and then applies each fault in turn and
runs its test. It exits with 1 if a fault survives, or if its old text is not there exactly once.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Fault(NamedTuple):
    file: str
    old: str
    new: str
    test: str


EDGE_CASES = "tests/backends/test_conformance.py::test_the_edge_cases"
GIVING_UP = "tests/backends/test_giving_up.py::"
CHECKS = "tests/solving/test_batch_checks.py::"

FAULTS = {
    # A cell that two cages share outside a unit counts once, so the implied sum is false.
    "outies-overlap": Fault(
        "encodings/passes/implied.py", " and not cells & spilled:", ":", EDGE_CASES + "[pysat]"
    ),
    # A beam that dropped states for lack of memory claims to have searched everything.
    "beam-forgets-drops": Fault(
        "backends/handwritten/beliefs/beam.py",
        "self.has_dropped |= len(moves) > most",
        "pass",
        "tests/backends/test_beliefs.py::test_a_beam_with_hardly_any_memory_gives_up",
    ),
    # A dot is called redundant though the puzzle without it has another unique solution.
    "analyse-other-solution": Fault(
        "sudokulab/deduction/analyse.py",
        "is_spare = found == result.solutions",
        "is_spare = len(found) == 1",
        "tests/deduction/test_analyse.py::test_a_dot_is_needed_if_the_solution_changes_without_it",
    ),
    # Two regions that overlap are taken to have a known sum together.
    "implied-overlapping-regions": Fault(
        "encodings/passes/implied.py",
        "combinations(boxes, 2) if not a & b)",
        "combinations(boxes, 2))",
        EDGE_CASES + "[pysat]",
    ),
    # A subclass of Cage with its own `holds` is read as a sum when innies are worked out.
    "implied-cage-subclass": Fault(
        "encodings/passes/implied.py",
        " and rule.is_exactly(Cage) and ",
        " and ",
        EDGE_CASES + "[pysat]",
    ),
    # A sum of whole units, which cancels to 0 = 0, says that its first cell is 0.
    "long-sum-cancelled": Fault(
        "encodings/passes/long_sums.py",
        "list(weights.values()) or [0]",
        "list(weights.values()) or [1]",
        EDGE_CASES + "[pysat]",
    ),
    # A cage with too many sets to list may repeat digits.
    "large-cage-repeats": Fault(
        "encodings/lowering/built_in.py",
        "yield from (Distinct(cells), Linear(cells, [1] * len(cells), total))",
        "yield Linear(cells, [1] * len(cells), total)",
        "tests/encodings/test_narrowing.py::test_a_cage_with_too_many_sets_to_list",
    ),
    # An automaton is cut from one that was unrolled for narrower domains, and loses paths.
    "automaton-cache-narrower": Fault(
        "encodings/constraints/primitives.py",
        "if all(map(set.issuperset,",
        "if any(map(set.issuperset,",
        EDGE_CASES + "[pysat]",
    ),
    # A rule is left out as soon as one of its cells is decided.
    "reduction-drops-half-decided": Fault(
        "encodings/passes/reduce.py",
        "if any(masks[cell] for cell in primitive.cells)",
        "if all(masks[cell] for cell in primitive.cells)",
        EDGE_CASES + "[pysat]",
    ),
    # A group with more digits than cells is made to hold a digit that has one place in it.
    "hidden-single-in-short-group": Fault(
        "encodings/propagation/alldifferent.py",
        "if once == twice or once.bit_count() != len(domains):",
        "if once == twice or once.bit_count() < len(domains):",
        EDGE_CASES + "[pysat:reduce=propagate]",
    ),
    # A native at-most constraint whose bound is just used up makes the formula unsatisfiable.
    "at-most-zero": Fault(
        "encodings/cnf/clauses.py",
        "listed.count(TRUE)) < 0:",
        "listed.count(TRUE)) <= 0:",
        "tests/solving/test_extended.py::test_an_added_at_most_counts_the_givens_among_its_literals",
    ),
    # A group one cell short of a unit must hold every digit.
    "compact-group-one-short": Fault(
        "encodings/cnf/distinct.py",
        "ExactlyOne if len(cells) == x.board.side else",
        "ExactlyOne if len(cells) >= x.board.side - 1 else",
        EDGE_CASES + "[pysat]",
    ),
    # The dual model gives a digit the wrong places in a unit that is not in reading order.
    "dual-places-sorted": Fault(
        "encodings/cpsat.py",
        "for n, cell in enumerate(unit, 1) if",
        "for n, cell in enumerate(sorted(unit), 1) if",
        EDGE_CASES + "[cpsat:model=dual]",
    ),
    # The row 0 >= -1, of a digit that no cell of a group can hold, is taken for infeasible.
    "mip-empty-row": Fault(
        "encodings/mip.py",
        'elif bound > 0 or (bound and relation == "="):',
        "elif bound:",
        EDGE_CASES + "[mip]",
    ),
    # Two automata share the variables of their states.
    "smt-shared-states": Fault(
        "encodings/smt.py",
        'terms.of(primitive, f"rule{number}")',
        'terms.of(primitive, "rule")',
        EDGE_CASES + "[smt]",
    ),
    # A renban line may repeat a digit in MiniZinc.
    "minizinc-sets-repeat": Fault(
        "encodings/minizinc.py",
        "isinstance(primitive, Distinct | OneOfSets):",
        "isinstance(primitive, Distinct):",
        EDGE_CASES + "[minizinc]",
    ),
    # A numerical failure of the MIP solver passes for a proof that there is no solution.
    "mip-failure-is-proof": Fault(
        "backends/adapters/mip.py",
        'if reason not in ("INFEASIBLE", "INFEASIBLE_OR_UNBOUNDED"):',
        'if reason == "OTHER_ERROR":',
        GIVING_UP + "test_a_mip_solver_that_fails_has_proved_nothing",
    ),
    # Z3's `unknown` before the time limit passes for a proof that there is no solution.
    "smt-unknown-is-proof": Fault(
        "backends/adapters/smt.py",
        "if verdict == z3.unsat:\n                return\n",
        "if verdict != z3.sat:\n                run.check_time()\n                return\n",
        GIVING_UP + "test_z3_that_gives_up_has_proved_nothing",
    ),
    # A warm solver serves a board with the same units and other rules.
    "warm-solver-other-rules": Fault(
        "backends/adapters/pysat.py",
        "puzzle.board == self.formula.puzzle.board",
        "puzzle.board.units == self.formula.puzzle.board.units",
        CHECKS + "test_no_rule_carries_over_to_the_next_puzzle",
    ),
    # A lane that ran out of time counts as an exhausted search.
    "simd-forgets-timeouts": Fault(
        "backends/handwritten/simd/__init__.py",
        "run.timed_out, run.counters = search.timed_out, search.counters()",
        "run.counters = search.counters()",
        GIVING_UP + "test_a_batch_that_runs_out_of_time_has_proved_nothing",
    ),
    # The reference takes a rule's pruning for its definition.
    "reference-trusts-allows": Fault(
        "backends/handwritten/reference.py",
        "if not (rule.allows(values) if 0 in values else rule.holds(values)):",
        "if not rule.allows(values):",
        EDGE_CASES + "[reference]",
    ),
    # A row with a negative number is solved, with that number wrapped to a byte.
    "array-negative-digit": Fault(
        "sudokulab/solving/arrays.py",
        " and flat.min(initial=0) >= 0 and ",
        " and ",
        CHECKS + "test_a_row_with_a_negative_number_is_invalid",
    ),
    # A batch method's answer is accepted though it breaks the pencil marks.
    "batch-skips-pencil-marks": Fault(
        "sudokulab/solving/batch.py",
        "return [*owners[wrong], *filter(self._fault, marked)]",
        "return [*owners[wrong]]",
        CHECKS + "test_an_answer_of_a_batch_must_keep_the_pencil_marks",
    ),
}


def pytest(root, *tests):
    command = [sys.executable, "-m", "pytest", "-q", "-x", "--tb=short", *tests]
    environment = os.environ | {"PYTHONPATH": str(root), "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def rewrite(path, text):
    """Python would trust bytecode of the same size and second, so that is removed."""
    path.write_text(text)
    for bytecode in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        bytecode.unlink()


def verdict(fault, root):
    path = root / fault.file
    text = path.read_text() if path.exists() else ""
    if text.count(fault.old) != 1:
        return "STALE"
    rewrite(path, text.replace(fault.old, fault.new))
    code = pytest(root, fault.test).returncode
    rewrite(path, text)
    return {0: "SURVIVED", 1: "caught"}.get(code, "NOT RUN")


def main(names):
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        checkout, root = Path(__file__).resolve().parents[1], Path(folder) / "copy"
        shutil.copytree(checkout, root, symlinks=True, ignore=shutil.ignore_patterns(".*"))
        clean = pytest(root, *dict.fromkeys(FAULTS[name].test for name in names))
        if clean.returncode:
            sys.exit(f"The tests fail without any fault:\n{clean.stdout}{clean.stderr}")
        for name in names:
            outcome = verdict(FAULTS[name], root)
            caught += outcome == "caught"
            print(f"{outcome:9}{name}", flush=True)
    print(f"{caught} of {len(names)} caught")
    sys.exit(caught < len(names))


if __name__ == "__main__":
    main(sys.argv[1:] or list(FAULTS))
