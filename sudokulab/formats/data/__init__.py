"""Puzzles in JSON, Python, MiniZinc, XML and workbooks."""
