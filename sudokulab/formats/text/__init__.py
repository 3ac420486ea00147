"""Puzzles as lines, grids and tables of text."""
