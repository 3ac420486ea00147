"""One file for each outside solver. An adapter drives the solver, and knows no rule."""
