"""The solvers that are written here, and the parts that they share."""
