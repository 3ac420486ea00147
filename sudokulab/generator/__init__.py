"""Puzzles and benchmark instances from a seed."""
