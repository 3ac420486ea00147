"""Count the generator's work against a budget, in steps that are the same on every machine."""

MILLION = 1_000_000

# What work outside the solver counts as. A step takes a few nanoseconds.
PER_CELL = 500  # for each cell, in an attempt or in one pass of a technique
PER_CLAUSE = 150  # for each clause that is encoded


class OutOfBudgetError(Exception):
    """The steps are used up."""


class Work:
    """The steps of one attempt. Each of its stages may take up to `budget` of them."""

    def __init__(self, budget: int) -> None:
        self.budget, self.spent, self.left = budget, 0, budget

    def next_stage(self) -> None:
        """Start on a new budget."""
        self.left = self.budget

    def count(self, steps: int) -> None:
        """Record work that is done."""
        self.spent, self.left = self.spent + steps, self.left - steps

    def spend(self, steps: int) -> None:
        """Record work that is about to be done, if there is any budget left."""
        if self.left <= 0:
            raise OutOfBudgetError
        self.count(steps)
