"""Read puzzles from text and data files, and write them. Start at `read.py` and `write.py`."""
