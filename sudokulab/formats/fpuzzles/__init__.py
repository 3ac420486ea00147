"""The JSON and the links of f-puzzles, the usual format of variant puzzles."""
