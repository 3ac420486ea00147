"""Constraint propagation on a model: a filter for each primitive, and their fixed point."""
