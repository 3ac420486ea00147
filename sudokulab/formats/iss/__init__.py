"""Read and write the constraint strings of Interactive Sudoku Solver (ISS).

A string is a list of constraints, each a dot, a name, and arguments after tildes, as in
`.Cage~3~R1C1~R1C2`. The meanings are those of sigh/Interactive-Sudoku-Solver.
"""
