"""From a puzzle and a backend to a checked result.

solve           the entry points
stream          a stream of puzzles, each with its plan, one by one or in batches
runner          one plan: its backends in turn or side by side
supervisor      one backend on one puzzle, here or in a worker process that can be killed
checked_search  the search itself: timed, limited, and every answer checked
batch           the same for an array of classic 9x9 puzzles
"""
