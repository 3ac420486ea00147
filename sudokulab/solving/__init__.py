"""Batches of classic 9x9 puzzles as arrays, with no Python object for each."""
