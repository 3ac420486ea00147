"""The `sudokulab` command, with a file for each subcommand."""
