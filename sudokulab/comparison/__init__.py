"""Compare backends: plan the runs, make them, store them, and report on them."""
