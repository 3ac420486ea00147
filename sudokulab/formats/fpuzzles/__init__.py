"""Read and write the JSON of f-puzzles, the usual format of variants, and decode its links."""
