"""Generate puzzles and benchmark instances, reproducibly from a seed."""
