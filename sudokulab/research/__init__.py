"""Tools for studying encodings: verify them, measure them, and prove things with them."""
