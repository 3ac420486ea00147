"""Explanations of a puzzle's answer, analyses of a draft, and traces of a search."""
