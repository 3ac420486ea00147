"""From a puzzle and a backend to a checked result.

solve           the entry points, which choose a policy
auto            the policy that picks a backend for the input
stream          a stream of puzzles, one by one or in batches
supervisor      one puzzle, here or in a worker process that can be killed
checked_search  one backend's search of it: timed, limited, and every answer checked
batch           the same for an array of classic 9x9 puzzles
"""
