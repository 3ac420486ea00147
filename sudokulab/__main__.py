"""`python -m sudokulab` is the `sudokulab` command."""

from sudokulab.cli.main import main

main()
