"""Hard killers, with uniqueness, against a plain CP-SAT model of AllDifferent and sums."""

from ortools.sat.python import cp_model

import sudokulab as sl

import timing


class Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self):
        self.count += 1


def plain_cpsat(puzzles):
    for puzzle in puzzles:
        model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
        cells = [model.new_int_var(given or 1, given or 9, "") for given in puzzle.givens]
        for rule, scope in puzzle.board.scopes:
            model.add_all_different([cells[cell] for cell in scope])
            if isinstance(rule, sl.rules.Cage):
                model.add(sum(cells[cell] for cell in scope) == rule.value)
        solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, True
        if (solver.solve(model, counter), counter.count) != (cp_model.OPTIMAL, 1):
            raise SystemExit("The plain model did not find the puzzle unique")


if __name__ == "__main__":
    killers = list(
        sl.read(timing.parser(__doc__).parse_args().corpus / "variants" / "hard_killers")
    )[::4]
    seconds = timing.race(
        {"ours": (timing.ours("auto", limit=2), killers), "peer": (plain_cpsat, killers)}, rounds=2
    )
    timing.report("`auto`, hard killers", seconds["ours"], "plain CP-SAT", seconds["peer"])
