"""The basic types that every other folder uses: boards, rules, puzzles, results and the checker."""
