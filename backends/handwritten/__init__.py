"""The solvers that sudokulab implements itself, and the code that they share."""
