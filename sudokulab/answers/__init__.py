"""Read the answers that other solvers and models give. Each is read for a puzzle that is known.

files, columns, lines   a file is cut into one answer for each puzzle: records, their field, or text
text                    the last grid of a text is found
grids                   that grid, or a list or an array, becomes the puzzle's digits
"""
