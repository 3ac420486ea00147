"""From the rules of a puzzle to the primitives of a model."""
