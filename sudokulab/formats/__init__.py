"""Read puzzles from files, and write them. Start at `read.py` and `write.py`.

A puzzle passes through these steps in order, and skips those that it does not need:

read, source, archive                 bytes become a named stream, and its content picks a format
json_files, csv_files, workbook,      each defined format is parsed exactly
  arrays, markup, dimacs
documents, tables, records            the data is cut into records, and one field of each is chosen
guess/                                free text is cut into cells
stored, fpuzzles/, lists,             one puzzle's object, list or coordinates are taken apart
  coordinates, gaps, links, iss/,
  sudokumaker
draft                                 the cells become a Puzzle
"""
