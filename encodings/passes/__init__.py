"""Passes. Each is a function from a model to one with the same solutions, and knows no solver."""

from sudokulab.encodings.passes.decompose import decomposed
from sudokulab.encodings.passes.implied import with_implied
from sudokulab.encodings.passes.reduce import reduced

__all__ = ["decomposed", "reduced", "with_implied"]
