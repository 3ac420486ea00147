"""Read puzzles from plain text: one-line puzzles, grids and tables. Start at `reader.py`."""
