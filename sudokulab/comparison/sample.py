"""Arrange the runs of a comparison as a table of costs, with a row for each backend.

Each column is an instance: a puzzle under one shuffle. Backends are compared only on the instances
that all of them have run, so every comparison is paired.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sudokulab.comparison.statistics import Floats
from sudokulab.comparison.study import Row, Study
from sudokulab.core.result import FINISHED, Result
from sudokulab.solving.crosscheck import faults

TIMES = {"wall": "wall time", "cpu": "CPU time", "solve": "solve time"}
COUNTERS = (
    "conflicts",
    "decisions",
    "propagations",
    "restarts",
    "nodes",
    "guesses",
    "backtracks",
    "failures",
    "iterations",
)


class Entry(NamedTuple):
    """A row, the label that it is ranked under, and why its answer is wrong if it is.

    `observation` is the number of the first copy of its puzzle, since copies count as one puzzle.
    """

    row: Row
    label: str
    fault: str
    observation: int

    @property
    def is_solved(self) -> bool:
        """Whether the run finished within the limits, and no check shows it to be wrong."""
        return self.row["stop"] in FINISHED and not self.fault

    def cost(self, by: str) -> float:
        """The run's cost: infinite if it is unsolved, and NaN if it lacks this measure."""
        if not self.is_solved:
            return np.inf
        value = self.row[by] if by in TIMES else self.row["counters"].get(by)  # type: ignore[literal-required]
        return np.nan if value is None else float(value)


def entries_of(study: Study) -> list[Entry]:
    """An entry for each row, in order. Each is checked against every other run of its puzzle."""
    results = defaultdict(list)
    for row in study.rows:
        who = f"{study.backends[row['backend']]} (seed {row['seed']})"
        grids = tuple((int(digest, 16),) for digest in row["solutions"])
        results[row["puzzle"]].append(Result(None, who, row["stop"], grids, row["message"]))
    found = {number: iter(faults(listed)) for number, listed in results.items()}
    first_copies = study.first_copies()
    return [
        Entry(
            row,
            study.backends[row["backend"]],
            next(found[row["puzzle"]]),
            first_copies[row["puzzle"]],
        )
        for row in study.rows
    ]


@dataclass(frozen=True)
class Sample:
    """`costs` has a row for each label and a column for each instance.

    `puzzles` gives each column's observation, which the shuffles and copies of a puzzle share.
    `instances` gives each column's own puzzle and seed.
    """

    labels: list[str]
    costs: Floats
    puzzles: NDArray[np.int64]
    instances: NDArray[np.int64]

    @staticmethod
    def of(entries: Sequence[Entry], labels: Sequence[str], by: str) -> "Sample":
        """The costs on the instances that every backend ran. A label with no entry is dropped."""
        present = {entry.label for entry in entries}
        places = {label: n for n, label in enumerate(name for name in labels if name in present)}
        instances: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
        for entry in entries:
            instances[entry.row["puzzle"], entry.row["seed"]][places[entry.label]] = entry.cost(by)
        shared = sorted(key for key, costs in instances.items() if len(costs) == len(places))
        costs = [[instances[key][place] for key in shared] for place in places.values()]
        observations = {entry.row["puzzle"]: entry.observation for entry in entries}
        puzzles = np.array([observations[puzzle] for puzzle, _ in shared], np.int64)
        table = np.reshape(costs, (len(places), len(shared)))
        return Sample(list(places), table, puzzles, np.array(shared, np.int64))

    def measured(self) -> "Sample":
        """The sample without the instances on which some cost is missing."""
        shared = ~np.isnan(self.costs).any(axis=0)
        return Sample(
            self.labels, self.costs[:, shared], self.puzzles[shared], self.instances[shared]
        )

    def finished_by_all(self) -> "Sample":
        """The sample with only the instances that every backend finished.

        Counters are compared on these, since an unfinished run's count is only partial. A backend
        with no finite cost at all is dropped first, or no instance would be left.
        """
        is_finite = np.isfinite(self.costs)
        kept = np.flatnonzero(is_finite.any(axis=1))
        shared = is_finite[kept].all(axis=0) & bool(len(kept))
        labels = [self.labels[place] for place in kept]
        return Sample(
            labels, self.costs[kept][:, shared], self.puzzles[shared], self.instances[shared]
        )

    def row(self, label: str) -> Floats:
        """One backend's costs."""
        costs: Floats = self.costs[self.labels.index(label)]
        return costs
