"""How an answer comes about: explanations in words, and traces of a search."""
