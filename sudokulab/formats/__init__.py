"""Puzzles from text and data, and back. `read.py` and `write.py` are the ways in."""
