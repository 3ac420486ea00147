"""What every other folder stands on: boards, rules, puzzles, results and the checker."""
