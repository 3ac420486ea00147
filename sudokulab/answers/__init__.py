"""Read the answers that other solvers and models give. Each is read for a puzzle that is known.

files, columns   a file, or a column of records, is cut into one answer for each puzzle
text             the last grid of a text is found
grids            that grid, or a list or an array, becomes the puzzle's digits
"""
